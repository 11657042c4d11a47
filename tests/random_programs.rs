//! Random programs give the same answers compiled as they do under a plain interpreter.
//!
//! The interpreter, `tests/reference.pl`, works on the program as data. Each program runs as
//! static code, as dynamic code, and again with frozen variables and forced collections.

use fastrand::Rng;
use hornbook::Session;

const PREDICATES: usize = 4;

struct Writer {
    rng: Rng,
    /// Whether goals may collect garbage and attach harmless woken goals.
    disturbs: bool,
}

impl Writer {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.rng.usize(..choices.len())].to_owned()
    }

    fn variable(&mut self) -> String {
        self.pick(&["A", "B", "C", "D", "E"])
    }

    fn term(&mut self, depth: usize) -> String {
        match self.rng.usize(..if depth == 0 { 7 } else { 10 }) {
            0..4 => self.variable(),
            4..7 => self.pick(&["a", "b", "0", "1", "2", "[]", "1.5", "_"]),
            7 => format!("f({})", self.term(depth - 1)),
            8 => format!("g({}, {}, {})", self.term(depth - 1), self.term(0), self.term(depth - 1)),
            _ => format!("[{}|{}]", self.term(depth - 1), self.term(depth - 1)),
        }
    }

    fn call(&mut self, predicate: usize) -> String {
        format!("p{predicate}({}, {}, {})", self.term(1), self.term(0), self.term(2))
    }

    /// A goal of a clause of `predicate`. It calls only earlier ones, so every program ends.
    fn goal(&mut self, predicate: usize, depth: usize) -> String {
        let inner = |this: &mut Writer| this.body(predicate, depth - 1);
        let (x, y) = (self.variable(), self.variable());
        match self.rng.usize(..if depth == 0 { 13 } else { 22 }) {
            0..3 if predicate > 0 => {
                let callee = self.rng.usize(..predicate);
                self.call(callee)
            }
            0..5 => format!("{x} = {}", self.term(2)),
            5 => format!("{x} {} {}", self.pick(&["\\=", "==", "\\=="]), self.term(1)),
            6 => format!("{}({x})", self.pick(&["var", "nonvar", "atomic", "compound", "ground"])),
            7 => format!("member({x}, [0, 1, {}])", self.term(1)),
            8 => format!("(integer({x}) -> {y} is {x} * 2 - 1 ; true)"),
            9 => format!("(number({x}), number({y}), {x} > {y} -> fail ; true)"),
            10 => self.pick(&["!", "!", "true", "fail"]),
            11 | 12 if self.disturbs => {
                self.pick(&["garbage_collect", &format!("freeze({x}, garbage_collect)")])
            }
            11 | 12 => "true".into(),
            13 | 14 => format!("({} ; {})", inner(self), inner(self)),
            15 | 16 => format!("({} -> {} ; {})", inner(self), inner(self), inner(self)),
            17 => format!("({} *-> {} ; {})", inner(self), inner(self), inner(self)),
            18 => format!("{}(({}))", self.pick(&["\\+", "call", "once"]), inner(self)),
            19 => format!("({} -> {})", inner(self), inner(self)),
            20 => format!("findall({}, ({}), {x})", self.term(1), inner(self)),
            _ => format!(
                "catch(({}, throw({})), f({x}), ({}))",
                inner(self),
                self.pick(&["f(1)", "f(a)"]),
                inner(self)
            ),
        }
    }

    fn body(&mut self, predicate: usize, depth: usize) -> String {
        (0..self.rng.usize(1..4))
            .map(|_| self.goal(predicate, depth))
            .collect::<Vec<_>>()
            .join(", ")
    }

    fn program(&mut self) -> Vec<String> {
        let owners: Vec<usize> =
            (0..PREDICATES).flat_map(|predicate| vec![predicate; self.rng.usize(1..5)]).collect();
        owners
            .into_iter()
            .map(|predicate| format!("{} :- {}", self.call(predicate), self.body(predicate, 2)))
            .collect()
    }
}

/// `HORNBOOK_PROGRAMS` asks for a longer run.
#[test]
fn compiled_code_agrees_with_the_reference_interpreter() {
    let programs = std::env::var("HORNBOOK_PROGRAMS").map_or(300, |count| count.parse().unwrap());
    let mut with_answers = 0;
    for seed in 0..programs {
        let mut writer = Writer { rng: Rng::with_seed(seed), disturbs: seed % 2 == 1 };
        let clauses = writer.program();
        let declaration = if seed % 3 == 0 { ":- dynamic p0/3, p1/3, p2/3, p3/3.\n" } else { "" };
        let code: String = clauses.iter().map(|clause| format!("{clause}.\n")).collect();
        let data: String = clauses.iter().map(|clause| format!("source(({clause})).\n")).collect();
        let mut session = Session::capturing();
        session.consult_text("reference", include_str!("reference.pl")).unwrap();
        session
            .consult_text(
                "program",
                &format!(":- style_check(-singleton).\n{declaration}{code}{data}"),
            )
            .unwrap();
        assert_eq!(session.take_diagnostics(), [], "{code}");
        for predicate in (0..PREDICATES).flat_map(|predicate| [predicate; 3]) {
            let goal = writer.call(predicate);
            let verdict = session
                .query(&format!("compare_answers({goal}, Verdict)"))
                .next()
                .unwrap()
                .unwrap();
            let verdict = verdict.get("Verdict").unwrap();
            assert!(
                matches!(verdict, "same" | "none"),
                "seed {seed}:\n{code}?- {goal}.\n{verdict}"
            );
            with_answers += u64::from(verdict == "same");
        }
    }
    assert!(with_answers > programs, "only {with_answers} queries had answers");
}
