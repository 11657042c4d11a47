//! Holds Hornbook to the answers that SWI-Prolog gave, in every transcript under `tests/golden`.
//!
//! In `NAME.txt`, a line that starts with `?- ` is a query, and the lines under it are its output
//! with every answer asked for. Lines that start with `%%` are comments. `NAME.pl`, if there is
//! one, is loaded first. To record the answers again from `swipl`:
//!
//! ```text
//! cargo test --test transcripts -- --ignored record
//! ```

mod common;

use std::path::{Path, PathBuf};
use std::process::Command;

use common::{hornbook, run_with_input};

/// Makes `swipl` give every answer, write terms in full, and never ask a question.
const SWIPL_SETUP: &str = r#"
:- set_prolog_flag(debug_on_error, false).
:- wrap_predicate('$dwim':'$dwim_correct_goal'(G, _, C), as_typed, _, C = G).
:- wrap_predicate('$toplevel':get_respons(A, _), all, _, (format(";~n"), A = redo)).
:- set_prolog_flag(answer_write_options, [quoted(true), portray(true), spacing(next_argument)]).
"#;

/// Asked before each query, to cut the output into one piece for each.
const SEPARATOR_QUERY: &str = "nl, write('@@ next @@'), nl.\n";
const SEPARATOR: &str = "@@ next @@\ntrue.\n";

#[derive(Default)]
struct Case {
    comments: String,
    line: usize,
    query: String,
    expected: String,
    /// After `%% any-order`, the lines of one answer may come in any order.
    any_order: bool,
}

fn transcripts(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { transcripts(&path) } else { vec![path] })
        .collect();
    paths.retain(|path| path.extension().is_some_and(|ending| ending == "txt"));
    paths.sort();
    paths
}

fn all_transcripts() -> Vec<PathBuf> {
    transcripts(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden"))
}

fn read_cases(path: &Path) -> Vec<Case> {
    let (mut cases, mut comments, mut any_order) = (Vec::<Case>::new(), String::new(), false);
    for (line, text) in (1..).zip(std::fs::read_to_string(path).unwrap().lines()) {
        if text.starts_with("%%") {
            any_order |= text == "%% any-order";
            comments += &format!("{text}\n");
        } else if let Some(query) = text.strip_prefix("?- ") {
            cases.push(Case {
                comments: std::mem::take(&mut comments),
                line,
                query: query.into(),
                any_order,
                ..Case::default()
            });
        } else if let Some(case) = cases.last_mut() {
            case.expected += &format!("{text}\n");
        }
    }
    cases
}

fn tidy(text: &str) -> String {
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned()
}

/// Each query's output, from one process that runs in a scratch folder.
fn outputs(mut prolog: Command, path: &Path, cases: &[Case]) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    let program = Some(path.with_extension("pl")).filter(|program| program.exists());
    prolog.args(program).current_dir(&scratch).env("LC_ALL", "C.UTF-8");
    let script: String =
        cases.iter().map(|case| format!("{SEPARATOR_QUERY}{}\n", case.query)).collect();
    let ran = run_with_input(&mut prolog, &(script + SEPARATOR_QUERY));
    let pieces: Vec<String> = ran.stdout.split(SEPARATOR).skip(1).map(tidy).collect();
    assert_eq!(pieces.len(), cases.len() + 1, "{} ended early:\n{}", path.display(), ran.stderr);
    pieces
}

/// Renumbers variables such as `_123` from 0, and sorts each answer's lines if their order is free.
fn canonical(text: &str, any_order: bool) -> String {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let (mut renamed, mut names) = (String::new(), Vec::new());
    for piece in text.split_inclusive(|c| !is_word(c)) {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let digits =
            word.strip_prefix('_').map(|rest| rest.strip_prefix(['G', 'L']).unwrap_or(rest));
        if digits.is_some_and(|digits| digits.parse::<u64>().is_ok()) {
            if !names.contains(&word) {
                names.push(word);
            }
            renamed += &format!(
                "_{}{}",
                names.iter().position(|&name| name == word).unwrap(),
                &piece[word.len()..]
            );
        } else {
            renamed += piece;
        }
    }
    if !any_order {
        return renamed;
    }
    let sorted = |answer: &str| {
        let mut lines: Vec<&str> = answer.split(",\n").collect();
        lines.sort_unstable();
        lines.join(",\n")
    };
    renamed
        .strip_suffix('.')
        .unwrap_or(&renamed)
        .split(" ;\n")
        .map(sorted)
        .collect::<Vec<_>>()
        .join(" ;\n")
        + "."
}

/// Hornbook may know that an answer is the last where SWI-Prolog does not, but never the reverse.
fn agrees(case: &Case, output: &str) -> bool {
    let expected = tidy(&case.expected);
    let without_last_try = expected.strip_suffix(" ;\nfalse.").map(|answers| format!("{answers}."));
    [Some(expected), without_last_try]
        .iter()
        .flatten()
        .any(|accepted| canonical(accepted, case.any_order) == canonical(output, case.any_order))
}

#[test]
fn every_transcript_gives_the_recorded_answers() {
    let (mut checked, mut differences) = (0, String::new());
    for path in all_transcripts() {
        let cases = read_cases(&path);
        for (case, output) in cases.iter().zip(outputs(hornbook(), &path, &cases)) {
            checked += 1;
            if !agrees(case, &output) {
                let (place, expected) =
                    (format!("{}:{}", path.display(), case.line), tidy(&case.expected));
                differences += &format!(
                    "{place}\n?- {}\n--- expected\n{expected}\n--- got\n{output}\n\n",
                    case.query
                );
            }
        }
    }
    assert!(checked > 1000, "only {checked} queries were found");
    assert!(differences.is_empty(), "\n{differences}");
}

#[test]
fn a_needless_choice_point_is_a_difference() {
    let case = |expected: &str| Case { expected: expected.into(), ..Case::default() };
    assert!(agrees(&case("X = f(_12, _7) ;\nfalse."), "X = f(_G1, _G2)."));
    assert!(!agrees(&case("X = 1."), "X = 1 ;\nfalse."));
    assert!(!agrees(&case("X = f(_12, _12)."), "X = f(_G1, _G2)."));
}

#[test]
#[ignore = "needs swipl, and rewrites the transcripts"]
fn record() {
    let setup = tempfile::Builder::new().suffix(".pl").tempfile().unwrap();
    std::fs::write(&setup, SWIPL_SETUP).unwrap();
    for path in all_transcripts() {
        let mut swipl = Command::new("swipl");
        swipl.arg("-q").arg("-f").arg(setup.path());
        let cases = read_cases(&path);
        let block = |(case, output): (&Case, String)| {
            assert!(
                output.ends_with('.'),
                "{}:{}: no answer; catch the error",
                path.display(),
                case.line
            );
            // An answer that differs only in the numbers of its variables stays as it is.
            let is_same = canonical(&output, false) == canonical(&tidy(&case.expected), false);
            format!(
                "{}?- {}\n{}\n",
                case.comments,
                case.query,
                if is_same { tidy(&case.expected) } else { output }
            )
        };
        let blocks: Vec<String> =
            cases.iter().zip(outputs(swipl, &path, &cases)).map(block).collect();
        std::fs::write(&path, blocks.join("\n")).unwrap();
    }
}
