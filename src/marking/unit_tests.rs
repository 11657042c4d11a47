//! A `.plt` file as a handout: each test is a query, and the rest of the file is given.
//!
//! A test is cut out by its tokens and asked as text, so that it is never in the database for a
//! program to read or change.

use std::ops::Range;

use super::case::Case;
use crate::session::{Answers, Error, Highlight, Term, highlight};

/// The variable of a test's query that gets what went wrong.
const FAULTS: &str = "FaultsOfThisTest";

/// The tokens of a clause, without comments, and where it is.
struct Clause<'a> {
    words: Vec<&'a str>,
    place: Range<usize>,
}

fn clauses(text: &str) -> Vec<Clause<'_>> {
    let (mut clauses, mut is_open) = (Vec::<Clause>::new(), false);
    for (kind, span) in highlight(text).filter(|&(kind, _)| kind != Highlight::Comment) {
        let (word, place) = (&text[span.range()], span.range());
        match clauses.last_mut().filter(|_| is_open) {
            Some(clause) => {
                clause.words.push(word);
                clause.place.end = place.end;
            }
            None => clauses.push(Clause { words: vec![word], place }),
        }
        is_open = !(kind == Highlight::Punctuation && word == ".");
    }
    clauses
}

impl Clause<'_> {
    fn is_unit_line(&self) -> bool {
        matches!(self.words[..], [":-" | "?-", "begin_tests" | "end_tests", ..])
    }

    fn is_test(&self) -> bool {
        self.words.starts_with(&["test", "("]) && self.words.contains(&":-")
    }

    /// Whether its options say that it is not expected to pass.
    fn is_excused(&self) -> bool {
        let head = self.words.get(3..).unwrap_or_default().split(|&word| word == ":-").next();
        head.unwrap_or_default().windows(2).any(|pair| matches!(pair, ["blocked" | "fixme", "("]))
    }

    fn runs_tests(&self) -> bool {
        matches!(self.words[0], ":-" | "?-")
            && self.words.iter().any(|&it| it == "run_tests" || it == "halt")
    }
}

/// An error starts with the number of its line.
pub fn read(text: &str) -> Result<Vec<Case>, String> {
    let (mut cases, mut unit, mut line, mut counted) = (Vec::new(), None, 1, 0);
    for clause in clauses(text) {
        line += text[std::mem::replace(&mut counted, clause.place.start)..counted]
            .matches('\n')
            .count();
        match clause.words[..] {
            [.., last] if last != "." => {
                return Err(format!("{line}: this clause has no full stop"));
            }
            [_, "begin_tests", "(", name, ..] if clause.is_unit_line() => {
                unit = (!clause.is_excused()).then(|| name.to_owned());
            }
            _ if clause.is_unit_line() => unit = None,
            _ if unit.is_some() && clause.is_test() && !clause.is_excused() => {
                let query = text[clause.place].to_owned();
                cases.push(Case { line, query, unit: unit.clone(), ..Case::default() });
            }
            _ => {}
        }
    }
    Ok(cases)
}

/// `unit:test`, if the case is a test.
pub fn name(case: &Case) -> Option<String> {
    let unit = case.unit.as_ref()?.trim_matches('\'');
    let test = clauses(&case.query).first()?.words.get(2)?.trim_matches(['\'', '"']);
    Some(format!("{unit}:{test}"))
}

/// The text without its tests and without what would run them. Each line keeps its number.
pub fn helpers(text: &str) -> String {
    let (mut kept, mut copied, mut is_in_unit) = (String::new(), 0, false);
    for clause in clauses(text) {
        if clause.is_unit_line() {
            is_in_unit = clause.words[1] == "begin_tests";
        } else if (is_in_unit && clause.is_test()) || clause.runs_tests() {
            kept += &text[copied..clause.place.start];
            kept.extend(text[clause.place.clone()].matches('\n'));
            copied = clause.place.end;
        }
    }
    kept + &text[copied..]
}

/// Only the lines that begin and end units.
pub fn unit_lines(text: &str) -> String {
    let lines = clauses(text).into_iter().filter(Clause::is_unit_line);
    lines.map(|clause| format!("{}\n", &text[clause.place])).collect()
}

/// The query that runs a test.
pub fn query(unit: &str, test: &str) -> String {
    format!("plunit:tried({unit}, ({}\n), {FAULTS})", test.strip_suffix('.').unwrap_or(test))
}

/// What went wrong in that query's test, if anything did.
pub fn fault(mut answers: Answers) -> Result<Option<String>, Error> {
    let answer = answers.next().transpose()?;
    Ok(match answer.as_ref().and_then(|it| it.term(FAULTS)).and_then(Term::as_list) {
        Some([]) => None,
        found => Some(found.and_then(|it| it[0].as_str()).unwrap_or("no answer").to_owned()),
    })
}
