//! The scripts in `examples/marking/`, run as their services run them.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

use crate::common::{folder_with, run_in, run_with_input};

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/marking");
const HORNBOOK: &str = env!("CARGO_BIN_EXE_hornbook");

fn model() -> String {
    std::fs::read_to_string(Path::new(EXAMPLES).join("model.pl")).unwrap()
}

fn run(folder: impl AsRef<Path>, script: &str, arguments: &[&str]) {
    let ran = run_with_input(
        Command::new(script).args(arguments).env("HORNBOOK", HORNBOOK).current_dir(folder),
        "",
    );
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
}

#[test]
fn the_gradescope_bundle_writes_results() {
    for (program, score) in [(model(), 10), ("route(".to_owned(), 0)] {
        let folder = folder_with(&[("submission/hw.pl", program)]);
        run(
            &folder,
            &format!("{EXAMPLES}/gradescope/prepare"),
            &[&format!("{EXAMPLES}/handout.txt"), "source"],
        );
        run(folder.path().join("source"), "sh", &["setup.sh"]);
        run(&folder, "sh", &["source/run_autograder"]);
        let results = std::fs::read(folder.path().join("results/results.json")).unwrap();
        assert_eq!(serde_json::from_slice::<serde_json::Value>(&results).unwrap()["score"], score);
    }
}

#[test]
fn the_classroom_template_has_only_the_student_copy() {
    let folder = folder_with(&[("template/hw.pl", model())]);
    run(
        &folder,
        &format!("{EXAMPLES}/classroom/prepare"),
        &[&format!("{EXAMPLES}/handout.txt"), "template"],
    );
    let template = folder.path().join("template");
    let mut names = Vec::from_iter(template.read_dir().unwrap().map(|it| it.unwrap().file_name()));
    names.sort();
    assert_eq!(names, [".github", "handout.txt", "hw.pl", "roads.pl"]);
    assert!(!std::fs::read_to_string(template.join("handout.txt")).unwrap().contains("hidden"));
    let workflow = std::fs::read_to_string(template.join(".github/workflows/check.yml")).unwrap();
    let step =
        workflow.lines().find_map(|line| line.trim().strip_prefix("run: hornbook ")).unwrap();
    assert_eq!(run_in(template, &Vec::from_iter(step.split(' '))).status, Some(0));
}
