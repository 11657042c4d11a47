//! Random programs give the same answers compiled as they do under a plain interpreter.
//!
//! The interpreter, `reference.pl`, works on the program as data. Programs run as static code and
//! as dynamic code, and some with frozen variables and forced collections.

mod writer;

use std::ops::Range;
use std::process::{Command, Stdio};

use hornbook::{Session, Severity};
use writer::{Disturbance, PREDICATES, Writer};

use crate::common::setting;

/// `HORNBOOK_PROGRAMS` asks for a longer run, and `HORNBOOK_SEED` for a later start.
fn seeds() -> Range<u64> {
    let first = setting("HORNBOOK_SEED", 0);
    first..first + setting("HORNBOOK_PROGRAMS", 300)
}

struct Case {
    /// The clauses, as a failure shows them.
    code: String,
    /// The same with the interpreter, and the clauses as its data.
    text: String,
    goals: Vec<String>,
}

fn case(seed: u64) -> Case {
    let disturbance = match seed % 4 {
        0 | 2 => Disturbance::None,
        1 => Disturbance::Sometimes,
        _ => Disturbance::CollectAtEveryCall,
    };
    let mut writer = Writer::new(seed, disturbance);
    let clauses = writer.program();
    let mut code = String::from(":- style_check(-singleton).\n");
    if seed.is_multiple_of(3) {
        code += ":- dynamic p0/3, p1/3, p2/3, p3/3, row/3, case/3.\n";
    }
    code.extend(clauses.iter().map(|clause| format!("{clause}.\n").replace(" :- true.", ".")));
    code.extend((0..1 + seed % 11).map(|_| format!("initial({}).\n", writer.fact())));
    let data: String = clauses.iter().map(|clause| format!("source(({clause})).\n")).collect();
    let text = format!("{}{code}{data}", include_str!("reference.pl"));
    let mut goals = Vec::new();
    for _ in 0..3 {
        goals.extend((0..PREDICATES).map(|predicate| writer.head(predicate)));
        goals.extend([writer.row_call(), writer.case_call(), writer.case_call()]);
    }
    Case { code, text, goals }
}

#[test]
fn compiled_code_agrees_with_the_reference_interpreter() {
    let mut with_answers = 0;
    for seed in seeds() {
        let Case { code, text, goals } = case(seed);
        let mut session = Session::capturing();
        session.consult_text("program", &text).unwrap();
        for message in session.take_diagnostics() {
            assert_ne!(message.severity(), Severity::Error, "seed {seed}:\n{code}{message}");
        }
        for goal in goals {
            let query = format!("compare_answers({goal}, Verdict)");
            let answer = session.query(&query).next().unwrap().unwrap();
            let verdict = answer.get("Verdict").unwrap();
            assert!(
                matches!(verdict, "same" | "none"),
                "seed {seed}:\n{code}?- {goal}.\n{verdict}"
            );
            with_answers += usize::from(verdict == "same" && goal.starts_with('p'));
        }
    }
    assert!(with_answers > seeds().count(), "only {with_answers} queries had answers");
}

#[test]
#[ignore = "needs swipl"]
fn swipl_gives_the_same_answers() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("program.pl");
    let mut differences = 0;
    for seed in seeds() {
        let Case { code, mut text, goals } = case(seed);
        text.extend(goals.iter().map(|goal| format!(":- print_outcome({goal}).\n")));
        std::fs::write(&file, text).unwrap();
        let [ours, theirs] = [env!("CARGO_BIN_EXE_hornbook"), "swipl"].map(|prolog| {
            let mut command = Command::new(prolog);
            command.args(["-g", "halt"]).arg(&file).stdin(Stdio::null());
            String::from_utf8(command.output().unwrap().stdout).unwrap()
        });
        assert_eq!(ours.lines().count(), goals.len(), "seed {seed}:\n{code}");
        let lines = ours.lines().zip(theirs.lines().chain(std::iter::repeat("nothing")));
        if let Some((goal, (ours, theirs))) = goals.iter().zip(lines).find(|(_, (a, b))| a != b) {
            println!("seed {seed}:\n{code}?- {goal}.\nhornbook: {ours}\nswipl:    {theirs}\n");
            differences += 1;
        }
    }
    assert_eq!(differences, 0);
}
