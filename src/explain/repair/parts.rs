//! The parts of one clause, each with what it is there for: a goal, a sum or plain data.

use indexmap::IndexMap;

use super::outline::{Clause, Node, Shape};
use crate::check::arithmetic::is_arithmetic;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Head,
    Goal,
    /// A conjunction, or another construct that holds goals.
    Control,
    /// It is evaluated.
    Sum,
    Data,
}

pub struct Spot<'a> {
    pub node: &'a Node,
    pub role: Role,
    pub parent: Option<&'a Node>,
    /// The number of the run and of the goal in it that this is part of, unless it is in the head.
    pub goal: Option<(usize, usize)>,
}

/// Goals with commas between them.
pub struct Run<'a> {
    pub goals: Vec<&'a Node>,
    /// Whether they are a grammar rule's, outside braces.
    pub is_grammar: bool,
    /// Whether a second goal would need brackets around the two.
    pub is_tight: bool,
}

#[derive(Default)]
pub struct Parts<'a> {
    pub spots: Vec<Spot<'a>>,
    /// The first is the body itself.
    pub runs: Vec<Run<'a>>,
    /// How often each named variable is written.
    pub variables: IndexMap<&'a str, usize>,
}

/// The arguments of a goal that are goals.
fn inner_goals(goal: &Node) -> &'static [usize] {
    match (&*goal.name, goal.args.len()) {
        (";" | "|" | "->" | "*->" | "forall", 2) => &[0, 1],
        ("\\+" | "not" | "once" | "ignore" | "{}", 1) => &[0],
        ("findall" | "bagof" | "setof" | "aggregate_all", 3) | ("^", 2) => &[1],
        ("catch", 3) => &[0, 2],
        _ => &[],
    }
}

pub fn is_sum(node: &Node) -> bool {
    node.args.len() == 2
        && matches!(&*node.name, "+" | "-" | "*" | "/" | "//" | "mod" | "max" | "min")
}

/// Whether a goal binds nothing, and so needs its values to be there already.
pub fn is_test(goal: &Node) -> bool {
    let name = &*goal.name;
    goal.is_callable()
        && ((is_arithmetic(name) && name != "is")
            || name.starts_with('@')
            || matches!(name, "\\+" | "not" | "\\=" | "\\==" | "=="))
}

impl<'a> Parts<'a> {
    pub fn of(clause: &'a Clause) -> Parts<'a> {
        let mut parts = Parts::default();
        for variable in clause.term.variables() {
            *parts.variables.entry(&variable.name).or_default() += 1;
        }
        parts.add(clause.head(), Role::Head, None, None);
        if let Some(body) = clause.body() {
            parts.add_run(body, None, clause.is_grammar(), false);
        }
        parts
    }

    fn add(
        &mut self,
        node: &'a Node,
        role: Role,
        parent: Option<&'a Node>,
        goal: Option<(usize, usize)>,
    ) {
        self.spots.push(Spot { node, role, parent, goal });
        let computes =
            role == Role::Goal && (is_arithmetic(&node.name) || node.name.starts_with('#'));
        let inner = if role == Role::Goal { inner_goals(node) } else { &[] };
        for (at, arg) in node.args.iter().enumerate() {
            if inner.contains(&at) {
                let joins =
                    node.is_operator && matches!(&*node.name, ";" | "|" | "->" | "*->" | "\\+");
                let is_grammar = joins && goal.is_some_and(|(run, _)| self.runs[run].is_grammar);
                let is_roomy = node.name == "{}" || (joins && node.args.len() == 2);
                self.add_run(arg, Some(node), is_grammar, !is_roomy && !arg.is(",", 2));
            } else {
                let is_sum = role == Role::Sum || (computes && (at > 0 || node.name != "is"));
                self.add(arg, if is_sum { Role::Sum } else { Role::Data }, Some(node), goal);
            }
        }
    }

    fn add_run(
        &mut self,
        whole: &'a Node,
        parent: Option<&'a Node>,
        is_grammar: bool,
        is_tight: bool,
    ) {
        let (run, mut goals, mut rest) = (self.runs.len(), Vec::new(), whole);
        while rest.is(",", 2) && (goals.is_empty() || !rest.is_bracketed) {
            let goal = Some((run, goals.len()));
            self.spots.push(Spot { node: rest, role: Role::Control, parent, goal });
            goals.push(&rest.args[0]);
            rest = &rest.args[1];
        }
        goals.push(rest);
        self.runs.push(Run { goals: goals.clone(), is_grammar, is_tight });
        for (at, goal) in goals.into_iter().enumerate() {
            self.add(goal, Role::Goal, parent, Some((run, at)));
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.variables.keys().copied()
    }

    pub fn is_single(&self, node: &Node) -> bool {
        node.shape == Shape::Variable
            && self.variables.get(&*node.name).is_none_or(|&count| count == 1)
    }

    pub fn goals(&self) -> impl Iterator<Item = &Spot<'a>> {
        self.spots.iter().filter(|spot| spot.role == Role::Goal)
    }

    /// Whether a variable takes part in arithmetic.
    pub fn is_number(&self, name: &str) -> bool {
        let counts = |it: &Spot| {
            it.role == Role::Sum || it.parent.is_some_and(|it| it.name == "is" || is_sum(it))
        };
        self.spots.iter().any(|spot| spot.node.name == name && counts(spot))
    }

    /// A name like `wanted` that the clause does not use.
    pub fn fresh(&self, wanted: &str) -> String {
        let numbered = (1..).map(|number| format!("{wanted}{number}"));
        let mut all = std::iter::once(wanted.to_owned()).chain(numbered);
        all.find(|name| !self.variables.contains_key(&**name)).unwrap_or_default()
    }
}
