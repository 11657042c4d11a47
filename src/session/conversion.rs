//! Between the terms on a heap and [`Term`]s. Parts that are shared on one side are on the other.

use std::fmt;

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use super::value::{BigInteger, Term};
use crate::syntax::{Syntax, WriteOptions, write_term};
use crate::term::{Atom, Cell, Heap, Number};

/// What a variable with no other name is called.
pub fn plain_name(variable: Cell) -> String {
    format!("_{}", variable.index())
}

fn constant(heap: &Heap, cell: Cell) -> Term {
    match heap.as_number(cell) {
        Some(Number::Int(value)) => Term::Integer(value),
        Some(Number::Big(value)) => Term::BigInteger(BigInteger(value)),
        Some(Number::Float(value)) => Term::Float(value),
        Some(Number::Rational(value)) => {
            let (above, below) = value.into_parts();
            Term::Fraction(BigInteger(above), BigInteger(below.into()))
        }
        None if cell == Cell::NIL => Term::List(Default::default()),
        None => match heap.as_string(cell) {
            Some(text) => Term::String(text.to_owned()),
            None => heap.atom_text(cell).unwrap_or_default().into(),
        },
    }
}

/// Copies a term off the heap. `names` are for its variables, and for the compounds at which it
/// comes back into itself.
pub fn read(heap: &Heap, root: Cell, names: &FxHashMap<Cell, String>) -> Term {
    enum Task {
        Visit(Cell),
        /// Makes a compound of the latest terms. A list has its tail as the last of them.
        Make(Cell, usize),
    }
    let variable =
        |cell| Term::Variable(names.get(&cell).cloned().unwrap_or_else(|| plain_name(cell)));
    let (mut tasks, mut done) = (vec![Task::Visit(heap.resolve(root))], Vec::<Term>::new());
    let mut seen = FxHashMap::<Cell, Term>::default();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Visit(cell) if cell.is_var() => done.push(variable(cell)),
            Task::Visit(cell) if !cell.is_compound() => done.push(constant(heap, cell)),
            Task::Visit(cell) if !tasks.is_empty() && names.contains_key(&cell) => {
                done.push(variable(cell))
            }
            Task::Visit(cell) if seen.contains_key(&cell) => done.push(seen[&cell].clone()),
            Task::Visit(cell) => {
                // Until it is made, meeting it again closes a cycle.
                seen.insert(cell, variable(cell));
                let parts = parts_of(heap, cell, names);
                tasks.push(Task::Make(cell, parts.len()));
                tasks.extend(parts.into_iter().rev().map(Task::Visit));
            }
            Task::Make(cell, count) => {
                let mut parts = done.drain(done.len() - count..);
                let name = heap.atoms.text(heap.compound_at(cell).name);
                let term = match heap.as_pair(cell).and_then(|_| parts.next_back()) {
                    None => Term::compound(name, parts),
                    Some(Term::List(rest)) if rest.is_empty() => Term::List(parts.collect()),
                    Some(tail) => {
                        parts.rfold(tail, |tail, head| Term::compound(name, [head, tail]))
                    }
                };
                seen.insert(cell, term.clone());
                done.push(term);
            }
        }
    }
    done.pop().expect("the root has been visited")
}

/// The arguments of a structure, or the elements of a list and then its tail.
fn parts_of(heap: &Heap, mut cell: Cell, names: &FxHashMap<Cell, String>) -> Vec<Cell> {
    let (length, _) = heap.skip_list(cell);
    if length == 0 {
        return heap.args(heap.compound_at(cell)).collect();
    }
    let mut parts = Vec::new();
    while let Some((head, tail)) = heap.as_pair(cell).filter(|_| parts.len() < length) {
        parts.push(head);
        cell = tail;
        if names.contains_key(&cell) {
            break;
        }
    }
    parts.push(cell);
    parts
}

fn fraction(heap: &mut Heap, above: &BigInteger, below: &BigInteger) -> Cell {
    let [above, below] = [above, below].map(|part| part.0.clone());
    if below.is_zero() {
        let parts = [heap.number(&above.into()), Cell::int(0)];
        return heap.term("rdiv", &parts);
    }
    heap.number(&RBig::from_parts_signed(above, below).into())
}

/// Copies a term onto the heap. `variables` has those that are known by name, and gets the new ones.
pub fn build(heap: &mut Heap, root: &Term, variables: &mut FxHashMap<String, Cell>) -> Cell {
    // Each term comes up twice: before its parts, and after them.
    let (mut tasks, mut done) = (vec![(root, false)], Vec::new());
    let mut built = FxHashMap::default();
    while let Some((term, has_parts)) = tasks.pop() {
        let cell = match term {
            Term::Variable(name) if name == "_" => heap.new_var(),
            Term::Variable(name) => {
                *variables.entry(name.clone()).or_insert_with(|| heap.new_var())
            }
            Term::Atom(text) => heap.atom(text),
            Term::Integer(value) => heap.integer(*value),
            Term::BigInteger(value) => heap.number(&value.0.clone().into()),
            Term::Fraction(above, below) => fraction(heap, above, below),
            Term::Float(value) => heap.float(*value),
            Term::String(text) => heap.string(text),
            Term::List(parts) | Term::Compound(_, parts) => {
                let name = if let Term::Compound(name, _) = term { Some(name) } else { None };
                let key = (parts.as_ptr(), name);
                if let Some(&cell) = built.get(&key) {
                    cell
                } else if has_parts {
                    let args = done.split_off(done.len() - parts.len());
                    let name: Option<Atom> = name.map(|name| heap.atoms.intern(name));
                    let cell = match name {
                        Some(name) => heap.compound(name, &args),
                        None => heap.list(&args),
                    };
                    built.extend((parts.is_shared() && !parts.is_empty()).then_some((key, cell)));
                    cell
                } else {
                    tasks.push((term, true));
                    tasks.extend(parts.iter().rev().map(|part| (part, false)));
                    continue;
                }
            }
        };
        done.push(cell);
    }
    done[0]
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut heap, mut variables, mut text) = Default::default();
        let term = build(&mut heap, self, &mut variables);
        let unnamed = heap.variables(term).into_iter().map(|variable| (variable, "_".to_owned()));
        let named = variables.into_iter().map(|(name, variable)| (variable, name));
        let options = WriteOptions {
            variable_names: unnamed.chain(named).collect(),
            ..WriteOptions::writeq()
        };
        let syntax = Syntax::new(&mut heap.atoms);
        write_term(&mut text, &heap, &syntax, term, &options);
        f.pad(&text)
    }
}
