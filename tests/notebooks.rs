//! SWISH notebooks.

use crate::common::{Ran, run_among};

fn run(cells: &[(&str, &str)], more: &[&str]) -> Ran {
    let cell =
        |(start, text): &(&str, &str)| format!("<div class=\"nb-cell {start}>\n{text}\n</div>\n");
    let html =
        format!("<div class=\"notebook\">\n{}</div>\n", cells.iter().map(cell).collect::<String>());
    run_among(&[("book.swinb", &html)], &[&["book.swinb"], more].concat(), "")
}

const PROGRAM: &str = "program\"";
const QUERY: &str = "query\"";

#[test]
fn a_query_sees_the_nearest_program_and_the_background() {
    let ran = run(
        &[
            ("markdown\"", "# Less &amp; more"),
            (PROGRAM, "p(first). only_here. :- writeln(loading)."),
            (QUERY, "p(X), assertz(left_over)."),
            (PROGRAM, "p(X) :- 1 &lt; 2, shared(X)."),
            (
                "query\" data-tabled=\"true\"",
                "p(X), \\+ current_predicate(only_here/0), \\+ current_predicate(left_over/0)",
            ),
            ("html\"", "<div>Seen<script>if (a < b) hidden();</script></div> too"),
            ("program\" data-background=\"true\"", "shared(&quot;below&quot;)."),
        ],
        &[],
    );
    let expected = "# Less & more\n\nloading\n?- p(X), assertz(left_over).\nX = first.\n\n\
        ?- p(X), \\+ current_predicate(only_here/0), \\+ current_predicate(left_over/0)\n\
        ┌─────────┐\n│ X       │\n╞═════════╡\n│ \"below\" │\n└─────────┘\n\nSeen too\n\n";
    assert_eq!((&*ran.stdout, &*ran.stderr, ran.status), (expected, "", Some(0)));
}

#[test]
fn a_query_shows_twenty_answers_or_the_limit() {
    let count = |more| run(&[(QUERY, "between(1, inf, X).")], more).stdout.matches("X = ").count();
    assert_eq!([count(&[]), count(&["--limit", "3"])], [20, 3]);
}

#[test]
fn a_cell_with_an_error_is_reported_once_and_the_rest_still_run() {
    let ran = run(
        &[
            ("program\" name=\"p1\"", "good.\nbad(."),
            (QUERY, "nowhere."),
            (QUERY, "a b"),
            (QUERY, "halt."),
            (QUERY, "good."),
        ],
        &[],
    );
    assert!(ran.stdout.ends_with("?- good.\ntrue.\n\n"), "{}", ran.stdout);
    assert!(
        ran.stderr.matches("Error:").count() == 3 && ran.stderr.contains("book.swinb#p1:2:"),
        "{}",
        ran.stderr
    );
    assert_eq!(ran.status, Some(2));
}

#[test]
fn a_file_that_is_no_notebook_is_refused_with_the_reason() {
    for (text, reason) in [
        ("", "empty"),
        ("p(1).", "no <div class=\"notebook\">"),
        ("<div class=notebook></div>", "no cells"),
    ] {
        let ran = run_among(&[("book.swinb", text)], &["book.swinb"], "");
        assert!(
            ran.stderr.contains("not a SWISH notebook") && ran.stderr.contains(reason),
            "{}",
            ran.stderr
        );
        assert_eq!(ran.status, Some(1));
    }
}

#[test]
fn the_cells_of_a_program_are_one_text() {
    let background = "program\" data-background=\"true\"";
    let ran = run(
        &[
            (background, "p(1). :- writeln(once)."),
            (QUERY, "findall(X, p(X), L), projection([L])."),
            (background, "q. p(2)."),
            (&format!("{background} data-below=\"true\""), "p(3)."),
            (PROGRAM, "p(4)."),
            (QUERY, "findall(_X, p(_X), L), _Hidden = 1."),
            (QUERY, "projection([B, A]), A = 1, B = 2, C = 3."),
        ],
        &[],
    );
    let answers: Vec<_> =
        ran.stdout.lines().filter(|it| !it.is_empty() && !it.starts_with("?-")).collect();
    assert_eq!(answers, ["once", "L = [1, 2].", "L = [1, 2, 3, 4].", "B = 2,", "A = 1."]);
    assert_eq!((&*ran.stderr, ran.status), ("", Some(0)));
}

#[test]
fn a_plain_file_may_ask_for_a_rendering() {
    let arguments = ["a.pl", "--on-warning=status", "--on-error=status", "--query", "_X = 1"];
    let ran = run_among(&[("a.pl", ":- use_rendering(chess).")], &arguments, "");
    assert_eq!((&*ran.stdout, ran.status), ("_X = 1.\n", Some(0)));
    assert!(ran.stderr.starts_with("% use_rendering(chess) has no effect"), "{}", ran.stderr);
}
