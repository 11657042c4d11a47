//! One class, downloaded in each layout.

use super::{Files, assert_has, files, students, zipped};
use crate::common::{folder_with, run_in};

const HANDOUT: &str = "%% handout: 2
%% question: double
%% points: 3
?- double(2, X).
X = 4.
?- double(0, X).
X = 0.
%% question: half
?- half(8, X).
X = 4.
";
const DOUBLE: &str = "double(X, Y) :- Y is 2 * X.\n";
const HALF: &str = "half(X, Y) :- Y is X // 2.\n";
const WRONG_DOUBLE: &str = "double(X, Y) :- Y is X + 2.\n";

/// Each student's name, files, score and a part of their note.
fn class() -> Vec<(&'static str, Files, f64, &'static str)> {
    let both = &format!("{DOUBLE}{HALF}");
    let consulting = &format!(":- consult(helpers).\n:- assertz(once_only).\n{DOUBLE}");
    let packed = files(&[
        ("hw/main.pl", consulting),
        ("hw/helpers.pl", HALF),
        ("__MACOSX/hw/._main.pl", "\0\0\0\0"),
    ]);
    let archive = |bytes| vec![("work.zip".to_owned(), bytes)];
    vec![
        ("ann", files(&[("hw.pl", both)]), 4.0, ""),
        (
            "ben",
            files(&[("z_main.pl", consulting), ("helpers.pl", HALF), ("notes.pdf", "%PDF-1.4")]),
            4.0,
            "",
        ),
        (
            "cyd",
            files(&[("a.pl", both), ("b.pl", WRONG_DOUBLE)]),
            2.5,
            "b.pl won over a.pl for double/2",
        ),
        ("dee", files(&[("HW.pl.txt", consulting), ("helpers.PL.TXT", HALF)]), 4.0, ""),
        ("eve", archive(zipped(&packed)), 4.0, ""),
        (
            "fay",
            files(&[("hw.pdf", "%PDF-1.7 ...")]),
            0.0,
            "nothing to load: hw.pdf is a PDF document",
        ),
        ("gus", archive(zipped(&packed)[..90].to_vec()), 0.0, "work.zip is damaged"),
        ("hal", files(&[("hw.pl", " \n")]), 0.0, "hw.pl is empty"),
        (
            "ida",
            files(&[("hw.pl", &format!("{DOUBLE}half(X, Y) :- Y is (X."))]),
            3.0,
            "loading: hw.pl:2:",
        ),
        ("jon", files(&[("answers.txt", both)]), 4.0, ""),
        (
            "kim",
            files(&[
                ("a.pl", &format!(":- [b].\n{DOUBLE}")),
                ("b.pl", &format!(":- [a].\n{HALF}")),
            ]),
            4.0,
            "",
        ),
        ("zoë", files(&[("hw.pl", "%PDF-1.4")]), 0.0, "hw.pl is a PDF document"),
    ]
}

/// A file's path in a download, from the student's name and id and the file's number and name.
type Layout = fn(&str, usize, usize, &str) -> String;

const LAYOUTS: [(Layout, bool); 6] = [
    (|name, id, _, file| format!("{name}_{id}_assignsubmission_file/{file}"), true),
    (|name, id, _, file| format!("{name}_{id}_assignsubmission_file_/{file}"), true),
    (|name, id, _, file| format!("{name}_{id}_assignsubmission_file_{file}"), true),
    (|name, id, number, file| format!("{name}_{id}_{id}{number}_{file}"), true),
    (|name, id, number, file| format!("{name}_LATE_{id}_{id}{number}_{file}"), true),
    (|name, _, _, file| format!("{name}/{file}"), false),
];

#[test]
fn each_layout_gives_the_same_marks_as_a_folder_or_a_zip() {
    for (index, (layout, has_ids)) in LAYOUTS.into_iter().enumerate() {
        for (is_zip, outer) in [(index % 2 == 0, ""), (index % 2 == 1, "Homework 1/")] {
            let mut download = files(&[(".DS_Store", "x"), ("__MACOSX/._ann", "x")]);
            for (id, (name, own, ..)) in (101..).zip(class()) {
                let placed = |(number, (file, bytes)): (usize, (String, _))| {
                    (format!("{outer}{}", layout(name, id, number, &file)), bytes)
                };
                download.extend(own.into_iter().enumerate().map(placed));
            }
            let mut all = files(&[("h.txt", HANDOUT)]);
            match is_zip {
                true => all.push(("class".into(), zipped(&download))),
                false => all.extend(
                    download.iter().map(|(name, it)| (format!("class/{name}"), it.clone())),
                ),
            }
            let rows = students(&all, &["h.txt", "--class", "class"]);
            assert_eq!(rows.len(), class().len(), "{}", download[2].0);
            for ((id, (name, _, score, note)), row) in (101..).zip(class()).zip(rows) {
                assert_eq!(
                    (row["student"].as_str(), row["score"].as_f64()),
                    (Some(name), Some(score)),
                    "{row}"
                );
                assert_eq!(row["id"], if has_ids { id.to_string() } else { String::new() });
                let said = row["note"].as_str().unwrap().trim_start_matches("handed in late");
                assert!(said.contains(note) && said.is_empty() == note.is_empty(), "{row}");
            }
        }
    }
}

/// Each row as `student id score`.
fn rows(download: &[(&str, &str)]) -> Vec<String> {
    let all = [files(&[("h.txt", HANDOUT)]), vec![("class.zip".into(), zipped(&files(download)))]]
        .concat();
    let row = |it: serde_json::Value| {
        format!("{} {} {}", it["student"], it["id"], it["score"]).replace('"', "")
    };
    students(&all, &["h.txt", "--class=class.zip"]).into_iter().map(row).collect()
}

#[test]
fn namesakes_stay_apart_and_nobody_is_dropped() {
    let moodle = [
        ("Sam Lee_7_assignsubmission_file/hw.pl", DOUBLE),
        ("Sam Lee_12_assignsubmission_file/hw.pl", HALF),
        ("Sam Lee_12_assignsubmission_onlinetext/onlinetext.html", "<p>Sorry</p>"),
        ("Tam_Ode_13_assignsubmission_file/.DS_Store", ""),
    ];
    assert_eq!(rows(&moodle), ["Sam Lee 7 3", "Sam Lee 12 1", "Tam_Ode 13 0"]);
    let canvas = [
        ("leesam_101_501_hw.pl", DOUBLE),
        ("leesam_102_502_2_lists.pl", HALF),
        ("odetam_103_text.html", "<p>Sorry</p>"),
        ("team_7_104_503_hw.pl", HALF),
    ];
    assert_eq!(rows(&canvas), ["leesam 101 3", "leesam 102 1", "odetam 103 0", "team_7 104 1"]);
    let by_hand =
        [("ann.pl", DOUBLE), ("ann.pdf", "%PDF-1.4"), ("Ann/hw.pl", HALF), ("bo.pl.txt", HALF)];
    assert_eq!(rows(&by_hand), ["Ann  1", "ann.pdf  0", "ann.pl  3", "bo  1"]);
    let like_canvas =
        [("cs_101_2030_a.pl", DOUBLE), ("cs_101_2030_b.pl", HALF), ("cs_101_2030_c.pl", HALF)];
    assert_eq!(rows(&like_canvas).len(), 3);
}

#[test]
fn a_folder_around_the_class_is_told_from_a_class_of_one() {
    assert_eq!(
        rows(&[("hw/ann.pl", DOUBLE), ("hw/bo.pl", HALF), ("read me.txt", "")]),
        ["ann  3", "bo  1", "read me  0"]
    );
    assert_eq!(rows(&[("ann/hw.pl", DOUBLE)]), ["ann  3"]);
    assert_eq!(
        rows(&[("ann/hw.pl", &format!(":- [more].\n{DOUBLE}")), ("ann/more.pl", HALF)]),
        ["ann  4"]
    );
    assert_eq!(rows(&[("a/b/Bo_1_assignsubmission_file/hw.pl", HALF)]), ["Bo 1 1"]);
}

#[test]
fn the_latest_upload_counts_under_its_own_name() {
    let (both, main) = (&format!("{DOUBLE}{HALF}"), &format!(":- consult(more).\n{DOUBLE}"));
    let canvas = [
        // The older one's half/2 must not count.
        ("ann_101_900_hw.pl", &**both),
        ("ann_101_1000_hw-1.pl", DOUBLE),
        ("ben_102_1_hw-1.pl", both),
        ("ben_102_2_hw-2.pl", WRONG_DOUBLE),
        ("cyd_103_3_hw.pl", main),
        ("cyd_103_4_more-3.pl", HALF),
        ("dee_104_5_part-1.pl", DOUBLE),
        ("dee_104_6_part-2.pl", HALF),
        ("eve_105_7_hw.pl", &main.replace("more", "'part-1'")),
        ("eve_105_8_part-1.pl", HALF),
    ];
    assert_eq!(rows(&canvas), ["ann 101 3", "ben 102 1.5", "cyd 103 4", "dee 104 4", "eve 105 4"]);
}

#[test]
fn a_class_that_cannot_be_read_is_named() {
    let folder = folder_with(&[("h.txt", HANDOUT), ("broken.zip", "PK"), ("empty/.keep", "")]);
    for (class, says) in
        [("broken.zip", "is damaged"), ("empty", "has nobody's work"), ("gone", "cannot be read")]
    {
        let ran = run_in(&folder, &["--check", "h.txt", "--class", class]);
        assert_has(&ran.stderr, &format!("{class} {says}"));
        assert_eq!((&*ran.stdout, ran.status), ("", Some(2)));
    }
}
