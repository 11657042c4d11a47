//! The steps of tabling that `library/system/tabling.pl` puts together.
//!
//! A call's *template* is a term with the call's variables, then its arguments that have a
//! mode. An answer is a copy of the template's arguments.

mod tables;
mod variants;

use std::collections::hash_map::Entry;
use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::compile::PredicateId;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next, State};
use crate::load::clauses;
use crate::load::declarations::{self, Tabled};
use crate::load::progress::Loads;
use crate::term::{Atom, AtomMarks, Cell, Compound, Error, Functor, Result, Tag};
use tables::{Path, Table, Tables};
use variants::Copies;

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Database,
        "abolish_all_tables",
        abolish_all,
        "Forgets the answers of tabled predicates.",
    ),
    Builtin::det(
        Pure,
        "$refresh_tables",
        refresh,
        "Drops the tables if a clause has come or gone.",
    ),
    Builtin::det(
        Database,
        "$wrap(+Head, +Body)",
        wrap,
        "Has Body take the calls of Head's predicate.",
    ),
    Builtin::det(
        Database,
        "$unwrap(+Head)",
        unwrap,
        "Lets Head's predicate take its own calls again.",
    ),
    Builtin::control(Pure, "$call_clauses(+Goal)", call_clauses, "Calls Goal without its wrapper."),
    Builtin::det(
        Pure,
        "$find_table(+Goal, +Moded, -Table, -Template, -Next)",
        find_table,
        "The table for Goal, whose arguments with a mode are Moded. Next says what is left to do.",
    ),
    Builtin::det(Pure, "$is_unfinished(+Table)", is_unfinished, "The table may still get answers."),
    Builtin::det(
        Pure,
        "$open_table(+Table)",
        open_table,
        "Starts the first run of a table's clauses.",
    ),
    Builtin::det(
        Pure,
        "$next_run(+Table, -Goal)",
        next_run,
        "Ends a run. Goal is the call to run next in Table's group.",
    ),
    Builtin::det(
        Pure,
        "$abandon_table(+Table)",
        abandon,
        "Forgets a table whose run was cut short.",
    ),
    Builtin::det(
        Pure,
        "$add_answer(+Table, +Template)",
        add_answer,
        "Stores an answer if it is new.",
    ),
    Builtin::det(
        Pure,
        "$best_answer(+Table, +Template, +Modes, -Slot, -Best)",
        best_answer,
        "Best is the answer that differs only in the last Modes arguments, or [].",
    ),
    Builtin::det(Pure, "$set_best(+Table, +Slot, +Template)", set_best, "Stores a better answer."),
    Builtin::control(
        Pure,
        "$read_table(+Table, ?Template)",
        read_table,
        "Gives a table's answers.",
    ),
];

/// Roughly what a table takes beside its call and its answers.
const BYTES_PER_TABLE: usize = 128;

#[derive(Default)]
struct Tabling {
    tables: Tables,
    /// A symbol that stands for these tables in choice points, until they are abolished.
    era: Option<Atom>,
    /// For each complete table in use, how many choice points may come back for more answers.
    readers: FxHashMap<usize, usize>,
    /// The answers of abolished tables that may still be read, by era and number.
    abolished: FxHashMap<(Atom, usize), Copies>,
    /// The value of [`Tabled::reloads`] that the tables were made under.
    reloads: usize,
    /// The database's generation at the latest call of an incremental predicate.
    generation: u64,
    /// The global variable that holds the [`Path`].
    path_name: Option<Atom>,
    /// The latest copy, and the variables of its original.
    copy: Vec<Cell>,
    variables: Vec<Cell>,
}

impl State for Tabling {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.era.into_iter().for_each(|era| marks.mark(era));
        self.tables.mark_atoms(marks);
        self.abolished.values().for_each(|answers| marks.mark_cells(answers.cells()));
    }

    fn forget_unmarked(&mut self, marks: &AtomMarks) {
        self.abolished.retain(|&(era, _), _| marks.contains(era));
    }
}

impl Tabling {
    fn abolish(&mut self) {
        let tables = std::mem::take(&mut self.tables);
        let Some(era) = self.era.take() else { return };
        for (table, _) in self.readers.drain() {
            let Table::Complete { first, count } = tables.all[table] else { continue };
            let answers = self.abolished.entry((era, table)).or_default();
            (first..first + count as usize).for_each(|at| answers.push(tables.complete.get(at)));
        }
    }

    /// A table's position among the unfinished ones.
    fn position(&self, table: Cell) -> Option<usize> {
        match self.tables.all.get(table.as_int()? as usize)? {
            &Table::Unfinished(position) => Some(position),
            _ => None,
        }
    }

    fn expect_unfinished(&self, table: Cell) -> Result<usize> {
        self.position(table).ok_or_else(|| Error::existence("unfinished_table", table))
    }

    /// Counts the latest copy, and `more` bytes, against the memory limit.
    fn charge(&mut self, more: usize, limit: usize) -> Result<()> {
        self.tables.bytes += size_of_val(&self.copy[..]) + 2 * size_of::<usize>() + more;
        if self.tables.bytes > limit { Err(Error::resource("table_space")) } else { Ok(()) }
    }
}

fn abolish_all(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let tabling = machine.states.get::<Tabling>();
    if tabling.tables.is_busy() {
        // They go when the tabled call in progress has ended.
        machine.states.get::<Tabled>().reloads += 1;
    } else {
        tabling.abolish();
    }
    Ok(true)
}

fn refresh(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let now = machine.database.generation();
    if std::mem::replace(&mut machine.states.get::<Tabling>().generation, now) != now {
        machine.states.get::<Tabled>().reloads += 1;
    }
    Ok(true)
}

/// The predicate of `Module:Head`, and the head.
fn predicate_of(machine: &mut Machine, goal: Cell) -> Result<(PredicateId, Compound)> {
    let (module, goal) = machine.heap.strip_module(Atom::USER, goal);
    let goal = machine.heap.expect_callable(goal)?;
    Ok((machine.database.predicate(&mut machine.heap.atoms, module, goal.functor()), goal))
}

fn wrap(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (id, head) = predicate_of(machine, args[0])?;
    let module = machine.database[id].module;
    declarations::own_predicate(machine, module, head.functor())?;
    let name =
        format!("{}:{}", machine.heap.atoms.text(module), machine.heap.atoms.text(head.name));
    let name = machine.heap.atoms.intern(&name);
    let home = machine.heap.atoms.permanent("$tabling");
    let wrapper =
        machine.database.predicate(&mut machine.heap.atoms, home, Functor::new(name, head.arity));
    let arguments: Vec<Cell> = machine.heap.args(head).collect();
    let head = machine.heap.callable(name, &arguments);
    let rule = machine.heap.compound(Atom::NECK, &[head, args[1]]);
    let prepared = clauses::prepare(&mut machine.heap, home, rule, None)?;
    let earlier: Vec<_> = machine.database[wrapper].clauses().cloned().collect();
    earlier.iter().for_each(|clause| machine.erase(wrapper, clause));
    machine.database.add_clause(wrapper, prepared.clause, None, true);
    let file = machine.states.get::<Loads>().open.last().map(|load| load.file);
    declarations::set_wrapper(machine, id, Some(wrapper), file);
    Ok(true)
}

fn unwrap(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (id, _) = predicate_of(machine, args[0])?;
    declarations::set_wrapper(machine, id, None, None);
    Ok(true)
}

fn call_clauses(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (id, goal) = predicate_of(machine, args[0])?;
    machine.call_clauses(id, goal)
}

/// Copies `first`, if there is one, and the first `count` arguments of `term`, to `Tabling::copy`.
#[inline(always)]
fn copy(
    machine: &mut Machine,
    first: Option<Cell>,
    term: Cell,
    count: usize,
) -> Result<&mut Tabling> {
    let (heap, tabling) = (&mut machine.heap, machine.states.get::<Tabling>());
    let parts = heap.expect_callable(term)?;
    // Only a term that is cyclic or shares parts grows beyond the heap.
    for most in [heap.top() + 1, machine.memory.limit() / size_of::<Cell>()] {
        tabling.copy.clear();
        tabling.copy.extend(first.into_iter().chain(heap.args(parts).take(count)));
        tabling.variables.clear();
        if heap.copy_canonically(&mut tabling.copy, most, |found| tabling.variables.push(found)) {
            return Ok(tabling);
        }
        if heap.is_cyclic(term) {
            return Err(Error::type_error("acyclic_term", term));
        }
        if heap.contains(term, |part| part.tag() == Tag::Attributed) {
            return Err(Error::type_error("free_of_attvar", term));
        }
    }
    Err(Error::resource("table_space"))
}

/// `Next` is `fresh` for a table that must be filled and read, `read` for one that must be read,
/// and `done` if the goal is now unified with its only answer. It fails if there can be none.
fn find_table(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (reloads, limit) = (machine.states.get::<Tabled>().reloads, machine.memory.limit());
    let (id, goal) = predicate_of(machine, args[0])?;
    let (_, call) = machine.heap.strip_module(Atom::USER, args[0]);
    let tabling = copy(machine, Some(Cell::int(id.0.into())), call, goal.arity)?;
    if tabling.reloads != reloads && !tabling.tables.is_busy() {
        tabling.reloads = reloads;
        tabling.abolish();
    }
    let (table, is_new) = tabling.tables.calls.insert(&tabling.copy);
    if is_new {
        tabling.tables.all.push(Table::Fresh);
        if let Err(error) = tabling.charge(BYTES_PER_TABLE, limit) {
            machine.states.get::<Tabled>().reloads += 1;
            return Err(error);
        }
    }
    let (heap, tabling) = (&mut machine.heap, machine.states.get::<Tabling>());
    for moded in heap.elements(args[1]) {
        tabling.variables.retain(|&variable| variable != moded);
    }
    tabling.variables.extend(heap.elements(args[1]));
    let template = heap.callable(Atom::CURLY, &tabling.variables);
    let next = match tabling.tables.all[table] {
        Table::Fresh => Atom::FRESH,
        Table::Complete { count: 0, .. } => return Ok(false),
        Table::Complete { first, count: 1 } => {
            let start = heap.paste_cells(tabling.tables.complete.get(first));
            return Ok(unify_answer(machine, template, start)?
                && machine.unify(args[4], Atom::DONE.into()));
        }
        _ => Atom::READ,
    };
    Ok(machine.unify(args[2], Cell::size(table))
        && machine.unify(args[3], template)
        && machine.unify(args[4], next.into()))
}

#[inline]
fn expect_table(machine: &mut Machine, term: Cell) -> Result<usize> {
    let count = machine.states.get::<Tabling>().tables.all.len();
    let number = term.as_int().map(|number| number as usize);
    number.filter(|&number| number < count).ok_or_else(|| Error::existence("table", term))
}

/// The heap cell that holds the path.
fn path_cell(machine: &mut Machine) -> usize {
    let name = &mut machine.states.get::<Tabling>().path_name;
    let name = *name.get_or_insert_with(|| machine.heap.atoms.permanent("$table_path"));
    machine.global_cell(name)
}

fn set_path(machine: &mut Machine, path: Path) {
    let cell = path_cell(machine);
    if machine.heap.at(cell) != path.into() {
        machine.assign(cell, path.into());
    }
}

fn is_unfinished(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(machine.states.get::<Tabling>().position(args[0]).is_some())
}

fn open_table(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let table = expect_table(machine, args[0])?;
    machine.states.get::<Tabling>().tables.open(table);
    set_path(machine, Path::default());
    Ok(true)
}

fn next_run(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let table = expect_table(machine, args[0])?;
    let tables = &mut machine.states.get::<Tabling>().tables;
    let Some(next) = tables.next_run(table) else { return Ok(false) };
    let start = machine.heap.paste_cells(tables.calls.copies.get(next));
    let predicate = &machine.database[PredicateId(machine.heap.at(start).index() as u32)];
    let slots = (1..=predicate.functor.arity as usize).map(|at| machine.heap.at(start + at));
    let arguments: Vec<Cell> = slots.collect();
    let goal = machine.heap.callable(predicate.functor.name, &arguments);
    let goal = machine.heap.qualified(predicate.module, goal);
    Ok(machine.unify(args[1], goal))
}

fn abandon(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (table, limit) = (expect_table(machine, args[0])?, machine.memory.limit());
    let tables = &mut machine.states.get::<Tabling>().tables;
    tables.abandon(table);
    if tables.bytes > limit {
        machine.states.get::<Tabled>().reloads += 1;
    }
    Ok(true)
}

fn add_answer(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let limit = machine.memory.limit();
    let tabling = copy(machine, None, args[1], usize::MAX)?;
    let position = tabling.expect_unfinished(args[0])?;
    if tabling.tables.answers(position).distinct.insert(&tabling.copy).1 {
        tabling.tables.note_growth(position);
        tabling.charge(0, limit)?;
    }
    Ok(true)
}

fn best_answer(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let template = machine.heap.expect_callable(args[1])?;
    let modes = machine.heap.expect_integer(args[2])? as usize;
    copy(machine, None, args[1], template.arity.saturating_sub(modes))?;
    let (heap, tabling) = (&mut machine.heap, machine.states.get::<Tabling>());
    let answers = tabling.tables.answers(tabling.expect_unfinished(args[0])?);
    let (slot, _) = answers.distinct.insert(&tabling.copy);
    let best = answers.best.get_or_insert_default();
    let answer = match best.latest.get(slot) {
        None => Cell::NIL,
        Some(&entry) => {
            let start = heap.paste_cells(best.log.get(entry));
            tabling.copy.clear();
            tabling.copy.extend((start..start + template.arity).map(|at| heap.at(at)));
            heap.callable(template.name, &tabling.copy)
        }
    };
    Ok(machine.unify(args[3], Cell::size(slot)) && machine.unify(args[4], answer))
}

fn set_best(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (slot, limit) = (machine.heap.expect_integer(args[1])? as usize, machine.memory.limit());
    let tabling = copy(machine, None, args[2], usize::MAX)?;
    let position = tabling.expect_unfinished(args[0])?;
    let best = tabling.tables.answers(position).best.get_or_insert_default();
    match best.latest.get_mut(slot) {
        Some(latest) if best.log.get(*latest) == tabling.copy => return Ok(true),
        Some(latest) => best.is_replaced[std::mem::replace(latest, best.log.len())] = true,
        None => best.latest.push(best.log.len()),
    }
    best.log.push(&tabling.copy);
    best.is_replaced.push(false);
    tabling.tables.note_growth(position);
    tabling.charge(size_of_val(&tabling.copy[..]), limit).map(|()| true)
}

fn read_table(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let table = expect_table(machine, args[0])?;
    let tabling = machine.states.get::<Tabling>();
    match tabling.tables.all[table] {
        Table::Fresh | Table::Complete { count: 0, .. } => Ok(Next::Fail),
        Table::Unfinished(position) => {
            let path = path_cell(machine);
            let tables = &mut machine.states.get::<Tabling>().tables;
            let from = tables.start_read(position, machine.heap.at(path).into());
            read_unfinished(machine, &[args[0], args[1], Cell::size(from)])
        }
        Table::Complete { first, count: 1 } => {
            let start = machine.heap.paste_cells(tabling.tables.complete.get(first));
            unify_answer(machine, args[1], start).map(Next::from)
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
    let tabling = machine.states.get::<Tabling>();
    let Some(position) = tabling.position(args[0]) else { return Ok(Next::Fail) };
    let tables = &mut tabling.tables;
    let Some(entry) = tables.answers(position).next_entry(args[2].index()) else {
        tables.end_read(position);
        return Ok(Next::Fail);
    };
    let path = tables.extend(machine.heap.at(path).into(), args[0].index(), entry);
    machine.push_retry(read_unfinished, &[args[0], args[1], Cell::size(entry + 1)]);
    set_path(machine, path);
    let entries = machine.states.get::<Tabling>().tables.answers(position).entries();
    let start = machine.heap.paste_cells(entries.get(entry));
    unify_answer(machine, args[1], start).map(Next::from)
}

/// Gets the same, and the table's era.
fn read_complete(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    fn find<'a>(tabling: &'a Tabling, args: &[Cell]) -> Option<(&'a Copies, Range<usize>)> {
        let (era, table) = (args[3].as_atom()?, args[0].index());
        if tabling.era != Some(era) {
            return tabling.abolished.get(&(era, table)).map(|kept| (kept, 0..kept.len()));
        }
        let Table::Complete { first, count } = tabling.tables.all[table] else { return None };
        Some((&tabling.tables.complete, first..first + count as usize))
    }
    let (tabling, entry) = (machine.states.get::<Tabling>(), args[2].index());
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
    let Some((answers, _)) = find(machine.states.get(), args) else { return Ok(Next::Fail) };
    let start = machine.heap.paste_cells(answers.get(entries.start + entry));
    unify_answer(machine, args[1], start).map(Next::from)
}

/// Unifies a template's arguments with the heap's cells from `start` on.
#[inline]
fn unify_answer(machine: &mut Machine, template: Cell, start: usize) -> Result<bool> {
    let mut slots = machine.heap.expect_callable(template)?.slots().zip(start..);
    Ok(slots.all(|(to, from)| machine.unify(machine.heap.at(to), machine.heap.at(from))))
}
