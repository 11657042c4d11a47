//! Writes random programs that always end.
//!
//! `row/3` is a table of facts, `case/3` has clauses that tests tell apart, and `d/2` changes
//! while the program runs. Each of `p0/3` to `p3/3` calls those, and the ones before it.

use fastrand::Rng;

pub const PREDICATES: usize = 4;

const CONSTANTS: &[&str] = &["a", "b", "0", "1", "2", "[]", "1.5", "_", "-1", "\"s\"", "3"];
const NUMBERS: &[&str] =
    &["0", "1", "2", "3", "-1", "1.5", "1.0", "1152921504606846975", "18446744073709551616"];
const COMPARISONS: &[&str] = &["<", "=<", ">", ">=", "=:=", "=\\="];
const TYPES: &[&str] = &[
    "var", "nonvar", "atom", "number", "integer", "float", "atomic", "compound", "callable",
    "is_list", "ground",
];

/// How much a program does to upset the machine, without changing its answers.
#[derive(Clone, Copy, PartialEq)]
pub enum Disturbance {
    None,
    /// Some goals collect garbage, make a lot of it, or attach harmless woken goals.
    Sometimes,
    CollectAtEveryCall,
}

pub struct Writer {
    rng: Rng,
    disturbance: Disturbance,
    /// Numbers the variables that only one goal uses.
    locals: usize,
}

impl Writer {
    pub fn new(seed: u64, disturbance: Disturbance) -> Writer {
        Writer { rng: Rng::with_seed(seed), disturbance, locals: 0 }
    }

    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].to_owned()
    }

    fn variable(&mut self) -> String {
        self.pick(&["A", "B", "C", "D", "E"])
    }

    fn local(&mut self) -> String {
        self.locals += 1;
        format!("L{}", self.locals)
    }

    fn term(&mut self, depth: usize) -> String {
        match self.rng.usize(..if depth == 0 { 7 } else { 10 }) {
            0..4 => self.variable(),
            4..7 => self.pick(CONSTANTS),
            7 => format!("f({})", self.term(depth - 1)),
            8 => format!("g({}, {}, {})", self.term(depth - 1), self.term(0), self.term(depth - 1)),
            _ => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
        }
    }

    /// A term that an index can tell from others, if only by an inner part.
    fn key(&mut self) -> String {
        match self.rng.usize(..10) {
            0..4 => self.pick(CONSTANTS),
            4..6 => self.pick(NUMBERS),
            6 => format!("f({})", self.key()),
            7 => format!("[{}|{}]", self.key(), self.term(1)),
            8 => format!("g({}, {}, {})", self.term(0), self.key(), self.term(0)),
            _ => self.variable(),
        }
    }

    fn expression(&mut self, x: &str, y: &str, depth: usize) -> String {
        match self.rng.usize(..if depth == 0 { 3 } else { 7 }) {
            0 => x.into(),
            1 => y.into(),
            2 => self.pick(NUMBERS),
            3 => format!("{}({})", self.pick(&["abs", "-"]), self.expression(x, y, depth - 1)),
            _ => {
                let operator = self.pick(&["+", "+", "-", "-", "*", "//", "mod", "/\\"]);
                let [left, right] = [(); 2].map(|()| self.expression(x, y, depth - 1));
                format!("({left} {operator} {right})")
            }
        }
    }

    fn comparison(&mut self, x: &str, y: &str) -> String {
        let depth = self.rng.usize(..2);
        format!("{x} {} {}", self.pick(COMPARISONS), self.expression(y, y, depth))
    }

    fn arguments(&mut self) -> [String; 3] {
        let depth = self.rng.usize(1..4);
        [self.term(1), self.term(0), self.term(depth)]
    }

    pub fn head(&mut self, predicate: usize) -> String {
        format!("p{predicate}({})", self.arguments().join(", "))
    }

    pub fn row_call(&mut self) -> String {
        let mut argument = || if self.rng.usize(..3) == 0 { self.key() } else { self.variable() };
        format!("row({}, {}, {})", argument(), argument(), argument())
    }

    pub fn case_call(&mut self) -> String {
        let [x, y] = [(); 2].map(|()| match self.rng.usize(..8) {
            0 => self.term(1),
            _ => self.pick(NUMBERS),
        });
        format!("case({x}, {y}, {})", self.variable())
    }

    fn call(&mut self, callee: usize) -> String {
        let ([a, b, c], closure) = (self.arguments(), self.local());
        match self.rng.usize(..8) {
            0 => format!("call(p{callee}({a}), {b}, {c})"),
            1 => format!("{closure} = p{callee}({a}, {b}), call({closure}, {c})"),
            _ => format!("p{callee}({a}, {b}, {c})"),
        }
    }

    pub fn fact(&mut self) -> String {
        format!("d({}, {})", self.key(), self.term(1))
    }

    fn database_goal(&mut self) -> String {
        let pattern = format!("d({}, {})", self.term(0), self.term(0));
        match self.rng.usize(..10) {
            0..3 => pattern,
            3..7 => {
                let mut clause = self.fact();
                if self.rng.usize(..3) == 0 {
                    let rest = self.pick(&["!", "member(E, [a, 1])", "retractall(d(a, _))"]);
                    clause = format!("({clause} :- note(7), {rest})");
                }
                let assert = self.pick(&["asserta", "assertz", "assertz"]);
                format!("(may_assert({clause}) -> {assert}({clause}) ; true)")
            }
            7 => format!("retract({pattern})"),
            8 => format!("retract(({pattern} :- _))"),
            _ => self.pick(&[&format!("retractall({pattern})"), &format!("clause({pattern}, _)")]),
        }
    }

    fn arithmetic_goal(&mut self) -> String {
        let (x, y, z) = (self.variable(), self.variable(), self.variable());
        let (test, value) = (self.comparison(&x, &y), self.expression(&x, &y, 2));
        match self.rng.usize(..7) {
            0 => format!("(integer({x}) -> {y} is {x} * 2 - 1 ; true)"),
            1 => format!("(number({x}), number({y}), {test} -> fail ; true)"),
            2 => format!("(integer({x}), integer({y}) -> {z} is {value} ; true)"),
            3 => format!("catch({z} is {value}, error(_, _), true)"),
            4 => format!("(var({x}) -> between(0, 2, {x}) ; true)"),
            5 => format!("between(0, 2, {x}), between(1, 2, {y}), {test}"),
            _ => self.case_call(),
        }
    }

    fn simple_goal(&mut self, predicate: usize) -> String {
        let (x, y) = (self.variable(), self.variable());
        match self.rng.usize(..23) {
            0..4 if predicate > 0 => {
                let callee = self.rng.usize(..predicate);
                self.call(callee)
            }
            0..6 => format!("{x} = {}", self.term(2)),
            6 => format!("{x} {} {}", self.pick(&["\\=", "==", "\\=="]), self.term(1)),
            7 => format!("{}({x})", self.pick(TYPES)),
            8 => format!("member({x}, [0, 1, {}])", self.term(1)),
            9 => {
                format!("(compound({x}) -> arg({}, {x}, {y}) ; true)", self.pick(&["1", "3", "_"]))
            }
            10..13 => self.arithmetic_goal(),
            13..16 => self.database_goal(),
            16 => self.row_call(),
            17 | 18 => self.pick(&["!", "!", "!", "true", "fail"]),
            19 | 20 if self.disturbance == Disturbance::Sometimes => {
                self.pick(&["garbage_collect", "litter", &format!("freeze({x}, garbage_collect)")])
            }
            21 => {
                let (first, second, rest) = (self.term(1), self.term(1), self.local());
                self.pick(&[
                    &format!("{x} =.. [f, {first}]"),
                    &format!("{x} =.. [g, {first}, {y}, {second}]"),
                    &format!("(compound({x}) -> {x} =.. [_, {first}|{rest}], {y} = {rest} ; true)"),
                ])
            }
            _ => format!("note({})", self.rng.usize(1..100)),
        }
    }

    /// A goal of a clause of `predicate`.
    fn goal(&mut self, predicate: usize, depth: usize) -> String {
        if depth == 0 || self.rng.usize(..5) < 3 {
            return self.simple_goal(predicate);
        }
        let [first, second, third] = [(); 3].map(|()| self.body(predicate, depth - 1));
        let (x, term) = (self.variable(), self.term(1));
        let [kept, old, new] = [(); 3].map(|()| self.local());
        match self.rng.usize(..14) {
            0 | 1 => format!("({first} ; {second})"),
            2 | 3 => format!("({first} -> {second} ; {third})"),
            4 => format!("({first} *-> {second} ; {third})"),
            5 => format!("{}(({first}))", self.pick(&["\\+", "call", "once", "ignore"])),
            6 => format!("({first} -> {second})"),
            7 => format!("findall({term}, ({first}), {kept}), {x} = {kept}"),
            8 => format!("forall(({first}), ({second}))"),
            9 => {
                let ball = self.pick(&["f(1)", "f(a)", "f([b])", "g"]);
                format!("catch(({first}, throw({ball})), f({kept}), ({x} = {kept}, {second}))")
            }
            10 => format!(
                "new_box({kept}), ({first}, setarg(1, {kept}, f({term})), {second} ; true), \
                 arg(1, {kept}, {x})"
            ),
            11 => format!(
                "new_box({kept}), ({first}, arg(1, {kept}, {old}), \
                 nb_setarg(1, {kept}, [1.5|{old}]), fail ; arg(1, {kept}, {x}))"
            ),
            // Old variables that come to hold new terms, with collections in between.
            12 => format!(
                "length({kept}, 2), {first}, {kept} = [f({term}, 2.5)|{old}], {second}, \
                 {old} = [g({new}, \"text\")], {third}, {new} = [1], {x} = {kept}"
            ),
            _ => format!("numlist(1, 40, {kept}), {first}, sum_list({kept}, {new}), note({new})"),
        }
    }

    fn body(&mut self, predicate: usize, depth: usize) -> String {
        let collects = self.disturbance == Disturbance::CollectAtEveryCall;
        let before = if collects { "garbage_collect, " } else { "" };
        let goals = (0..self.rng.usize(1..4)).map(|_| self.goal(predicate, depth));
        goals.map(|goal| format!("{before}{goal}")).collect::<Vec<_>>().join(", ")
    }

    fn case_clause(&mut self, number: usize) -> String {
        let (x, y) = if self.rng.usize(..4) == 0 { ("B", "A") } else { ("A", "B") };
        let first = if self.rng.usize(..6) == 0 { self.pick(NUMBERS) } else { "A".into() };
        let test = match self.rng.usize(..8) {
            _ if first != "A" => "true".into(),
            0 => format!("{}({x})", self.pick(TYPES)),
            1 => format!("{x} {} {y}", self.pick(&["==", "\\==", "=", "\\="])),
            2 => format!("{}, {}", self.comparison(x, y), self.comparison(y, x)),
            3 => self.comparison(x, y),
            _ => format!("{x} {} {y}", self.pick(COMPARISONS)),
        };
        let result = self.pick(&["C", &number.to_string(), "f(A, B)"]);
        let rest = self.pick(&["", "", ", !", ", !, C = B", ", C is A - B", ", note(3)"]);
        format!("case({first}, B, {result}) :- {test}{rest}")
    }

    pub fn program(&mut self) -> Vec<String> {
        let mut clauses = Vec::new();
        let rows = if self.rng.bool() { 1..6 } else { 6..24 };
        for _ in 0..self.rng.usize(rows) {
            clauses.push(format!("row({}, {}, {}) :- true", self.key(), self.key(), self.key()));
        }
        clauses.extend((0..self.rng.usize(2..5)).map(|number| self.case_clause(number)));
        for predicate in 0..PREDICATES {
            for _ in 0..self.rng.usize(1..5) {
                clauses.push(format!("{} :- {}", self.head(predicate), self.body(predicate, 2)));
            }
        }
        clauses
    }
}
