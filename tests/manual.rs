//! Keeps the transcripts in the README and in `docs/` true.
//!
//! Each page has one session. A `prolog` block that starts with `?- ` is a transcript, and any
//! other is loaded. A `console` block shows commands and their output. A line such as
//! `<!-- load FILE -->` loads a file.

use std::path::Path;

use hornbook::Session;

use crate::common::tidy;

/// What the prompt shows if the user asks for as many answers as `expected` does.
fn replay(session: &mut Session, query: &str, expected: &str) -> String {
    let stops_after = expected.ends_with(" .").then(|| expected.matches(" ;\n").count() + 1);
    let answers: Vec<_> = session
        .query(query)
        .take(stops_after.unwrap_or(usize::MAX))
        .map(|answer| answer.expect(query))
        .collect();
    let ending = match answers.last() {
        None => "false.",
        Some(answer) if answer.is_last() => ".",
        Some(_) if stops_after.is_some() => " .",
        Some(_) => " ;\nfalse.",
    };
    session.take_output()
        + &answers.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ;\n")
        + ending
}

/// The pieces of a block that each start with a prompt, as what was typed and what came.
fn exchanges(block: &str, prompt: &str, is_whole: fn(&str) -> bool) -> Vec<(String, String)> {
    let exchange = |piece: &str| {
        let end = piece
            .match_indices('\n')
            .map(|(at, _)| at)
            .find(|&at| is_whole(&piece[..at]))
            .unwrap_or(piece.len());
        (piece[..end].to_owned(), tidy(&piece[end..]))
    };
    format!("\n{block}").split(&format!("\n{prompt}")).skip(1).map(exchange).collect()
}

/// Splits at spaces, except inside single quotes.
fn words(command: &str) -> Vec<&str> {
    let pieces = command.split('\'').enumerate();
    pieces
        .flat_map(
            |(at, piece)| {
                if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
            },
        )
        .collect()
}

/// Gives how many queries and commands it checked.
fn check_page(root: &Path, page: &Path) -> usize {
    let (mut session, mut checked) = (Session::capturing(), 0);
    for (number, piece) in std::fs::read_to_string(page).unwrap().split("```").enumerate() {
        match piece.split_once('\n').filter(|_| number % 2 == 1) {
            None => {
                let files = piece
                    .lines()
                    .filter_map(|line| line.strip_prefix("<!-- load ")?.strip_suffix(" -->"));
                files.for_each(|file| session.consult_file(root.join(file)).unwrap());
            }
            Some(("prolog", block)) if block.starts_with("?- ") => {
                for (query, expected) in exchanges(block, "?- ", |text| text.ends_with('.')) {
                    assert_eq!(
                        tidy(&replay(&mut session, &query, &expected)),
                        expected,
                        "{}: {query}",
                        page.display()
                    );
                    checked += 1;
                }
            }
            Some(("prolog", program)) => {
                session.consult_text(&format!("block {number}"), program).unwrap();
                assert_eq!(session.take_diagnostics(), [], "{}", page.display());
            }
            Some(("console", block)) => {
                for (command, expected) in exchanges(block, "$ hornbook ", |_| true) {
                    let ran = crate::common::run_with_input(
                        crate::common::hornbook().args(words(&command)),
                        "",
                    );
                    assert_eq!(
                        tidy(&(ran.stderr + &ran.stdout)),
                        expected,
                        "{}: {command}",
                        page.display()
                    );
                    checked += 1;
                }
            }
            Some(_) => {}
        }
    }
    checked
}

#[test]
fn every_transcript_in_the_manual_is_true() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = root
        .join("docs")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .chain([root.join("README.md")]);
    let checked: usize = pages
        .filter(|page| page.extension().is_some_and(|ending| ending == "md"))
        .map(|page| check_page(root, &page))
        .sum();
    assert!(checked >= 20, "only {checked} were found");
}
