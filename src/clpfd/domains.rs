//! Domains as terms, in two notations: ranges such as `1..3\/7`, and the trees of the `fdset`
//! predicates. Also the questions that a program may ask about a variable's domain.

use super::bridge::{Attempt, Bridge, as_integer, expect_integer, int_term, with_solver};
use crate::engine::Machine;
use crate::solver::{Domain, Int};
use crate::term::{Cell, Error, Heap, Result};

/// The name and the arguments of a compound term with one to three of them.
fn parts(heap: &Heap, term: Cell) -> Option<(&str, usize, [Cell; 3])> {
    let compound = heap.as_compound(term).filter(|compound| matches!(compound.arity, 1..=3))?;
    let args = [0, 1, 2].map(|position| heap.arg(compound, position.min(compound.arity - 1)));
    Some((heap.atoms.text(compound.name), compound.arity, args))
}

/// The bounds of an interval, given a way to read a finite one.
fn interval(
    heap: &Heap,
    low: Cell,
    high: Cell,
    finite: impl Fn(Cell) -> Option<Int>,
) -> Option<(Int, Int)> {
    let bound = |term, name, infinity| match heap.atom_text(term) {
        Some(text) => (text == name).then_some(infinity),
        None => finite(term),
    };
    Some((bound(low, "inf", Int::Inf)?, bound(high, "sup", Int::Sup)?))
}

impl Bridge<'_> {
    pub fn read_domain(&mut self, range: Cell) -> Attempt<Domain> {
        enum Task {
            Read(Cell),
            /// Replaces the intervals from this one on with their complement.
            Complement(usize),
        }
        let (mut intervals, mut tasks) = (Vec::new(), vec![Task::Read(range)]);
        while let Some(task) = tasks.pop() {
            self.count_step(range)?;
            let heap = &self.machine.heap;
            let term = match task {
                Task::Read(term) => term,
                Task::Complement(start) => {
                    let complement = intervals.drain(start..).collect::<Domain>().complement();
                    intervals.extend_from_slice(complement.intervals());
                    continue;
                }
            };
            let bad = || match heap.is_ground(range) {
                true => Error::domain("clpfd_domain", range),
                false => Error::instantiation(),
            };
            match parts(heap, term) {
                Some(("\\/", 2, [left, right, _])) => {
                    tasks.extend([Task::Read(left), Task::Read(right)])
                }
                Some(("\\", 1, [inner, ..])) => {
                    tasks.extend([Task::Complement(intervals.len()), Task::Read(inner)])
                }
                Some(("..", 2, [low, high, _])) => {
                    intervals.push(
                        interval(heap, low, high, |end| as_integer(heap, end)).ok_or_else(bad)?,
                    );
                }
                _ => {
                    let value = as_integer(heap, term).ok_or_else(bad)?;
                    intervals.push((value.clone(), value));
                }
            }
        }
        Ok(intervals.into_iter().collect())
    }
}

pub fn read_set(heap: &Heap, set: Cell) -> Option<Domain> {
    let number = |term| match parts(heap, term)? {
        ("n", 1, [value, ..]) => as_integer(heap, value),
        _ => None,
    };
    let (mut intervals, mut pending) = (Vec::new(), vec![set]);
    if heap.is_cyclic(set) {
        return None;
    }
    while let Some(term) = pending.pop() {
        match parts(heap, term) {
            Some(("split", 3, [_, left, right])) => pending.extend([left, right]),
            Some(("from_to", 2, [low, high, _])) => {
                intervals.push(interval(heap, low, high, number)?)
            }
            _ if heap.atom_text(term) == Some("empty") => {}
            _ => return None,
        }
    }
    Some(intervals.into_iter().collect())
}

fn interval_term(heap: &mut Heap, low: &Int, high: &Int) -> Cell {
    let ends = [int_term(heap, low), int_term(heap, high)];
    heap.term("..", &ends)
}

pub fn range_term(heap: &mut Heap, domain: &Domain) -> Cell {
    let mut range = None;
    for (low, high) in domain.intervals() {
        let part = if low == high { int_term(heap, low) } else { interval_term(heap, low, high) };
        range = Some(range.map_or(part, |before| heap.term("\\/", &[before, part])));
    }
    range.unwrap_or_else(|| interval_term(heap, &Int::ONE, &Int::ZERO))
}

/// A balanced tree, so the recursion is shallow.
fn set_term(heap: &mut Heap, intervals: &[(Int, Int)]) -> Cell {
    match intervals {
        [] => heap.atom("empty"),
        [(low, high)] => {
            let ends = [low, high].map(|end| {
                let term = int_term(heap, end);
                if end.is_finite() { heap.term("n", &[term]) } else { term }
            });
            heap.term("from_to", &ends)
        }
        _ => {
            let (left, right) = intervals.split_at(intervals.len() / 2);
            let hole = int_term(heap, &right[0].0.previous());
            let args = [hole, set_term(heap, left), set_term(heap, right)];
            heap.term("split", &args)
        }
    }
}

pub fn range_to_set(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    with_solver(machine, |bridge| {
        let domain = bridge.read_domain(args[0])?;
        let set = set_term(&mut bridge.machine.heap, domain.intervals());
        bridge.unify(args[1], set)
    })
}

pub fn set_to_range(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(domain) = read_set(&machine.heap, args[0]) else { return Ok(false) };
    let range = range_term(&mut machine.heap, &domain);
    Ok(machine.unify(args[1], range))
}

pub fn reflect(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let &[property, term, answer] = args else { return Ok(false) };
    with_solver(machine, |bridge| {
        let var = bridge.existing_var(term)?;
        bridge.settle()?;
        let (solver, heap) = (&*bridge.solver, &mut bridge.machine.heap);
        let var = var.map(|var| solver.store.root(var));
        let domain = match var {
            Some(var) => solver.store.domain(var),
            None if term.is_var() => Domain::interval(Int::Inf, Int::Sup),
            None => Domain::from_iter([expect_integer(heap, term)?]),
        };
        let (min, max) = domain.bounds().unwrap_or((&Int::Inf, &Int::Sup));
        let value = match heap.atom_text(property) {
            Some("dom") if min == max => interval_term(heap, min, max),
            Some("dom") => range_term(heap, &domain),
            Some("set") => set_term(heap, domain.intervals()),
            Some("inf") => int_term(heap, min),
            Some("sup") => int_term(heap, max),
            Some("size") => int_term(heap, &domain.size()),
            _ => Cell::size(var.map_or(0, |var| solver.degree(var))),
        };
        bridge.unify(answer, value)
    })
}
