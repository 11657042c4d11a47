//! The running system: leaving it, its clocks and its memory.

use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::term::{Cell, Error, ErrorKind, Result, Wait};

pub const TABLE: &[Builtin] = &[
    Builtin::det(World, "halt", halt, "Leaves Hornbook."),
    Builtin::det(World, "halt(+Status)", halt, "Leaves Hornbook with this exit status."),
    Builtin::det(
        Reads,
        "statistics(+Key, -Value)",
        statistics,
        "Value measures cputime, runtime, walltime, inferences or memory.",
    ),
    Builtin::det(
        Reads,
        "get_time(-Seconds)",
        get_time,
        "Seconds is the time since 1970, as a float.",
    ),
    Builtin::det(Reads, "sleep(+Seconds)", sleep, "Waits."),
    Builtin::control(
        Pure,
        "garbage_collect",
        collect,
        "Frees the memory that the query no longer needs.",
    ),
    Builtin::control(Pure, "garbage_collect_atoms", collect, "Frees the atoms that nothing uses."),
    Builtin::control(
        Pure,
        "trim_stacks",
        collect,
        "Frees the memory that the query no longer needs.",
    ),
];

fn halt(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let status = match args.first() {
        Some(&status) => machine.heap.expect_integer(status)? as i32,
        None => machine.parts.loader().reports.status(),
    };
    Err(ErrorKind::Halt(status).into())
}

fn collect(machine: &mut Machine, _: &[Cell]) -> Result<crate::engine::Next> {
    machine.collect_soon();
    Ok(true.into())
}

fn get_time(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let now = machine.heap.float(machine.alarm.now());
    Ok(machine.unify(args[0], now))
}

fn sleep(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let seconds = machine
        .heap
        .as_number(args[0])
        .ok_or_else(|| machine.heap.expected("float", args[0]))?
        .to_float();
    let end = machine.resumed().map_or(machine.alarm.now() + seconds, f64::from_bits);
    machine.streams.flush_all()?;
    // In short naps, so that a stop is noticed.
    while machine.alarm.now() < end {
        (machine.alarm.clock().nap)((end - machine.alarm.now()).min(0.02));
        if machine.alarm.rings_now() {
            machine.check_interrupt()?;
        } else if machine.outside().may_pause {
            return Err(machine.suspend(Wait::Time, end.to_bits()));
        }
    }
    Ok(true)
}

/// When the session began, and what each clock that gives `[Total, SinceLast]` last said.
#[derive(Default)]
pub struct Clocks {
    pub started: f64,
    last: [i64; 3],
}

fn statistics(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let key = machine.heap.atoms.shared_text(machine.heap.expect_atom(args[0])?);
    let [heap, stacks, trail] = machine.memory_used().map(|bytes| bytes as i64);
    let (limit, inferences) = (machine.memory.limit() as i64, machine.inferences() as i64);
    let free = limit - heap - stacks - trail;
    let clock = machine.alarm.clock();
    let clocks = &mut machine.parts.builtins().clocks;
    let started = clocks.started;
    let mut lap = |clock: usize, total: f64| {
        vec![total as i64, total as i64 - std::mem::replace(&mut clocks.last[clock], total as i64)]
    };
    let numbers = match &*key {
        "cputime" | "process_cputime" | "epoch" | "process_epoch" => {
            let seconds = machine.heap.float(if key.ends_with("epoch") {
                started
            } else {
                (clock.cpu_time)()
            });
            return Ok(machine.unify(args[1], seconds));
        }
        "runtime" => lap(0, (clock.cpu_time)() * 1000.0),
        "walltime" => lap(1, ((clock.now)() - started) * 1000.0),
        "real_time" => lap(2, (clock.now)()),
        "inferences" => vec![inferences],
        "global" | "globalused" => vec![heap],
        "local" | "localused" => vec![stacks],
        "trail" | "trailused" => vec![trail],
        "stack" => vec![heap + stacks + trail],
        "stack_limit" => vec![limit],
        "global_stack" => vec![heap, free],
        "local_stack" => vec![stacks, free],
        "memory" | "core" => vec![heap + stacks + trail, free],
        "program" | "program_space" => vec![machine.database.clause_bytes() as i64, free],
        "atoms" => vec![machine.heap.atoms.count() as i64],
        "collections" => vec![machine.memory.collections as i64],
        _ => return Err(Error::domain("statistics_key", args[0])),
    };
    let cells: Vec<Cell> = numbers.into_iter().map(|number| machine.heap.integer(number)).collect();
    let value = if let [only] = cells[..] { only } else { machine.heap.list(&cells) };
    Ok(machine.unify(args[1], value))
}
