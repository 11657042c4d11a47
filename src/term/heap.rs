//! The heap: the row of cells on which a query builds its terms.
//!
//! It grows at the top, and backtracking cuts it back, which frees everything newer at once.
//! Cells hold indexes, not addresses, so the row may move when it grows. The collector
//! renumbers them, but only between goals: a cell in a Rust variable is good until the
//! built-in that holds it returns.

use std::ops::Deref;

use dashu_base::Sign;
use dashu_int::{IBig, Word};
use dashu_ratio::Relaxed;

use super::view::as_digits_mut;
use super::{Atom, Atoms, BoxKind, Cell, Functor, Number, Ruler, Tag, Terms, ruler};

/// The cells of a session's live terms, and the atoms that they name.
#[derive(Default)]
pub struct Heap {
    pub(super) cells: Vec<Cell>,
    pub atoms: Atoms,
    /// Scratch space for copying: the cells that were overwritten, with what they held.
    pub(super) overwritten: Vec<(usize, Cell)>,
    /// More of it: the copy so far.
    pub(super) copied: Vec<Cell>,
    pub(super) copying: super::copy::Copying,
}

impl Deref for Heap {
    type Target = Terms;

    #[inline(always)]
    fn deref(&self) -> &Terms {
        Terms::new(&self.cells)
    }
}

impl Heap {
    /// The index that the next cell will get.
    #[inline(always)]
    pub fn top(&self) -> usize {
        self.cells.len()
    }

    /// Drops every cell from `top` on. No older cell may point at them.
    #[inline(always)]
    pub fn truncate(&mut self, top: usize) {
        self.cells.truncate(top);
    }

    /// Overwrites a cell, in a way that backtracking does not undo.
    #[inline]
    pub fn set(&mut self, index: usize, value: Cell) {
        self.cells[index] = value;
    }

    /// The row itself, for the engine's run loop and its collector.
    #[inline(always)]
    pub fn row(&mut self) -> &mut Vec<Cell> {
        &mut self.cells
    }

    #[inline]
    pub fn new_var(&mut self) -> Cell {
        let variable = Cell::reference(self.top());
        self.cells.push(variable);
        variable
    }

    pub fn new_attributed_var(&mut self, attributes: Cell) -> Cell {
        let variable = Cell::pointer(Tag::Attributed, self.top());
        self.cells.extend([variable, attributes]);
        variable
    }

    pub fn atom(&mut self, text: &str) -> Cell {
        self.atoms.intern(text).into()
    }

    /// The text of an atom cell.
    pub fn atom_text(&self, cell: Cell) -> Option<&str> {
        self.resolve(cell).as_atom().map(|atom| self.atoms.text(atom))
    }

    /// The ruler for the text of a term. It is empty unless that is a long atom or string.
    #[inline]
    pub fn ruler(&self, term: Cell) -> Ruler<'_> {
        match self.resolve(term).as_atom() {
            Some(atom) => self.atoms.ruler(atom),
            None => self.string_parts(term).map_or_else(Ruler::default, |(_, ruler)| ruler),
        }
    }

    #[inline]
    pub fn wide_integer(&mut self, value: i128) -> Cell {
        let small = i64::try_from(value).ok().and_then(Cell::try_int);
        small.unwrap_or_else(|| self.big(&value.into()))
    }

    #[inline]
    pub fn integer(&mut self, value: i64) -> Cell {
        Cell::try_int(value).unwrap_or_else(|| self.big(&value.into()))
    }

    /// A big integer's box holds 1 if it is negative, and then its digits.
    fn big(&mut self, value: &IBig) -> Cell {
        let (start, (sign, digits)) = (self.top(), value.as_sign_words());
        self.cells.extend([Cell::default(), Cell::from_bits((sign == Sign::Negative).into())]);
        self.push_digits(digits);
        self.close_box(BoxKind::Big, start)
    }

    /// A fraction's holds its sign, how many cells its numerator takes, and the digits of both parts.
    fn rational(&mut self, value: &Relaxed) -> Cell {
        let (start, (sign, above)) = (self.top(), value.numerator().as_sign_words());
        let counts = [0, (sign == Sign::Negative).into(), cells_for(above) as u64];
        self.cells.extend(counts.map(Cell::from_bits));
        self.push_digits(above);
        self.push_digits(value.denominator().as_words());
        self.close_box(BoxKind::Rational, start)
    }

    #[inline]
    fn push_digits(&mut self, digits: &[Word]) {
        let joined = |pair: &[Word]| {
            let mut cell = [Cell::default()];
            as_digits_mut(&mut cell)[..pair.len()].copy_from_slice(pair);
            cell[0]
        };
        let (whole, rest) = digits.as_chunks::<{ size_of::<Cell>() / size_of::<Word>() }>();
        self.cells.extend(whole.iter().map(|digits| joined(digits)));
        if !rest.is_empty() {
            self.cells.push(joined(rest));
        }
    }

    /// Gives the box at `start` a header that takes in all the cells after it.
    #[inline]
    fn close_box(&mut self, kind: BoxKind, start: usize) -> Cell {
        self.set(start, Cell::box_header(kind, (self.top() - start - 1) * size_of::<Cell>()));
        Cell::pointer(Tag::Boxed, start)
    }

    #[inline]
    pub fn float(&mut self, value: f64) -> Cell {
        let float = Cell::pointer(Tag::Boxed, self.top());
        self.cells.extend([Cell::box_header(BoxKind::Float, 8), Cell::from_bits(value.to_bits())]);
        float
    }

    #[inline]
    pub fn number(&mut self, number: &Number) -> Cell {
        match number {
            Number::Int(value) => self.integer(*value),
            Number::Float(value) => self.float(*value),
            Number::Big(value) => self.big(value),
            Number::Rational(value) => self.rational(value),
        }
    }

    /// A long string's box goes on with its ruler, and then the length of its text.
    pub fn string(&mut self, text: &str) -> Cell {
        let (start, bytes) = (self.top(), text.as_bytes());
        self.cells.push(Cell::box_header(BoxKind::String, bytes.len()));
        let (words, rest) = bytes.as_chunks();
        self.cells.extend(words.iter().map(|&word| Cell::from_bits(u64::from_ne_bytes(word))));
        if !rest.is_empty() {
            let word = std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0));
            self.cells.push(Cell::from_bits(u64::from_ne_bytes(word)));
        }
        if text.len() <= ruler::SHORT {
            return Cell::pointer(Tag::Boxed, start);
        }
        self.cells.extend(ruler::marks(text).chain([Cell::size(text.len())]));
        self.close_box(BoxKind::String, start)
    }

    #[inline]
    pub fn pair(&mut self, head: Cell, tail: Cell) -> Cell {
        let pair = Cell::pointer(Tag::Pair, self.top());
        self.cells.extend([head, tail]);
        pair
    }

    /// Starts a compound term, whose arguments must be pushed next.
    #[inline]
    fn open_compound(&mut self, functor: Functor) -> Cell {
        if functor == Functor::PAIR {
            return Cell::pointer(Tag::Pair, self.top());
        }
        self.cells.push(Cell::header(functor));
        Cell::pointer(Tag::Struct, self.top() - 1)
    }

    /// A compound term. With no arguments it is `name()`, which is not the atom.
    #[inline]
    pub fn compound(&mut self, name: Atom, args: &[Cell]) -> Cell {
        let compound = self.open_compound(Functor::new(name, args.len()));
        self.cells.extend_from_slice(args);
        compound
    }

    /// A compound term, or an atom if there are no arguments.
    pub fn callable(&mut self, name: Atom, args: &[Cell]) -> Cell {
        if args.is_empty() { name.into() } else { self.compound(name, args) }
    }

    /// Like [`Heap::callable`], with the name as text.
    pub fn term(&mut self, name: &str, args: &[Cell]) -> Cell {
        let name = self.atoms.intern(name);
        self.callable(name, args)
    }

    /// A compound term whose arguments are new variables.
    pub fn skeleton(&mut self, functor: Functor) -> Cell {
        let compound = self.open_compound(functor);
        let first = self.top();
        self.cells.extend((first..first + functor.arity as usize).map(Cell::reference));
        compound
    }

    /// `Name/Arity`.
    pub fn indicator(&mut self, functor: Functor) -> Cell {
        self.compound(Atom::SLASH, &[functor.name.into(), Cell::int(functor.arity.into())])
    }

    /// `Module:Term`.
    pub fn qualified(&mut self, module: Atom, term: Cell) -> Cell {
        self.compound(Atom::COLON, &[module.into(), term])
    }

    pub fn list(&mut self, elements: &[Cell]) -> Cell {
        self.list_with_tail(elements.iter().copied(), Cell::NIL)
    }

    pub fn list_with_tail(&mut self, elements: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        push_list(&mut self.cells, elements, tail)
    }

    /// The list of a text's character codes.
    pub fn codes(&mut self, text: &str) -> Cell {
        self.list_with_tail(text.chars().map(|c| Cell::int(c as i64)), Cell::NIL)
    }

    /// The atom of one character.
    pub fn character(&mut self, character: char) -> Cell {
        self.atoms.character(character).into()
    }

    /// The list of a text's characters.
    pub fn chars(&mut self, text: &str) -> Cell {
        let atoms = &mut self.atoms;
        let characters = text.chars().map(|character| atoms.character(character).into());
        push_list(&mut self.cells, characters, Cell::NIL)
    }
}

fn cells_for(digits: &[Word]) -> usize {
    size_of_val(digits).div_ceil(size_of::<Cell>())
}

#[inline(always)]
fn push_list(cells: &mut Vec<Cell>, elements: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
    let start = cells.len();
    for element in elements {
        cells.extend([element, Cell::pointer(Tag::Pair, cells.len() + 2)]);
    }
    match cells[start..].last_mut() {
        Some(last) => *last = tail,
        None => return tail,
    }
    Cell::pointer(Tag::Pair, start)
}
