//! Reads a SWISH notebook: HTML in which each cell is a `div` with the class `nb-cell`.

use std::ops::Range;

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

/// The ending of a notebook's file name.
pub const ENDING: &str = "swinb";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Prose,
    Program(Reach),
    /// With whether its answers go in a table.
    Query {
        is_tabled: bool,
    },
}

/// Which queries see a program.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Those between it and the next such program.
    Nearest,
    Below,
    All,
}

pub struct NotebookCell {
    pub kind: Kind,
    /// The cell's `name`, or its number.
    pub name: String,
    pub text: String,
    /// Whether its prose is HTML, and not Markdown.
    pub is_html: bool,
    /// Where its contents are in the notebook's text.
    pub within: Range<usize>,
}

fn attribute(tag: &StartTag<usize>, name: &str) -> Option<String> {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned())
}

fn has_class(tag: &StartTag<usize>, class: &str) -> bool {
    attribute(tag, "class")
        .is_some_and(|classes| classes.split_ascii_whitespace().any(|own| own == class))
}

fn start_cell(tag: &StartTag<usize>, number: usize) -> NotebookCell {
    let is_set = |name| attribute(tag, name).is_some_and(|value| value != "false");
    let kind = if has_class(tag, "program") {
        Kind::Program(match (is_set("data-background"), is_set("data-below")) {
            (true, true) => Reach::Below,
            (true, false) => Reach::All,
            (false, _) => Reach::Nearest,
        })
    } else if has_class(tag, "query") {
        Kind::Query { is_tabled: is_set("data-tabled") }
    } else {
        Kind::Prose
    };
    NotebookCell {
        kind,
        name: attribute(tag, "name").unwrap_or_else(|| format!("cell {number}")),
        text: String::new(),
        is_html: has_class(tag, "html"),
        within: tag.span.end..tag.span.end,
    }
}

/// The cells, or the reason why this is no notebook.
pub fn parse(html: &str) -> Result<Vec<NotebookCell>, &'static str> {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    // So that a `<` in a script does not start a tag.
    emitter.naively_switch_states(true);
    let (mut cells, mut is_notebook) = (Vec::<NotebookCell>::new(), false);
    // How many `div`s are open in the current cell, itself included.
    let (mut depth, mut is_hidden) = (0, false);
    let hides = |name: &[u8]| matches!(name, b"script" | b"style");
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        let end = match &token {
            Token::EndTag(tag) => Some(tag.span.start),
            Token::String(text) => Some(text.span.end),
            _ => None,
        };
        if let (Some(cell), Some(end), 1..) = (cells.last_mut(), end, depth) {
            cell.within.end = end;
        }
        match token {
            Token::StartTag(tag) if has_class(&tag, "nb-cell") => {
                cells.push(start_cell(&tag, cells.len() + 1));
                depth = 1;
            }
            Token::StartTag(tag) => {
                is_notebook |= has_class(&tag, "notebook");
                depth += usize::from(depth > 0 && *tag.name == b"div");
                is_hidden = hides(&tag.name);
            }
            Token::EndTag(tag) => {
                depth -= usize::from(depth > 0 && *tag.name == b"div");
                is_hidden = false;
            }
            Token::String(text) if depth > 0 && !is_hidden => {
                cells
                    .last_mut()
                    .into_iter()
                    .for_each(|cell| cell.text += &String::from_utf8_lossy(&text));
            }
            _ => {}
        }
    }
    // SWISH starts a cell's text on a new line, which would put every line number out by one.
    cells.iter_mut().for_each(|cell| {
        cell.text = cell.text.strip_prefix('\n').unwrap_or(&cell.text).trim_end().to_owned()
    });
    match (is_notebook, html.trim().is_empty()) {
        (_, true) => Err("it is empty"),
        (false, _) => Err("it has no <div class=\"notebook\">"),
        _ if cells.is_empty() => Err("it has no cells"),
        _ => Ok(cells),
    }
}

/// The cells that make the program of the cell at `index`, in the order of their loading.
/// A program is the last of its own.
pub fn program_of(cells: &[NotebookCell], index: usize) -> Vec<&NotebookCell> {
    let is_background = matches!(cells[index].kind, Kind::Program(Reach::All | Reach::Below));
    let serves = |&(at, cell): &(usize, &NotebookCell)| match cell.kind {
        Kind::Program(Reach::All) => at <= index || !is_background,
        Kind::Program(Reach::Below) => at <= index,
        _ => false,
    };
    let nearest = cells[..=index].iter().rfind(|cell| cell.kind == Kind::Program(Reach::Nearest));
    let background = cells.iter().enumerate().filter(serves).map(|(_, cell)| cell);
    background.chain(nearest.filter(|_| !is_background)).collect()
}
