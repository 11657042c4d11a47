//! Adding, finding and removing clauses.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::compile::{PredicateId, is_control};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Cursor, Definition, Machine, Next, StoredClause};
use crate::load::{clauses, declarations, given, is_protected, single_sided};
use crate::term::{Atom, AtomMarks, Cell, Error, Functor, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Database, "assert(:Clause)", |m, a| add(m, a, true), "The same as assertz/1."),
    Builtin::det(
        Database,
        "asserta(:Clause)",
        |m, a| add(m, a, false),
        "Adds Clause before the others of its predicate.",
    ),
    Builtin::det(
        Database,
        "assertz(:Clause)",
        |m, a| add(m, a, true),
        "Adds Clause after the others of its predicate.",
    ),
    Builtin::det(
        Database,
        "assert(:Clause, -Reference)",
        |m, a| add(m, a, true),
        "The same as assertz/2.",
    ),
    Builtin::det(
        Database,
        "asserta(:Clause, -Reference)",
        |m, a| add(m, a, false),
        "Like asserta/1, with a reference for erase/1.",
    ),
    Builtin::det(
        Database,
        "assertz(:Clause, -Reference)",
        |m, a| add(m, a, true),
        "Like assertz/1, with a reference for erase/1.",
    ),
    Builtin::control(
        Pure,
        "clause(:Head, ?Body)",
        clause,
        "Head :- Body is a clause. The body of a fact is `true`.",
    ),
    Builtin::control(
        Pure,
        "clause(:Head, ?Body, ?Reference)",
        clause_with_reference,
        "Like clause/2, with the clause's reference.",
    ),
    Builtin::control(
        Database,
        "retract(:Clause)",
        retract,
        "Removes a clause that unifies with Clause.",
    ),
    Builtin::det(
        Database,
        "retractall(:Head)",
        retract_all,
        "Removes every clause whose head unifies with Head.",
    ),
    Builtin::det(
        Database,
        "abolish(:Indicator)",
        abolish,
        "Removes the predicate Name/Arity altogether.",
    ),
    Builtin::det(
        Database,
        "erase(+Reference)",
        erase,
        "Removes the clause or the record with this reference.",
    ),
    Builtin::det(
        Pure,
        "$clause_variable_names(+Reference, ?Head, ?Body, -Names)",
        variable_names,
        "A clause, and its variables as Name=Var.",
    ),
];

/// The handles that stand for clauses. One lasts as long as some term holds it.
#[derive(Default)]
pub struct References {
    clauses: FxHashMap<Atom, (PredicateId, Rc<StoredClause>)>,
    handles: FxHashMap<(PredicateId, i64), Atom>,
    made: usize,
}

impl References {
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.clauses.values().for_each(|(_, stored)| marks.mark_cells(stored.clause.term.cells()));
    }

    pub fn forget_unmarked(&mut self, marks: &AtomMarks) {
        self.clauses.retain(|&handle, _| marks.contains(handle));
        self.handles.retain(|_, handle| marks.contains(*handle));
    }
}

fn reference_to(machine: &mut Machine, predicate: PredicateId, stored: &Rc<StoredClause>) -> Cell {
    let references = &mut machine.parts.builtins().references;
    let handle = *references.handles.entry((predicate, stored.order)).or_insert_with(|| {
        references.made += 1;
        machine.heap.atoms.new_symbol(&format!("<clause>({:#x})", references.made))
    });
    references.clauses.insert(handle, (predicate, stored.clone()));
    handle.into()
}

pub fn referred_to(
    machine: &mut Machine,
    reference: Cell,
) -> Result<(PredicateId, Rc<StoredClause>)> {
    let found = reference
        .as_atom()
        .and_then(|handle| machine.parts.builtins().references.clauses.get(&handle).cloned());
    found.ok_or_else(|| machine.heap.expected("db_reference", reference))
}

fn add(machine: &mut Machine, args: &[Cell], at_end: bool) -> Result<bool> {
    if let Some(&bound) = args.get(1).filter(|reference| !reference.is_var()) {
        return Err(Error::uninstantiation(bound));
    }
    let (module, mut term) = machine.heap.strip_module(Atom::USER, args[0]);
    let rule = single_sided::as_rule(&machine.heap, term);
    if let Some(rule) = rule {
        if machine.heap.is_cyclic(term) {
            return Err(Error::representation("acyclic_term"));
        }
        term = single_sided::translate(&mut machine.heap, rule, None)?;
    }
    let prepared = clauses::prepare(&mut machine.heap, module, term, None)?;
    let predicate = declarations::dynamic_predicate(machine, prepared.module, prepared.functor)?;
    machine.check_program_room()?;
    let stored = machine.database.add_clause(predicate, prepared.clause, None, at_end);
    rule.map_or(Ok(()), |_| single_sided::close(machine, predicate, None))?;
    Ok(args.get(1).is_none_or(|&reference| {
        let handle = reference_to(machine, predicate, &stored);
        machine.unify(reference, handle)
    }))
}

/// Unifies a fresh copy of a stored clause with a head and a body.
fn unify_clause(machine: &mut Machine, stored: &StoredClause, head: Cell, body: Cell) -> bool {
    let term = machine.heap.paste(&stored.clause.term);
    let [own_head, own_body] =
        machine.heap.matches(term, Atom::NECK).unwrap_or([term, Atom::TRUE.into()]);
    machine.unify(head, own_head) && machine.unify(body, own_body)
}

/// The predicate whose clauses `clause/2` shows for a head, and the head without its module.
#[inline(always)]
fn readable(machine: &mut Machine, head: Cell) -> Result<Option<(PredicateId, Cell)>> {
    let (module, head) = machine.heap.strip_module(Atom::USER, head);
    let functor = machine.heap.expect_callable(head)?.functor();
    match machine.definition(module, functor)? {
        Some(Definition::Clauses(id))
            if machine.database[id].is_dynamic
                || !machine.database.module(machine.database[id].module).is_system =>
        {
            Ok(Some((id, head)))
        }
        Some(_) => Err(Error::permission("access", "private_procedure", functor)),
        None => Ok(None),
    }
}

fn clause(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let Some((predicate, head)) = readable(machine, args[0])? else { return Ok(Next::Fail) };
    if let Some(next) = machine.read_clauses(predicate, head, args[1])? {
        return Ok(next);
    }
    search(machine, machine.cursor(predicate), &[head, args[1], Purpose::Read.into()])
}

fn clause_with_reference(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    if args[2].is_var() {
        let Some((predicate, head)) = readable(machine, args[0])? else { return Ok(Next::Fail) };
        return search(machine, machine.cursor(predicate), &[head, args[1], args[2]]);
    }
    let (_, stored) = referred_to(machine, args[2])?;
    let (_, head) = machine.heap.strip_module(Atom::USER, args[0]);
    Ok((!stored.is_erased() && unify_clause(machine, &stored, head, args[1])).into())
}

/// What to do with each clause that is found, where a variable would ask for its reference.
#[derive(Clone, Copy)]
enum Purpose {
    Read,
    Erase,
}

impl From<Purpose> for Cell {
    fn from(purpose: Purpose) -> Cell {
        Cell::int(purpose as i64)
    }
}

/// `state` is the head, the body, and the purpose or a variable.
fn search(machine: &mut Machine, cursor: Cursor, state: &[Cell]) -> Result<Next> {
    let Some((stored, next)) = machine.find_clause(cursor, state[0]) else { return Ok(Next::Fail) };
    let predicate = &machine.database[cursor.predicate];
    if predicate.is_fallback(&stored) {
        return Ok(Next::Fail);
    }
    if let Some(next) = next {
        machine.push_cursor(
            next,
            |machine, args| search(machine, Cursor::from_cells(args), &args[..3]),
            state,
        );
    }
    if !unify_clause(machine, &stored, state[0], state[1]) {
        return Ok(Next::Fail);
    }
    if state[2] == Purpose::Erase.into() {
        machine.erase(cursor.predicate, &stored);
    } else if state[2].is_var() {
        let handle = reference_to(machine, cursor.predicate, &stored);
        return Ok(machine.unify(state[2], handle).into());
    }
    Ok(Next::Succeed)
}

/// The predicate of this name that a module sees, if there is one and it may be changed.
fn changeable(
    machine: &mut Machine,
    module: Atom,
    functor: Functor,
) -> Result<Option<PredicateId>> {
    let own = machine.database.find_defined(given::home(machine, module), functor);
    let found = own.or_else(|| given::in_place_of(machine, module, functor));
    let database = &machine.database;
    match found {
        Some(id) if database[id].is_dynamic => Ok(Some(id)),
        Some(id) if database[id].clause_count() > 0 => {
            Err(Error::permission("modify", "static_procedure", machine.indicator(id)))
        }
        None if is_protected(&machine.heap.atoms, functor) => {
            Err(Error::permission("modify", "static_procedure", functor))
        }
        _ => Ok(None),
    }
}

/// The undefined predicates that no clause called, and how many files had then been loaded.
#[derive(Default)]
pub struct Uncalled(FxHashMap<(Atom, Functor), usize>);

/// Whether a module's clause has a goal for a predicate that nothing defines.
fn is_called(machine: &mut Machine, module: Atom, functor: Functor) -> bool {
    if !matches!(machine.definition(module, functor), Ok(None)) {
        return false;
    } else if machine.database.find(module, functor).is_some() {
        return true;
    }
    let loads = machine.parts.loader().loads.count;
    if machine.parts.builtins().uncalled.0.insert((module, functor), loads) == Some(loads) {
        return false;
    }
    let calls = |stored: &Rc<StoredClause>| {
        let (terms, mut pending) = (&stored.clause.term, Vec::from_iter(stored.clause.parts().1));
        while let Some(goal) = pending.pop() {
            match terms.as_callable(goal) {
                Some(goal) if goal.functor() == functor => return true,
                Some(goal) if is_control(goal.functor()) => pending.extend(terms.args(goal)),
                _ => {}
            }
        }
        false
    };
    let database = &machine.database;
    database.all().any(|id| database[id].module == module && database[id].clauses().any(calls))
}

fn retract(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (module, term) = machine.heap.strip_module(Atom::USER, args[0]);
    let [head, body] = machine.heap.matches(term, Atom::NECK).unwrap_or([term, Atom::TRUE.into()]);
    let (module, head) = machine.heap.strip_module(module, head);
    let functor = machine.heap.expect_callable(head)?.functor();
    let Some(predicate) = changeable(machine, module, functor)? else {
        if is_called(machine, module, functor) {
            declarations::make_dynamic(machine, module, functor)?;
        }
        return Ok(Next::Fail);
    };
    search(machine, machine.cursor(predicate), &[head, body, Purpose::Erase.into()])
}

fn retract_all(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (module, head) = machine.heap.strip_module(Atom::USER, args[0]);
    let pattern = machine.heap.expect_callable(head)?;
    let Some(predicate) = changeable(machine, module, pattern.functor())? else {
        return declarations::make_dynamic(machine, module, pattern.functor()).map(|_| true);
    };
    let heap = &machine.heap;
    let matches_all =
        heap.args(pattern).all(Cell::is_var) && heap.variables(head).len() == pattern.arity;
    let (body, mut cursor) = (machine.heap.new_var(), Some(machine.cursor(predicate)));
    let top = machine.heap.top();
    while let Some((stored, next)) = cursor.and_then(|cursor| machine.find_clause(cursor, head)) {
        if matches_all || machine.tentatively(|machine| unify_clause(machine, &stored, head, body))
        {
            machine.erase(predicate, &stored);
        }
        machine.heap.truncate(top);
        cursor = next;
    }
    Ok(true)
}

fn abolish(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (module, functor) = declarations::indicator(&machine.heap, Atom::USER, args[0])?;
    let predicate = declarations::own_predicate(machine, module, functor)?;
    if given::in_place_of(machine, module, functor).is_some() {
        return Ok(true);
    }
    let clauses: Vec<_> = machine.database[predicate].clauses().cloned().collect();
    clauses.iter().for_each(|stored| machine.erase(predicate, stored));
    let declared = &mut machine.database[predicate];
    (declared.is_dynamic, declared.is_discontiguous, declared.is_multifile) = (false, false, false);
    declared.is_declared_dynamic = false;
    machine.database.unlink(predicate);
    Ok(true)
}

fn erase(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (predicate, stored) = referred_to(machine, args[0])?;
    if stored.is_erased() {
        return Ok(false);
    }
    if !machine.database[predicate].is_dynamic {
        return Err(Error::permission("clause", "static_procedure", machine.indicator(predicate)));
    }
    machine.erase(predicate, &stored);
    Ok(true)
}

fn variable_names(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (_, stored) = referred_to(machine, args[0])?;
    let start = machine.heap.top();
    let (_, head) = machine.heap.strip_module(Atom::USER, args[1]);
    if !unify_clause(machine, &stored, head, args[2]) {
        return Ok(false);
    }
    let mut names = Vec::new();
    if let Some(origin) = &stored.clause.origin {
        for &(slot, span) in origin.variables() {
            let name = machine.heap.atom(&origin.place.source.text[span.range()]);
            names.push(
                machine
                    .heap
                    .compound(Atom::EQUALS, &[name, Cell::reference(start + slot as usize)]),
            );
        }
    }
    let names = machine.heap.list(&names);
    Ok(machine.unify(args[3], names))
}
