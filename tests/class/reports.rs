//! The gradebook, the feedback and Gradescope's results.

use serde_json::{Value, json};

#[cfg(unix)]
use super::assert_has;
use crate::common::{folder_with, run_in};

const CLASS: [(&str, &str); 5] = [
    (
        "h.txt",
        "%% handout: 2\n%% question: =first\n?- p(X).\nX = 1.\n?- p(0).\nfalse.
%% question: second\n%% hidden\n%% points: 0.5\n?- q(classified).\ntrue.\n",
    ),
    ("class/=1+1, \"Al\"_7_assignsubmission_file/hw.pl", "p(2). q(X) :- throw(X)."),
    ("class/Bo_8_assignsubmission_file/hw.pl", ":- [more]. p(1)."),
    ("class/Bo_8_assignsubmission_file/more.pl", "q(_)."),
    ("class/Bo_9_assignsubmission_file/hw.pdf", "%PDF-1.4"),
];

#[cfg(unix)]
#[test]
fn the_gradebook_has_a_column_for_each_question_and_only_text() {
    let ran = run_in(folder_with(&CLASS), &["--check", "h.txt", "--class=class", "--format=csv"]);
    let wanted = "student,score,out_of,id,'=first,second,note
\"'=1+1, \"\"Al\"\"\",1,2.5,7,1,0,
Bo,2.5,2.5,8,2,0.5,
Bo,0,2.5,9,0,0,nothing to load: hw.pdf is a PDF document
";
    assert_eq!((&*ran.stdout, &*ran.stderr, ran.status), (wanted, "", Some(1)));
}

#[cfg(unix)]
#[test]
fn feedback_has_each_visible_difference_and_the_table_counts_the_passes() {
    let folder = folder_with(&CLASS);
    let table = run_in(&folder, &["--check", "h.txt", "--class=class", "--feedback=out"]).stdout;
    assert_has(&table, "│ second (hidden) ┆    0.5 ┆ 1 of 3 │\n└");
    let letter = |name| {
        std::fs::read_to_string(folder.path().join(format!("out/{name}.feedback.txt"))).unwrap()
    };
    let wanted = "=1+1, \"Al\": 1 of 2.5

=first: 1 of 2

  query     p(X).
  expected  X = 1.
  got       X = 2.

second (hidden): 0 of 0.5
";
    assert_eq!(letter("1_1___Al__7"), wanted);
    assert_has(&letter("Bo_8"), "Bo: 2.5 of 2.5\n");
    assert_has(&letter("Bo_9"), "Note: nothing to load: hw.pdf is a PDF document\n");
}

#[test]
fn gradescope_takes_all_the_files_for_one_submission() {
    let files = [CLASS[0], ("in/a.pl", "p(2)."), ("in/b.pl", "q(X) :- throw(X).")];
    let wanted = json!({ "score": 1, "output": "", "tests": [
        { "name": "=first", "score": 1, "max_score": 2, "visibility": "visible",
          "output": "  query     p(X).\n  expected  X = 1.\n  got       X = 2.\n" },
        { "name": "second", "score": 0, "max_score": 0.5, "visibility": "after_published", "output": "" },
    ]});
    for submission in [&["in"][..], &["in/a.pl", "in/b.pl"], &["--class=in"], &["in/a.pl"]] {
        let ran = run_in(
            folder_with(&files),
            &[&["--check", "h.txt", "--format=gradescope"], submission].concat(),
        );
        assert_eq!(serde_json::from_str::<Value>(&ran.stdout).expect(&ran.stderr), wanted);
    }
}
