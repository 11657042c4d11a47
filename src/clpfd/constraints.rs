//! Posting a constraint: which reader each one goes to, and the readers for those over lists.

use std::rc::Rc;

use super::bridge::{Attempt, Bridge, Trouble, constrain, expect_integer};
use super::expression::Comparison;
use crate::engine::Machine;
use crate::solver::{Connective, Constraint, Domain, Int, Summand, Task, Var, require};
use crate::term::{Atom, Cell, Error, Heap, Part, Result};

type Reader = fn(&mut Bridge, &[Cell]) -> Attempt;

/// Every constraint that is not a formula, by its name and arity.
const READERS: &[(&str, usize, Reader)] = &[
    ("ins", 2, ins),
    ("all_different", 1, |bridge, args| group(bridge, args[0], Constraint::AllDifferent)),
    ("all_distinct", 1, |bridge, args| group(bridge, args[0], Constraint::AllDistinct)),
    ("circuit", 1, |bridge, args| group(bridge, args[0], Constraint::Circuit)),
    ("sum", 3, |bridge, args| weighted_sum(bridge, None, args)),
    ("scalar_product", 4, |bridge, args| weighted_sum(bridge, Some(args[0]), &args[1..])),
    ("element", 3, element),
    ("global_cardinality", 3, cardinality),
    ("lex_chain", 1, lex_chain),
    ("serialized", 2, serialized),
    ("cumulative", 2, cumulative),
    ("zcompare", 3, zcompare),
];

pub fn post(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    constrain(machine, |bridge| {
        if bridge.solver.wants_compaction() {
            bridge.compact()?;
        }
        bridge.post(args[0])
    })
}

impl Bridge<'_> {
    pub fn post(&mut self, goal: Cell) -> Attempt {
        self.goal = Some(goal);
        let heap = &self.machine.heap;
        let compound = heap.expect_callable(goal)?;
        let name = heap.atoms.text(compound.name);
        if let (Some(comparison), 2) = (Comparison::named(name), compound.arity) {
            return self.compare(
                comparison,
                heap.arg(compound, 0),
                heap.arg(compound, 1),
                Var::TRUE,
            );
        }
        let Some(&(name, arity, read)) =
            READERS.iter().find(|row| (row.0, row.1) == (name, compound.arity))
        else {
            return self.post_formula(goal);
        };
        let args: Vec<Cell> = heap.args(compound).collect();
        read(self, &args).map_err(|trouble| match trouble {
            Trouble::Raised(error) => error.blaming(name, arity).into(),
            stop => stop,
        })
    }

    /// `tuples_in/2`, which holds exactly when `truth` is 1.
    pub fn post_tables(&mut self, tuples: Cell, rows: Cell, mut truth: Var) -> Attempt {
        let heap = &self.machine.heap;
        let tuples = nested_list(heap, tuples, false)?;
        let rows = nested_list(heap, rows, true)?.into_iter().map(|row| integers(heap, row));
        let rows = rows.collect::<Result<Rc<[Vec<Int>]>>>()?;
        if tuples.is_empty() {
            self.solver.store.decide(truth, true)?;
        }
        for (at, &tuple) in tuples.iter().enumerate() {
            let mut own = truth;
            if at + 1 < tuples.len() && self.solver.store.truth(truth) != Some(true) {
                let (p, q) = (self.solver.store.new_boolean(), self.solver.store.new_boolean());
                self.solver.post(Constraint::Logic { connective: Connective::And, p, q, truth })?;
                (own, truth) = (p, q);
            }
            let tuple = self.vars(tuple)?;
            // A pair with a column of one value is then settled at once, as in SWI-Prolog.
            if tuple.len() == 2 && self.solver.store.truth(own) == Some(true) {
                for (at, &var) in tuple.iter().enumerate() {
                    let column = rows.iter().filter_map(|row| row.get(at).cloned());
                    self.solver.store.restrict(var, &column.collect())?;
                }
            }
            self.solver.post(Constraint::Table { tuple, rows: rows.clone(), truth: own })?;
        }
        Ok(())
    }
}

/// The elements of a list of lists, or an error that names that type.
fn nested_list(heap: &Heap, list: Cell, holds_integers: bool) -> Result<Vec<Cell>> {
    let (_, end) = heap.skip_list(list);
    if end == Cell::NIL || end.is_var() {
        return heap.expect_list(list);
    }
    let inner =
        if holds_integers { Part::Compound("list", vec!["integer".into()]) } else { "list".into() };
    Err(Error::formal("type_error", vec![Part::Compound("list", vec![inner]), list.into()]))
}

fn integers(heap: &Heap, list: Cell) -> Result<Vec<Int>> {
    heap.expect_list(list)?.into_iter().map(|term| expect_integer(heap, term)).collect()
}

fn ins(bridge: &mut Bridge, args: &[Cell]) -> Attempt {
    let terms = bridge.machine.heap.expect_list(args[0])?;
    let domain = bridge.read_domain(args[1])?;
    let name = bridge.machine.heap.atoms.intern("in");
    for term in terms {
        // Each variable remembers only its own domain, so that a copy of one takes no others along.
        bridge.goal = Some(bridge.machine.heap.compound(name, &[term, args[1]]));
        let var = bridge.var(term)?;
        bridge.solver.store.restrict(var, &domain)?;
    }
    Ok(())
}

fn group(bridge: &mut Bridge, list: Cell, constraint: fn(Box<[Var]>) -> Constraint) -> Attempt {
    let vars = bridge.vars(list)?;
    Ok(bridge.solver.post(constraint(vars))?)
}

fn weighted_sum(bridge: &mut Bridge, weights: Option<Cell>, args: &[Cell]) -> Attempt {
    let weights = weights.map(|weights| integers(&bridge.machine.heap, weights)).transpose()?;
    let vars = bridge.vars(args[0])?;
    let heap = &bridge.machine.heap;
    let comparison = heap.atom_text(args[1]).and_then(Comparison::named).ok_or_else(|| {
        if args[1].is_var() {
            Error::instantiation()
        } else {
            Error::domain("scalar_product_relation", args[1])
        }
    })?;
    let weights = weights.unwrap_or_else(|| vec![Int::ONE; vars.len()]);
    require(weights.len() == vars.len())?;
    let (right, constant) = bridge.read_expression(args[2])?;
    let right = right.into_iter().map(|summand| (-&summand.coefficient, summand.var));
    let summands = weights.into_iter().zip(vars).chain(right);
    let summands = summands.map(|(coefficient, var)| Summand { coefficient, var }).collect();
    Ok(bridge.solver.post_linear(comparison.of(summands, constant), Var::TRUE)?)
}

fn element(bridge: &mut Bridge, args: &[Cell]) -> Attempt {
    let (index, list, value) = (bridge.var(args[0])?, bridge.vars(args[1])?, bridge.var(args[2])?);
    Ok(bridge.solver.post(Constraint::Element { index, list, value })?)
}

/// The third argument is `value` for the weaker propagation.
fn cardinality(bridge: &mut Bridge, args: &[Cell]) -> Attempt {
    let vars = bridge.vars(args[0])?;
    let mut counts = Vec::new();
    for pair in bridge.machine.heap.expect_list(args[1])? {
        let heap = &bridge.machine.heap;
        let [key, count] = heap.matches(pair, Atom::MINUS).ok_or_else(|| {
            if pair.is_var() { Error::instantiation() } else { Error::domain("gcc_pair", pair) }
        })?;
        counts.push((expect_integer(heap, key)?, bridge.var(count)?));
    }
    let keys: Domain = counts.iter().map(|(key, _)| key.clone()).collect();
    if keys.size() != Int::Small(counts.len() as i64) {
        return Err(Error::domain("gcc_unique_key_pairs", args[1]).into());
    }
    require(!counts.is_empty())?;
    let is_thorough = bridge.machine.heap.atom_text(args[2]) != Some("value");
    Ok(bridge.solver.post(Constraint::Cardinality { vars, counts: counts.into(), is_thorough })?)
}

fn lex_chain(bridge: &mut Bridge, args: &[Cell]) -> Attempt {
    let lists = nested_list(&bridge.machine.heap, args[0], false)?;
    let lists = lists.into_iter().map(|list| bridge.vars(list)).collect::<Attempt<Vec<_>>>()?;
    for pair in lists.windows(2) {
        require(pair[0].len() == pair[1].len())?;
        bridge.solver.post(Constraint::Lexical(pair[0].clone(), pair[1].clone()))?;
    }
    Ok(())
}

fn serialized(bridge: &mut Bridge, args: &[Cell]) -> Attempt {
    let durations = integers(&bridge.machine.heap, args[1])?;
    let starts = bridge.vars(args[0])?;
    require(starts.len() == durations.len() && !durations.iter().any(Int::is_negative))?;
    Ok(bridge.solver.post(Constraint::Serialized(starts.into_iter().zip(durations).collect()))?)
}

/// The second argument is the limit.
fn cumulative(bridge: &mut Bridge, args: &[Cell]) -> Attempt {
    let limit = expect_integer(&bridge.machine.heap, args[1])?;
    let name = bridge.machine.heap.atoms.intern("task");
    let mut tasks = Vec::new();
    for task in bridge.machine.heap.expect_list(args[0])? {
        let parts = bridge.machine.heap.matches(task, name);
        let [start, duration, end, usage, _] =
            parts.ok_or_else(|| Error::type_error("task", task))?;
        let (start, duration) = (bridge.var(start)?, bridge.var(duration)?);
        tasks.push(Task { start, duration, end: bridge.var(end)?, usage: bridge.var(usage)? });
    }
    Ok(bridge.solver.post(Constraint::Cumulative { tasks: tasks.into(), limit })?)
}

fn zcompare(bridge: &mut Bridge, args: &[Cell]) -> Attempt {
    let (x, y, order) = (bridge.var(args[1])?, bridge.var(args[2])?, bridge.order_var(args[0])?);
    let comparison = match bridge.solver.store.range(order) {
        (-1, -1) => Comparison::Less,
        (0, 0) => Comparison::Equal,
        (1, 1) => Comparison::Greater,
        _ => return Ok(bridge.solver.post(Constraint::Compare { order, x, y })?),
    };
    bridge.compare(comparison, args[1], args[2], Var::TRUE)
}
