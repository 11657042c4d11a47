//! SWISH notebooks.

mod common;

use common::{Ran, run_among};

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
