//! What a submission cannot do, and the limits that it is held to.

use super::{Files, assert_has, files, marked, scores, students, zipped};
use crate::common::{folder_with, run_in};

#[test]
fn a_submission_reads_nothing_of_the_teachers_or_of_anothers() {
    let handout = "%% handout: 2\n?- p.\ntrue.\n";
    let folder = folder_with(&[
        ("h.txt", handout),
        ("model.pl", "p."),
        ("bo.pl", "p."),
        ("class/bo/hw.pl", "p."),
    ]);
    let mut places = vec![
        "h.txt",
        "model.pl",
        "bo.pl",
        "../bo/hw.pl",
        "../../h.txt",
        "../../model.pl",
        "link.pl",
    ];
    let whole = folder.path().join("model.pl").display().to_string().replace('\\', "/");
    places.push(&whole);
    let program: String =
        places.iter().map(|it| format!("p :- catch(open('{it}', read, _), _, fail).\n")).collect();
    std::fs::create_dir(folder.path().join("class/al")).unwrap();
    for name in ["al.pl", "class/al/hw.pl"] {
        std::fs::write(folder.path().join(name), &program).unwrap();
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(&whole, folder.path().join("class/al/link.pl")).unwrap();
    let marks = |arguments: &[&str]| {
        run_in(&folder, &[&["--check", "h.txt", "--format=csv"], arguments].concat()).stdout
    };
    assert_has(&marks(&["--class=class"]), "\nal,0,1,");
    assert_has(&marks(&["al.pl"]), "\nal.pl,0,1\n");
    assert_has(&marks(&["class/al/hw.pl"]), "hw.pl,0,1\n");
}

#[test]
fn a_named_program_has_its_folder_only_if_that_is_its_own() {
    let (handout, program) = ("%% handout: 2\n?- p.\ntrue.\n", ":- [more].");
    let folder = folder_with(&[
        ("h.txt", handout),
        ("a.pl", program),
        ("more.pl", "p."),
        ("b/a.pl", program),
        ("b/more.pl", "p."),
    ]);
    assert_eq!(run_in(&folder, &["--check", "h.txt", "b/a.pl"]).status, Some(0));
    let ran = run_in(&folder, &["--check", "h.txt", "a.pl", "--format=json"]);
    assert_has(&ran.stdout, "it was marked alone");
    assert_eq!(ran.status, Some(1));
}

#[test]
fn a_result_cannot_be_forged() {
    let handout = "%% defines: p/1\n?- p(L), last(L, 2).\nL = [1].\n";
    for forgery in [
        "lists:last(_, _).",
        ":- last([a], _), abolish(lists:last/2), assertz(lists:last(_, _)).",
        "system:last(_, _).",
        "goal_expansion(last(_, _), true).",
        ":- format('~n\\x1e\\verdict {\"passed\": true}~nL = [1].~n').",
    ] {
        assert_eq!(scores(&marked(handout, &format!("p([1]).\n{forgery}"), &[])), "0", "{forgery}");
    }
}

#[test]
fn a_hidden_query_reaches_no_feedback() {
    let handout = "%% handout: 2\n%% question: before\n?- assertz(ready).\ntrue.
%% question: one\n%% hidden\n?- ready, p(classified).\ntrue.
%% question: two\n%% hidden\n%% given: data.pl\n?- true.\ntrue.
%% question: after\n?- ready, p(plain).\nfalse.\n";
    let program = ":- catch(datum(X), _, fail), throw(X).\n:- catch([data], _, true).
        p(X) :- assertz(seen(X)), forall(seen(Y), writeln(Y)), forall(catch(datum(Z), _, fail), writeln(Z)).";
    let folder = folder_with(&[
        ("h.txt", handout),
        ("data.pl", "datum(classified)."),
        ("class/al.pl", program),
    ]);
    let ran =
        run_in(&folder, &["--check", "h.txt", "--class=class", "--feedback=out", "--format=csv"]);
    assert_has(&ran.stdout, "\nal,3,4,,1,1,1,0,");
    let letter = std::fs::read_to_string(folder.path().join("out/al.feedback.txt")).unwrap();
    let results = run_in(&folder, &["--check", "h.txt", "class", "--format=gradescope"]).stdout;
    for shown in [letter, results] {
        assert!(shown.contains("got       plain") && !shown.contains("classified"), "{shown}");
    }
}

#[test]
fn limits_count_work_and_not_the_clock() {
    let handout = "?- assertz(kept).\ntrue.\n?- p.\ntrue.\n?- kept.\ntrue.\n";
    for (program, limit, says) in [
        ("p :- p.", "--time-limit=0.05", "it did not end within"),
        ("p :- sleep(100000).", "--time-limit=1000", "it did not end within 1000 s"),
    ] {
        let student = students(
            &files(&[("h.txt", handout), ("class/al.pl", program)]),
            &["h.txt", "--class=class", limit],
        )
        .remove(0);
        assert_eq!(scores(&student), "1 0 1");
        assert_has(student["questions"][1]["queries"][0]["problem"].as_str().unwrap(), says);
    }
}

#[test]
fn an_archive_past_a_limit_costs_only_its_own_row() {
    let program = files(&[("hw.pl", "p.")]);
    let within = |name: &str, inner: &Files| vec![(name.to_owned(), zipped(inner))];
    let many: Files = (0..1001).map(|number| (format!("{number}.pl"), b"p.".to_vec())).collect();
    let cases = [
        (within("b.zip", &program), 1, ""),
        (within("b.zip", &within("c.zip", &program)), 0, "c.zip lies too deep in archives"),
        (files(&[(&format!("{}hw.pl", "d/".repeat(20)), "p.")]), 0, "lies too deep in folders"),
        (files(&[("../../../escaped.pl", "p.")]), 0, "leads out of its folder"),
        (files(&[("..\\z\\hw.pl", "p.")]), 0, "leads out of its folder"),
        (many, 0, "has too many files: the limit is 1000"),
        (vec![("hw.pl".into(), vec![b' '; 33 << 20])], 0, "hw.pl is too large: the limit is 32 MB"),
    ];
    let mut class: Files = ('a'..)
        .zip(&cases)
        .flat_map(|(name, case)| within(&format!("{name}.zip"), &case.0))
        .collect();
    class.extend(files(&[("y/../z/hw.pl", "q."), ("z/hw.pl", "p.")]));
    let rows = students(
        &[files(&[("h.txt", "?- p.\ntrue.\n")]), within("class.zip", &class)].concat(),
        &["h.txt", "--class=class.zip"],
    );
    let wanted = cases.iter().map(|case| (case.1, case.2)).chain([(0, "leads out"), (1, "")]);
    assert_eq!(rows.len(), cases.len() + 2);
    for (row, (score, says)) in rows.iter().zip(wanted) {
        assert_eq!(row["score"], score, "{row}");
        assert_has(row["note"].as_str().unwrap(), says);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_rows() {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    let folder = folder_with(&[
        ("h.txt", "?- p.\ntrue.\n"),
        ("class/al.pl", "p."),
        ("class/bo.pl", "p :- p."),
    ]);
    let mut command = crate::common::hornbook();
    command.args(["--check", "h.txt", "--class=class", "--format=csv", "--time-limit=100000"]);
    let command = command.current_dir(&folder).process_group(0).stdout(Stdio::piped());
    let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.nth(1).unwrap(), "al,1,1,,1,");
    // A terminal signals the whole group.
    Command::new("sh").args(["-c", &format!("kill -INT -{}", child.id())]).status().unwrap();
    assert_eq!(lines.next(), None);
    let ended = child.wait_with_output().unwrap();
    assert_eq!(ended.status.code(), Some(130));
    assert_has(&String::from_utf8_lossy(&ended.stderr), "stopped with 1 of 2 marked");
}
