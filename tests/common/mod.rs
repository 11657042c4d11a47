//! Runs the `hornbook` command as a user would, and has what else several tests need.

use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;

pub struct Ran {
    pub stdout: String,
    pub stderr: String,
    /// `None` if a signal ended it.
    pub status: Option<i32>,
}

/// The command, in the project's folder. `HORNBOOK_BINARY` names another build of it.
pub fn hornbook() -> Command {
    let other = std::env::var_os("HORNBOOK_BINARY");
    let mut command = Command::new(other.unwrap_or(env!("CARGO_BIN_EXE_hornbook").into()));
    command.current_dir(env!("CARGO_MANIFEST_DIR"));
    command
}

pub fn run_with_input(command: &mut Command, input: &str) -> Ran {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(input.as_bytes()).unwrap();
    file.rewind().unwrap();
    let output = command.stdin(file).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace("\r\n", "\n");
    Ran { stdout: text(&output.stdout), stderr: text(&output.stderr), status: output.status.code() }
}

/// Runs the command in a scratch folder that holds these files.
pub fn run_among(files: &[(&str, &str)], arguments: &[&str], input: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    run_with_input(hornbook().current_dir(&folder).args(arguments), input)
}

/// A scratch folder that holds these files, and the folders that they are in.
pub fn folder_with(files: &[(impl AsRef<Path>, impl AsRef<[u8]>)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    folder
}

/// A scratch folder that is passed by value lasts until the command has ended.
pub fn run_in(folder: impl AsRef<Path>, arguments: &[&str]) -> Ran {
    run_with_input(hornbook().current_dir(&folder).args(arguments), "")
}

/// A number that the environment may raise, for a longer run.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |text| text.parse().unwrap())
}

/// Output without the blanks that end its lines, and without empty lines around it.
pub fn tidy(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}
