//! Prolog's data: terms, and the heap that holds them.
//!
//! A term is a [`Cell`], one tagged word. Atoms and small integers fit in the word; anything
//! larger is an index into a row of cells. [`Terms`] reads such a row, whether it is the
//! [`Heap`] that a query works on or a [`Record`] that outlives backtracking.
//!
//! A term may be a million levels deep or cyclic, so nothing here recurses.

mod atom;
mod cell;
mod copy;
mod error;
mod heap;
mod number;
mod numbering;
mod order;
mod record;
mod view;
mod walk;

pub use atom::{Atom, AtomMarks, Atoms};
pub use cell::{BoxKind, Cell, Functor, Tag};
pub use error::{Error, ErrorKind, Part, Result};
pub use heap::Heap;
pub use number::Number;
pub use numbering::{Numbering, ShortHash};
pub use record::{Attributes, Bag, Record};
pub use view::{Compound, Term, Terms};
pub use walk::Revisits;
