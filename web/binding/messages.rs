//! Messages, answers and pictures as JSON.

use serde_json::{Value, json};

use crate::diagnostic::{Diagnostic, Fix, Grid, Picture, Severity, TracedPort};
use crate::session::Answer;
use crate::source::Place;

/// The most characters of a line that an excerpt shows on each side of a place, and within it.
const EXCERPT: usize = 80;

fn place(place: &Place) -> Value {
    let file = place.name().trim_start_matches('/');
    json!({ "file": file, "start": place.start(), "end": place.end() })
}

/// The first line of a place: the text before it, in it and after it.
fn excerpt(place: &Place) -> [String; 3] {
    let (text, span) = (&place.source.text, place.span.range());
    let in_line = |&character: &char| character != '\n';
    let [before, within, after] = [0..span.start, span.clone(), span.end..text.len()]
        .map(|range| text.get(range).unwrap_or_default());
    let before: Vec<char> = before.chars().rev().take_while(in_line).take(EXCERPT).collect();
    let start = |text: &str| String::from_iter(text.chars().take_while(in_line).take(EXCERPT));
    let after = if start(within) == within { start(after) } else { " …".to_owned() };
    [String::from_iter(before.iter().rev()).trim_start().to_owned(), start(within), after]
}

fn fix(fix: &Fix) -> Value {
    let edits = fix.edits().map(|(at, text)| json!({ "place": place(at), "text": text }));
    json!({ "title": fix.title(), "edits": Value::from_iter(edits) })
}

pub fn diagnostic(diagnostic: &Diagnostic) -> Value {
    let label = |(at, text)| json!({ "place": place(at), "text": text, "excerpt": excerpt(at) });
    json!({
        "kind": "message",
        "severity": match diagnostic.severity() {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
            Severity::Explanation => "why",
        },
        "text": diagnostic.message(),
        "help": diagnostic.help(),
        "labels": Value::from_iter(diagnostic.labels().map(label)),
        "fixes": Value::from_iter(diagnostic.fixes().iter().map(fix)),
    })
}

pub fn port(port: &TracedPort) -> Value {
    json!({
        "kind": "port",
        "port": format!("{:?}", port.port),
        "depth": port.depth,
        "goal": port.goal,
        "place": port.place.as_ref().map(place),
    })
}

pub fn picture(name: &str, picture: &Picture) -> Value {
    match picture {
        Picture::Svg(svg) => json!({ "kind": "svg", "name": name, "svg": svg }),
        Picture::Tree(tree) => json!({ "kind": "tree", "name": name, "tree": tree }),
        Picture::Grid(Grid { style, header, rows }) => {
            json!({ "kind": "grid", "name": name, "style": style, "header": header, "rows": rows })
        }
    }
}

pub fn answer(answer: &Answer, names: &[String]) -> Value {
    let drawings = answer.drawings().iter().map(|(name, drawn)| picture(name, drawn));
    json!({
        "kind": "answer",
        "text": answer.to_string(),
        "fullStop": answer.is_last().then(|| answer.full_stop()),
        "names": names,
        "values": Value::from_iter(names.iter().map(|name| answer.get(name).unwrap_or("_"))),
        "constraints": answer.pending(),
        "drawings": Value::from_iter(drawings),
    })
}
