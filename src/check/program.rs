//! Checks that need the whole program: goals that will raise an error if they are reached.
//!
//! A program can add predicates as it runs, so each check keeps quiet if it might.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::arithmetic::{is_arithmetic, variable_like};
use super::calls::{self, Call};
use super::{Finding, modes, unbound};
use crate::arithmetic::function_named;
use crate::compile::is_control;
use crate::engine::{ActiveGoal, Machine};
use crate::load::libraries::{self, Visibility};
use crate::source::Place;
use crate::syntax::{Highlight, Word, highlight, words};
use crate::term::{Atom, Atoms, Cell, Functor, Heap};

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

/// Whether one of the program's goals adds clauses to this predicate.
pub fn is_asserted(machine: &mut Machine, functor: Functor) -> bool {
    let calls = calls::calls(machine);
    let adds = |call: &&Call| ADDING.contains(&machine.heap.atoms.text(call.functor.name));
    calls.iter().filter(adds).any(|call| changed_by(call) == Some(functor))
}

/// An unnamed variable in the one goal of a bagof/3 or setof/3 whose clause can show only the bag.
fn free_variable(machine: &Machine, call: &Call) -> Option<Finding> {
    let name = ["bagof", "setof"]
        .into_iter()
        .find(|&it| it == machine.heap.atoms.text(call.functor.name))?;
    let (terms, goal) = (&call.stored.clause.term, call.goal());
    let search = terms.as_compound(terms.args(goal).nth(1).filter(|_| goal.arity == 3)?)?;
    let own = machine.database.find_defined(call.stored.clause.module, search.functor());
    let place = call.origin().place_of(goal.first as u32 + 1);
    let is_lone = |word: &Word| {
        word.text == "_"
            || words(&call.origin().place).filter(|it| it.text == word.text).count() == 1
    };
    let unnamed = |word: &Word| word.kind == Highlight::Variable && word.text.starts_with('_');
    let variable = words(&place).filter(unnamed).find(is_lone).filter(|_| own.is_some())?;
    Some(Finding::FreeVariable { variable: place.with(variable.span), name })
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

/// Each predicate that is called and never defined, unless it is `excused`.
fn undefined(machine: &mut Machine, excused: impl Fn(&Atoms, Functor) -> bool) -> Vec<Finding> {
    let calls = calls::calls(machine);
    let mut undefined = IndexMap::<_, Vec<&Call>, FxBuildHasher>::default();
    for call in &calls {
        undefined.entry((call.stored.clause.module, call.functor)).or_default().push(call);
    }
    undefined.retain(|&(module, functor), _| !is_defined(machine, module, functor));
    if undefined.is_empty()
        || machine.flags.unknown == crate::engine::Unknown::Fail
        || calls.iter().any(|call| is_open_ended(machine, call))
    {
        return Vec::new();
    }
    let data = calls::data(machine, &calls);
    // A goal inside one that is not looked into, such as `catch/3`, counts as data.
    if data.iter().any(|&functor| is_loading(&machine.heap.atoms, functor)) {
        return Vec::new();
    }
    undefined.retain(|&(_, functor), _| {
        !data.contains(&functor)
            && !data.contains(&Functor::new(functor.name, 0))
            && !excused(&machine.heap.atoms, functor)
    });
    let finding = |((_, functor), calls): (_, Vec<&Call>)| Finding::Undefined {
        functor,
        calls: calls.into_iter().map(Call::place).collect(),
    };
    undefined.into_iter().map(finding).collect()
}

pub fn undefined_predicates(machine: &mut Machine) -> Vec<Finding> {
    undefined(machine, |_, _| false)
}

/// All that can be found after loading for `--lint`, which goes on whatever errors there were.
pub fn after_declarations(machine: &mut Machine) -> Vec<Finding> {
    let loads = &mut machine.parts.loader().loads;
    // A missing file, or rules of expansion that were not applied, may hold any definition.
    if loads.has_unapplied_rules {
        return Vec::new();
    }
    let (lost, lacks_file) = (std::mem::take(&mut loads.lost), loads.lacks_file);
    let heads: FxHashSet<&str> = lost.iter().flat_map(likely_heads).collect();
    let mut found =
        undefined(machine, |atoms, functor| lacks_file || heads.contains(atoms.text(functor.name)));
    found.extend(doomed_goals(machine));
    let clauses = Vec::from_iter(calls::clauses(machine).cloned());
    found.extend(
        clauses.iter().filter_map(|it| modes::early_call(machine, it)).map(Finding::EarlyCall),
    );
    found.extend(calls::calls(machine).iter().filter_map(|call| free_variable(machine, call)));
    found
}

/// The names that a text which could not be loaded may have defined: the first on each line,
/// unless that line is indented as a body is. An open quote may have swallowed many clauses.
fn likely_heads(lost: &Place) -> impl Iterator<Item = &str> {
    let margin = lost.start().1;
    lost.text().lines().filter_map(move |line| {
        let (_, first) = highlight(line).find(|&(kind, _)| kind != Highlight::Comment)?;
        ((first.start as usize) < margin).then(|| line[first.range()].trim_matches('\''))
    })
}

/// The loads that there had been at the last check, and the predicates that it found undefined.
#[derive(Default)]
pub struct Checked {
    loads: usize,
    undefined: FxHashSet<Functor>,
}

/// The predicates that are newly undefined, if a file has been loaded since the last time.
pub fn after_new_loads(machine: &mut Machine) -> Vec<Finding> {
    let loads = &mut machine.parts.loader().loads;
    let (count, had_errors) = (loads.count, std::mem::take(&mut loads.had_errors));
    // A clause that could not be loaded may be the one that is missing.
    if std::mem::replace(&mut machine.parts.checker().checked.loads, count) == count || had_errors {
        return Vec::new();
    }
    let mut found = undefined_predicates(machine);
    let now = &mut machine.parts.checker().checked.undefined;
    let before = std::mem::take(now);
    found.retain(|finding| {
        let Finding::Undefined { functor, .. } = finding else { return true };
        now.insert(*functor);
        !before.contains(functor)
    });
    found
}

/// The goals that change a predicate that is not dynamic, or do arithmetic on what has no value.
pub fn doomed_goals(machine: &mut Machine) -> Vec<Finding> {
    let calls = calls::calls(machine);
    let data = calls::data(machine, &calls);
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
            found.push(Finding::Static { predicate: id, goal: call.place() });
        }
    }
    found
}

fn doomed_arithmetic(machine: &mut Machine, call: &Call) -> Option<Finding> {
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
    let mut slip = None;
    let mut is_slip = |part: Cell| {
        let atom = part.as_atom().map(|atom| machine.heap.atoms.text(atom));
        let atom = atom.filter(|atom| function_named(atom, 0).is_none());
        slip = atom.and_then(|atom| Some((atom.to_owned(), variable_like(&active, atom)?)));
        slip.is_some()
    };
    if operands.iter().any(|&operand| terms.contains(operand, &mut is_slip)) {
        slip.map(|(atom, variable)| Finding::AtomForVariable { atom, variable, goal: place })
    } else if operands.iter().any(|&operand| terms.contains(operand, is_new)) {
        unbound::find(machine, &active).map(|unbound| Finding::Unbound(unbound, active))
    } else {
        None
    }
}
