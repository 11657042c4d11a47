//! `--lint`: reports what can be found in a program without running it.

use std::path::PathBuf;

use serde_json::{Value, json};

use super::arguments::Arguments;
use super::exit::{FAILED, say};
use super::terminal::Terminal;
use crate::diagnostic::{Diagnostic, Fix, Severity};
use crate::host::Console;
use crate::source::Place;

/// Gives the exit status: 0 if nothing was found.
pub fn run(arguments: &Arguments) -> i32 {
    let files = &arguments.files;
    let mut terminal = Terminal::new(arguments.manners);
    let findings = |files: &[PathBuf]| {
        let mut session = arguments.new_session(&terminal);
        terminal.stop_status_line();
        session.lint(files, |session, file| session.loading_file(file))
    };
    let mut found = findings(files);
    // Files that define the same predicate are not parts of one program.
    if files.len() > 1 && found.iter().any(|finding| finding.code == "redefinition") {
        found = files.chunks(1).flat_map(findings).collect();
    }
    let is_note = |finding: &Diagnostic| finding.severity == Severity::Note;
    let status = if found.iter().all(is_note) { 0 } else { FAILED };
    let as_json = arguments.settings.style.is_some();
    let (listed, shown): (Vec<_>, Vec<_>) =
        found.into_iter().partition(|it| (as_json || arguments.is_short) && !is_note(it));
    shown.into_iter().for_each(|finding| terminal.report(finding));
    if as_json {
        let json = Value::from_iter(listed.iter().map(to_json));
        return say(&mut std::io::stdout(), &json.to_string(), status);
    } else if !listed.is_empty() {
        let lines = Vec::from_iter(listed.iter().map(|finding| to_line(finding, files)));
        return say(&mut std::io::stdout(), &lines.join("\n"), status);
    }
    status
}

fn severity(finding: &Diagnostic) -> &'static str {
    if finding.severity == Severity::Error { "error" } else { "warning" }
}

/// `file:line:column: severity: text`. A finding about a whole file is put at the start of the
/// file that it names, or else of the first.
fn to_line(finding: &Diagnostic, files: &[PathBuf]) -> String {
    let mut names = files.iter().map(|file| file.to_string_lossy());
    let first = names.clone().next().unwrap_or_default();
    let whole = names.find(|name| finding.message.contains(&**name)).unwrap_or(first);
    let (file, line, column) = finding.location().unwrap_or((&whole, 1, 1));
    format!("{file}:{line}:{column}: {}: {}", severity(finding), finding.message).replace('\n', " ")
}

/// An object that says where something is. The keys are there, and null, if that is not known.
fn located(place: Option<&Place>) -> Value {
    let (start, end) = (place.map(Place::start), place.map(Place::end));
    json!({
        "file": place.map(Place::name),
        "line": start.map(|(line, _)| line),
        "column": start.map(|(_, column)| column),
        "end_line": end.map(|(line, _)| line),
        "end_column": end.map(|(_, column)| column),
    })
}

fn to_json(finding: &Diagnostic) -> Value {
    let mut object = located(finding.labels.first().map(|label| &label.place));
    object["severity"] = json!(severity(finding));
    object["code"] = json!(finding.code);
    object["message"] = json!(finding.message);
    object["help"] = json!(finding.help);
    object["fixes"] = finding.fixes().iter().map(fix_to_json).collect();
    object
}

fn fix_to_json(fix: &Fix) -> Value {
    let edit = |(place, text)| {
        let mut object = located(Some(place));
        object["text"] = json!(text);
        object
    };
    json!({ "title": fix.title(), "edits": Value::from_iter(fix.edits().map(edit)) })
}
