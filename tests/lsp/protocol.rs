//! The life cycle, bad messages, positions and URIs.

use serde_json::{Value, json};

use super::client::Client;

#[test]
fn the_life_cycle_is_kept() {
    let mut client = Client::start(&[]);
    assert_eq!(client.ask("shutdown", Value::Null)["error"]["code"], -32002);
    client.open("early.pl", "a(X).");
    client.initialize(json!({}));
    assert_eq!(client.capabilities["positionEncoding"], "utf-16");
    assert!(client.findings("early.pl").is_empty());
    assert_eq!(client.ask("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(client.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.ask("textDocument/hover", json!({}))["error"]["code"], -32600);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(0));
}

#[test]
fn leaving_without_a_shutdown_is_a_failure() {
    let mut client = Client::with(&[]);
    client.notify("exit", Value::Null);
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
    let mut client = Client::with(&[]);
    client.write(b"Content-Length: 99999999999999999\r\n\r\n{");
    assert_eq!(client.server.wait().unwrap().code(), Some(1));
}

#[test]
fn a_bad_message_gets_an_error_and_the_server_goes_on() {
    let mut client = Client::with(&[("a.pl", "a.\nb :- a.\n")]);
    let deep = "[".repeat(100_000);
    let bodies: [(&[u8], Value, i32); 9] = [
        (b"{\"id\": 1, ", Value::Null, -32700),
        (b"\xff\xfe", Value::Null, -32700),
        (b"", Value::Null, -32700),
        (deep.as_bytes(), Value::Null, -32700),
        (b"[1, 2]", Value::Null, -32600),
        (br#"{"id": 7}"#, json!(7), -32600),
        (br#"{"id": "x", "method": 3}"#, json!("x"), -32600),
        (br#"{"id": "y", "method": "no/such"}"#, json!("y"), -32601),
        (
            br#"{"id": 8, "method": "textDocument/hover", "params": {"position": 1}}"#,
            json!(8),
            -32602,
        ),
    ];
    for (body, id, code) in bodies {
        client.send(body);
        let reply = client.reply();
        assert_eq!((&reply["id"], &reply["error"]["code"]), (&id, &json!(code)), "{reply}");
    }
    client.write(b"Content-Length: many\r\n\r\n{}");
    assert_eq!(client.reply()["error"]["code"], -32700);
    client.send(br#"{"id": 5, "result": null}"#);
    client.notify("textDocument/didOpen", json!({ "textDocument": 1 }));
    client.notify("$/cancelRequest", json!({ "id": 1 }));
    client.change("closed.pl", json!([{ "text": "" }]));
    assert_eq!(client.definition("a.pl", ":- ^a"), ["a.pl:1 a"]);
}

#[test]
fn any_position_in_any_file_has_an_answer() {
    let text = ":- op(700, xfx, ===>).\na ===> - (b) :- [x|T] = '[|]'(1, T), {}, - - 1, f(), \"s\".\n\
                s --> \"é\", {c(0'a)}, \\+ [].\nb(( ] 'x\n) :- /* 😀";
    let mut client = Client::with(&[("a.pl", text)]);
    let requests = ["definition", "references", "hover", "completion", "documentHighlight"];
    let lines = text.lines().chain([""]).enumerate();
    let places = lines.flat_map(|(line, it)| (0..it.len() + 2).map(move |at| ("a.pl", line, at)));
    for (name, line, character) in places.chain([("no.pl", 0, 0)]) {
        let params = json!({
            "textDocument": { "uri": client.uri(name) },
            "position": { "line": line, "character": character },
            "context": { "includeDeclaration": true },
        });
        for request in requests {
            let reply = client.ask(&format!("textDocument/{request}"), params.clone());
            assert!(reply.get("result").is_some(), "{reply}");
        }
    }
}

#[test]
fn positions_are_right_with_marks_returns_accents_and_emoji() {
    let text = "\u{feff}a('😀', Xé).\r\n% e\u{301}\r\nb('e\u{301}😀', Y) :- caf\u{e9}.\r\ncafe\u{301}.\r\n";
    let mut client = Client::with(&[("a.pl", text)]);
    assert_eq!(client.findings("a.pl"), ["singleton 1 Xé", "singleton 3 Y"]);
    assert_eq!(client.definition("a.pl", ":- ^caf"), ["a.pl:4 cafe\u{301}"]);
    assert_eq!(client.definition("a.pl", "😀', ^Y"), ["a.pl:3 Y"]);
    client.replace("a.pl", "Y) :-", "_,\r\n Z) :-");
    assert_eq!(client.findings("a.pl"), ["singleton 1 Xé", "singleton 4 Z"]);
    client.change("a.pl", json!([{ "text": "a.\rb(X).\r" }]));
    assert_eq!(
        client.diagnostics("a.pl")[0]["range"]["start"],
        json!({ "line": 1, "character": 2 })
    );
}

#[test]
fn the_client_chooses_the_units() {
    for (encoding, column) in [("utf-8", 12), ("utf-16", 9), ("utf-32", 8)] {
        let mut client = Client::start(&[]);
        client.initialize(json!({ "general": { "positionEncodings": ["other", encoding] } }));
        assert_eq!(client.capabilities["positionEncoding"], encoding);
        client.open("a.pl", "a('é😀', X).");
        let range = client.diagnostics("a.pl")[0]["range"].clone();
        assert_eq!(range["start"]["character"], column);
        client.change("a.pl", json!([{ "range": range, "text": "_" }]));
        assert!(client.diagnostics("a.pl").is_empty());
    }
}

#[test]
fn files_need_not_be_on_the_disk() {
    for (main, part) in [
        ("file:///c%3A/My%20Work/main.pl", "file:///c%3A/My%20Work/caf%C3%A9.pl"),
        ("file:///C:/work/main.pl", "file:///c%3A/work/caf%C3%A9.pl"),
        ("file:///no where/[1]/main.pl", "file:///no where/[1]/café.pl"),
        ("untitled:Untitled-1", "café.pl"),
    ] {
        let mut client = Client::with(&[]);
        client.open(part, "b :- c.\n");
        client.open(main, ":- consult(café).\na(X) :- b.\nc.\n");
        assert_eq!(client.findings(main), ["singleton 2 X"]);
        assert!(client.findings(part).is_empty());
        assert_eq!(client.definition(main, ":- ^b"), [format!("{part}:1 b")]);
    }
}

#[test]
fn files_on_the_disk_are_read_as_they_were_saved() {
    let main = ":- ['old é/latin', marked].\na :- été, b.\n";
    let files = [("main.pl", main), ("old é/latin.pl", "déjà. été.\r\n"), ("marked.pl", "b.\n")];
    let mut client = Client::with(&files);
    std::fs::write(client.folder.path().join(files[1].0), b"d\xe9j\xe0. \xe9t\xe9.\r\n").unwrap();
    std::fs::write(client.folder.path().join("marked.pl"), "\u{feff}b.\n").unwrap();
    assert_eq!(client.definition("main.pl", "^été"), ["old é/latin.pl:1 été"]);
    assert_eq!(client.definition("main.pl", ", ^b"), ["marked.pl:1 b"]);
    assert!(client.findings("main.pl").is_empty());
}
