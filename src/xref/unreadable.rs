//! Guesses at the predicates in a clause with a syntax error, as the one being typed usually has.

use super::Usage;
use super::walk::Walk;
use super::written::is_name;
use crate::syntax::{Highlight, read_whole};
use crate::term::Functor;

impl Walk<'_> {
    pub fn unreadable(&mut self) {
        let (written, passage) = (self.written, self.passage);
        let words = &written.words;
        let is_grammar_rule = words.iter().any(|word| word.text == "-->");
        let is_rule = words.iter().any(|word| word.is_neck());
        for (at, word) in words.iter().enumerate() {
            if !is_name(word) || word.kind == Highlight::Symbol {
                continue;
            }
            let read = read_whole(&mut self.machine.heap, &passage.syntax, word.text);
            let Some(name) = read.ok().and_then(|read| read.term.as_atom()) else { continue };
            let opens = words.get(at + 1).is_some_and(|it| it.text == "(" && word.touches(it));
            let (arity, is_whole) = match opens {
                true => (written.items(at + 1).len(), written.is_closed(at + 1)),
                false => (0, true),
            };
            let is_goal = word.depth == 0 && is_whole;
            let added = if is_goal && is_grammar_rule { 2 } else { 0 };
            let functor = Functor::new(name, arity + added);
            let usage = if at == 0 && is_goal && (opens || is_rule) {
                Usage::Head
            } else if (is_goal || (opens && is_whole))
                && self.found.names.is_known(self.machine, passage.module, functor)
            {
                Usage::Reference
            } else {
                Usage::Unclear
            };
            let meaning = self.mention(Some((word.span, false)), passage.module, functor, usage);
            if usage == Usage::Head && added > 0 {
                self.found.names.mark_grammar_rule(meaning.predicate);
            }
        }
    }
}
