//! Shows the marks as they come: as a table, CSV, JSON or Gradescope's results, and as feedback.

mod data;
mod difference;
mod feedback;
mod table;

use std::io::stdout;

use super::super::exit::{FAILED, say};
use super::class::Class;
use super::options::{Format, Options};
use super::runner::Marked;
use crate::diagnostic::printable;
use crate::marking::Handout;
use feedback::Folder;
use table::Tables;

pub struct Report<'a> {
    options: &'a Options,
    handout: &'a Handout,
    tables: Tables,
    feedback: Option<Folder>,
    count: usize,
    status: i32,
}

fn one_line(text: &str) -> String {
    printable(text).replace(['\n', '\t'], "?")
}

fn rounded(points: f64, decimals: i32) -> f64 {
    let scale = 10_f64.powi(decimals);
    (points * scale).round() / scale
}

/// Points as a person reads them.
fn shown(points: f64) -> String {
    rounded(points, 2).to_string()
}

/// What a student is told about their files.
fn open_notes(marked: &Marked) -> Vec<String> {
    let loading = marked.load_problem.iter().map(|problem| format!("loading: {problem}"));
    marked.notes.iter().cloned().chain(loading).map(|note| difference::cropped(&note)).collect()
}

/// All that the teacher is told in a student's row.
fn note(handout: &Handout, marked: &Marked) -> String {
    let forbidden = handout.questions.iter().filter_map(|question| {
        let cause =
            marked.marks.verdicts[question.cases.clone()].iter().find(|it| it.fails_question)?;
        Some(format!("{}: {}", question.name, cause.problem.as_ref()?))
    });
    let secret = marked.secret_notes.iter().map(|note| difference::cropped(note));
    let all: Vec<String> = open_notes(marked).into_iter().chain(secret).chain(forbidden).collect();
    one_line(&all.join("; ").replace('\n', " "))
}

impl<'a> Report<'a> {
    pub fn begin(
        options: &'a Options,
        handout: &'a Handout,
        class: &Class,
    ) -> Result<Report<'a>, String> {
        let feedback = options.feedback.as_deref().map(Folder::make).transpose()?;
        let tables = Tables::new(options, handout, class);
        let mut report = Report { options, handout, tables, feedback, count: 0, status: 0 };
        match options.format {
            Format::Csv => report.print(&data::csv_heading(handout, options.class.is_some())),
            Format::Json => report.print(&data::json_opening(&options.handout, handout)),
            Format::Table | Format::Gradescope => {}
        }
        Ok(report)
    }

    fn print(&mut self, text: &str) {
        self.status = say(&mut stdout(), text, self.status);
    }

    pub fn add(&mut self, marked: &Marked) -> Result<(), String> {
        let Report { options, handout, .. } = *self;
        match options.format {
            Format::Table => self.tables.add(options, handout, marked),
            Format::Csv => self.print(&data::csv_row(handout, marked, options.class.is_some())),
            Format::Json => {
                let comma = if self.count > 0 { "," } else { " " };
                self.print(&format!("{comma}{}", data::json_student(handout, marked)));
            }
            Format::Gradescope => self.print(&format!("{:#}", data::gradescope(handout, marked))),
        }
        self.count += 1;
        if marked.marks.passed() < handout.cases.len() {
            self.status = self.status.max(FAILED);
        }
        self.feedback.as_mut().map_or(Ok(()), |folder| folder.write(handout, marked))
    }

    /// Gives the exit status.
    pub fn end(mut self, is_complete: bool) -> i32 {
        match self.options.format {
            Format::Table => self.print(&self.tables.drawn(self.handout)),
            Format::Json => self.print(&format!("],\"complete\":{is_complete}}}")),
            Format::Csv | Format::Gradescope => {}
        }
        self.status
    }
}
