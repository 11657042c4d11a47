//! An answer as terms, without its spacing, the order of its lines or the names of its unknowns.
//!
//! The handout's answers and the program's both come here as text, so they are read alike.

use rustc_hash::FxHashMap;

use super::exact::renumbered;
use crate::session::{Session, Term};

/// A term is a row of these, with each compound before its arguments.
#[derive(Clone, PartialEq, Eq)]
enum Node {
    Variable(String),
    Constant(Term),
    Compound(String, usize),
}

pub struct Shape {
    /// The values of the query's variables, one after another.
    values: Vec<Node>,
    /// The constraints that are left.
    goals: Vec<Vec<Node>>,
}

/// What the prompt of SWI-Prolog shows in place of the deep parts of a term.
const LEFT_OUT: &str = "...";

fn flatten(term: &Term) -> Vec<Node> {
    // Each term, or the elements that are left of a list.
    let (mut nodes, mut later) = (Vec::new(), vec![Ok::<_, &[Term]>(term)]);
    while let Some(next) = later.pop() {
        let node = match next {
            Ok(Term::List(elements)) => {
                later.push(Err(&elements[..]));
                continue;
            }
            Err([]) => Node::Constant(Term::List(Default::default())),
            Err([head, rest @ ..]) => {
                later.extend([Err(rest), Ok(head)]);
                Node::Compound("[|]".to_owned(), 2)
            }
            Ok(Term::Compound(name, arguments)) => {
                later.extend(arguments.iter().rev().map(Ok));
                Node::Compound(name.clone(), arguments.len())
            }
            Ok(Term::Variable(name)) => Node::Variable(name.clone()),
            // Text may hold a written variable, whose number means nothing.
            Ok(Term::Atom(text)) => Node::Constant(Term::Atom(renumbered(text))),
            Ok(Term::String(text)) => Node::Constant(Term::String(renumbered(text))),
            Ok(number) => Node::Constant(number.clone()),
        };
        nodes.push(node);
    }
    nodes
}

impl Shape {
    /// Reads an answer to a query that has these variables.
    pub fn of(session: &mut Session, answer: &str, names: &[&str]) -> Shape {
        // A cyclic term, or text that cannot be read, is compared as text.
        let as_text = || (vec![Term::String(answer.split_whitespace().collect())], Vec::new());
        let (values, goals) = session.read_answer(answer, names).unwrap_or_else(as_text);
        Shape {
            values: values.iter().flat_map(flatten).collect(),
            goals: goals.iter().map(flatten).collect(),
        }
    }

    /// Whether a program's answer is this one from the handout. Floats may differ by `tolerance`.
    pub fn accepts(&self, given: &Shape, tolerance: Option<f64>) -> bool {
        let mut pairs = Pairs { tolerance, ..Pairs::default() };
        let mut left: Vec<&Vec<Node>> = given.goals.iter().collect();
        self.goals.len() == left.len()
            && pairs.fit(&self.values, &given.values)
            && self.goals.iter().all(|goal| {
                let found = left.iter().position(|other| pairs.clone().fit(goal, other));
                found.is_some_and(|found| pairs.fit(goal, left.swap_remove(found)))
            })
    }
}

/// Which variable of one answer is which of the other, in both directions.
#[derive(Clone, Default)]
struct Pairs<'a> {
    forth: FxHashMap<&'a str, &'a str>,
    back: FxHashMap<&'a str, &'a str>,
    tolerance: Option<f64>,
}

/// Two large floats cannot be as near as a fine tolerance asks, so for them it counts in proportion.
fn is_near(wanted: f64, given: f64, tolerance: f64) -> bool {
    const COARSEST_PROPORTION: f64 = 1e-9;
    let allowed = tolerance.max(tolerance.min(COARSEST_PROPORTION) * wanted.abs());
    wanted.to_bits() == given.to_bits() || (wanted.is_finite() && (wanted - given).abs() <= allowed)
}

impl<'a> Pairs<'a> {
    fn fit(&mut self, wanted: &'a [Node], given: &'a [Node]) -> bool {
        let mut given = given.iter();
        let all_fit = wanted.iter().all(|node| match node {
            Node::Constant(Term::Atom(text)) if text == LEFT_OUT => skip_term(&mut given),
            Node::Variable(ours) => matches!(given.next(), Some(Node::Variable(theirs))
                if *self.forth.entry(ours).or_insert(theirs) == theirs
                    && *self.back.entry(theirs).or_insert(ours) == ours),
            Node::Constant(Term::Float(ours)) if let Some(tolerance) = self.tolerance => {
                matches!(given.next(), Some(Node::Constant(Term::Float(theirs)))
                    if is_near(*ours, *theirs, tolerance))
            }
            _ => given.next() == Some(node),
        });
        all_fit && given.next().is_none()
    }
}

fn skip_term(nodes: &mut std::slice::Iter<Node>) -> bool {
    let mut terms_left = 1;
    nodes.any(|node| {
        terms_left += if let Node::Compound(_, arity) = node { *arity } else { 0 };
        terms_left -= 1;
        terms_left == 0
    })
}
