//! Hover, completion, the outline and indentation.

use serde_json::{Value, json};

use super::client::Client;

fn hover(client: &mut Client, place: &str) -> String {
    let reply = client.at("hover", "a.pl", place, json!({}));
    reply["result"]["contents"]["value"].as_str().unwrap_or_default().to_owned()
}

fn completions(client: &mut Client, place: &str) -> Vec<Value> {
    client.at("completion", "a.pl", place, json!({}))["result"]["items"].as_array().unwrap().clone()
}

#[test]
fn hover_shows_the_library_s_help_or_the_comment_above() {
    let text = "% Week 3\n\nplain. % Not about the next.\n%! p(+X)\n%  Uses *stars* and ```.\np(1).\n\
                /* Two\n * lines. */\n\nmember(_, _).\n\
                a :- p(_), plain, member(_, _), append(_, _, _), b, _ is 1.\n:- [b].\n";
    let mut client = Client::with(&[("a.pl", text), ("b.pl", "% Far away.\nb.\n")]);
    let own = "```prolog\np/1  % 1 clause, at line 6\n```\n\n````text\np(+X)\nUses *stars* and ```.\n````";
    assert_eq!(hover(&mut client, "^p(_)"), own);
    assert!(!hover(&mut client, ", ^plain").contains("Week"));
    assert!(hover(&mut client, ", ^member").contains("\nTwo\nlines.\n"));
    assert!(hover(&mut client, ", ^b,").contains("Far away."));
    let library = hover(&mut client, "^append");
    assert!(library.contains("append(?") && !library.contains("append(+"), "{library}");
    assert!(hover(&mut client, "_ ^is").contains("is("));
    assert_eq!(hover(&mut client, "% ^Week"), "");
}

#[test]
fn completion_offers_what_the_clause_can_use() {
    let text = ":- use_module(m).\napple(apricot).\n% ap\na(Apple, Axe) :- B = 'ap', b(A), ap";
    let module = ":- module(m, [apex/0]).\n% The top.\napex.\napart.\n";
    let mut client = Client::with(&[("a.pl", text), ("m.pl", module)]);
    let labels = |items: &[Value]| {
        Vec::from_iter(items.iter().map(|it| it["label"].to_string().replace('"', "")))
    };
    let items = completions(&mut client, "), ap^");
    for (name, is_offered) in [
        ("apple", true),
        ("apex", true),
        ("append", true),
        ("apricot", true),
        ("apart", false),
        ("write", false),
    ] {
        assert_eq!(labels(&items).contains(&name.to_owned()), is_offered, "{name}");
    }
    for (detail, help) in [("append/3", "append(?"), ("apex/0", "The top.")] {
        let item = items.iter().find(|it| it["detail"] == detail).unwrap();
        assert_eq!(client.shown("a.pl", &item["textEdit"]["range"]), "4 ap");
        let resolved = client.ask("completionItem/resolve", item.clone());
        assert!(resolved["result"]["documentation"]["value"].as_str().unwrap().contains(help));
    }
    assert_eq!(labels(&completions(&mut client, "b(A^")), ["Apple", "Axe"]);
    assert!(completions(&mut client, "% ap^").is_empty());
    assert!(completions(&mut client, "'ap^'").is_empty());
    assert!(labels(&completions(&mut client, ":- ^B")).contains(&"write".to_owned()));
}

#[test]
fn the_outline_has_each_predicate_once() {
    let text =
        ":- dynamic seen/1.\np(1).\np(X) :-\n    q(X).\n'A b' --> [].\nbad(X) :- (X.\np(3).\n";
    let mut client = Client::with(&[("a.pl", text)]);
    let params = json!({ "textDocument": { "uri": client.uri("a.pl") } });
    let reply = client.ask("textDocument/documentSymbol", params);
    let shown = |it: &Value| {
        format!("{} {}", it["name"].as_str().unwrap(), client.shown("a.pl", &it["range"]))
    };
    let expected = [
        "seen/1 1 :- dynamic seen/1.",
        "p/1 2 p(1).\np(X) :-\n    q(X).",
        "'A b'//0 5 'A b' --> [].",
        "bad/1 6 bad(X) :- (X.",
    ];
    assert_eq!(Vec::from_iter(reply["result"].as_array().unwrap().iter().map(shown)), expected);

    let mut plain = Client::start(&[("a.pl", text)]);
    plain.initialize(json!({}));
    let params = json!({ "textDocument": { "uri": plain.uri("a.pl") } });
    let reply = plain.ask("textDocument/documentSymbol", params);
    assert_eq!(reply["result"][1]["location"]["range"]["start"]["line"], 1);
}

#[test]
fn a_new_line_is_indented() {
    let cases = [
        ("a :-\n^", "a :-\n    "),
        ("a :-\r\n    b.\r\n    ^", "a :-\r\n    b.\r\n"),
        ("a :-\n    (   b,\n^c", "a :-\n    (   b,\n        c"),
        ("a :-\n    (   b,\n^)", "a :-\n    (   b,\n        )"),
        ("a :- write('b\n ^c", "a :- write('b\n c"),
    ];
    for (typed, indented) in cases {
        let mut client = Client::with(&[("a.pl", &typed.replace('^', ""))]);
        let more = json!({ "ch": "\n", "options": { "tabSize": 4, "insertSpaces": true } });
        let reply = client.at("onTypeFormatting", "a.pl", typed, more);
        assert_eq!(client.edited("a.pl", &reply["result"]), indented);
    }
}
