//! The marks as tables, for a person at a terminal.

use comfy_table::{CellAlignment, ColumnConstraint, Table, Width, presets};

use super::super::class::Class;
use super::super::options::Options;
use super::super::runner::Marked;
use super::{difference, note, one_line, shown};
use crate::marking::Handout;

const WIDEST_NOTE: u16 = 60;

pub struct Tables {
    /// Whether it shows points and questions, and not only how many queries passed.
    has_points: bool,
    headings: Vec<&'static str>,
    rows: Vec<Vec<String>>,
    /// How many have passed each question.
    passes: Vec<usize>,
    /// Each program's first difference. A class has its feedback for that.
    differences: String,
}

fn drawn<'a>(headings: &[&str], rows: impl Iterator<Item = &'a Vec<String>>) -> String {
    let mut table = Table::new();
    table.load_style(presets::UTF8_FULL_CONDENSED).set_header(headings).add_rows(rows);
    for (column, &heading) in table.column_iter_mut().zip(headings).skip(1) {
        if heading == "note" {
            column.set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(WIDEST_NOTE)));
        } else {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    format!("{table}\n")
}

impl Tables {
    pub fn new(options: &Options, handout: &Handout, class: &Class) -> Tables {
        let has_points = options.class.is_some() || handout.is_version_2;
        let headings = match options.class {
            Some(_) if class.students.iter().any(|it| !it.id.is_empty()) => {
                vec!["student", "id", "score", "out of", "note"]
            }
            Some(_) => vec!["student", "score", "out of", "note"],
            None if has_points => vec!["file", "score", "out of", "note"],
            None => vec!["file", "passed", "total"],
        };
        let passes = vec![0; handout.questions.len()];
        Tables { has_points, headings, rows: Vec::new(), passes, differences: String::new() }
    }

    pub fn add(&mut self, options: &Options, handout: &Handout, marked: &Marked) {
        let cell = |&heading| match heading {
            "id" => marked.student.id.clone(),
            "score" => shown(marked.marks.score()),
            "out of" => shown(handout.out_of()),
            "passed" => marked.marks.passed().to_string(),
            "total" => handout.cases.len().to_string(),
            "note" => note(handout, marked),
            _ => one_line(&marked.student.name),
        };
        self.rows.push(self.headings.iter().map(cell).collect());
        for (count, question) in self.passes.iter_mut().zip(&handout.questions) {
            *count += usize::from(marked.marks.has_passed(question));
        }
        if options.class.is_none() {
            self.differences.extend(difference::first(&options.handout, &handout.cases, marked));
        }
    }

    pub fn drawn(&self, handout: &Handout) -> String {
        let text = drawn(&self.headings, self.rows.iter()) + &self.differences;
        if !self.has_points {
            return text;
        }
        let rows = handout.questions.iter().zip(&self.passes).map(|(question, count)| {
            let name = one_line(&question.name) + if question.is_hidden { " (hidden)" } else { "" };
            vec![name, shown(question.points), format!("{count} of {}", self.rows.len())]
        });
        text + "\n" + &drawn(&["question", "points", "passed"], Vec::from_iter(rows).iter())
    }
}
