//! Shows what a predicate compiles to, for `vm_list/1`.

use std::rc::Rc;

use crate::builtins::io::writing::term_text;
use crate::compile::{self, Clause, Entry, Listing, Purpose, Selection};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Definition, Machine};
use crate::syntax::{WriteOptions, write_term};
use crate::term::{Atom, Cell, Result};

pub const TABLE: &[Builtin] = &[Builtin::det(
    Output,
    "$vm_list(+Head)",
    vm_list,
    "Writes the instructions of Head's predicate.",
)];

fn vm_list(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (module, head) = machine.heap.strip_module(Atom::USER, args[0]);
    let functor = machine.heap.expect_callable(head)?.functor();
    let (indicator, quoted) = (machine.heap.indicator(functor), WriteOptions::writeq());
    let mut text = term_text(machine, indicator, &quoted);
    let Some(Definition::Clauses(id)) = machine.definition(module, functor)? else {
        text += " is built in, and has no instructions.\n";
        return machine.streams.port(machine.streams.current_output()).write(&text).map(|()| true);
    };

    // This compiles it afresh, so the code that is running stays as it is.
    let Machine { heap, database, syntax, streams, .. } = machine;
    let clauses =
        Vec::from_iter(database[id].clauses().map(|it| it.clone() as Rc<dyn AsRef<Clause>>));
    let mut selection = Selection::new((id, Purpose::Calling), clauses.clone());
    if !database[id].is_searched() {
        selection.build_root(heap, database, functor.arity as usize)?;
    }
    let mut compiled = Vec::new();
    for (number, clause) in (1..).zip(&clauses) {
        let entry = if number < clauses.len() { Entry::Guarded } else { Entry::Last };
        compiled.push(compile::compile(heap, database, (**clause).as_ref(), entry)?);
    }

    let written = |term| {
        let mut text = String::new();
        write_term(&mut text, heap, syntax, term, &quoted);
        text
    };
    let listing = Listing {
        atomic: &written,
        record: &|record| match (record.as_string(record.root()), record.as_number(record.root())) {
            (Some(string), _) => format!("{string:?}"),
            (_, Some(_)) => "a stored number".to_owned(),
            _ => "a stored term".to_owned(),
        },
        predicate: &|id| {
            format!("{}/{}", written(database[id].functor.name.into()), database[id].functor.arity)
        },
        builtin: &|id| format!("{}/{}", database.builtin(id).name, database.builtin(id).arity),
    };
    text += &format!("\n{}", listing.of_selection(&selection));
    for (number, code) in (1..).zip(&compiled) {
        text += &format!("  clause {number}\n{}", listing.of_code(code));
    }
    streams.port(streams.current_output()).write(&text).map(|()| true)
}
