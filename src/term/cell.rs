//! The word that stands for a term: three bits of tag, and a value or an index above them.

use super::Atom;

/// What a cell holds. Odd tags point at other terms, and even tags do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tag {
    /// A 61-bit integer. With tag 0, two of them add without being unpacked.
    Int = 0,
    /// The index of another cell. An unbound variable is a cell that refers to itself.
    Ref = 1,
    Atom = 2,
    /// The index of a functor header, which the arguments follow.
    Struct = 3,
    /// The index of a box header, which the bytes of a float, big number or string follow.
    Boxed = 4,
    /// Like `Ref`, for a variable whose attributes are in the cell after it.
    Attributed = 5,
    /// Not a term: the first cell of a structure or of a box.
    Header = 6,
    /// The index of a list's head, which its tail follows.
    Pair = 7,
}

/// What the bytes of a box mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BoxKind {
    Float,
    Big,
    Rational,
    String,
}

/// A term, or a part of one. Equal cells are identical terms, but not the reverse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Cell(u64);

/// The name and arity of a compound term or of a predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Functor {
    pub name: Atom,
    pub arity: u32,
}

impl Functor {
    pub const PAIR: Functor = Functor::new(Atom::PAIR, 2);
    pub const MAX_ARITY: usize = (1 << 27) - 1;

    pub const fn new(name: Atom, arity: usize) -> Functor {
        Functor { name, arity: arity as u32 }
    }
}

const TAG_BITS: u32 = 3;
const TAG_MASK: u64 = 7;

// The two bits above a header's tag say what kind of header it is.
const HEADER_BITS: u32 = 5;
const HEADER_MASK: u64 = 31;
const FUNCTOR: u64 = Tag::Header as u64;
const BOX: u64 = Tag::Header as u64 | 1 << TAG_BITS;
const MOVED_VARIABLE: u64 = Tag::Header as u64 | 2 << TAG_BITS;
const MOVED_COMPOUND: u64 = Tag::Header as u64 | 3 << TAG_BITS;

impl Cell {
    pub const NIL: Cell = Cell::atom(Atom::NIL);
    pub const MAX_INT: i64 = i64::MAX >> TAG_BITS;
    pub const MIN_INT: i64 = i64::MIN >> TAG_BITS;

    pub const fn from_bits(bits: u64) -> Cell {
        Cell(bits)
    }

    pub const fn bits(self) -> u64 {
        self.0
    }

    /// An integer that is known to be small. [`Heap::integer`](super::Heap::integer) takes any.
    pub const fn int(value: i64) -> Cell {
        debug_assert!(Cell::MIN_INT <= value && value <= Cell::MAX_INT);
        Cell((value << TAG_BITS) as u64)
    }

    pub const fn try_int(value: i64) -> Option<Cell> {
        if Cell::MIN_INT <= value && value <= Cell::MAX_INT { Some(Cell::int(value)) } else { None }
    }

    /// A count or a position, which is always small.
    pub const fn size(value: usize) -> Cell {
        Cell::int(value as i64)
    }

    pub const fn atom(atom: Atom) -> Cell {
        Cell((atom.index() as u64) << 32 | Tag::Atom as u64)
    }

    pub const fn pointer(tag: Tag, index: usize) -> Cell {
        Cell((index as u64) << TAG_BITS | tag as u64)
    }

    pub const fn reference(index: usize) -> Cell {
        Cell::pointer(Tag::Ref, index)
    }

    pub const fn header(functor: Functor) -> Cell {
        Cell((functor.name.index() as u64) << 32 | (functor.arity as u64) << HEADER_BITS | FUNCTOR)
    }

    pub const FLOAT_HEADER: Cell = Cell::box_header(BoxKind::Float, 8);

    pub(super) const fn box_header(kind: BoxKind, bytes: usize) -> Cell {
        Cell((bytes as u64) << 8 | (kind as u64) << HEADER_BITS | BOX)
    }

    /// Left for a moment in place of a variable that has been copied to `index`.
    pub(super) const fn moved_variable(index: usize) -> Cell {
        Cell((index as u64) << HEADER_BITS | MOVED_VARIABLE)
    }

    /// Left for a moment in the first cell of a compound that has been copied to `index`.
    pub(super) const fn moved_compound(index: usize) -> Cell {
        Cell((index as u64) << HEADER_BITS | MOVED_COMPOUND)
    }

    pub(super) const fn moved_to(self) -> Option<usize> {
        let moved = self.0 & MOVED_VARIABLE == MOVED_VARIABLE && self.0 & 1 == 0;
        if moved { Some((self.0 >> HEADER_BITS) as usize) } else { None }
    }

    pub(super) const fn is_moved_compound(self) -> bool {
        self.0 & HEADER_MASK == MOVED_COMPOUND
    }

    #[inline(always)]
    pub const fn tag(self) -> Tag {
        match self.0 & TAG_MASK {
            0 => Tag::Int,
            1 => Tag::Ref,
            2 => Tag::Atom,
            3 => Tag::Struct,
            4 => Tag::Boxed,
            5 => Tag::Attributed,
            6 => Tag::Header,
            _ => Tag::Pair,
        }
    }

    /// The cell that this one points at.
    pub const fn index(self) -> usize {
        (self.0 >> TAG_BITS) as usize
    }

    /// The same kind of pointer, to a place `distance` cells further on.
    pub(super) const fn shifted(self, distance: usize) -> Cell {
        Cell(self.0.wrapping_add((distance as u64) << TAG_BITS))
    }

    /// Whether this is `Ref` or `Attributed`. Once resolved, such a cell is an unbound variable.
    pub const fn is_var(self) -> bool {
        self.0 & 3 == 1
    }

    /// For a variable: whether it is `Attributed`.
    pub const fn has_attributes(self) -> bool {
        self.0 & 4 != 0
    }

    pub const fn is_compound(self) -> bool {
        self.0 & 3 == 3
    }

    pub const fn is_atomic(self) -> bool {
        self.0 & 1 == 0
    }

    /// Whether the word is the whole term: a small integer or an atom.
    pub const fn is_immediate(self) -> bool {
        self.0 & 5 == 0
    }

    pub const fn is_pointer(self) -> bool {
        self.0 & 1 == 1 || self.0 & TAG_MASK == Tag::Boxed as u64
    }

    pub const fn as_int(self) -> Option<i64> {
        if self.0 & TAG_MASK == 0 { Some(self.0 as i64 >> TAG_BITS) } else { None }
    }

    pub const fn as_atom(self) -> Option<Atom> {
        if self.0 & TAG_MASK == Tag::Atom as u64 { Some(self.name()) } else { None }
    }

    /// The atom that an atom cell or a functor header holds.
    pub(super) const fn named_atom(self) -> Option<Atom> {
        if self.0 & HEADER_MASK == FUNCTOR { Some(self.name()) } else { self.as_atom() }
    }

    const fn name(self) -> Atom {
        Atom::from_index((self.0 >> 32) as u32)
    }

    /// The header for an atom or a header, with more arguments.
    pub const fn with_more_arguments(self, count: usize) -> Cell {
        Cell((self.0 | FUNCTOR) + ((count as u64) << HEADER_BITS))
    }

    /// Reads a functor header.
    pub const fn functor(self) -> Functor {
        Functor { name: self.name(), arity: self.0 as u32 >> HEADER_BITS }
    }

    /// If this is a box header, how many cells of raw bytes follow it.
    pub const fn box_cells(self) -> Option<usize> {
        if self.0 & HEADER_MASK == BOX { Some(self.box_bytes().div_ceil(8)) } else { None }
    }

    pub(super) const fn box_bytes(self) -> usize {
        (self.0 >> 8) as usize
    }

    pub const fn box_kind(self) -> BoxKind {
        match self.0 >> HEADER_BITS & 3 {
            0 => BoxKind::Float,
            1 => BoxKind::Big,
            2 => BoxKind::Rational,
            _ => BoxKind::String,
        }
    }
}

impl From<Atom> for Cell {
    fn from(atom: Atom) -> Cell {
        Cell::atom(atom)
    }
}
