//! The usual comparison: asks for as many answers as the handout does, and compares them as terms.

use super::exact::renumbered;
use super::expected::{Ending, Expected, variables};
use super::handout::Case;
use super::rules::Rules;
use super::screen::Screen;
use super::shape::Shape;
use crate::session::{Answers, Detail, Error};
use crate::source::composed;

/// Errors that differ in one of these are different errors. Wording is not compared otherwise.
const ERROR_KINDS: [&str; 2] = ["unknown procedure", "sufficiently instantiated"];

/// Runs the query, shows its answers on the screen, and tells whether they are the case's.
pub fn ask(answers: Answers, screen: &Screen, rules: &Rules, case: &Case) -> (bool, Option<Error>) {
    let (query, text) = (&case.query, &case.expected);
    let expected = Expected::read(query, text, case.has_margins);
    let wanted = expected.as_ref().map_or(&[][..], |expected| &expected.answers);
    let stops = expected.as_ref().is_some_and(|expected| expected.ending == Ending::Stopped);
    // Whether `_Name` is shown depends on a flag, so it counts only if the handout shows it.
    let (mut names, shown) = (variables(query), variables(text));
    names.retain(|name| !name.starts_with('_') || shown.contains(name));
    // In any order, the answers that were shown before a stop may come after others.
    let skips_others = stops && rules.any_order && !rules.records;
    let most = if stops { Some(wanted.len()) } else { rules.limit };

    let mut answers = answers.in_detail(Detail::Text);
    let (mut missing, mut count, mut has_wrong) = (None, 0, false);
    let (ending, error) = loop {
        let answer = match answers.next() {
            Some(Ok(answer)) => answer,
            Some(Err(error)) => break (Ending::Error(error.to_string()), Some(error)),
            None => {
                screen.show_line("false.");
                break (Ending::NoMore, None);
            }
        };
        // Only now, since the query may have declared operators. The next one is the last.
        let missing: &mut Vec<Shape> = missing.get_or_insert_with(|| {
            wanted.iter().rev().map(|text| Shape::of(answers.session(), text, &names)).collect()
        });
        let given = Shape::of(answers.session(), &composed(&answer.to_string()), &names);
        let mut candidates = (0..missing.len()).rev();
        let place = match rules.any_order {
            true => candidates.find(|&place| missing[place].accepts(&given, case.tolerance)),
            false => {
                candidates.next().filter(|&place| missing[place].accepts(&given, case.tolerance))
            }
        };
        has_wrong |= place.map(|place| missing.remove(place)).is_none() && !skips_others;
        count += 1;
        let is_enough = if skips_others { missing.is_empty() } else { most == Some(count) };
        let is_over = is_enough || (has_wrong && !rules.records);
        let (mark, ending) = match answer.is_last() {
            true => (answer.full_stop(), Some(Ending::NoMore)),
            false if is_over => (" .", Some(Ending::Stopped)),
            false => (" ;", None),
        };
        screen.show_line(&format!("{answer}{mark}"));
        if let Some(ending) = ending {
            break (ending, None);
        }
    };
    drop(answers);

    let has_all = missing.map_or(wanted.len(), |missing| missing.len()) == 0;
    let agrees = |expected: &Expected| {
        let fits = |written: &String| {
            writes_alike(&expected.output, written, rules.any_order, skips_others)
        };
        ends_alike(&expected.ending, &ending) && screen.page.borrow().written().iter().any(fits)
    };
    (has_all && !has_wrong && expected.as_ref().is_some_and(agrees), error)
}

fn ends_alike(wanted: &Ending, given: &Ending) -> bool {
    match (wanted, given) {
        (Ending::Error(wanted), Ending::Error(given)) => {
            let (wanted, given) = (wanted.to_lowercase(), given.to_lowercase());
            ERROR_KINDS.iter().all(|kind| wanted.contains(kind) == given.contains(kind))
        }
        (Ending::Stopped, Ending::NoMore) => true,
        _ => wanted == given,
    }
}

/// Output as a text file can hold it and give it back.
pub fn storable(text: &str) -> String {
    let kept = |c: char| match c {
        '\n' | '\t' => c,
        '\r' => '\n',
        _ if c.is_control() && c.is_whitespace() => ' ',
        _ if c.is_control() => '?',
        _ => c,
    };
    composed(&text.replace("\r\n", "\n")).chars().map(kept).collect()
}

/// The lines that are not blank, each as its words.
pub fn words<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let line = |line: &str| renumbered(&line.split_whitespace().collect::<Vec<_>>().join(" "));
    lines.map(line).filter(|line| !line.is_empty()).collect()
}

fn before_comment(line: &str) -> &str {
    let is_comment = |&at: &usize| at == 0 || line[..at].ends_with(char::is_whitespace);
    &line[..line.match_indices('%').map(|(at, _)| at).find(is_comment).unwrap_or(line.len())]
}

/// Output counts only where the handout shows some.
fn writes_alike(wanted: &str, given: &str, any_order: bool, allows_more: bool) -> bool {
    let (wanted, given) = (storable(wanted), storable(given));
    let without_comments = words(wanted.lines().map(before_comment));
    let given = words(given.lines());
    let fits = |wanted: Vec<String>| {
        let mut left = given.clone();
        let mut take = |line| {
            left.iter().position(|other| other == line).map(|at| left.swap_remove(at)).is_some()
        };
        wanted == given
            || (any_order && wanted.iter().all(&mut take) && (allows_more || left.is_empty()))
    };
    // A `%` may be the handout's comment or the program's own.
    without_comments.is_empty() || fits(without_comments) || fits(words(wanted.lines()))
}
