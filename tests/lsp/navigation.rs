//! Definitions, references and highlights.

use serde_json::json;

use super::client::Client;

#[test]
fn a_definition_is_the_first_clause_of_the_same_arity() {
    let text = ":- dynamic seen/1.\np(1, 2).\np(1).\np(2).\n\
                q(X) :- p(X), seen(X), assertz(made(X)), made(_), length(_, X).\n";
    let mut client = Client::with(&[("a.pl", text)]);
    assert_eq!(client.definition("a.pl", ":- ^p(X)"), ["a.pl:3 p"]);
    assert_eq!(client.definition("a.pl", ":- p^(X)"), ["a.pl:3 p"]);
    assert_eq!(client.definition("a.pl", "se^en(X)"), ["a.pl:1 seen"]);
    assert_eq!(client.definition("a.pl", "^made(_)"), ["a.pl:5 made"]);
    assert!(client.definition("a.pl", "^length").is_empty());
}

#[test]
fn references_go_through_meta_calls_and_leave_data_out() {
    let uses = [
        "a :- \\+ ( p(1, _) -> true ; fail ).",
        "a :- findall(X, p(X, _), _).",
        "a :- setof(X, Y^p(X, Y), _).",
        "a :- catch(p(1, 2), _, true).",
        "a :- maplist(p, _, _).",
        "a :- maplist(maplist(p(1)), _).",
        "a :- foldl([X, Y]>>p(X), _, Y, _).",
        "a :- call(p, 1, 2).",
        "a :- apply(p, [1, 2]).",
        "a :- G = p(1), call(G, 2).",
        "a :- twice(p(1)).",
        "a :- user:p(1, 2).",
        "a :- assertz((b :- p(1, 2))).",
        "a :- retract(p(_, _)).",
        "a :- listing(p/2).",
        "a :- phrase(([x], p), _).",
        "a --> [p], p.",
        "a --> { p(1, 2) }.",
        "a(X), p(X, _) => true.",
        ":- initialization(p(1, 2)).",
        ":- discontiguous [b/1, p/2].",
        ":- table p(_, min).",
    ];
    let rest = "p(_, _).\np(_).\nd(p(1, 2), p, 'p(1, 2)') :- p(1), _ = p(1, 2). % p(1, 2)\n\
                twice(G) :- once_only(G), once_only(G).\nonce_only(G) :- call(G, 1).\n";
    let mut client = Client::with(&[("a.pl", &format!("{}\n{rest}", uses.join("\n")))]);
    let expected = Vec::from_iter((1..=uses.len() + 1).map(|line| format!("a.pl:{line} p")));
    assert_eq!(client.references("a.pl", "\n^p(_, _)", true), expected);
    assert_eq!(client.references("a.pl", "\n^p(_, _)", false), expected[..uses.len()]);
    assert_eq!(client.definition("a.pl", "maplist(^p,"), expected[uses.len()..]);
}

#[test]
fn modules_keep_their_own_predicates() {
    let main = ":- use_module(lib/stack).\n:- use_module(queue, [push/2 as add]).\n\
                go :- push(_, _), add(_, _), help, stack:help.\nhelp.\n";
    let mut client = Client::with(&[
        ("main.pl", main),
        ("lib/stack.pl", ":- module(stack, [push/2]).\npush(_, _) :- help.\nhelp.\n"),
        ("queue.pl", ":- module(queue, [push/2]).\n\npush(_, _).\n"),
        ("other.pl", "push(_, _).\nhelp :- push(_, _).\n"),
    ]);
    assert_eq!(client.definition("main.pl", ":- ^push"), ["lib/stack.pl:2 push"]);
    assert_eq!(client.definition("main.pl", "^add(_"), ["queue.pl:3 push"]);
    assert_eq!(client.definition("main.pl", ", ^help"), ["main.pl:4 help"]);
    assert_eq!(client.definition("main.pl", "stack:^help"), ["lib/stack.pl:3 help"]);
    assert_eq!(client.definition("main.pl", "(^queue"), ["queue.pl:1 "]);
    let all = ["lib/stack.pl:1 push", "lib/stack.pl:2 push", "main.pl:3 push"];
    assert_eq!(client.references("lib/stack.pl", "\n^push", true), all);
}

#[test]
fn references_reach_each_program_that_loads_the_file() {
    let mut client = Client::with(&[
        ("one.pl", ":- [tools].\ngo :- tool.\n"),
        ("two.pl", "start :- consult(tools), tool.\ngo.\n"),
        ("tools.pl", "tool.\n"),
        ("tools.plt", ":- begin_tests(t).\ntest(a, [setup(tool)]) :- tool.\n:- end_tests(t).\n"),
        ("alone.pl", "tool.\ngo :- tool.\n"),
    ]);
    let all = ["one.pl:2 tool", "tools.plt:2 tool", "tools.plt:2 tool", "two.pl:1 tool"];
    assert_eq!(client.references("one.pl", ":- ^tool.", false), all);
    assert_eq!(client.references("one.pl", "^go", true), ["one.pl:2 go"]);
}

#[test]
fn a_clause_with_an_error_still_takes_part() {
    let mut client =
        Client::with(&[("a.pl", "p(1).\nq(X) :- p(X), , maplist(p, X).\nr :- q(1).\n")]);
    assert_eq!(client.definition("a.pl", ":- ^q"), ["a.pl:2 q"]);
    assert_eq!(client.references("a.pl", "^p(1)", false), ["a.pl:2 p", "a.pl:2 p"]);
}

#[test]
fn a_variable_is_highlighted_in_its_own_clause() {
    let mut client = Client::with(&[("a.pl", "p(X, _, _) :-\n q(X, \"X\").\nq(X, X).\n")]);
    let mut highlights = |place| {
        let reply = client.at("documentHighlight", "a.pl", place, json!({}));
        let all = reply["result"].as_array().unwrap().iter();
        Vec::from_iter(all.map(|it| client.shown("a.pl", &it["range"])))
    };
    assert_eq!(highlights("q(^X"), ["1 X", "2 X"]);
    assert_eq!(highlights("^_"), ["1 _"]);
    assert_eq!(highlights("^q"), ["2 q", "3 q"]);
    assert_eq!(client.references("a.pl", "p(^X", true), ["a.pl:1 X", "a.pl:2 X"]);
}
