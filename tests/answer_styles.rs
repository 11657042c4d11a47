//! Answers as a table, as CSV and as JSON.

use crate::common::run_among;

fn shown(style: &str, query: &str) -> String {
    run_among(&[], &["-g", "use_module(library(clpfd))", "--format", style, "--query", query], "")
        .stdout
}

#[test]
fn a_table_has_a_column_for_each_variable_and_one_for_constraints() {
    let expected = "\
┌─────┬───┬─────────────┐
│ Z   ┆ A ┆ constraints │
╞═════╪═══╪═════════════╡
│ 'B' ┆ 1 ┆             │
│ c   ┆ A ┆ A in 1..3   │
└─────┴───┴─────────────┘
";
    assert_eq!(shown("table", "Z = 'B', A = 1 ; Z = c, A in 1..3"), expected);
    assert_eq!([shown("table", "true"), shown("table", "X = 1, X = 2")], ["true.\n", "false.\n"]);
}

#[test]
fn a_flag_chooses_the_style_at_the_prompt() {
    let ran = run_among(
        &[],
        &["--limit", "2"],
        "set_prolog_flag(answer_style, table).\nbetween(1, inf, N).\n",
    );
    assert_eq!(
        ran.stdout,
        "true.\n\n┌───┐\n│ N │\n╞═══╡\n│ 1 │\n│ 2 │\n└───┘\n% There may be more.\n\n"
    );
}

#[test]
fn json_keeps_numbers_lists_and_text_apart() {
    let query = r#"A = -1.5, B is 2^70, C = [1, [], ['[', "a\"b\n"], [x|_]], D = f('X', Y), E is inf, F = '7'"#;
    let expected = r#"{"A":-1.5,"B":1180591620717411303424,"C":[1,[],["[","a\"b\n"],"[x|_]"],"D":"f('X', Y)","Y":"Y","E":"1.0Inf","F":"7"}"#;
    assert_eq!(shown("json", query), format!("{expected}\n"));
    assert_eq!(
        shown("json", "X = a ; X #> 2"),
        "{\"X\":\"a\"}\n{\"X\":\"X\",\"constraints\":[\"X in 3..sup\"]}\n"
    );
    assert_eq!(
        [shown("json", "true"), shown("json", "fail"), shown("json", "X = [X]")],
        ["{}\n", "", "{\"X\":\"[X]\"}\n"]
    );
}

#[test]
fn csv_quotes_its_fields_and_disarms_formulas() {
    let query = r#"member(X, ['a, "b"', -3, '=1+1', "@x", -a, '-3', 'two\nlines']), Y = y"#;
    assert_eq!(
        shown("csv", query),
        "X,Y\n\"a, \"\"b\"\"\",y\n-3,y\n'=1+1,y\n'@x,y\n'-a,y\n'-3,y\n\"two\nlines\",y\n"
    );
    assert_eq!(shown("csv", "X = 1, fail"), "X\n");
}

#[test]
fn a_programs_own_output_stays_out_of_the_rows() {
    let ran = run_among(
        &[],
        &["--format=json", "--query", "member(X, [1, 2, a]), write(noise), Y is X"],
        "",
    );
    assert_eq!((&*ran.stdout, ran.status), ("{\"X\":1,\"Y\":1}\n{\"X\":2,\"Y\":2}\n", Some(2)));
    assert_eq!(
        ran.stderr.matches("noise").count(),
        4,
        "three times written, and once in the error's source line"
    );
}
