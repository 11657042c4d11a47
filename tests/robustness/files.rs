//! Files as people save them give what the clean file gives, and other files are named.

use crate::common::{Ran, hornbook, run_with_input};

const PROGRAM: &str =
    "% Boissons\ndrink(café, 'crème').\ndrink(thé, \"5 €\").\nok(X) :- drink(X, _).\n";
const ANSWERS: &str = "X = café,\nY = crème ;\nX = thé,\nY = \"5 €\".\n";

fn run(files: &[(&str, &[u8])], arguments: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("folder")).unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    run_with_input(hornbook().current_dir(&folder).env("LC_ALL", "C").args(arguments), "")
}

/// There is no message, except the one line for a file whose encoding was guessed.
fn assert_prints(ran: Ran, wanted: &str, what: &str) {
    assert_eq!((&*ran.stdout, ran.status), (wanted, Some(0)), "{what}");
    let is_guess = what.starts_with("Windows-");
    assert_eq!(ran.stderr.lines().count(), usize::from(is_guess), "{what}: {}", ran.stderr);
    let note = format!("is not Unicode, and was read as {}", what.to_lowercase());
    assert_eq!(ran.stderr.contains(&note), is_guess, "{what}: {}", ran.stderr);
}

fn western(text: &str) -> Vec<u8> {
    encoding_rs::WINDOWS_1252.encode(text).0.into()
}

fn saved_forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let wide =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let dos = text.replace('\n', "\r\n");
    vec![
        ("clean", text.into()),
        ("CRLF", dos.clone().into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no final newline", text.trim_end().into()),
        ("BOM", format!("\u{feff}{text}").into()),
        ("UTF-16LE", wide(&format!("\u{feff}{dos}"), u16::to_le_bytes)),
        ("UTF-16BE", wide(&format!("\u{feff}{text}"), u16::to_be_bytes)),
        ("Windows-1252", western(&dos)),
        ("decomposed", text.replace('é', "e\u{301}").replace('è', "e\u{300}").into()),
        ("Ctrl-Z", format!("{dos}\u{1a}").into()),
    ]
}

#[test]
fn a_program_reads_the_same_however_it_was_saved() {
    let mut forms = saved_forms(PROGRAM);
    forms.extend([
        ("no-break spaces", PROGRAM.replace(", ", ",\u{a0}").replace(".\n", ".\u{a0}\n").into()),
        ("form feeds", PROGRAM.replace(".\n", ".\u{c}\n\u{c}").into()),
        ("#!", format!("\u{feff}#!/usr/bin/env swipl\r\n{PROGRAM}").into()),
        ("declared UTF-8", format!(":- encoding(utf8).\n{PROGRAM}").into()),
        ("declared Latin-1", western(&format!(":- encoding(iso_latin_1).\n{PROGRAM}"))),
    ]);
    for (form, bytes) in forms {
        assert_prints(run(&[("a.pl", &bytes)], &["a.pl", "--query", "drink(X, Y)"]), ANSWERS, form);
    }
}

#[test]
fn a_few_accents_are_western_unless_the_text_says_otherwise() {
    let words = ["niño", "père", "über", "åsa", "ação", "più", "søn", "œuf", "ísland", "naïve"];
    let western = words.map(|word| (word, western(&format!("w({word}).\n"))));
    let declared = encoding_rs::WINDOWS_1250.encode(":- encoding(cp1250).\nw(čaj).\n").0;
    let russian = encoding_rs::WINDOWS_1251.encode("% Это простая программа о семье\nw(мама).\n").0;
    for (word, bytes) in
        western.into_iter().chain([("čaj", declared.into()), ("мама", russian.into())])
    {
        let ran = run(&[("a.pl", &bytes)], &["a.pl", "--query", "w(X)"]);
        let guess = match word {
            "čaj" => "declared",
            "мама" => "Windows-1251",
            _ => "Windows-1252",
        };
        assert_prints(ran, &format!("X = {word}.\n"), guess);
    }
}

#[test]
fn a_wrong_guess_is_named_and_can_be_put_right() {
    let polish = encoding_rs::WINDOWS_1250.encode("w(mały).\n").0;
    let turkish = encoding_rs::WINDOWS_1254.encode("w(kış).\n").0;
    let files = [("pl.pl", &*polish), ("tr.pl", &*turkish)];
    let said = run(&files, &["pl.pl", "--on-warning=halt", "-g", "halt(0)"]);
    let error = said.stderr.split_once("Syntax error").unwrap().1;
    assert!(error.contains("misread as windows-1252") && error.contains("--encoding"), "{error}");
    assert_eq!(said.status, Some(0));
    assert_eq!(run(&files, &["--lint", "tr.pl"]).status, Some(0));
    for (file, name, word) in [("pl.pl", "cp1250", "mały"), ("tr.pl", "windows-1254", "kış")] {
        for query in ["w(X)".to_owned(), format!("see('{file}'), read(w(X)), seen")] {
            let ran = run(&files, &[file, "--encoding", name, "--query", &query]);
            assert_prints(ran, &format!("X = {word}.\n"), &query);
        }
    }
    let data = run(&files, &["--query", "see('tr.pl'), read(_), seen"]).stderr;
    assert!(data.contains("tr.pl is not Unicode"), "{data}");
    assert!(run(&files, &["--encoding", "klingon"]).stderr.contains("such as cp1250"));
}

#[test]
fn a_file_that_no_one_encoding_fits_gets_its_cause_named() {
    let (start, end) = PROGRAM.split_at(PROGRAM.find("drink(thé").unwrap());
    let mixed = [start.as_bytes(), &western(end)].concat();
    let wide: Vec<u8> = PROGRAM.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for (bytes, cause) in [(mixed, "Line 3 is not UTF-8"), (wide, "UTF-16 with no byte order mark")]
    {
        let said = run(&[("a.pl", &bytes)], &["a.pl", "-g", "halt"]).stderr;
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn accents_are_composed_in_terms_and_lines_but_not_in_characters() {
    let files = [("d.txt", "the\u{301}.\n".as_bytes())];
    for (goal, wanted) in [
        ("read(X)", "thé"),
        ("read_line_to_string(current_input, X)", "\"thé.\""),
        ("read_string(current_input, \"\\n\", \"\", _, X)", "\"thé.\""),
        ("readln([X|_])", "thé"),
        ("current_input(S), csv_read_stream(S, [row(X)], []), close(S)", "'thé.'"),
        ("csv_read_file_row('d.txt', row(X), [])", "'thé.'"),
        ("csv_options(Format, []), csv_read_row(S, row(X), Format)", "'thé.'"),
        ("get_code(_), get_code(_), get_code(X)", "101"),
    ] {
        let goal = goal.replace("(current_input,", "(S,");
        let goal = format!("see('d.txt'), current_input(S), {goal}, print(X), halt");
        assert_prints(run(&files, &["-g", &goal]), wanted, &goal);
    }
}

#[test]
fn columns_are_those_of_the_saved_text() {
    let program = "p(e\u{301}te\u{301}, Lone).\n".as_bytes();
    let ran = run(&[("a.pl", program)], &["--lint", "a.pl", "--format", "json"]);
    assert!(ran.stdout.contains("\"column\":10,") && ran.stdout.contains("\"end_column\":14,"));
}

#[test]
fn a_file_is_found_under_any_of_its_names() {
    let names = [
        ("mon devoir é.pl", "mon devoir é"),
        ("e\u{301}te\u{301}.pl", "été"),
        ("A.PL", "A"),
        ("a.pro", "a"),
        ("a.pl.txt", "a"),
    ];
    for (name, stem) in names {
        let files = [(name, PROGRAM.as_bytes()), ("first.pl", b"")];
        assert_prints(run(&files, &["first.pl", name, "--query", "drink(X, Y)"]), ANSWERS, name);
        let query = format!("consult('{stem}'), drink(X, Y)");
        assert_prints(run(&files, &["--query", &query]), ANSWERS, name);
    }
    let files = [("a.pl.txt", PROGRAM.as_bytes())];
    assert_prints(run(&files, &["a.pl", "--query", "drink(X, Y)"]), ANSWERS, "a hidden .txt");
}

#[test]
#[cfg(target_os = "linux")]
fn a_name_need_not_be_utf8() {
    use std::os::unix::ffi::OsStrExt;
    let root = tempfile::tempdir().unwrap();
    let name = |text: &str| std::ffi::OsStr::from_bytes(&western(text)).to_owned();
    let folder = root.path().join(name("élèves"));
    std::fs::create_dir(&folder).unwrap();
    let files = [
        ("müller.pl", ":- [drinks]."),
        ("möller.pl", "ok(eau)."),
        ("drinks.pl", PROGRAM),
        ("a.txt", "?- ok(thé).\ntrue.\n"),
    ];
    files.iter().for_each(|(file, text)| std::fs::write(folder.join(name(file)), text).unwrap());
    let run = |arguments: &[&str]| {
        let arguments = arguments.iter().map(|word| name(word));
        run_with_input(hornbook().current_dir(&folder).args(arguments), "")
    };
    assert_prints(run(&["müller.pl", "--query", "drink(X, Y)"]), ANSWERS, "loaded");
    let goal = "findall(S, (expand_file_name('m*', L), member(F, L), size_file(F, S)), Sizes)";
    assert_prints(run(&["--query", goal]), "Sizes = [8, 12].\n", "listed");
    let marks = run(&["--check", "a.txt", "müller.pl", "möller.pl", "--format", "csv"]).stdout;
    assert_eq!(marks, "file,passed,total\nm\u{fffd}ller.pl,1,1\nm\u{fffd}ller.pl,0,1\n");
}

#[test]
fn a_notebook_reads_the_same_however_it_was_saved() {
    let notebook = format!(
        "<div class=\"notebook\">\n<div class=\"nb-cell program\">\n{PROGRAM}</div>\n\
         <div class=\"nb-cell query\">\ndrink(X,&nbsp;Y).\n</div>\n</div>\n"
    );
    for (form, bytes) in saved_forms(&notebook) {
        let wanted = format!("?- drink(X,\u{a0}Y).\n{ANSWERS}\n");
        assert_prints(run(&[("a.swinb", &bytes)], &["a.swinb"]), &wanted, form);
    }
}

#[test]
fn a_transcript_reads_the_same_however_it_was_saved() {
    let transcript = format!("?- drink(X, Y).\n{ANSWERS}\n?- ok(thé).\ntrue.\n");
    let mut forms = saved_forms(&transcript);
    let pasted =
        transcript.replace("X, Y", "X,\n|    Y").replace("5 €", "5€").replace(' ', "\u{a0}");
    forms.push(("no-break spaces", pasted.replace("5€", "5 €").into()));
    for (form, bytes) in forms {
        let files = [("a.pl", PROGRAM.as_bytes()), ("a.txt", &bytes)];
        let ran = run(&files, &["--check", "a.txt", "a.pl", "--format", "csv"]);
        assert_prints(ran, "file,passed,total\na.pl,2,2\n", form);
    }
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for (form, bytes) in saved_forms("nom,prix\ncafé,2\n\"crème\nthé\",5 €\n") {
        let ran = run(&[("a.csv", &bytes)], &["--query", "csv_read_file('a.csv', Rows)"]);
        let wanted = "Rows = [row(nom, prix), row(café, 2), row('crème\\nthé', '5 €')].\n";
        assert_prints(ran, wanted, form);
    }
}

#[test]
fn a_stream_reads_utf16_by_its_mark() {
    for (form, bytes) in saved_forms(PROGRAM).into_iter().filter(|(form, _)| form.ends_with('E')) {
        let ran = run(&[("a.pl", &bytes)], &["--query", "see('a.pl'), read(X), seen"]);
        assert_prints(ran, "X = drink(café, crème).\n", form);
    }
}

#[test]
fn what_is_no_program_gets_one_message_that_says_what_it_is() {
    let files: [(&[u8], &str); 8] = [
        (b"%PDF-1.7\n%\xe2\xe3\n1 0 obj\n<< /A. >>", "a PDF document"),
        (b"PK\x03\x04\x14\0\0\0word/document.xml", "a Word document"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "a Word or other Office document"),
        (b"{\\rtf1\\ansi a(1).\\par b(2).}", "an RTF document"),
        (b"#!/usr/bin/perl -w\nprint \"a\" . \"b\";\n", "a Perl script"),
        (b"use strict;\nmy $a = 1 . 2;\n", "a Perl script"),
        (b"\n<!DOCTYPE html>\n<html>", "a web page"),
        (b"\x7fELF\x02\x01\x01\0\0\0\0\0\0", "a binary file"),
    ];
    for (bytes, kind) in files {
        let ran = run(&[("a.pl", bytes)], &["a.pl", "-g", "halt"]);
        assert!(
            ran.stderr.contains(&format!("a.pl' is not a Prolog program (it is {kind}")),
            "{}",
            ran.stderr
        );
        assert_eq!((ran.stderr.matches("Error").count(), ran.status), (1, Some(1)));
    }
    let said = |arguments: &[&str]| {
        let pdf = files[0].0;
        run(&[("a.swinb", pdf), ("a.txt", pdf)], arguments).stderr
    };
    assert!(said(&["folder"]).contains("is a folder"));
    assert!(said(&["--query", "consult(folder)"]).contains("it is a folder"));
    assert!(said(&["a.swinb"]).contains("it is a PDF document"));
    assert!(said(&["--check", "a.txt"]).contains("it is a PDF document"));
    assert!(said(&["--query", "csv_read_file('a.txt', _)"]).contains("it is a PDF document"));
}
