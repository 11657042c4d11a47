//! Declarations, and the steps of loading that `library/system/load.pl` puts together.

use std::path::{Path, PathBuf};

use crate::advice;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine, Module, Next};
use crate::host;
use crate::host::file_names::{name_of, path_of};
use crate::load::consult::{self, Item, Text};
use crate::load::files::{self};
use crate::load::reports::report;
use crate::load::{declarations, grammar, libraries, storing};
use crate::source::legacy_named;
use crate::term::{Atom, Cell, Error, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::control(
        Database,
        "[|](:File, +Files)",
        consult_list,
        "A list of files, as a goal, consults them.",
    ),
    Builtin::det(
        Database,
        "dynamic(:Indicators)",
        |m, a| declare(m, "dynamic", a),
        "These predicates may be changed while the program runs.",
    ),
    Builtin::det(
        Database,
        "discontiguous(:Indicators)",
        |m, a| declare(m, "discontiguous", a),
        "These predicates' clauses may be apart in the file.",
    ),
    Builtin::det(
        Database,
        "multifile(:Indicators)",
        |m, a| declare(m, "multifile", a),
        "These predicates' clauses may be in several files.",
    ),
    Builtin::det(
        Database,
        "meta_predicate(:Heads)",
        |m, a| declare(m, "meta_predicate", a),
        "Says which arguments are goals of the caller's module.",
    ),
    Builtin::det(
        Database,
        "module_transparent(:Indicators)",
        |m, a| declare(m, "module_transparent", a),
        "Accepted for older programs. Use meta_predicate/1 for goals of the caller's module.",
    ),
    Builtin::det(
        Database,
        "module(+Name, +Exports)",
        module,
        "As a file's first directive, makes the file a module.",
    ),
    Builtin::det(
        Database,
        "module(+Name, +Exports, +Dialects)",
        module,
        "The same. Hornbook has only one dialect.",
    ),
    Builtin::det(Database, "$unload(+Path)", unload, "Removes the clauses that a file gave."),
    Builtin::det(
        Pure,
        "$is_encoding(+Name)",
        is_encoding,
        "A source file can be read in this encoding.",
    ),
    Builtin::det(
        Database,
        "export(:Indicators)",
        export,
        "Adds predicates to what the module exports.",
    ),
    Builtin::det(
        Database,
        "include(+File)",
        include,
        "As a directive, reads File as if its text stood here.",
    ),
    Builtin::det(
        Database,
        "style_check(+Check)",
        style_check,
        "Turns the warning `singleton` or `discontiguous` on with +, or off with -.",
    ),
    Builtin::det(
        Reads,
        "exists_source(+File)",
        exists_source,
        "File is a source file or a library that can be loaded.",
    ),
    Builtin::control(Pure, "source_file(?File)", source_file, "File has been consulted."),
    Builtin::control(
        Pure,
        "prolog_load_context(?Key, ?Value)",
        load_context,
        "The module, file, source or directory that is being loaded.",
    ),
    Builtin::det(
        Pure,
        "dcg_translate_rule(+Rule, -Clause)",
        translate_rule,
        "Clause is the translation of a grammar rule.",
    ),
    Builtin::det(
        Pure,
        "$translate_body(+Body, ?Before, ?After, -Goal)",
        translate_body,
        "Goal is the translation of a grammar body.",
    ),
    Builtin::det(
        Reads,
        "$find_source(+File, -Source)",
        find_source,
        "Source is library(Module), or file(Path, Status).",
    ),
    Builtin::det(Database, "$begin_load(+Path, +Module)", begin_load, "Starts consulting a file."),
    Builtin::control(
        Database,
        "$load_next(-Item)",
        load_next,
        "Stores clauses, then runs a directive or gives an item to deal with.",
    ),
    Builtin::control(
        Database,
        "$load_expanded(+Term, ?Read)",
        load_expanded,
        "Stores a clause, or runs a directive.",
    ),
    Builtin::det(
        Database,
        "$take_branch",
        |m, _| consult::decide(m).map(|()| true),
        "The condition of an `:- if` holds.",
    ),
    Builtin::det(
        Database,
        "$end_load",
        |m, _| consult::end(m).map(|()| true),
        "Ends consulting the innermost file.",
    ),
    Builtin::det(
        Pure,
        "source_location(-File, -Line)",
        source_location,
        "The term that is being loaded starts on this Line of File.",
    ),
    Builtin::det(
        Database,
        "$enter_module(+Module, +Parent)",
        enter_module,
        "Loads the clauses that follow into Module, which sees Parent unless that is [].",
    ),
    Builtin::det(Pure, "$parent_module(+Module, -Parent)", parent_module, "Module sees Parent."),
    Builtin::det(
        Pure,
        "$has_own(+Module, +Head)",
        has_own,
        "Module itself defines or imports Head.",
    ),
    Builtin::det(Pure, "$load_depth(-Depth)", load_depth, "So many files are being consulted."),
    Builtin::det(
        Output,
        "$goal_failed(+Kind, +Goal)",
        goal_failed,
        "Warns that a directive failed.",
    ),
    Builtin::det(
        Pure,
        "$file_module(+Path, -Module)",
        file_module,
        "The file declares this module.",
    ),
    Builtin::det(Pure, "$exports(+Module, -Items)", exports, "The module's export list."),
    Builtin::det(
        Database,
        "$import(+From, +Into, +Items)",
        import,
        "Makes exported items visible.",
    ),
    Builtin::det(
        Reads,
        "$changed_files(-Files)",
        changed_files,
        "Each Module:Path has changed since it was consulted.",
    ),
];

fn consult_list(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let (module, first) = machine.heap.strip_module(Atom::USER, args[0]);
    let files = if args[1] == Cell::NIL { first } else { machine.heap.pair(first, args[1]) };
    let files = machine.heap.qualified(module, files);
    Ok(Next::Call(machine.heap.term("consult", &[files])))
}

fn declare(machine: &mut Machine, declaration: &str, args: &[Cell]) -> Result<bool> {
    declarations::declare(machine, declaration, Atom::USER, args[0])
}

fn module(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if let Some(load) = machine.parts.loader().loads.open.last().filter(|_| args[0].is_var()) {
        let path = path_of(machine.heap.atoms.text(load.file));
        let name = machine.heap.atom(&name_of(path.file_stem().unwrap_or_default().as_ref()));
        machine.unify(args[0], name);
    }
    let name = machine.heap.expect_atom(machine.heap.resolve(args[0]))?;
    consult::begin_module(machine, name, args[1]).map(|()| true)
}

fn unload(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let file = machine.heap.expect_atom(args[0])?;
    consult::unload(machine, file);
    machine.parts.loader().files.0.shift_remove(&file);
    Ok(true)
}

fn is_encoding(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let name = machine.heap.atoms.text(machine.heap.expect_atom(args[0])?);
    let is_unicode = ["utf", "unicode_"].iter().any(|start| name.to_lowercase().starts_with(start));
    Ok(is_unicode || matches!(name, "text" | "octet" | "default") || legacy_named(name).is_some())
}

fn export(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    for (module, item) in declarations::each_item(&machine.heap, Atom::USER, args[0])? {
        let list = machine.heap.list(&[item]);
        declarations::export(machine, module, list)?;
    }
    Ok(true)
}

fn locate(machine: &mut Machine, file: Cell) -> Result<PathBuf> {
    if let Some(name) = files::name_under("puzzles", &machine.heap, file)? {
        return crate::load::puzzles::locate(&name, file);
    }
    let name = files::path_text(&machine.heap, file)?;
    let beside = machine.parts.loader().loads.open.last().and_then(|load| load.path());
    let Some(found) = files::find(&machine.streams.outside, &name, beside.map(PathBuf::as_path))
    else {
        let folder = beside.and_then(|path| path.parent()).unwrap_or(".".as_ref());
        return Err(match machine.streams.outside.entry(&folder.join(&name)) {
            Ok(entry) if !name.is_empty() && entry.is_folder => {
                files::not_a_program(&name, "a folder")
            }
            Err(why) if host::is_refusal(&why) => {
                Error::permission("open", "source_sink", file).because(why.to_string())
            }
            _ => Error::existence("source_sink", file),
        });
    };
    Ok(machine.outside().real_path(&found))
}

/// Notes that the program needs a file that cannot be had.
fn lacking(machine: &mut Machine, error: Error) -> Error {
    machine.parts.loader().loads.lacks_file = true;
    error
}

fn include(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let path = locate(machine, args[0]).map_err(|error| lacking(machine, error))?;
    consult::include(machine, path).map(|()| true)
}

fn style_check(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    for (_, item) in declarations::each_item(&machine.heap, Atom::USER, args[0])? {
        let heap = &machine.heap;
        let change = heap
            .as_compound(item)
            .filter(|change| change.arity == 1)
            .ok_or_else(|| heap.expected("style_check", item))?;
        let style = &mut machine.parts.loader().loads.style;
        let is_allowed = match heap.atoms.text(heap.expect_atom(heap.arg(change, 0))?) {
            "singleton" => &mut style.allows_singletons,
            "discontiguous" => &mut style.allows_discontiguous,
            // SWI-Prolog's other checks, which Hornbook does not make.
            name @ ("no_effect" | "var_branches" | "charset" | "atom" | "dollar" | "string") => {
                if change.name == Atom::PLUS {
                    let subject = format!("style_check(+{name})");
                    crate::load::no_effect::note_no_effect(machine, subject);
                }
                continue;
            }
            _ => return Err(Error::domain("style_name", heap.arg(change, 0))),
        };
        match change.name {
            Atom::PLUS | Atom::MINUS => *is_allowed = change.name == Atom::MINUS,
            _ => return Ok(!*is_allowed),
        }
    }
    Ok(true)
}

fn exists_source(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(match files::library_name(&machine.heap, args[0])? {
        Some(name) => libraries::load_named(machine, &name)?.is_some(),
        None => locate(machine, args[0]).is_ok(),
    })
}

fn path_atom(machine: &mut Machine, path: &Path) -> Atom {
    machine.heap.atoms.intern(&name_of(path))
}

fn find_source(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let source = if let Some(name) = files::library_name(&machine.heap, args[0])? {
        let module = libraries::load_named(machine, &name)?
            .ok_or_else(|| lacking(machine, Error::existence("source_sink", args[0])))?;
        machine.heap.term("library", &[module.into()])
    } else {
        let path = if args[0] == Atom::USER.into() {
            Atom::USER
        } else {
            let path = locate(machine, args[0]).map_err(|error| lacking(machine, error))?;
            path_atom(machine, &path)
        };
        let is_open = machine.parts.loader().loads.open.iter().any(|load| load.file == path)
            || machine.parts.loader().protected.settled.contains(&path);
        let is_loaded = machine.parts.loader().files.0.contains_key(&path);
        let status = machine.heap.atom(if is_open {
            "open"
        } else if is_loaded {
            "loaded"
        } else {
            "new"
        });
        machine.heap.term("file", &[path.into(), status])
    };
    Ok(machine.unify(args[1], source))
}

fn begin_load(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (mut file, module) =
        (machine.heap.expect_atom(args[0])?, machine.heap.expect_atom(args[1])?);
    let text = if file == Atom::USER {
        // Each visit to the keyboard is a file of its own, so it does not wipe the one before.
        let name = format!("user://{}", machine.parts.loader().files.0.len());
        file = machine.heap.atoms.intern(&name);
        Text::Keyboard
    } else {
        let given = machine.parts.loader().loads.given.take();
        given.map_or_else(|| Text::File(path_of(machine.heap.atoms.text(file))), Text::Given)
    };
    consult::begin(machine, file, module, text).map(|()| true)
}

fn load_next(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let item = match consult::advance(machine)? {
        Item::Directive(clause) => {
            let ran = machine.heap.atom("ran");
            machine.unify(args[0], ran);
            return machine.call_clause(&clause, Cell::NIL);
        }
        Item::Condition(goal) => machine.heap.term("condition", &[goal]),
        Item::Unexpanded(term) => machine.heap.term("unexpanded", &[term]),
        Item::End => Atom::END_OF_FILE.into(),
    };
    Ok(machine.unify(args[0], item).into())
}

fn load_expanded(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    storing::add_expanded(machine, args[0], Some(args[1]).filter(|read| !read.is_var()))?
        .map_or(Ok(Next::Succeed), |clause| machine.call_clause(&clause, Cell::NIL))
}

fn source_location(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let load = machine.parts.loader().loads.open.last();
    let Some((load, place)) = load.and_then(|load| load.place.as_ref().map(|at| (load, at))) else {
        return Ok(false);
    };
    let (file, path, line) = (load.file, load.path().cloned(), place.start().0);
    let file = path.map_or(file, |path| path_atom(machine, &path));
    Ok(machine.unify(args[0], file.into()) && machine.unify(args[1], Cell::size(line)))
}

fn enter_module(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (name, parent) = (machine.heap.expect_atom(args[0])?, machine.heap.expect_atom(args[1])?);
    if parent != Atom::NIL {
        let module = Module { parent: Some(parent), ..Module::default() };
        machine.database.declare_module(&mut machine.heap.atoms, name, module);
    }
    consult::switch_module(machine, name).map(|()| true)
}

fn parent_module(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let parent = machine.database.module(machine.heap.expect_atom(args[0])?).parent;
    Ok(parent.is_some_and(|parent| machine.unify(args[1], parent.into())))
}

fn has_own(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (module, head) =
        (machine.heap.expect_atom(args[0])?, machine.heap.expect_callable(args[1])?);
    Ok(machine.database.find_defined(module, head.functor()).is_some())
}

fn load_depth(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let depth = machine.parts.loader().loads.open.len();
    Ok(machine.unify(args[0], Cell::size(depth)))
}

fn goal_failed(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let warning = match machine.heap.atom_text(args[0]).unwrap_or_default() {
        "directive" => advice::failed_directive(machine),
        kind => advice::failed_goal(machine, kind, args[1]),
    };
    report(machine, warning).map(|()| true)
}

fn source_file(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let files: Vec<Cell> = machine.parts.loader().files.0.keys().map(|&file| file.into()).collect();
    machine.unify_each(args[0], &files)
}

fn load_context(machine: &mut Machine, args: &[Cell]) -> Result<Next> {
    let Some(load) = machine.parts.loader().loads.open.last() else { return Ok(Next::Fail) };
    let (mut entries, path) =
        (vec![("module", load.module), ("source", load.file)], load.path().cloned());
    entries.push(("dialect", machine.heap.atoms.intern("swi")));
    if let Some(path) = path {
        entries.push(("file", path_atom(machine, &path)));
        entries.extend(path.parent().map(|folder| ("directory", path_atom(machine, folder))));
    }
    let heap = &mut machine.heap;
    let pair = |(key, value): (&str, Atom)| {
        let key = heap.atom(key);
        heap.pair(key, value.into())
    };
    let values: Vec<Cell> = entries.into_iter().map(pair).collect();
    let pattern = machine.heap.pair(args[0], args[1]);
    machine.unify_each(pattern, &values)
}

fn file_module(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let file = machine.parts.loader().files.0.get(&machine.heap.expect_atom(args[0])?);
    Ok(file
        .and_then(|file| file.module)
        .is_some_and(|module| machine.unify(args[1], module.into())))
}

fn exports(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let items = declarations::exports(machine, machine.heap.expect_atom(args[0])?);
    let list = machine.heap.list(&items);
    Ok(machine.unify(args[1], list))
}

fn import(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let heap = &machine.heap;
    let (from, into, items) =
        (heap.expect_atom(args[0])?, heap.expect_atom(args[1])?, heap.expect_list(args[2])?);
    // What is built in is visible already.
    if from != Atom::SYSTEM {
        declarations::import(machine, from, into, &items)?;
    }
    Ok(true)
}

fn changed_files(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let changed = machine
        .parts
        .loader()
        .files
        .0
        .iter()
        .filter(|(_, file)| file.has_changed(&machine.streams));
    let files: Vec<Cell> = changed
        .map(|(&path, file)| {
            machine.heap.qualified(file.context.unwrap_or(Atom::USER), path.into())
        })
        .collect();
    let list = machine.heap.list(&files);
    Ok(machine.unify(args[0], list))
}

fn translate_rule(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if machine.heap.matches::<2>(args[0], Atom::GRAMMAR_ARROW).is_none() {
        return Ok(false);
    }
    let clause = grammar::translate_rule(&mut machine.heap, args[0], None)?;
    Ok(machine.unify(args[1], clause))
}

fn translate_body(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let goal = grammar::translate_body(&mut machine.heap, args[0], args[1], args[2])?;
    Ok(machine.unify(args[3], goal))
}
