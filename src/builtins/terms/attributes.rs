//! Attributed variables, on which coroutines and constraints are built.
//!
//! A variable's attributes are a chain `att(Module, Value, More)` that ends in `[]`. Binding the
//! variable calls each module's `attr_unify_hook/2`, by way of `library/system/attributes.pl`.

use rustc_hash::FxHashSet;

use crate::builtins::io::writing::has_portray;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::term::{Atom, Cell, Error, Heap, Result, Tag};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "attvar(@Term)",
        |_, a| Ok(a[0].tag() == Tag::Attributed),
        "Term is a variable with attributes.",
    ),
    Builtin::det(
        InPlace,
        "put_attr(+Variable, +Module, +Value)",
        put_attr,
        "Sets Module's attribute of Variable, until backtracking.",
    ),
    Builtin::det(
        Pure,
        "get_attr(+Variable, +Module, -Value)",
        get_attr,
        "Value is Module's attribute of Variable.",
    ),
    Builtin::det(
        InPlace,
        "del_attr(+Variable, +Module)",
        del_attr,
        "Removes Module's attribute of Variable.",
    ),
    Builtin::det(
        InPlace,
        "put_attrs(+Variable, +Attributes)",
        |m, a| set_attributes(m, a[0], a[1]),
        "Sets all attributes, as att(Module, Value, More).",
    ),
    Builtin::det(
        Pure,
        "get_attrs(+Variable, -Attributes)",
        get_attrs,
        "Attributes are all of Variable's, as att(Module, Value, More).",
    ),
    Builtin::det(
        InPlace,
        "del_attrs(+Variable)",
        |m, a| Ok(!a[0].is_var() || set_attributes(m, a[0], Cell::NIL)?),
        "Removes all attributes of Variable.",
    ),
    Builtin::det(
        Pure,
        "term_attvars(+Term, -Variables)",
        term_attvars,
        "Variables have attributes, and are in Term or in those attributes.",
    ),
    Builtin::control(
        Pure,
        "$answer(+Values, -Shown, -Goals)",
        answer,
        "What to show of an answer, with its pending goals.",
    ),
];

/// Each link of a variable's chain, as the index of its module's cell.
fn links(heap: &Heap, variable: Cell) -> impl Iterator<Item = usize> {
    let link = |chain| {
        heap.as_compound(chain)
            .filter(|link| link.name == Atom::ATT && link.arity == 3)
            .map(|link| link.first)
    };
    std::iter::successors(heap.attributes(variable).and_then(link), move |&first| {
        link(heap.at(first + 2))
    })
    .take(heap.top())
}

pub fn get_attribute(heap: &Heap, variable: Cell, module: Atom) -> Option<Cell> {
    links(heap, variable).find(|&link| heap.at(link) == module.into()).map(|link| heap.at(link + 1))
}

/// Sets one attribute of an unbound variable, which afterwards must be resolved again.
pub fn put_attribute(
    machine: &mut Machine,
    variable: Cell,
    module: Atom,
    value: Cell,
) -> Result<()> {
    note_residue(machine, variable);
    let heap = &machine.heap;
    // A cell that is itself a variable's home must not be overwritten, so values get their own.
    let own = links(heap, variable).find(|&link| heap.at(link) == module.into());
    if let Some(link) = own.filter(|&link| heap.cells()[link + 1] != Cell::reference(link + 1)) {
        machine.assign(link + 1, value);
        return Ok(());
    }
    replace_attribute(machine, variable, module, Some(value))
}

/// Inside `call_residue_vars/2`, adds a variable that gets an attribute to the list that it keeps.
fn note_residue(machine: &mut Machine, variable: Cell) {
    if let Some(list) = machine.global(Atom::RESIDUE).filter(|&list| list != Atom::FALSE.into()) {
        let (longer, cell) =
            (machine.heap.pair(variable, list), machine.global_cell(Atom::RESIDUE));
        machine.assign(cell, longer);
    }
}

/// Makes a new chain in which the module's attribute is changed, added at the end, or left out.
fn replace_attribute(
    machine: &mut Machine,
    variable: Cell,
    module: Atom,
    value: Option<Cell>,
) -> Result<()> {
    let heap = &mut machine.heap;
    let mut pairs: Vec<(Cell, Option<Cell>)> =
        links(heap, variable).map(|link| (heap.at(link), Some(heap.at(link + 1)))).collect();
    match pairs.iter_mut().find(|(owner, _)| *owner == module.into()) {
        Some(pair) => pair.1 = value,
        None => pairs.push((module.into(), value)),
    }
    let present = pairs.into_iter().rev().filter_map(|(owner, value)| Some((owner, value?)));
    let chain = present
        .fold(Cell::NIL, |more, (owner, value)| heap.compound(Atom::ATT, &[owner, value, more]));
    set_attributes(machine, variable, chain).map(|_| ())
}

fn set_attributes(machine: &mut Machine, variable: Cell, chain: Cell) -> Result<bool> {
    let variable = machine.heap.resolve(variable);
    let (cell, value) = match (variable.tag(), chain) {
        (Tag::Ref, Cell::NIL) => return Ok(true),
        (Tag::Ref, _) => (variable.index(), machine.heap.new_attributed_var(chain)),
        (Tag::Attributed, Cell::NIL) => (variable.index(), Cell::reference(variable.index())),
        (Tag::Attributed, _) => (variable.index() + 1, chain),
        _ => return Err(Error::uninstantiation(variable)),
    };
    machine.assign(cell, value);
    Ok(true)
}

fn put_attr(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    put_attribute(machine, args[0], machine.heap.expect_atom(args[1])?, args[2]).map(|()| true)
}

fn get_attr(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if args[0].tag() != Tag::Attributed {
        return Ok(false);
    }
    let value = get_attribute(&machine.heap, args[0], machine.heap.expect_atom(args[1])?);
    Ok(value.is_some_and(|value| machine.unify(args[2], value)))
}

fn del_attr(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let module = machine.heap.expect_atom(args[1])?;
    if get_attribute(&machine.heap, args[0], module).is_some() {
        replace_attribute(machine, args[0], module, None)?;
    }
    Ok(true)
}

fn get_attrs(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(machine.heap.attributes(args[0]).is_some_and(|chain| machine.unify(args[1], chain)))
}

fn attributed_variables(heap: &Heap, term: Cell) -> Vec<Cell> {
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = vec![heap.resolve(term)];
    while let Some(part) = pending.pop() {
        if (part.is_compound() || part.tag() == Tag::Attributed) && seen.insert(part) {
            found.extend(part.is_var().then_some(part));
            pending.extend(heap.attributes(part));
            pending.extend(
                heap.as_compound(part).into_iter().flat_map(|compound| heap.args(compound).rev()),
            );
        }
    }
    found
}

fn term_attvars(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let variables = attributed_variables(&machine.heap, args[0]);
    let list = machine.heap.list(&variables);
    Ok(machine.unify(args[1], list))
}

fn answer(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    if has_portray(machine) {
        return Ok(Next::Call(machine.heap.term("$portrayed_answer", args)));
    }
    if machine.heap.contains(args[0], |part| part.tag() == Tag::Attributed) {
        return Ok(Next::Call(machine.heap.term("copy_term", args)));
    }
    Ok((machine.unify(args[1], args[0]) && machine.unify(args[2], Cell::NIL)).into())
}
