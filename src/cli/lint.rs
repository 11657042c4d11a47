//! `--lint`: reports what can be found in a program without running it.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::terminal::Terminal;
use super::{FAILED, configure, say};
use crate::diagnostic::{Diagnostic, Severity};
use crate::explain::{doomed_goals, undefined_predicates};
use crate::host::Console;
use crate::load::progress::Loads;
use crate::session::{Error, Session};

/// Gives the exit status: 0 if nothing was found.
pub fn run(arguments: &Arguments) -> i32 {
    let files = &arguments.files;
    let findings = |files| findings(files, arguments);
    let mut found = findings(files);
    // Files that define the same predicate are not parts of one program.
    if files.len() > 1 && found.iter().any(|finding| finding.code == "redefinition") {
        found = files.chunks(1).flat_map(findings).collect();
    }
    let is_note = |finding: &Diagnostic| finding.severity == Severity::Note;
    let status = if found.iter().all(is_note) { 0 } else { FAILED };
    let as_json = arguments.style.is_some();
    let (listed, shown): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| as_json && !is_note(it));
    let mut terminal = Terminal::new(arguments.manners);
    terminal.stop_status_line();
    shown.into_iter().for_each(|finding| terminal.report(finding));
    if as_json {
        let json = Value::from_iter(listed.iter().map(to_json));
        return say(&mut std::io::stdout(), &json.to_string(), status);
    }
    status
}

fn findings(files: &[PathBuf], arguments: &Arguments) -> Vec<Diagnostic> {
    let mut session = Session::capturing();
    configure(&mut session, arguments);
    session.machine.states.get::<Loads>().only_declares = true;
    let mut found = Vec::new();
    for file in files {
        let outcome = session.consult_file(file);
        found.extend(session.take_diagnostics());
        if let Err(Error::Exception(error)) = outcome {
            found.push(error);
        }
    }
    let machine = &mut *session.machine;
    // A missing file, or rules of expansion that were not applied, may hold any definition.
    if !found.iter().any(|it| it.code == "existence")
        && !machine.states.get::<Loads>().has_unapplied_rules
    {
        let mut undefined = undefined_predicates(machine);
        undefined.retain(|warning| !found.iter().any(|error| may_hide(error, warning)));
        found.extend(undefined.into_iter().chain(doomed_goals(machine)));
    }
    let files: Vec<String> =
        found.iter().filter_map(|it| Some(it.location()?.0.to_owned())).collect();
    found.sort_by_cached_key(|finding| {
        let (file, line, column) = finding.location()?;
        Some((files.iter().position(|other| other == file), line, column))
    });
    found
}

/// Whether a predicate may be undefined only because its clauses could not be read.
fn may_hide(error: &Diagnostic, undefined: &Diagnostic) -> bool {
    let name = undefined.message.split('/').next().unwrap_or_default();
    let starts_a_line = |text: &str| text.lines().any(|line| line.starts_with(name));
    error.severity == Severity::Error
        && error.labels.first().is_some_and(|label| starts_a_line(&label.place.source.text))
}

fn to_json(finding: &Diagnostic) -> Value {
    let place = finding.labels.first().map(|label| &label.place);
    let start = place.map(|place| place.line_and_column());
    let end = place.map(|place| place.source.line_and_column(place.span.end as usize));
    json!({
        "file": place.map(|place| &place.source.name),
        "line": start.map(|(line, _)| line),
        "column": start.map(|(_, column)| column),
        "end_line": end.map(|(line, _)| line),
        "end_column": end.map(|(_, column)| column),
        "severity": if finding.severity == Severity::Error { "error" } else { "warning" },
        "code": finding.code,
        "message": finding.message,
        "help": finding.help,
    })
}
