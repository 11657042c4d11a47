//! The predicates that turn the tracer on and off, and choose where it stops.

use super::{ALL_PORTS, Mode, Tracer, set_mode};
use crate::builtins::arguments::options::expect_choice;
use crate::diagnostic::Port;
use crate::diagnostic::{Diagnostic, Severity};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::explain::review_observation;
use crate::load::libraries;
use crate::load::reports::report;
use crate::term::{Atom, Cell, Error, Functor, Heap, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Database,
        "trace",
        |m, _| set_mode(m, Mode::Trace, true),
        "Shows each goal from here on.",
    ),
    Builtin::det(Database, "notrace", notrace, "Stops tracing. Spy points still start it."),
    Builtin::det(
        Pure,
        "tracing",
        |m, _| Ok(m.parts.explainer().tracer.is_creeping),
        "The tracer is on.",
    ),
    Builtin::det(Database, "debug", debug, "Has spy points start the tracer."),
    Builtin::det(
        Database,
        "nodebug",
        |m, _| set_mode(m, Mode::Off, true),
        "Stops tracing and spying.",
    ),
    Builtin::det(Output, "debugging", debugging, "Shows the tracer's state and the spy points."),
    Builtin::det(
        Database,
        "spy(:Predicates)",
        spy,
        "Starts the tracer at each call of Name or Name/Arity.",
    ),
    Builtin::det(Database, "nospy(:Predicates)", nospy, "Removes these spy points."),
    Builtin::det(Database, "nospyall", nospyall, "Removes all spy points."),
    Builtin::det(
        Database,
        "leash(+Ports)",
        |m, a| change_ports(m, a[0], |tracer| &mut tracer.leashed),
        "Chooses the ports at which the tracer waits for a key, as in `-all` or `[+call, -exit]`.",
    ),
    Builtin::det(
        Database,
        "visible(+Ports)",
        |m, a| change_ports(m, a[0], |tracer| &mut tracer.visible),
        "Chooses the ports that the tracer shows, in the way of leash/1.",
    ),
];

const PORTS: [(&str, u8); 12] = {
    let (call, exit) = (Port::Call.bit(), Port::Exit.bit());
    let (redo, fail, exception) = (Port::Redo.bit(), Port::Fail.bit(), Port::Exception.bit());
    [
        ("call", call),
        ("exit", exit),
        ("redo", redo),
        ("fail", fail),
        ("exception", exception),
        ("all", ALL_PORTS),
        ("full", ALL_PORTS),
        ("tight", call | redo | fail | exception),
        ("half", call | redo),
        ("loose", call),
        // SWI-Prolog has these ports too, and hides them unless asked.
        ("unify", 0),
        ("cut", 0),
    ]
};

/// What stands before `?-`.
pub fn prompt_prefix(machine: &mut Machine) -> &'static str {
    match machine.parts.explainer().tracer.mode {
        Mode::Off => "",
        Mode::Debug => "[debug]  ",
        Mode::Trace => "[trace]  ",
    }
}

/// Turns the tracer on or off for the queries that follow.
pub fn set_tracing(machine: &mut Machine, is_on: bool) {
    let mode = if is_on { Mode::Trace } else { Mode::Off };
    set_mode(machine, mode, false).expect("the flag `debug` takes either value");
}

fn notrace(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let is_off = machine.parts.explainer().tracer.mode == Mode::Off;
    set_mode(machine, if is_off { Mode::Off } else { Mode::Debug }, true)
}

fn debug(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let mode = machine.parts.explainer().tracer.mode;
    Ok(mode != Mode::Off || set_mode(machine, Mode::Debug, true)?)
}

fn inform(machine: &mut Machine, text: String) -> Result<()> {
    if machine.streams.is_quiet {
        return Ok(());
    }
    report(machine, Diagnostic::new(Severity::Note, "tracer", text))
}

fn name_of(heap: &Heap, functor: Functor) -> String {
    format!("{}/{}", heap.atoms.text(functor.name), functor.arity)
}

fn debugging(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let tracer = &mut machine.parts.explainer().tracer;
    let state = if tracer.mode == Mode::Off { "off" } else { "on" };
    let names: Vec<String> = tracer.spied.iter().map(|&it| name_of(&machine.heap, it)).collect();
    let spied = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    let text = format!("Debug mode is {state}\nSpy points: {spied}");
    report(machine, Diagnostic::new(Severity::Note, "tracer", text)).map(|()| true)
}

/// One term, or the elements of a list.
fn each_of(heap: &Heap, term: Cell) -> Result<Vec<Cell>> {
    let is_list = term == Cell::NIL || heap.as_pair(term).is_some();
    if is_list { heap.expect_list(term) } else { Ok(vec![term]) }
}

/// The predicates that `Name`, `Name/Arity`, `Name//Arity` or a list of those stands for.
fn named(machine: &mut Machine, term: Cell) -> Result<Vec<Functor>> {
    let mut found = Vec::new();
    for item in each_of(&machine.heap, machine.heap.strip_module(Atom::USER, term).1)? {
        let heap = &machine.heap;
        let item = heap.strip_module(Atom::USER, item).1;
        let (name, arity) =
            match (heap.matches(item, Atom::SLASH), heap.matches(item, Atom::DOUBLE_SLASH)) {
                (Some([name, arity]), _) => (name, arity.as_int()),
                (_, Some([name, arity])) => (name, arity.as_int().map(|arity| arity + 2)),
                _ => (item, heap.as_compound(item).map(|head| head.arity as i64)),
            };
        let name = heap.expect_callable(heap.strip_module(Atom::USER, name).1)?.name;
        let database = &machine.database;
        let defined = database.all().map(|id| &database[id]).filter(|predicate| {
            predicate.is_defined() && !database.module(predicate.module).is_library
        });
        let mut arities: Vec<u32> =
            defined.filter(|it| it.functor.name == name).map(|it| it.functor.arity).collect();
        if arities.is_empty() {
            let provided = libraries::provided(machine).into_iter();
            let text = machine.heap.atoms.text(name);
            arities.extend(provided.filter(|&(other, _)| other == text).map(|(_, arity)| arity));
        }
        arities.retain(|&own| arity.is_none_or(|arity| arity == i64::from(own)));
        if arities.is_empty() {
            return Err(Error::existence("procedure", item));
        }
        machine.heap.atoms.pin(name);
        found.extend(arities.into_iter().map(|arity| Functor { name, arity }));
    }
    Ok(found)
}

fn spy(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    for functor in named(machine, args[0])? {
        let spied = &mut machine.parts.explainer().tracer.spied;
        spied.extend((!spied.contains(&functor)).then_some(functor));
        inform(machine, format!("Spy point on {}", name_of(&machine.heap, functor)))?;
    }
    debug(machine, &[])?;
    review_observation(machine);
    Ok(true)
}

fn remove_spy_points(machine: &mut Machine, functors: Vec<Functor>) -> Result<bool> {
    for functor in functors {
        let spied = &mut machine.parts.explainer().tracer.spied;
        if spied.extract_if(.., |spied| *spied == functor).count() > 0 {
            inform(machine, format!("Spy point removed from {}", name_of(&machine.heap, functor)))?;
        }
    }
    review_observation(machine);
    Ok(true)
}

fn nospy(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    named(machine, args[0]).and_then(|functors| remove_spy_points(machine, functors))
}

fn nospyall(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let all = machine.parts.explainer().tracer.spied.clone();
    remove_spy_points(machine, all)
}

/// `+Port` adds a port, `-Port` removes it, and `?(Port)` tests for it.
fn change_ports(
    machine: &mut Machine,
    term: Cell,
    set: fn(&mut Tracer) -> &mut u8,
) -> Result<bool> {
    let heap = &machine.heap;
    for item in each_of(heap, term)? {
        let change = heap.as_compound(item).filter(|change| change.arity == 1);
        let change = change.ok_or_else(|| heap.expected("+|-|?(Flag)", item))?;
        let bits = expect_choice(heap, heap.arg(change, 0), "port", &PORTS)?;
        let ports = set(&mut machine.parts.explainer().tracer);
        match heap.atoms.text(change.name) {
            "+" => *ports |= bits,
            "-" => *ports &= !bits,
            "?" if *ports & bits == 0 => return Ok(false),
            "?" => {}
            _ => return Err(heap.expected("+|-|?(Flag)", item)),
        }
    }
    Ok(true)
}
