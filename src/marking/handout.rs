//! A handout as a whole: its questions, their queries, and which of them share a session.

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use super::case::Case;
use super::case::lines;
use super::settings::{Outline, Remark, Settings};
use super::transcript;
use super::unit_tests;
use crate::session::Indicator;
use crate::source::composed;

/// How a handout's text is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Transcript,
    /// A transcript whose answers may be missing.
    Draft,
    /// A transcript for `--exact`.
    Exact,
    /// A `.plt` file.
    UnitTests,
}

/// Queries that share some points. One that is under no `question:` is a question by itself.
pub struct Question {
    pub name: String,
    pub points: f64,
    pub is_hidden: bool,
    pub given: Vec<String>,
    pub cases: Range<usize>,
    lines: Range<usize>,
}

/// What is loaded into one session with a student's work, and what is then asked in it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Sitting {
    pub given: Vec<String>,
    /// A `.plt` file without its tests.
    pub helpers: Option<String>,
    pub defines: Vec<Indicator>,
    /// In order. Those that an earlier sitting had are only repeated, for what they assert.
    pub cases: Vec<usize>,
    /// Whether it has a hidden query, so that nothing that it says may reach the student.
    pub is_secret: bool,
}

pub struct Handout {
    pub text: String,
    pub form: Form,
    pub is_version_2: bool,
    pub questions: Vec<Question>,
    pub cases: Vec<Case>,
    pub remarks: Vec<Remark>,
    general: Settings,
}

impl Form {
    /// For a text whose name tells nothing.
    pub fn of(text: &str) -> Form {
        let has_queries = text.lines().any(transcript::is_prompt);
        if text.contains("begin_tests(") && !has_queries {
            Form::UnitTests
        } else {
            Form::Transcript
        }
    }
}

fn distinct<T: PartialEq + Clone>(all: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut kept = Vec::new();
    for item in all {
        if !kept.contains(&item) {
            kept.push(item);
        }
    }
    kept
}

impl Handout {
    /// An error starts with the number of its line. A text with no queries is not one.
    pub fn read(text: &str, form: Form) -> Result<Handout, String> {
        let text = composed(text).into_owned();
        let Outline { is_version_2, general, headings, remarks } = Outline::read(&text)?;
        let starts: Vec<usize> = headings.iter().map(|heading| heading.line).collect();
        let cases = match form {
            Form::Exact => transcript::read_exact(&text),
            Form::UnitTests => unit_tests::read(&text)?,
            _ => transcript::read(&text, form == Form::Transcript, is_version_2, &starts)?,
        };
        let questions = Vec::new();
        let mut handout = Handout { text, form, is_version_2, questions, cases, remarks, general };
        let end_of = |heading: usize| starts.get(heading).copied().unwrap_or(usize::MAX);
        handout.add_loose_queries(end_of(0));
        for (index, heading) in headings.into_iter().enumerate() {
            let lines = heading.line..end_of(index + 1);
            let [first, end] = [lines.start, lines.end].map(|line| handout.cases_before(line));
            if first == end {
                return Err(format!(
                    "{}: the question {} has no queries",
                    lines.start, heading.name
                ));
            }
            handout.add_question(heading.name, &heading.settings, first..end, lines);
        }
        Ok(handout)
    }

    fn cases_before(&self, line: usize) -> usize {
        self.cases.partition_point(|case| case.line < line)
    }

    /// Makes questions of the queries before the line `end`.
    fn add_loose_queries(&mut self, end: usize) {
        let (count, general) = (self.cases_before(end), self.general.clone());
        if general.points.is_some() && count > 0 {
            return self.add_question(
                "queries".into(),
                &general,
                0..count,
                self.cases[0].line..end,
            );
        }
        for index in 0..count {
            let case = &self.cases[index];
            let name = unit_tests::name(case).unwrap_or_else(|| format!("query {}", index + 1));
            let lines = case.line..self.cases.get(index + 1).map_or(end, |next| next.line.min(end));
            self.add_question(name, &general, index..index + 1, lines);
        }
    }

    fn add_question(
        &mut self,
        mut name: String,
        settings: &Settings,
        cases: Range<usize>,
        lines: Range<usize>,
    ) {
        for case in &mut self.cases[cases.clone()] {
            (case.defines, case.forbids) = (settings.defines.clone(), settings.forbids.clone());
            (case.tolerance, case.has_margins) = (settings.tolerance, self.is_version_2);
        }
        if self.questions.iter().any(|other| other.name == name) {
            name += &format!(" (line {})", lines.start);
        }
        let points = settings.points.unwrap_or(cases.len() as f64);
        let (is_hidden, given) = (settings.is_hidden, distinct(settings.given.iter().cloned()));
        self.questions.push(Question { name, points, is_hidden, given, cases, lines });
    }

    /// Whether it must be marked by [`Marker::open`](super::Marker::open), with limits that do not
    /// depend on the computer.
    pub fn is_strict(&self) -> bool {
        self.is_version_2 || self.form == Form::UnitTests
    }

    pub fn out_of(&self) -> f64 {
        self.questions.iter().map(|question| question.points).sum()
    }

    /// The files that any question needs.
    pub fn given(&self) -> Vec<String> {
        distinct(
            self.general
                .given
                .iter()
                .chain(self.questions.iter().flat_map(|it| &it.given))
                .cloned(),
        )
    }

    /// The text without its hidden questions.
    pub fn student_copy(&self) -> Result<String, String> {
        if let Some(Remark { line, text, .. }) = self.remarks.iter().find(|it| it.risks_secret) {
            return Err(format!("{line}: a copy could give a hidden question away: {text}"));
        }
        Ok(self.without_hidden())
    }

    fn without_hidden(&self) -> String {
        let starts: Vec<usize> = lines(&self.text).map(|(start, _)| start).collect();
        let offset = |line: usize| starts.get(line - 1).copied().unwrap_or(self.text.len());
        let (mut copy, mut copied) = (String::new(), 0);
        for question in self.questions.iter().filter(|question| question.is_hidden) {
            let (start, end) = (offset(question.lines.start), offset(question.lines.end));
            copy += &self.text[copied..start];
            if self.form == Form::UnitTests {
                copy += &unit_tests::unit_lines(&self.text[start..end]);
            }
            copied = end;
        }
        copy + &self.text[copied..]
    }

    /// Questions with the same given files share a session. A program that has seen a hidden query
    /// could repeat it later, so those come in sessions of their own, after all the others.
    pub fn sittings(&self) -> Vec<Sitting> {
        let helpers = |is_secret: bool| {
            let text = || if is_secret { self.text.clone() } else { self.without_hidden() };
            (self.form == Form::UnitTests).then(|| unit_tests::helpers(&text()))
        };
        let sitting = |given: &Vec<String>, is_secret: bool| {
            let all: Vec<&Question> =
                self.questions.iter().filter(|it| it.given == *given).collect();
            let last = all.iter().rposition(|question| question.is_hidden == is_secret)?;
            let asked = all[..=last].iter().filter(|question| is_secret || !question.is_hidden);
            let cases: Vec<usize> = asked.flat_map(|question| question.cases.clone()).collect();
            let defines =
                cases.iter().flat_map(|&index| self.cases[index].defines.iter().flatten());
            let defines = distinct(defines.cloned());
            Some(Sitting {
                given: given.clone(),
                helpers: helpers(is_secret),
                defines,
                cases,
                is_secret,
            })
        };
        let groups = distinct(self.questions.iter().map(|question| &question.given));
        let mut sittings: Vec<Sitting> =
            groups.iter().filter_map(|it| sitting(it, false)).collect();
        if sittings.is_empty() {
            // The student is still told what went wrong in loading.
            let defines = self.general.defines.clone().unwrap_or_default();
            sittings.push(Sitting {
                given: self.general.given.clone(),
                defines,
                ..Sitting::default()
            });
        }
        sittings.extend(groups.iter().filter_map(|given| sitting(given, true)));
        sittings
    }
}
