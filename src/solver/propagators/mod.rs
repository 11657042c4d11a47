//! The propagators, one file to a family.
//!
//! A propagator may remove only values that are in no solution of its constraint, and must fail
//! if all its variables are fixed and the constraint does not hold. How much more it removes
//! shows in answers and in the order of labeling, so each aims at SWI-Prolog's strength.

mod different;
mod flow;
mod function;
mod light;
mod linear;
mod logic;
mod lookup;
mod modest;
mod nonlinear;
mod schedule;
mod sum;

pub use different::{
    all_distinct, cardinality, circuit, exclude_known_values, exclude_value, far_apart,
};
pub use function::{Function, Operation};
pub use light::Light;
pub use linear::{Linear, Relation, Summand, reified};
pub use logic::{Connective, compare, lexical, member};
pub use lookup::{element, table};
pub use schedule::{Task, cumulative, serialized};

/// What a propagator has to say when it has not failed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Outcome {
    /// If it changed a domain, another run may find more.
    Open,
    /// Another run would find nothing.
    Stable,
    /// Whatever values the variables take now, the constraint holds.
    Entailed,
}
