//! What each reader of a handout gives, and the lines that it reads.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::session::Indicator;

/// One query, with all that is needed to judge its answers.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Case {
    pub line: usize,
    pub query: String,
    pub expected: String,
    /// Where in the handout the answers are, or would go.
    pub answers: Range<usize>,
    /// After `%% any-order`, the lines of one answer may come in any order.
    pub has_free_lines: bool,
    /// Whether `|:` starts typed input, and `||` output, as they do in version 2.
    pub has_margins: bool,
    /// If the query is the clause of a unit test, its unit.
    pub unit: Option<String>,
    pub defines: Option<Vec<Indicator>>,
    pub forbids: Vec<Indicator>,
    pub tolerance: Option<f64>,
}

/// Each line with its end, and its offset.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_inclusive('\n')
        .scan(0, |next, line| Some((std::mem::replace(next, *next + line.len()), line)))
}
