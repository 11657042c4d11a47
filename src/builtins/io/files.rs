//! Files and their names.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::builtins::arguments::text::{expect_atomic, expect_text, unify_text};
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::host::file_names::{name_of, path_of};
use crate::host::{Change, Mode};
use crate::syntax::Quotes;
use crate::term::{Cell, Error, Heap, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Reads,
        "exists_file(+File)",
        |m, args| Ok(m.outside().is_file(&expect_path(&m.heap, args[0])?)),
        "File exists, and is no folder.",
    ),
    Builtin::det(
        Reads,
        "exists_directory(+Folder)",
        |m, args| Ok(m.outside().is_folder(&expect_path(&m.heap, args[0])?)),
        "Folder exists.",
    ),
    Builtin::det(Reads, "size_file(+File, -Bytes)", size_file, "File holds this many Bytes."),
    Builtin::det(World, "delete_file(+File)", delete_file, "Deletes File."),
    Builtin::det(World, "rename_file(+File, +NewName)", rename_file, "Gives File another name."),
    Builtin::det(
        Pure,
        "file_base_name(+Path, -Name)",
        file_base_name,
        "Name is the last part of Path.",
    ),
    Builtin::det(
        Pure,
        "file_directory_name(+Path, -Folder)",
        file_directory_name,
        "Folder is Path without its last part.",
    ),
    Builtin::det(
        Pure,
        "file_name_extension(?Base, ?Extension, ?Name)",
        file_name_extension,
        "Name is Base, a dot and Extension.",
    ),
];

pub fn expect_path(heap: &Heap, term: Cell) -> Result<PathBuf> {
    Ok(path_of(&expect_text(heap, term)?))
}

/// The error for an `action` that failed on `file`, which the term calls a `kind`.
pub fn file_error(error: io::Error, action: &str, kind: &str, file: Cell) -> Error {
    use io::ErrorKind::{AlreadyExists, InvalidFilename, IsADirectory, NotADirectory, NotFound};
    // Windows has an error of its own for a name that no file could have, such as one with a tab.
    if error.kind() == NotFound || (cfg!(windows) && error.kind() == InvalidFilename) {
        return Error::existence(kind, file).because("No such file or directory");
    }
    let reason = error.to_string();
    match error.kind() {
        AlreadyExists | IsADirectory | NotADirectory => Error::existence(kind, file),
        _ => Error::permission(action, kind, file),
    }
    .because(reason.split(" (os error").next().unwrap_or_default())
}

/// Writes a whole file.
pub fn save_text(machine: &Machine, file: Cell, text: &str) -> Result<()> {
    let opened = machine.outside().open(&expect_path(&machine.heap, file)?, Mode::Write);
    let mut opened = opened.map_err(|error| {
        Error::permission("open", "source_sink", file).because(error.to_string())
    })?;
    opened.write_all(text.as_bytes()).map_err(|error| {
        Error::formal("io_error", vec!["write".into(), file.into()]).because(error.to_string())
    })
}

fn size_file(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let size = machine.outside().entry(&expect_path(&machine.heap, args[0])?);
    let size = size.map_err(|error| file_error(error, "size", "file", args[0]))?.bytes;
    Ok(machine.unify(args[1], Cell::int(size as i64)))
}

fn delete_file(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let deleted = machine.outside().change(&expect_path(&machine.heap, args[0])?, Change::Delete);
    deleted.map(|()| true).map_err(|error| file_error(error, "delete", "file", args[0]))
}

fn rename_file(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (from, to) = (expect_path(&machine.heap, args[0])?, expect_path(&machine.heap, args[1])?);
    let renamed = machine.outside().change(&from, Change::RenameTo(&to));
    renamed.map(|()| true).map_err(|e| file_error(e, "rename", "file", args[0]))
}

fn file_base_name(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let path = expect_path(&machine.heap, args[0])?;
    let last = path.components().next_back().map(|part| part.as_os_str()).unwrap_or_default();
    unify_text(machine, args[1], Quotes::Atom, &name_of(last.as_ref()))
}

fn file_directory_name(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let path = expect_path(&machine.heap, args[0])?;
    let folder = name_of(path.parent().unwrap_or(&path));
    unify_text(machine, args[1], Quotes::Atom, if folder.is_empty() { "." } else { &folder })
}

fn file_name_extension(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let text = |term| expect_atomic(&machine.heap, term, "atom").map(String::from);
    if args[2].is_var() {
        let (base, extension) = (text(args[0])?, text(args[1])?);
        let suffix = format!(".{}", extension.trim_start_matches('.'));
        let name =
            if extension.is_empty() || base.ends_with(&suffix) { base } else { base + &suffix };
        return unify_text(machine, args[2], Quotes::Atom, &name);
    }
    let name = text(args[2])?;
    let parts = name.rsplit_once('.').filter(|(_, extension)| !extension.contains('/'));
    let (base, extension) = parts.unwrap_or((&name, ""));
    let is_wanted = if args[1].is_var() {
        unify_text(machine, args[1], Quotes::Atom, extension)?
    } else {
        text(args[1])?.trim_start_matches('.') == extension
    };
    Ok(is_wanted && unify_text(machine, args[0], Quotes::Atom, base)?)
}
