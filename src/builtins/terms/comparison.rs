//! Type tests, unification, and comparing terms and numbers.

use std::cmp::Ordering;

use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::term::{Atom, Cell, Error, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::inline(Pure, "var(@Term)", "Term is an unbound variable."),
    Builtin::inline(Pure, "nonvar(@Term)", "Term is not an unbound variable."),
    Builtin::inline(Pure, "atom(@Term)", "Term is an atom."),
    Builtin::inline(Pure, "number(@Term)", "Term is a number."),
    Builtin::inline(Pure, "integer(@Term)", "Term is an integer."),
    Builtin::inline(Pure, "float(@Term)", "Term is a float."),
    Builtin::inline(Pure, "atomic(@Term)", "Term is neither a variable nor a compound."),
    Builtin::inline(Pure, "compound(@Term)", "Term has arguments."),
    Builtin::inline(Pure, "callable(@Term)", "Term is an atom or a compound."),
    Builtin::det(
        Pure,
        "string(@Term)",
        |m, a| Ok(m.heap.as_string(a[0]).is_some()),
        "Term is a string.",
    ),
    Builtin::det(
        Pure,
        "ground(@Term)",
        |m, a| Ok(m.heap.is_ground(a[0])),
        "Term has no unbound variable.",
    ),
    Builtin::det(
        Pure,
        "cyclic_term(@Term)",
        |m, a| Ok(m.heap.is_cyclic(a[0])),
        "Term contains itself.",
    ),
    Builtin::det(
        Pure,
        "acyclic_term(@Term)",
        |m, a| Ok(!m.heap.is_cyclic(a[0])),
        "Term is finite.",
    ),
    Builtin::det(
        Pure,
        "blob(@Term, ?Type)",
        blob,
        "Term is an atom, of the Type `text`, or a handle.",
    ),
    Builtin::inline(Pure, "=(?Term1, ?Term2)", "The terms unify."),
    Builtin::inline(Pure, "\\=(@Term1, @Term2)", "The terms do not unify."),
    Builtin::det(
        Pure,
        "unify_with_occurs_check(?Term1, ?Term2)",
        |m, a| Ok(m.unify_finitely(a[0], a[1])),
        "The terms unify without making a cycle.",
    ),
    Builtin::det(
        Pure,
        "unifiable(@Term1, @Term2, -Bindings)",
        unifiable,
        "Bindings, each Var=Value, would unify the terms.",
    ),
    Builtin::det(
        Pure,
        "subsumes_term(@General, @Specific)",
        subsumes,
        "Specific is an instance of General.",
    ),
    Builtin::det(
        Pure,
        "?=(@Term1, @Term2)",
        is_decided,
        "The terms are identical, or cannot unify.",
    ),
    Builtin::det(
        Pure,
        "$unify(?Term1, ?Term2)",
        |m, a| Ok(m.unify(a[0], a[1])),
        "The terms unify, as the flag occurs_check says.",
    ),
    Builtin::inline(Pure, "==(@Term1, @Term2)", "The terms are identical."),
    Builtin::inline(Pure, "\\==(@Term1, @Term2)", "The terms are not identical."),
    Builtin::det(
        Pure,
        "=@=(@Term1, @Term2)",
        |m, a| Ok(m.heap.is_variant(a[0], a[1])),
        "The terms differ only in their variables.",
    ),
    Builtin::det(
        Pure,
        "\\=@=(@Term1, @Term2)",
        |m, a| Ok(!m.heap.is_variant(a[0], a[1])),
        "The terms differ in more than their variables.",
    ),
    Builtin::det(
        Pure,
        "same_term(@Term1, @Term2)",
        same_term,
        "The terms are one and the same in memory.",
    ),
    Builtin::inline(Pure, "@<(@Term1, @Term2)", "Term1 is before Term2 in the standard order."),
    Builtin::inline(Pure, "@=<(@Term1, @Term2)", "Term1 is not after Term2 in the standard order."),
    Builtin::inline(Pure, "@>(@Term1, @Term2)", "Term1 is after Term2 in the standard order."),
    Builtin::inline(
        Pure,
        "@>=(@Term1, @Term2)",
        "Term1 is not before Term2 in the standard order.",
    ),
    Builtin::det(
        Pure,
        "compare(?Order, @Term1, @Term2)",
        compare,
        "Order is <, = or >, by the standard order.",
    ),
    Builtin::inline(Pure, "is(-Number, +Expression)", "Number is the value of Expression."),
    Builtin::inline(
        Pure,
        "=:=(+Expression1, +Expression2)",
        "The expressions have the same value.",
    ),
    Builtin::inline(
        Pure,
        "=\\=(+Expression1, +Expression2)",
        "The expressions have different values.",
    ),
    Builtin::inline(
        Pure,
        "<(+Expression1, +Expression2)",
        "The first value is less than the second.",
    ),
    Builtin::inline(
        Pure,
        "=<(+Expression1, +Expression2)",
        "The first value is at most the second.",
    ),
    Builtin::inline(
        Pure,
        ">(+Expression1, +Expression2)",
        "The first value is greater than the second.",
    ),
    Builtin::inline(
        Pure,
        ">=(+Expression1, +Expression2)",
        "The first value is at least the second.",
    ),
];

fn order(machine: &Machine, args: &[Cell]) -> Ordering {
    machine.heap.compare(args[0], args[1])
}

fn compare(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    if !args[0].is_var()
        && !matches!(machine.heap.expect_atom(args[0])?, Atom::LESS | Atom::EQUALS | Atom::GREATER)
    {
        return Err(Error::domain("order", args[0]));
    }
    let name = match order(machine, &args[1..]) {
        Ordering::Less => Atom::LESS,
        Ordering::Equal => Atom::EQUALS,
        Ordering::Greater => Atom::GREATER,
    };
    Ok(machine.unify(args[0], name.into()))
}

fn blob(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(atom) = args[0].as_atom() else { return Ok(false) };
    let atoms = &machine.heap.atoms;
    // A handle is written as `<kind>(number)`.
    let kind = match atoms.text(atom).split(['<', '>']).nth(1) {
        _ if !atoms.is_symbol(atom) => "text".to_owned(),
        kind => kind.unwrap_or("reserved_symbol").to_owned(),
    };
    let kind = machine.heap.atom(&kind);
    Ok(machine.unify(args[1], kind))
}

fn same_term(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(args[0] == args[1] || (args[0].is_atomic() && order(machine, args).is_eq()))
}

fn unifiable(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let Some(bindings) = machine.unifier(args[0], args[1]) else { return Ok(false) };
    let equations: Vec<Cell> = bindings
        .iter()
        .rev()
        .map(|&(variable, value)| machine.heap.compound(Atom::EQUALS, &[variable, value]))
        .collect();
    let list = machine.heap.list(&equations);
    Ok(machine.unify(args[2], list))
}

fn is_decided(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    Ok(machine.unifier(args[0], args[1]).is_none_or(|bindings| bindings.is_empty()))
}

/// Unifying must leave the variables of the specific term unbound and distinct.
fn subsumes(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let variables = machine.heap.variables(args[1]);
    Ok(machine.tentatively(|machine| {
        let mut distinct = rustc_hash::FxHashSet::default();
        machine.unify(args[0], args[1])
            && variables
                .iter()
                .map(|&variable| machine.heap.resolve(variable))
                .all(|now| now.is_var() && distinct.insert(now))
    }))
}
