//! One small change to a program's text, and the ways of writing one that keep the layout.

use rustc_hash::FxHashMap;

use super::outline::{Clause, Node, Outline, tokens};
use super::parts::Parts;
use crate::advice::Fault;
use crate::source::Span;
use crate::syntax::{Highlight, highlight};

/// What a variable that is written only once adds to a cost, since it is seldom meant.
const COST_OF_SINGLETON: f32 = 2.0;

/// What must happen in a run for an edit to make a difference to it.
#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    /// This clause's head matches.
    Body(usize),
    /// This clause's predicate is called.
    Head(usize),
    Anywhere,
}

pub type Splice = (Span, String);

#[derive(Clone)]
pub struct Edit {
    pub fault: Fault,
    /// What is at fault.
    pub at: Span,
    /// In order, and not overlapping.
    pub splices: Vec<Splice>,
    /// About 3 for a very common slip, and 9 for a long shot.
    pub cost: f32,
    pub reach: Reach,
}

impl Edit {
    /// `None` if the splices overlap.
    pub fn new(fault: Fault, cost: f32, at: Span, mut splices: Vec<Splice>) -> Option<Edit> {
        splices.sort_by_key(|(span, _)| (span.start, span.end));
        let are_apart = splices.windows(2).all(|pair| pair[0].0.end <= pair[1].0.start);
        are_apart.then_some(Edit { fault, at, splices, cost, reach: Reach::Anywhere })
    }

    pub fn is_within(&self, whole: Span) -> bool {
        self.splices.iter().all(|(span, _)| whole.start <= span.start && span.end <= whole.end)
    }

    pub fn applied(&self, text: &str) -> String {
        spliced(text, Span::new(0, text.len()), &self.splices)
    }

    /// Where an offset in the edited text was before.
    pub fn origin_of(&self, offset: u32) -> u32 {
        let (mut old, mut new) = (0, 0);
        for (span, text) in &self.splices {
            let start = new + (span.start - old);
            if offset < start {
                break;
            } else if offset < start + text.len() as u32 {
                return span.start;
            }
            (old, new) = (span.end, start + text.len() as u32);
        }
        old + (offset - new)
    }
}

/// The text at `whole`, after splices that lie in it in order.
pub fn spliced(text: &str, whole: Span, splices: &[Splice]) -> String {
    let (mut result, mut copied) = (String::new(), whole.start as usize);
    for (span, new) in splices {
        result.extend([&text[copied..span.start as usize], new]);
        copied = span.end as usize;
    }
    result + &text[copied..whole.end as usize]
}

fn singletons(clause: &str) -> f32 {
    let mut counts = FxHashMap::<&str, usize>::default();
    for (_, span) in highlight(clause).filter(|&(kind, _)| kind == Highlight::Variable) {
        *counts.entry(&clause[span.range()]).or_default() += 1;
    }
    counts.into_iter().filter(|&(name, count)| count == 1 && !name.starts_with('_')).count() as f32
}

/// An atom as a program would write it.
pub fn written(name: &str) -> String {
    let is_plain =
        name.starts_with(char::is_lowercase) && name.chars().all(crate::syntax::is_alphanumeric);
    if is_plain || name == "[]" { name.to_owned() } else { format!("'{}'", name.escape_default()) }
}

/// Collects the edits of one clause.
pub struct Editor<'a> {
    pub outline: &'a Outline,
    pub clause: &'a Clause,
    pub number: usize,
    pub parts: &'a Parts<'a>,
    /// The names in the examples' queries, which the program may have misspelt.
    pub asked: &'a [String],
    pub edits: Vec<Edit>,
}

impl<'a> Editor<'a> {
    pub fn text(&self, node: &Node) -> &'a str {
        self.outline.at(node.span)
    }

    pub fn offer(&mut self, fault: Fault, cost: u8, at: Span, splices: Vec<Splice>) {
        let Some(mut edit) = Edit::new(fault, cost.into(), at, splices) else { return };
        let (whole, head) = (self.clause.span, self.clause.head().span);
        let is_own = edit.is_within(whole);
        if is_own && !matches!(edit.fault, Fault::ExtraClause) {
            let after = singletons(&spliced(&self.outline.text, whole, &edit.splices));
            edit.cost += COST_OF_SINGLETON * (after - singletons(self.outline.at(whole))).max(-1.5);
        }
        let is_in_body = is_own && edit.splices.iter().all(|(span, _)| span.start >= head.end);
        edit.reach = if is_in_body { Reach::Body(self.number) } else { Reach::Head(self.number) };
        self.edits.push(edit);
    }

    /// Adds to the cost of the edits that `offer` makes.
    pub fn dearer_by(&mut self, cost: f32, offer: impl FnOnce(&mut Self)) {
        let before = self.edits.len();
        offer(self);
        self.edits[before..].iter_mut().for_each(|edit| edit.cost += cost);
    }

    /// Offers to put `new` in the place of a term.
    pub fn write(&mut self, fault: Fault, cost: u8, node: &Node, new: impl Into<String>) {
        let new = new.into();
        if new != self.text(node) {
            self.offer(fault, cost, node.span, vec![(node.span, new)]);
        }
    }

    /// Gives a term another name, with a space wherever an operator would run into its neighbour.
    pub fn renaming(&self, node: &Node, name: &str) -> Splice {
        let (span, text) = (node.name_span, &self.outline.text);
        let gap = |is_there: bool| if is_there || !node.is_operator { "" } else { " " };
        let before = gap(name == "," || text[..span.start as usize].ends_with(char::is_whitespace));
        let after = gap(text[span.end as usize..].starts_with(char::is_whitespace));
        (span, format!("{before}{name}{after}"))
    }

    /// What goes between a goal and a new one beside it: a line end, if the goal has its own line.
    fn separator(&self, goal: &Node) -> String {
        let before = &self.outline.text[..goal.span.start as usize];
        let margin = before.rsplit('\n').next().unwrap_or_default();
        if margin.trim().is_empty() { format!(",\n{margin}") } else { ", ".to_owned() }
    }

    /// How many goals a run has. A fact's body is a run of none.
    pub fn length(&self, run: usize) -> usize {
        self.parts.runs.get(run).map_or(0, |run| run.goals.len())
    }

    /// Puts a goal before the one at `position` of a run, or at its end.
    pub fn adding(&self, (run, position): (usize, usize), goal: &str) -> Vec<Splice> {
        let Some(run) = self.parts.runs.get(run) else {
            return vec![(self.clause.head().span.after(), format!(" :- {goal}"))];
        };
        let goal =
            if run.is_grammar && goal != "!" { format!("{{ {goal} }}") } else { goal.into() };
        let (first, last) = (run.goals[0], run.goals[run.goals.len() - 1]);
        let (open, close) = if run.is_tight { ("(", ")") } else { ("", "") };
        match run.goals.get(position) {
            Some(next) => vec![
                (next.span.before(), format!("{open}{goal}{}", self.separator(next))),
                (last.span.after(), close.into()),
            ],
            None => vec![
                (first.span.before(), open.into()),
                (last.span.after(), format!("{}{goal}{close}", self.separator(last))),
            ],
        }
    }

    /// Takes one of some terms away, with the comma beside it and without any comment.
    pub fn removing(&self, all: &[&Node], position: usize) -> Vec<Splice> {
        let own = all[position].span;
        let gap = match all.get(position + 1) {
            Some(next) => own.after().to(next.span.before()),
            None if position > 0 => all[position - 1].span.after().to(own.before()),
            None => self.clause.head().span.after().to(own.before()),
        };
        let mark = tokens(&self.outline.text, gap).pop();
        let mark = mark.filter(|(mark, _)| self.outline.at(gap).trim() != *mark);
        vec![(own, String::new()), (mark.map_or(gap, |(_, span)| span), String::new())]
    }

    /// Has two stretches change places.
    pub fn swapping(&self, one: Span, other: Span) -> Vec<Splice> {
        vec![(one, self.outline.at(other).into()), (other, self.outline.at(one).into())]
    }

    /// The other clauses of the predicate.
    pub fn siblings(&self) -> impl Iterator<Item = &'a Clause> + use<'a> {
        let own = self.clause.span;
        self.outline.clauses_of(self.clause.predicate).filter(move |it| it.span != own).take(12)
    }

    pub fn is_recursive(&self, goal: &Node) -> bool {
        goal.is(&self.clause.head().name, self.clause.head().args.len())
    }

    /// The constants that other clauses have in the place of one of the head's arguments.
    pub fn constants_at(&self, argument: &Node) -> Vec<&'a Node> {
        let position = self.clause.head().args.iter().position(|it| it.span == argument.span);
        let others = self.siblings().filter_map(|it| it.head().args.get(position?));
        others.filter(|it| it.is_constant()).take(4).collect()
    }
}

/// All the edits of one clause, or only those of its name if nothing calls it.
pub fn of_clause(outline: &Outline, number: usize, asked: &[String], is_called: bool) -> Vec<Edit> {
    let clause = &outline.clauses[number];
    let parts = &Parts::of(clause);
    let mut editor = Editor { outline, clause, number, parts, asked, edits: Vec::new() };
    editor.edit_own_name();
    editor.edits.iter_mut().for_each(|edit| edit.reach = Reach::Anywhere);
    if is_called {
        editor.edit_terms();
        editor.edit_goals();
        editor.add_goals();
        editor.edit_clauses();
    }
    editor.edits
}
