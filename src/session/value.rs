//! Terms as Rust values, which owe nothing to the session that they came from.
//!
//! A term may be a million levels deep, so nothing here recurses: not even dropping one.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use dashu_int::IBig;
use rustc_hash::FxHashSet;

/// A Prolog term. It displays as `writeq/1` would write it, with the standard operators.
///
/// Numbers, text and vectors convert to it with `into`. Text becomes an atom.
#[derive(Clone)]
#[non_exhaustive]
pub enum Term {
    /// An unbound variable. Two with the same name are the same one, unless that name is `_`.
    /// In a cyclic answer, it also stands where a term comes back into itself.
    Variable(String),
    /// An atom. A handle, such as a stream's, comes as the atom that it is written as.
    Atom(String),
    /// An integer that fits 64 bits.
    Integer(i64),
    /// Any other integer.
    BigInteger(BigInteger),
    /// A numerator and a denominator.
    Fraction(BigInteger, BigInteger),
    /// Two are equal if their bits are.
    Float(f64),
    /// A string, as `"text"` is read.
    String(String),
    /// A list that ends in `[]`. Any other is a compound named `[|]`.
    List(Terms),
    /// A name and its arguments.
    Compound(String, Terms),
}

/// An integer of any size. It is made with `parse`, and read with `to_string`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BigInteger(pub(super) IBig);

/// The elements of a list or the arguments of a compound. It is used as a slice, and is cheap to clone.
#[derive(Clone, Default)]
pub struct Terms(Arc<[Term]>);

impl Term {
    /// `name(Argument, ...)`.
    pub fn compound(name: &str, arguments: impl IntoIterator<Item = Term>) -> Term {
        Term::Compound(name.to_owned(), arguments.into_iter().collect())
    }

    /// The value of an integer that fits.
    pub fn as_i64(&self) -> Option<i64> {
        if let Term::Integer(value) = *self { Some(value) } else { None }
    }

    /// The text of an atom or a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Term::Atom(text) | Term::String(text) = self { Some(text) } else { None }
    }

    /// The elements of a list.
    pub fn as_list(&self) -> Option<&[Term]> {
        if let Term::List(elements) = self { Some(elements) } else { None }
    }
}

impl From<i64> for Term {
    fn from(value: i64) -> Term {
        Term::Integer(value)
    }
}

impl From<i32> for Term {
    fn from(value: i32) -> Term {
        Term::Integer(value.into())
    }
}

impl From<BigInteger> for Term {
    fn from(value: BigInteger) -> Term {
        i64::try_from(&value.0).map_or(Term::BigInteger(value), Term::Integer)
    }
}

impl From<f64> for Term {
    fn from(value: f64) -> Term {
        Term::Float(value)
    }
}

impl From<&str> for Term {
    fn from(text: &str) -> Term {
        Term::Atom(text.to_owned())
    }
}

impl From<String> for Term {
    fn from(text: String) -> Term {
        Term::Atom(text)
    }
}

impl<T: Into<Term>> From<Vec<T>> for Term {
    fn from(elements: Vec<T>) -> Term {
        Term::List(elements.into_iter().map(T::into).collect())
    }
}

impl PartialEq for Term {
    fn eq(&self, other: &Term) -> bool {
        // Parts that a term shares are compared once.
        let (mut later, mut compared) = (vec![(self, other)], FxHashSet::default());
        while let Some(pair) = later.pop() {
            let (ours, theirs) = match pair {
                (Term::List(ours), Term::List(theirs)) => (ours, theirs),
                (Term::Compound(a, ours), Term::Compound(b, theirs)) if a == b => (ours, theirs),
                (Term::Variable(a), Term::Variable(b))
                | (Term::Atom(a), Term::Atom(b))
                | (Term::String(a), Term::String(b))
                    if a == b =>
                {
                    continue;
                }
                (Term::Integer(a), Term::Integer(b)) if a == b => continue,
                (Term::BigInteger(a), Term::BigInteger(b)) if a == b => continue,
                (Term::Fraction(a, b), Term::Fraction(c, d)) if (a, b) == (c, d) => continue,
                (Term::Float(a), Term::Float(b)) if a.to_bits() == b.to_bits() => continue,
                _ => return false,
            };
            if ours.len() != theirs.len() {
                return false;
            } else if !ours.is_shared() || compared.insert((ours.as_ptr(), theirs.as_ptr())) {
                later.extend(ours.iter().zip(theirs.iter()));
            }
        }
        true
    }
}

impl Eq for Term {}

impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Display for BigInteger {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::str::FromStr for BigInteger {
    type Err = Box<dyn std::error::Error + Send + Sync>;

    /// Reads decimal digits, with or without a sign.
    fn from_str(digits: &str) -> Result<BigInteger, Self::Err> {
        digits.parse().map(BigInteger).map_err(|_| format!("{digits:?} is not an integer").into())
    }
}

impl Terms {
    pub(super) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Moves out the parts of each term, unless another holds the same ones.
    fn give_up_parts(&mut self, parts: &mut Vec<Terms>) {
        for term in Arc::get_mut(&mut self.0).into_iter().flatten() {
            if let Term::List(inner) | Term::Compound(_, inner) = term
                && !inner.is_empty()
            {
                parts.push(std::mem::take(inner));
            }
        }
    }
}

impl Deref for Terms {
    type Target = [Term];

    fn deref(&self) -> &[Term] {
        &self.0
    }
}

impl FromIterator<Term> for Terms {
    fn from_iter<I: IntoIterator<Item = Term>>(terms: I) -> Terms {
        Terms(terms.into_iter().collect())
    }
}

impl fmt::Debug for Terms {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Drop for Terms {
    fn drop(&mut self) {
        let mut parts = Vec::new();
        self.give_up_parts(&mut parts);
        while let Some(mut terms) = parts.pop() {
            terms.give_up_parts(&mut parts);
        }
    }
}
