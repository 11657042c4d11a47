//! Declaring operators, and asking which there are.

use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::syntax::{Operator, Specifier};
use crate::term::{Atom, Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Database,
        "op(+Priority, +Type, :Names)",
        op,
        "Makes a name, or each in a list, an operator. Priority 0 undoes that.",
    ),
    Builtin::control(
        Pure,
        "current_op(?Priority, ?Type, ?Name)",
        current_op,
        "Name is an operator of this Priority and Type.",
    ),
];

fn op(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    crate::load::operators::declare(machine, Atom::USER, [args[0], args[1], args[2]])?;
    Ok(true)
}

fn current_op(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let heap = &mut machine.heap;
    let name = heap.strip_module(Atom::USER, args[2]).1;
    if !name.is_var() {
        heap.expect_atom(name)?;
    }
    if !args[0].is_var() {
        Operator::expect_priority(heap, args[0])?;
    }
    if !args[1].is_var() {
        Specifier::expect(heap, args[1])?;
    }
    let mut rows = Vec::new();
    for operator in machine.syntax.operators.iter() {
        if name.is_var() || name == operator.name.into() {
            let specifier = heap.atom(operator.specifier.name());
            rows.push(heap.list(&[
                Cell::int(operator.priority.into()),
                specifier,
                operator.name.into(),
            ]));
        }
    }
    let wanted = heap.list(&[args[0], args[1], name]);
    machine.unify_each(wanted, &rows)
}
