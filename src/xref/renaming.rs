//! Renames a predicate or a variable, or says why that would change what the program means.

use super::{Index, Mention, Usage};
use crate::source::{Place, composed};
use crate::syntax::is_variable_name;
use crate::syntax::{Highlight, Syntax, highlight, is_alphanumeric, is_symbol_char, read_whole};
use crate::term::Heap;

type Edits = Vec<(Place, String)>;

/// The atom that a text spells, if it is one token.
fn atom_in(text: &str) -> Option<String> {
    let (_, span) = highlight(text).next()?;
    let mut heap = Heap::default();
    let syntax = Syntax::new(&mut heap.atoms);
    let read =
        read_whole(&mut heap, &syntax, text).ok().filter(|_| span.range() == (0..text.len()))?;
    heap.atom_text(read.term).map(str::to_owned)
}

/// A name, with a space on each side where it would run into its neighbour.
fn apart(place: &Place, name: &str) -> String {
    let joins = |one: Option<char>, other: Option<char>| {
        one.zip(other).is_some_and(|(one, other)| {
            let both = |test: fn(char) -> bool| test(one) && test(other);
            both(is_alphanumeric) || both(is_symbol_char) || (other == '\'' && one.is_ascii_digit())
        })
    };
    let (text, range) = (&place.source.text, place.span.range());
    let space = |is_needed| if is_needed { " " } else { "" };
    let before = space(joins(text[..range.start].chars().next_back(), name.chars().next()));
    let after = space(joins(name.chars().next_back(), text[range.end..].chars().next()));
    format!("{before}{name}{after}")
}

impl Index {
    /// `all` are the occurrences of one variable.
    pub fn rename_variable(&self, all: &[Place], new: &str) -> Result<Edits, String> {
        let Some(first) = all.first() else { return Ok(Vec::new()) };
        let name = composed(new);
        if !is_variable_name(&name) {
            return Err(format!(
                "`{new}` is no name for a variable, which starts with a capital letter or `_`."
            ));
        } else if new == "_" && all.len() > 1 {
            return Err("Each `_` is a variable of its own, so the clause would change.".into());
        }
        let is_taken = self.variables(first).iter().any(|other| other.text() == name);
        if is_taken && name != first.text() && new != "_" {
            return Err(format!("This clause already has a variable {new}."));
        }
        Ok(all.iter().map(|place| (place.clone(), new.to_owned())).collect())
    }

    /// Whether a mention is of a predicate that the program may rename.
    pub fn check_renamable(&self, mention: &Mention) -> Result<(), String> {
        let predicate = &self.predicates[mention.predicate];
        let name = predicate.indicator();
        if predicate.is_provided {
            Err(format!("{name} comes with Hornbook, and cannot be renamed."))
        } else if mention.usage >= Usage::Data {
            Err(format!("`{}` is not used as a predicate here.", mention.place.text()))
        } else {
            Ok(())
        }
    }

    /// Renames the predicate of a mention, wherever it is written with the same name.
    pub fn rename_predicate(&self, of: &Mention, new: &str) -> Result<Edits, String> {
        self.check_renamable(of)?;
        let (predicate, text) = (&self.predicates[of.predicate], composed(new));
        let is_word = highlight(new).next().is_some_and(|(kind, _)| kind != Highlight::Bracket);
        let Some(name) = atom_in(&text).filter(|_| is_word) else {
            let quoted = new.replace('\\', "\\\\").replace('\'', "''");
            return Err(format!(
                "A predicate's name starts with a small letter and is one word, or else is in quotes: '{quoted}'."
            ));
        };
        let namesakes = || self.mentions.iter().filter(|it| it.name == of.name);
        if let Some(unclear) = namesakes().find(|it| it.usage == Usage::Unclear) {
            let (place, old) = (unclear.place.file_and_line(), unclear.place.text());
            return Err(format!(
                "First mend the syntax error in the clause at {place}, which has `{old}` in it."
            ));
        }
        let mut all = Vec::from_iter(self.uses(of.predicate).filter(|it| it.name == of.name));
        if *self.texts[&of.name] == name {
            return Ok(Vec::new());
        }
        self.check_free(&name, of, &all)?;
        if all.iter().any(|mention| mention.is_operator) {
            // The operator goes with it, and so do the terms that are written with that.
            let is_other = |it: &&Mention| {
                it.is_operator && self.predicates[it.predicate].arity != predicate.arity
            };
            let is_declared = namesakes().any(|it| it.usage == Usage::Operator);
            if !is_declared || namesakes().any(|it| is_other(&it)) || new.starts_with('\'') {
                return Err(format!(
                    "{} is written as an operator, which `{new}` cannot take over.",
                    predicate.indicator()
                ));
            }
            let is_alike = |it: &Mention| it.usage == Usage::Data && it.predicate == of.predicate;
            all.extend(namesakes().filter(|it| it.usage == Usage::Operator || is_alike(it)));
        }
        Ok(all.iter().map(|it| (it.place.clone(), apart(&it.place, new))).collect())
    }

    /// Whether a name means nothing yet, in the modules of `all` the mentions of a predicate.
    fn check_free(&self, name: &str, of: &Mention, all: &[&Mention]) -> Result<(), String> {
        let predicate = &self.predicates[of.predicate];
        let mut modules = vec![predicate.module];
        for mention in all {
            modules.extend(Some(mention.module).filter(|it| !modules.contains(it)));
        }
        let is_near = |other| {
            modules.iter().any(|&own| self.sees(own, other) || self.parents.contains(&(other, own)))
        };
        let mut namesakes =
            self.callables.iter().filter(|it| &*it.name == name && it.arity == predicate.arity);
        let is_operator = |(&atom, text): (&_, &std::rc::Rc<str>)| {
            &**text == name
                && all.iter().any(|it| self.clauses[it.clause].syntax.operators.is_operator(atom))
        };
        let is_asserted = |it: &Mention| {
            let other = &self.predicates[it.predicate];
            it.usage == Usage::Assertion
                && (&*other.name, other.arity) == (name, predicate.arity)
                && is_near(other.module)
        };
        let taken = namesakes.find(|it| it.module.is_none_or(is_near));
        if taken.is_some_and(|it| it.own.is_none()) {
            Err(format!("{name}/{} comes with Hornbook. Choose another name.", predicate.arity))
        } else if taken.is_some() || self.mentions.iter().any(is_asserted) {
            Err(format!("The program already has {name}/{}.", predicate.arity))
        } else if self.texts.iter().any(is_operator) {
            Err(format!("`{name}` is an operator. Choose another name."))
        } else {
            Ok(())
        }
    }
}
