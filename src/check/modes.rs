//! Follows a variable that surely has no value into the predicates that it is passed to.
//!
//! A variable surely has none at the first goal that mentions it, unless the head does. The same
//! holds for a head's variable, if the call passes such a one. If that first goal needs a value,
//! and a later goal would give one, the two are in the wrong order.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::arithmetic::is_arithmetic;
use super::calls;
use super::unbound::reread;
use crate::compile::{Clause, PredicateId, is_control};
use crate::engine::{ActiveGoal, Machine};
use crate::load::clauses::{Layout, goal_as_clause};
use crate::source::{Place, Span};
use crate::term::{Atom, Cell, Compound};

/// How many calls down a variable is followed.
const DEEPEST: usize = 6;

// A predicate with more clauses is not looked into, nor is a clause with more goals.
const MOST_CLAUSES: usize = 24;
const MOST_GOALS: usize = 200;

/// What a goal does when a variable that it needs has no value.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// It is arithmetic, and raises an error.
    Number,
    /// It is another built-in, and raises one too.
    Input,
    /// `\+` asks whether no value at all fits.
    Negation,
    /// `\=` fails.
    Difference,
    /// `==` and its kin compare the variable itself.
    Comparison,
}

/// A goal that gets a variable before that has a value.
pub struct Early {
    pub goal: Place,
    pub clause: Place,
    pub variable: String,
    /// The later goal of that clause that would give the value.
    pub binder: Option<Place>,
    /// The goal that needs it, which is `goal` or one that it leads to, and its name there.
    pub needer: Place,
    pub needed: String,
    pub need: Need,
    /// Whether a fact may answer the call before the needer is reached.
    has_way_round: bool,
    /// Whether a head builds a term around the needed variable. The call is then there to give
    /// its argument a value, and does not come too early.
    is_built: bool,
}

/// A goal of a clause.
struct Step {
    slot: usize,
    goal: Compound,
    /// Each disjunction around it, with the side that it is on. A construct that keeps its
    /// bindings to itself has no side.
    within: Vec<(usize, Option<usize>)>,
}

impl Step {
    /// Whether one run can reach both.
    fn goes_with(&self, other: &Step) -> bool {
        let excludes = |own: &(usize, _)| other.within.iter().any(|it| it.0 == own.0 && it != own);
        !self.within.iter().any(excludes)
    }
}

/// A clause's goals, in the order in which they run.
struct Body<'a> {
    machine: &'a Machine,
    clause: &'a Clause,
    steps: Vec<Step>,
}

/// One search. With a `target`, any way to that goal will do. Otherwise each rule must need the value.
#[derive(Default)]
struct Search<'a> {
    target: Option<&'a Place>,
    visited: FxHashSet<(PredicateId, usize)>,
}

impl<'a> Body<'a> {
    fn of(machine: &'a Machine, clause: &'a Clause) -> Body<'a> {
        let (terms, mut steps) = (&clause.term, Vec::new());
        let body = clause.parts().1.map(|_| terms.compound_at(terms.root()).first + 1);
        let mut pending = Vec::from_iter(body.map(|slot| (slot, Vec::new(), false)));
        for count in 0.. {
            let Some((slot, within, is_opened)) = pending.pop() else { break };
            let Some(goal) = terms.as_callable(terms.at(slot)) else { continue };
            if count > 2 * MOST_GOALS {
                return Body { machine, clause, steps: Vec::new() };
            }
            let inside =
                |at: usize, side| (goal.first + at, [&within[..], &[(slot, side)]].concat(), false);
            match (machine.heap.atoms.text(goal.name), goal.arity) {
                (";" | "|", 2) => pending.extend([1, 0].map(|at| inside(at, Some(at)))),
                ("\\+" | "not", 1) => {
                    pending.push(inside(0, None));
                    steps.push(Step { slot, goal, within });
                }
                ("forall", 2) => pending.extend([1, 0].map(|at| inside(at, None))),
                ("findall" | "bagof" | "setof" | "aggregate_all", 3) if !is_opened => {
                    pending.extend([(slot, within.clone(), true), inside(1, None)]);
                }
                ("^", 2) => pending.push((goal.first + 1, within, false)),
                (name, arity) if is_control(goal.functor()) || (name, arity) == ("once", 1) => {
                    pending.extend(goal.slots().rev().map(|it| (it, within.clone(), false)));
                }
                _ => steps.push(Step { slot, goal, within }),
            }
        }
        Body { machine, clause, steps }
    }

    fn mentions(&self, term: Cell, variable: Cell) -> bool {
        self.clause.term.contains(term, |part| part == variable)
    }

    /// The positions of the arguments that mention a variable.
    fn positions(&self, term: Compound, variable: Cell) -> Vec<usize> {
        Vec::from_iter(
            (0..term.arity).filter(|&at| self.mentions(self.clause.term.arg(term, at), variable)),
        )
    }

    fn place(&self, at: usize) -> Option<Place> {
        Some(self.clause.origin.as_ref()?.place_of(self.steps[at].slot as u32))
    }

    fn variables(&self) -> impl Iterator<Item = (Cell, &'a str)> + use<'a> {
        let clause = self.clause;
        clause.origin.iter().flat_map(move |origin| {
            origin.variables().iter().take(MOST_GOALS).map(move |&(slot, span)| {
                (clause.term.at(slot as usize), &origin.place.source.text[span.range()])
            })
        })
    }

    fn first_mention(&self, variable: Cell, search: &Search) -> Option<usize> {
        self.steps.iter().position(|step| {
            // The error that is being traced may be inside a negation.
            (search.target.is_none() || step.goal.name != Atom::NOT_PROVABLE)
                && !self.positions(step.goal, variable).is_empty()
        })
    }

    /// The program's own predicate that a goal calls.
    fn callee(&self, goal: Compound) -> Option<PredicateId> {
        let database = &self.machine.database;
        let id = database.find_defined(self.clause.module, goal.functor())?;
        (!database.module(database[id].module).is_library).then_some(id)
    }

    /// Whether a built-in's signature has a value go in at this argument.
    fn is_input(&self, goal: Compound, position: usize) -> bool {
        let database = &self.machine.database;
        database.find_builtin(&self.machine.heap.atoms, goal.functor()).is_some_and(|id| {
            let row = database.builtin(id);
            let mode = row.signature[row.name.len() + 1..].split(", ").nth(position);
            mode.is_some_and(|mode| mode.starts_with(['+', '@']))
        })
    }

    fn need(&self, goal: Compound, variable: Cell) -> Option<Need> {
        let (terms, name) = (&self.clause.term, self.machine.heap.atoms.text(goal.name));
        let (positions, whole) =
            (self.positions(goal, variable), terms.args(goal).position(|it| it == variable));
        let is_twice = || terms.matches::<1>(terms.arg(goal, 0), goal.name).is_some();
        match (name, goal.arity) {
            ("is", 2) => positions.contains(&1).then_some(Need::Number),
            (_, 2) if is_arithmetic(name) => Some(Need::Number),
            ("\\+" | "not", 1) => (!is_twice()).then_some(Need::Negation),
            ("\\=", 2) => whole.map(|_| Need::Difference),
            ("==" | "\\==" | "@<" | "@>" | "@=<" | "@>=", 2) => whole.map(|_| Need::Comparison),
            _ => whole.filter(|&at| self.is_input(goal, at)).map(|_| Need::Input),
        }
    }

    /// Whether a goal may give a variable its value.
    fn may_bind(&self, goal: Compound, variable: Cell, depth: usize) -> bool {
        let (positions, name) =
            (self.positions(goal, variable), self.machine.heap.atoms.text(goal.name));
        let Some(&position) = positions.last() else { return false };
        let Some(id) = self.callee(goal) else {
            return match name {
                "findall" | "bagof" | "setof" | "aggregate_all" => position + 1 == goal.arity,
                "\\+" | "not" | "\\=" | "format" => false,
                _ => {
                    self.need(goal, variable).is_none()
                        && !positions.iter().all(|&at| self.is_input(goal, at))
                }
            };
        };
        let callee = &self.machine.database[id];
        let binds = |clause: &Clause| {
            let (rule, head) = (Body::of(self.machine, clause), clause.parts().0);
            let own = clause.term.arg(head, position);
            !own.is_var()
                || rule.positions(head, own).len() > 1
                || (depth < 2 && rule.steps.iter().any(|it| rule.may_bind(it.goal, own, depth + 1)))
        };
        callee.is_dynamic || callee.clauses().take(MOST_CLAUSES).any(|it| binds(&it.clause))
    }

    /// The first goal after the one `at` that may give a variable its value.
    fn binder(&self, at: usize, variable: Cell) -> Option<Place> {
        let own = &self.steps[at];
        let is_heard = |step: &Step| {
            step.goes_with(own)
                && step.within.iter().all(|it| it.1.is_some() || own.within.contains(it))
                // A construct is no binder for the goals inside it.
                && own.within.iter().all(|it| it.0 != step.slot)
                && step.goal.functor() != self.clause.parts().0.functor()
        };
        let binds = |step: &Step| is_heard(step) && self.may_bind(step.goal, variable, 0);
        self.place(at + 1 + self.steps[at + 1..].iter().position(binds)?)
    }

    /// What comes of it if a variable has no value at the goal `at`. The innermost clause
    /// that has a binder is the one to blame.
    fn follow(
        &self,
        at: usize,
        (variable, name): (Cell, &str),
        search: &mut Search,
        depth: usize,
    ) -> Option<Early> {
        let (goal, place) = (self.steps[at].goal, self.place(at)?);
        let clause = self.clause.origin.as_ref()?.place.clone();
        let Some(id) = self.callee(goal) else {
            let need = self.need(goal, variable).filter(|&need| match search.target {
                Some(target) => *target == place,
                None => need != Need::Input,
            })?;
            return Some(Early {
                goal: place.clone(),
                clause,
                variable: name.into(),
                binder: self.binder(at, variable),
                needer: place,
                needed: name.into(),
                need,
                has_way_round: false,
                is_built: false,
            });
        };
        let inner = self.follow_call(id, goal, variable, search, depth)?;
        if inner.binder.is_some() {
            return Some(inner);
        }
        let binder = self.binder(at, variable).filter(|_| !inner.is_built);
        Some(Early { goal: place, clause, variable: name.into(), binder, ..inner })
    }

    fn follow_call(
        &self,
        id: PredicateId,
        goal: Compound,
        variable: Cell,
        search: &mut Search,
        depth: usize,
    ) -> Option<Early> {
        let (callee, is_traced) = (&self.machine.database[id], search.target.is_some());
        let [position] = self.positions(goal, variable)[..] else { return None };
        if self.clause.term.arg(goal, position) != variable
            || callee.is_dynamic
            || callee.clause_count() > MOST_CLAUSES
            || depth == DEEPEST
            || !search.visited.insert((id, position))
        {
            return None;
        }
        let mut in_rule = |clause: &Clause| {
            let (rule, terms, head) =
                (Body::of(self.machine, clause), &clause.term, clause.parts().0);
            // A constant in the head, or a branch, may keep the call away from the goal.
            let is_open = terms.args(head).all(|it| it.is_var() || terms.as_pair(it).is_some());
            let mut given = rule.variables().filter(|it| rule.positions(head, it.0) == [position]);
            given.find_map(|own| {
                let first = rule.first_mention(own.0, search)?;
                let is_reached = is_open && (first == 0 || rule.steps[first].within.is_empty());
                let found = rule.follow(first, own, search, depth + 1)?;
                let is_built = found.is_built || terms.arg(head, position) != own.0;
                (is_traced || is_reached).then_some(Early { is_built, ..found })
            })
        };
        let mut rules = callee.clauses().map(|it| &it.clause).filter(|it| it.parts().1.is_some());
        if is_traced {
            return rules.find_map(in_rule);
        }
        let all = rules.map(&mut in_rule).collect::<Option<Vec<Early>>>()?;
        let has_facts = all.len() < callee.clause_count();
        all.into_iter()
            .next()
            .map(|it| Early { has_way_round: it.has_way_round || has_facts, ..it })
    }

    /// What comes of each variable that the head does not mention.
    fn early_goals(&self, target: Option<&Place>, from: Option<&Place>) -> Vec<Early> {
        let head = self.clause.parts().0;
        // A query's head only hands its variables to the prompt.
        let is_query = self.machine.heap.atoms.text(head.name) == "$goal";
        let fresh = self.variables().filter(|it| is_query || self.positions(head, it.0).is_empty());
        let follow = |own: (Cell, &str)| {
            let search = &mut Search { target, ..Search::default() };
            let first = self.first_mention(own.0, search)?;
            (from.is_none() || self.place(first).as_ref() == from).then_some(())?;
            self.follow(first, own, search, 0)
        };
        fresh.filter_map(follow).collect()
    }
}

/// The clause of the program that a goal is written in, or else the query.
fn clause_at(machine: &mut Machine, goal: &Place) -> Option<Rc<dyn AsRef<Clause>>> {
    let holds = |place: &Place| {
        (place.span.start..place.span.end).contains(&goal.span.start) && place.source == goal.source
    };
    let mut all = calls::clauses(machine);
    let own = all.find(|it| it.clause.origin.as_ref().is_some_and(|it| holds(&it.place))).cloned();
    drop(all);
    if let Some(stored) = own {
        return Some(stored);
    }
    let whole = goal.with(Span::new(0, goal.source.text.len()));
    let read = reread(machine, Some(&whole).filter(|it| it.source.name == "query")?)?;
    let slot = machine.heap.pair(read.term, Cell::NIL).index();
    let layout = &mut Layout::of(read, &goal.source);
    Some(Rc::new(goal_as_clause(&mut machine.heap, Atom::USER, Cell::NIL, slot, layout).ok()?))
}

/// The later goal of its clause that would give a goal's variable a value.
pub fn binder(machine: &mut Machine, goal: &Place, name: &str) -> Option<Place> {
    let clause = clause_at(machine, goal)?;
    let body = Body::of(machine, (*clause).as_ref());
    let at = (0..body.steps.len()).find(|&at| body.place(at).as_ref() == Some(goal))?;
    body.binder(at, body.variables().find(|it| it.1 == name)?.0)
}

/// The goals of the program that come too early. Arithmetic on a variable of its own clause is
/// left to [`unbound`](super::unbound).
pub fn early_goals(machine: &mut Machine) -> Vec<Early> {
    let rules = calls::clauses(machine).filter(|it| it.clause.parts().1.is_some());
    let (rules, mut seen) = (Vec::from_iter(rules.cloned()), FxHashSet::default());
    let all = rules.iter().flat_map(|rule| {
        let found = Body::of(machine, &rule.clause).early_goals(None, None).into_iter();
        found.filter(|it| {
            let is_own = rule.clause.origin.as_ref().is_some_and(|own| own.place == it.clause);
            match it.need {
                Need::Number if is_own && it.goal == it.needer => false,
                Need::Number => it.binder.is_some() || !it.has_way_round,
                _ => it.binder.is_some(),
            }
        })
    });
    all.filter(|it| seen.insert((it.goal.file_and_line(), it.goal.span.start))).collect()
}

/// The call among the goals in progress that has left the first of them without a value.
pub fn behind_error(machine: &mut Machine, goals: &[ActiveGoal]) -> Option<Early> {
    let mut callers = Vec::from_iter(goals.iter().skip(1));
    callers.dedup();
    callers.into_iter().take(DEEPEST).find_map(|active| {
        let clause = clause_at(machine, &active.place)?;
        let body = Body::of(machine, (*clause).as_ref());
        let found = body.early_goals(Some(&goals[0].place), Some(&active.place));
        found.into_iter().min_by_key(|it| it.binder.is_none())
    })
}
