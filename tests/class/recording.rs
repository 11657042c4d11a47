//! `--record` with the lines of version 2, and with output of every kind.

use super::assert_has;
use crate::common::{folder_with, run_in};

/// Records, checks that the model has full marks and that recording again changes nothing, and
/// gives the handout.
fn recorded(handout: &str, model: &str) -> String {
    let folder = folder_with(&[("h.txt", handout), ("model.pl", model), ("given.pl", "fact(1).")]);
    let ran = run_in(&folder, &["--record", "h.txt", "model.pl"]);
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let text = std::fs::read_to_string(folder.path().join("h.txt")).unwrap();
    let ran = run_in(&folder, &["--check", "h.txt", "model.pl"]);
    assert_eq!(ran.status, Some(0), "{}{}", ran.stdout, ran.stderr);
    assert!(ran.stderr.is_empty() || !handout.starts_with("%% handout: 2"), "{}", ran.stderr);
    let count = handout.matches("\n?- ").count();
    assert_has(
        &run_in(&folder, &["--record", "h.txt", "model.pl"]).stdout,
        &format!("recorded 0 of {count} "),
    );
    text
}

#[test]
fn recording_obeys_the_lines_and_keeps_them() {
    let handout = "%% handout: 2\n%% given: given.pl\n%% defines: ask/1\n%% question: a
?- ask(X).\n%% points: 2\n|: ann.\n|: spare.
%% question: b\n%% hidden\n?- fact(X), last([X, 2], Y).\n%% tolerance: 0.1\nX = old.\nProse.
?- writeln('ERROR: none'), X is random(1000000), X >= 0, fail.\n";
    let model = "ask(X) :- write('Name? '), read(X), writeln(thanks). last([X|_], X).";
    let wanted = "%% handout: 2\n%% given: given.pl\n%% defines: ask/1\n%% question: a
?- ask(X).\n%% points: 2\nName?\n|: ann.\n|: spare.\nthanks\nX = ann.
%% question: b\n%% hidden\n?- fact(X), last([X, 2], Y).\n%% tolerance: 0.1\nX = 1,\nY = 2.\nProse.
?- writeln('ERROR: none'), X is random(1000000), X >= 0, fail.\n|| ERROR: none\nfalse.\n";
    assert_eq!(recorded(handout, model), wanted);
    assert_eq!(
        recorded("\n?- ask(X).\n", "ask(X) :- write('Name? '), X = 1."),
        "\n?- ask(X).\nName?\nX = 1.\n"
    );
    recorded("%% handout: 2\n?- X is random(1000000).\n", "");
}

#[test]
fn a_model_that_breaks_the_terms_is_not_recorded() {
    let handout = "%% handout: 2\n%% forbid: sort/2\n?- p.\n";
    let folder = folder_with(&[("h.txt", handout), ("model.pl", "p :- sort([], _).")]);
    let ran = run_in(&folder, &["--record", "h.txt", "model.pl"]);
    assert_eq!(
        (&*ran.stderr, ran.status),
        ("h.txt:3: not recorded: it calls sort/2, which is forbidden\n", Some(1))
    );
}

#[test]
fn a_model_has_full_marks_whatever_it_prints() {
    const PIECES: [&str; 44] = [
        "\n",
        "\n",
        "\n",
        " ",
        "Name? ",
        "X",
        "X = 1",
        "X = 2.",
        " = ",
        "true",
        "true.",
        "false.",
        ".",
        " .",
        " ;",
        ",",
        "f(X)",
        "(",
        ")",
        "[",
        "'",
        "\"",
        "0'",
        "%",
        "% note",
        "%% hidden",
        "%% question: q",
        "/*",
        "*/",
        "?- ",
        "?- p.",
        "|: ",
        "|| ",
        "|",
        "ERROR: ",
        "Warning: ",
        ":- ",
        "\r",
        "\u{1b}[1m",
        "\0",
        "\u{c}",
        "e\u{301}",
        "_12",
        "X #= 1",
    ];
    let endings = [
        "X = 1",
        "true",
        "fail",
        "member(X, [1, 2]), say(Last)",
        "(X = a ; say(Last), fail)",
        "throw(oops)",
        "X = @@",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let text = |random: &mut fastrand::Rng| {
        let pieces: String =
            (0..random.usize(1..7)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
        Vec::from_iter(pieces.chars().map(u32::from))
    };
    for first_line in ["Queries.", "%% handout: 2"] {
        let (mut handout, mut model) =
            (format!("{first_line}\n"), "say(Codes) :- format('~s', [Codes]).\n".to_owned());
        for number in 0..600 {
            let (first, last) = (text(&mut random), text(&mut random));
            model += &format!(
                "p({number}, X) :- say({first:?}), Last = {last:?}, {} .\n",
                endings[number % endings.len()]
            );
            handout += &format!(
                "?- p({number}, X).\n{}",
                if number % 2 == 0 { "\nSome prose.\n" } else { "" }
            );
        }
        assert_eq!(recorded(&handout, &model).matches("Some prose.").count(), 300);
    }
}
