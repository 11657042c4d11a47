//! Global variables.

use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::term::{Cell, Error, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Database,
        "nb_setval(+Name, +Value)",
        |m, a| set(m, a, Machine::assign_for_good),
        "Stores a copy of Value under Name for good.",
    ),
    Builtin::det(
        Database,
        "nb_linkval(+Name, +Value)",
        |m, a| set(m, a, Machine::link_for_good),
        "Like nb_setval/2, without the copy.",
    ),
    Builtin::det(
        InPlace,
        "b_setval(+Name, +Value)",
        |m, a| set(m, a, Machine::assign),
        "Stores Value under Name until backtracking.",
    ),
    Builtin::det(Pure, "nb_getval(+Name, -Value)", get, "Value is stored under Name."),
    Builtin::det(Pure, "b_getval(+Name, -Value)", get, "Value is stored under Name."),
    Builtin::control(
        Pure,
        "nb_current(?Name, ?Value)",
        current,
        "Value is stored under Name, if anything is.",
    ),
    Builtin::det(
        Database,
        "nb_delete(+Name)",
        |m, a| set(m, &[a[0], m.no_value()], Machine::link_for_good),
        "Forgets what is stored under Name.",
    ),
];

fn set(
    machine: &mut Machine,
    args: &[Cell],
    assign: fn(&mut Machine, usize, Cell),
) -> Result<bool> {
    let cell = machine.global_cell(machine.heap.expect_atom(args[0])?);
    assign(machine, cell, args[1]);
    Ok(true)
}

fn get(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let value = machine
        .global(machine.heap.expect_atom(args[0])?)
        .ok_or_else(|| Error::existence("variable", args[0]))?;
    Ok(machine.unify(args[1], value))
}

fn current(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let mut pairs = Vec::new();
    for name in args[0].as_atom().map_or_else(|| machine.global_names(), |name| vec![name]) {
        let is_hidden = args[0].is_var() && machine.heap.atoms.text(name).starts_with('$');
        pairs.extend(
            machine
                .global(name)
                .filter(|_| !is_hidden)
                .map(|value| machine.heap.pair(name.into(), value)),
        );
    }
    let pattern = machine.heap.pair(args[0], args[1]);
    machine.unify_each(pattern, &pairs)
}
