//! What a student is shown. Of a hidden question, that is its name and their score.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::super::runner::Marked;
use super::{difference, one_line, open_notes, shown};
use crate::diagnostic::printable;
use crate::marking::{Handout, Question};

/// In bytes, and well within what any system allows.
const LONGEST_NAME: usize = 150;

/// Each difference in a question that is not hidden.
pub fn on_question(handout: &Handout, question: &Question, marked: &Marked) -> String {
    let cases = question.cases.clone().filter(|_| !question.is_hidden && marked.has_program);
    let verdicts = cases.map(|index| (&handout.cases[index], &marked.marks.verdicts[index]));
    let failed = verdicts.filter(|(_, verdict)| !verdict.passed);
    printable(
        &failed
            .map(|(case, it)| format!("\n{}", difference::of_case(case, it)))
            .collect::<String>(),
    )
}

fn letter(handout: &Handout, marked: &Marked) -> String {
    let (name, score) = (one_line(&marked.student.name), shown(marked.marks.score()));
    let mut text = format!("{name}: {score} of {}\n", shown(handout.out_of()));
    text.extend(open_notes(marked).iter().map(|note| format!("Note: {}\n", printable(note))));
    for (question, &score) in handout.questions.iter().zip(&marked.marks.scores) {
        let name = one_line(&question.name) + if question.is_hidden { " (hidden)" } else { "" };
        text += &format!("\n{name}: {} of {}\n", shown(score), shown(question.points));
        text += &on_question(handout, question, marked);
    }
    text
}

pub struct Folder {
    path: PathBuf,
    /// In small letters, since some systems take `Ann` and `ann` for one name.
    taken: HashSet<String>,
}

impl Folder {
    pub fn make(path: &Path) -> Result<Folder, String> {
        std::fs::create_dir_all(path).map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(Folder { path: path.to_owned(), taken: HashSet::new() })
    }

    pub fn write(&mut self, handout: &Handout, marked: &Marked) -> Result<(), String> {
        let (name, id) = (&marked.student.name, &marked.student.id);
        let name = format!("{}_{id}", &name[..name.floor_char_boundary(LONGEST_NAME)]);
        let name = name.replace(|c: char| !c.is_alphanumeric() && c != '-', "_");
        let stem =
            Some(name.trim_matches(['_', '-'])).filter(|it| !it.is_empty()).unwrap_or("student");
        // The ending keeps it from replacing a file of the teacher's own.
        let numbered = (2..).map(|number| format!("{stem}_{number}"));
        let mut stems = [stem.to_owned()].into_iter().chain(numbered);
        let stem = stems.find(|it| self.taken.insert(it.to_lowercase())).unwrap_or_default();
        let path = self.path.join(stem + ".feedback.txt");
        std::fs::write(&path, letter(handout, marked))
            .map_err(|error| format!("{}: {error}", path.display()))
    }
}
