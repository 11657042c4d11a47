//! `--check`: marks programs against a handout's transcript.
//!
//! `runner` gives each program a process of its own, in which `worker` has it marked. `report`
//! shows the marks.

mod options;
mod report;
mod runner;
mod worker;

use std::io::{stderr, stdout};
use std::path::Path;

pub use options::{Options, arguments, is_asked_for};

use super::exit::{FAILED, RAISED, say};
use super::render::{printable, render};
use crate::diagnostic::Diagnostic;
use crate::marking::Verdict;
use crate::marking::handout::{self, Case};
use crate::source::{composed, text_of};

/// Does `--check` or `--record`, and gives the exit status.
pub fn run(options: &Options) -> i32 {
    if options.is_worker {
        return worker::serve(options).map_or(RAISED, |()| 0);
    }
    mark(options).unwrap_or_else(|problem| {
        say(&mut stderr(), &printable(&format!("hornbook: {problem}")), RAISED)
    })
}

fn mark(options: &Options) -> Result<i32, String> {
    let name = options.handout.display();
    let bytes = std::fs::read(&options.handout).map_err(|error| format!("{name}: {error}"))?;
    let decoded = text_of(&bytes, options.rules.encoding)
        .map_err(|kind| format!("{name} is not a transcript: it is {kind}"))?;
    if let Some(remark) = Diagnostic::of_encoding(&name.to_string(), &decoded) {
        say(&mut stderr(), &render(&remark, false, None), 0);
    }
    let text = composed(&decoded.text);
    let cases = if options.rules.is_exact {
        handout::read_exact(&text)
    } else {
        handout::read(&text, !options.rules.records)
            .map_err(|problem| format!("{name}:{problem}"))?
    };
    if cases.is_empty() {
        return Err(format!("{name} has no line that starts with `?- `; name the handout first"));
    }
    let marked = runner::mark_all(options, &cases)
        .map_err(|error| format!("cannot start a process to mark in: {error}"))?;
    if options.rules.records {
        return record(&options.handout, &text, &cases, &marked[0].verdicts);
    }
    let has_full_marks = marked.iter().all(|file| file.passed() == cases.len());
    let text = if options.is_csv {
        report::csv(&marked)
    } else {
        report::for_people(&options.handout, &cases, &marked)
    };
    Ok(say(&mut stdout(), &text, if has_full_marks { 0 } else { FAILED }))
}

/// Rewrites the answers that differ, and leaves the rest of the handout as it is.
fn record(path: &Path, text: &str, cases: &[Case], verdicts: &[Verdict]) -> Result<i32, String> {
    let name = path.display();
    let (mut recorded, mut copied, mut count, mut status) = (String::new(), 0, 0, 0);
    for (case, verdict) in cases.iter().zip(verdicts).filter(|(_, verdict)| !verdict.passed) {
        if let Some(problem) = &verdict.problem {
            let line = format!("{name}:{}: not recorded: {problem}", case.line);
            status = say(&mut stderr(), &printable(&line), FAILED);
            continue;
        }
        recorded += &text[copied..case.answers.start];
        if !recorded.ends_with('\n') {
            recorded.push('\n');
        }
        recorded += &verdict.shown;
        recorded.push('\n');
        (copied, count) = (case.answers.end, count + 1);
    }
    if count > 0 {
        recorded += &text[copied..];
        std::fs::write(path, recorded).map_err(|error| format!("{name}: {error}"))?;
    }
    let summary = format!("{name}: recorded {count} of {} queries", cases.len());
    Ok(say(&mut stdout(), &printable(&summary), status))
}
