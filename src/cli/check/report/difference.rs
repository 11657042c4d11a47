//! Shows how a program's answers differ from the handout's.

use std::path::Path;

use super::super::runner::Marked;
use super::one_line;
use crate::marking::{Case, Verdict};

// The most of one text that is shown.
const LINES: usize = 12;
const COLUMNS: usize = 300;

pub fn cropped(line: &str) -> String {
    line.char_indices().nth(COLUMNS).map_or(line.into(), |(end, _)| format!("{} …", &line[..end]))
}

/// A few lines of `text`, among them the first that is not as in `other`.
fn around_difference(text: &str, other: &str) -> String {
    let bare = |line: &str| -> String {
        line.split('%').next().unwrap_or(line).split_whitespace().collect()
    };
    let lines: Vec<&str> = text.trim_matches('\n').lines().map(str::trim_end).collect();
    let others = other.trim_matches('\n').lines();
    let alike = lines.iter().zip(others).take_while(|(ours, theirs)| bare(ours) == bare(theirs));
    let start = alike.count().saturating_sub(2).min(lines.len().saturating_sub(LINES));
    let shown = lines[start..].iter().take(LINES).map(|line| cropped(line));
    let gap = |is_there: bool| is_there.then(|| "…".to_owned());
    let all = gap(start > 0).into_iter().chain(shown).chain(gap(start + LINES < lines.len()));
    all.collect::<Vec<_>>().join("\n")
}

fn field(name: &str, text: &str) -> String {
    let labels = std::iter::once(name).chain(std::iter::repeat(""));
    labels.zip(text.lines()).map(|(label, line)| format!("  {label:<10}{line}\n")).collect()
}

/// The query, what was expected, what came, and any hint.
pub fn of_case(case: &Case, verdict: &Verdict) -> String {
    let fields = [
        field(if case.unit.is_some() { "test" } else { "query" }, &case.query),
        field("expected", &around_difference(&case.expected, &verdict.shown)),
        field("got", &around_difference(&verdict.shown, &case.expected)),
        field("stopped", &cropped(verdict.problem.as_deref().unwrap_or_default())),
        field("hint", verdict.hint.as_deref().unwrap_or_default()),
    ];
    fields.concat()
}

pub fn first(handout: &Path, cases: &[Case], marked: &Marked) -> Option<String> {
    let mut differences =
        cases.iter().zip(&marked.marks.verdicts).filter(|(_, verdict)| !verdict.passed);
    let (case, verdict) = differences.next()?;
    let name = one_line(&marked.student.name);
    let mut text = format!("\n{name} differs at {}:{}", handout.display(), case.line);
    let others: Vec<String> = differences.map(|(case, _)| case.line.to_string()).collect();
    if !others.is_empty() {
        text += &cropped(&format!(" (and at {})", others.join(", ")));
    }
    let loading = field("loading", &cropped(marked.load_problem.as_deref().unwrap_or_default()));
    let mut hinted = vec![&verdict.hint];
    let mut later = String::new();
    for (case, other) in cases.iter().zip(&marked.marks.verdicts).filter(|it| it.1.hint.is_some()) {
        if !hinted.contains(&&other.hint) {
            hinted.push(&other.hint);
            later += &(field("query", &case.query)
                + &field("hint", other.hint.as_deref().unwrap_or_default()));
        }
    }
    Some(format!("{text}\n{loading}{}{later}", of_case(case, verdict)))
}
