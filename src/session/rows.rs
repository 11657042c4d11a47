//! Answers as rows, with a column for each variable: a table for people, CSV and JSON for scripts.

use comfy_table::{Table, presets};

use super::wording::Wording;
use crate::builtins::AnswerStyle;
use crate::engine::Machine;
use crate::term::{Cell, Term};

/// The heading of the column for constraints that are still pending. No variable can have it.
const PENDING: &str = "constraints";

/// One answer, with its values in the form that a style wants.
pub struct Row {
    values: Vec<String>,
    pending: Vec<String>,
    pub is_last: bool,
}

impl Row {
    pub fn of(machine: &mut Machine, names: &[String], style: AnswerStyle) -> Row {
        let wording = Wording::of(machine, names);
        let is_for_scripts = matches!(style, AnswerStyle::Csv | AnswerStyle::Json);
        let wording = if is_for_scripts { wording } else { wording.cropped() };
        let value = |&term: &Cell| match style {
            AnswerStyle::Csv => csv_field(machine, &wording, term),
            AnswerStyle::Json => json_value(machine, &wording, term),
            AnswerStyle::Table | AnswerStyle::Prolog => wording.value(machine, term),
        };
        Row {
            values: wording.values.iter().map(value).collect(),
            pending: wording.pending(machine),
            is_last: !machine.has_alternatives(),
        }
    }
}

/// The text of an atom or a string.
fn plain_text(machine: &Machine, term: Cell) -> Option<&str> {
    machine.heap.atom_text(term).or_else(|| machine.heap.as_string(term))
}

fn is_plain_number(machine: &Machine, term: Cell) -> bool {
    match machine.heap.view(term) {
        Term::Float(value) => value.is_finite(),
        other => matches!(other, Term::Int(_) | Term::Big),
    }
}

/// A spreadsheet would run text that starts like a formula. An apostrophe keeps it text.
pub fn inert(text: String) -> String {
    let is_formula =
        text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text }
}

fn csv_field(machine: &Machine, wording: &Wording, term: Cell) -> String {
    let text =
        plain_text(machine, term).map_or_else(|| wording.alone(machine, term), str::to_owned);
    if is_plain_number(machine, term) { text } else { inert(text) }
}

fn json_string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn json_value(machine: &Machine, wording: &Wording, term: Cell) -> String {
    let heap = &machine.heap;
    let is_vast = || heap.unshared_size(term) > machine.memory.program_limit();
    if !heap.is_plain_tree(term) && (heap.is_cyclic(term) || is_vast()) {
        return json_string(&wording.alone(machine, term));
    }
    let mut json = String::new();
    // What is left of each array that is open.
    let mut open = Vec::new();
    let mut next = Some(term);
    loop {
        match next {
            Some(list) if heap.skip_list(list).1 == Cell::NIL => {
                json.push('[');
                open.push(heap.elements(list));
            }
            Some(number) if is_plain_number(machine, number) => {
                json += &wording.alone(machine, number)
            }
            Some(other) => {
                json += &plain_text(machine, other)
                    .map_or_else(|| json_string(&wording.alone(machine, other)), json_string)
            }
            None => {
                json.push(']');
                open.pop();
            }
        }
        let Some(rest) = open.last_mut() else { return json };
        next = rest.next();
        if next.is_some() && !json.ends_with('[') {
            json.push(',');
        }
    }
}

/// The headings and the cells. There is a last column only if some answer has constraints.
fn grid(
    names: &[String],
    rows: Vec<Row>,
    join: fn(Vec<String>) -> String,
) -> (Vec<String>, Vec<Vec<String>>) {
    let has_pending = rows.iter().any(|row| !row.pending.is_empty());
    let headings = names.iter().cloned().chain(has_pending.then(|| PENDING.to_owned()));
    let cells = |Row { values, pending, .. }| {
        values.into_iter().chain(has_pending.then(|| join(pending))).collect()
    };
    (headings.collect(), rows.into_iter().map(cells).collect())
}

/// The text for some answers, each line with its end.
pub fn render(style: AnswerStyle, names: &[String], rows: Vec<Row>) -> String {
    match style {
        AnswerStyle::Json => rows.into_iter().map(|row| json_line(names, row)).collect(),
        AnswerStyle::Csv => {
            let (headings, cells) = grid(names, rows, |pending| inert(pending.join(", ")));
            let mut writer = csv::Writer::from_writer(Vec::new());
            for record in std::iter::once(headings).chain(cells).filter(|record| !record.is_empty())
            {
                writer
                    .write_record(record)
                    .expect("the records are equally long, and go to memory");
            }
            String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
        }
        AnswerStyle::Table | AnswerStyle::Prolog => {
            match grid(names, rows, |pending| pending.join(",\n")) {
                (_, cells) if cells.is_empty() => String::new(),
                (headings, cells) if headings.is_empty() => "true.\n".repeat(cells.len()),
                (headings, cells) => {
                    format!(
                        "{}\n",
                        Table::new()
                            .load_style(presets::UTF8_FULL_CONDENSED)
                            .set_header(headings)
                            .add_rows(cells)
                    )
                }
            }
        }
    }
}

fn json_line(names: &[String], row: Row) -> String {
    let mut members: Vec<String> = names
        .iter()
        .zip(row.values)
        .map(|(name, value)| format!("{}:{value}", json_string(name)))
        .collect();
    if !row.pending.is_empty() {
        members.push(format!("{}:{}", json_string(PENDING), serde_json::Value::from(row.pending)));
    }
    format!("{{{}}}\n", members.join(","))
}
