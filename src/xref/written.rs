//! A clause as it was written: the text of each of its parts, and the token that names each.

use crate::load::passages::Passage;
use crate::source::Span;
use crate::syntax::{Highlight, Word, read_term, words};
use crate::term::{Atom, Cell, Heap};

/// A term, and its text with any brackets around it.
#[derive(Clone, Copy)]
pub struct Part {
    pub term: Cell,
    pub span: Span,
}

pub struct Written<'a> {
    /// `None` if it has a syntax error.
    pub whole: Option<Part>,
    pub words: Vec<Word<'a>>,
    /// For each word, the position after it, or after the bracket that closes it.
    after: Vec<usize>,
    spans: Vec<(usize, Span)>,
}

pub fn is_name(word: &Word) -> bool {
    matches!(word.kind, Highlight::Atom | Highlight::Functor | Highlight::Symbol)
        || word.text.starts_with('\'')
}

impl<'a> Written<'a> {
    pub fn read(heap: &mut Heap, Passage { place, syntax, .. }: &'a Passage) -> Written<'a> {
        let words = Vec::from_iter(words(place));
        let (mut after, mut open) = (Vec::from_iter(1..=words.len()), Vec::new());
        for (at, word) in words.iter().enumerate() {
            if word.opens() {
                open.push(at);
                after[at] = words.len();
            } else if let Some(opening) = open.pop_if(|_| word.closes()) {
                after[opening] = at + 1;
            }
        }
        // The full stop lies just past a readable passage.
        let (text, span) = (&place.source.text, place.span);
        let alone = format!("{}\n.", &text[span.range()]);
        let read = read_term(heap, syntax, &alone, &mut 0).ok().flatten();
        let whole = read.as_ref().map(|read| Part { term: read.term, span });
        let mut spans = read.map(|read| read.spans).unwrap_or_default();
        for (_, own) in &mut spans {
            *own = Span { start: own.start + span.start, end: own.end + span.start };
        }
        Written { whole, words, after, spans }
    }

    fn position(&self, offset: u32) -> usize {
        self.words.partition_point(|word| word.span.start < offset)
    }

    /// The position of a part's first word that is no round bracket.
    fn core(&self, part: Part) -> usize {
        let first = self.position(part.span.start);
        first + self.words[first..].iter().take_while(|word| word.text == "(").count()
    }

    pub fn is_closed(&self, opening: usize) -> bool {
        let last = &self.words[self.after[opening] - 1];
        last.closes() && last.depth == self.words[opening].depth
    }

    /// The text of each argument or element after the bracket at `opening`.
    pub fn items(&self, opening: usize) -> Vec<Span> {
        let (mut found, mut first, mut at) = (Vec::new(), opening + 1, opening + 1);
        let in_list = self.words[opening].text == "[";
        while let Some(word) = self.words.get(at).filter(|_| at < self.after[opening]) {
            if word.text == "," || word.closes() || (in_list && word.text == "|") {
                found.push(self.words[first].span.to(self.words[at - 1].span));
                first = at + 1;
            }
            at = self.after[at];
        }
        found
    }

    /// The arguments of a structure, or the elements and any tail of a list.
    pub fn inside(&self, heap: &Heap, part: Part) -> Vec<Part> {
        let Some(compound) = heap.as_compound(part.term) else { return Vec::new() };
        if compound.name != Atom::PAIR || compound.arity != 2 {
            let argument = |slot: usize| {
                let at = self.spans.binary_search_by_key(&slot, |&(slot, _)| slot).ok()?;
                Some(Part { term: heap.at(slot), span: self.spans[at].1 })
            };
            return compound.slots().filter_map(argument).collect();
        }
        let (opening, mut rest) = (self.core(part), part.term);
        if self.words.get(opening).is_none_or(|word| word.text != "[") {
            return Vec::new();
        }
        let element = |span: Span| {
            let is_tail = self.words[self.position(span.start) - 1].text == "|";
            let (term, later) = heap.as_pair(rest).filter(|_| !is_tail).unwrap_or((rest, rest));
            rest = later;
            Part { term, span }
        };
        self.items(opening).into_iter().map(element).collect()
    }

    /// The token that names an atom or a structure, and whether it is written as an operator.
    pub fn name(&self, part: Part, arguments: &[Part]) -> Option<(Span, bool)> {
        let word = |at: usize| self.words.get(at).filter(|word| word.span.end <= part.span.end);
        let Some(first) = arguments.first() else {
            return word(self.core(part)).filter(|it| is_name(it)).map(|it| (it.span, false));
        };
        let start = self.position(first.span.start);
        let before = |count: usize| {
            word(start.checked_sub(count)?).filter(|word| word.span.start >= part.span.start)
        };
        let (name, is_operator) = match (before(2), before(1)) {
            (_, Some(prefix)) if !prefix.opens() => (prefix, true),
            (Some(name), Some(open)) if open.text == "(" && !name.opens() => (name, false),
            _ => (word(self.position(first.span.end))?, true),
        };
        is_name(name).then_some((name.span, is_operator))
    }
}
