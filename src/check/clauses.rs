//! Checks one term as it is loaded.

use super::near_names::nearest;
use super::{Finding, SingletonCause, Singletons};
use crate::compile::is_control;
use crate::load::clauses::Layout;
use crate::load::progress::Style;
use crate::load::single_sided;
use crate::syntax::NamedVariable;
use crate::term::{Atom, Cell, Heap};

/// How many singletons of one clause are compared with its other variables.
const MOST_COMPARED: usize = 8;

pub fn findings(heap: &Heap, term: Cell, layout: &Layout, style: Style) -> [Option<Finding>; 3] {
    let singletons = if style.allows_singletons { None } else { singletons(heap, term, layout) };
    [singletons, reassignment(heap, term, layout), list_of_files(heap, term, layout)]
}

fn singletons(heap: &Heap, term: Cell, layout: &Layout) -> Option<Finding> {
    let named = || layout.variables.iter().filter(|named| !named.name.starts_with('_'));
    let singles: Vec<_> = named().filter(|named| named.occurrences == 1).collect();
    let first = &singles.first()?.name;
    let place = |single: &&NamedVariable| layout.place.with(single.span);
    // Of two singletons, the later is the likelier slip.
    let slip = singles.iter().rev().take(MOST_COMPARED).find_map(|single| {
        let meant = nearest(&single.name, named().map(|other| other.name.as_str()))?;
        Some(SingletonCause::Misspelt { variable: place(single), meant: meant.to_owned() })
    });
    let is_name = first.len() > 2 && first.chars().skip(1).all(char::is_lowercase);
    let cause = slip
        .or_else(|| (is_name && is_plain_fact(heap, term)).then_some(SingletonCause::ProperName));
    let variables = singles.iter().map(place).collect();
    Some(Finding::Singletons(Singletons { variables, clause: layout.place.clone(), cause }))
}

/// Whether a term is a fact with no list or pair in it, as those of a table of data are.
fn is_plain_fact(heap: &Heap, term: Cell) -> bool {
    const SIGNS: [Atom; 6] =
        [Atom::NECK, Atom::GRAMMAR_ARROW, Atom::QUERY, Atom::MINUS, Atom::PAIR, Atom::NIL];
    let has_sign = |part| heap.as_callable(part).is_some_and(|part| SIGNS.contains(&part.name));
    single_sided::as_rule(heap, term).is_none()
        && !heap.contains(term, |part| part == Cell::NIL || has_sign(part))
}

fn reassignment(heap: &Heap, clause: Cell, layout: &Layout) -> Option<Finding> {
    let rule =
        heap.as_compound(clause).filter(|rule| rule.name == Atom::NECK && rule.arity == 2)?;
    let mut pending = vec![rule.first + 1];
    while let Some(slot) = pending.pop() {
        let goal = heap.at(slot);
        pending.extend(
            heap.as_compound(goal)
                .filter(|goal| is_control(goal.functor()))
                .into_iter()
                .flat_map(|goal| goal.slots().rev()),
        );
        let Some([result, value]) = heap.matches(goal, Atom::IS) else { continue };
        let is_step =
            |[old, step]: [Cell; 2]| old == result && step.as_int().is_some_and(|step| step != 0);
        let is_changed = heap.matches(value, Atom::MINUS).is_some_and(is_step)
            || heap
                .matches(value, Atom::PLUS)
                .is_some_and(|[a, b]| is_step([a, b]) || is_step([b, a]));
        if is_changed
            && let Some(named) = layout.variables.iter().find(|named| named.variable == result)
        {
            let (variable, clause) = (named.name.clone(), layout.place.clone());
            return Some(Finding::Reassignment { variable, goal: layout.place_of(slot), clause });
        }
    }
    None
}

/// A list stands for the clauses in it, but one of plain names was probably meant to load them.
fn list_of_files(heap: &Heap, term: Cell, layout: &Layout) -> Option<Finding> {
    heap.as_pair(term)?;
    let are_names = heap.elements(term).all(|element| heap.atom_text(element).is_some());
    are_names.then(|| Finding::ListOfFiles(layout.place.clone()))
}
