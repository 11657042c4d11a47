//! Writing terms as text, with as few brackets and spaces as still read back the same.
//!
//! What is left to write waits on a stack of tasks, so a term may be of any depth.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::characters::{is_alphanumeric, is_symbol_char, is_variable_name};
use super::operators::{Fixity, Operator};
use super::{Syntax, numbers, quoting};
use crate::host::Alarm;
use crate::term::{Atom, Cell, Compound, Heap, Term};

/// How to write a term. Most fields are the options of `write_term/2`.
#[derive(Clone, Default)]
pub struct WriteOptions {
    pub quoted: bool,
    pub ignore_ops: bool,
    /// Write `'$VAR'(1)` as `B`.
    pub numbervars: bool,
    /// Put a space after each comma.
    pub spaced: bool,
    /// Space the term as `portray_clause/1` does.
    pub portray_clause: bool,
    /// Write `{a}` as `{}(a)`, and quote atoms with letters beyond Latin-1.
    pub canonical: bool,
    /// Write lists as nested `'[|]'/2`.
    pub no_lists: bool,
    /// Write lists as nested `.(Head, Tail)`.
    pub dot_lists: bool,
    /// Between quotes, write a new line or a control character as it is.
    pub no_escapes: bool,
    /// Write `'\u0001'` and not `'\x1\'`. Spaced text always does.
    pub unicode_escapes: bool,
    /// Write `...` for what lies deeper than this, unless it is 0.
    pub max_depth: usize,
    /// The most bytes that [`write_term`] shows. A number by itself is always whole.
    pub crop_at: Option<usize>,
    /// Bracket the term if it could not be an operand of this priority.
    pub priority: Option<u16>,
    /// The text for resolved cells. A compound is written by its name except as the root.
    pub variable_names: FxHashMap<Cell, String>,
}

impl WriteOptions {
    pub fn write() -> WriteOptions {
        WriteOptions { numbervars: true, ..WriteOptions::default() }
    }

    pub fn writeq() -> WriteOptions {
        WriteOptions { quoted: true, ..WriteOptions::write() }
    }
}

/// The name of `'$VAR'(number)`: `A` to `Z`, then `A1` and so on.
pub fn numbered_variable(number: u64) -> String {
    let letter = char::from(b'A' + (number % 26) as u8);
    if number < 26 { letter.to_string() } else { format!("{letter}{}", number / 26) }
}

/// A small term whose parts are shared can have more text than any memory holds.
const MAX_BYTES: usize = crate::term::RUNAWAY_BYTES;
/// The heap cannot hold a term so deep that it leaves more tasks waiting.
const TASKS_PER_CELL: usize = 4;
/// A number of more bits than this takes long to write.
const SLOW_BITS: usize = 1 << 20;

/// When to give up writing.
#[derive(Clone, Copy)]
pub struct Patience<'a> {
    pub bytes: usize,
    pub alarm: Option<&'a Alarm>,
}

/// Appends the text of `term` to `out`, for a person to read. It ends in `...` if it is too long.
pub fn write_term(
    out: &mut String,
    heap: &Heap,
    syntax: &Syntax,
    term: Cell,
    options: &WriteOptions,
) {
    let (start, bytes) = (out.len(), options.crop_at.unwrap_or(MAX_BYTES));
    let patience = Patience { bytes, alarm: None };
    Writer::new(out, heap, syntax, options, patience).write(term, false);
    if out.len() - start > bytes && heap.as_number(term).is_none() {
        out.truncate(out.floor_char_boundary(start + bytes));
        out.push_str("...");
    }
}

/// The whole text of `term`, or nothing if patience runs out.
pub fn whole_text(
    heap: &Heap,
    syntax: &Syntax,
    term: Cell,
    options: &WriteOptions,
    patience: Patience,
) -> Option<String> {
    let mut text = String::new();
    Writer::new(&mut text, heap, syntax, options, patience).write(term, true).then_some(text)
}

/// Where a term stands, as far as that decides how it is written.
#[derive(Clone, Copy)]
struct Position {
    /// The highest priority that needs no brackets.
    limit: u16,
    /// An atom that is an operator needs brackets as an operand.
    is_operand: bool,
    /// In `a xfy b yfx c` the first operator binds first, so a right operand that is the
    /// second needs brackets even at the limit.
    is_right_of_y: bool,
    depth: usize,
}

const ARGUMENT: Position =
    Position { limit: 999, is_operand: false, is_right_of_y: false, depth: 1 };

impl Position {
    fn argument(self) -> Position {
        Position { depth: self.depth + 1, ..ARGUMENT }
    }

    fn left_of(self, operator: Operator) -> Position {
        Position { limit: operator.left_limit(), is_operand: true, ..self.argument() }
    }

    fn right_of(self, operator: Operator) -> Position {
        let limit = operator.right_limit();
        Position { limit, is_right_of_y: limit == operator.priority, ..self.left_of(operator) }
    }

    fn needs_brackets(self, operator: Operator) -> bool {
        operator.priority > self.limit || self.is_right_of_y && operator.left_limit() == self.limit
    }
}

enum Task {
    Term(Cell, Position),
    /// The arguments after the first, by the indexes of their cells, and the closing bracket.
    Arguments(std::ops::Range<usize>, Position),
    /// What follows a list's element, which was written at this position.
    Tail(Cell, Position),
    Infix(Atom),
    Postfix(Atom),
    Close(char),
}

struct Writer<'a> {
    out: &'a mut String,
    /// Where this term starts in `out`.
    start: usize,
    heap: &'a Heap,
    syntax: &'a Syntax,
    options: &'a WriteOptions,
    tasks: Vec<Task>,
    /// The prefix operator that was written last, and the length of `out` after it.
    after_prefix: Option<(Atom, usize)>,
    /// The numbers of the compounds at which a cyclic term is cut open.
    cycles: FxHashMap<Cell, usize>,
    patience: Patience<'a>,
    has_given_up: bool,
}

impl<'a> Writer<'a> {
    fn new(
        out: &'a mut String,
        heap: &'a Heap,
        syntax: &'a Syntax,
        options: &'a WriteOptions,
        patience: Patience<'a>,
    ) -> Writer<'a> {
        Writer {
            start: out.len(),
            out,
            heap,
            syntax,
            options,
            tasks: Vec::new(),
            after_prefix: None,
            cycles: FxHashMap::default(),
            patience,
            has_given_up: false,
        }
    }

    /// Tells whether it wrote all of the term. With `is_all_or_nothing`, it may not even start.
    fn write(mut self, term: Cell, is_all_or_nothing: bool) -> bool {
        let (heap, term) = (self.heap, self.heap.resolve(term));
        let limit = self.options.priority.unwrap_or(1200);
        let place = Position { limit, is_operand: limit < ARGUMENT.limit, ..ARGUMENT };
        if !term.is_compound() || self.options.max_depth > 0 || heap.is_plain_tree(term) {
            self.root(term, place);
        } else if is_all_or_nothing && heap.unshared_size(term) > self.patience.bytes {
            return false;
        } else {
            self.cyclic(term, place);
        }
        !self.has_given_up
    }

    /// Writes a term whose outermost level is spelled out even if it has a name.
    fn root(&mut self, term: Cell, position: Position) {
        match self.heap.as_compound(term) {
            Some(compound) => self.compound(compound, position),
            None => self.term(term, position),
        }
        while let Some(task) = self.tasks.pop() {
            // With a depth to stop at, the left operands of a cyclic term wait here, unwritten.
            if self.out.len() - self.start > self.patience.bytes
                || self.tasks.len() > TASKS_PER_CELL * self.heap.top().max(1 << 20)
                || self.patience.alarm.is_some_and(Alarm::rings)
            {
                self.has_given_up = true;
                return self.tasks.clear();
            }
            match task {
                Task::Term(term, position) => self.term(term, position),
                Task::Arguments(mut slots, position) => match slots.next() {
                    Some(slot) => {
                        self.comma();
                        self.tasks.push(Task::Arguments(slots, position));
                        self.term(self.heap.at(slot), position);
                    }
                    None => self.out.push(')'),
                },
                Task::Tail(tail, position) => self.tail(tail, position),
                Task::Infix(name) => self.infix(name),
                Task::Postfix(name) => drop(self.atom(name)),
                Task::Close(bracket) => self.out.push(bracket),
            }
        }
    }

    /// Writes `@(Skeleton, [S_1=..., ...])`, unless the given names already cut every cycle.
    fn cyclic(&mut self, term: Cell, position: Position) {
        let entries = self.heap.cycle_entries(term, |compound| self.is_named(compound));
        if entries.is_empty() {
            return self.root(term, position);
        }
        self.cycles = entries.iter().copied().zip(1..).collect();
        self.out.push_str("@(");
        if self.cycles.contains_key(&term) {
            self.term(term, ARGUMENT);
        } else {
            self.root(term, ARGUMENT);
        }
        self.comma();
        self.out.push('[');
        for (count, &entry) in entries.iter().enumerate() {
            if count > 0 {
                self.comma();
            }
            self.term(entry, ARGUMENT);
            self.out.push('=');
            self.root(entry, Position { limit: 699, ..ARGUMENT });
        }
        self.out.push_str("])");
    }

    fn is_named(&self, term: Cell) -> bool {
        self.options.variable_names.contains_key(&term) || self.cycles.contains_key(&term)
    }

    fn is_too_deep(&self, depth: usize) -> bool {
        self.options.max_depth > 0 && depth > self.options.max_depth
    }

    fn is_spaced(&self) -> bool {
        self.options.spaced || self.options.portray_clause
    }

    /// Puts a space before a token that starts with `first` if it would run into the last one,
    /// and says whether it did.
    fn separate(&mut self, first: char) -> bool {
        let Some(last) = self.out[self.start..].chars().next_back() else { return false };
        let prefix = self.after_prefix.filter(|&(_, end)| end == self.out.len());
        let joins = is_alphanumeric(last) && is_alphanumeric(first)
            || is_symbol_char(last) && is_symbol_char(first)
            || last == first && matches!(first, '\'' | '"')
            || last.is_ascii_digit() && first == '\''
            || prefix.is_some_and(|(name, _)| {
                matches!(first, '(' | '{') || name == Atom::MINUS && first.is_ascii_digit()
            });
        if joins {
            self.out.push(' ');
        }
        joins
    }

    fn token(&mut self, text: &str) -> bool {
        let separated = text.chars().next().is_some_and(|first| self.separate(first));
        self.out.push_str(text);
        separated
    }

    fn quoted(&mut self, text: &str, quote: char) -> bool {
        let separated = self.separate(quote);
        let unicode_escapes = self.options.unicode_escapes || self.is_spaced();
        if self.options.no_escapes {
            quoting::write_quoted_plainly(self.out, text, quote);
        } else {
            quoting::write_quoted(self.out, text, quote, unicode_escapes);
        }
        separated
    }

    fn atom(&mut self, atom: Atom) -> bool {
        let text = self.heap.atoms.text(atom);
        let is_exotic = || self.options.canonical && text.chars().any(|c| c > '\u{ff}');
        let may_quote = self.options.quoted && !self.heap.atoms.is_symbol(atom);
        if may_quote && (quoting::needs_quotes(text) || is_exotic()) {
            self.quoted(text, '\'')
        } else {
            self.token(text)
        }
    }

    fn comma(&mut self) {
        self.out.push_str(if self.is_spaced() { ", " } else { "," });
    }

    fn infix(&mut self, name: Atom) {
        match name {
            Atom::COMMA => self.comma(),
            Atom::BAR => self.out.push_str(if self.is_spaced() { "| " } else { "|" }),
            // An operator with a space before it looks best with one after it too.
            _ if self.atom(name) => self.out.push(' '),
            _ => {}
        }
    }

    fn open(&mut self, opening: &str, closing: char) {
        self.token(opening);
        self.tasks.push(Task::Close(closing));
    }

    /// Starts to write a resolved term, and leaves tasks for its parts.
    fn term(&mut self, term: Cell, position: Position) {
        if self.is_too_deep(position.depth) {
            self.token("...");
        } else if let Some(name) = self.options.variable_names.get(&term) {
            self.token(name);
        } else if let Some(number) = self.cycles.get(&term) {
            self.token(&format!("S_{number}"));
        } else {
            self.unnamed(term, position);
        }
    }

    fn unnamed(&mut self, term: Cell, position: Position) {
        match self.heap.view(term) {
            Term::Compound(compound) => self.compound(compound, position),
            Term::Var(variable) => {
                self.separate('_');
                let _ = write!(self.out, "_{}", variable.index());
            }
            Term::Int(value) => {
                self.separate(if value < 0 { '-' } else { '0' });
                let _ = write!(self.out, "{value}");
            }
            Term::Atom(atom) => {
                if position.is_operand && self.syntax.operators.is_operator(atom) {
                    self.open("(", ')');
                }
                self.atom(atom);
            }
            Term::String => {
                let text = self.heap.as_string(term).unwrap_or_default();
                let _ = if self.options.quoted { self.quoted(text, '"') } else { self.token(text) };
            }
            Term::Float(_) | Term::Big | Term::Rational => {
                let text = self.heap.as_number(term).and_then(|number| {
                    match self.patience.alarm.filter(|_| number.bits() >= SLOW_BITS) {
                        Some(alarm) => alarm.unless_rung(move || numbers::format_number(&number)),
                        None => Some(numbers::format_number(&number)),
                    }
                });
                self.has_given_up |= text.is_none();
                self.token(&text.unwrap_or_default());
            }
        }
    }

    fn compound(&mut self, compound: Compound, position: Position) {
        let (heap, options, inside) = (self.heap, self.options, position.argument());
        let arg = |index| heap.arg(compound, index);
        match (compound.name, compound.arity) {
            (Atom::PAIR, 2) if !options.no_lists && !options.dot_lists => {
                self.token("[");
                return self.tasks.extend([Task::Tail(arg(1), inside), Task::Term(arg(0), inside)]);
            }
            (Atom::CURLY, 1) if !options.canonical => {
                self.open("{", '}');
                return self.tasks.push(Task::Term(arg(0), Position { limit: 1200, ..inside }));
            }
            (Atom::NUMBERED_VARIABLE, 1) if options.numbervars => {
                if let Some(name) = self.variable_name(arg(0)) {
                    self.token(&name);
                    return;
                }
            }
            _ => {}
        }
        if let Some(operator) = self.operator_of(compound) {
            return self.operation(operator, compound, position);
        }
        if options.dot_lists && (compound.name, compound.arity) == (Atom::PAIR, 2) {
            self.token(".");
        } else {
            self.atom(compound.name);
        }
        self.out.push('(');
        let mut slots = compound.slots();
        let first = slots.next().map(|slot| Task::Term(heap.at(slot), inside));
        self.tasks.push(Task::Arguments(slots, inside));
        self.tasks.extend(first);
    }

    /// What `'$VAR'(argument)` stands for, if it stands for a variable.
    fn variable_name(&self, argument: Cell) -> Option<String> {
        match argument.as_int() {
            Some(number @ 0..) => Some(numbered_variable(number as u64)),
            Some(number) => Some(format!("S_{}", -number)),
            None => self.heap.atom_text(argument).filter(|t| is_variable_name(t)).map(String::from),
        }
    }

    fn operator_of(&self, compound: Compound) -> Option<Operator> {
        let defined = |fixity| self.syntax.operators.get(compound.name, fixity);
        match compound.arity {
            _ if self.options.ignore_ops => None,
            1 => defined(Fixity::Prefix).or_else(|| defined(Fixity::Postfix)),
            // `a.b` would be read as a dict's field.
            2 => defined(Fixity::Infix).filter(|_| self.heap.atoms.text(compound.name) != "."),
            _ => None,
        }
    }

    fn operation(&mut self, operator: Operator, compound: Compound, position: Position) {
        if position.needs_brackets(operator) {
            self.open("(", ')');
        }
        let left = Task::Term(self.heap.arg(compound, 0), position.left_of(operator));
        let last = self.heap.arg(compound, compound.arity - 1);
        let right = Task::Term(last, position.right_of(operator));
        match operator.specifier.fixity() {
            Fixity::Infix => self.tasks.extend([right, Task::Infix(operator.name), left]),
            Fixity::Postfix => self.tasks.extend([Task::Postfix(operator.name), left]),
            Fixity::Prefix => {
                self.atom(operator.name);
                self.after_prefix = Some((operator.name, self.out.len()));
                self.tasks.push(right);
            }
        }
    }

    /// Goes on with a list. Each element counts as one level deeper than the one before it.
    fn tail(&mut self, tail: Cell, previous: Position) {
        let next = previous.argument();
        match self.heap.as_pair(tail) {
            _ if tail == Cell::NIL => self.out.push(']'),
            _ if self.is_too_deep(next.depth) => self.out.push_str("|...]"),
            Some((head, rest)) if !self.is_named(tail) => {
                self.comma();
                self.tasks.push(Task::Tail(rest, next));
                self.term(head, next);
            }
            _ => {
                self.out.push('|');
                self.tasks.extend([Task::Close(']'), Task::Term(tail, next)]);
            }
        }
    }
}
