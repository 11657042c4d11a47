//! A program as trees that remember where each term is written.

use indexmap::IndexMap;

use crate::source::Span;
use crate::syntax::{Highlight, Syntax, highlight, read_term};
use crate::term::{Cell, Heap};

/// A clause with more tokens is left alone. That also bounds every recursion over a [`Node`].
const MOST_TOKENS: usize = 400;

/// Directives that do nothing but declare, so that the rest can be loaded in pieces.
const DECLARATIONS: [&str; 5] = ["use_module", "op", "dynamic", "discontiguous", "set_prolog_flag"];

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Variable,
    Number,
    Atom,
    /// Between double quotes or back quotes.
    Text,
    Compound,
    /// Its arguments are its elements, and then any tail after a `|`.
    List {
        has_tail: bool,
    },
}

pub struct Node {
    pub shape: Shape,
    pub name: String,
    /// With any brackets around it.
    pub span: Span,
    pub name_span: Span,
    pub is_bracketed: bool,
    pub is_operator: bool,
    pub args: Vec<Node>,
}

impl Node {
    pub fn is(&self, name: &str, arity: usize) -> bool {
        self.is_callable() && self.name == name && self.args.len() == arity
    }

    pub fn is_callable(&self) -> bool {
        matches!(self.shape, Shape::Atom | Shape::Compound)
    }

    pub fn is_named_variable(&self) -> bool {
        self.shape == Shape::Variable && self.name != "_"
    }

    pub fn is_constant(&self) -> bool {
        matches!(self.shape, Shape::Atom | Shape::Number)
    }

    /// The two sides of `[First|Rest]`.
    pub fn as_pair(&self) -> Option<(&Node, &Node)> {
        match (self.shape, &self.args[..]) {
            (Shape::List { has_tail: true }, [first, rest]) => Some((first, rest)),
            _ => None,
        }
    }

    /// Itself and all inside it, in the order of the text.
    pub fn all(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            pending.pop().inspect(|&node| pending.extend(node.args.iter().rev()))
        })
    }

    pub fn variables(&self) -> impl Iterator<Item = &Node> {
        self.all().filter(|node| node.is_named_variable())
    }

    pub fn mentions(&self, variable: &str) -> bool {
        self.variables().any(|node| node.name == variable)
    }
}

/// A fact, a rule or a grammar rule.
pub struct Clause {
    pub term: Node,
    /// With its full stop.
    pub span: Span,
    /// Its place among the outline's predicates.
    pub predicate: usize,
}

impl Clause {
    pub fn is_grammar(&self) -> bool {
        self.term.is("-->", 2)
    }

    pub fn body(&self) -> Option<&Node> {
        self.term.args.get(1).filter(|_| self.term.is(":-", 2) || self.is_grammar())
    }

    pub fn head(&self) -> &Node {
        if self.body().is_some() { &self.term.args[0] } else { &self.term }
    }
}

#[derive(Default)]
pub struct Outline {
    pub text: String,
    pub clauses: Vec<Clause>,
    /// The numbers of the clauses of each name and arity.
    pub predicates: IndexMap<(String, usize), Vec<usize>>,
    pub directives: Vec<Node>,
    /// Each stretch up to a full stop, readable or not.
    pub stretches: Vec<Span>,
    /// How often each atom, or name with an arity, is written.
    pub names: IndexMap<(String, usize), usize>,
    /// Whether some stretch is neither among the clauses nor a declaration.
    pub has_others: bool,
}

type Token<'text> = (&'text str, Span);

pub fn tokens(text: &str, within: Span) -> Vec<Token<'_>> {
    let all = highlight(&text[within.range()]).filter(|&(kind, _)| kind != Highlight::Comment);
    let moved = |own: Span| Span { start: within.start + own.start, end: within.start + own.end };
    all.map(|(_, own)| (&text[moved(own).range()], moved(own))).collect()
}

/// Each token's place in the slice, if no bracket is open around it.
fn outermost(tokens: &[Token]) -> Vec<usize> {
    let (mut depth, mut found) = (0, Vec::new());
    for (at, &(token, _)) in tokens.iter().enumerate() {
        depth -= i32::from(matches!(token, ")" | "]" | "}"));
        found.extend((depth == 0).then_some(at));
        depth += i32::from(matches!(token, "(" | "[" | "{"));
    }
    found
}

fn is_enclosed(tokens: &[Token], open: &str) -> bool {
    tokens.len() > 2 && tokens[0].0 == open && outermost(tokens).len() == 2
}

struct Builder<'a> {
    heap: &'a Heap,
    /// The reader's, which has none for the elements of lists.
    spans: &'a [(usize, Span)],
}

impl Builder<'_> {
    fn node(&self, cell: Cell, all: &[Token]) -> Option<Node> {
        let (cell, span, mut inner) =
            (self.heap.resolve(cell), all.first()?.1.to(all.last()?.1), all);
        while is_enclosed(inner, "(") {
            inner = &inner[1..inner.len() - 1];
        }
        let mut node = Node {
            shape: Shape::Text,
            name: inner.iter().map(|token| token.0).collect(),
            span,
            name_span: inner[0].1.to(inner[inner.len() - 1].1),
            is_bracketed: inner.len() < all.len(),
            is_operator: false,
            args: Vec::new(),
        };
        if cell.is_var() {
            node.shape = Shape::Variable;
        } else if self.heap.as_number(cell).is_some() {
            node.shape = Shape::Number;
        } else if inner.len() == 1 && node.name.starts_with(['"', '`']) {
            // It is a text, whatever kind of term the flags have made of it.
        } else if is_enclosed(inner, "[") {
            self.add_elements(&mut node, cell, &inner[1..inner.len() - 1])?;
        } else if self.heap.as_compound(cell).is_some() {
            self.add_arguments(&mut node, cell, inner)?;
        } else {
            node.shape = Shape::Atom;
            node.name = self.heap.atom_text(cell).unwrap_or("[]").to_owned();
        }
        Some(node)
    }

    fn add_elements(&self, node: &mut Node, mut list: Cell, inside: &[Token]) -> Option<()> {
        let gaps = outermost(inside).into_iter().filter(|&at| matches!(inside[at].0, "," | "|"));
        let (mut start, mut has_tail) = (0, false);
        for end in gaps.chain([inside.len()]) {
            has_tail = start > 0 && inside[start - 1].0 == "|";
            let (own, rest) = if has_tail { (list, list) } else { self.heap.as_pair(list)? };
            node.args.push(self.node(own, &inside[start..end])?);
            (start, list) = (end + 1, self.heap.resolve(rest));
        }
        (node.shape, node.name) = (Shape::List { has_tail }, "[|]".into());
        Some(())
    }

    fn add_arguments(&self, node: &mut Node, cell: Cell, tokens: &[Token]) -> Option<()> {
        let compound = self.heap.as_compound(cell)?;
        for slot in compound.slots() {
            let span = self.spans[self.spans.binary_search_by_key(&slot, |it| it.0).ok()?].1;
            let [first, end] =
                [span.start, span.end].map(|at| tokens.partition_point(|it| it.1.start < at));
            node.args.push(self.node(self.heap.at(slot), &tokens[first..end])?);
        }
        let first = node.args.first().filter(|first| first.span.start == tokens[0].1.start);
        let name =
            first.map_or(0, |first| tokens.partition_point(|it| it.1.start < first.span.end));
        let has_own_brackets =
            tokens.get(1).is_some_and(|it| it.0 == "(" && it.1.start == tokens[0].1.end);
        node.is_operator = name > 0 || !has_own_brackets;
        (node.shape, node.name_span) = (Shape::Compound, tokens.get(name)?.1);
        node.name = self.heap.atoms.text(compound.name).to_owned();
        Some(())
    }
}

impl Outline {
    /// `syntax` has the operators that the text declares.
    pub fn read(heap: &mut Heap, syntax: &Syntax, text: &str) -> Outline {
        let (mut outline, mut offset) = (Outline { text: text.into(), ..Outline::default() }, 0);
        while offset < text.len() {
            let (top, start) = (heap.top(), offset);
            let read = read_term(heap, syntax, text, &mut offset);
            let all = tokens(text, Span::new(start, offset));
            let (Some(first), Some(last)) = (all.first(), all.last()) else { break };
            let span = first.1.to(last.1);
            outline.stretches.push(span);
            let read = read.ok().flatten().filter(|_| all.len() <= MOST_TOKENS);
            let node = read.and_then(|read| {
                Builder { heap, spans: &read.spans }.node(read.term, &all[..all.len() - 1])
            });
            outline.has_others |= node.and_then(|node| outline.add(node, span)).is_none();
            heap.truncate(top);
        }
        outline
    }

    /// `None` if it is neither a clause nor a declaration.
    fn add(&mut self, mut term: Node, span: Span) -> Option<()> {
        for node in term.all().filter(|node| node.is_callable() && !node.is_operator) {
            *self.names.entry((node.name.clone(), node.args.len())).or_default() += 1;
        }
        if term.is(":-", 1) || term.is("?-", 1) {
            let goal = term.args.pop()?;
            let declares = DECLARATIONS.contains(&&*goal.name);
            self.directives.push(goal);
            return declares.then_some(());
        }
        let mut clause = Clause { term, span, predicate: 0 };
        let head = Some(clause.head()).filter(|head| head.is_callable())?;
        if matches!(&*head.name, "," | ":" | "=>") || head.name.ends_with("_expansion") {
            return None;
        }
        let arity = head.args.len() + 2 * usize::from(clause.is_grammar());
        let entry = self.predicates.entry((head.name.clone(), arity));
        clause.predicate = entry.index();
        entry.or_default().push(self.clauses.len());
        self.clauses.push(clause);
        Some(())
    }

    pub fn at(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    pub fn defines(&self, name: &str, arity: usize) -> bool {
        self.predicates.contains_key(&(name.to_owned(), arity))
    }

    pub fn count_of(&self, name: &str, arity: usize) -> usize {
        self.names.get(&(name.to_owned(), arity)).copied().unwrap_or(0)
    }

    pub fn clauses_of(&self, predicate: usize) -> impl Iterator<Item = &Clause> {
        self.predicates[predicate].iter().map(|&number| &self.clauses[number])
    }

    /// Whether a directive with one of these names, such as `dynamic`, mentions the predicate.
    pub fn declares(&self, kinds: &[&str], predicate: usize) -> bool {
        let name = &self.clauses[self.predicates[predicate][0]].head().name;
        let mut directives = self.directives.iter().filter(|it| kinds.contains(&&*it.name));
        directives.any(|directive| directive.all().any(|node| node.name == *name))
    }

    /// All of a predicate's text, if that can be loaded apart from the rest.
    pub fn separable(&self, predicate: usize) -> Option<Span> {
        let numbers = &self.predicates[predicate];
        let (first, last) = (numbers[0], numbers[numbers.len() - 1]);
        let span = self.clauses[first].span.to(self.clauses[last].span);
        let is_later = |it: &Node| it.span.start > span.start && it.name != "dynamic";
        let is_apart = !self.has_others
            && last - first + 1 == numbers.len()
            && !self.declares(&DECLARATIONS, predicate)
            && !self.directives.iter().any(|it| is_later(it) && it.span.end < span.end);
        is_apart.then_some(span)
    }

    /// The directives before `offset` that hold only within their file.
    pub fn flags_before(&self, offset: u32) -> String {
        let flags = self.directives.iter().filter(|it| it.name == "set_prolog_flag");
        let earlier = flags.filter(|it| it.span.start < offset);
        earlier.map(|it| format!(":- {}.\n", self.at(it.span))).collect()
    }
}
