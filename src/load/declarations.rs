//! Declarations about predicates and modules, and who may change a predicate.

use rustc_hash::FxHashMap;

use super::no_effect::note_no_effect;
use super::{given, is_protected};
use crate::compile::{MAX_ARITY, PredicateId};
use crate::engine::Machine;
use crate::term::{Atom, Attributes, Cell, Error, Functor, Heap, Record, Result};

/// Each module's export list, as it was written.
#[derive(Default)]
pub struct Exports(pub FxHashMap<Atom, Record>);

impl Exports {
    pub fn mark_atoms(&self, marks: &mut crate::term::AtomMarks) {
        self.0.values().for_each(|list| marks.mark_cells(list.cells()));
    }
}

/// The parts of a declaration such as `a/1, m:[b/2, c//0]`, each with its module.
pub fn each_item(heap: &Heap, module: Atom, items: Cell) -> Result<Vec<(Atom, Cell)>> {
    if heap.is_cyclic(items) {
        return Err(Error::type_error("acyclic_term", items));
    }

    let mut found = Vec::new();
    let mut pending = vec![(module, items)];
    for steps in 0.. {
        let Some((module, item)) = pending.pop() else { break };
        heap.check_unfolding(items, steps, heap.top())?;
        let (module, item) = heap.strip_module(module, item);
        match heap.matches(item, Atom::COMMA).or_else(|| heap.matches(item, Atom::PAIR)) {
            Some([first, rest]) => pending.extend([(module, rest), (module, first)]),
            None if item == Cell::NIL => {}
            None => found.push((module, item)),
        }
    }
    Ok(found)
}

/// Reads `Name/Arity`, or `Name//Arity` for a nonterminal.
pub fn indicator(heap: &Heap, module: Atom, term: Cell) -> Result<(Atom, Functor)> {
    let (module, term) = heap.strip_module(module, term);
    let ([name, arity], hidden) = match heap.matches(term, Atom::SLASH) {
        Some(parts) => (parts, 0),
        None => (
            heap.matches(term, Atom::DOUBLE_SLASH)
                .ok_or_else(|| heap.expected("predicate_indicator", term))?,
            2,
        ),
    };
    let (module, name) = heap.strip_module(module, name);
    let name = heap.expect_atom(name)?;
    match usize::try_from(heap.expect_integer(arity)?) {
        Ok(arity) if arity + hidden <= MAX_ARITY => {
            Ok((module, Functor::new(name, arity + hidden)))
        }
        Ok(_) => Err(Error::representation("max_procedure_arity")),
        Err(_) => Err(Error::domain("not_less_than_zero", arity)),
    }
}

/// The module's own predicate of this name, ready to be defined. It takes over from any import.
pub fn own_predicate(machine: &mut Machine, module: Atom, functor: Functor) -> Result<PredicateId> {
    given::check_change(machine, module, functor)?;
    if let Some(id) = given::in_place_of(machine, module, functor) {
        return Ok(id);
    }
    let module = given::home(machine, module);
    let id = machine.database.predicate(&mut machine.heap.atoms, module, functor);
    machine.read_unread(id)?;
    if !machine.database[id].is_defined() {
        if !machine.database.module(module).is_system && is_protected(&machine.heap.atoms, functor)
        {
            return Err(Error::permission("modify", "static_procedure", functor));
        }
        machine.database[id].import = None;
        machine.claim(id);
    }
    Ok(id)
}

/// The predicate that `assertz/1` and its kin change. If there is none, a dynamic one is made.
pub fn dynamic_predicate(
    machine: &mut Machine,
    module: Atom,
    functor: Functor,
) -> Result<PredicateId> {
    match machine.database.find_defined(given::home(machine, module), functor) {
        Some(id) if machine.database[id].is_dynamic => Ok(id),
        Some(id) if machine.database[id].clause_count() > 0 => {
            Err(Error::permission("modify", "static_procedure", machine.indicator(id)))
        }
        _ => match make_dynamic(machine, module, functor)? {
            id if machine.database[id].is_dynamic => Ok(id),
            id => Err(Error::permission("modify", "static_procedure", machine.indicator(id))),
        },
    }
}

pub fn make_dynamic(machine: &mut Machine, module: Atom, functor: Functor) -> Result<PredicateId> {
    let id = own_predicate(machine, module, functor)?;
    machine.database[id].is_dynamic |= given::in_place_of(machine, module, functor).is_none();
    machine.database.unlink(id);
    Ok(id)
}

/// Carries out `dynamic`, `discontiguous`, `multifile` or `meta_predicate`. False for any other name.
pub fn declare(
    machine: &mut Machine,
    declaration: &str,
    module: Atom,
    items: Cell,
) -> Result<bool> {
    let apply: fn(&mut Machine, Atom, Cell) -> Result<()> = match declaration {
        "meta_predicate" => declare_modes,
        "dynamic" => declare_dynamic,
        "discontiguous" => |machine, module, item| {
            declared(machine, module, item).map(|id| machine.database[id].is_discontiguous = true)
        },
        "multifile" => |machine, module, item| {
            declared(machine, module, item).map(|id| machine.database[id].is_multifile = true)
        },
        "module_transparent" => |machine, module, item| {
            indicator(&machine.heap, module, item)?;
            note_no_effect(machine, "The declaration module_transparent/1".to_owned());
            Ok(())
        },
        _ => return Ok(false),
    };
    each_item(&machine.heap, module, items)?
        .into_iter()
        .try_for_each(|(module, item)| apply(machine, module, item))?;
    Ok(true)
}

/// One indicator, or several with options, as in `(a/1, b/2) as incremental`.
fn declare_dynamic(machine: &mut Machine, module: Atom, item: Cell) -> Result<()> {
    let items = without_options(&machine.heap, item);
    let options = match machine.heap.as_compound(item).filter(|_| items != item) {
        Some(both) => each_item(&machine.heap, module, machine.heap.arg(both, 1))?,
        None => Vec::new(),
    };
    for (module, item) in each_item(&machine.heap, module, items)? {
        let (module, functor) = indicator(&machine.heap, module, item)?;
        let id = make_dynamic(machine, module, functor)?;
        machine.database[id].is_declared_dynamic = true;
        for &(_, option) in &options {
            let name = machine.heap.expect_callable(option)?.name;
            match &*machine.heap.atoms.shared_text(name) {
                "multifile" => machine.database[id].is_multifile = true,
                "discontiguous" => machine.database[id].is_discontiguous = true,
                "incremental" | "monotonic" => machine.database.make_incremental(id),
                // There is one thread.
                "local" | "shared" | "private" => {}
                other => note_no_effect(machine, format!("The option {other} of dynamic/1")),
            }
        }
    }
    Ok(())
}

/// `Item` from `Item as Options`.
fn without_options(heap: &Heap, item: Cell) -> Cell {
    heap.as_compound(item)
        .filter(|term| term.arity == 2 && heap.atoms.text(term.name) == "as")
        .map_or(item, |term| heap.arg(term, 0))
}

fn declared(machine: &mut Machine, module: Atom, item: Cell) -> Result<PredicateId> {
    let (module, functor) = indicator(&machine.heap, module, item)?;
    own_predicate(machine, module, functor)
}

fn declare_modes(machine: &mut Machine, module: Atom, modes: Cell) -> Result<()> {
    let head = machine.heap.expect_callable(modes)?;
    let mut qualified = 0;
    for (position, mode) in machine.heap.args(head).enumerate().take(u32::BITS as usize) {
        let is_goal = mode.as_int().is_some()
            || matches!(mode.as_atom(), Some(Atom::COLON | Atom::CARET | Atom::DOUBLE_SLASH));
        qualified |= u32::from(is_goal) << position;
    }
    let id = own_predicate(machine, module, head.functor())?;
    let predicate = &mut machine.database[id];
    predicate.modes = Some(machine.heap.record(modes, Attributes::Drop));
    if std::mem::replace(&mut predicate.qualified, qualified) != qualified && predicate.is_defined()
    {
        machine.relink_all();
    }
    Ok(())
}

/// Adds to what a module exports.
pub fn export(machine: &mut Machine, module: Atom, list: Cell) -> Result<()> {
    let heap = &mut machine.heap;
    let mut items = heap.expect_list(list)?;
    for &item in items.iter().filter(|&&item| operator_in(heap, item).is_none()) {
        indicator(heap, module, item)?;
    }
    if let Some(earlier) = machine.parts.loader().exports.0.get(&module) {
        let earlier = heap.paste(earlier);
        items.splice(..0, heap.elements(earlier));
    }
    let list = heap.list(&items);
    heap.atoms.pin(module);
    machine.parts.loader().exports.0.insert(module, heap.record(list, Attributes::Drop));
    Ok(())
}

/// The arguments of `op(Priority, Type, Name)`.
pub fn operator_in(heap: &Heap, item: Cell) -> Option<[Cell; 3]> {
    heap.as_compound(item)
        .filter(|term| heap.atoms.text(term.name) == "op")
        .and_then(|term| heap.matches(item, term.name))
}

/// What a module exports, as terms on the heap.
pub fn exports(machine: &mut Machine, module: Atom) -> Vec<Cell> {
    let list = machine
        .parts
        .loader()
        .exports
        .0
        .get(&module)
        .map_or(Cell::NIL, |list| machine.heap.paste(list));
    machine.heap.elements(list).collect()
}

/// Makes items of `from` visible in `into`: operators, indicators, or `Indicator as Name`.
/// A predicate that `into` defines itself stays as it is.
pub fn import(machine: &mut Machine, from: Atom, into: Atom, items: &[Cell]) -> Result<()> {
    for &item in items {
        if let Some(operator) = operator_in(&machine.heap, item) {
            if machine.heap.is_ground(item) {
                super::operators::declare(machine, into, operator)?;
            }
            continue;
        }
        let original = without_options(&machine.heap, item);
        let (_, functor) = indicator(&machine.heap, from, original)?;
        let renamed = machine
            .heap
            .as_compound(item)
            .filter(|_| original != item)
            .map(|term| machine.heap.arg(term, 1));
        let name = renamed.map_or(Ok(functor.name), |name| machine.heap.expect_atom(name))?;
        // Some of what SWI-Prolog's libraries export is built in here, and visible already.
        let source = match machine.database.find_defined(from, functor) {
            None if machine.database.module(from).is_library => continue,
            None => machine.database.predicate(&mut machine.heap.atoms, from, functor),
            Some(source) => source,
        };
        let id =
            machine.database.predicate(&mut machine.heap.atoms, into, Functor { name, ..functor });
        let predicate = &mut machine.database[id];
        if id != source
            && !predicate.is_defined()
            && predicate.import.replace(source) != Some(source)
        {
            machine.claim(id);
        }
    }
    Ok(())
}
