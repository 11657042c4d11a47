//! The host that asks the operating system. Nothing else below the front ends does.
#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

use std::fs;
use std::io::{self, BufRead, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::clock::Clock;
use super::console::{Channel, Console};
use super::file_names::name_of;
use super::interface::{Change, Entry, File, Host, Mode, Permission, Variables};
use crate::diagnostic::{Diagnostic, printable};

/// This computer's files, environment and shell, and the process's standard streams.
#[derive(Default)]
pub struct NativeHost {
    console: StandardConsole,
}

impl NativeHost {
    /// A host that reads standard input, writes to standard output, and shows messages on
    /// standard error.
    pub fn new() -> NativeHost {
        NativeHost::default()
    }
}

fn seconds_since_1970(time: std::time::SystemTime) -> f64 {
    time.duration_since(std::time::UNIX_EPOCH).unwrap_or_default().as_secs_f64()
}

#[cfg(not(target_family = "wasm"))]
pub const CLOCK: Clock = Clock {
    now: || seconds_since_1970(std::time::SystemTime::now()),
    cpu_time: || cpu_time::ProcessTime::try_now().map_or(0.0, |it| it.as_duration().as_secs_f64()),
    nap: |seconds| {
        std::thread::sleep(std::time::Duration::try_from_secs_f64(seconds).unwrap_or_default())
    },
    spawn: Some(|work| std::thread::Builder::new().spawn(work).map(drop)),
};

/// WebAssembly has no clock of its own.
#[cfg(target_family = "wasm")]
pub const CLOCK: Clock = Clock::reading(|| 0.0);

impl Host for NativeHost {
    fn console(&mut self) -> &mut dyn Console {
        &mut self.console
    }

    fn clock(&self) -> Clock {
        CLOCK
    }

    fn time_zone(&self) -> jiff::tz::TimeZone {
        jiff::tz::TimeZone::try_system().unwrap_or(jiff::tz::TimeZone::UTC)
    }

    fn seed(&self) -> u64 {
        fastrand::u64(..)
    }

    fn absolute(&self, path: &Path) -> io::Result<PathBuf> {
        std::path::absolute(path)
    }

    fn real_path(&self, path: &Path) -> io::Result<PathBuf> {
        // On Windows, `std` would give a form of path in which `/` separates nothing.
        dunce::canonicalize(path)
    }

    fn entry(&self, path: &Path) -> io::Result<Entry> {
        let found = fs::metadata(path)?;
        let modified = found.modified().map_or(0.0, seconds_since_1970);
        Ok(Entry {
            is_file: found.is_file(),
            is_folder: found.is_dir(),
            bytes: found.len(),
            modified,
        })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn allows(&self, path: &Path, permission: Permission) -> bool {
        match permission {
            Permission::Read if path.is_dir() => path.read_dir().is_ok(),
            Permission::Read => fs::File::open(path).is_ok(),
            Permission::Write if path.is_file() => {
                fs::File::options().append(true).open(path).is_ok()
            }
            Permission::Write => {
                let whole = self.absolute(path).unwrap_or_default();
                let folder = if path.exists() { Some(path) } else { whole.parent() };
                folder
                    .and_then(|it| it.metadata().ok())
                    .is_some_and(|it| !it.permissions().readonly())
            }
            #[cfg(unix)]
            Permission::Execute => path
                .metadata()
                .is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o111 != 0),
            #[cfg(not(unix))]
            Permission::Execute => path.exists(),
        }
    }

    fn names_in(&self, folder: &Path) -> io::Result<Vec<String>> {
        folder.read_dir()?.map(|entry| Ok(name_of(entry?.file_name().as_ref()))).collect()
    }

    fn open(&self, path: &Path, mode: Mode) -> io::Result<Box<dyn File>> {
        if path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let writes = mode != Mode::Read;
        let mut options = fs::File::options();
        options.read(!writes).write(writes).create(writes);
        Ok(Box::new(options.truncate(mode == Mode::Write).append(mode == Mode::Append).open(path)?))
    }

    fn change(&self, path: &Path, change: Change) -> io::Result<()> {
        match change {
            Change::Delete => fs::remove_file(path),
            Change::RenameTo(new) => fs::rename(path, new),
            Change::MakeFolder => fs::create_dir(path),
            Change::DeleteFolder => fs::remove_dir(path),
        }
    }

    fn temporary_folder(&self) -> io::Result<PathBuf> {
        Ok(std::env::temp_dir())
    }

    fn variable(&self, name: &str) -> io::Result<Option<String>> {
        Ok(std::env::var(name).ok())
    }

    fn shell(&self, line: &str, folder: &Path, variables: &Variables) -> io::Result<i32> {
        let mut command = shell_command(line);
        for (name, value) in variables {
            match value {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
        Ok(command.current_dir(folder).status()?.code().unwrap_or(1))
    }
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

/// The process's standard streams, with messages as plain lines.
#[derive(Default)]
pub struct StandardConsole;

impl Console for StandardConsole {
    fn write(&mut self, channel: Channel, text: &str) -> io::Result<()> {
        match channel {
            Channel::Output => io::stdout().write_all(text.as_bytes()),
            _ => self.flush().and_then(|()| io::stderr().write_all(text.as_bytes())),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }

    fn read_line(&mut self, _prompt: &str) -> io::Result<Option<String>> {
        self.flush()?;
        let mut line = Vec::new();
        let length = io::stdin().lock().read_until(b'\n', &mut line)?;
        Ok((length > 0).then(|| crate::source::decode(&line, None).text))
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        // There is nowhere left to report that a report could not be written.
        let _ = self.write(Channel::Error, &printable(&format!("{diagnostic}\n")));
    }

    fn has_colours(&self) -> bool {
        io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none()
    }
}
