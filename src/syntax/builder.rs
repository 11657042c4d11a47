//! The last stage of reading: grouping runs of operators by priority, and building the term.
//!
//! The grammar pushes operands and operators on one stack, and calls the builder when a run,
//! a list or a row of arguments is complete. Terms go straight to the heap, parts first.

use super::error::{Problem, SyntaxError};
use super::operators::{Fixity, Operator};
use crate::source::Span;
use crate::term::{Atom, Cell, Functor, Heap, Tag};

/// A finished term and its text.
#[derive(Clone, Copy)]
pub struct Operand {
    pub term: Cell,
    pub span: Span,
    /// That of the outermost operator, or 0 if there is none outside brackets.
    priority: u16,
}

impl Operand {
    pub fn new(term: Cell, start: u32, end: u32) -> Operand {
        Operand { term, span: Span { start, end }, priority: 0 }
    }
}

#[derive(Clone, Copy)]
enum Item {
    Operand(Operand),
    Operator(Operator, Span),
}

pub struct Builder<'heap> {
    heap: &'heap mut Heap,
    /// The parts of all the terms that are still open.
    items: Vec<Item>,
    /// The two stacks of the shunting yard, which are empty between runs.
    operands: Vec<Operand>,
    waiting: Vec<(Operator, Span)>,
    /// The text of each argument, by the index of its cell.
    pub spans: Vec<(usize, Span)>,
}

impl<'heap> Builder<'heap> {
    pub fn new(heap: &'heap mut Heap) -> Self {
        Builder {
            heap,
            items: Vec::with_capacity(16),
            operands: vec![],
            waiting: vec![],
            spans: Vec::with_capacity(32),
        }
    }

    /// Pushes an operand, and gives its position.
    pub fn push(&mut self, operand: Operand) -> usize {
        self.items.push(Item::Operand(operand));
        self.items.len() - 1
    }

    pub fn push_operator(&mut self, operator: Operator, span: Span) -> usize {
        self.items.push(Item::Operator(operator, span));
        self.items.len() - 1
    }

    /// Turns the run from `first` on into one term, by the shunting-yard method.
    pub fn group(&mut self, first: usize) -> Result<Operand, SyntaxError> {
        if let [Item::Operand(only)] = self.items[first..] {
            self.items.pop();
            return Ok(only);
        }
        for position in first..self.items.len() {
            match self.items[position] {
                Item::Operand(operand) => self.operands.push(operand),
                Item::Operator(operator, span) => {
                    let fixity = operator.specifier.fixity();
                    if fixity != Fixity::Prefix {
                        self.apply_waiting(operator.left_limit())?;
                    }
                    if fixity == Fixity::Postfix {
                        self.apply(operator, span)?;
                    } else {
                        self.waiting.push((operator, span));
                    }
                }
            }
        }
        self.items.truncate(first);
        self.apply_waiting(u16::MAX)?;
        Ok(self.operands.pop().expect("the grammar gives each run an operand"))
    }

    /// Applies the waiting operators whose priority is at most `limit`.
    fn apply_waiting(&mut self, limit: u16) -> Result<(), SyntaxError> {
        while let Some((operator, span)) = self.waiting.pop_if(|(top, _)| top.priority <= limit) {
            self.apply(operator, span)?;
        }
        Ok(())
    }

    fn apply(&mut self, operator: Operator, span: Span) -> Result<(), SyntaxError> {
        let fixity = operator.specifier.fixity();
        let right = self.operands.pop_if(|_| fixity != Fixity::Postfix);
        let left = self.operands.pop_if(|_| fixity != Fixity::Prefix);
        for (operand, limit) in [(left, operator.left_limit()), (right, operator.right_limit())] {
            if let Some(operand) = operand.filter(|operand| operand.priority > limit) {
                return Err(Problem::Clash { operator: span }.at(operand.span));
            }
        }
        let term = match (left, right) {
            (Some(left), Some(right)) => self.structure(operator.name, &[left, right]),
            _ => self.structure(operator.name, left.or(right).as_slice()),
        };
        let span = left.map_or(span, |left| left.span).to(right.map_or(span, |right| right.span));
        self.operands.push(Operand { term, span, priority: operator.priority });
        Ok(())
    }

    fn structure(&mut self, name: Atom, arguments: &[Operand]) -> Cell {
        let term = self.heap.skeleton(Functor::new(name, arguments.len()));
        for (slot, argument) in self.heap.compound_at(term).slots().zip(arguments) {
            self.heap.set(slot, argument.term);
            if term.tag() == Tag::Struct {
                self.spans.push((slot, argument.span));
            }
        }
        term
    }

    /// Takes the operands from `first` on off the stack.
    fn take(items: &mut Vec<Item>, first: usize) -> impl Iterator<Item = Operand> {
        items.drain(first..).filter_map(|item| match item {
            Item::Operand(operand) => Some(operand),
            Item::Operator(..) => None,
        })
    }

    pub fn compound(&mut self, name: Atom, first: Option<usize>, start: u32, end: u32) -> Operand {
        let first = first.unwrap_or(self.items.len());
        let mut arguments = std::mem::take(&mut self.operands);
        arguments.extend(Self::take(&mut self.items, first));
        let term = self.structure(name, &arguments);
        arguments.clear();
        self.operands = arguments;
        Operand::new(term, start, end)
    }

    pub fn curly(&mut self, inner: Operand, start: u32, end: u32) -> Operand {
        Operand::new(self.structure(Atom::CURLY, &[inner]), start, end)
    }

    pub fn list(&mut self, first: usize, tail: Option<Operand>, start: u32, end: u32) -> Operand {
        let elements = Self::take(&mut self.items, first).map(|element| element.term);
        let tail = tail.map_or(Cell::NIL, |tail| tail.term);
        Operand::new(self.heap.list_with_tail(elements, tail), start, end)
    }
}
