//! Checks that need the whole program: goals that will raise an error if they are reached.
//!
//! A program can add predicates as it runs, so each check keeps quiet if it might.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::arithmetic::{is_arithmetic, variable_like};
use super::calls::{self, Call};
use super::{Finding, modes, slips, unbound};
use crate::arithmetic::function_named;
use crate::compile::is_control;
use crate::engine::{ActiveGoal, Machine};
use crate::load::libraries::{self, Visibility};
use crate::source::Place;
use crate::syntax::{Highlight, highlight};
use crate::term::{Atom, Atoms, Cell, Functor, Heap};

pub(super) const ADDING: [&str; 3] = ["assert", "asserta", "assertz"];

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

pub fn is_defined(machine: &mut Machine, module: Atom, functor: Functor) -> bool {
    let database = &machine.database;
    let mut modules = [module, Atom::USER].into_iter().chain(database.module(module).parent);
    modules.any(|module| database.find_defined(module, functor).is_some())
        || database.find_builtin(&machine.heap.atoms, functor).is_some()
        || libraries::exporter(machine, functor, |kind| kind != Visibility::Imported).is_some()
}

/// The predicate whose clauses a goal such as `assertz/1` changes, if the goal names it.
pub(super) fn changed_by(call: &Call) -> Option<Functor> {
    let (terms, goal) = (&call.stored.clause.term, call.goal());
    let clause = terms.args(goal).next()?;
    let head = terms.matches(clause, Atom::NECK).map_or(clause, |[head, _]| head);
    Some(terms.as_callable(head)?.functor()).filter(|head| head.name != Atom::COLON)
}

/// Whether one of the program's goals may add clauses to this predicate.
pub fn is_asserted(machine: &mut Machine, functor: Functor) -> bool {
    let calls = calls::calls(machine);
    let (data, atoms) = (calls::data(machine, &calls), &machine.heap.atoms);
    let adds = |it: &Functor| ADDING.contains(&atoms.text(it.name));
    let mut changed = calls.iter().filter(|call| adds(&call.functor)).map(changed_by);
    // The clause may be built first, or be asserted inside a goal that is not looked into.
    data.contains(&functor)
        && (changed.any(|it| it.is_none_or(|it| it == functor)) || data.iter().any(adds))
}

/// Whether the program itself defines what a goal calls.
pub(super) fn is_own(machine: &Machine, call: &Call) -> bool {
    let found = machine.database.find_defined(call.stored.clause.module, call.functor);
    found.is_some_and(|id| machine.database[id].module == call.stored.clause.module)
}

/// Whether a goal may define predicates whose names are nowhere in the program.
fn is_open_ended(machine: &Machine, call: &Call) -> bool {
    let name = machine.heap.atoms.text(call.functor.name);
    let is_directive = machine.heap.atoms.text(call.stored.clause.parts().0.name) == "$goal";
    !is_own(machine, call)
        && ((OPEN_ENDED.contains(&name) && !is_directive)
            || (ADDING.contains(&name) && changed_by(call).is_none()))
}

/// Each predicate that is called and never defined, unless it is `excused`.
fn undefined(
    machine: &mut Machine,
    calls: &[Call],
    excused: impl Fn(&Atoms, Functor) -> bool,
) -> Vec<Finding> {
    let mut undefined = IndexMap::<_, Vec<&Call>, FxBuildHasher>::default();
    let mut verdicts = FxHashMap::default();
    for call in calls {
        let name @ (module, functor) = (call.stored.clause.module, call.functor);
        if !*verdicts.entry(name).or_insert_with(|| is_defined(machine, module, functor)) {
            undefined.entry(name).or_default().push(call);
        }
    }
    if undefined.is_empty()
        || machine.flags.unknown == crate::engine::Unknown::Fail
        || calls.iter().any(|call| is_open_ended(machine, call))
    {
        return Vec::new();
    }
    let data = calls::data(machine, calls);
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
    let calls = calls::calls(machine);
    undefined(machine, &calls, |_, _| false)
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
    let calls = calls::calls(machine);
    let mut found =
        undefined(machine, &calls, |atoms, it| lacks_file || heads.contains(atoms.text(it.name)));
    found.extend(doomed_goals(machine));
    found.extend(modes::early_goals(machine).into_iter().map(Finding::Early));
    found.extend(slips::find(machine, &calls).into_iter().map(|(it, at)| Finding::Slip(it, at)));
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

/// The loads that there had been at the last check, and what it found.
#[derive(Default)]
pub struct Checked {
    loads: usize,
    undefined: FxHashSet<Functor>,
    slips: FxHashSet<(String, u32)>,
}

/// The new slips and the predicates that are newly undefined, if a file has been loaded since the last time.
pub fn after_new_loads(machine: &mut Machine) -> Vec<Finding> {
    let loads = &mut machine.parts.loader().loads;
    let (count, had_errors) = (loads.count, std::mem::take(&mut loads.had_errors));
    // A clause that could not be loaded may be the one that is missing.
    if std::mem::replace(&mut machine.parts.checker().checked.loads, count) == count || had_errors {
        return Vec::new();
    }
    let calls = calls::calls(machine);
    let (mut found, slips) =
        (undefined(machine, &calls, |_, _| false), slips::find(machine, &calls));
    let key = |place: &Place| (place.source.name.to_string(), place.span.start);
    let now = slips.iter().map(|(_, place)| key(place)).collect();
    let before = std::mem::replace(&mut machine.parts.checker().checked.slips, now);
    let new = slips.into_iter().filter(|(_, place)| !before.contains(&key(place)));
    found.extend(new.map(|(slip, place)| Finding::Slip(slip, place)));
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
        let first = origin.variables().iter().find(|&&(slot, _)| terms.at(slot as usize) == part);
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
