//! Puts in words what the search for a repair has found.
//!
//! A [`Fault`] is the kind of edit that made the examples pass. Its sentence says what is wrong
//! and not what to write, so that it can serve as a hint.

use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::Advice;
use super::edits::fix;
use crate::diagnostic::{Diagnostic, Severity};
use crate::source::{Place, Span};

/// The most characters of the program that a sentence quotes.
const MOST_QUOTED: usize = 50;

#[derive(Clone, PartialEq)]
pub enum Fault {
    /// A message's own fix mends it.
    Reported(String),
    /// No edit is known, and the clause is only suspect.
    Unknown,
    Punctuation,
    Spelling,
    Name,
    Arity,
    Quotes,
    Capital,
    SmallLetter,
    Variable,
    LooseVariable,
    Unshared,
    TooSpecial,
    Constant,
    OffByOne,
    Operator,
    Precedence,
    ArgumentOrder,
    CommaForBar,
    BarForComma,
    ListShape,
    Unbuilt,
    Surplus,
    Unevaluated,
    AsFunction,
    GoalAsData,
    Reassignment,
    BuiltInCall,
    BuiltInHead,
    FreeVariable,
    Braces,
    Terminal,
    Negation,
    Repeats,
    EarlyGoal,
    LateGoal,
    Unbound,
    ExtraGoal,
    ExtraCut,
    MissingCut,
    MissingGuard,
    MissingDifference,
    MissingTest,
    MissingGoal,
    Overlap,
    ClauseOrder,
    ExtraClause,
    MissingBaseCase,
    MissingCase,
    Circle,
}

fn quoted(place: &Place) -> String {
    let text = place.text().split_whitespace().collect::<Vec<_>>().join(" ");
    match text.char_indices().nth(MOST_QUOTED) {
        Some((end, _)) => format!("`{}...`", &text[..end]),
        None if text.is_empty() => "what stands here".to_owned(),
        None => format!("`{text}`"),
    }
}

impl Fault {
    /// What is wrong at a place, with no capital and no full stop.
    pub fn words(&self, place: &Place) -> String {
        use Fault::*;
        let form = match self {
            Reported(message) => {
                let mut letters = message.chars();
                let is_word = letters.clone().nth(1).is_some_and(char::is_lowercase);
                let first =
                    letters.next().map(|it| if is_word { it.to_ascii_lowercase() } else { it });
                return first.into_iter().chain(letters).collect();
            }
            Unknown => "the clause for % is used most by the queries that go wrong",
            Punctuation => "a mark, such as a comma or a bracket, is wrong or missing near %",
            Spelling => "% looks misspelt, since a name very like it is used elsewhere",
            Name => "% is not the name that is needed here",
            Arity => "% has the wrong number of arguments",
            Quotes => "% is a string, which matches neither an atom nor a list of words",
            Capital => "% starts with a capital, so it is a variable and matches anything",
            SmallLetter => "% starts with a small letter, so it is an atom and not a variable",
            Variable => "% is the wrong variable in this place",
            LooseVariable => {
                "% is tied to nothing else in its clause, so it matches anything and never gets a value"
            }
            Unshared => {
                "each `_` in % is a variable of its own, where the same variable is needed twice"
            }
            TooSpecial => "% makes this clause fit too few cases",
            Constant => "% is the wrong value here",
            OffByOne => "% is off by one",
            Operator => "% is the wrong operation here",
            Precedence => "without brackets, the parts around % are grouped the wrong way",
            ArgumentOrder => "two parts of % are swapped",
            CommaForBar => {
                "% has a comma where the rest of the list should follow a bar, so the rest becomes one element"
            }
            BarForComma => "% has a bar before what is an element, and not the rest of the list",
            ListShape => {
                "% has the wrong shape: an element, a list and the rest of a list are mixed up"
            }
            Unbuilt => "% leaves out a part of the value that is needed here",
            Surplus => "% has a part too many",
            Unevaluated => "% is not evaluated, since only `is` and the comparisons work a sum out",
            AsFunction => {
                "% is a predicate and returns no value, so it must be called first, as a goal"
            }
            GoalAsData => "% is inside an argument, where it is only a term and is not run",
            Reassignment => "% uses one variable for two values, and a variable cannot be changed",
            BuiltInCall => {
                "the result % is built in the recursive call and not in the head, so it grows on the way in"
            }
            BuiltInHead => "% is built in the head, though it is the recursive call that needs it",
            FreeVariable => "% gives a separate answer for each value of a free variable",
            Braces => "% is a Prolog goal in a grammar rule, and lacks its braces",
            Terminal => "% is taken for a grammar rule, since a terminal needs list brackets",
            Negation => "% holds in just the cases where it should not",
            Repeats => "% succeeds more than once, and each success goes on to an answer",
            EarlyGoal => "% comes too early, before a goal that should run first",
            LateGoal => "% comes too late, after a goal that depends on it",
            Unbound => "% is asked about a variable that has no value yet",
            ExtraGoal => "the goal % should not be there",
            ExtraCut => "this cut removes answers that are wanted",
            MissingCut => {
                "after the clause for % has applied, backtracking goes on to other ways, and nothing excludes them"
            }
            MissingGuard => {
                "the clause for % lacks a test on its number, so it also applies past the case where it should stop"
            }
            MissingDifference => "the clause for % lets two of its variables have the same value",
            MissingTest => "the clause for % lacks a test, so it applies too often",
            MissingGoal => "the clause for % lacks a goal",
            Overlap => {
                "the clause for % overlaps another: it also applies to the cases that the other is for"
            }
            ClauseOrder => "the clause for % comes too late among its predicate's clauses",
            ExtraClause => {
                "the clause for % is one too many: it gives answers that are wrong, or that another also gives"
            }
            MissingBaseCase => "the predicate of % lacks a base case",
            MissingCase => "no clause takes the cases that the clause for % turns down",
            Circle => "% can come back to the very same goal, so the search goes round in a circle",
        };
        form.replace('%', &quoted(place))
    }
}

fn counted(expectations: usize) -> String {
    match expectations {
        1 => "the one expectation so far".to_owned(),
        2 => "both expectations".to_owned(),
        count => format!("all {count} expectations"),
    }
}

/// Each run of lines of `old` that differs in `new`, with the lines that take its place.
fn changed_lines(old: &str, new: &str) -> Vec<(Span, String)> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let offset = |line: usize| old[..line].iter().map(|line| line.len()).sum();
    let steps =
        capture_diff_slices(Algorithm::Myers, &old, &new).into_iter().map(|it| it.as_tag_tuple());
    let changes = steps.filter(|(tag, ..)| *tag != DiffTag::Equal);
    changes
        .map(|(_, from, to)| (Span::new(offset(from.start), offset(from.end)), new[to].concat()))
        .collect()
}

fn opening(unmet: &str) -> Diagnostic {
    Diagnostic::new(Severity::Explanation, "should", format!("{unmet} is not met"))
}

/// For an `unmet` expectation, if the source of the faults meets them all once it reads `text`.
pub fn describe_repair(
    unmet: &str,
    expectations: usize,
    faults: &[(Fault, Place)],
    text: &str,
    rivals: &[(Fault, Place)],
) -> Diagnostic {
    let near = &faults[0].1;
    let changes = changed_lines(&near.source.text, text);
    let mut help: Vec<String> = faults
        .iter()
        .map(|(fault, at)| format!("{}: {}.", at.file_and_line(), fault.words(at)))
        .collect();
    help.push(format!("This is the smallest change found that meets {}:", counted(expectations)));
    for (span, new) in &changes {
        help.extend(near.source.text[span.range()].lines().map(|line| format!("- {line}")));
        help.extend(new.lines().map(|line| format!("+ {line}")));
    }
    help.extend(
        rivals.iter().map(|(_, at)| format!("A change at {} would do too.", at.file_and_line())),
    );
    if expectations == 1 {
        help.push(
            "One example allows many changes. State more with should/1 and should_not/1.".into(),
        );
    }
    let blamed = faults.iter().fold(opening(unmet), |all, (_, at)| all.at(at.clone(), "to blame"));
    Advice::saying(help.join("\n")).offering(fix("Make this change", near, changes)).onto(blamed)
}

/// For an `unmet` expectation that no small change helps.
pub fn describe_suspects(
    unmet: &str,
    expectations: usize,
    suspects: &[(Fault, Place)],
) -> Diagnostic {
    let lines = suspects
        .iter()
        .map(|(fault, at)| format!("\n{}: {}.", at.file_and_line(), fault.words(at)));
    let help = format!("No small change was found that meets {}.", counted(expectations));
    opening(unmet).with_help(help + &lines.collect::<String>())
}

/// For an `unmet` expectation that the program meets when it is newly loaded.
pub fn describe_changed_state(unmet: &str) -> Diagnostic {
    opening(unmet).with_help(
        "It is met just after loading, so the cause is a change that a query has made since.",
    )
}
