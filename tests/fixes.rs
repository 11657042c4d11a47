//! The law of fixes: applying the first one makes its finding go away.

use std::path::Path;

use hornbook::session::{Highlight, highlight};
use hornbook::{Diagnostic, Fix, Session};

fn lint(program: &str) -> Vec<Diagnostic> {
    Session::capturing()
        .lint(&[program], |session, text| session.loading_parts(&[("p.pl", text)], 0))
}

/// Applies the edits that are for the source `name`, by their lines and columns as an editor would.
fn apply(fix: &Fix, name: &str, text: &str) -> String {
    let offset = |(line, column): (usize, usize)| {
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        start + text[start..].chars().take(column - 1).map(char::len_utf8).sum::<usize>()
    };
    let own = fix.edits().filter(|(place, _)| place.name() == name);
    let mut edits: Vec<_> =
        own.map(|(at, new)| (offset(at.start()), offset(at.end()), new)).collect();
    edits.sort_by_key(|&(start, end, _)| (start, end));
    let (mut changed, mut copied) = (String::new(), 0);
    for (start, end, new) in edits {
        assert!(copied <= start, "the edits of {:?} overlap in {text:?}", fix.title());
        changed = changed + &text[copied..start] + new;
        copied = end;
    }
    changed + &text[copied..]
}

/// The program after the first fix of its first finding with this code.
fn mended(program: &str, code: &str) -> Option<String> {
    let findings = lint(program);
    let fix = findings.iter().find(|finding| finding.code() == code)?.fixes().first()?;
    Some(apply(fix, "p.pl", program))
}

/// Each row is a program with a mistake of this kind, and the program that its fix gives.
fn check(code: &str, rows: &[(&str, &str)]) {
    let faults = rows.iter().filter_map(|&(program, wanted)| {
        let result = mended(program, code);
        let left = Vec::from_iter(
            lint(wanted).iter().filter(|it| it.code() == code).map(|it| it.to_string()),
        );
        (result.as_deref() != Some(wanted) || !left.is_empty())
            .then(|| format!("{program:?} gave {result:?}, and {wanted:?} has {left:?}"))
    });
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn punctuation() {
    check(
        "syntax_error",
        &[
            ("a(1)\na(2).", "a(1).\na(2)."),
            ("  a(1) % one\n  a(2).", "  a(1). % one\n  a(2)."),
            ("a(1).\na(2)\n", "a(1).\na(2).\n"),
            ("a(1)\r\na(2).\r\n", "a(1).\r\na(2).\r\n"),
            ("a(e\u{301}, e\u{301})\na(2).", "a(e\u{301}, e\u{301}).\na(2)."),
            ("a :- nl\nb :- nl.", "a :- nl.\nb :- nl."),
            ("a :- nl,", "a :- nl."),
            ("a :- nl,.", "a :- nl."),
            ("a :-\n    nl\n    nl.", "a :-\n    nl,\n    nl."),
            ("a :- write(1) write(2).", "a :- write(1), write(2)."),
            ("a(X)\n    write(X).", "a(X) :-\n    write(X)."),
            ("a([1,\n2\n3]).", "a([1,\n2,\n3])."),
            ("a(X Y) :- X = Y.", "a(X, Y) :- X = Y."),
            ("a(1, 2,).", "a(1, 2)."),
            ("a(1,, 2).", "a(1, 2)."),
            ("a(1)..\n", "a(1).\n"),
            (":- dynamic a/1\n:- dynamic b/1.", ":- dynamic a/1.\n:- dynamic b/1."),
            ("a :- nl, nl\n:- dynamic b/1.", "a :- nl, nl.\n:- dynamic b/1."),
            ("a :- nl \\+ nl.", "a :- nl, \\+ nl."),
            ("a(1).a(2).", "a(1).\na(2)."),
            ("a :- nl,\nb :- nl.", "a :- nl.\nb :- nl."),
        ],
    );
    check(
        "stray_goals",
        &[("a :-\n    nl /* . */.\n    nl,\n    nl.", "a :-\n    nl /* . */,\n    nl,\n    nl.")],
    );
    check(
        "list_clause",
        &[("[library(lists)].\n[user_guide].", "[library(lists)].\n:- [user_guide].")],
    );
    check("conditional", &[(":- if(true).\na. % last", ":- if(true).\na. % last\n:- endif.\n")]);
}

#[test]
fn necks() {
    check(
        "permission",
        &[
            ("a(X) : write(X).", "a(X) :- write(X)."),
            ("a(X): write(X), nl.", "a(X) :- write(X), nl."),
            ("a(X) : - write(X).", "a(X) :- write(X)."),
            ("a(X) := write(X), nl.", "a(X) :- write(X), nl."),
            ("go : write(hello).", "go :- write(hello)."),
            ("a(X) -> write(X).", "a(X) :- write(X)."),
            ("s -> [a], s.", "s --> [a], s."),
            ("a(1); a(2);\na(3).", "a(1). a(2).\na(3)."),
            ("a(1),\na(2).", "a(1).\na(2)."),
            ("a(1),\na(X) :- X > 1, nl.", "a(1).\na(X) :- X > 1, nl."),
        ],
    );
    check(
        "syntax_error",
        &[("a(X) if write(X).", "a(X) :- write(X)."), ("a(X) <- write(X).", "a(X) :- write(X).")],
    );
}

#[test]
fn brackets() {
    check(
        "syntax_error",
        &[
            ("a(1, 2.", "a(1, 2)."),
            ("a(X :- write(X).", "a(X) :- write(X)."),
            ("a(X) :-\n    write(X,\n    nl.", "a(X) :-\n    write(X),\n    nl."),
            (
                "a(X) :-\n    ( X > 1,\n      nl\n    ; nl.",
                "a(X) :-\n    ( X > 1,\n      nl\n    ; nl).",
            ),
            ("a([1, 2).", "a([1, 2])."),
            ("a([1, 2), 3).", "a([1, 2], 3)."),
            ("a(1)).", "a(1)."),
            ("a([H|T, H, T).", "a([H|T], H, T)."),
            ("a([, 0).", "a([], 0)."),
            ("a (1).", "a(1)."),
            ("a(X) :- X = \\+ nl.", "a(X) :- X = (\\+ nl)."),
        ],
    );
}

#[test]
fn quotes_and_comments() {
    check(
        "syntax_error",
        &[
            ("a('Rome).", "a('Rome')."),
            ("a('Rome).\na('Oslo').", "a('Rome').\na('Oslo')."),
            ("a :- write(\"f(x)), nl.", "a :- write(\"f(x)\"), nl."),
            ("a :- write('hello\").", "a :- write('hello')."),
            ("a :- write('it's here').", "a :- write('it''s here')."),
            ("a(o'neill).", "a('o''neill')."),
            ("a(1, Rome').", "a(1, 'Rome')."),
            ("a :- format(~w (x)~n', [1]).", "a :- format('~w (x)~n', [1])."),
            ("a :- format('~w~n, [1]).", "a :- format('~w~n', [1])."),
            ("a(X) :- X = 'one two.", "a(X) :- X = 'one two'."),
            ("a :- write(‘it’s late’), write(“é b”).", "a :- write('it’s late'), write(\"é b\")."),
            ("a(new york city).", "a('new york city')."),
            ("a(notes.txt).", "a('notes.txt')."),
            (r"a('C:\my\new\work').", r"a('C:\\my\\new\\work')."),
            (r"a('C:\users').", r"a('C:\\users')."),
            (r"a('\q\n').", r"a('\\q\n')."),
            ("# two facts\na(1).", "% two facts\na(1)."),
            ("// two facts\na(1).", "% two facts\na(1)."),
            ("a(1). // the first\na(2).", "a(1). % the first\na(2)."),
            ("/* Two facts,\nand no more.\n\na(1).\n", "/* Two facts,\nand no more. */\n\na(1).\n"),
            ("a(1).\n/* the end\n", "a(1).\n/* the end */\n"),
            ("a :- wri\u{ad}te(1), write\u{200b}(2).", "a :- write(1), write(2)."),
        ],
    );
}

#[test]
fn operators_of_other_languages() {
    let goals = [
        ("X <= 1", "X =< 1"),
        ("X ≥ 1", "X >= 1"),
        ("X => 1", "X >= 1"),
        ("X != 1", "X \\= 1"),
        ("X!=-1", "X \\= -1"),
        ("X !== 1", "X \\== 1"),
        ("X =! 1", "X \\= 1"),
        ("X =!= 1", "X =\\= 1"),
        ("X <> 1", "X \\= 1"),
        ("X > 1 && X < 3", "X > 1, X < 3"),
        ("X > 1 and X < 3", "X > 1, X < 3"),
        ("X < 1 or X > 3", "X < 1 ; X > 3"),
        ("X < 1 || X > 3", "X < 1 ; X > 3"),
        ("not X", "\\+ X"),
        ("X > .5", "X > 0.5"),
        ("1 < 2X", "1 < 2*X"),
        ("Write(X)", "write(X)"),
        ("X(1)", "call(X, 1)"),
        ("if X > 0 then nl else fail", "( X > 0 -> nl ; fail )"),
    ];
    for (wrong, right) in goals {
        check("syntax_error", &[(&format!("a(X) :- {wrong}."), &format!("a(X) :- {right}."))]);
    }
    check(
        "syntax_error",
        &[
            ("a(X) :- 0 =:= X % 2.\nb.", "a(X) :- 0 =:= X mod 2.\nb."),
            ("LIKES(ann, tea).", "likes(ann, tea)."),
            (
                ":- module(m, [a/1]).\n\n% Two.\na(X) :- X #= 2.",
                ":- module(m, [a/1]).\n\n:- use_module(library(clpfd)).\n% Two.\na(X) :- X #= 2.",
            ),
        ],
    );
}

#[test]
fn variables() {
    check(
        "singleton",
        &[
            ("a(Area) :- Aera is 1.", "a(Area) :- Area is 1."),
            ("a(X, Y) :- nl.", "a(_X, _Y) :- nl."),
            ("a(X, _X) :- nl.", "a(_, _X) :- nl."),
            ("likes(Mary, tea).", "likes(mary, tea)."),
            ("first([Head|Tail], Head).", "first([Head|_Tail], Head)."),
        ],
    );
    check(
        "reassignment",
        &[
            ("a(N) :- N > 0, N is N - 1, a(N).", "a(N) :- N > 0, N1 is N - 1, a(N1)."),
            (
                "a(N, N1) :- ( N is N + 1, a(N, N1) ; a(N, 0) ).",
                "a(N, N1) :- ( N2 is N + 1, a(N2, N1) ; a(N, 0) ).",
            ),
        ],
    );
    check(
        "arithmetic",
        &[
            (
                "a(Hours, P) :- P is hours * hours, Hours > 0.",
                "a(Hours, P) :- P is Hours * Hours, Hours > 0.",
            ),
            ("a(X) :- Y =:= X + 1, write(Y).", "a(X) :- Y is X + 1, write(Y)."),
            (
                "a(F) :-\n    F is C * 2, % twice\n    nl,\n    C = 1.",
                "a(F) :-\n    C = 1, % twice\n    F is C * 2,\n    nl.",
            ),
        ],
    );
}

#[test]
fn predicates_and_declarations() {
    check(
        "undefined",
        &[
            (
                "parent(a).\nb :- parnet(a), maplist(parnet, [a]).",
                "parent(a).\nb :- parent(a), maplist(parent, [a]).",
            ),
            ("a :- println(1), println(2).", "a :- writeln(1), writeln(2)."),
            (
                "#!/bin/hornbook\na :- visited(1).",
                "#!/bin/hornbook\n:- dynamic visited/1.\na :- visited(1).",
            ),
            ("a :- +++(1).", ":- dynamic +++ / 1.\na :- +++(1)."),
            ("a(L) :- label(L).", ":- use_module(library(clpfd)).\na(L) :- label(L)."),
            ("s --> [a].\nb(L) :- s(L).", "s --> [a].\nb(L) :- phrase(s, L)."),
            ("s(1) --> [a].\nb(L) :- s(1, L).", "s(1) --> [a].\nb(L) :- phrase(s(1), L)."),
        ],
    );
    check(
        "static",
        &[(
            "b.\n% Stock.\ns(1).\na :- retract(s(_)).",
            "b.\n:- dynamic s/1.\n% Stock.\ns(1).\na :- retract(s(_)).",
        )],
    );
    check(
        "discontiguous",
        &[("a(1).\nb.\na(2).\na(3).", ":- discontiguous a/1.\na(1).\nb.\na(2).\na(3).")],
    );
    check(
        "existence",
        &[
            (":- use_module(library(clpdf)).", ":- use_module(library(clpfd))."),
            (":- use_module(clpfd).", ":- use_module(library(clpfd))."),
        ],
    );
}

#[test]
fn a_clause_can_be_moved_to_the_others() {
    let program = "a(1). % one\nb.\n\na(2) :-\n    b. % two\nc.\n";
    let moved = apply(&lint(program)[0].fixes()[1], "p.pl", program);
    assert_eq!(moved, "a(1). % one\na(2) :-\n    b. % two\nb.\nc.\n");
}

#[test]
fn one_fix_may_change_two_files() {
    let load = |files: [(&str, &str); 2]| {
        let mut session = Session::capturing();
        files.iter().for_each(|(name, text)| session.consult_text(name, text).unwrap());
        session.take_diagnostics()
    };
    let warnings = load([("one", "a(1)."), ("two", "a(2).")]);
    let fix = &warnings[0].fixes()[0];
    assert_eq!(
        load([("one", &apply(fix, "one", "a(1).")), ("two", &apply(fix, "two", "a(2)."))]),
        []
    );
}

/// Whether a query has an answer, and the error or the explanation if it has none.
fn ask(program: &str, query: &str) -> Result<(), Diagnostic> {
    let mut session = Session::capturing();
    session.limit_memory(8 << 20);
    session.consult_text("p.pl", program).unwrap();
    let outcome = session.query(query).next();
    match outcome {
        Some(Ok(_)) => Ok(()),
        Some(Err(hornbook::Error::Exception(error))) => Err(error),
        _ => {
            session.query(&format!("why(({query}))")).for_each(drop);
            Err(session.take_diagnostics().pop().unwrap())
        }
    }
}

#[test]
fn errors_and_explanations_have_fixes_too() {
    for (program, query) in [
        ("n([], 0).\nn([_|T], N) :- n(T, M), N = M + 1.", "n([a], 1)"),
        ("a(X) :- X == 1.", "a(_)"),
        ("a(X) :- X + 1 is 2.", "a(1)"),
        ("a(X) :- X is tom.", "a(_)"),
        ("a :- write('Total: ', 3).", "a"),
        ("a :- format('~w ~w', 1, 2).", "a"),
        ("dish(main).\na :- dish(mian).", "a"),
        ("s(1).\na :- assertz(s(2)).", "a"),
        ("parent(a).\nb :- parnet(a).", "b"),
        ("r(A, C) :- r(A, B), l(B, C).\nr(A, B) :- l(A, B).\nl(a, b).", "r(a, _)"),
    ] {
        let message = ask(program, query).unwrap_err();
        let fix = message.fixes().first().unwrap_or_else(|| panic!("{program}: {message:?}"));
        let mended = apply(fix, "p.pl", program);
        assert_eq!(ask(&mended, query).map_err(|left| left.to_string()), Ok(()), "{mended}");
    }
}

#[test]
fn a_query_is_not_given_a_declaration() {
    for query in ["X #= 1", "label([])", "visited(1)"] {
        assert_eq!(ask("", query).unwrap_err().fixes(), [], "{query}");
    }
}

#[test]
fn only_a_clause_that_was_lost_excuses_an_undefined_predicate() {
    let undefined = |program| lint(program).iter().filter(|it| it.code() == "undefined").count();
    assert_eq!(undefined("a :- b(1).\nb(X :- nl."), 0);
    assert_eq!(undefined("a :- b, c.\nd('open).\nb.\n'c' :- nl."), 0);
    assert_eq!(undefined(":- consult(no_such_file).\na :- b."), 0);
    assert_eq!(undefined("a :- b.\nbig(1).\nc(."), 1);
    assert_eq!(undefined("a :- b.\nc :-\n    b\n    b."), 1);
}

/// Takes one closing mark at a time out of real programs. Most can be told from the layout.
#[test]
fn a_mark_that_is_taken_out_is_put_back() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden/programs");
    let (mut tried, mut restored) = (0, 0);
    for name in ["family", "sorting", "crossing", "hanoi", "trees", "english", "tictactoe"] {
        let program = std::fs::read_to_string(folder.join(name).with_extension("pl")).unwrap();
        let is_mark = |&(kind, span): &(Highlight, hornbook::source::Span)| match kind {
            Highlight::Bracket => matches!(&program[span.range()], ")" | "]"),
            Highlight::Punctuation => program[span.end as usize..].starts_with('\n'),
            kind => kind == Highlight::Quoted,
        };
        for (_, span) in highlight(&program).filter(is_mark).step_by(5) {
            let mut damaged = program.clone();
            damaged.remove(span.end as usize - 1);
            let has_error = |text: &str| lint(text).iter().any(|it| it.code() == "syntax_error");
            let Some(result) = mended(&damaged, "syntax_error") else {
                assert!(!has_error(&damaged), "no fix in {name} at {span:?}");
                continue;
            };
            assert!(result == program || !has_error(&result), "{name} at {span:?} gave\n{result}");
            (tried, restored) = (tried + 1, restored + usize::from(result == program));
        }
    }
    assert!(tried > 100 && restored * 10 > tried * 6, "{restored} of {tried}");
}

proptest::proptest! {
    #![proptest_config(proptest::prelude::ProptestConfig {
        cases: 1500,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn every_fix_of_any_text_changes_it(
        text in r#"(a|X|1|f\(|if|:-|=>|/\*|\. |é|‘|[-'"\\()\[\],|;:=!. \n%#]){0,14}"#
    ) {
        for fix in lint(&text).iter().flat_map(Diagnostic::fixes) {
            proptest::prop_assert_ne!(&apply(fix, "p.pl", &text), &text, "{}", fix.title());
        }
    }
}
