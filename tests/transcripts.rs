//! Holds Hornbook to the answers that SWI-Prolog gave, in every transcript under `tests/golden`.
//!
//! In `NAME.txt`, a line that starts with `?- ` is a query, and the lines under it are its output
//! with every answer asked for. Lines that start with `%%` are comments. `NAME.pl`, if there is
//! one, is loaded first. `hornbook --check --exact` runs and compares them. The rest of this file
//! records the answers again from `swipl`:
//!
//! ```text
//! cargo test --test all -- --ignored transcripts::record
//! ```

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{Ran, hornbook, run_with_input, tidy};
use hornbook::{Answer, Error, MemoryHost, Session, Step};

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
    let (mut cases, mut comments) = (Vec::<Case>::new(), String::new());
    for (line, text) in (1..).zip(std::fs::read_to_string(path).unwrap().lines()) {
        if text.starts_with("%%") {
            comments += &format!("{text}\n");
        } else if let Some(query) = text.strip_prefix("?- ") {
            cases.push(Case {
                comments: std::mem::take(&mut comments),
                line,
                query: query.into(),
                ..Case::default()
            });
        } else if let Some(case) = cases.last_mut() {
            case.expected += &format!("{text}\n");
        }
    }
    cases
}

fn program(transcript: &Path) -> Option<PathBuf> {
    Some(transcript.with_extension("pl")).filter(|program| program.exists())
}

/// Each query's output, from one process that runs in a scratch folder.
fn outputs(mut prolog: Command, path: &Path, cases: &[Case]) -> Vec<String> {
    let scratch = tempfile::tempdir().unwrap();
    prolog.args(program(path)).current_dir(&scratch).env("LC_ALL", "C.UTF-8");
    let script: String =
        cases.iter().map(|case| format!("{SEPARATOR_QUERY}{}\n", case.query)).collect();
    let ran = run_with_input(&mut prolog, &(script + SEPARATOR_QUERY));
    let pieces: Vec<String> = ran.stdout.split(SEPARATOR).skip(1).map(tidy).collect();
    assert_eq!(pieces.len(), cases.len() + 1, "{} ended early:\n{}", path.display(), ran.stderr);
    pieces
}

/// Runs `hornbook --check --exact` in a scratch folder, where the queries may write files.
fn check(path: &Path) -> Ran {
    let scratch = tempfile::tempdir().unwrap();
    let mut command = hornbook();
    command.args(["--check", "--exact", "--no-sandbox", "--time-limit=300", "--stack-limit=1g"]);
    run_with_input(command.arg(path).args(program(path)).current_dir(&scratch), "")
}

/// The text in pieces, with each variable such as `_123` as the place where it first appears.
fn pieces(text: &str) -> Vec<String> {
    let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
    let words: Vec<&str> = text.split(is_gap).collect();
    let piece = |word: &&str| {
        let digits = word.strip_prefix('_').map(|rest| rest.trim_start_matches(['G', 'L']));
        match digits.and_then(|digits| digits.parse::<u64>().ok()) {
            Some(_) => format!("_{:?}", words.iter().position(|other| other == word)),
            None => word.to_string(),
        }
    };
    words.iter().map(piece).chain(text.matches(is_gap).map(String::from)).collect()
}

#[test]
fn every_transcript_gives_the_recorded_answers() {
    let (mut checked, mut differences) = (0, String::new());
    for path in all_transcripts() {
        let (ran, total) = (check(&path), read_cases(&path).len().to_string());
        let has_full_marks = ran.stdout.lines().any(|line| {
            let numbers = line.split_whitespace().filter(|word| word.parse::<usize>().is_ok());
            numbers.eq([&total, &total])
        });
        if ran.status != Some(0) || !has_full_marks {
            differences += &format!("{}{}\n", ran.stdout, ran.stderr);
        }
        checked += total.parse::<usize>().unwrap();
    }
    assert!(checked > 1000, "only {checked} queries were found");
    assert!(differences.is_empty(), "\n{differences}");
}

/// What each query of a transcript writes and answers, when `next` finds the answers.
fn shown_in_memory(
    path: &Path,
    mut next: impl FnMut(&mut hornbook::Answers) -> Option<Result<Answer, Error>>,
) -> Vec<String> {
    let host = MemoryHost::new();
    host.end_input();
    for file in path.parent().unwrap().read_dir().unwrap().flatten() {
        if let Ok(bytes) = std::fs::read(file.path()) {
            host.write_file(file.file_name(), bytes).unwrap();
        }
    }
    let mut session = Session::with_host(host.clone());
    let load = program(path).map(|file| format!("consult({:?}).", file.file_name().unwrap()));
    let mut show = |query: String| {
        let (mut answers, mut shown) = (session.query(&query), format!("?- {query}\n"));
        while let Some(answer) = next(&mut answers) {
            let answer = answer.map_or_else(|error| error.to_string(), |it| it.to_string());
            shown += &format!("{}{answer} ;\n", host.take_output());
        }
        shown + &host.take_output()
    };
    let queries = read_cases(path).into_iter().map(|case| case.query);
    load.into_iter().chain(queries).map(&mut show).collect()
}

#[test]
fn a_query_that_pauses_all_the_time_gives_the_same_answers() {
    let (mut queries, mut pauses, mut differences) = (0, 0, String::new());
    for path in all_transcripts() {
        let straight = shown_in_memory(&path, |answers| answers.next());
        let stepped = shown_in_memory(&path, |answers| {
            loop {
                match answers.step(1 + pauses % 3) {
                    Ok(Step::Answer(answer)) => return Some(Ok(answer)),
                    Ok(Step::End) => return None,
                    Ok(_) => pauses += 1,
                    Err(error) => return Some(Err(error)),
                }
            }
        });
        queries += straight.len() as u64;
        for (straight, stepped) in straight.iter().zip(&stepped) {
            if straight != stepped && pieces(straight) != pieces(stepped) {
                differences += &format!("{}\n{straight}\n{stepped}\n", path.display());
            }
        }
    }
    assert!(differences.is_empty(), "\n{differences}");
    assert!(pauses > 100 * queries, "{queries} queries paused only {pauses} times");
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
            let is_same = pieces(&output) == pieces(&tidy(&case.expected));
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
