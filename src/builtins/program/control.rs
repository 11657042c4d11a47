//! Control: conjunction and its kin, `call/N`, and the footholds of `catch/3` and `findall/3`.

use crate::engine::Effect::*;
use crate::engine::{Action, Builtin, Machine, Next};
use crate::term::{Atom, Cell, Error, ErrorKind, Result};

const CALL: &str = "Calls Goal with the other arguments added to its own.";

pub const TABLE: &[Builtin] = &[
    Builtin::inline(Pure, "true", "Succeeds."),
    Builtin::inline(Pure, "fail", "Fails."),
    Builtin::inline(Pure, "false", "Fails."),
    Builtin::inline(
        Pure,
        "!",
        "Gives up the other clauses and the other answers of the goals before it.",
    ),
    Builtin::inline(Pure, ",(:First, :Second)", "Both goals hold."),
    Builtin::inline(Pure, ";(:Either, :Or)", "One goal holds, or the other."),
    Builtin::inline(Pure, "|(:Either, :Or)", "One goal holds, or the other."),
    Builtin::inline(Pure, "->(:If, :Then)", "Then holds for the first answer of If."),
    Builtin::inline(Pure, "*->(:If, :Then)", "Then holds for some answer of If."),
    Builtin::inline(Pure, "\\+(:Goal)", "Goal cannot be proved."),
    Builtin::inline(Pure, "not(:Goal)", "Goal cannot be proved."),
    Builtin::inline(Pure, "once(:Goal)", "The first answer of Goal."),
    Builtin::inline(Pure, "ignore(:Goal)", "The first answer of Goal, or success if it has none."),
    Builtin::inline(Pure, "forall(:Condition, :Goal)", "Goal holds for every answer of Condition."),
    Builtin::inline(
        Pure,
        "findall(?Template, :Goal, -List)",
        "List has Template for each answer of Goal.",
    ),
    Builtin::new(
        Pure,
        "call(:Goal)",
        Action::Call,
        "Calls Goal. A cut in it has no effect outside.",
    ),
    Builtin::new(Pure, "call(:Goal, ?A)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C, ?D)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C, ?D, ?E)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I)", Action::Call, CALL),
    Builtin::new(Pure, "call(:Goal, ?A, ?B, ?C, ?D, ?E, ?F, ?G, ?H, ?I, ?J)", Action::Call, CALL),
    Builtin::control(
        Pure,
        "apply(:Goal, +Arguments)",
        apply,
        "Calls Goal with a list of more arguments.",
    ),
    Builtin::control(
        Pure,
        "repeat",
        repeat,
        "Succeeds again each time that it is backtracked into.",
    ),
    Builtin::det(Pure, "throw(+Ball)", throw, "Raises an exception for catch/3."),
    Builtin::det(
        World,
        "abort",
        |_, _| Err(ErrorKind::Interrupt.into()),
        "Stops the query, as Ctrl-C does.",
    ),
    Builtin::det(
        Pure,
        "$rethrow(+Ball)",
        rethrow,
        "Throws a ball on, from the place where it was first raised.",
    ),
    Builtin::control(
        Pure,
        "$call_within(+Goal, +Level)",
        call_within,
        "Calls a goal that cuts to Level.",
    ),
    Builtin::control(Pure, "$enter_catch(?Pattern, -State)", enter_catch, "Starts a catch/3."),
    Builtin::det(Pure, "$exit_catch(+State)", exit_catch, "Ends a catch/3."),
    Builtin::control(
        Pure,
        "$enter_cleanup(+Handler, -Exited)",
        enter_cleanup,
        "Installs a cleanup handler.",
    ),
    Builtin::control(
        Pure,
        "$exit_cleanup(+Exited)",
        exit_cleanup,
        "Runs the handler if nothing is left to try.",
    ),
    Builtin::det(Pure, "$open_bag", open_bag, "Starts collecting terms."),
    Builtin::det(Pure, "$add_to_bag(+Term)", add_to_bag, "Adds a copy of Term to the newest bag."),
    Builtin::det(
        Pure,
        "$close_bag(-List, ?Tail)",
        close_bag,
        "Ends the newest bag, and lists its terms.",
    ),
];

fn apply(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let heap = &mut machine.heap;
    let (module, goal) = heap.strip_module(Atom::USER, args[0]);
    let goal = heap.expect_callable(goal)?;
    let all: Vec<Cell> = heap.args(goal).chain(heap.expect_list(args[1])?).collect();
    let goal = heap.callable(goal.name, &all);
    Ok(Next::Call(heap.qualified(module, goal)))
}

fn repeat(machine: &mut Machine, _: &[Cell]) -> Result<Next> {
    machine.push_retry(repeat, &[]);
    Ok(Next::Succeed)
}

fn throw(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.errors.place = None;
    rethrow(machine, args)
}

fn rethrow(_: &mut Machine, args: &[Cell]) -> Result<bool> {
    Err(if args[0].is_var() { Error::instantiation() } else { ErrorKind::Ball(args[0]).into() })
}

fn call_within(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    machine.call_within(args[0], args[1])
}

fn enter_catch(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    machine.push_catch(args[0], args[1]);
    Ok(Next::Succeed)
}

fn exit_catch(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(machine.exit_catch(args[0]))
}

fn enter_cleanup(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    machine.push_cleanup(args[0], args[1]);
    Ok(Next::Succeed)
}

fn exit_cleanup(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    Ok(machine.exit_cleanup(args[0]))
}

fn open_bag(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    machine.open_bag();
    Ok(true)
}

fn add_to_bag(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.add_to_bag(args[0]).map(|()| true)
}

fn close_bag(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let list = machine.close_bag(args[1]);
    Ok(machine.unify(args[0], list))
}
