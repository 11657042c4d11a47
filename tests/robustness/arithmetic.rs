//! Integers near the edges of each machine form give what big-number arithmetic gives, whether
//! the expression is evaluated, compiled, or compiled with a constant operand.

use std::fmt::Write;
use std::process::{Command, Stdio};

use dashu_int::IBig;
use fastrand::Rng;

use crate::common::hornbook;
use crate::robustness::setting;

/// 60 is the bound of the integers that fit in a cell.
const EDGES: [usize; 10] = [0, 15, 30, 31, 32, 53, 60, 62, 63, 64];

fn near_edge(rng: &mut Rng) -> IBig {
    let size = (IBig::ONE << EDGES[rng.usize(..EDGES.len())]) + rng.i8(-2..=2);
    if rng.bool() { size } else { -size }
}

fn floor_division(x: &IBig, y: &IBig) -> IBig {
    let is_rounded_up = x % y != IBig::ZERO && x.signum() != y.signum();
    x / y - u8::from(is_rounded_up)
}

/// An expression in `X` and `Y`, the value for `Y`, and the result.
fn case(rng: &mut Rng, x: &IBig) -> (&'static str, IBig, IBig) {
    let y = near_edge(rng);
    let divisor = if y == IBig::ZERO { IBig::NEG_ONE } else { y.clone() };
    let (distance, power) = (rng.usize(..70), rng.usize(1..4));
    match rng.usize(..19) {
        0 => ("X + Y", y.clone(), x + y),
        1 => ("X - Y", y.clone(), x - y),
        2 => ("X * Y", y.clone(), x * y),
        3 => ("X // Y", divisor.clone(), x / divisor),
        4 => ("X rem Y", divisor.clone(), x % divisor),
        5 => ("X div Y", divisor.clone(), floor_division(x, &divisor)),
        6 => ("X mod Y", divisor.clone(), x - floor_division(x, &divisor) * divisor),
        7 => ("X /\\ Y", y.clone(), x & y),
        8 => ("X \\/ Y", y.clone(), x | y),
        9 => ("X xor Y", y.clone(), x ^ y),
        10 => ("X << Y", distance.into(), x << distance),
        11 => ("X >> Y", distance.into(), floor_division(x, &(IBig::ONE << distance))),
        12 => ("X ^ Y", power.into(), x.pow(power)),
        13 => ("min(X, Y)", y.clone(), x.clone().min(y)),
        14 => ("max(X, Y)", y.clone(), x.clone().max(y)),
        15 => ("abs(X) - Y", y.clone(), x * x.signum() - y),
        16 => ("-(X) + \\(Y)", y.clone(), -x - y - 1),
        17 => ("X * Y / Y", divisor, x.clone()),
        _ => ("(X + Y) - Y + sign(X)", y, x + x.signum()),
    }
}

/// A program that prints the number of each case that is wrong, then `done`.
fn program() -> String {
    let (mut rng, mut text) = (Rng::with_seed(1), String::new());
    let count = setting("HORNBOOK_EXPRESSIONS", 3000);
    for number in 0..count {
        let x = near_edge(&mut rng);
        let (form, y, value) = case(&mut rng, &x);
        let constant = form.replace('Y', &format!("({y})"));
        let (holds, fails) = match x.cmp(&y) {
            std::cmp::Ordering::Less => ("<", ">="),
            std::cmp::Ordering::Equal => ("=:=", "=\\="),
            std::cmp::Ordering::Greater => (">", "=<"),
        };
        writeln!(
            text,
            "holds({number}) :- holds({number}, {x}, {y}, {value}).
             holds({number}, X, Y, Z) :-
                 A is {form}, A == Z, B is {constant}, B == Z, evaluated({form}, Z),
                 {form} =:= Z, X {holds} Y, X {holds} {y}, \\+ X {fails} Y."
        )
        .unwrap();
    }
    format!(
        ":- discontiguous holds/1, holds/4.\n{text}
         evaluated(Expression, Z) :- Value is Expression, Value == Z.
         main :- forall((between(1, {count}, M), N is M - 1, \\+ holds(N)), (print(N), nl)), write(done)."
    )
}

fn check(mut prolog: Command) {
    let (folder, text) = (tempfile::tempdir().unwrap(), program());
    let file = folder.path().join("edges.pl");
    std::fs::write(&file, &text).unwrap();
    prolog.args(["-g", "main", "-t", "halt"]).arg(file).stdin(Stdio::null());
    let output = prolog.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    let wrong = printed.lines().take(20).filter_map(|number| {
        let start = text.find(&format!("holds({number}) :-"))?;
        text[start..].split_once(", A == Z").map(|(case, _)| format!("{case}\n"))
    });
    let wrong: String = wrong.collect();
    assert!(printed == "done", "{wrong}{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn integers_near_an_edge_agree_with_big_numbers() {
    check(hornbook());
}

#[test]
#[ignore = "needs swipl"]
fn swipl_agrees_too() {
    check(Command::new("swipl"));
}
