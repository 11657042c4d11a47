//! Line editing at a terminal: history, completion, colours and matching brackets.

use std::borrow::Cow;
use std::path::PathBuf;

use console::Style;
use rustyline::completion::Completer;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::Hinter;
use rustyline::history::FileHistory;
use rustyline::validate::Validator;
use rustyline::{ColorMode, CompletionType, Config, Context, Helper};

use crate::session::{Highlight, highlight, is_alphanumeric};

pub type Editor = rustyline::Editor<Assistant, FileHistory>;

const HISTORY_LENGTH: usize = 2000;

/// Where the history is kept: `HORNBOOK_HISTORY`, or `.hornbook_history` in the home folder.
pub fn history_path() -> Option<PathBuf> {
    let chosen = std::env::var_os("HORNBOOK_HISTORY").map(PathBuf::from);
    chosen.or_else(|| Some(std::env::home_dir()?.join(".hornbook_history")))
}

pub fn new_editor(in_colour: bool) -> rustyline::Result<Editor> {
    let config = Config::builder()
        .completion_type(CompletionType::List)
        .color_mode(if in_colour { ColorMode::Enabled } else { ColorMode::Disabled })
        .max_history_size(HISTORY_LENGTH)?
        .build();
    let mut editor = Editor::with_config(config)?;
    editor.set_helper(Some(Assistant::default()));
    // There is no history before the first session.
    let _ = history_path().map(|path| editor.load_history(&path));
    Ok(editor)
}

#[derive(Default)]
pub struct Assistant {
    /// The names that Tab completes, sorted.
    pub names: Vec<String>,
    /// Whether the line is part of a query, and not input for a program.
    pub is_query: bool,
    /// Whether the line has been entered, so that no bracket should stay marked.
    is_entered: std::cell::Cell<bool>,
}

impl Helper for Assistant {}

impl Validator for Assistant {}

impl Hinter for Assistant {
    type Hint = String;
}

impl Completer for Assistant {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..cursor].trim_end_matches(is_alphanumeric).len();
        let prefix = &line[start..cursor];
        let matching =
            self.names.iter().filter(|name| !prefix.is_empty() && name.starts_with(prefix));
        Ok((start, matching.cloned().collect()))
    }
}

/// The offsets of the bracket at or just before the cursor, and of its partner.
fn matching_brackets(line: &str, cursor: usize) -> Option<[usize; 2]> {
    let (mut open, mut pairs) = (Vec::new(), Vec::new());
    for (_, span) in highlight(line).filter(|&(kind, _)| kind == Highlight::Bracket) {
        match &line[span.range()] {
            "(" | "[" | "{" => open.push(span.start as usize),
            _ => pairs.extend(open.pop().map(|start| [start, span.start as usize])),
        }
    }
    let pair_at = |at| pairs.iter().copied().find(|pair| pair.contains(&at));
    pair_at(cursor).or_else(|| pair_at(cursor.checked_sub(1)?))
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        if !self.is_query {
            return line.into();
        }
        let marked = matching_brackets(line, cursor).filter(|_| !self.is_entered.get());
        let (mut coloured, mut done) = (String::new(), 0);
        for (kind, span) in highlight(line) {
            let plain = Style::new().force_styling(true);
            let style = match kind {
                Highlight::Bracket
                    if marked.is_some_and(|pair| pair.contains(&span.range().start)) =>
                {
                    plain.bold().reverse()
                }
                Highlight::Functor => plain.blue().bold(),
                Highlight::Variable => plain.magenta(),
                Highlight::Number => plain.cyan(),
                Highlight::Quoted => plain.green(),
                Highlight::Comment => plain.dim(),
                Highlight::Illegal => plain.red().underlined(),
                Highlight::Atom
                | Highlight::Symbol
                | Highlight::Bracket
                | Highlight::Punctuation => plain,
            };
            coloured += &format!(
                "{}{}",
                &line[done..span.range().start],
                style.apply_to(&line[span.range()])
            );
            done = span.range().end;
        }
        (coloured + &line[done..]).into()
    }

    fn highlight_char(&self, _: &str, _: usize, kind: CmdKind) -> bool {
        self.is_entered.set(kind == CmdKind::ForcedRefresh);
        self.is_query
    }
}
