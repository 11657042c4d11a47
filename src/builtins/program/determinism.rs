//! The footholds of `det/1`, `$/0` and `$/1`, which `library/system/determinism.pl` puts together.
//!
//! A *claim* is four arguments: a module, a name and an arity, then `property`, `guard` or `goal`
//! for which of the three made it. For `goal`, the name is the goal itself.

use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Next};
use crate::load::declarations::{each_item, indicator};
use crate::load::wrappers::{self, Role, predicate_of};
use crate::term::{Atom, Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Database,
        "det(:Indicators)",
        declare,
        "A call of these predicates must succeed and leave no choice point, or it is an error.",
    ),
    Builtin::det(
        Pure,
        "$",
        |_, _| Ok(true),
        "A cut, after which the goals must succeed and leave no choice point, or it is an error.",
    ),
    Builtin::control(
        Pure,
        "$call_det(+Goal, +Module, +Name, +Arity, +Kind)",
        call_det,
        "Calls a goal under a claim that it has one answer.",
    ),
    Builtin::control(
        Pure,
        "$enter_det(+Module, +Name, +Arity, +Kind, -Level)",
        enter,
        "Starts to check a claim.",
    ),
    Builtin::control(Pure, "$exit_det(+Level)", exit, "Reports a choice point above Level."),
    Builtin::control(
        Pure,
        "$call_unchecked(+Goal)",
        call_unchecked,
        "Calls Goal without its check.",
    ),
];

fn declare(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    for (module, item) in each_item(&machine.heap, Atom::USER, args[0])? {
        let (module, functor) = indicator(&machine.heap, module, item)?;
        let heap = &mut machine.heap;
        let head = if functor.arity == 0 { functor.name.into() } else { heap.skeleton(functor) };
        let head = heap.qualified(module, head);
        let (goal, kind) = (heap.term("$call_unchecked", &[head]), heap.atom("property"));
        let arity = Cell::int(functor.arity.into());
        let body = heap.term("$call_det", &[goal, module.into(), functor.name.into(), arity, kind]);
        wrappers::wrap(machine, Role::Checking, head, body)?;
    }
    Ok(true)
}

fn call_det(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    if machine.take_over_check(&args[1..]) {
        return Ok(Next::Call(args[0]));
    }
    Ok(Next::Call(machine.heap.term("$check_det", args)))
}

/// The goal that reports how a claim was broken.
fn broken(machine: &mut Machine, claim: &[Cell], how: &str) -> Next {
    let how = machine.heap.atom(how);
    Next::Call(machine.heap.term("$not_det", &[&[how], claim].concat()))
}

fn enter(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let level = machine.push_check(|machine, claim| Ok(broken(machine, claim, "fail")), &args[..4]);
    Ok(machine.unify(args[4], Cell::size(level)).into())
}

fn exit(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let level = machine.heap.expect_integer(args[0])? as usize;
    Ok(match machine.end_check(level) {
        Some(claim) => broken(machine, &claim, "nondet"),
        None => Next::Succeed,
    })
}

fn call_unchecked(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (id, goal) = predicate_of(machine, args[0])?;
    machine.call_clauses(machine.database[id].wrapper.unwrap_or(id), goal)
}
