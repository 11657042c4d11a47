//! Work on text that is quick whatever the text, so the page's own thread does it.

use std::path::Path;

use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

use super::from_json;
use crate::diagnostic::{Diagnostic, Tree};
use crate::notebook::{self, Kind, NotebookCell};
use crate::session::{self, ClauseScanner, Highlight, highlight, holds_prolog};
use crate::source::{program_of, text_of};

const INDENT: usize = 4;

/// Whether a file is taken for Prolog, by its name.
#[wasm_bindgen(js_name = isProgram)]
pub fn is_program(name: &str) -> bool {
    Path::new(name).extension().is_none() || holds_prolog(Path::new(name))
}

/// A file's text, with a remark if its encoding was guessed. The error says what it is instead.
#[wasm_bindgen]
pub fn decode(name: &str, bytes: &[u8]) -> Result<String, String> {
    let decoded = if is_program(name) { program_of(bytes, None) } else { text_of(bytes, None) }?;
    let remark = Diagnostic::of_encoding(name, &decoded).map(|remark| match decoded.guess {
        Some(guess) if decoded.stray_line.is_none() => {
            format!("{name} is not Unicode, and was read as {}. If its accents look wrong, save it as UTF-8.", guess.name())
        }
        _ => format!("{}. {}", remark.message(), remark.help().unwrap_or_default()),
    });
    Ok(json!({ "text": decoded.text, "remark": remark }).to_string())
}

/// For each token: its kind, and its start and end in UTF-16 units.
#[wasm_bindgen]
pub fn tokens(text: &str) -> Vec<u32> {
    let (mut bytes, mut units) = (0, 0);
    let mut in_units = |offset: u32| {
        units += text[bytes..offset as usize].encode_utf16().count() as u32;
        bytes = offset as usize;
        units
    };
    let triple = |(kind, span): (Highlight, crate::source::Span)| {
        [kind as u32, in_units(span.start), in_units(span.end)]
    };
    highlight(text).flat_map(triple).collect()
}

/// The column at which `line` should start, after the text `before` it.
#[wasm_bindgen]
pub fn indentation(before: &str, line: &str) -> usize {
    session::indentation(before, line, INDENT)
}

/// The queries that a program's comments suggest, each after a `?-` at the start of a line.
#[wasm_bindgen(js_name = suggestedQueries)]
pub fn suggested_queries(text: &str) -> Vec<String> {
    let comments = highlight(text).filter(|&(kind, _)| kind == Highlight::Comment);
    let query = |line: &str| {
        let query = line.trim_start_matches(['%', '*', ' ', '\t']).strip_prefix("?-")?;
        let end = ClauseScanner::default().find_end(&format!("{query}\n"))?;
        Some(query.get(..end).unwrap_or(query).trim().to_owned())
    };
    comments.flat_map(|(_, span)| text[span.range()].lines()).filter_map(query).collect()
}

/// The cells of a notebook. The error says why it is none.
#[wasm_bindgen(js_name = notebookCells)]
pub fn notebook_cells(file: &str, html: &str) -> Result<String, String> {
    let one = |cell: &NotebookCell| {
        let (kind, text) = match cell.kind {
            Kind::Prose if cell.is_html => ("html", &html[cell.within.clone()]),
            Kind::Prose => ("markdown", &*cell.text),
            Kind::Program(_) => ("program", &*cell.text),
            Kind::Query { .. } => ("query", cell.query()),
        };
        let is_tabled = cell.kind == Kind::Query { is_tabled: true };
        json!({ "kind": kind, "name": cell.name_in(file), "text": text, "isTabled": is_tabled })
    };
    Ok(Value::from_iter(notebook::parse(html)?.iter().map(one)).to_string())
}

/// A notebook with other text in one cell, and all the rest as it was.
#[wasm_bindgen(js_name = withCellText)]
pub fn with_cell_text(html: &str, index: usize, text: &str) -> Result<String, String> {
    let within = notebook::parse(html)?.get(index).ok_or("it has no such cell")?.within.clone();
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    Ok(format!("{}\n{text}\n{}", &html[..within.start], &html[within.end..]))
}

/// Draws a tree, without what is under the nodes that are `folded`.
#[wasm_bindgen(js_name = treeSvg)]
pub fn tree_svg(tree: &str, folded: &[usize]) -> Result<String, String> {
    Ok(from_json::<Tree>(tree)?.folded_svg(folded))
}
