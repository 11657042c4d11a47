//! Terms and pieces of source, as messages show them.

use crate::engine::Machine;
use crate::source::Place;
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Atom, Cell, Functor};

pub fn written(machine: &Machine, term: Cell, options: &WriteOptions) -> String {
    let mut text = String::new();
    write_term(&mut text, &machine.heap, &machine.syntax, term, options);
    text
}

/// A term as `write/1` shows it.
pub fn plain_text(machine: &Machine, term: Cell) -> String {
    written(machine, term, &WriteOptions::write())
}

/// A term as a message shows it: quoted, and cropped to what a person can read.
pub fn quote(machine: &Machine, term: Cell) -> String {
    const MOST_CHARACTERS: usize = 300;
    let variables = machine.heap.variables(term).into_iter().take(MOST_CHARACTERS);
    let variable_names = variables.map(|variable| (variable, "_".to_owned())).collect();
    let options = WriteOptions {
        spaced: true,
        max_depth: 10,
        crop_at: Some(4 * MOST_CHARACTERS + 4),
        variable_names,
        ..WriteOptions::writeq()
    };
    let mut text = written(machine, term, &options);
    if let Some((end, _)) = text.char_indices().nth(MOST_CHARACTERS) {
        text.replace_range(end.., "...");
    }
    text
}

/// A name as a program must write it.
pub fn atom_source(machine: &mut Machine, name: &str) -> String {
    let atom = machine.heap.atom(name);
    written(machine, atom, &WriteOptions::writeq())
}

/// The goal of a directive such as `dynamic likes/2`, in a form that is sure to read back.
pub fn declaration(machine: &mut Machine, kind: &str, functor: Functor) -> String {
    let parts = [functor.name.into(), Cell::int(functor.arity.into())];
    let indicator = machine.heap.compound(Atom::SLASH, &parts);
    format!("{kind} {}", written(machine, indicator, &WriteOptions::writeq()))
}

/// The start of a piece of source, on one line.
pub fn excerpt(goal: &Place) -> String {
    let words: Vec<&str> = goal.text().split_whitespace().collect();
    words.join(" ").chars().take(60).collect()
}

/// `file:line: goal`, on one line.
pub fn summary(goal: &Place) -> String {
    format!("{}: {}", goal.file_and_line(), excerpt(goal))
}
