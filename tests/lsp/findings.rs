//! Diagnostics and quick fixes, and the same findings from `--lint --format short`.

use serde_json::{Value, json};

use super::client::Client;
use crate::common::run_among;

#[test]
fn findings_follow_the_buffer_and_not_the_disk() {
    let mut client = Client::with(&[("a.pl", "likes(ann, tea).\n")]);
    assert!(client.findings("a.pl").is_empty());
    assert_eq!(client.published[&client.uri("a.pl")]["version"], 0);
    client.replace("a.pl", "\n", "\nfan(X) :- like(X, Drink).\n");
    assert_eq!(client.findings("a.pl"), ["undefined 2 like(X, Drink)", "singleton 2 Drink"]);
    let first = client.diagnostics("a.pl").remove(0);
    assert_eq!(first["message"], "like/2 is called, but not defined\nDid you mean likes/2?");
    assert_eq!((&first["severity"], &first["source"]), (&json!(2), &json!("hornbook")));
    client.close("a.pl");
    assert!(client.findings("a.pl").is_empty());
}

#[test]
fn an_error_in_one_clause_hides_nothing_in_the_others() {
    let broken = [
        "a(1)",
        "a :- write(x)",
        "a :-\n    write(x),",
        "a :- write(x.",
        "a :- write('x).",
        "a :- write(\"x),\n    nl.",
        "a(it's).",
        "a :- b c.",
        "a(",
        "/* a",
        ":- dynamic a/1",
    ];
    for clause in broken {
        let text = format!("{clause}\nb(X) :- write('b').\nc :- b(1), d.\ne(.\n");
        let found = Client::with(&[("a.pl", &text)]).findings("a.pl");
        let codes = Vec::from_iter(found.iter().map(|it| it.split(' ').next().unwrap()));
        assert_eq!(codes, ["syntax_error", "singleton", "undefined", "syntax_error"], "{text}");
    }
    let mut client = Client::with(&[("a.pl", ":- [gone].\na(X) :- b, X is _Y + 1.\n")]);
    assert_eq!(client.findings("a.pl").len(), 2);
}

#[test]
fn the_rest_of_a_broken_rule_is_not_taken_for_clauses() {
    for text in [
        "a(X) :-\nb(X Y),\nb(X),\nb(Y).\n",
        "a(X) :-\nb(X)\nb(X).\n",
        "a(X Y) :-\n/*\nb(Z) :- c.\n*/\n  b(X).\n",
    ] {
        assert_eq!(Client::with(&[("a.pl", text)]).findings("a.pl").len(), 1, "{text}");
    }
}

#[test]
fn nothing_is_run() {
    let text = ":- write(loud), nl.\n:- tell(made), told.\n:- initialization(halt(3)).\n\
                :- initialization(spin, main).\n:- read(_).\n:- [user].\n:- spin.\n\
                :- if(spin).\n:- endif.\nspin :- repeat, fail.\n\
                file_search_path(_, _) :- spin.\n:- use_module(lib(x)).\n\
                term_expansion(_, _) :- spin.\nlast(X).\n";
    let mut client = Client::with(&[("a.pl", text)]);
    assert_eq!(client.findings("a.pl").last().unwrap(), "singleton 14 X");
    assert_eq!(client.folder.path().read_dir().unwrap().count(), 1);
    client.open("b.pl", "a(X).\nfile_search_path(lib, lib(more)).\n:- use_module(lib(x)).\n");
    assert_eq!(client.findings("b.pl")[0], "singleton 1 X");
}

#[test]
fn a_part_has_what_its_main_file_supplies() {
    let part = "ann likes tea.\nfan(X) :- person(X), X #> 1, typo(X).\n";
    let start = ":- use_module(library(clpfd)).\n:- op(700, xfx, likes).\nperson(ann).\n";
    let loads = [
        ":- consult('kb/part.pl').",
        ":- [kb/part].",
        ":- include(kb/part).",
        ":- ensure_loaded(between).",
        ":- reconsult('kb/part').",
        ":- initialization(consult('kb/part')).",
    ];
    for load in loads {
        let main = format!("{start}{load}\n");
        let between = if load.contains("between") { ":- ['kb/part']." } else { "" };
        let files = [("kb/part.pl", part), ("main.pl", &main), ("between.pl", between)];
        assert_eq!(Client::with(&files).findings("kb/part.pl"), ["undefined 2 typo(X)"], "{load}");
    }
}

#[test]
fn a_main_file_is_found_with_no_workspace() {
    let mut client = Client::start(&[("main.pl", ":- [kb/part].\nb.\n"), ("kb/part.pl", "")]);
    client.ask("initialize", json!({ "rootUri": null, "capabilities": {} }));
    client.open("kb/part.pl", "a :- b.\n");
    assert!(client.findings("kb/part.pl").is_empty());
}

#[test]
fn a_change_in_one_file_reaches_the_others() {
    let mut client = Client::with(&[("main.pl", ":- [part].\na :- b.\n"), ("part.pl", "b(X).\n")]);
    assert_eq!(client.findings("main.pl"), ["undefined 2 b"]);
    assert_eq!(client.findings("part.pl"), ["singleton 1 X"]);
    client.open("part.pl", "b :- a.\n");
    assert!(client.findings("main.pl").is_empty() && client.findings("part.pl").is_empty());
    client.replace("main.pl", ":- [part].", "");
    assert_eq!(client.findings("part.pl"), ["undefined 1 a"]);
    client.replace("main.pl", "", ":- [part].");
    client.close("part.pl");
    assert_eq!(client.findings("main.pl"), ["undefined 2 b"]);
    std::fs::write(client.folder.path().join("part.pl"), "b.\n").unwrap();
    client.notify("workspace/didChangeWatchedFiles", json!({ "changes": [] }));
    assert!(client.findings("main.pl").is_empty() && client.findings("part.pl").is_empty());
}

#[test]
fn exercises_in_one_folder_stay_apart() {
    let mut client = Client::with(&[
        ("one.pl", ":- [shared].\ngo :- only_in_two.\n"),
        ("two.pl", ":- [shared].\ngo.\nonly_in_two.\n"),
        ("shared.pl", "run :- go, only_in_two.\n"),
        ("menu.pl", "one :- consult(one).\ntwo :- consult(two).\n"),
    ]);
    assert_eq!(client.findings("one.pl"), ["undefined 2 only_in_two"]);
    client.open("menu.pl", &client.texts["menu.pl"].clone());
    client.open("two.pl", &client.texts["two.pl"].clone());
    assert!(client.findings("two.pl").is_empty() && client.findings("menu.pl").is_empty());
    client.open("shared.pl", &client.texts["shared.pl"].clone());
    assert!(client.findings("shared.pl").is_empty());
}

#[test]
fn a_quick_fix_mends_its_finding() {
    let cases = [
        ("a('😀')\r\nb.\r\n", "a('😀').\r\nb.\r\n"),
        ("a(1).\r\nb.\r\na(2).\r\n", ":- discontiguous a/1.\r\na(1).\r\nb.\r\na(2).\r\n"),
        ("parent(a).\nb :- parnet(a).\n", "parent(a).\nb :- parent(a).\n"),
    ];
    for (wrong, right) in cases {
        let mut client = Client::with(&[("a.pl", wrong)]);
        let finding = client.diagnostics("a.pl").remove(0);
        let mut params = json!({
            "textDocument": { "uri": client.uri("a.pl") },
            "range": finding["range"],
            "context": { "diagnostics": [] },
        });
        let action = client.ask("textDocument/codeAction", params.clone())["result"][0].take();
        assert_eq!((&action["kind"], &action["diagnostics"][0]), (&json!("quickfix"), &finding));
        assert_eq!(client.applied(&action["edit"])["a.pl"], right);
        params["context"]["only"] = json!(["refactor"]);
        assert_eq!(client.ask("textDocument/codeAction", params)["result"], Value::Array(vec![]));
    }
}

#[test]
fn the_short_format_has_a_line_for_each_finding() {
    let files =
        [("a.pl", "a('é', X).\nb :- c(.\n"), ("sound.pl", "a.\n"), ("perl.pl", "use strict;\n")];
    let run = |file| run_among(&files, &["--lint", "--format", "short", file], "");
    let ran = run("a.pl");
    let lines = "a.pl:1:8: warning: Singleton variable: X\n\
                 a.pl:2:7: error: Syntax error: this `(` is never closed\n";
    assert_eq!((&*ran.stdout, &*ran.stderr, ran.status), (lines, "", Some(1)));
    assert_eq!((&*run("sound.pl").stdout, run("sound.pl").status), ("", Some(0)));
    assert!(run("perl.pl").stdout.starts_with("perl.pl:1:1: error: "));
    assert!(run_among(&files, &["--format", "short", "a.pl"], "").stderr.contains("for --lint"));
}
