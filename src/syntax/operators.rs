//! The operator table, which `op/3` changes and both the reader and the writer consult.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::term::{Atom, Atoms, Cell, Error, Heap, Result};

/// Where an operator stands. One name may have a definition for each place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fixity {
    Prefix,
    Infix,
    Postfix,
}

/// An operator `f` and its operands: a `y` may have the operator's priority, an `x` has less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Specifier {
    Fx,
    Fy,
    Xfx,
    Xfy,
    Yfx,
    Xf,
    Yf,
}

use Specifier::*;

impl Specifier {
    pub const ALL: [Specifier; 7] = [Fx, Fy, Xfx, Xfy, Yfx, Xf, Yf];

    pub fn name(self) -> &'static str {
        ["fx", "fy", "xfx", "xfy", "yfx", "xf", "yf"][self as usize]
    }

    pub fn fixity(self) -> Fixity {
        match self {
            Fx | Fy => Fixity::Prefix,
            Xfx | Xfy | Yfx => Fixity::Infix,
            Xf | Yf => Fixity::Postfix,
        }
    }

    /// The specifier that a term names, or the error for one that names none.
    pub fn expect(heap: &Heap, term: Cell) -> Result<Specifier> {
        let name = heap.atoms.text(heap.expect_atom(term)?);
        let found = Specifier::ALL.into_iter().find(|specifier| specifier.name() == name);
        found.ok_or_else(|| Error::domain("operator_specifier", term))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operator {
    pub name: Atom,
    pub priority: u16,
    pub specifier: Specifier,
}

impl Operator {
    pub const COMMA: Operator = Operator { name: Atom::COMMA, priority: 1000, specifier: Xfy };
    pub const BAR: Operator = Operator { name: Atom::BAR, priority: 1105, specifier: Xfy };

    /// The highest priority that the left operand may have.
    pub fn left_limit(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Yfx | Yf))
    }

    /// The highest priority that the right operand may have.
    pub fn right_limit(self) -> u16 {
        self.priority - u16::from(!matches!(self.specifier, Xfy | Fy))
    }

    /// A priority from 0 to 1200, or the error for any other term.
    pub fn expect_priority(heap: &Heap, term: Cell) -> Result<u16> {
        match heap.expect_integer(term)? {
            priority @ 0..=1200 => Ok(priority as u16),
            _ => Err(Error::domain("operator_priority", term)),
        }
    }
}

const STANDARD: &[(u16, Specifier, &str)] = &[
    (1200, Fx, ":- ?-"),
    (1200, Xfx, ":- --> =>"),
    (1150, Fx, "discontiguous dynamic initialization meta_predicate module_transparent"),
    (1150, Fx, "multifile public table thread_initialization thread_local volatile"),
    (1105, Xfy, "|"),
    (1100, Xfy, ";"),
    (1050, Xfy, "-> *->"),
    (1000, Xfy, ","),
    (900, Fy, "\\+"),
    (800, Xfx, ":="),
    (700, Xfx, "= \\= == \\== =@= \\=@= @< @> @=< @>= =.. is < > =< >= =:= =\\= as :< >:<"),
    (600, Xfy, ":"),
    (200, Fy, "- + \\"),
    (500, Yfx, "+ - /\\ \\/"),
    (400, Yfx, "* / // << >> div mod rdiv rem xor"),
    (200, Xfx, "**"),
    (200, Xfy, "^"),
    (100, Yfx, "."),
    (1, Fx, "$"),
];

/// Each name's definitions, by [`Fixity`], in the order that the names were first declared.
#[derive(Clone, Default)]
pub struct Operators(IndexMap<Atom, [Option<Operator>; 3], FxBuildHasher>);

impl Operators {
    pub(super) fn standard(atoms: &mut Atoms) -> Operators {
        let mut operators = Operators::default();
        for &(priority, specifier, names) in STANDARD {
            for name in names.split(' ') {
                operators.set(Operator { name: atoms.permanent(name), priority, specifier });
            }
        }
        operators
    }

    /// Defines an operator whose name is pinned. Priority 0 takes a definition away.
    pub fn set(&mut self, operator: Operator) {
        let definitions = self.0.entry(operator.name).or_default();
        definitions[operator.specifier.fixity() as usize] =
            (operator.priority > 0).then_some(operator);
    }

    pub fn get(&self, name: Atom, fixity: Fixity) -> Option<Operator> {
        self.0.get(&name)?[fixity as usize]
    }

    pub fn is_operator(&self, name: Atom) -> bool {
        self.0.get(&name).is_some_and(|definitions| definitions.iter().any(Option::is_some))
    }

    pub fn iter(&self) -> impl Iterator<Item = Operator> {
        self.0.values().flatten().flatten().copied()
    }

    /// `op/3`, where `names` is an atom or a list of atoms.
    pub fn declare(
        &mut self,
        heap: &mut Heap,
        priority: Cell,
        kind: Cell,
        names: Cell,
    ) -> Result<()> {
        let specifier = Specifier::expect(heap, kind)?;
        let priority = Operator::expect_priority(heap, priority)?;
        let names = heap.strip_module(Atom::USER, names).1;
        let names = match heap.skip_list(names) {
            (0, name) if name.as_atom().is_some() && name != Cell::NIL => vec![name],
            (_, Cell::NIL) => heap.expect_list(names)?,
            (_, end) => return Err(heap.expected("list", end)),
        };
        for name in names {
            let name = heap.expect_atom(heap.strip_module(Atom::USER, name).1)?;
            if name == Atom::COMMA {
                return Err(Error::permission("modify", "operator", name));
            }
            let suits_bar = specifier.fixity() == Fixity::Infix && !(1..=1000).contains(&priority);
            if name == Atom::BAR && !suits_bar {
                return Err(Error::permission("create", "operator", name));
            }
            heap.atoms.pin(name);
            self.set(Operator { name, priority, specifier });
        }
        Ok(())
    }
}
