//! A clause as it is stored: its term, its module, and where it came from.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::FxBuildHasher;

use crate::source::{Place, Span};
use crate::term::{Atom, Cell, Compound, Functor, Record, Tag, Terms};

#[derive(Clone)]
pub struct Clause {
    /// `Head :- Body`, or the head alone for a fact.
    pub term: Record,
    /// Where the body's goals are looked up.
    pub module: Atom,
    pub origin: Option<Rc<Origin>>,
}

/// What messages and `listing/1` need of a clause's source text.
pub struct Origin {
    pub place: Place,
    /// The text of each goal, in the order of their cells, and then of the variables.
    parts: Box<[Written]>,
    goal_count: usize,
}

/// The index of a cell in a clause's record, and its text.
type Written = (u32, Span);

impl Origin {
    pub fn new(place: Place, mut goals: Vec<Written>, variables: &[Written]) -> Origin {
        goals.sort_unstable_by_key(|&(slot, _)| slot);
        Origin { place, parts: [&goals, variables].concat().into(), goal_count: goals.len() }
    }

    /// The first appearance of each named variable.
    pub fn variables(&self) -> &[Written] {
        &self.parts[self.goal_count..]
    }

    /// The text of a goal, or of the whole clause if the goal has none of its own.
    pub fn place_of(&self, goal: u32) -> Place {
        let found = self.parts[..self.goal_count].binary_search_by_key(&goal, |&(index, _)| index);
        Place::new(&self.place.source, found.map_or(self.place.span, |at| self.parts[at].1))
    }
}

/// Whether goals of this name are control constructs, whose arguments are goals of the same clause.
pub fn is_control(functor: Functor) -> bool {
    matches!(
        (functor.name, functor.arity),
        (Atom::COMMA | Atom::SEMICOLON | Atom::BAR | Atom::ARROW | Atom::SOFT_ARROW, 2)
            | (Atom::NOT_PROVABLE, 1)
    )
}

impl AsRef<Clause> for Clause {
    fn as_ref(&self) -> &Clause {
        self
    }
}

const RULE: Cell = Cell::header(Functor::new(Atom::NECK, 2));

impl Clause {
    /// The head, and the body if it is a rule, as cells of the record.
    #[inline(always)]
    pub fn parts(&self) -> (Compound, Option<Cell>) {
        // A record's outermost term comes straight after its root, and needs no resolving.
        let (head, body) = match *self.term.cells() {
            [root, header, head, body, ..] if root.tag() == Tag::Struct && header == RULE => {
                (head, Some(body))
            }
            _ => (self.term.root(), None),
        };
        (self.term.as_callable(head).expect("a stored clause has a callable head"), body)
    }

    /// The indexes of the cells that hold the goals of the body's outermost conjunction.
    pub fn conjuncts(&self) -> impl Iterator<Item = usize> {
        let terms = &self.term;
        let body = self.parts().1.map(|_| terms.compound_at(terms.root()).first + 1);
        let mut pending = Vec::from_iter(body);
        std::iter::from_fn(move || {
            let mut slot = pending.pop()?;
            while terms.matches::<2>(terms.at(slot), Atom::COMMA).is_some() {
                slot = terms.compound_at(terms.at(slot)).first;
                pending.push(slot + 1);
            }
            Some(slot)
        })
    }

    pub(super) fn goals(&self) -> impl Iterator<Item = Cell> {
        self.conjuncts().map(|slot| self.term.at(slot))
    }
}

/// The outermost part of a term, as one word. Terms with different keys cannot unify.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key(pub Cell);

impl Key {
    pub const PAIR: Key = Key(Cell::pointer(Tag::Pair, 0));

    /// The key of a resolved cell. A variable has none.
    #[inline(always)]
    pub fn of(terms: &Terms, cell: Cell) -> Option<Key> {
        match cell.tag() {
            Tag::Ref | Tag::Attributed => None,
            Tag::Pair => Some(Key::PAIR),
            Tag::Struct => Some(Key(terms.cells()[cell.index()])),
            Tag::Boxed => Some(Key::hashed(FxBuildHasher.hash_one(terms.box_at(cell)))),
            Tag::Int | Tag::Atom | Tag::Header => Some(Key(cell)),
        }
    }

    /// A key that stands for more than fits in a word.
    pub fn hashed(hash: u64) -> Key {
        Key(Cell::pointer(Tag::Boxed, hash as usize))
    }
}
