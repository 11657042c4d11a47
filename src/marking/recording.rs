//! Writes a model solution's answers into a handout, so that they read back as they were.

use super::exact::tidy;
use super::expected::Expected;
use super::handout::{Case, Handout};
use super::screen::Page;
use super::settings::is_setting;
use super::terms::{storable, words};
use super::transcript::is_prompt;

/// What a query showed, with the lines of input that it did not read and a margin before its output.
fn with_margin(page: &Page, margin: &str) -> String {
    let unread: String = page.typed.iter().map(|line| format!("|: {line}\n")).collect();
    let mut text = if page.echoed == Some(0) { unread.clone() } else { String::new() };
    let (mut copied, end) = (0, page.shown.len());
    for own in page.prompts_own.iter().cloned().chain(std::iter::once(end..end)) {
        for line in storable(&page.shown[copied..own.start]).lines() {
            text.extend([if line.trim().is_empty() { "" } else { margin }, line, "\n"]);
        }
        text += &page.shown[own.clone()];
        if !own.is_empty() && page.echoed == Some(own.end) {
            text += &unread;
        }
        copied = own.end;
    }
    tidy(&text)
}

/// The text to put under a query, and whether its output had to become a comment.
///
/// Output can look like an answer, an error, a query or a setting. Version 2 then puts `||` before
/// it. Version 1 has no such form, so there the output is not checked.
pub fn transcript(page: &Page, case: &Case) -> (String, bool) {
    let (plain, written) = (with_margin(page, ""), storable(&page.written));
    let is_special = |line: &str| {
        is_prompt(line) || (case.has_margins && line.trim_start().starts_with(['%', '|']))
    };
    let is_same = |read: Expected| {
        read.length == plain.len() && words(read.output.lines()) == words(written.lines())
    };
    if !written.lines().any(is_special)
        && Expected::read(&case.query, &plain, case.has_margins).is_some_and(is_same)
    {
        return (plain, false);
    }
    let has_output = !written.trim().is_empty();
    (
        with_margin(page, if case.has_margins { "|| " } else { "% " }),
        has_output && !case.has_margins,
    )
}

/// The handout's text with new answers for some of its cases, which must be in order.
pub fn with_answers(handout: &Handout, answers: &[(&Case, &str)]) -> String {
    let (text, mut recorded, mut copied) = (&handout.text, String::new(), 0);
    for (case, shown) in answers {
        recorded += &text[copied..case.answers.start];
        if !recorded.ends_with('\n') {
            recorded.push('\n');
        }
        let settings =
            text[case.answers.clone()].lines().filter(|it| handout.is_version_2 && is_setting(it));
        recorded.extend(settings.chain([*shown]).flat_map(|line| [line, "\n"]));
        copied = case.answers.end;
    }
    recorded + &text[copied..]
}
