//! The stacks on which an expression is worked out.

use crate::solver::{Int, Operation, Summand, Var};
use crate::term::Cell;

pub enum Task {
    Read(Cell),
    Add,
    Negate,
    Apply(Operation),
}

/// A finished part of an expression: the summands from `start` to the next part's, and a constant.
pub struct Part {
    pub start: usize,
    pub constant: Int,
}

/// The reader's stacks, which are kept between constraints for their capacity alone.
#[derive(Default)]
pub struct Scratch {
    pub tasks: Vec<Task>,
    pub parts: Vec<Part>,
    pub summands: Vec<Summand>,
    /// In a reified comparison, the truth values that say that its operations have values.
    pub definitions: Option<Vec<Var>>,
}

impl Scratch {
    pub fn cells(&self) -> usize {
        size_of_val(&self.summands[..]) / size_of::<Cell>()
    }

    pub fn push(&mut self, var: Option<Var>, constant: Int) {
        self.parts.push(Part { start: self.summands.len(), constant });
        self.summands.extend(var.map(|var| Summand { coefficient: Int::ONE, var }));
    }

    pub fn pop(&mut self) -> Part {
        self.parts.pop().expect("each operand leaves a part")
    }

    /// Makes `part` the newest again, multiplied by a factor.
    pub fn push_scaled(&mut self, part: Part, factor: &Int) {
        for summand in &mut self.summands[part.start..] {
            summand.coefficient = &summand.coefficient * factor;
        }
        self.parts.push(Part { start: part.start, constant: &part.constant * factor });
    }
}
