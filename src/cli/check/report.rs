//! The marks as a table with each program's first difference, or as CSV.

use std::path::Path;

use comfy_table::{CellAlignment, Table, presets};

use super::super::render::printable;
use super::runner::Marked;
use crate::marking::handout::Case;
use crate::session::inert;

const HEADINGS: [&str; 3] = ["file", "passed", "total"];

// The most of one text that is shown.
const LINES: usize = 12;
const COLUMNS: usize = 300;

fn row(file: &Marked) -> [String; 3] {
    let name = printable(&file.name).replace(['\n', '\t'], "?");
    [name, file.passed().to_string(), file.verdicts.len().to_string()]
}

pub fn csv(marked: &[Marked]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let rows = marked.iter().map(|file| row(file).map(inert));
    for record in std::iter::once(HEADINGS.map(String::from)).chain(rows) {
        writer.write_record(record).expect("the records are equally long, and go to memory");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

fn cropped(line: &str) -> String {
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

fn first_difference(handout: &Path, cases: &[Case], file: &Marked) -> Option<String> {
    let mut differences = cases.iter().zip(&file.verdicts).filter(|(_, verdict)| !verdict.passed);
    let (case, verdict) = differences.next()?;
    let mut text = format!("\n{} differs at {}:{}", row(file)[0], handout.display(), case.line);
    let others: Vec<String> = differences.map(|(case, _)| case.line.to_string()).collect();
    if !others.is_empty() {
        text += &cropped(&format!(" (and at {})", others.join(", ")));
    }
    let problem = |problem: &Option<String>| cropped(problem.as_deref().unwrap_or_default());
    let fields = [
        field("loading", &problem(&file.load_problem)),
        field("query", &case.query),
        field("expected", &around_difference(&case.expected, &verdict.shown)),
        field("got", &around_difference(&verdict.shown, &case.expected)),
        field("stopped", &problem(&verdict.problem)),
    ];
    Some(printable(&format!("{text}\n{}", fields.concat())))
}

pub fn for_people(handout: &Path, cases: &[Case], marked: &[Marked]) -> String {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED).set_header(HEADINGS);
    table.add_rows(marked.iter().map(row));
    table.column_iter_mut().skip(1).for_each(|it| it.set_cell_alignment(CellAlignment::Right));
    let differences = marked.iter().filter_map(|file| first_difference(handout, cases, file));
    format!("{table}\n{}", differences.collect::<String>())
}
