//! Finds the goals that are written in a way which shows that something else was meant.

use rustc_hash::FxHashSet;

use super::calls::Call;
use super::program::{ADDING, changed_by, is_defined, is_own};
use crate::compile::is_control;
use crate::engine::Machine;
use crate::source::Place;
use crate::syntax::words;
use crate::term::{Atom, Cell, Compound, Functor, Terms};

pub enum Slip {
    /// bagof/3 or setof/3 groups its answers by a variable that nothing outside it mentions.
    FreeVariable { name: &'static str },
    /// `^` in the goal of findall/3.
    Caret,
    /// A list before `in`.
    ListBeforeIn,
    /// A lambda has fewer parameters than the arguments that it is called with.
    ShortLambda { parameters: usize, arguments: usize },
    /// A predicate that only assertz/1 defines is called first.
    NotYetAsserted(Functor),
}

pub fn find(machine: &mut Machine, calls: &[Call]) -> Vec<(Slip, Place)> {
    let mut found = not_yet_asserted(machine, calls);
    // In library(bounds), which has no `ins`, a list before `in` is right.
    let ins = Functor::new(machine.heap.atoms.intern("ins"), 2);
    for call in calls {
        let (terms, goal) = (&call.stored.clause.term, call.goal());
        let argument = |at| terms.as_compound(terms.arg(goal, at)).map(|it| it.name);
        let has_ins = || machine.database.find_defined(call.stored.clause.module, ins).is_some();
        let slip = match (machine.heap.atoms.text(goal.name), goal.arity) {
            ("bagof", 3) => free_variable(machine, call, "bagof"),
            ("setof", 3) => free_variable(machine, call, "setof"),
            ("findall", 3 | 4) if argument(1) == Some(Atom::CARET) => {
                Some((Slip::Caret, call.origin().place_of(goal.first as u32 + 1)))
            }
            ("in", 2) if argument(0) == Some(Atom::PAIR) && has_ins() => {
                Some((Slip::ListBeforeIn, call.place()))
            }
            (">>", 2) => short_lambda(machine, call).map(|slip| (slip, call.place())),
            _ => None,
        };
        found.extend(slip.filter(|_| !is_own(machine, call)));
    }
    found
}

/// The variables from a cell on down, in the arguments that `open` chooses.
fn variables<Slots: IntoIterator<Item = usize>>(
    terms: &Terms,
    slot: usize,
    open: impl Fn(Compound) -> Slots,
) -> Vec<Cell> {
    let (mut pending, mut found) = (vec![slot], Vec::new());
    while let Some(term) = pending.pop().map(|slot| terms.at(slot)) {
        found.extend(term.is_var().then_some(term));
        pending.extend(terms.as_compound(term).into_iter().flat_map(&open));
    }
    found
}

/// Whether a goal is in its clause's body, in the arguments of control constructs that `open` chooses.
fn is_reached(call: &Call, open: impl Fn(Compound) -> usize) -> bool {
    let terms = &call.stored.clause.term;
    let mut pending = vec![terms.compound_at(terms.root()).first + 1];
    while let Some(slot) = pending.pop_if(|slot| *slot != call.slot) {
        let construct = terms.as_compound(terms.at(slot)).filter(|it| is_control(it.functor()));
        pending.extend(construct.into_iter().flat_map(|it| it.slots().take(open(it))));
    }
    !pending.is_empty()
}

fn free_variable(machine: &Machine, call: &Call, name: &'static str) -> Option<(Slip, Place)> {
    let (terms, origin, search) = (&call.stored.clause.term, call.origin(), call.goal().first + 1);
    // Inside findall/3, or in a loop that fails, all the lists are used.
    if !is_reached(call, |it| it.arity) || words(&origin.place).any(|word| word.text == "fail") {
        return None;
    }
    let bindable = |term: Compound| match (machine.heap.atoms.text(term.name), term.arity) {
        ("\\+" | "not" | "forall" | ">>", _) => 0..0,
        ("findall" | "aggregate_all" | "bagof" | "setof" | "^", 2..) => {
            term.first + term.arity - 1..term.first + term.arity
        }
        _ => term.slots(),
    };
    let (mut quantified, mut inner) = (Vec::new(), search);
    while let Some(both) = terms.as_compound(terms.at(inner)).filter(|it| it.name == Atom::CARET) {
        quantified.extend(variables(terms, both.first, Compound::slots));
        inner = both.slots().last()?;
    }
    let elsewhere = variables(terms, 0, |term| term.slots().filter(|&it| it != search));
    let known = FxHashSet::from_iter(elsewhere.into_iter().chain(quantified));
    let free = variables(terms, search, bindable).into_iter().rfind(|it| !known.contains(it))?;
    let named = origin.variables().iter().find(|it| terms.at(it.0 as usize) == free).map(|it| it.1);
    let goal = origin.place_of(search as u32);
    let span = named.or_else(|| Some(words(&goal).find(|word| word.text == "_")?.span))?;
    Some((Slip::FreeVariable { name }, goal.with(span)))
}

fn short_lambda(machine: &mut Machine, call: &Call) -> Option<Slip> {
    let (terms, goal) = (&call.stored.clause.term, call.goal());
    let list =
        terms.matches(terms.arg(goal, 0), Atom::SLASH).map_or(terms.arg(goal, 0), |[_, it]| it);
    let (parameters, arguments) =
        (terms.expect_list(list).ok()?.len(), call.functor.arity as usize - 2);
    let body = terms.as_callable(terms.arg(goal, 1)).filter(|it| it.name != Atom::COLON)?;
    // The arguments that are left over go to the body.
    let extended = Functor::new(body.name, body.arity + arguments.checked_sub(parameters)?);
    (arguments > parameters && !is_defined(machine, call.stored.clause.module, extended))
        .then_some(Slip::ShortLambda { parameters, arguments })
}

/// The calls that every goal which asserts their predicate has to get past.
fn not_yet_asserted(machine: &mut Machine, calls: &[Call]) -> Vec<(Slip, Place)> {
    let mut changes = indexmap::IndexMap::<Functor, Vec<&Call>>::new();
    for call in calls {
        let name = machine.heap.atoms.text(call.functor.name);
        // Either of the last two may make a predicate dynamic.
        if ADDING.contains(&name) || matches!(name, "retractall" | "dynamic") {
            let Some(changed) = changed_by(call).filter(|_| name != "dynamic") else {
                return Vec::new();
            };
            changes.entry(changed).or_default().push(call);
        }
    }
    changes.retain(|&functor, own| !is_defined(machine, own[0].stored.clause.module, functor));
    let guards = |call: &Call, change: &Call| {
        let (terms, head) = (&call.stored.clause.term, call.stored.clause.parts().0);
        let is_always_tried = head.functor() == change.stored.clause.parts().0.functor()
            && terms.args(head).all(Cell::is_var);
        (is_always_tried || call.origin().place == change.origin().place)
            && call.place().span.start < change.place().span.start
            && is_reached(call, |it| if it.name == Atom::COMMA { 2 } else { 1 })
    };
    let first_call = |(functor, own): (Functor, Vec<&Call>)| {
        let is_first =
            |call: &&Call| call.functor == functor && own.iter().all(|it| guards(call, it));
        Some((Slip::NotYetAsserted(functor), calls.iter().find(is_first)?.place()))
    };
    changes.into_iter().filter_map(first_call).collect()
}
