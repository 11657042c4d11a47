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
mod ruler;
pub mod sorting;
mod view;
mod walk;

pub use atom::{Atom, AtomMarks, Atoms};
pub use cell::{BoxKind, Cell, Functor, Tag};
pub use error::{Error, ErrorKind, Part, Result, Wait};
pub use heap::Heap;
pub use number::{Number, nearest_size};
pub use numbering::{Numbering, ShortHash};
pub use record::{Attributes, Bag, Record};
pub use ruler::Ruler;
pub use view::{Compound, Term, Terms};
pub use walk::Revisits;

/// The size at which anything is taken for a runaway, unless a limit says otherwise. With 32 bits,
/// as in a browser, it is one that a phone survives.
pub const RUNAWAY_BYTES: usize = if usize::BITS > 32 { 1 << 30 } else { 128 << 20 };
