//! What the proof in progress has delayed, and how that is shown.
//!
//! The delayed literals are a list in a global variable, newest first, so backtracking takes them
//! back. A run of a table's clauses starts with none.

use rustc_hash::FxHashSet;

use super::conditions::Literal;
use super::tables::Table;
use super::{call_of, copy, unify_answer};
use crate::engine::{Definition, Machine};
use crate::term::{Atom, Cell, Error, Result};

/// The heap cell that holds the list, unless nothing has ever been delayed.
#[inline]
fn list_cell(machine: &mut Machine) -> Option<usize> {
    let name = machine.parts.tabling().delays_name?;
    Some(machine.global_cell(name))
}

#[cold]
pub fn delay(machine: &mut Machine, literal: Literal) {
    let name = machine.heap.atoms.permanent("$delays");
    let tabling = machine.parts.tabling();
    tabling.delays_name = Some(name);
    let (kind, table, entry) = match literal {
        Literal::Answer((table, entry)) => (0, table, entry),
        Literal::Not(table) => (1, table, 0),
        Literal::Undefined => (2, 0, 0),
        Literal::NotUndefined => (3, 0, 0),
    };
    let parts = [kind, table, entry, tabling.abolitions].map(Cell::size);
    let cell = machine.global_cell(name);
    let item = machine.heap.compound(name, &parts);
    let list = machine.heap.pair(item, machine.heap.at(cell));
    machine.assign(cell, list);
}

#[inline]
pub fn clear(machine: &mut Machine) {
    if let Some(cell) = list_cell(machine) {
        machine.assign(cell, Cell::NIL);
    }
}

/// Newest first. All that is known of one whose table has been abolished is that it is undefined.
pub fn delayed(machine: &mut Machine) -> Vec<Literal> {
    let Some(cell) = list_cell(machine) else { return Vec::new() };
    let (heap, tabling) = (&machine.heap, machine.parts.tabling());
    let literal = |item: Cell| {
        let parts = heap.matches::<4>(item, tabling.delays_name?)?.map(Cell::index);
        Some(match parts {
            [3, ..] => Literal::NotUndefined,
            [.., era] if era != tabling.abolitions => Literal::Undefined,
            [0, table, entry, _] => Literal::Answer((table, entry)),
            [1, table, ..] => Literal::Not(table),
            _ => Literal::Undefined,
        })
    };
    heap.elements(heap.at(cell)).filter_map(literal).collect()
}

pub fn delay_undefined(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let is_negated = args[0] == Atom::FALSE.into();
    delay(machine, if is_negated { Literal::NotUndefined } else { Literal::Undefined });
    Ok(true)
}

/// The negation of a goal that has just been called.
pub fn negate(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (module, call) = machine.heap.strip_module(Atom::USER, args[0]);
    let goal = machine.heap.expect_callable(call)?;
    let Some(Definition::Clauses(id)) = machine.definition(module, goal.functor())? else {
        return Err(Error::existence("table", call));
    };
    let tabling = copy(machine, Some(Cell::int(id.0.into())), call, goal.arity)?;
    let tables = &mut tabling.tables;
    let table = tables.calls.find(&tabling.copy).ok_or_else(|| Error::existence("table", call))?;
    let count = match tables.all[table] {
        Table::Fresh => return Err(Error::existence("table", call)),
        Table::Complete { count: 0, .. } => return Ok(true),
        Table::Complete { count, .. } => count as usize,
        Table::Unfinished(position) => tables.answers(position).entries().len(),
    };
    if (0..count).any(|entry| tables.conditions.of((table, entry)).is_none()) {
        return Ok(false);
    }
    delay(machine, Literal::Not(table));
    Ok(true)
}

/// A literal as a goal.
fn goal_of(machine: &mut Machine, literal: Literal) -> Result<Cell> {
    let (table, entry) = match literal {
        Literal::Undefined => return Ok(machine.heap.atom("undefined")),
        Literal::NotUndefined => {
            let undefined = machine.heap.atom("undefined");
            return Ok(machine.heap.term("tnot", &[undefined]));
        }
        Literal::Answer((table, entry)) => (table, Some(entry)),
        Literal::Not(table) => (table, None),
    };
    let (module, goal) = call_of(machine, table);
    let is_plain = module == Atom::USER || machine.database.module(module).is_system;
    let shown = if is_plain { goal } else { machine.heap.qualified(module, goal) };
    let Some(entry) = entry else { return Ok(machine.heap.term("tnot", &[shown])) };
    copy(machine, None, goal, usize::MAX)?;
    let (heap, tabling) = (&mut machine.heap, machine.parts.tabling());
    let template = heap.callable(Atom::CURLY, &tabling.variables);
    if let Some(answer) = tabling.tables.answer((table, entry)) {
        let start = heap.paste_cells(answer);
        unify_answer(machine, template, start)?;
    }
    Ok(shown)
}

/// Why a proof is undefined.
pub struct Residue {
    /// The goals that it has delayed, newest first.
    pub goals: Vec<Cell>,
    /// The answers that those depend on, each with its bodies.
    pub program: Vec<(Cell, Vec<Vec<Cell>>)>,
}

impl Residue {
    /// Of the proof in progress, without the `older` literals that it delayed first.
    pub fn of(machine: &mut Machine, older: usize) -> Result<Residue> {
        let goals_of = |machine: &mut Machine, literals: &[Literal]| -> Result<Vec<Cell>> {
            literals.iter().map(|&literal| goal_of(machine, literal)).collect()
        };
        let mut pending = delayed(machine);
        pending.truncate(pending.len().saturating_sub(older));
        let (goals, mut program) = (goals_of(machine, &pending)?, Vec::new());
        let (mut seen, mut heads) = (FxHashSet::default(), FxHashSet::default());
        pending.reverse();
        while let Some(literal) = pending.pop() {
            let tables = &machine.parts.tabling().tables;
            let bodies = match literal {
                _ if !seen.insert(literal) => None,
                Literal::Answer(answer) => tables.conditions.of(answer),
                Literal::Not(table) => {
                    let answers = (0..).map(|entry| (table, entry));
                    let answers = answers.take_while(|&answer| tables.answer(answer).is_some());
                    pending.extend(answers.map(Literal::Answer));
                    None
                }
                Literal::Undefined | Literal::NotUndefined => None,
            };
            let Some(bodies) = bodies else { continue };
            let bodies = Vec::from_iter(bodies.iter().rev().cloned());
            let head = goal_of(machine, literal)?;
            // Tables for different calls may hold the same answer.
            let holder = machine.heap.compound(Atom::CURLY, &[head]);
            if heads.insert(copy(machine, None, holder, 1)?.copy.clone()) {
                pending.extend(bodies.iter().flatten().rev());
                let bodies = bodies.iter().map(|body| goals_of(machine, body));
                program.push((head, bodies.collect::<Result<_>>()?));
            }
        }
        Ok(Residue { goals, program })
    }
}

pub fn count_delays(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let count = delayed(machine).len();
    Ok(machine.unify(args[0], Cell::size(count)))
}

pub fn residue(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let older = machine.heap.expect_integer(args[0])?.max(0) as usize;
    let Residue { goals, program } = Residue::of(machine, older)?;
    let heap = &mut machine.heap;
    let clauses = Vec::from_iter(program.into_iter().map(|(head, bodies)| {
        let bodies = Vec::from_iter(bodies.iter().map(|body| heap.list(body)));
        let bodies = heap.list(&bodies);
        heap.compound(Atom::MINUS, &[head, bodies])
    }));
    let (goals, clauses) = (heap.list(&goals), heap.list(&clauses));
    Ok(machine.unify(args[1], goals) && machine.unify(args[2], clauses))
}
