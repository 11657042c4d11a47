//! Reading terms: [`Terms::view`] turns a cell into a [`Term`] to match on.
#![allow(unsafe_code)]

use dashu_base::Sign;
use dashu_int::{IBig, UBig, Word};
use dashu_ratio::Relaxed;

use super::{Atom, BoxKind, Cell, Error, Functor, Number, Result, Ruler, Tag, ruler};

/// A row of cells that terms point into. The heap and records both dereference to it.
#[repr(transparent)]
pub struct Terms([Cell]);

/// What a cell stands for, one level deep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Term {
    /// An unbound variable, with or without attributes. The cell identifies it.
    Var(Cell),
    /// An atom, `[]`, or a handle such as a stream's.
    Atom(Atom),
    /// An integer of at most 61 bits.
    Int(i64),
    Float(f64),
    /// A larger integer; [`Terms::as_number`] gives its value.
    Big,
    /// A fraction; [`Terms::as_number`] gives its value.
    Rational,
    /// A string; [`Terms::as_string`] gives its text.
    String,
    /// A structure, or a list's pair as `'[|]'/2`.
    Compound(Compound),
}

/// A term with a name and arguments. An atom used as a goal is one with no arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Compound {
    pub name: Atom,
    pub arity: usize,
    /// The index of the cell that holds the first argument. The others follow it.
    pub first: usize,
}

impl Compound {
    pub fn functor(self) -> Functor {
        Functor::new(self.name, self.arity)
    }

    /// The indexes of the cells that hold the arguments.
    pub fn slots(self) -> std::ops::Range<usize> {
        self.first..self.first + self.arity
    }
}

/// Cells as room for the digits of a big integer.
pub(super) fn as_digits_mut(cells: &mut [Cell]) -> &mut [Word] {
    // SAFETY: any bytes are valid as either, and a digit is no wider than a cell.
    unsafe { cells.align_to_mut().1 }
}

fn as_digits(cells: &[Cell]) -> &[Word] {
    // SAFETY: any bytes are valid as digits, and a digit is no wider than a cell.
    unsafe { cells.align_to().1 }
}

#[inline]
fn wide_from_digits(digits: &[Word]) -> Option<u128> {
    let add = |high: u128, &digit| high << Word::BITS | u128::from(digit);
    (size_of_val(digits) <= size_of::<u128>()).then(|| digits.iter().rev().fold(0, add))
}

#[inline]
fn from_digits(digits: &[Word]) -> UBig {
    wide_from_digits(digits).map_or_else(|| UBig::from_words(digits), UBig::from)
}

impl Terms {
    pub(super) fn new(cells: &[Cell]) -> &Terms {
        // SAFETY: `Terms` is a transparent wrapper of `[Cell]`.
        unsafe { &*(std::ptr::from_ref(cells) as *const Terms) }
    }

    pub fn cells(&self) -> &[Cell] {
        &self.0
    }

    /// Follows bound variables to a value or an unbound variable.
    #[inline(always)]
    pub fn resolve(&self, mut cell: Cell) -> Cell {
        while cell.is_var() {
            let value = self.0[cell.index()];
            if value == cell {
                break;
            }
            cell = value;
        }
        cell
    }

    /// The resolved term in the cell at `index`.
    #[inline(always)]
    pub fn at(&self, index: usize) -> Cell {
        self.resolve(self.0[index])
    }

    // As a call it returns through memory, which is slow. The page would rather be small.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn view(&self, cell: Cell) -> Term {
        let cell = self.resolve(cell);
        if let Some(value) = cell.as_int() {
            Term::Int(value)
        } else if let Some(atom) = cell.as_atom() {
            Term::Atom(atom)
        } else if cell.is_var() {
            Term::Var(cell)
        } else if cell.is_compound() {
            Term::Compound(self.compound_at(cell))
        } else {
            match self.0[cell.index()].box_kind() {
                BoxKind::Float => Term::Float(f64::from_bits(self.0[cell.index() + 1].bits())),
                BoxKind::Big => Term::Big,
                BoxKind::Rational => Term::Rational,
                BoxKind::String => Term::String,
            }
        }
    }

    /// Reads a cell that is known to be a resolved compound.
    #[inline(always)]
    pub fn compound_at(&self, cell: Cell) -> Compound {
        if cell.tag() == Tag::Pair {
            return Compound { name: Atom::PAIR, arity: 2, first: cell.index() };
        }
        let Functor { name, arity } = self.0[cell.index()].functor();
        Compound { name, arity: arity as usize, first: cell.index() + 1 }
    }

    #[inline(always)]
    pub fn as_compound(&self, cell: Cell) -> Option<Compound> {
        let cell = self.resolve(cell);
        cell.is_compound().then(|| self.compound_at(cell))
    }

    /// A compound, or an atom as a compound with no arguments.
    #[inline(always)]
    pub fn as_callable(&self, cell: Cell) -> Option<Compound> {
        let cell = self.resolve(cell);
        match cell.as_atom() {
            Some(name) => Some(Compound { name, arity: 0, first: 0 }),
            None => self.as_compound(cell),
        }
    }

    /// The resolved argument at `position`, counting from 0.
    #[inline(always)]
    pub fn arg(&self, compound: Compound, position: usize) -> Cell {
        debug_assert!(position < compound.arity);
        self.at(compound.first + position)
    }

    /// The resolved arguments.
    pub fn args(&self, compound: Compound) -> impl DoubleEndedIterator<Item = Cell> {
        compound.slots().map(|slot| self.at(slot))
    }

    /// The resolved arguments of `cell`, if it is `name` with `N` of them.
    #[inline(always)]
    pub fn matches<const N: usize>(&self, cell: Cell, name: Atom) -> Option<[Cell; N]> {
        let compound = self.as_compound(cell).filter(|c| c.name == name && c.arity == N)?;
        let mut args = [cell; N];
        for (position, arg) in args.iter_mut().enumerate() {
            *arg = self.arg(compound, position);
        }
        Some(args)
    }

    /// The resolved head and tail of a list that is not empty.
    #[inline(always)]
    pub fn as_pair(&self, cell: Cell) -> Option<(Cell, Cell)> {
        let cell = self.resolve(cell);
        (cell.tag() == Tag::Pair).then(|| (self.at(cell.index()), self.at(cell.index() + 1)))
    }

    /// Whether two terms plainly cannot unify, by a look at their first few parts.
    #[inline]
    pub fn clash(&self, a: Cell, b: Cell) -> bool {
        self.clash_within(a, b, &mut 64)
    }

    fn clash_within(&self, mut a: Cell, mut b: Cell, allowance: &mut usize) -> bool {
        loop {
            (a, b) = (self.resolve(a), self.resolve(b));
            if a == b || a.is_var() || b.is_var() {
                return false;
            } else if !a.is_compound() || a.tag() != b.tag() {
                return a.is_immediate() || a.tag() != b.tag();
            }
            let (x, y) = (self.compound_at(a), self.compound_at(b));
            if x.functor() != y.functor() {
                return true;
            }
            let Some(left) = allowance.checked_sub(x.arity).filter(|_| x.arity > 0) else {
                return false;
            };
            *allowance = left;
            let (left, right) = (&self.0[x.slots()], &self.0[y.slots()]);
            for (&a, &b) in left[..x.arity - 1].iter().zip(right) {
                if a != b
                    && (a.is_immediate() && b.is_immediate() || self.clash_within(a, b, allowance))
                {
                    return true;
                }
            }
            (a, b) = (left[x.arity - 1], right[x.arity - 1]);
        }
    }

    /// The attributes of an unbound variable that has some.
    pub fn attributes(&self, cell: Cell) -> Option<Cell> {
        let cell = self.resolve(cell);
        (cell.tag() == Tag::Attributed).then(|| self.at(cell.index() + 1))
    }

    /// The header and the contents of a resolved `Boxed` cell.
    pub fn box_at(&self, cell: Cell) -> &[Cell] {
        let header = cell.index();
        &self.0[header..=header + self.0[header].box_cells().unwrap_or(0)]
    }

    fn box_bytes(&self, cell: Cell) -> &[u8] {
        let cells = self.box_at(self.resolve(cell));
        let contents = &cells[1..];
        // SAFETY: these are the bytes of `contents`, and any bytes are valid as `u8`.
        let bytes =
            unsafe { std::slice::from_raw_parts(contents.as_ptr().cast(), size_of_val(contents)) };
        &bytes[..cells[0].box_bytes()]
    }

    /// The sign and the digits of a [`Term::Big`].
    #[inline]
    fn digits_at(&self, big: Cell) -> (Sign, &[Word]) {
        let (start, digits) = self.box_at(self.resolve(big)).split_at(2);
        (Sign::from(start[1].bits() == 1), as_digits(digits))
    }

    #[inline]
    fn big_at(&self, big: Cell) -> IBig {
        let (sign, digits) = self.digits_at(big);
        IBig::from_parts(sign, from_digits(digits))
    }

    fn rational_at(&self, rational: Cell) -> Number {
        let (start, digits) = self.box_at(self.resolve(rational)).split_at(3);
        let (above, below) = digits.split_at(start[2].bits() as usize);
        let above = Sign::from(start[1].bits() == 1) * from_digits(as_digits(above));
        Number::Rational(Box::new(Relaxed::from_parts(above, from_digits(as_digits(below)))))
    }

    /// The value of a [`Term::Big`], if it fits.
    #[inline]
    pub fn big_as_word(&self, big: Cell) -> Option<i64> {
        self.big_as_wide(big)?.try_into().ok()
    }

    #[inline]
    fn big_as_wide(&self, big: Cell) -> Option<i128> {
        let (sign, digits) = self.digits_at(big);
        let size = i128::try_from(wide_from_digits(digits)?).ok()?;
        Some(if sign == Sign::Negative { -size } else { size })
    }

    /// The value of an integer that fits 128 bits.
    #[inline]
    pub fn as_wide_integer(&self, term: Cell) -> Option<i128> {
        match self.view(term) {
            Term::Int(value) => Some(value.into()),
            Term::Big => self.big_as_wide(term),
            _ => None,
        }
    }

    pub fn as_string(&self, cell: Cell) -> Option<&str> {
        self.string_parts(cell).map(|(text, _)| text)
    }

    pub(super) fn string_parts(&self, cell: Cell) -> Option<(&str, Ruler<'_>)> {
        let bytes = matches!(self.view(cell), Term::String).then(|| self.box_bytes(cell))?;
        let (text, marks) = match self.box_at(self.resolve(cell)) {
            [_, contents @ .., length] if bytes.len() > ruler::SHORT => {
                (&bytes[..length.index()], &contents[length.index().div_ceil(size_of::<Cell>())..])
            }
            _ => (bytes, &[][..]),
        };
        // SAFETY: only `Heap::string` makes a string's box, from a `str`, and boxes move whole.
        Some((unsafe { std::str::from_utf8_unchecked(text) }, Ruler(marks)))
    }

    #[inline]
    pub fn as_number(&self, cell: Cell) -> Option<Number> {
        match self.view(cell) {
            Term::Int(value) => Some(Number::Int(value)),
            Term::Float(value) => Some(Number::Float(value)),
            Term::Big => Some(self.big_at(cell).into()),
            Term::Rational => Some(self.rational_at(cell)),
            _ => None,
        }
    }

    /// Counts a list's pairs, and gives what follows them: `[]` for a proper list, a variable
    /// for a partial one, and a pair for a cyclic one.
    pub fn skip_list(&self, list: Cell) -> (usize, Cell) {
        let mut rest = self.resolve(list);
        let mut length = 0_usize;
        // Brent's method: a cycle comes back to a landmark that moves at each power of two.
        let mut landmark = rest;
        while rest.tag() == Tag::Pair {
            rest = self.at(rest.index() + 1);
            length += 1;
            if rest == landmark {
                break;
            }
            if length & (length - 1) == 0 {
                landmark = rest;
            }
        }
        (length, rest)
    }

    /// The resolved elements of a proper list, or the error for anything else.
    pub fn expect_list(&self, list: Cell) -> Result<Vec<Cell>> {
        match self.skip_list(list) {
            (length, Cell::NIL) => {
                let mut rest = self.resolve(list);
                let next = |_| {
                    let head = self.at(rest.index());
                    rest = self.at(rest.index() + 1);
                    head
                };
                Ok((0..length).map(next).collect())
            }
            (_, end) if end.is_var() => Err(Error::instantiation()),
            _ => Err(Error::type_error("list", list)),
        }
    }

    /// The resolved elements, up to whatever ends the list. A cyclic list never ends.
    pub fn elements(&self, mut list: Cell) -> impl Iterator<Item = Cell> {
        std::iter::from_fn(
            #[inline(always)]
            move || {
                let (head, tail) = self.as_pair(list)?;
                list = tail;
                Some(head)
            },
        )
    }

    /// The error for `cell` where a `kind` was needed: it is unbound, or of the wrong type.
    #[cold]
    pub fn expected(&self, kind: &'static str, cell: Cell) -> Error {
        if self.resolve(cell).is_var() {
            Error::instantiation()
        } else {
            Error::type_error(kind, cell)
        }
    }

    pub fn expect_atom(&self, cell: Cell) -> Result<Atom> {
        self.resolve(cell).as_atom().ok_or_else(|| self.expected("atom", cell))
    }

    #[inline(always)]
    pub fn expect_callable(&self, cell: Cell) -> Result<Compound> {
        self.as_callable(cell).ok_or_else(|| self.expected("callable", cell))
    }

    /// An integer that fits 64 bits.
    #[inline]
    pub fn expect_integer(&self, cell: Cell) -> Result<i64> {
        match self.as_number(cell) {
            Some(Number::Int(value)) => Ok(value),
            Some(Number::Big(_)) => Err(Error::representation("int64_t")),
            _ => Err(self.expected("integer", cell)),
        }
    }

    /// Takes the `Module:` prefixes off a term. The innermost one wins, and `module` is the default.
    #[inline(always)]
    pub fn strip_module(&self, mut module: Atom, term: Cell) -> (Atom, Cell) {
        let mut term = self.resolve(term);
        // More prefixes than cells would be a cycle.
        for _ in 0..self.0.len() {
            let Some([prefix, rest]) = self.matches(term, Atom::COLON) else { break };
            let Some(name) = prefix.as_atom() else { break };
            (module, term) = (name, rest);
        }
        (module, term)
    }
}
