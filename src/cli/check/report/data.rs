//! The marks for other programs: a spreadsheet, a script, or Gradescope.

use std::path::Path;

use serde_json::{Value, json};

use super::super::runner::Marked;
use super::{feedback, note, one_line, open_notes, rounded};
use crate::marking::{Handout, Question};
use crate::session::inert;

/// With enough decimals for thirds to add up, and written as an integer if it is one.
fn points(points: f64) -> Value {
    let points = rounded(points, 4);
    if points.fract() == 0.0 { json!(points as u64) } else { json!(points) }
}

fn csv_line(fields: impl IntoIterator<Item = String>) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let fields = fields.into_iter().map(|field| inert(one_line(&field)));
    writer.write_record(fields).expect("one record goes to memory");
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

pub fn csv_heading(handout: &Handout, is_class: bool) -> String {
    const FIXED: [&str; 5] = ["student", "score", "out_of", "id", "note"];
    if !is_class {
        return csv_line(["file", "passed", "total"].map(String::from));
    }
    let column = |question: &Question| match FIXED.contains(&&*question.name) {
        true => format!("{} (question)", question.name),
        false => question.name.clone(),
    };
    let [first @ .., last] = FIXED.map(String::from);
    csv_line(first.into_iter().chain(handout.questions.iter().map(column)).chain([last]))
}

pub fn csv_row(handout: &Handout, marked: &Marked, is_class: bool) -> String {
    let (student, marks) = (marked.student, &marked.marks);
    if !is_class {
        return csv_line([
            student.name.clone(),
            marks.passed().to_string(),
            handout.cases.len().to_string(),
        ]);
    }
    let text = |score: f64| points(score).to_string();
    let first =
        [student.name.clone(), text(marks.score()), text(handout.out_of()), student.id.clone()];
    csv_line(
        first
            .into_iter()
            .chain(marks.scores.iter().copied().map(text))
            .chain([note(handout, marked)]),
    )
}

/// The document up to its list of students.
pub fn json_opening(path: &Path, handout: &Handout) -> String {
    let question = |it: &Question| json!({ "name": it.name, "points": points(it.points), "hidden": it.is_hidden });
    let questions = Value::from_iter(handout.questions.iter().map(question));
    let (name, out_of) = (json!(path.to_string_lossy()), points(handout.out_of()));
    format!("{{\"handout\":{name},\"out_of\":{out_of},\"questions\":{questions},\"students\":[")
}

pub fn json_student(handout: &Handout, marked: &Marked) -> Value {
    let query = |index: usize| {
        let (case, verdict) = (&handout.cases[index], &marked.marks.verdicts[index]);
        json!({
            "line": case.line,
            "query": case.query,
            "expected": case.expected.trim(),
            "passed": verdict.passed,
            "got": (!verdict.passed).then_some(&verdict.shown),
            "problem": verdict.problem,
            "hint": verdict.hint,
        })
    };
    let question = |(question, &score): (&Question, &f64)| {
        let queries = Value::from_iter(question.cases.clone().map(query));
        json!({ "name": question.name, "score": points(score), "queries": queries })
    };
    json!({
        "student": marked.student.name,
        "id": marked.student.id,
        "score": points(marked.marks.score()),
        "out_of": points(handout.out_of()),
        "note": note(handout, marked),
        "files": marked.files,
        "questions": Value::from_iter(handout.questions.iter().zip(&marked.marks.scores).map(question)),
    })
}

/// The whole of `results.json`. The student reads it, so it has no more than their feedback.
pub fn gradescope(handout: &Handout, marked: &Marked) -> Value {
    let test = |(question, &score): (&Question, &f64)| {
        json!({
            "name": question.name,
            "score": points(score),
            "max_score": points(question.points),
            "output": feedback::on_question(handout, question, marked).trim_start_matches('\n'),
            "visibility": if question.is_hidden { "after_published" } else { "visible" },
        })
    };
    let tests = Value::from_iter(handout.questions.iter().zip(&marked.marks.scores).map(test));
    json!({ "score": points(marked.marks.score()), "output": open_notes(marked).join("\n"), "tests": tests })
}
