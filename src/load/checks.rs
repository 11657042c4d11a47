//! Warnings about a clause that loads, but is probably not what was meant.

use super::clauses::Layout;
use crate::diagnostic::Diagnostic;
use crate::source::Place;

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
    let place = |span| Place::new(&layout.place.source, span);
    Some(
        singles
            .iter()
            .take(8)
            .fold(warning, |warning, named| warning.at(place(named.span), "appears only here")),
    )
}

pub fn discontiguous(name: &str, place: Place, earlier: Option<Place>) -> Diagnostic {
    Diagnostic::warning("discontiguous", format!("The clauses of {name} are not together"))
        .at(place, "this clause")
        .at(earlier, "is apart from this one")
        .with_help(format!(
            "Move them together, or declare `:- discontiguous {name}.` All of them are loaded."
        ))
}

pub fn redefinition(name: &str, place: Place, earlier: &Place) -> Diagnostic {
    let (line, _) = earlier.line_and_column();
    Diagnostic::warning(
        "redefinition",
        format!("This replaces the definition of {name} at {}:{line}", earlier.source.name),
    )
    .at(place, "defined again here")
    .with_help(format!(
        "To keep the clauses of both files, declare `:- multifile {name}.` in each."
    ))
}
