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
    let mut command = shell_command(line);
    for (name, value) in changes {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    Ok(command.status()?.code().unwrap_or(1))
}

#[cfg(not(windows))]
fn shell_command(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell_command(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    let mut command = Command::new("cmd");
    // `arg` would escape the line's own quotes in a way that `cmd` does not read.
    command.args(["/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}

/// The rows and columns of the terminal that standard output goes to.
pub fn terminal_size() -> Option<(u16, u16)> {
    ::console::Term::stdout().size_checked()
}

/// Whether standard output shows colours, and the user has not turned them off.
pub fn has_colours() -> bool {
    ::console::colors_enabled()
}
