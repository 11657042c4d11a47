//! The bridge between Prolog's terms and the finite-domain solver, for `library(clpfd)`.
//!
//! [`bridge`] ties variables to the solver and keeps it in step with backtracking. The files
//! [`expression`], [`formula`], [`domains`] and [`constraints`] read constraints, [`labeling`]
//! searches, and [`residuals`] writes the constraints that remain.

mod bridge;
mod constraints;
mod domains;
mod expression;
mod formula;
mod labeling;
mod residuals;
mod scratch;

use crate::engine::Builtin;
use crate::engine::Effect::*;

pub const TABLE: &[Builtin] = &[
    Builtin::det(
        Pure,
        "$fd_post(+Constraint)",
        constraints::post,
        "Adds a constraint, and propagates.",
    ),
    Builtin::det(
        Pure,
        "$fd_unify(+Attribute, +Value)",
        bridge::after_binding,
        "Tells the solver that a constrained variable has been bound.",
    ),
    Builtin::det(
        Pure,
        "$fd_reflect(+Property, ?X, -Value)",
        domains::reflect,
        "Value is the dom, set, inf, sup, size or degree of X.",
    ),
    Builtin::det(Pure, "$fd_range_set(+Range, -Set)", domains::range_to_set, "Set holds Range."),
    Builtin::det(
        Pure,
        "$fd_set_range(@Set, -Range)",
        domains::set_to_range,
        "Set is a set of integers, and Range is the same as a domain.",
    ),
    Builtin::det(
        Pure,
        "$fd_check_labeling(+Options, +Vars)",
        labeling::check,
        "Raises the error for a bad option, or for a variable that cannot be labelled.",
    ),
    Builtin::control(
        Pure,
        "$fd_label(+Options, +Vars, +Limit)",
        labeling::label,
        "Gives Vars each solution. Limit is none, or below(Cost, Best).",
    ),
    Builtin::det(
        Pure,
        "$fd_residuals(+Var, -Goals, ?Tail)",
        residuals::residuals,
        "Goals state the domain of Var, and its constraints that have not been stated yet.",
    ),
];
