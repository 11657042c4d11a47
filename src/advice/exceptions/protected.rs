//! Advice for a clause of a predicate that may not be changed.
//!
//! When that predicate is a control construct, the clause has the wrong punctuation.

use super::{Site, functor_of};
use crate::advice::edits::{fix, full_stop, spaced, write};
use crate::advice::quoting::quote;
use crate::advice::{Advice, names};
use crate::diagnostic::Fix;
use crate::engine::Machine;
use crate::load::is_protected;
use crate::source::Place;
use crate::syntax::{Word, words};
use crate::term::{Atom, Cell, Functor};

pub(super) fn advice(machine: &mut Machine, indicator: Cell, site: &Site) -> Advice {
    let name = quote(machine, indicator);
    let functor = functor_of(&machine.heap, indicator);
    let Some(built_in) = functor.filter(|&it| is_protected(&machine.heap.atoms, it)) else {
        let own = functor.and_then(|it| machine.database.find_defined(Atom::USER, it));
        let help = format!(
            "To change it while the program runs, declare `:- dynamic {name}.` before its clauses."
        );
        return Advice::saying(help).offering(own.and_then(|id| names::make_dynamic(machine, id)));
    };
    let advice = Advice::saying(match built_in {
        Functor { name: Atom::COMMA, .. } => "A clause cannot start with goals joined by commas. Is there a full stop where a comma was meant, or the reverse?".to_owned(),
        Functor { name: Atom::SEMICOLON, .. } => "A clause cannot start with goals joined by `;`. End each fact with a full stop, and write `:-` after a rule's head.".to_owned(),
        Functor { name: Atom::COLON, .. } => "Between a rule's head and its body, write `:-`, with no space inside it.".to_owned(),
        Functor { name: Atom::ARROW, .. } => "Between a rule's head and its body, write `:-`. In a grammar rule, write `-->`.".to_owned(),
        _ if machine.syntax.operators.is_operator(built_in.name) => {
            format!("{name} is built in, and cannot be stated as a fact. Use it in the body of a rule.")
        }
        _ => format!("{name} is built in. Give your predicate another name."),
    });
    match &site.place {
        Some(clause) if site.is_loaded_term => advice.offering(punctuation(clause)),
        _ => advice,
    }
}

/// Mends what stands after the first head of a clause.
fn punctuation(clause: &Place) -> Vec<Fix> {
    let outer: Vec<Word> = words(clause).filter(|word| word.depth == 0).collect();
    let neck = outer.iter().position(Word::is_neck);
    let head = &outer[..neck.unwrap_or(outer.len())];
    let is_sign = |word: &Word| matches!(word.text, ":" | ":=" | "->" | "," | ";");
    let Some(at) = head.iter().position(is_sign) else { return Vec::new() };
    let (sign, next) = (head[at], head.get(at + 1));
    let instead = |span, new| write(clause, span, &spaced(clause, span, new));
    let separators = head.iter().filter(|word| matches!(word.text, "," | ";"));
    let stops = separators.map(|word| full_stop(clause, word.span));
    let stops = fix("End each clause with a full stop", clause, stops);
    let fixes = match (sign.text, next) {
        _ if neck.is_some() => [stops, None],
        (":" | ";", Some(dash)) if dash.text == "-" => {
            [instead(sign.span.to(dash.span), ":-"), None]
        }
        (":" | ":=", _) => [instead(sign.span, ":-"), None],
        // The head of a grammar rule is most often a bare name.
        ("->", Some(next)) if at == 1 || next.text == "[" => {
            [instead(sign.span, "-->"), instead(sign.span, ":-")]
        }
        ("->", _) => [instead(sign.span, ":-"), instead(sign.span, "-->")],
        _ => [stops, instead(sign.span, ":-")],
    };
    fixes.into_iter().flatten().collect()
}
