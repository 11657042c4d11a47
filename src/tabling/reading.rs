//! Giving a table's answers one by one, even after it has been abolished.

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::conditions::Literal;
use super::delays::delay;
use super::tables::{Table, Tables};
use super::variants::Copies;
use super::{Tabling, expect_table, path_cell, set_path, unify_answer};
use crate::engine::{Machine, Next};
use crate::term::{Cell, Result};

/// What is kept of a table for those who were reading it.
#[derive(Default)]
pub struct Abolished {
    pub answers: Copies,
    undefined: FxHashSet<usize>,
}

impl Abolished {
    pub fn of(tables: &Tables, table: usize) -> Abolished {
        let mut kept = Abolished::default();
        for (entry, answer) in (0..).map_while(|entry| tables.answer((table, entry))).enumerate() {
            kept.answers.push(answer);
            kept.undefined.extend(tables.conditions.of((table, entry)).map(|_| entry));
        }
        kept
    }
}

/// Unifies the template with an answer that has been pasted at `start`, which may have conditions.
#[inline]
fn take(
    machine: &mut Machine,
    args: &[Cell],
    start: usize,
    delayed: Option<Literal>,
) -> Result<Next> {
    if let Some(literal) = delayed {
        delay(machine, literal);
    }
    unify_answer(machine, args[1], start).map(Next::from)
}

/// What to delay for an answer of a table that has not been abolished.
#[inline]
fn condition(tables: &Tables, table: Cell, entry: usize) -> Option<Literal> {
    let answer = (table.index(), entry);
    tables.conditions.of(answer).map(|_| Literal::Answer(answer))
}

pub fn read_table(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let table = expect_table(machine, args[0])?;
    let tabling = machine.parts.tabling();
    match tabling.tables.all[table] {
        Table::Fresh | Table::Complete { count: 0, .. } => Ok(Next::Fail),
        Table::Unfinished(position) => {
            let path = path_cell(machine);
            let tables = &mut machine.parts.tabling().tables;
            let from = tables.start_read(position, machine.heap.at(path).into());
            read_unfinished(machine, &[args[0], args[1], Cell::size(from)])
        }
        Table::Complete { first, count: 1 } => {
            let start = machine.heap.paste_cells(tabling.tables.complete.get(first));
            let delayed = condition(&tabling.tables, args[0], 0);
            take(machine, args, start, delayed)
        }
        Table::Complete { .. } => {
            *tabling.readers.entry(table).or_default() += 1;
            let era = *tabling.era.get_or_insert_with(|| machine.heap.atoms.new_symbol("<tables>"));
            read_complete(machine, &[args[0], args[1], Cell::size(0), era.into()])
        }
    }
}

/// Gets the table, the template and the entry to go on from. More may come until the very end.
fn read_unfinished(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let path = path_cell(machine);
    let tabling = machine.parts.tabling();
    let Some(position) = tabling.position(args[0]) else { return Ok(Next::Fail) };
    let tables = &mut tabling.tables;
    let Some(entry) = tables.answers(position).next_entry(args[2].index()) else {
        tables.end_read(position);
        return Ok(Next::Fail);
    };
    let path = tables.extend(machine.heap.at(path).into(), args[0].index(), entry);
    machine.push_retry(read_unfinished, &[args[0], args[1], Cell::size(entry + 1)]);
    set_path(machine, path);
    let tables = &mut machine.parts.tabling().tables;
    let start = machine.heap.paste_cells(tables.answers(position).entries().get(entry));
    let delayed = condition(tables, args[0], entry);
    take(machine, args, start, delayed)
}

/// Gets the same, and the table's era.
fn read_complete(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    fn find<'a>(tabling: &'a Tabling, args: &[Cell]) -> Option<(&'a Copies, Range<usize>)> {
        let (era, table) = (args[3].as_atom()?, args[0].index());
        if tabling.era != Some(era) {
            let answers = &tabling.abolished.get(&(era, table))?.answers;
            return Some((answers, 0..answers.len()));
        }
        let Table::Complete { first, count } = tabling.tables.all[table] else { return None };
        Some((&tabling.tables.complete, first..first + count as usize))
    }
    let (tabling, entry) = (machine.parts.tabling(), args[2].index());
    let Some((_, entries)) = find(tabling, args) else { return Ok(Next::Fail) };
    if entry + 1 < entries.len() {
        machine.push_retry(read_complete, &[args[0], args[1], Cell::size(entry + 1), args[3]]);
    } else if tabling.era == args[3].as_atom()
        && let Entry::Occupied(mut readers) = tabling.readers.entry(args[0].index())
    {
        *readers.get_mut() -= 1;
        if *readers.get() == 0 {
            readers.remove();
        }
    }
    let tabling = machine.parts.tabling();
    let Some((answers, _)) = find(tabling, args) else { return Ok(Next::Fail) };
    let start = machine.heap.paste_cells(answers.get(entries.start + entry));
    let delayed = match args[3].as_atom().filter(|&era| tabling.era != Some(era)) {
        None => condition(&tabling.tables, args[0], entry),
        Some(era) => {
            let undefined = &tabling.abolished[&(era, args[0].index())].undefined;
            undefined.contains(&entry).then_some(Literal::Undefined)
        }
    };
    take(machine, args, start, delayed)
}
