//! Environment variables, the shell and the terminal.

use crate::builtins::arguments::text::{expect_any_text, unify_text};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::syntax::Quotes;
use crate::term::{Cell, Error, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Reads,
        "getenv(+Name, -Value)",
        getenv,
        "The environment variable Name has this Value.",
    ),
    Builtin::det(
        Database,
        "setenv(+Name, +Value)",
        setenv,
        "Sets a variable for getenv/2 and shell/1.",
    ),
    Builtin::det(
        Database,
        "unsetenv(+Name)",
        setenv,
        "Removes a variable for getenv/2 and shell/1.",
    ),
    Builtin::det(
        World,
        "shell(+Command)",
        shell,
        "Runs a shell command, which ends with status 0.",
    ),
    Builtin::det(World, "shell(+Command, -Status)", shell, "Runs a shell command."),
    Builtin::det(Reads, "tty_size(-Rows, -Columns)", tty_size, "The size of the terminal."),
    Builtin::det(
        Reads,
        "$has_colours",
        |m, _| Ok(m.streams.console().has_colours()),
        "The terminal shows colours.",
    ),
];

fn getenv(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let name = expect_any_text(&machine.heap, args[0])?;
    let value = machine.outside().variable(&name).map_err(|error| {
        Error::permission("read", "environment_variable", args[0]).because(error.to_string())
    })?;
    value.map_or(Ok(false), |value| unify_text(machine, args[1], Quotes::Atom, &value))
}

fn setenv(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = |&term| expect_any_text(&machine.heap, term).map(String::from);
    let (name, value) = (text(&args[0])?, args.get(1).map(text).transpose()?);
    machine.streams.outside.set_variable(name, value);
    Ok(true)
}

fn shell(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    machine.streams.flush_all()?;
    let line = expect_any_text(&machine.heap, args[0])?;
    let status = machine.outside().shell(&line).map_err(|error| {
        match error.kind() {
            std::io::ErrorKind::PermissionDenied => {
                Error::permission("execute", "command", args[0])
            }
            _ => Error::formal("system_error", vec![]),
        }
        .because(error.to_string())
    })?;
    Ok(machine.unify(args.get(1).copied().unwrap_or(Cell::int(0)), Cell::int(status.into())))
}

fn tty_size(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (rows, columns) = machine
        .streams
        .console()
        .size()
        .ok_or_else(|| Error::formal("system_error", vec![]).because("there is no terminal"))?;
    Ok(machine.unify(args[0], Cell::int(rows.into()))
        && machine.unify(args[1], Cell::int(columns.into())))
}
