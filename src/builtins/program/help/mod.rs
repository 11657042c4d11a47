//! `help/1`, `apropos/1` and `docs/predicates.md`, all from the same sources: the rows of the
//! tables of built-ins, the `%!` comments of the libraries, and the two texts in this folder.

use std::fmt::Write;

use crate::builtins::arguments::text::expect_any_text;
use crate::engine::Effect::*;
use crate::engine::{Builtin, Machine};
use crate::load::libraries::{Library, Visibility};
use crate::term::{Atom, Cell, Result};

pub const TABLE: &[Builtin] = &[
    Builtin::det(Output, "help", overview, "Says how to get help."),
    Builtin::det(
        Output,
        "help(+Topic)",
        help,
        "Explains Name or Name/Arity, which may be a predicate, a function or a directive of format/2, or library(Name).",
    ),
    Builtin::det(
        Output,
        "apropos(+Word)",
        apropos,
        "Lists the predicates whose name or help has Word.",
    ),
    Builtin::det(Output, "$write_manual", write_manual, "Writes the text of docs/predicates.md."),
];

/// What is no predicate, as `%!` comments under headings.
const TOPICS: &str = include_str!("topics.txt");

/// Paragraphs: the names and arities of some predicates, and then a transcript for them.
const EXAMPLES: &str = include_str!("examples.txt");

/// Where an entry belongs.
#[derive(Clone, Copy)]
enum Home {
    BuiltIn,
    Library(&'static Library),
    /// With its heading.
    Topic(&'static str),
}

/// One explanation, which several predicates may share.
struct Entry {
    home: Home,
    signatures: Vec<&'static str>,
    text: String,
}

impl Entry {
    fn library(&self) -> Option<&'static Library> {
        if let Home::Library(library) = self.home { Some(library) } else { None }
    }

    fn import(&self) -> Option<&'static str> {
        self.library().filter(|it| it.visibility == Visibility::Imported).map(|it| it.name)
    }

    /// The transcripts for its signatures, each of which ends in a newline.
    fn examples(&self) -> String {
        let own = self.signatures.iter().map(|it| indicator(it));
        let own = Vec::from_iter(own.map(|(name, arity)| format!("{name}/{arity}")));
        let paragraphs = EXAMPLES.split("\n\n").filter_map(|it| it.trim_end().split_once('\n'));
        paragraphs
            .filter(|(names, _)| names.split(' ').any(|name| own.iter().any(|it| it == name)))
            .filter(|(_, text)| self.import().is_none_or(|it| text.contains(&format!("({it})"))))
            .flat_map(|(_, transcript)| [transcript, "\n"])
            .collect()
    }
}

/// The same, for a front end.
pub struct Help {
    /// Such as `length(?List, ?Length)`.
    pub signatures: Vec<&'static str>,
    /// What it does.
    pub text: String,
    /// The library that must be loaded first, if any.
    pub import: Option<&'static str>,
    /// Queries with their answers, as at the prompt. It may be empty.
    pub examples: String,
}

impl Help {
    /// Whether one of its signatures has so many arguments.
    pub fn has_arity(&self, arity: usize) -> bool {
        self.signatures.iter().any(|signature| indicator(signature).1 == arity)
    }
}

/// The name and the arity in a signature. One that ends in `//` has two more arguments.
fn indicator(signature: &str) -> (&str, usize) {
    let (head, hidden) = signature.strip_suffix("//").map_or((signature, 0), |head| (head, 2));
    let open =
        head.char_indices().skip(1).find(|&(_, c)| c == '(').map_or(head.len(), |(at, _)| at);
    let (name, arguments) = head.split_at(open);
    (name.trim_matches('\''), arguments.matches(['(', ',']).count() + hidden)
}

/// Each run of `%!` lines in a text, with the comment lines under it.
fn comments(source: &'static str, home: Home) -> Vec<Entry> {
    let mut entries = Vec::new();
    let mut lines = source.lines().peekable();
    while lines.peek().is_some() {
        let mut run = |mark: &'static str| -> Vec<&str> {
            let marked = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(mark)));
            marked.map(|line| line[mark.len()..].trim()).collect()
        };
        let (signatures, text) = (run("%!"), run("%  ").join(" "));
        if signatures.is_empty() {
            lines.next_if(|line| !line.starts_with("%!"));
        } else {
            entries.push(Entry { home, signatures, text });
        }
    }
    entries
}

/// What is built in by name, then the topics, then each library's in the order of its file.
fn entries(machine: &mut Machine) -> Vec<Entry> {
    let mut all: Vec<Entry> = Vec::new();
    for row in machine.database.builtins().iter().filter(|row| !row.name.starts_with('$')) {
        match all
            .last_mut()
            .filter(|last| last.text == row.help && indicator(last.signatures[0]).0 == row.name)
        {
            Some(last) => last.signatures.push(row.signature),
            None => all.push(Entry {
                home: Home::BuiltIn,
                signatures: vec![row.signature],
                text: row.help.into(),
            }),
        }
    }
    for library in machine.parts.loader().libraries.all {
        let is_system = library.visibility == Visibility::System;
        let home = if is_system { Home::BuiltIn } else { Home::Library(library) };
        all.extend(comments(library.text, home));
    }
    for (heading, text) in TOPICS.split("## ").filter_map(|section| section.split_once('\n')) {
        all.extend(comments(text, Home::Topic(heading)));
    }
    all.sort_by_key(|entry| match entry.home {
        Home::BuiltIn => (0, indicator(entry.signatures[0])),
        Home::Topic(_) => (1, ("", 0)),
        Home::Library(library) => (2, (library.name, 0)),
    });
    all
}

/// The comment that a library opens with.
fn summary(library: &Library) -> String {
    let lines = library.text.lines().map_while(|line| line.strip_prefix("% "));
    lines.collect::<Vec<_>>().join(" ")
}

/// Adds indented lines that fit a narrow terminal.
fn write_wrapped(out: &mut String, text: &str) {
    let mut line = String::new();
    for word in text.split_whitespace() {
        if line.len() + word.len() > 74 {
            let _ = writeln!(out, "   {}", std::mem::take(&mut line));
        }
        let _ = write!(line, " {word}");
    }
    let _ = writeln!(out, "   {line}");
}

fn explain(entry: &Entry, out: &mut String) {
    let _ = writeln!(out, "{}", entry.signatures.join("\n"));
    write_wrapped(out, &entry.text);
    if let Some(library) = entry.import() {
        write_wrapped(out, &format!("It needs `:- use_module(library({library})).`"));
    }
    for line in entry.examples().lines() {
        let _ = writeln!(out, "      {line}");
    }
}

/// What `help/1` says of each predicate or function with this name.
pub fn help_on(machine: &mut Machine, name: &str) -> Vec<Help> {
    let named = |mut entry: Entry| {
        entry.signatures.retain(|signature| indicator(signature).0 == name);
        (!entry.signatures.is_empty()).then(|| Help {
            import: entry.import(),
            examples: entry.examples(),
            signatures: entry.signatures,
            text: entry.text,
        })
    };
    entries(machine).into_iter().filter_map(named).collect()
}

fn say(machine: &mut Machine, text: &str) -> Result<bool> {
    machine.streams.port(machine.streams.current_output()).write(text).map(|()| true)
}

fn overview(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    say(
        machine,
        "help(append).          explains a predicate\n\
         help(mod).             explains a function; so do help(cut) and help('~w')\n\
         help(library(lists)).  explains a library\n\
         apropos(sort).         finds predicates by a word\n\
         halt.                  leaves Hornbook\n",
    )
}

fn help(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let (all, mut out) = (entries(machine), String::new());
    let heap = &machine.heap;
    let topic = heap.strip_module(Atom::USER, args[0]).1;
    if let Some(name) = crate::load::files::library_name(heap, topic)? {
        for entry in all.iter().filter(|entry| entry.library().is_some_and(|it| it.name == name)) {
            if let Some(library) = entry.library().filter(|_| out.is_empty()) {
                out = summary(library) + "\n\n";
            }
            explain(entry, &mut out);
        }
    } else {
        let (name, arity) = match heap.as_compound(topic) {
            Some(term)
                if term.arity == 2 && matches!(term.name, Atom::SLASH | Atom::DOUBLE_SLASH) =>
            {
                let hidden = if term.name == Atom::SLASH { 0 } else { 2 };
                (heap.arg(term, 0), heap.arg(term, 1).as_int().map(|arity| arity + hidden))
            }
            Some(goal) => (goal.name.into(), Some(goal.arity as i64)),
            None => (topic, None),
        };
        let name = expect_any_text(heap, name)?;
        // `~2f` is found as `~f`, and `format` brings all of its directives.
        let is_directive = |name: &str| name.len() > 1 && name.starts_with('~');
        for mut entry in all {
            entry.signatures.retain(|signature| {
                let (own_name, own_arity) = indicator(signature);
                let is_meant = name == "format" && arity.is_none()
                    || is_directive(&name) && name.chars().last() == own_name.chars().last();
                (is_directive(own_name) && is_meant)
                    || own_name == name && arity.is_none_or(|arity| arity == own_arity as i64)
            });
            if !entry.signatures.is_empty() {
                explain(&entry, &mut out);
            }
        }
    }
    if out.is_empty() {
        let topic = crate::advice::quote(machine, topic);
        out = format!("There is no help for {topic}. To search by a word, use apropos/1.\n");
    }
    say(machine, &out)
}

fn apropos(machine: &mut Machine, args: &[Cell]) -> Result<bool> {
    let word = expect_any_text(&machine.heap, args[0])?.to_lowercase();
    let mut found = Vec::new();
    for entry in entries(machine) {
        let sentence = entry.text.split_inclusive(". ").next().unwrap_or_default().trim_end();
        for (name, arity) in entry.signatures.iter().map(|signature| indicator(signature)) {
            if name.contains(&word) || entry.text.to_lowercase().contains(&word) {
                let line = format!("{:<24} {sentence}\n", format!("{name}/{arity}"));
                found.push((!name.contains(&word), line));
            }
        }
    }
    // Matches in the name come first.
    found.sort();
    let lines: String = found.into_iter().map(|(_, line)| line).collect();
    say(machine, if lines.is_empty() { "Nothing matches.\n" } else { &lines })
}

const INTRODUCTION: &str = "# Predicates

Every predicate and function, as `help/1` explains it, but without the examples. This page is
generated: edit the tables and texts in `src/builtins` or the `%!` comments in `src/library`, then run
`cargo test --test all -- --ignored help::`.

| Mode | The argument is |
|---|---|
| `+` | given |
| `-` | a result |
| `?` | either |
| `@` | looked at, and not bound |
| `:` | a goal, or something else that belongs to the caller's module |

A signature that ends in `//` is a grammar rule.
";

fn write_manual(machine: &mut Machine, _: &[Cell]) -> Result<bool> {
    let (mut out, mut section) = (INTRODUCTION.to_owned(), String::new());
    for entry in entries(machine) {
        let heading = match entry.home {
            Home::BuiltIn => "Built in".to_owned(),
            Home::Topic(heading) => heading.to_owned(),
            Home::Library(library) => {
                let note = entry.import().map_or("", |_| " It needs `use_module/1`.");
                format!("library({})\n\n{}{note}", library.name, summary(library))
            }
        };
        if section != heading {
            let _ = writeln!(out, "\n## {heading}");
            section = heading;
            out += "\n| Name | Meaning |\n|---|---|\n";
        }
        let signatures = entry.signatures.join("`<br>`").replace('|', "\\|");
        let _ = writeln!(out, "| `{signatures}` | {} |", entry.text.replace('|', "\\|"));
    }
    say(machine, &out)
}
