//! `why/1` runs the program again, and that changes nothing, whatever the program calls.

use crate::common::{hornbook, run_with_input};
use crate::robustness::wrong_arguments::predicates;

const DRIVER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/robustness/harmless_why.pl");

fn folder_with_notes() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("notes/empty")).unwrap();
    std::fs::write(folder.path().join("notes/a.pl"), "loaded(1).\nloaded(2).\n").unwrap();
    folder
}

#[test]
fn folders_are_left_alone() {
    for goal in [
        "delete_directory_and_contents(notes)",
        "delete_directory_contents(notes)",
        "make_directory_path('notes/new/deep')",
        "copy_directory(notes, 'notes/empty')",
    ] {
        let folder = folder_with_notes();
        std::fs::write(folder.path().join("p.pl"), format!("p :- {goal}, fail.")).unwrap();
        let ran = run_with_input(hornbook().current_dir(&folder).arg("p.pl"), "why(p).");
        assert!(ran.stderr.contains("cannot be run again"), "{goal}: {}", ran.stderr);
        assert!(ran.stderr.contains("p.pl:1:6"), "{goal}: {}", ran.stderr);
        let count = |name| folder.path().join(name).read_dir().unwrap().count();
        assert_eq!([count("notes"), count("notes/empty")], [2, 0], "{goal}");
    }
}

#[test]
fn a_dry_run_ends_wherever_a_limit_runs_out() {
    let goal = "forall(between(1, 300, N), \
        (call_with_inference_limit(why(fail), N, _), assertz(done(N))))";
    let ran = run_with_input(hornbook().args(["-g", goal, "-t", "halt"]), "");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
}

#[test]
fn no_predicate_leaves_a_trace() {
    let all = predicates();
    let mut imports: Vec<_> = all.iter().map(|it| format!(":- {}.\n", it.import)).collect();
    imports.dedup();
    let facts = all.iter().map(|it| {
        format!("documented({:?}, {}).\n", it.name.replace("\\|", "|"), it.parameters.len())
    });
    let folder = folder_with_notes();
    let text: String = imports.into_iter().chain(facts).collect();
    std::fs::write(folder.path().join("all.pl"), text).unwrap();
    let arguments = [DRIVER, "all.pl", "-g", "sweep", "-t", "halt"];
    let ran = run_with_input(hornbook().current_dir(&folder).args(arguments), "unread.\n");
    assert_eq!((ran.status, &*ran.stdout, &*ran.stderr), (Some(0), "unread", ""));
}
