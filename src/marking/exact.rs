//! The comparison of `--exact`: the text that the prompt shows, with every answer asked for.

use crate::session::{Answers, Appetite, Error, Session, show_answers};

/// Answers what has been typed on the screen, as the prompt does.
pub fn ask(session: &mut Session) -> Result<(), Error> {
    while let Some(query) = session.read_query("", "")? {
        show(session.query(&query))?;
    }
    Ok(())
}

pub fn show(mut answers: Answers) -> Result<(), Error> {
    let style = answers.session().answer_style();
    show_answers(answers, style, Appetite::All).map(drop)
}

/// Without blanks at the ends of lines, or empty lines around it.
pub fn tidy(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

/// Numbers variables such as `_123` and `_G123` from 0.
pub fn renumbered(text: &str) -> String {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let (mut renamed, mut names) = (String::new(), indexmap::IndexSet::new());
    for piece in text.split_inclusive(is_gap) {
        let word = piece.trim_end_matches(is_gap);
        let digits =
            word.strip_prefix('_').map(|rest| rest.strip_prefix(['G', 'L']).unwrap_or(rest));
        if digits.is_some_and(|it| !it.is_empty() && it.bytes().all(|c| c.is_ascii_digit())) {
            renamed += &format!("_{}{}", names.insert_full(word).0, &piece[word.len()..]);
        } else {
            renamed += piece;
        }
    }
    renamed
}

fn canonical(text: &str, has_free_lines: bool) -> String {
    let text = renumbered(text);
    if !has_free_lines {
        return text;
    }
    let sorted = |answer: &str| {
        let mut lines: Vec<&str> = answer.split(",\n").collect();
        lines.sort_unstable();
        lines.join(",\n")
    };
    let answers = text.strip_suffix('.').unwrap_or(&text).split(" ;\n");
    answers.map(sorted).collect::<Vec<_>>().join(" ;\n") + "."
}

/// A program may know that an answer is the last where the transcript does not, but never the
/// reverse.
pub fn agrees(expected: &str, shown: &str, has_free_lines: bool) -> bool {
    let (expected, shown) = (tidy(expected), canonical(&tidy(shown), has_free_lines));
    let without_last_try = expected.strip_suffix(" ;\nfalse.").map(|answers| format!("{answers}."));
    let mut accepted = [Some(expected), without_last_try].into_iter().flatten();
    accepted.any(|accepted| canonical(&accepted, has_free_lines) == shown)
}
