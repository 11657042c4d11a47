//! The running system: leaving it, its clocks and its memory.

use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, State};
use crate::host::clock;
use crate::load::reports::Reports;
use crate::term::{Cell, Error, ErrorKind, Result};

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
        None => machine.states.get::<Reports>().status(),
    };
    Err(ErrorKind::Halt(status).into())
}

fn collect(machine: &mut Machine, _: &[Cell]) -> Result<crate::engine::Next> {
    machine.collect_soon();
    Ok(true.into())
}

fn get_time(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let now = machine.heap.float(clock::now());
    Ok(machine.unify(args[0], now))
}

fn sleep(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let seconds = machine
        .heap
        .as_number(args[0])
        .ok_or_else(|| machine.heap.expected("float", args[0]))?
        .to_float();
    machine.streams.flush_all()?;
    let end = clock::now() + seconds;
    // In short naps, so that Ctrl-C is noticed.
    while clock::now() < end {
        clock::sleep((end - clock::now()).min(0.02));
        machine.check_interrupt()?;
    }
    Ok(true)
}

/// When the session began, and what each clock that gives `[Total, SinceLast]` last said.
pub struct Clocks {
    started: f64,
    last: [i64; 3],
}

impl Default for Clocks {
    fn default() -> Clocks {
        Clocks { started: clock::now(), last: [0; 3] }
    }
}

impl State for Clocks {}

fn statistics(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let key = machine.heap.atoms.shared_text(machine.heap.expect_atom(args[0])?);
    let [heap, stacks, trail] = machine.memory_used().map(|bytes| bytes as i64);
    let (limit, inferences) = (machine.memory.limit() as i64, machine.inferences() as i64);
    let free = limit - heap - stacks - trail;
    let clocks = machine.states.get::<Clocks>();
    let started = clocks.started;
    let mut lap = |clock: usize, total: f64| {
        vec![total as i64, total as i64 - std::mem::replace(&mut clocks.last[clock], total as i64)]
    };
    let numbers = match &*key {
        "cputime" | "process_cputime" | "epoch" | "process_epoch" => {
            let seconds = machine.heap.float(if key.ends_with("epoch") {
                started
            } else {
                clock::cpu_time()
            });
            return Ok(machine.unify(args[1], seconds));
        }
        "runtime" => lap(0, clock::cpu_time() * 1000.0),
        "walltime" => lap(1, (clock::now() - started) * 1000.0),
        "real_time" => lap(2, clock::now()),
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
