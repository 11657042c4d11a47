//! The process's surroundings: its environment, its terminal and the shell.

use std::io;
use std::process::Command;

use super::sandbox::forbid;

pub fn variable(name: &str) -> io::Result<Option<String>> {
    forbid("environment").map(|()| std::env::var(name).ok())
}

/// Runs a command line with these changes to the environment, and gives its exit status.
pub fn shell<'a>(
    line: &str,
    changes: impl Iterator<Item = (&'a String, &'a Option<String>)>,
) -> io::Result<i32> {
    forbid("shell")?;
    let [program, flag] = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
    let mut command = Command::new(program);
    for (name, value) in changes {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Ok(command.args([flag, line]).status()?.code().unwrap_or(1))
}

/// The rows and columns of the terminal that standard output goes to.
pub fn terminal_size() -> Option<(u16, u16)> {
    ::console::Term::stdout().size_checked()
}

/// Whether standard output shows colours, and the user has not turned them off.
pub fn has_colours() -> bool {
    ::console::colors_enabled()
}
