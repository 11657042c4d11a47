//! Writes the constraints that remain on a variable as goals, which mean the same if posted again.

use rustc_hash::FxHashMap;

use super::bridge::{Bridge, int_term, value_term, with_solver};
use super::domains::range_term;
use super::expression::OPERATIONS;
use super::formula::CONNECTIVES;
use crate::engine::Machine;
use crate::solver::{Connective, Constraint, Domain, Function, Int, Linear, Operation, Relation};
use crate::solver::{Summand, Var};
use crate::term::{Cell, Result};

pub fn residuals(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    with_solver(machine, |bridge| {
        let var = bridge.existing_var(args[0])?;
        bridge.settle()?;
        let waiting = Vec::from_iter(var.map(|var| bridge.solver.store.root(var)));
        let mut report =
            Report { bridge, goals: Vec::new(), unnamed: FxHashMap::default(), waiting };
        let mut next = 0;
        while let Some(&var) = report.waiting.get(next) {
            report.describe(var);
            next += 1;
        }
        let (goals, module) = (report.goals, bridge.module());
        let heap = &mut bridge.machine.heap;
        let goals: Vec<Cell> = goals.into_iter().map(|goal| heap.qualified(module, goal)).collect();
        let list = heap.list_with_tail(goals, args[2]);
        bridge.unify(args[1], list)
    })
}

struct Report<'a, 'b> {
    bridge: &'a mut Bridge<'b>,
    goals: Vec<Cell>,
    /// The terms made up for the solver's own variables, which no later report will reach.
    unnamed: FxHashMap<Var, Cell>,
    /// The variables to describe.
    waiting: Vec<Var>,
}

impl Report<'_, '_> {
    fn describe_domain(&mut self, var: Var, is_constrained: bool) {
        let store = &mut self.bridge.solver.store;
        let domain = store.domain(var);
        let says_something = !is_constrained || !domain.complement().is_empty();
        if says_something
            && !store.is_fixed(var)
            && store.is_unreported(var)
            && !self.bridge.is_order(var)
        {
            let goal = self.membership(var, &domain);
            self.goals.push(goal);
        }
    }

    fn describe(&mut self, var: Var) {
        let mut ids = self.bridge.solver.constraints_on(var);
        self.describe_domain(var, !ids.is_empty());
        ids.reverse();
        ids.sort_by_key(|&id| !self.bridge.solver.constraint(id).waits_for_values());
        for id in ids {
            if self.bridge.solver.is_unreported(id) {
                let constraint = self.bridge.solver.constraint(id).clone();
                let goal = self.constraint(constraint);
                self.goals.extend(goal);
            }
        }
    }

    fn term(&mut self, name: &str, args: &[Cell]) -> Cell {
        self.bridge.machine.heap.term(name, args)
    }

    fn int(&mut self, value: &Int) -> Cell {
        int_term(&mut self.bridge.machine.heap, value)
    }

    fn var(&mut self, var: Var) -> Cell {
        let var = self.bridge.solver.store.root(var);
        if let Some(value) = self.bridge.solver.store.value(var) {
            let is_order = self.bridge.is_order(var);
            return value_term(&mut self.bridge.machine.heap, &value, is_order);
        }
        self.bridge.variable_of(var).unwrap_or_else(|| {
            *self.unnamed.entry(var).or_insert_with(|| {
                self.waiting.push(var);
                self.bridge.machine.heap.new_var()
            })
        })
    }

    fn list<T>(&mut self, items: &[T], mut write: impl FnMut(&mut Self, &T) -> Cell) -> Cell {
        let terms: Vec<Cell> = items.iter().map(|item| write(self, item)).collect();
        self.bridge.machine.heap.list(&terms)
    }

    fn vars(&mut self, vars: &[Var]) -> Cell {
        self.list(vars, |this, &var| this.var(var))
    }

    fn applied(&mut self, name: &str, vars: &[Var]) -> Cell {
        let args: Vec<Cell> = vars.iter().map(|&var| self.var(var)).collect();
        self.term(name, &args)
    }

    fn membership(&mut self, var: Var, domain: &Domain) -> Cell {
        let args = [self.var(var), range_term(&mut self.bridge.machine.heap, domain)];
        self.term("in", &args)
    }

    fn reified(&mut self, goal: Cell, truth: Var) -> Cell {
        let truth = self.var(truth);
        self.term("#<==>", &[goal, truth])
    }

    fn constraint(&mut self, constraint: Constraint) -> Option<Cell> {
        let truth_of = |this: &Self, var| this.bridge.solver.store.truth(var);
        let (name, args) = match constraint {
            Constraint::Apart { x, y, offset: 0 } => return Some(self.applied("#\\=", &[x, y])),
            Constraint::Apart { x, y, offset } => {
                let (x, y) = if offset > 0 { (x, y) } else { (y, x) };
                let sum = [self.var(y), Cell::int(offset.abs())];
                ("#\\=", vec![self.var(x), self.term("+", &sum)])
            }
            Constraint::NotAtDistance { x, y, distance } => {
                let difference = self.applied("-", &[x, y]);
                ("#\\=", vec![self.term("abs", &[difference]), Cell::int(distance)])
            }
            Constraint::FarApart { x, y, distance } => {
                let difference = self.applied("-", &[x, y]);
                ("#>=", vec![self.term("abs", &[difference]), Cell::int(distance)])
            }
            Constraint::Linear(linear) => return self.linear(linear),
            Constraint::Reified { sides, truth } => {
                let [holds, fails] = *sides;
                return match truth_of(self, truth) {
                    Some(is_true) => self.linear(if is_true { holds } else { fails }),
                    None => Some(self.reified_linear(holds, truth)),
                };
            }
            Constraint::IsValue { x, value, is_equal, truth } => {
                let sides = [self.var(x), Cell::int(value)];
                (
                    "#<==>",
                    vec![self.term(if is_equal { "#=" } else { "#\\=" }, &sides), self.var(truth)],
                )
            }
            Constraint::Member { x, domain, truth } => {
                ("#<==>", vec![self.membership(x, &domain), self.var(truth)])
            }
            Constraint::Logic { connective: Connective::Xor, p, q: Var::TRUE, truth } => {
                ("#<==>", vec![self.applied("#\\", &[p]), self.var(truth)])
            }
            Constraint::Logic { connective, p, q, truth } => {
                let goal =
                    self.applied(CONNECTIVES.iter().find(|row| row.1 == connective)?.0, &[p, q]);
                let stands_alone =
                    connective == Connective::Implies && truth_of(self, truth) == Some(true);
                return Some(if stands_alone { goal } else { self.reified(goal, truth) });
            }
            Constraint::Function(function) => return self.function(function),
            Constraint::Compare { order, x, y } => {
                let (x, y) = (self.var(x), self.var(y));
                ("zcompare", vec![self.var(order), x, y])
            }
            Constraint::AllDifferent(vars) => ("all_different", vec![self.vars(&vars)]),
            Constraint::AllDistinct(vars) => ("all_distinct", vec![self.vars(&vars)]),
            Constraint::Circuit(vars) => ("circuit", vec![self.vars(&vars)]),
            Constraint::Cardinality { vars, counts, .. } => {
                let pair = |this: &mut Self, (key, count): &(Int, Var)| {
                    let sides = [this.int(key), this.var(*count)];
                    this.term("-", &sides)
                };
                ("global_cardinality", vec![self.vars(&vars), self.list(&counts, pair)])
            }
            Constraint::Element { index, list, value } => {
                ("element", vec![self.var(index), self.vars(&list), self.var(value)])
            }
            Constraint::Table { tuple, rows, truth } => {
                let store = &self.bridge.solver.store;
                let fits = |row: &&Vec<Int>| {
                    tuple.iter().zip(*row).all(|(&x, v)| store.contains_int(x, v))
                };
                let rows: Vec<_> = rows.iter().filter(fits).collect();
                let tuples = self.list(&[tuple], |this, tuple| this.vars(tuple));
                let rows = self.list(&rows, |this, row| this.list(row, Self::int));
                let goal = self.term("tuples_in", &[tuples, rows]);
                return Some(if truth_of(self, truth) == Some(true) {
                    goal
                } else {
                    self.reified(goal, truth)
                });
            }
            Constraint::Lexical(xs, ys) => {
                ("lex_chain", vec![self.list(&[xs, ys], |this, list| this.vars(list))])
            }
            Constraint::Serialized(tasks) => {
                let starts = self.list(&tasks, |this, task| this.var(task.0));
                ("serialized", vec![starts, self.list(&tasks, |this, task| this.int(&task.1))])
            }
            Constraint::Cumulative { tasks, limit } => {
                let tasks = self.list(&tasks, |this, task| {
                    // It can be posted only after these domains.
                    this.describe_domain(task.start, true);
                    this.describe_domain(task.end, true);
                    let [a, b, c, d] =
                        [task.start, task.duration, task.end, task.usage].map(|var| this.var(var));
                    let name = this.bridge.machine.heap.new_var();
                    this.term("task", &[a, b, c, d, name])
                });
                let limit = self.int(&limit);
                (
                    "cumulative",
                    vec![tasks, self.list(&[limit], |this, &limit| this.term("limit", &[limit]))],
                )
            }
        };
        Some(self.term(name, &args))
    }

    fn function(
        &mut self,
        Function { operation, x, y, result, defined }: Function,
    ) -> Option<Cell> {
        use Operation::*;
        let &(name, arity, _) = OPERATIONS.iter().find(|row| row.2 == operation)?;
        let mut sides = [self.applied(name, &[x, y][..arity]), self.var(result)];
        if arity == 1 || matches!(operation, Minimum | Maximum | BitAnd | BitOr | BitXor) {
            sides.reverse();
        }
        let equation = self.term("#=", &sides);
        if self.bridge.solver.store.truth(defined) == Some(true) {
            return Some(equation);
        }
        // An operation has a value exactly when it equals itself.
        let value = self.applied(name, &[x, y][..arity]);
        let has_value = match operation {
            Quotient | FloorQuotient | Modulo | Remainder => self.applied("#\\=", &[y, Var::FALSE]),
            _ => self.term("#=", &[value, value]),
        };
        let definition = self.reified(has_value, defined);
        self.goals.push(definition);
        let defined = self.var(defined);
        Some(self.term("#==>", &[defined, equation]))
    }

    fn linear(&mut self, mut linear: Linear) -> Option<Cell> {
        if linear.simplify(&self.bridge.solver.store).is_some() {
            return None;
        }
        linear.summands.sort_by_key(|summand| summand.var);
        let with_sign = |sign: i64| -> Vec<Var> {
            let summands = linear.summands.iter();
            summands.filter(|s| s.coefficient == Int::Small(sign)).map(|s| s.var).collect()
        };
        let (added, taken) = (with_sign(1), with_sign(-1));
        let has_only_units = added.len() + taken.len() == linear.summands.len();
        let (constant, is_balanced) = (self.int(&linear.constant), linear.constant.is_zero());
        let [a, b, c] = match (linear.written, linear.relation, &added[..], &taken[..]) {
            (Some(written), ..) => written.map(|var| self.var(var)),
            _ if !has_only_units => return Some(self.general(&linear)),
            (_, Relation::AtMost, &[x], &[y]) if is_balanced => {
                return Some(self.applied("#>=", &[y, x]));
            }
            (_, Relation::AtMost, &[x], &[y]) => {
                let sum = [self.var(y), constant];
                let sides = [self.var(x), self.term("+", &sum)];
                return Some(self.term("#=<", &sides));
            }
            (_, Relation::Equal, &[x], &[y]) => [constant, self.var(y), self.var(x)],
            (_, Relation::Equal, [], &[x, y]) => {
                [self.var(x), self.var(y), self.int(&-&linear.constant)]
            }
            (_, Relation::Equal, &[z], &[x, y]) if is_balanced => {
                [x, y, z].map(|var| self.var(var))
            }
            _ => return Some(self.general(&linear)),
        };
        let sum = self.term("+", &[a, b]);
        Some(match linear.relation {
            Relation::Equal => self.term("#=", &[sum, c]),
            _ => self.term("#\\=", &[c, sum]),
        })
    }

    fn reified_linear(&mut self, mut linear: Linear, truth: Var) -> Cell {
        let goal = match linear.simplify(&self.bridge.solver.store) {
            Some(holds) => Cell::int(holds.into()),
            None if linear.relation == Relation::AtMost => {
                let [left, right] = self.sides(&linear);
                self.term("#>=", &[right, left])
            }
            None => self.general(&linear),
        };
        self.reified(goal, truth)
    }

    fn general(&mut self, linear: &Linear) -> Cell {
        let sides = self.sides(linear);
        let name = match linear.relation {
            Relation::Equal => "#=",
            Relation::Different => "#\\=",
            Relation::AtMost => "#=<",
        };
        self.term(name, &sides)
    }

    /// The two sides, with each summand and the constant on the side where it is positive.
    fn sides(&mut self, linear: &Linear) -> [Cell; 2] {
        let mut sides = [None; 2];
        for Summand { coefficient, var } in &linear.summands {
            let mut term = self.var(*var);
            if !coefficient.is_unit() {
                let size = self.int(&coefficient.abs());
                term = self.term("*", &[size, term]);
            }
            let side = &mut sides[usize::from(coefficient.is_negative())];
            *side = Some(side.map_or(term, |sum| self.term("+", &[sum, term])));
        }
        let constant = &linear.constant;
        let has_both = sides.iter().all(Option::is_some);
        [(sides[0], -constant), (sides[1], constant.clone())].map(|(side, value)| {
            let number = self.int(&value);
            match side {
                Some(sum) if has_both && value.is_positive() => self.term("+", &[sum, number]),
                side => side.unwrap_or(number),
            }
        })
    }
}
