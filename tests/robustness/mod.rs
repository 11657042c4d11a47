//! Whatever the program or the file, Hornbook answers or says what is wrong, and goes on.

mod arithmetic;
mod beside_swipl;
mod files;
mod harmless_why;
mod output;
mod stress;
mod wrong_arguments;

use std::process::Command;

use crate::common::setting;

/// The command with a small native stack, and so much memory, where the system can see to that.
fn limited(megabytes: usize) -> Command {
    let hornbook = env!("CARGO_BIN_EXE_hornbook");
    if !cfg!(target_os = "linux") {
        return Command::new(hornbook);
    }
    let limits = format!("ulimit -s 256; ulimit -d {}; ulimit -t 900", megabytes << 10);
    let mut shell = Command::new("sh");
    shell.args(["-c", &format!(r#"{limits}; exec "$0" "$@""#), hornbook]);
    shell
}
