//! Folders, full paths, and what may be done with a file.

use std::path::Path;

use super::files::{expect_path, file_error};
use crate::builtins::arguments::options::expect_choice;
use crate::builtins::arguments::text::{expect_text, unify_text};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::host::file_names::name_of;
use crate::host::{Change, Outside, Permission};
use crate::syntax::Quotes;
use crate::term::{Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        World,
        "working_directory(-Old, +New)",
        working_directory,
        "Old is the working folder, and New becomes it.",
    ),
    Builtin::det(
        World,
        "make_directory(+Folder)",
        |m, args| change(m, args[0], "create", Change::MakeFolder),
        "Makes a new folder.",
    ),
    Builtin::det(
        World,
        "delete_directory(+Folder)",
        |m, args| change(m, args[0], "delete", Change::DeleteFolder),
        "Deletes an empty folder.",
    ),
    Builtin::det(
        Reads,
        "directory_files(+Folder, -Names)",
        directory_files,
        "Names are those in Folder.",
    ),
    Builtin::det(
        Reads,
        "access_file(+File, +Mode)",
        access_file,
        "File allows Mode: read, write, append, execute, exist or none.",
    ),
    Builtin::det(
        Reads,
        "time_file(+File, -Stamp)",
        time_file,
        "File was last changed at this time.",
    ),
    Builtin::det(
        Reads,
        "tmp_file(+Word, -File)",
        tmp_file,
        "File is a new name for a temporary file.",
    ),
    Builtin::det(
        Pure,
        "is_absolute_file_name(+File)",
        |m, args| Ok(expect_path(&m.heap, args[0]).is_ok_and(|path| path.has_root())),
        "File's name starts at the root.",
    ),
    Builtin::det(Reads, "$full_path(+File, -Path)", full_path, "Path leads to File from the root."),
    Builtin::det(
        Reads,
        "$is_real_directory(+Path)",
        |m, args| {
            expect_path(&m.heap, args[0])
                .map(|it| m.outside().is_folder(&it) && !m.outside().is_link(&it))
        },
        "Path is a folder, and no link.",
    ),
];

fn change(machine: &mut Machine, folder: Cell, action: &str, change: Change) -> Result<bool> {
    let done = machine.outside().change(&expect_path(&machine.heap, folder)?, change);
    done.map(|()| true).map_err(|error| file_error(error, action, "directory", folder))
}

fn working_directory(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let old = machine.outside().real_path(Path::new(".")).join("");
    if !unify_text(machine, args[0], Quotes::Atom, &name_of(&old))? {
        return Ok(false);
    }
    let new = machine.heap.resolve(args[1]);
    if machine.heap.atom_text(new) == Some("") {
        return Ok(true);
    }
    let entered = machine.streams.outside.enter(&expect_path(&machine.heap, new)?);
    entered.map(|()| true).map_err(|error| file_error(error, "enter", "directory", new))
}

fn directory_files(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let names = machine.outside().names_in(&expect_path(&machine.heap, args[0])?);
    let names = names.map_err(|error| file_error(error, "read", "file", args[0]))?;
    let all = [".", ".."].into_iter().chain(names.iter().map(String::as_str));
    let atoms: Vec<Cell> = all.map(|name| machine.heap.atom(name)).collect();
    let list = machine.heap.list(&atoms);
    Ok(machine.unify(args[1], list))
}

fn access_file(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    type Test = fn(&Outside, &Path) -> bool;
    let modes: [(&str, Test); 7] = [
        ("read", |outside, path| outside.allows(path, Permission::Read)),
        ("write", |outside, path| outside.allows(path, Permission::Write)),
        ("append", |outside, path| outside.allows(path, Permission::Write)),
        ("execute", |outside, path| outside.allows(path, Permission::Execute)),
        ("search", Outside::is_folder),
        ("exist", |outside, path| outside.entry(path).is_ok()),
        ("none", |_, _| true),
    ];
    let allows = expect_choice(&machine.heap, args[1], "io_mode", &modes)?;
    Ok(allows(machine.outside(), &expect_path(&machine.heap, args[0])?))
}

fn time_file(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let stamp =
        machine.outside().entry(&expect_path(&machine.heap, args[0])?).map(|it| it.modified);
    let stamp =
        machine.heap.float(stamp.map_err(|error| file_error(error, "time", "file", args[0]))?);
    Ok(machine.unify(args[1], stamp))
}

fn tmp_file(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let path = machine.outside().temporary(&expect_text(&machine.heap, args[0])?);
    let path = path.map_err(|error| file_error(error, "create", "file", args[0]))?;
    unify_text(machine, args[1], Quotes::Atom, &name_of(&path))
}

fn full_path(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let path = machine.outside().full_path(&expect_path(&machine.heap, args[0])?);
    let path = path.map_err(|error| file_error(error, "find", "file", args[0]))?;
    unify_text(machine, args[1], Quotes::Atom, &name_of(&path))
}
