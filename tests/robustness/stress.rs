//! The programs in `stress/`. Each has a `main` that must succeed, and starts by saying in how
//! much memory.

use crate::common::run_with_input;
use crate::robustness::limited;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/robustness/stress");

fn passes(name: &str) {
    let [helpers, program] = ["helpers", name].map(|name| format!("{FOLDER}/{name}.pl"));
    let text = std::fs::read_to_string(&program).unwrap();
    let mut command = limited(text.split(' ').nth(2).unwrap().parse().unwrap());
    command.args(["--stack-limit=32m", "-g", "main", "-t", "halt", &helpers, &program]);
    let ran = run_with_input(&mut command, "");
    assert_eq!((ran.status, &*ran.stderr), (Some(0), ""));
}

macro_rules! programs {
    ($($name:ident)*) => {
        $(#[test] fn $name() { passes(stringify!($name)) })*
    };
}

programs! {
    abolished_tables counted_loops finished_constraints
    long_temporary_atoms replaced_rules runaway_atoms runaway_clauses
    runaway_constraints runaway_control runaway_tables runaway_text_and_numbers shared_parts
    stopped_builtins
}
