//! What an editor asks of the index: what is here, where it comes from, and what may come next.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::{Callable, Index, Mention, Usage};
use crate::load::passages::Passage;
use crate::source::{Place, Source, Span};
use crate::syntax::{Highlight, highlight, is_alphanumeric, words};
use crate::term::Atom;

/// What a place in the text is about.
pub enum Subject<'a> {
    Name(&'a Mention),
    /// The occurrence that was asked about, and all in its clause.
    Variable(Place, Vec<Place>),
    File(&'a Path),
}

/// A predicate in the outline of a file.
pub struct Outlined<'a> {
    /// Its first head, or else its declaration.
    pub first: &'a Mention,
    /// The clauses that stand together from there.
    pub extent: Place,
    /// How many the file has in all.
    pub clauses: usize,
}

/// Whether a cursor `at` is in a place, or just after it.
fn touches(place: &Place, at: &Place) -> bool {
    (place.span.start..=place.span.end).contains(&at.span.start) && place.name() == at.name()
}

impl Index {
    pub fn source(&self, file: &Path) -> Option<&Arc<Source>> {
        self.sources.iter().find(|(path, _)| path == file).map(|(_, source)| source)
    }

    /// The last clause of its file that starts at or before a place.
    fn clause_before(&self, at: &Place) -> Option<&Passage> {
        let is_before = |it: &&Passage| it.place.span.start <= at.span.start;
        self.clauses.iter().filter(is_before).rfind(|it| it.place.name() == at.name())
    }

    pub(super) fn variables(&self, at: &Place) -> Vec<Place> {
        let clause = self.clause_before(at).map(|clause| &clause.place);
        let all = clause.into_iter().flat_map(words).filter(|it| it.kind == Highlight::Variable);
        all.map(|word| at.with(word.span)).collect()
    }

    pub fn subject(&self, at: &Place) -> Option<Subject<'_>> {
        let mut variables = self.variables(at);
        if let Some(own) = variables.iter().find(|it| touches(it, at)).cloned() {
            variables.retain(|it| it.text() == own.text() && (own.text() != "_" || *it == own));
            return Some(Subject::Variable(own, variables));
        }
        let near = self.mentions.iter().filter(|mention| touches(&mention.place, at));
        // Between `name` and `/`, the name is meant.
        let name =
            near.max_by_key(|it| it.place.text().starts_with(|c| is_alphanumeric(c) || c == '\''));
        let link = || self.links.iter().find(|(place, _)| touches(place, at));
        name.map(Subject::Name).or_else(|| Some(Subject::File(&link()?.1)))
    }

    /// Each place where a predicate is defined, declared, called or named.
    pub fn uses(&self, predicate: usize) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(move |it| it.predicate == predicate && it.usage < Usage::Data)
    }

    /// A predicate's first clause in each file, or else its declaration, or else what asserts it.
    pub fn definitions(&self, predicate: usize) -> Vec<&Mention> {
        let best =
            self.uses(predicate).map(|it| it.usage).min().filter(|&it| it < Usage::Reference);
        let mut files = FxHashSet::default();
        let all = self.uses(predicate).filter(|mention| Some(mention.usage) == best);
        all.filter(|mention| files.insert(mention.place.name())).collect()
    }

    /// The predicates that a file defines, in order.
    pub fn outline(&self, file: &str) -> Vec<Outlined<'_>> {
        let own = self.mentions.iter().filter(|it| it.usage <= Usage::Declaration);
        let (mut all, mut latest) = (IndexMap::<usize, Outlined>::new(), None);
        for first in own.filter(|mention| mention.place.name() == file) {
            let clause = &self.clauses[first.clause].place;
            let rest = &clause.source.text[clause.span.end as usize..];
            let stop = u32::from(rest.starts_with('.'));
            let end = clause.span.start + clause.text().trim_end().len() as u32 + stop;
            let extent = clause.with(Span { end: end.max(first.place.span.end), ..clause.span });
            let new = || Outlined { first, extent: extent.clone(), clauses: 0 };
            let entry = all.entry(first.predicate).or_insert_with(new);
            if first.usage == Usage::Head {
                if entry.clauses == 0 {
                    (*entry, latest) = (new(), Some(first.predicate));
                } else if latest == Some(first.predicate) {
                    entry.extent.span.end = end;
                } else {
                    latest = None;
                }
                entry.clauses += 1;
            }
        }
        let mut all = Vec::from_iter(all.into_values());
        all.sort_by_key(|entry| entry.first.place.span.start);
        all
    }

    /// The start of a word that ends at a place, unless that is in a comment or in quotes.
    pub fn word_before(&self, at: &Place) -> Option<Place> {
        let end = at.span.start as usize;
        let start = self.clause_before(at).map_or(0, |clause| clause.place.span.start as usize);
        // A token that goes on past the place takes in one more letter.
        let text = format!("{}a", &at.source.text[start..end]);
        let (kind, span) = highlight(&text).last()?;
        let is_word = matches!(kind, Highlight::Atom | Highlight::Variable);
        is_word.then(|| at.with(Span::new(start + span.start as usize, end)))
    }

    /// The names of the other variables in the clause of a word that is being typed.
    pub fn variables_beside(&self, word: &Place) -> Vec<String> {
        let is_inside = self.clause_before(word).is_some_and(|it| touches(&it.place, word));
        let mut all = if is_inside { self.variables(word) } else { Vec::new() };
        all.retain(|it| it.span.start != word.span.start && it.text() != "_");
        let names: indexmap::IndexSet<_> = all.iter().map(|it| it.text().to_owned()).collect();
        names.into_iter().collect()
    }

    pub(super) fn sees(&self, module: Atom, other: Atom) -> bool {
        other == module || other == Atom::USER || self.parents.contains(&(module, other))
    }

    /// The predicates that a word could be the start of, the program's own first.
    pub fn callable_from(&self, word: &Place) -> Vec<&Callable> {
        let module = self.clause_before(word).map_or(Atom::USER, |clause| clause.module);
        let typed = self
            .mentions
            .iter()
            .find(|it| it.place.span.start == word.span.start && touches(&it.place, word));
        // The head that is being typed would otherwise offer itself.
        let itself = typed.map(|it| it.predicate).filter(|&it| {
            self.uses(it).count() == 1 && typed.is_some_and(|it| it.usage == Usage::Head)
        });
        let mut seen = FxHashSet::default();
        let offered = self.callables.iter().filter(|it| {
            it.name.starts_with(word.text())
                && it.name.starts_with(char::is_alphabetic)
                && it.module.is_none_or(|other| self.sees(module, other))
                && (itself.is_none() || it.own != itself)
                && seen.insert((it.name.clone(), it.arity))
        });
        offered.collect()
    }

    /// The atoms elsewhere in the program that start with a word.
    pub fn atoms_from(&self, word: &Place) -> Vec<&str> {
        let data = self.mentions.iter().filter(|it| {
            it.usage == Usage::Data
                && self.predicates[it.predicate].arity == 0
                && !touches(&it.place, word)
        });
        let names = data.map(|mention| mention.place.text());
        let names: indexmap::IndexSet<_> = names.filter(|it| it.starts_with(word.text())).collect();
        names.into_iter().collect()
    }
}
