//! Renaming predicates and variables.

use serde_json::json;

use super::client::Client;

/// In `text`, each `§` is a name that must change.
fn check(text: &str, old: &str, new: &str) {
    let mut client = Client::with(&[("a.pl", &text.replace('§', old))]);
    let place = format!("{}^", text.split('§').next().unwrap());
    assert_eq!(client.rename("a.pl", &place, new).unwrap()["a.pl"], text.replace('§', new));
}

#[test]
fn a_predicate_is_renamed_wherever_it_is_meant() {
    let text = ":- module(m, [§/2, old/1]).\n:- dynamic((§/2, old/3)).\n% old/2\n\
                §(old, old(1, 2)) :- maplist(§, _, _), write('old'), m:§(_, _), old(_).\nold(_).\n\
                :- if(fail).\na :- §(1, 2).\n:- endif.\n";
    for new in ["new", "'New name'", "né"] {
        check(text, "old", new);
    }
    check(
        ":- discontiguous §//1.\n§(X) --> [X], §(_).\na :- phrase(§(_), _), §(_, _, _).\n",
        "w",
        "word",
    );
    check("§(1).\r\na('😀') :- §(_).\r\n", "'Old one'", "new");
    check("§([], L, L).\n§([H|T], L, [H|R]) :- §(T, L, R).\n", "append", "join");
}

#[test]
fn an_operator_is_renamed_with_its_predicate() {
    let mut client =
        Client::with(&[("a.pl", ":- op(700, xfx, ==>).\na==>b.\nc(X ==> Y) :- X==>Y.\n")]);
    let renamed = ":- op(700, xfx, gives).\na gives b.\nc(X gives Y) :- X gives Y.\n";
    assert_eq!(client.rename("a.pl", "a=^=>", "gives").unwrap()["a.pl"], renamed);
}

#[test]
fn a_renaming_reaches_other_files_and_only_those_of_the_program() {
    let mut client = Client::with(&[
        ("one.pl", ":- use_module(m, [p/1]).\na :- p(1).\n"),
        ("two.pl", ":- use_module(m, [p/1 as q]).\na :- q(1).\n"),
        ("m.pl", ":- module(m, [p/1]).\np(1).\n"),
        ("alone.pl", "p(1).\n"),
    ]);
    let changed = client.rename("one.pl", "^p(1)", "r").unwrap();
    let expected = [
        ":- module(m, [r/1]).\nr(1).\n",
        ":- use_module(m, [r/1]).\na :- r(1).\n",
        ":- use_module(m, [r/1 as q]).\na :- q(1).\n",
    ];
    assert_eq!(Vec::from_iter(changed.values()), expected);
}

#[test]
fn a_variable_is_renamed_in_its_clause() {
    check("p(§, Xs) :- % X\n    q(\"X\", §, Xs, 0'X).\nq(X, X, _, _).\n", "X", "Élément");
    check("p(§) :- q(§ .\np(X).\n", "X", "Y");
}

#[test]
fn a_renaming_that_would_change_the_program_is_refused() {
    let text = "p(X, Y) :- q(X, Y), write(tea), r.\nq(_, _).\nr.\ns :- maplist(r, ,).\n";
    let mut client = Client::with(&[("a.pl", text)]);
    let cases = [
        ("^p(", "q", "already has q/2"),
        ("^p(", "length", "comes with Hornbook"),
        ("^p(", "dynamic", "Choose another"),
        ("^p(", "Big", "'Big'"),
        ("^p(", "two words", "'two words'"),
        ("^p(", "", "small letter"),
        ("^p(", "[]", "small letter"),
        ("^write", "say", "cannot be renamed"),
        ("^tea", "coffee", "not used as a predicate"),
        (", ^r.", "t", "syntax error"),
        ("^X", "Y", "already has a variable"),
        ("^X", "x", "capital letter"),
        ("^X", "_", "of its own"),
        (":- ^", "Z", "small letter"),
    ];
    for (place, new, reason) in cases {
        let refusal = client.rename("a.pl", place, new).unwrap_err();
        assert!(refusal.contains(reason), "{place} {new}: {refusal}");
    }
    assert!(client.rename("a.pl", "^p(", "r").is_ok());
    let range = client.at("prepareRename", "a.pl", "q(^X", json!({}))["result"].take();
    assert_eq!(client.shown("a.pl", &range), "1 X");
    assert!(client.at("prepareRename", "a.pl", "^write", json!({}))["error"].is_object());
}
