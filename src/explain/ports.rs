//! Receives the reports of observed code, keeps a frame for each goal, and tells the observers.
//!
//! A goal is a box with ports: it is *called*, *exits* with an answer, is *redone* for another,
//! and is closed when it fails, throws, is cut away or has given its last answer. The box itself
//! is in `library/system/observe.pl`.

use super::loops;
use super::observe::frames::{Frame, frame, running_goals_cell};
use super::observe::inner_goals;
use super::observe::notes::CallNotes;
use super::observe::wording::brief;
use super::tracer::{self, Command};
use super::trees::{proof, search_tree};
use super::why::blame;
use crate::check::unbound::note_unbound;
use crate::compile::GoalSite;
use crate::diagnostic::Port;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Definition, Machine};
use crate::term::{Atom, Cell, ErrorKind, Functor, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "$open_frame(+Goal, +Site, -Frame, -Run)",
        open_frame,
        "Frame is [] if unseen.",
    ),
    Builtin::det(Pure, "$call_port(+Frame, +Goal)", call_port, "A goal starts."),
    Builtin::det(Pure, "$exit_port(+Frame)", exit_port, "A goal has an answer."),
    Builtin::det(Pure, "$redo_port(+Frame)", redo_port, "A goal is asked for another answer."),
    Builtin::det(
        Pure,
        "$close_frame(+Frame, +Reason, +Goal, -Next)",
        close_frame,
        "A goal is finished.",
    ),
    Builtin::det(
        Pure,
        "$clause_port(+Predicate, +Site, +Variables)",
        clause_port,
        "A head matches.",
    ),
    Builtin::det(Pure, "$branch_port", branch_port, "A later branch of a disjunction starts."),
    Builtin::det(Pure, "$cut_port", cut_port, "A cut is next."),
    Builtin::det(Pure, "$end_of_clause", |_, _| Ok(true), "Keeps the goal before from being last."),
];

/// The goals that work the tracer, and so are not traced.
const UNSEEN: [&str; 7] = ["trace", "notrace", "tracing", "nodebug", "debug", "halt", "abort"];

fn find(machine: &mut Machine, serial: Cell) -> Option<usize> {
    let all = &machine.parts.explainer().frames.all;
    all.binary_search_by_key(&serial.as_int()?, |frame| frame.serial).ok()
}

/// The goal of the current frame, with its present values.
fn current_goal(machine: &mut Machine) -> Cell {
    let cell = running_goals_cell(machine);
    machine.heap.as_pair(machine.heap.at(cell)).map_or(Cell::NIL, |(goal, _)| goal)
}

fn open_frame(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (serial, run) =
        framed(machine, args[0], GoalSite::of(args[1]))?.unwrap_or((Cell::NIL, args[0]));
    Ok(machine.unify(args[2], serial) && machine.unify(args[3], run))
}

/// The number of a goal's new frame, or `[]` if it needs none, and what to call for it.
fn framed(machine: &mut Machine, qualified: Cell, site: GoalSite) -> Result<Option<(Cell, Cell)>> {
    let (module, term) = machine.heap.strip_module(Atom::USER, qualified);
    let goal = machine.heap.as_callable(term).filter(|_| machine.database.observation.is_on);
    let Some(goal) = goal else { return Ok(None) };
    if let Some(run) = inner_goals::without_ports(&mut machine.heap, module, term, site) {
        return Ok(Some((Cell::NIL, run)));
    }
    let definition = machine.definition(module, goal.functor())?;
    let own = match definition {
        Some(Definition::Clauses(id)) => {
            Some(id).filter(|&id| !machine.database.module(machine.database[id].module).is_library)
        }
        _ => None,
    };
    let name = machine.heap.atoms.text(goal.name);
    if own.is_none() && (name.starts_with('$') || (goal.arity == 0 && UNSEEN.contains(&name))) {
        return Ok(None);
    }
    let run = definition.and_then(|definition| {
        inner_goals::with_observed_arguments(machine, (module, goal), definition, site)
    });
    machine.heap.atoms.pin(goal.name);
    let text = brief(machine, term, Default::default());
    let frames = &mut machine.parts.explainer().frames;
    frames.serials_used += 1;
    let (serial, parent) = (frames.serials_used, frames.current);
    let caller = frames.ancestry(parent).next();
    let depth = caller.map_or(1, |caller| caller.depth + usize::from(!caller.is_negation()));
    let functor = goal.functor();
    frames.all.push(Frame {
        serial,
        parent,
        depth,
        site,
        functor,
        own,
        text,
        clauses_entered: 0,
        exits: 0,
        is_running: true,
        notes: CallNotes::unknown(),
        branching: Default::default(),
        blame: None,
    });
    Ok(Some((Cell::int(serial), run.unwrap_or(qualified))))
}

/// Leaves a box for the place that a key of the tracer asked for, by a ball that its frame catches.
fn obey(machine: &mut Machine, command: Command, at: usize) -> Result<bool> {
    let ball = match command {
        Command::GoOn => {
            super::review_observation(machine);
            return Ok(true);
        }
        Command::Fail => "$fail",
        Command::Retry => "$retry",
    };
    let serial = Cell::int(frame(machine, at).serial);
    Err(ErrorKind::Ball(machine.heap.term(ball, &[serial])).into())
}

fn call_port(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(at) = find(machine, args[0]) else { return Ok(true) };
    if !tracer::is_resumed(machine) {
        note_call(machine, at, args[1])?;
    }
    let command = tracer::pass(machine, Port::Call, at, None)?;
    obey(machine, command, at)
}

fn note_call(machine: &mut Machine, at: usize, goal: Cell) -> Result<()> {
    let (goal, cell) = (machine.heap.strip_module(Atom::USER, goal).1, running_goals_cell(machine));
    let running = machine.heap.pair(goal, machine.heap.at(cell));
    machine.assign(cell, running);
    machine.parts.explainer().frames.current = Some(at);
    search_tree::call(machine, at, goal)?;
    proof::call(machine, at, goal);
    loops::call(machine, at, goal)
}

fn exit_port(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(at) = find(machine, args[0]) else { return Ok(true) };
    let goal = current_goal(machine);
    if !tracer::is_resumed(machine) {
        note_exit(machine, at)?;
    }
    let command = tracer::pass(machine, Port::Exit, at, Some(goal))?;
    obey(machine, command, at)
}

fn note_exit(machine: &mut Machine, at: usize) -> Result<()> {
    let cell = running_goals_cell(machine);
    if let Some((_, outer)) = machine.heap.as_pair(machine.heap.at(cell)) {
        machine.assign(cell, outer);
    }
    machine.parts.explainer().frames.current = frame(machine, at).parent;
    let exited = frame(machine, at);
    (exited.exits, exited.is_running) = (exited.exits + 1, false);
    search_tree::exit(machine, at)?;
    proof::exit(machine);
    loops::exit(machine, at)
}

fn redo_port(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if let Some(at) = find(machine, args[0]) {
        machine.parts.explainer().frames.current = Some(at);
        frame(machine, at).is_running = true;
        machine.parts.explainer().tracer.redone = Some(at);
    }
    Ok(true)
}

fn close_frame(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let reason = machine.heap.expect_callable(args[1])?;
    let ball = machine.heap.args(reason).next();
    let heap = &machine.heap;
    let jump = ball.and_then(|ball| heap.as_compound(ball)).filter(|ball| ball.arity == 1);
    let jump = jump.map(|ball| (heap.atoms.text(ball.name), heap.arg(ball, 0) == args[0]));
    let mut next = match jump {
        Some(("$retry", true)) => "retry",
        Some(("$fail", true)) => "fail",
        _ if ball.is_some() => "throw",
        _ if reason.name == Atom::FAIL => "fail",
        _ => "proceed",
    };
    if let Some(at) = find(machine, args[0]) {
        // A frame that had exited was only waiting to be redone.
        let was_running = frame(machine, at).is_running;
        let is_stopped = ball == Some(machine.no_value());
        if !tracer::is_resumed(machine) {
            note_end(machine, at, reason.name, ball.filter(|_| was_running), args[2]);
        }
        let port = match next {
            "fail" => Some(Port::Fail),
            "throw" if was_running && !is_stopped => Some(Port::Exception),
            _ => None,
        };
        match port.map(|port| tracer::pass(machine, port, at, None)).transpose()? {
            Some(Command::Retry) => next = "retry",
            Some(Command::Fail) => next = "fail",
            _ => {}
        }
        let frames = &mut machine.parts.explainer().frames;
        if frames.current >= Some(at) {
            frames.current = frames.all[at].parent;
        }
        frames.all.truncate(at);
        machine.parts.explainer().tracer.redone.take_if(|redone| *redone >= at);
        super::review_observation(machine);
    }
    let next = machine.heap.atom(next);
    Ok(machine.unify(args[3], next))
}

/// `ball` is what the goal has raised, if it did.
fn note_end(machine: &mut Machine, at: usize, reason: Atom, ball: Option<Cell>, goal: Cell) {
    match reason {
        Atom::FAIL => {
            search_tree::fail(machine, at);
            if loops::has_seen_all(machine) {
                blame::fail(machine, at, goal);
            }
        }
        Atom::CUT => search_tree::prune(machine, at),
        _ => ball.into_iter().for_each(|ball| search_tree::raise(machine, at, ball)),
    }
    let site = frame(machine, at).site;
    if ball.is_some()
        && frame(machine, at).own.is_none()
        && let Some((origin, part)) = machine.database.observation.origin(site)
    {
        note_unbound(machine, origin.place_of(part), goal);
    }
}

/// The current frame, if it is for one of the program's own predicates.
fn own_frame(machine: &mut Machine) -> Option<usize> {
    machine.parts.explainer().frames.current.filter(|&at| frame(machine, at).own.is_some())
}

fn clause_port(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(at) = own_frame(machine) else { return Ok(true) };
    // Code that is not observed may have called the clause, which then has no frame.
    let Functor { name, arity } = frame(machine, at).functor;
    if machine.heap.matches(args[0], Atom::SLASH) != Some([name.into(), Cell::int(arity.into())]) {
        return Ok(true);
    }
    if !tracer::is_resumed(machine) {
        search_tree::clause(machine, at, GoalSite::of(args[1]), args[2])?;
        proof::clause(machine, GoalSite::of(args[1]));
        frame(machine, at).clauses_entered += 1;
    }
    if frame(machine, at).clauses_entered == 1 {
        return Ok(true);
    }
    let command = tracer::pass(machine, Port::Redo, at, None)?;
    obey(machine, command, at)
}

fn branch_port(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let Some(at) = own_frame(machine) else { return Ok(true) };
    let goal = current_goal(machine);
    tracer::is_resumed(machine);
    let command = tracer::pass(machine, Port::Redo, at, Some(goal))?;
    obey(machine, command, at)
}

fn cut_port(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let own = own_frame(machine);
    search_tree::cut(machine, own).map(|()| true)
}
