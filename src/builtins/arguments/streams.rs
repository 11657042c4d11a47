//! Finding the stream that an argument names, or that a built-in uses when it is given none.

use super::text::Sink;
use crate::engine::Machine;
use crate::term::{Atom, Cell, Error, Result};

/// The handle of the open stream that `term` names.
pub fn expect_stream(machine: &Machine, term: Cell) -> Result<Atom> {
    let name = match term.as_atom() {
        Some(name) => name,
        None if term.is_var() => return Err(Error::instantiation()),
        None => return Err(Error::domain("stream_or_alias", term)),
    };
    let streams = &machine.streams;
    match (streams.find(name), machine.heap.atoms.text(name)) {
        (Some(stream), _) => Ok(stream.handle),
        (_, "current_input") => Ok(streams.current_input()),
        (_, "current_output") => Ok(streams.current_output()),
        _ => Err(Error::existence("stream", term)),
    }
}

pub fn directed(machine: &Machine, term: Cell, is_input: bool) -> Result<Atom> {
    let streams = &machine.streams;
    if term == Atom::USER.into() {
        return Ok(if is_input { streams.user_input() } else { streams.user_output() });
    }
    let handle = expect_stream(machine, term)?;
    if streams.find(handle).is_some_and(|stream| stream.is_input() != is_input) {
        return Err(Error::permission(if is_input { "input" } else { "output" }, "stream", term));
    }
    Ok(handle)
}

pub fn input(machine: &Machine, term: Cell) -> Result<Atom> {
    directed(machine, term, true)
}

pub fn output(machine: &Machine, term: Cell) -> Result<Atom> {
    directed(machine, term, false)
}

fn last<const N: usize>(args: &[Cell]) -> [Cell; N] {
    std::array::from_fn(|position| args[args.len() - N + position])
}

/// The last `N` arguments, and the stream that comes before them or else the current input.
pub fn input_and<const N: usize>(machine: &Machine, args: &[Cell]) -> Result<(Atom, [Cell; N])> {
    let stream =
        if args.len() > N { input(machine, args[0])? } else { machine.streams.current_input() };
    Ok((stream, last(args)))
}

/// The last `N` arguments, and the stream that comes before them or else the current output.
pub fn output_and<const N: usize>(machine: &Machine, args: &[Cell]) -> Result<(Atom, [Cell; N])> {
    let stream =
        if args.len() > N { output(machine, args[0])? } else { machine.streams.current_output() };
    Ok((stream, last(args)))
}

/// Where `format/3` and its like send their text.
pub enum Destination {
    Stream(Atom),
    Term(Sink),
}

impl Destination {
    pub fn expect(machine: &Machine, term: Cell) -> Result<Destination> {
        if term.as_atom().is_some() {
            output(machine, term).map(Destination::Stream)
        } else {
            Sink::expect(&machine.heap, term).map(Destination::Term)
        }
    }

    pub fn column(&self, machine: &mut Machine) -> usize {
        match self {
            Destination::Stream(handle) => machine.streams.port(*handle).stream().position.column,
            Destination::Term(_) => 0,
        }
    }

    pub fn receive(self, machine: &mut Machine, text: &str) -> Result<bool> {
        match self {
            Destination::Stream(handle) => machine.streams.port(handle).write(text).map(|()| true),
            Destination::Term(sink) => sink.receive(machine, text),
        }
    }
}
