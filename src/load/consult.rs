//! Consulting: reads a program clause by clause, and stops for whatever needs Prolog to run.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::clauses::Layout;
use super::mistakes::{self, LoadMistake, raise};
use super::progress::{Branch, Given, Input, Load, current};
use super::storing::{add_term, directive_slot, erase_clauses, first_displaced, restore_order};
use super::{declarations, declarative, files};
use crate::compile::Clause;
use crate::engine::Machine;
use crate::source::{Place, Source, Span};
use crate::syntax::read_term;
use crate::term::{Atom, Cell, Error, Functor, Result};

/// What to read.
pub enum Text {
    File(PathBuf),
    Given(Given),
    Keyboard,
}

/// Something that the Prolog side of the loader must deal with.
pub enum Item {
    /// Run it.
    Directive(Clause),
    /// Run it, and tell [`decide`] whether it succeeded.
    Condition(Cell),
    /// Apply the program's expansion rules, and give the results to [`add_expanded`](super::storing::add_expanded).
    Unexpanded(Cell),
    End,
}

/// How many files may be open within each other. A file that includes itself gets there.
const MAX_NESTING: usize = 200;

/// Starts consulting, and removes the clauses that the file gave before.
pub fn begin(machine: &mut Machine, file: Atom, module: Atom, text: Text) -> Result<()> {
    let from_keyboard = matches!(text, Text::Keyboard);
    let inputs = match text {
        Text::File(path) => vec![Input::new(files::read(machine, &path)?, Some(path))],
        Text::Given(Given { parts, silent }) => {
            let input = |(at, part)| Input { mutes: Some(at < silent), ..Input::new(part, None) };
            parts.into_iter().enumerate().map(input).rev().collect()
        }
        Text::Keyboard => Vec::new(),
    };
    machine.heap.atoms.pin(file);
    machine.heap.atoms.pin(module);
    let displaced = first_displaced(machine, file);
    unload(machine, file);
    machine.parts.loader().files.0.entry(file).or_default().context = Some(module);
    let loads = &mut machine.parts.loader().loads;
    loads.count += usize::from(!from_keyboard);
    loads.open.push(Load {
        file,
        module,
        place: None,
        is_after_rule: false,
        inputs: Vec::new(),
        from_keyboard,
        has_ended: false,
        branches: Vec::new(),
        defined: FxHashMap::default(),
        latest: None,
        displaced,
        outer_settings: (machine.syntax.double_quotes, machine.syntax.back_quotes, loads.style),
        outer_operators: None,
    });
    inputs.into_iter().try_for_each(|input| push_input(machine, input))
}

/// Removes the clauses that a file gave.
pub fn unload(machine: &mut Machine, file: Atom) {
    super::wrappers::forget_wrappers(machine, file);
    let earlier = machine.parts.loader().files.0.get_mut(&file).map(std::mem::take);
    for id in earlier.into_iter().flat_map(|earlier| earlier.predicates) {
        erase_clauses(machine, id, |owner| owner == Some(file));
    }
}

fn push_input(machine: &mut Machine, input: Input) -> Result<()> {
    let load = current(machine)?;
    let (file, text) = (load.file, input.path.clone().map(|path| (path, input.source.clone())));
    load.inputs.push(input);
    machine.parts.loader().files.0[&file].texts.extend(text);
    Ok(())
}

/// Reads another file as if its text stood here.
pub fn include(machine: &mut Machine, path: PathBuf) -> Result<()> {
    let inputs = &current(machine)?.inputs;
    if inputs.len() >= MAX_NESTING {
        return Err(Error::permission("include", "source_sink", &*path.to_string_lossy())
            .because("it includes itself"));
    }
    let source = files::read(machine, &path)?;
    push_input(machine, Input::new(source, Some(path)))
}

/// Makes the rest of the file a module.
pub fn begin_module(machine: &mut Machine, name: Atom, exports: Cell) -> Result<()> {
    if name == Atom::USER || machine.database.module(name).is_library {
        return Err(Error::permission("create", "module", name)
            .because("Hornbook has a module of that name"));
    }
    let operators = machine.syntax.operators.clone();
    let load = current(machine)?;
    load.module = name;
    load.outer_operators.get_or_insert(operators);
    let file = load.file;
    machine.parts.loader().files.0[&file].module = Some(name);
    machine.parts.loader().exports.0.remove(&name);
    declarations::export(machine, name, exports)?;
    let items = declarations::exports(machine, name);
    declarations::import(machine, name, name, &items)
}

/// Has the clauses that follow go into another module.
pub fn switch_module(machine: &mut Machine, name: Atom) -> Result<()> {
    machine.heap.atoms.pin(name);
    current(machine).map(|load| load.module = name)
}

pub fn end(machine: &mut Machine) -> Result<()> {
    let loads = &mut machine.parts.loader().loads;
    let Some(load) = loads.open.pop() else { return Ok(()) };
    (machine.syntax.double_quotes, machine.syntax.back_quotes, loads.style) = load.outer_settings;
    if let Some(operators) = load.outer_operators {
        machine.syntax.operators = operators;
    }
    restore_order(machine, load.file, &load.displaced);
    if load.branches.is_empty() {
        return Ok(());
    }
    raise(machine, LoadMistake::UnendedIf(load.place))
}

/// Stores clauses up to the next thing that it cannot deal with alone. After an error, calling
/// it again goes on with the next clause.
pub fn advance(machine: &mut Machine) -> Result<Item> {
    let top = machine.heap.top();
    machine.parts.loader().loads.passages.follows_directive = true;
    loop {
        machine.check_interrupt()?;
        machine.heap.truncate(top);
        let Some((term, mut layout)) = read_next(machine)? else { return last_item(machine) };
        let place = layout.place.clone();
        let is_rule = machine.heap.matches::<2>(term, Atom::NECK).is_some();
        let load = current(machine)?;
        let is_after_rule = std::mem::replace(&mut load.is_after_rule, is_rule);
        if let Some(rule) = load.place.replace(place.clone()).filter(|_| is_after_rule)
            && mistakes::continues(&machine.heap, &rule, term, &place)
            && !is_skipping(current(machine)?)
            && !has_expansion_rules(machine)?
        {
            machine.parts.loader().loads.note_lost(place.clone());
            raise(machine, LoadMistake::StrayGoals { rule, goals: place })?;
            continue;
        }
        match take_term(machine, term, &mut layout) {
            Ok(None) => {}
            Ok(Some(item)) => return Ok(item),
            Err(error) => {
                machine.parts.loader().loads.note_lost(place.clone());
                return Err(error.at(place));
            }
        }
    }
}

/// Expansion rules get one chance to add clauses at the end of a file.
fn last_item(machine: &mut Machine) -> Result<Item> {
    let Ok(load) = current(machine) else { return Ok(Item::End) };
    let is_due = !std::mem::replace(&mut load.has_ended, true) && has_expansion_rules(machine)?;
    Ok(if is_due { Item::Unexpanded(Atom::END_OF_FILE.into()) } else { Item::End })
}

fn is_skipping(load: &Load) -> bool {
    load.branches.last().is_some_and(|&branch| branch != Branch::Taken)
}

/// The next term that has no syntax error. Those that have one are reported.
fn read_next(machine: &mut Machine) -> Result<Option<(Cell, Layout)>> {
    loop {
        let loads = &mut machine.parts.loader().loads;
        let Some(load) = loads.open.last_mut() else { return Ok(None) };
        let (is_skipping, module) = (is_skipping(load), load.module);
        let Some(input) = load.inputs.last_mut() else {
            let typed = if load.from_keyboard {
                machine.streams.read_user_clause("|: ", "|    ")?
            } else {
                None
            };
            let Some(text) = typed else { return Ok(None) };
            load.inputs.push(Input::new(Source::new("user", text), None));
            continue;
        };
        machine.streams.is_muted = input.mutes.unwrap_or(machine.streams.is_muted);
        match read_term(&mut machine.heap, &machine.syntax, &input.source.text, &mut input.offset) {
            Ok(Some(read)) if read.term != Atom::END_OF_FILE.into() => {
                if loads.only_declares {
                    let place = Place::new(&input.source, read.span);
                    loads.passages.note(place, module, &machine.syntax);
                }
                return Ok(Some((read.term, Layout::of(read, &input.source))));
            }
            Ok(read) => {
                load.from_keyboard &= read.is_none();
                load.inputs.pop();
            }
            Err(_) if is_skipping => {}
            Err(error) => {
                let source = input.source.clone();
                if loads.only_declares {
                    let skipped = Span::new(error.clause.start as usize, input.offset);
                    let lost =
                        loads.passages.without_swallowed(Place::new(&source, skipped), &error);
                    input.offset = lost.span.end as usize;
                    loads.passages.note(lost.clone(), module, &machine.syntax);
                    loads.note_lost(lost);
                }
                raise(machine, LoadMistake::Syntax(error, source))?;
            }
        }
    }
}

fn take_term(machine: &mut Machine, term: Cell, layout: &mut Layout) -> Result<Option<Item>> {
    let directive = directive_slot(machine, term);
    if let Some(goal) = directive.and_then(|slot| machine.heap.as_callable(machine.heap.at(slot))) {
        let (name, test) =
            (machine.heap.atoms.shared_text(goal.name), machine.heap.args(goal).next());
        if matches!((&*name, goal.arity), ("if" | "elif", 1) | ("else" | "endif", 0)) {
            let module = current(machine)?.module;
            let must_test = switch_branch(current(machine)?, &name)?;
            let test = match machine.parts.loader().loads.only_declares {
                true => test.map(|test| declarative::safe_condition(machine, module, test)),
                false => test,
            };
            return Ok(test
                .filter(|_| must_test)
                .map(|test| Item::Condition(machine.heap.qualified(module, test))));
        }
    }
    if is_skipping(current(machine)?) {
        return Ok(None);
    }
    (machine.parts.loader().reviewer.on_term)(machine, term, layout)?;
    if has_expansion_rules(machine)? || machine.heap.skip_list(term).1 == Cell::NIL {
        return Ok(Some(Item::Unexpanded(term)));
    }
    add_term(machine, term, layout).map(|directive| directive.map(Item::Directive))
}

/// Follows `if`, `elif`, `else` or `endif`. Tells whether its condition must be tested.
fn switch_branch(load: &mut Load, directive: &str) -> Result<bool> {
    let before = match directive {
        "if" if is_skipping(load) => Branch::Skipped,
        "if" => Branch::Waiting,
        _ => load.branches.pop().ok_or_else(|| {
            Error::formal("conditional_compilation_error", vec!["no_if".into(), directive.into()])
        })?,
    };
    load.branches.extend(match (directive, before) {
        ("endif", _) => None,
        ("else", Branch::Waiting) => Some(Branch::Taken),
        (_, Branch::Waiting) => Some(Branch::Waiting),
        _ => Some(Branch::Skipped),
    });
    Ok(before == Branch::Waiting)
}

/// Takes the branch whose condition has just succeeded.
pub fn decide(machine: &mut Machine) -> Result<()> {
    current(machine)?.branches.last_mut().into_iter().for_each(|branch| *branch = Branch::Taken);
    Ok(())
}

fn has_rules(machine: &Machine, module: Atom, hook: Atom) -> bool {
    let database = &machine.database;
    let outer = database.module(module).parent.into_iter();
    let modules = outer.chain([module, Atom::USER, Atom::SYSTEM]);
    let mut hooks =
        modules.filter_map(|module| database.find_defined(module, Functor::new(hook, 2)));
    hooks.any(|id| database[id].clause_count() > 0)
}

fn has_expansion_rules(machine: &mut Machine) -> Result<bool> {
    let module = current(machine)?.module;
    let hooks = [Atom::TERM_EXPANSION, Atom::GOAL_EXPANSION];
    let has_any = hooks.iter().any(|&hook| has_rules(machine, module, hook));
    Ok(has_any && !machine.parts.loader().loads.has_unapplied_rules)
}

/// The goal to run for a query, so that the program's `goal_expansion/2` applies to it.
/// A program that is being marked does not get to rewrite its queries.
pub fn expanding(machine: &mut Machine, query: Cell) -> Cell {
    if machine.database.view.is_none() && has_rules(machine, Atom::USER, Atom::GOAL_EXPANSION) {
        machine.heap.term("$call_expanded", &[query])
    } else {
        query
    }
}
