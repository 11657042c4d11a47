//! Finds the queries in a transcript, and the text under each.

use super::case::{Case, lines};
use super::expected::{Expected, typed_line};
use crate::session::{ClauseScanner, is_blank};

/// Reads for `--exact`: a query is one line, and every line but a `%%` comment is its output.
pub fn read_exact(text: &str) -> Vec<Case> {
    let (mut cases, mut has_free_lines) = (Vec::<Case>::new(), false);
    for (line, (start, text)) in (1..).zip(lines(text)) {
        let end = start + text.len();
        if text.starts_with("%%") {
            has_free_lines |= text.trim_end() == "%% any-order";
        } else if let Some(query) =
            text.strip_prefix("?-").and_then(|rest| rest.strip_prefix([' ', '\u{a0}']))
        {
            let query = query.trim_end().to_owned();
            cases.push(Case { line, query, answers: end..end, has_free_lines, ..Case::default() });
        } else if let Some(case) = cases.last_mut() {
            case.expected += text;
            if !text.trim().is_empty() {
                case.answers.end = end;
            }
        }
    }
    cases
}

/// What follows a prompt such as `?-`, `12 ?-`, `[debug] ?-` or `| ?-`.
fn after_prompt(line: &str) -> Option<&str> {
    let (before, query) = line.split_once("?-")?;
    let before = before.trim_start();
    let before = ["[debug]", "[trace]", "|"]
        .iter()
        .find_map(|mode| before.strip_prefix(mode))
        .unwrap_or(before);
    before.trim().chars().all(|c| c.is_ascii_digit()).then_some(query)
}

pub fn is_prompt(line: &str) -> bool {
    after_prompt(line).is_some()
}

/// A later line of a query, without the `|    ` that the prompt puts before it.
fn after_continuation(line: &str) -> &str {
    let is_indent = |rest: &&str| {
        rest.starts_with('\t')
            || rest.chars().take_while(|&c| c == ' ' || c == '\u{a0}').count() > 1
    };
    line.strip_prefix('|').filter(is_indent).unwrap_or(line)
}

/// Reads a transcript with prose around it. An error starts with the number of its line.
///
/// `headings` are the numbers of lines that end the text under a query, as a prompt does.
pub fn read(
    text: &str,
    needs_answers: bool,
    has_margins: bool,
    headings: &[usize],
) -> Result<Vec<Case>, String> {
    let prompt = |number, line| after_prompt(line).or(headings.contains(&number).then_some(""));
    let prompts: Vec<(usize, usize, &str)> = (1..)
        .zip(lines(text))
        .filter_map(|(number, (start, line))| Some((number, start, prompt(number, line)?)))
        .collect();
    let mut cases = Vec::new();
    for (index, &(line, start, first)) in prompts.iter().enumerate() {
        // A pasted session often ends with a prompt that nobody typed at, or with `halt.`
        if is_blank(first) {
            continue;
        }
        let end = prompts.get(index + 1).map_or(text.len(), |&(_, start, _)| start);
        let (query, length) = read_query(first, &text[start..end])
            .ok_or_else(|| format!("{line}: this query has no full stop"))?;
        let under = &text[start + length..end];
        let expected = Expected::read(&query, under, has_margins);
        if expected.is_none() && query == "halt." {
            continue;
        } else if expected.is_none() && needs_answers {
            return Err(format!(
                "{line}: no answer, such as `X = 1.` or `false.`, follows `?- {query}`; \
                 --record fills answers in"
            ));
        }
        let typed = lines(under).filter(|(_, line)| has_margins && typed_line(line).is_some());
        let typed = || typed.last().map_or(0, |(start, line)| start + line.len());
        let answers =
            start + length..start + length + expected.map_or_else(typed, |found| found.length);
        let expected = text[answers.clone()].to_owned();
        cases.push(Case { line, query, expected, answers, ..Case::default() });
    }
    Ok(cases)
}

/// The query that starts `block`, and how much of the block it takes.
fn read_query(first: &str, block: &str) -> Option<(String, usize)> {
    let (mut query, mut scanner) = (String::new(), ClauseScanner::default());
    for (start, line) in lines(block) {
        query += if start == 0 { first } else { after_continuation(line) };
        if let Some(end) = scanner.find_end(&query) {
            // The answer may be on the query's own line.
            let rest = if is_blank(&query[end..]) { 0 } else { query.len() - end };
            return Some((query[..end].trim().to_owned(), start + line.len() - rest));
        }
    }
    None
}
