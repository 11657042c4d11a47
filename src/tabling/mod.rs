//! The steps of tabling that `library/system/tabling.pl` puts together.
//!
//! A call's *template* is a term with the call's variables, then its arguments that have a
//! mode. An answer is a copy of the template's arguments.

mod conditions;
mod delays;
mod reading;
mod reruns;
mod tables;
mod variants;
mod well_founded;

use rustc_hash::FxHashMap;

use crate::compile::PredicateId;
use crate::engine::Effect::*;
use crate::engine::{self, Builtin, Machine, Next, Parts};
use crate::load::wrappers::{self, Role, Tabled, predicate_of};
use crate::term::{Atom, AtomMarks, Cell, Error, Result, Tag};
use conditions::Literal;
pub use delays::Residue;
use reading::{Abolished, read_table};
use tables::{Path, Table, Tables};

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
        "Drops the tables if a predicate that they follow has changed.",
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
    Builtin::control(
        Pure,
        "$rerun_clauses(+Table, +Goal, +From)",
        reruns::rerun_clauses,
        "The same, with only the clauses that may have more answers.",
    ),
    Builtin::det(
        Pure,
        "$find_table(+Goal, +Moded, -Table, -Template, -Next)",
        find_table,
        "The table for Goal, whose arguments with a mode are Moded. Next says what is left to do.",
    ),
    Builtin::det(Pure, "$negate(+Goal)", delays::negate, "Goal's table has no true answer."),
    Builtin::det(
        Pure,
        "$delay_undefined(+Truth)",
        delays::delay_undefined,
        "Delays undefined/0, or its negation.",
    ),
    Builtin::det(
        Pure,
        "$count_delays(-Count)",
        delays::count_delays,
        "Count goals have been delayed.",
    ),
    Builtin::det(
        Pure,
        "$residue(+Older, -Goals, -Program)",
        delays::residue,
        "Goals have been delayed since the first Older. Program has Head-Bodies for each.",
    ),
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
pub struct Tabling {
    tables: Tables,
    /// A symbol that stands for these tables in choice points, until they are abolished.
    era: Option<Atom>,
    /// For each complete table in use, how many choice points may come back for more answers.
    readers: FxHashMap<usize, usize>,
    /// The abolished tables that may still be read, by era and number.
    abolished: FxHashMap<(Atom, usize), Abolished>,
    /// The cells that those hold, and how many of them the latest collection of atoms left.
    abolished_cells: (usize, usize),
    /// How often the tables have been abolished.
    abolitions: usize,
    /// The global variable that holds the delayed literals, once there has been one.
    delays_name: Option<Atom>,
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

impl Parts {
    fn tabling(&mut self) -> &mut Tabling {
        self.tabling.get()
    }
}

impl engine::Part for Tabling {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.era.into_iter().for_each(|era| marks.mark(era));
        self.tables.mark_atoms(marks);
        self.abolished.values().for_each(|table| marks.mark_cells(table.answers.cells()));
    }

    fn forget_unmarked(&mut self, marks: &AtomMarks) {
        self.abolished.retain(|&(era, _), _| marks.contains(era));
        let cells = self.abolished.values().map(|table| table.answers.cells().len()).sum();
        self.abolished_cells = (cells, cells);
    }
}

/// Forgets all tables, none of which may be unfinished.
fn abolish(machine: &mut Machine) {
    const LEAST_CELLS: usize = 1 << 19;
    let tabling = machine.parts.tabling();
    let tables = std::mem::take(&mut tabling.tables);
    tabling.abolitions += 1;
    let Some(era) = tabling.era.take() else { return };
    for (table, _) in tabling.readers.drain() {
        let kept = Abolished::of(&tables, table);
        tabling.abolished_cells.0 += kept.answers.cells().len();
        tabling.abolished.insert((era, table), kept);
    }
    // A cut leaves its reader counted. Only the collector can tell that nobody will come back.
    let (cells, kept) = tabling.abolished_cells;
    if cells > 2 * kept + machine.heap.top() + LEAST_CELLS {
        machine.collect_soon();
    }
}

/// The most bytes that the tables may take.
fn space(machine: &mut Machine) -> usize {
    machine.parts.loader().tabled.space.unwrap_or(machine.memory.limit())
}

impl Tabling {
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
    let tabling = machine.parts.tabling();
    if tabling.tables.is_busy() {
        // They go when the tabled call in progress has ended.
        machine.parts.loader().tabled.reloads += 1;
    } else {
        abolish(machine);
    }
    Ok(true)
}

fn refresh(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let now = machine.database.incremental_generation();
    if std::mem::replace(&mut machine.parts.tabling().generation, now) != now {
        machine.parts.loader().tabled.reloads += 1;
    }
    Ok(true)
}

fn wrap(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    wrappers::wrap(machine, Role::Tabling, args[0], args[1]).map(|()| true)
}

fn unwrap(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (id, _) = predicate_of(machine, args[0])?;
    wrappers::set_wrapper(machine, (id, Role::Tabling), None, None);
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
    let (heap, tabling) = (&mut machine.heap, machine.parts.tabling());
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
    let &mut Tabled { reloads, space, .. } = &mut machine.parts.loader().tabled;
    let limit = space.unwrap_or(machine.memory.limit());
    let tabling = machine.parts.tabling();
    if tabling.reloads != reloads && !tabling.tables.is_busy() {
        tabling.reloads = reloads;
        abolish(machine);
    }
    let (id, goal) = predicate_of(machine, args[0])?;
    let (_, call) = machine.heap.strip_module(Atom::USER, args[0]);
    let tabling = copy(machine, Some(Cell::int(id.0.into())), call, goal.arity)?;
    let (table, is_new) = tabling.tables.calls.insert(&tabling.copy);
    if is_new {
        tabling.tables.all.push(Table::Fresh);
        if let Err(error) = tabling.charge(BYTES_PER_TABLE, limit) {
            machine.parts.loader().tabled.reloads += 1;
            return Err(error);
        }
    }
    let (heap, tabling) = (&mut machine.heap, machine.parts.tabling());
    for moded in heap.elements(args[1]) {
        tabling.variables.retain(|&variable| variable != moded);
    }
    tabling.variables.extend(heap.elements(args[1]));
    let template = heap.callable(Atom::CURLY, &tabling.variables);
    let next = match tabling.tables.all[table] {
        Table::Fresh => Atom::FRESH,
        Table::Complete { count: 0, .. } => return Ok(false),
        Table::Complete { first, count: 1 } if tabling.tables.conditions.is_empty() => {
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
    let count = machine.parts.tabling().tables.all.len();
    let number = term.as_int().map(|number| number as usize);
    number.filter(|&number| number < count).ok_or_else(|| Error::existence("table", term))
}

/// The heap cell that holds the path.
fn path_cell(machine: &mut Machine) -> usize {
    let name = &mut machine.parts.tabling().path_name;
    let name = *name.get_or_insert_with(|| machine.heap.atoms.permanent("$table_path"));
    machine.global_cell(name)
}

fn set_path(machine: &mut Machine, path: Path) {
    let cell = path_cell(machine);
    if machine.heap.at(cell) != path.into() {
        machine.assign(cell, path.into());
    }
}

fn open_table(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let table = expect_table(machine, args[0])?;
    machine.parts.tabling().tables.open(table);
    set_path(machine, Path::default());
    delays::clear(machine);
    Ok(true)
}

fn next_run(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let table = expect_table(machine, args[0])?;
    let tables = &mut machine.parts.tabling().tables;
    let Some(next) = tables.next_run(table) else { return Ok(false) };
    let (module, goal) = call_of(machine, next);
    let goal = machine.heap.qualified(module, goal);
    Ok(machine.unify(args[1], goal))
}

/// A new copy of the call that a table is for, and its predicate's module.
fn call_of(machine: &mut Machine, table: usize) -> (Atom, Cell) {
    let calls = &machine.parts.tabling().tables.calls;
    let start = machine.heap.paste_cells(calls.copies.get(table));
    let predicate = &machine.database[PredicateId(machine.heap.at(start).index() as u32)];
    let slots = (1..=predicate.functor.arity as usize).map(|at| machine.heap.at(start + at));
    let arguments: Vec<Cell> = slots.collect();
    (predicate.module, machine.heap.callable(predicate.functor.name, &arguments))
}

fn abandon(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (table, limit) = (expect_table(machine, args[0])?, space(machine));
    let tables = &mut machine.parts.tabling().tables;
    tables.abandon(table);
    if tables.bytes > limit {
        machine.parts.loader().tabled.reloads += 1;
    }
    Ok(true)
}

fn add_answer(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let tabling = copy(machine, None, args[1], usize::MAX)?;
    let position = tabling.expect_unfinished(args[0])?;
    let (entry, is_new) = tabling.tables.answers(position).distinct.insert(&tabling.copy);
    let may_have_delays = tabling.delays_name.is_some();
    if is_new {
        tabling.tables.note_growth(position);
        let limit = space(machine);
        machine.parts.tabling().charge(0, limit)?;
    }
    if may_have_delays {
        let body = delays::delayed(machine);
        let tables = &mut machine.parts.tabling().tables;
        tables.bytes += size_of_val::<[Literal]>(&body);
        tables.conditions.add((args[0].index(), entry), is_new, body);
    }
    Ok(true)
}

fn best_answer(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if !delays::delayed(machine).is_empty() {
        let table = expect_table(machine, args[0])?;
        return Err(Error::permission("aggregate", "undefined_answer", call_of(machine, table).1)
            .because("a table with modes cannot depend on a negation in a cycle"));
    }
    let template = machine.heap.expect_callable(args[1])?;
    let modes = machine.heap.expect_integer(args[2])? as usize;
    copy(machine, None, args[1], template.arity.saturating_sub(modes))?;
    let (heap, tabling) = (&mut machine.heap, machine.parts.tabling());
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
    let (slot, limit) = (machine.heap.expect_integer(args[1])? as usize, space(machine));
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

/// Unifies a template's arguments with the heap's cells from `start` on.
#[inline]
fn unify_answer(machine: &mut Machine, template: Cell, start: usize) -> Result<bool> {
    let mut slots = machine.heap.expect_callable(template)?.slots().zip(start..);
    Ok(slots.all(|(to, from)| machine.unify(machine.heap.at(to), machine.heap.at(from))))
}
