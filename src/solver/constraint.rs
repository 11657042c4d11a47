//! The kinds of constraint: what each one means, what it watches, and which propagator it runs.

use std::rc::Rc;

use super::agenda::{ConstraintId, Event, flag};
use super::propagators::{self, Connective, Function, Linear, Outcome, Relation, Task};
use super::{Domain, Int, Step, Store, Var};

/// A `truth` is a variable in 0..1 that tells whether the rest of its constraint holds.
#[derive(Clone, Debug)]
pub enum Constraint {
    /// `x ≠ y + offset`, with a small offset.
    Apart {
        x: Var,
        y: Var,
        offset: i64,
    },
    /// `|x - y| ≠ distance`, with a small distance.
    NotAtDistance {
        x: Var,
        y: Var,
        distance: i64,
    },
    /// `|x - y| ≥ distance`, with a small distance from 1.
    FarApart {
        x: Var,
        y: Var,
        distance: i64,
    },
    Linear(Linear),
    /// A linear constraint and its negation, one of which holds.
    Reified {
        sides: Box<[Linear; 2]>,
        truth: Var,
    },
    /// `x = value`, or `x ≠ value`, with a small value.
    IsValue {
        x: Var,
        value: i64,
        is_equal: bool,
        truth: Var,
    },
    Member {
        x: Var,
        domain: Domain,
        truth: Var,
    },
    Logic {
        connective: Connective,
        p: Var,
        q: Var,
        truth: Var,
    },
    Function(Function),
    /// `order` is -1, 0 or 1, as `x` is less than, equal to or greater than `y`.
    Compare {
        order: Var,
        x: Var,
        y: Var,
    },
    /// No two are equal. Only the values of fixed variables are removed from the others.
    AllDifferent(Box<[Var]>),
    /// The same, and every value that is in no solution is removed.
    AllDistinct(Box<[Var]>),
    /// The variables name each other's positions, from 1, in one cycle.
    Circuit(Box<[Var]>),
    /// Each variable is one of the keys, and each key occurs as often as its count says.
    Cardinality {
        vars: Box<[Var]>,
        counts: Box<[(Int, Var)]>,
        is_thorough: bool,
    },
    /// `value` is at `index` in `list`, counting from 1.
    Element {
        index: Var,
        list: Box<[Var]>,
        value: Var,
    },
    /// The tuple is one of the rows.
    Table {
        tuple: Box<[Var]>,
        rows: Rc<[Vec<Int>]>,
        truth: Var,
    },
    /// The first list is at most the second in dictionary order.
    Lexical(Box<[Var]>, Box<[Var]>),
    /// Tasks, as starts and durations, that do not overlap.
    Serialized(Box<[(Var, Int)]>),
    /// Tasks that never use more than `limit` at once.
    Cumulative {
        tasks: Box<[Task]>,
        limit: Int,
    },
}

use Constraint::*;

impl Constraint {
    /// Lets `visit` see and replace each variable.
    pub fn visit_vars(&mut self, mut visit: impl FnMut(&mut Var)) {
        let mut all = |vars: &mut dyn Iterator<Item = &mut Var>| vars.for_each(&mut visit);
        match self {
            Apart { x, y, .. } | NotAtDistance { x, y, .. } | FarApart { x, y, .. } => {
                all(&mut [x, y].into_iter())
            }
            Linear(linear) => all(&mut linear.vars_mut()),
            Reified { sides, truth } => {
                all(&mut sides.iter_mut().flat_map(|side| side.vars_mut()).chain([truth]));
            }
            IsValue { x, truth, .. } | Member { x, truth, .. } => all(&mut [x, truth].into_iter()),
            Logic { p, q, truth, .. } => all(&mut [p, q, truth].into_iter()),
            Function(f) => {
                all(&mut [&mut f.x, &mut f.y, &mut f.result, &mut f.defined].into_iter())
            }
            Compare { order, x, y } => all(&mut [order, x, y].into_iter()),
            AllDifferent(vars) | AllDistinct(vars) | Circuit(vars) => all(&mut vars.iter_mut()),
            Cardinality { vars, counts, .. } => {
                all(&mut vars.iter_mut().chain(counts.iter_mut().map(|(_, count)| count)));
            }
            Element { index, list, value } => all(&mut list.iter_mut().chain([index, value])),
            Table { tuple, truth, .. } => all(&mut tuple.iter_mut().chain([truth])),
            Lexical(xs, ys) => all(&mut xs.iter_mut().chain(ys)),
            Serialized(tasks) => all(&mut tasks.iter_mut().map(|(start, _)| start)),
            Cumulative { tasks, .. } => all(&mut tasks.iter_mut().flat_map(|task| {
                [&mut task.start, &mut task.duration, &mut task.end, &mut task.usage]
            })),
        }
    }

    /// The change that wakes its propagator, if it has one.
    pub(super) fn event(&self) -> Option<Event> {
        Some(match self {
            Apart { .. } | NotAtDistance { .. } | AllDifferent(_) => return None,
            Linear(linear) if linear.relation == Relation::Different => Event::Fixed,
            Reified { sides, .. } if sides[0].relation == Relation::AtMost => Event::Bounds,
            Linear(_) | Lexical(..) | Serialized(_) | Cumulative { .. } => Event::Bounds,
            Logic { .. } | FarApart { .. } => Event::Fixed,
            _ => Event::Change,
        })
    }

    /// Whether it does nothing until one of its variables is fixed.
    pub fn waits_for_values(&self) -> bool {
        matches!(self.event(), None | Some(Event::Fixed))
    }

    /// The flag that has it wait for quicker propagators, if it should.
    pub(super) fn slowness(&self) -> u8 {
        const FEW_SUMMANDS: usize = 4;
        match self {
            AllDistinct(_) | Circuit(_) | Cardinality { .. } | Table { .. } => flag::COSTLY,
            Serialized(_) | Cumulative { .. } => flag::COSTLY,
            Linear(linear) if linear.summands.len() > FEW_SUMMANDS => flag::LONG,
            Element { .. } => flag::LONG,
            _ => 0,
        }
    }

    /// The variables whose values must all differ.
    #[inline]
    pub(super) fn group(&self) -> &[Var] {
        match self {
            AllDifferent(vars) | AllDistinct(vars) | Circuit(vars) => vars,
            _ => &[],
        }
    }

    /// Whether it takes the value of a fixed variable out of others, without the queue.
    pub(super) fn excludes(&self) -> bool {
        matches!(self, Apart { .. } | NotAtDistance { .. }) || !self.group().is_empty()
    }

    /// Shows `visit` each `x ≠ y + offset` that this constraint stands for.
    pub(super) fn disequalities(&self, mut visit: impl FnMut(Var, Var, i64)) {
        match *self {
            Apart { x, y, offset } => visit(x, y, offset),
            NotAtDistance { x, y, distance } => {
                visit(x, y, distance);
                visit(x, y, -distance);
            }
            _ => {}
        }
    }

    /// Enters the constraint in the lists that bypass the queue.
    pub(super) fn link(&self, store: &mut Store, id: ConstraintId) {
        self.disequalities(|x, y, offset| {
            store.watchers[y.index()].push_exclusion(x, offset, id);
            store.watchers[x.index()].push_exclusion(y, -offset, id);
        });
        for (position, var) in (0..).zip(self.group()) {
            store.watchers[var.index()].groups.push((id, position));
        }
    }

    /// Undoes [`Constraint::link`] for the newest constraint.
    pub(super) fn unlink(&self, store: &mut Store) {
        let mut pop = |x: Var, y: Var, offset: i64| {
            store.watchers[y.index()].pop_exclusion(offset);
            store.watchers[x.index()].pop_exclusion(-offset);
        };
        match *self {
            Apart { x, y, offset } => pop(x, y, offset),
            NotAtDistance { x, y, distance } => {
                pop(x, y, -distance);
                pop(x, y, distance);
            }
            _ => {}
        }
        for var in self.group() {
            store.watchers[var.index()].groups.pop();
        }
    }

    pub(super) fn propagate(&self, store: &mut Store, id: ConstraintId) -> Step<Outcome> {
        match self {
            Apart { .. } | NotAtDistance { .. } | AllDifferent(_) => Ok(Outcome::Stable),
            IsValue { .. } | Logic { .. } => unreachable!("these are light from the start"),
            &FarApart { x, y, distance } => propagators::far_apart(store, x, y, distance),
            Linear(linear) => linear.propagate(store, id),
            Reified { sides, truth } => propagators::reified(store, id, sides, *truth),
            Member { x, domain, truth } => propagators::member(store, *x, domain, *truth),
            Function(function) => function.propagate(store),
            Compare { order, x, y } => propagators::compare(store, *order, *x, *y),
            AllDistinct(vars) => propagators::all_distinct(store, vars),
            Circuit(vars) => propagators::circuit(store, vars),
            Cardinality { vars, counts, is_thorough } => {
                propagators::cardinality(store, id, vars, counts, *is_thorough)
            }
            Element { index, list, value } => propagators::element(store, *index, list, *value),
            Table { tuple, rows, truth } => propagators::table(store, tuple, rows, *truth),
            Lexical(xs, ys) => propagators::lexical(store, xs, ys),
            Serialized(tasks) => propagators::serialized(store, tasks),
            Cumulative { tasks, limit } => propagators::cumulative(store, tasks, limit),
        }
    }

    /// Whether the domains imply a constraint that does not look out for that itself.
    pub(super) fn is_entailed(&self, store: &Store) -> bool {
        match self {
            Apart { .. } | NotAtDistance { .. } => {
                let mut can_fail = false;
                self.disequalities(|x, y, by| can_fail |= store.can_meet(x, y, &Int::Small(by)));
                !can_fail
            }
            Function(function) => function.is_entailed(store),
            Serialized(tasks) => {
                let span =
                    |(start, length): &(Var, Int)| (store.min(*start), &store.max(*start) + length);
                let mut spans = Vec::from_iter(tasks.iter().map(span));
                spans.sort();
                spans.windows(2).all(|pair| pair[0].1 <= pair[1].0)
            }
            _ => false,
        }
    }
}
