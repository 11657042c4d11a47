//! Warnings that need the whole program: goals that will raise an error if they are reached.
//!
//! A program can add predicates as it runs, so each check keeps quiet if it might.

use rustc_hash::FxHashSet;

use super::survey::{self, Call};
use crate::arithmetic::function_named;
use crate::builtins::{atom_for_variable, is_arithmetic, unbound_variable, unknown_procedure_help};
use crate::compile::is_control;
use crate::diagnostic::Diagnostic;
use crate::engine::Effect::*;
use crate::engine::{ActiveGoal, Builtin, Machine, State};
use crate::load::libraries::{self, Visibility};
use crate::load::progress::Loads;
use crate::load::reports::{indicator_text, report};
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Output,
        "check",
        check,
        "Warns of the goals in the loaded files that will raise an error.",
    ),
    Builtin::det(
        Output,
        "list_undefined",
        list_undefined,
        "Warns of each predicate that is called and not defined.",
    ),
];

const ADDING: [&str; 3] = ["assert", "asserta", "assertz"];

/// With one of these in a rule, a goal may be defined later, or be there to be read and not run.
const OPEN_ENDED: [&str; 9] = [
    "consult",
    "reconsult",
    "ensure_loaded",
    "load_files",
    "use_module",
    "[|]",
    "clause",
    "unknown",
    "compile_aux_clauses",
];

fn list_undefined(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    undefined_predicates(machine).into_iter().try_for_each(|it| report(machine, it)).map(|()| true)
}

fn check(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    list_undefined(machine, args)?;
    doomed_goals(machine).into_iter().try_for_each(|it| report(machine, it)).map(|()| true)
}

/// Whether a query loads a file or adds a clause, and so may supply what the program lacks.
pub fn may_define(heap: &Heap, query: Cell) -> bool {
    let mut goals = vec![query];
    while let Some(goal) = goals.pop() {
        match heap.as_compound(goal) {
            Some(_) if heap.as_pair(goal).is_some() => return true,
            Some(construct) if is_control(construct.functor()) => {
                goals.extend(heap.args(construct))
            }
            _ => {}
        }
    }
    let defines =
        |part| heap.as_compound(part).is_some_and(|it| is_loading(&heap.atoms, it.functor()));
    heap.contains(query, defines)
}

fn is_loading(atoms: &Atoms, functor: Functor) -> bool {
    let name = atoms.text(functor.name);
    (ADDING.contains(&name) || OPEN_ENDED[..5].contains(&name)) && functor.arity <= 2
}

fn is_defined(machine: &mut Machine, module: Atom, functor: Functor) -> bool {
    let database = &machine.database;
    let mut modules = [module, Atom::USER].into_iter().chain(database.module(module).parent);
    modules.any(|module| database.find_defined(module, functor).is_some())
        || database.find_builtin(&machine.heap.atoms, functor).is_some()
        || libraries::exporter(machine, functor, |kind| kind != Visibility::Imported).is_some()
}

/// The predicate whose clauses a goal such as `assertz/1` changes, if the goal names it.
fn changed_by(call: &Call) -> Option<Functor> {
    let (terms, goal) = (&call.stored.clause.term, call.goal());
    let clause = terms.args(goal).next()?;
    let head = terms.matches(clause, Atom::NECK).map_or(clause, |[head, _]| head);
    Some(terms.as_callable(head)?.functor()).filter(|head| head.name != Atom::COLON)
}

/// Whether a goal may define predicates whose names are nowhere in the program.
fn is_open_ended(machine: &Machine, call: &Call) -> bool {
    let name = machine.heap.atoms.text(call.functor.name);
    let is_directive = machine.heap.atoms.text(call.stored.clause.parts().0.name) == "$goal";
    let is_own = machine.database.find_defined(call.stored.clause.module, call.functor);
    let is_own = is_own.is_some_and(|id| machine.database[id].module == call.stored.clause.module);
    !is_own
        && ((OPEN_ENDED.contains(&name) && !is_directive)
            || (ADDING.contains(&name) && changed_by(call).is_none()))
}

/// One warning for each predicate that is called and never defined, at its first call.
pub fn undefined_predicates(machine: &mut Machine) -> Vec<Diagnostic> {
    let calls = survey::calls(machine);
    let mut seen = FxHashSet::default();
    let mut undefined: Vec<&Call> = calls
        .iter()
        .filter(|call| seen.insert((call.stored.clause.module, call.functor)))
        .collect();
    undefined.retain(|call| !is_defined(machine, call.stored.clause.module, call.functor));
    if undefined.is_empty()
        || machine.unknown == crate::engine::Unknown::Fail
        || calls.iter().any(|call| is_open_ended(machine, call))
    {
        return Vec::new();
    }
    let data = survey::data(machine, &calls);
    // A goal inside one that is not surveyed, such as `catch/3`, counts as data.
    if data.iter().any(|&functor| is_loading(&machine.heap.atoms, functor)) {
        return Vec::new();
    }
    undefined.retain(|call| {
        !data.contains(&call.functor) && !data.contains(&Functor::new(call.functor.name, 0))
    });
    let warn = |call: &Call| {
        let message =
            format!("{} is called, but not defined", indicator_text(machine, call.functor));
        let mut warning = Diagnostic::warning("undefined", message).at(call.place(), "called here");
        warning.help = unknown_procedure_help(machine, call.functor);
        warning
    };
    undefined.into_iter().map(warn).collect()
}

/// The loads that there had been at the last check, and what has been warned of.
#[derive(Default)]
struct Checked {
    loads: usize,
    warnings: FxHashSet<String>,
}

impl State for Checked {}

/// Warns of the undefined predicates, if a file has been loaded since the last time.
pub fn check_new_loads(machine: &mut Machine) {
    let loads = machine.states.get::<Loads>();
    let (count, had_errors) = (loads.count, std::mem::take(&mut loads.had_errors));
    // A clause that could not be loaded may be the one that is missing.
    if std::mem::replace(&mut machine.states.get::<Checked>().loads, count) == count || had_errors {
        return;
    }
    let warnings = undefined_predicates(machine);
    let messages = warnings.iter().map(|warning| warning.message.clone()).collect();
    let known = std::mem::replace(&mut machine.states.get::<Checked>().warnings, messages);
    // They are not counted, so that `--on-warning` gives the status that SWI-Prolog would.
    for warning in warnings.into_iter().filter(|warning| !known.contains(&warning.message)) {
        machine.streams.report(warning);
    }
}

/// The goals that change a predicate that is not dynamic, or do arithmetic on what has no value.
pub fn doomed_goals(machine: &mut Machine) -> Vec<Diagnostic> {
    let calls = survey::calls(machine);
    let data = survey::data(machine, &calls);
    let mut reported = FxHashSet::default();
    let mut found = Vec::new();
    for call in calls.iter().filter(|call| call.goal().functor() == call.functor) {
        let name = machine.heap.atoms.text(call.functor.name);
        if is_arithmetic(name) && call.functor.arity == 2 {
            found.extend(doomed_arithmetic(machine, call));
        } else if (ADDING.contains(&name) || matches!(name, "retract" | "retractall"))
            && let Some(changed) = changed_by(call)
            && let Some(id) = machine.database.find_defined(call.stored.clause.module, changed)
            && !machine.database[id].is_dynamic
            && machine.database[id].clause_count() > 0
            // `dynamic/1` or `abolish/1` may be called on it first.
            && !data.contains(&Functor::new(changed.name, 0))
            && reported.insert(id)
        {
            let name = indicator_text(machine, changed);
            let warning =
                Diagnostic::warning("static", format!("{name} is changed, but is not dynamic"));
            let help = format!("Declare `:- dynamic {name}.` before its clauses.");
            found.push(warning.at(call.place(), "changed here").with_help(help));
        }
    }
    found
}

fn doomed_arithmetic(machine: &mut Machine, call: &Call) -> Option<Diagnostic> {
    let (terms, origin, place) = (&call.stored.clause.term, call.origin(), call.place());
    let head = call.stored.clause.parts().0.functor();
    let active =
        ActiveGoal { place: place.clone(), goal: call.functor, head, clause: origin.place.clone() };
    let is_new = |part: Cell| {
        let first = origin.variables.iter().find(|&&(slot, _)| terms.at(slot as usize) == part);
        first.is_some_and(|(_, span)| {
            span.start >= place.span.start && place.span != origin.place.span
        })
    };
    let operands: Vec<Cell> =
        terms.args(call.goal()).skip(usize::from(call.functor.name == Atom::IS)).collect();
    let mut help = None;
    for &operand in &operands {
        terms.contains(operand, |part| {
            let word = part.as_atom().map(|atom| machine.heap.atoms.text(atom));
            help = help.take().or_else(|| {
                atom_for_variable(&active, word.filter(|word| function_named(word, 0).is_none())?)
            });
            false
        });
    }
    let has_new = operands.iter().any(|&operand| terms.contains(operand, is_new));
    let help = help.or_else(|| has_new.then(|| unbound_variable(machine, &active))?)?;
    let warning = Diagnostic::warning("arithmetic", "This arithmetic will raise an error");
    Some(warning.at(place, "evaluated here").with_help(help))
}
