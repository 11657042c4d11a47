//! The process that one program is marked in.
//!
//! It loads the program, and then answers each query on its input with a verdict on its output,
//! as lines of JSON. The program itself reaches neither.

use std::io::{self, BufRead, Write};

use serde_json::json;

use super::options::Options;
use crate::host::{NativeHost, Sandbox};
use crate::marking::handout::Case;
use crate::marking::{Marker, Verdict};
use crate::session::Session;

/// Starts a verdict's line. Without the sandbox, a shell command may write other lines.
const TAG: &str = "\u{1e}verdict ";

pub fn verdict_in(line: &str) -> Option<Verdict> {
    let (passed, shown, problem) = serde_json::from_str(line.strip_prefix(TAG)?).ok()?;
    Some(Verdict { passed, shown, problem })
}

fn send(verdict: Verdict) -> io::Result<()> {
    writeln!(io::stdout(), "\n{TAG}{}", json!([verdict.passed, verdict.shown, verdict.problem]))
}

/// The line that asks a worker for a verdict.
pub fn request(case: &Case) -> String {
    format!("{}\n", json!([case.query, case.expected, case.has_free_lines]))
}

/// A tighter bound on clauses and atoms than the engine's own, which is all that Windows has.
fn limit_process(memory: usize) {
    #[cfg(not(unix))]
    let _ = memory;
    #[cfg(unix)]
    {
        let bytes = 4 * memory as u64 + (256 << 20);
        // A system that refuses has a lower limit already, or none to set.
        let _ = rlimit::Resource::DATA.set(bytes, bytes);
        let _ = rlimit::Resource::CORE.set(0, 0);
    }
}

/// Gives verdicts until the input ends.
pub fn serve(options: &Options) -> io::Result<()> {
    limit_process(options.rules.memory);
    let program = options.programs.first();
    let mut session = match options.has_sandbox {
        true => Session::with_host(Sandbox::around(NativeHost::new(), &options.programs)),
        false => Session::new(),
    };
    if let Some(folder) = program.and_then(|file| file.parent()).filter(|_| options.has_sandbox) {
        session.enter(folder)?;
    }
    let mut marker = Marker::new(session, options.rules.clone());
    send(program.map_or_else(Verdict::default, |program| marker.load(program)))?;
    for line in io::stdin().lock().lines() {
        let (query, expected, has_free_lines) = serde_json::from_str(&line?)?;
        send(marker.ask(&Case { query, expected, has_free_lines, ..Case::default() }))?;
    }
    Ok(())
}
