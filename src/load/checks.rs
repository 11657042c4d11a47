//! Warnings about a clause that loads, but is probably not what was meant.

use super::clauses::Layout;
use super::is_protected;
use super::near_names::nearest;
use crate::compile::is_control;
use crate::diagnostic::Diagnostic;
use crate::source::{Place, Span};
use crate::term::{Atom, Cell, Functor, Heap};

/// Variables that appear once, unless their name says that this is intended.
pub fn singletons(layout: &Layout) -> Option<Diagnostic> {
    let singles: Vec<_> = layout
        .variables
        .iter()
        .filter(|named| named.occurrences == 1 && !named.name.starts_with('_'))
        .collect();
    let names: Vec<&str> = singles.iter().map(|named| named.name.as_str()).collect();
    let (first, plural) = (names.first()?, if names.len() > 1 { "s" } else { "" });
    let warning = Diagnostic::warning(
        "singleton",
        format!("Singleton variable{plural}: {}", names.join(", ")),
    )
    .with_help(format!(
        "Check the spelling. If the value does not matter, write `_` or `_{first}`."
    ));
    let others = || {
        layout
            .variables
            .iter()
            .map(|named| named.name.as_str())
            .filter(|name| !name.starts_with('_'))
    };
    // Of two singletons, the later is the likelier slip.
    let slip = singles
        .iter()
        .rev()
        .take(8)
        .find_map(|&single| Some((single, nearest(&single.name, others())?)));
    if let Some((single, meant)) = slip {
        let warning = warning.with_help(format!(
            "Did you mean {meant}? {} is another variable, since its spelling differs.",
            single.name
        ));
        return Some(
            warning.at(Place::new(&layout.place.source, single.span), "appears only here"),
        );
    }
    let is_fact = !layout.place.source.text[layout.place.span.range()].contains(['-', '[']);
    let is_name = first.len() > 2 && first.chars().skip(1).all(char::is_lowercase);
    let warning = if is_fact && is_name {
        warning.with_help(format!(
            "With its capital letter, {first} is a variable and matches anything. For a name, write {} or '{first}'. If any value will do, write `_`.",
            first.to_lowercase()
        ))
    } else {
        warning
    };
    let place = |span| Place::new(&layout.place.source, span);
    Some(
        singles
            .iter()
            .take(8)
            .fold(warning, |warning, named| warning.at(place(named.span), "appears only here")),
    )
}

/// `N is N - 1`, which tries to change a variable and so can only fail.
pub fn reassignment(heap: &Heap, clause: Cell, layout: &Layout) -> Option<Diagnostic> {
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
            let name = &named.name;
            let warning = Diagnostic::warning(
                "reassignment",
                format!("This goal always fails: {name} cannot be changed once it has a value"),
            );
            let help = format!(
                "Give the result a new variable, such as {name}1, and use that from here on."
            );
            return Some(
                warning
                    .at(layout.place_of(slot), format!("{name} is on both sides"))
                    .with_help(help),
            );
        }
    }
    None
}

/// Goals where a clause should start: the end of a rule that was cut in two.
pub fn stray_goals(
    heap: &Heap,
    term: Cell,
    place: &Place,
    previous: Option<&Place>,
) -> Option<Diagnostic> {
    let previous = previous.filter(|previous| previous.source == place.source)?;
    let is_indented_built_in = || {
        let is_built_in = |it: Functor| it.name != Atom::COLON && is_protected(&heap.atoms, it);
        place.source.text[..place.span.start as usize].ends_with([' ', '\t'])
            && heap.as_callable(term).is_some_and(|goal| is_built_in(goal.functor()))
            && place.line_and_column().1 > previous.line_and_column().1
    };
    let text = &previous.source.text;
    let is_rule = || text[previous.span.range()].find(":-").is_some_and(|at| at > 0);
    if !((heap.matches::<2>(term, Atom::COMMA).is_some() || is_indented_built_in()) && is_rule()) {
        return None;
    }
    let from = previous.span.end as usize - usize::from(text[previous.span.range()].ends_with('.'));
    let stop = from + text[from..].find('.')?;
    let error = Diagnostic::error(
        "stray_goals",
        "This full stop ends the rule, and the goals after it belong to no clause",
    );
    let error = error
        .at(Place::new(&place.source, Span::new(stop, stop + 1)), "the rule ends here")
        .at(place.clone(), "these are left over");
    Some(error.with_help("Write a comma to go on with the rule."))
}

pub fn discontiguous(name: &str, place: Place, earlier: Option<Place>) -> Diagnostic {
    Diagnostic::warning("discontiguous", format!("The clauses of {name} are not together"))
        .at(place, "this clause")
        .at(earlier, "the clause before it")
        .with_help(format!(
            "Move them together, or declare `:- discontiguous {name}.` All of them are loaded."
        ))
}

pub fn redefinition(name: &str, place: Place, earlier: Option<&Place>) -> Diagnostic {
    let Some(earlier) = earlier else {
        let message = format!("This replaces the clauses of {name} that were asserted");
        return Diagnostic::warning("redefinition", message)
            .at(place, "defined again here")
            .with_help(format!("To keep both, declare `:- dynamic {name}.` first."));
    };
    Diagnostic::warning(
        "redefinition",
        format!("This replaces the definition of {name} at {}", earlier.file_and_line()),
    )
    .at(place, "defined again here")
    .with_help(format!(
        "To keep the clauses of both files, declare `:- multifile {name}.` in each."
    ))
}

/// A list stands for the clauses in it, but one of plain names was probably meant to load them.
pub fn list_of_files(heap: &Heap, term: Cell, place: &Place) -> Option<Diagnostic> {
    heap.as_pair(term)?;
    heap.elements(term).all(|element| heap.atom_text(element).is_some()).then(|| {
        Diagnostic::warning("list_clause", "This list is taken as facts, and loads nothing")
            .at(place.clone(), "a clause")
            .with_help("To load files, start the line with `:-`.")
    })
}
