//! Marking made-up classes against marks that were worked out beforehand.

mod examples;
mod handouts;
mod layouts;
mod recording;
mod reports;
mod safety;

use std::io::{Cursor, Write};

use serde_json::Value;

use crate::common::{folder_with, run_in};

type Files = Vec<(String, Vec<u8>)>;

fn files(list: &[(&str, &str)]) -> Files {
    list.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect()
}

fn zipped(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The students of `--format json`.
fn students(files: &[(String, Vec<u8>)], arguments: &[&str]) -> Vec<Value> {
    let ran = run_in(folder_with(files), &[&["--check"], arguments, &["--format=json"]].concat());
    let report: Value = serde_json::from_str(&ran.stdout).expect(&ran.stderr);
    report["students"].as_array().unwrap().clone()
}

/// A student's score for each question, with spaces between.
fn scores(student: &Value) -> String {
    let questions = student["questions"].as_array().unwrap().iter();
    questions.map(|question| question["score"].to_string()).collect::<Vec<_>>().join(" ")
}

/// Marks one program against a handout of version 2, beside which lie the `given` files.
fn marked(handout: &str, program: &str, given: &[(&str, &str)]) -> Value {
    let handout = format!("%% handout: 2\n{handout}");
    let all = [&[("h.txt", &*handout), ("class/ann/hw.pl", program)], given].concat();
    students(&files(&all), &["h.txt", "--class=class"]).remove(0)
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in:\n{text}");
}
