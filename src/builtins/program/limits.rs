//! The engine's limits, for `library/system/limits.pl`.

use crate::builtins::arguments::text::expect_count;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::term::{Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Reads,
        "$push_deadline(+Seconds, -Outer)",
        push_deadline,
        "Starts a time limit, inside Outer others.",
    ),
    Builtin::det(
        Pure,
        "$keep_deadlines(+Count)",
        keep_deadlines,
        "Ends all time limits but the outermost Count.",
    ),
    Builtin::det(
        Pure,
        "$inference_limit(-Limit)",
        inference_limit,
        "Limit is the count at which inferences are stopped, or [].",
    ),
    Builtin::det(
        Pure,
        "$allow_inferences(+More, +Limit)",
        allow_inferences,
        "Stops inferences after so many More, or at Limit. Either may be [].",
    ),
    Builtin::det(
        Pure,
        "$reach(+Depth, +Depths)",
        |m, args| m.reach(args[0], args[1]),
        "Notes a depth, which is within the limit.",
    ),
    Builtin::control(
        Pure,
        "$call_at_depth(+Goal, +Depth, +Depths)",
        |m, args| m.call_at_depth(&[args[0], args[1], args[2]]),
        "Calls Goal, whose own goals lie one deeper.",
    ),
];

fn push_deadline(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let seconds = machine.heap.as_number(args[0]);
    let seconds = seconds.ok_or_else(|| machine.heap.expected("float", args[0]))?;
    let outer = machine.push_deadline(seconds.to_float());
    Ok(machine.unify(args[1], Cell::size(outer)))
}

fn keep_deadlines(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.keep_deadlines(expect_count(&machine.heap, args[0])?);
    Ok(true)
}

fn inference_limit(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let limit = machine.replace_inference_limit(None);
    machine.replace_inference_limit(limit);
    let limit = limit.map_or(Cell::NIL, |count| machine.heap.integer(count as i64));
    Ok(machine.unify(args[0], limit))
}

fn allow_inferences(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let count = |term| (term != Cell::NIL).then(|| expect_count(&machine.heap, term)).transpose();
    let (more, limit) = (count(args[0])?, count(args[1])?);
    let own = more.map(|more| (machine.inferences() + more as u64).min(i64::MAX as u64 - 1) + 1);
    machine.replace_inference_limit(own.into_iter().chain(limit.map(|at| at as u64)).min());
    Ok(true)
}
