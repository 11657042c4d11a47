//! An answer as terms, without its spacing, the order of its lines or the names of its unknowns.
//!
//! The handout's answers and the program's both come here as text, so they are read alike.

use rustc_hash::FxHashMap;

use super::exact::renumbered;
use crate::engine::Machine;
use crate::syntax::{Quotes, WriteOptions, read_whole, write_term};
use crate::term::{Atom, Cell};

/// A term is a row of these, with each compound before its arguments.
#[derive(Clone, PartialEq, Eq)]
enum Node {
    Variable(Cell),
    Constant(String),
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

fn flatten(machine: &Machine, term: Cell) -> Vec<Node> {
    let (heap, options) = (&machine.heap, WriteOptions::writeq());
    let (mut nodes, mut later) = (Vec::new(), vec![term]);
    while let Some(term) = later.pop().map(|term| heap.resolve(term)) {
        nodes.push(match heap.as_compound(term) {
            Some(compound) => {
                later.extend(heap.args(compound).rev());
                Node::Compound(heap.atoms.text(compound.name).to_owned(), compound.arity)
            }
            None if term.is_var() => Node::Variable(term),
            None => {
                let mut text = String::new();
                write_term(&mut text, heap, &machine.syntax, term, &options);
                // Text may hold a written variable, whose number means nothing.
                let is_written_term = text.starts_with(['\'', '"']);
                Node::Constant(if is_written_term { renumbered(&text) } else { text })
            }
        });
    }
    nodes
}

impl Shape {
    /// Reads an answer to a query that has these variables.
    pub fn of(machine: &mut Machine, answer: &str, names: &[&str]) -> Shape {
        let top = machine.heap.top();
        let shape = machine.tentatively(|machine| Shape::read(machine, answer, names));
        machine.heap.truncate(top);
        // A cyclic term, or text that cannot be read, is compared as text.
        shape.unwrap_or_else(|| Shape {
            values: vec![Node::Constant(answer.split_whitespace().collect())],
            goals: Vec::new(),
        })
    }

    fn read(machine: &mut Machine, answer: &str, names: &[&str]) -> Option<Shape> {
        // Whatever the program reads "text" as, the prompt writes only a string that way.
        let quotes = std::mem::replace(&mut machine.syntax.double_quotes, Quotes::String);
        let read = read_whole(&mut machine.heap, &machine.syntax, answer);
        machine.syntax.double_quotes = quotes;
        let (read, heap) = (read.ok()?, &mut machine.heap);
        let (mut equations, mut goals, mut later) = (Vec::new(), Vec::new(), vec![read.term]);
        while let Some(line) = later.pop() {
            let equation = heap.as_compound(line).filter(|line| {
                line.arity == 2 && heap.atoms.text(line.name) == "=" && heap.arg(*line, 0).is_var()
            });
            if let Some([first, rest]) = heap.matches(line, Atom::COMMA) {
                later.extend([rest, first]);
            } else if let Some(equation) = equation {
                equations.push((heap.arg(equation, 0), heap.arg(equation, 1)));
            } else if heap.atom_text(line) != Some("true") {
                goals.push(heap.strip_module(Atom::USER, line).1);
            }
        }
        let value = |&name: &&str| {
            let named = read.variables.iter().find(|named| named.name == name);
            named.map_or_else(|| heap.new_var(), |named| named.variable)
        };
        let values: Vec<Cell> = names.iter().map(value).collect();
        let is_bound = equations.into_iter().all(|(name, value)| machine.unify(name, value));
        if !is_bound || values.iter().chain(&goals).any(|&term| machine.heap.is_cyclic(term)) {
            return None;
        }
        Some(Shape {
            values: values.iter().flat_map(|&value| flatten(machine, value)).collect(),
            goals: goals.iter().map(|&goal| flatten(machine, goal)).collect(),
        })
    }

    /// Whether a program's answer is this one from the handout.
    pub fn accepts(&self, given: &Shape) -> bool {
        let mut pairs = Pairs::default();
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
struct Pairs(FxHashMap<Cell, Cell>, FxHashMap<Cell, Cell>);

impl Pairs {
    fn fit(&mut self, wanted: &[Node], given: &[Node]) -> bool {
        let mut given = given.iter();
        let all_fit = wanted.iter().all(|node| match node {
            Node::Constant(text) if text == LEFT_OUT => skip_term(&mut given),
            &Node::Variable(ours) => matches!(given.next(), Some(&Node::Variable(theirs))
                if *self.0.entry(ours).or_insert(theirs) == theirs
                    && *self.1.entry(theirs).or_insert(ours) == ours),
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
