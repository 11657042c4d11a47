//! Tells apart what a handout has under a query: output, answers, and the prose after them.
//!
//! It goes by tokens alone, since the operators are not known until a program is loaded.

use super::case::lines;
use crate::session::{Highlight, highlight};

/// What comes after the last answer that is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    NoMore,
    /// Nobody asked, as after `true .`
    Stopped,
    Error(String),
}

pub struct Expected<'a> {
    pub answers: Vec<&'a str>,
    pub ending: Ending,
    /// What the program itself wrote.
    pub output: String,
    /// How much of the text is transcript, in whole lines.
    pub length: usize,
}

/// What an answer ends with.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Semicolon,
    FullStop,
    SpacedFullStop,
    Missing,
}

struct Shown<'a> {
    text: &'a str,
    mark: Mark,
    /// The offset after the mark.
    end: usize,
    /// Whether it could as well be a sentence or a fact.
    is_doubtful: bool,
}

/// What was typed, if the line is `|: text`.
pub fn typed_line(line: &str) -> Option<&str> {
    after_margin(line, "|:")
}

/// What was written, if the line is `|| text`. That form is for output that looks like something else.
fn quoted_line(line: &str) -> Option<&str> {
    after_margin(line, "||")
}

fn after_margin<'a>(line: &'a str, margin: &str) -> Option<&'a str> {
    let rest = line.trim_start().strip_prefix(margin)?.trim_end_matches('\n');
    rest.strip_prefix([' ', '\u{a0}', '\t']).or(rest.is_empty().then_some(rest))
}

/// The names of a query's variables.
pub fn variables(query: &str) -> Vec<&str> {
    let tokens = highlight(query).filter(|&(kind, _)| kind == Highlight::Variable);
    tokens.map(|(_, span)| &query[span.range()]).filter(|&name| name != "_").collect()
}

/// The answer that `text` starts with, if it does.
fn answer_at<'a>(text: &'a str, variables: &[&str]) -> Option<Shown<'a>> {
    use Highlight::{Atom, Bracket, Comment, Functor, Number, Symbol, Variable};
    let (mut tokens, mut depth) = (Vec::<(Highlight, &str)>::new(), 0_usize);
    let (mut start, mut last, mut ending) = (0, 0, None);
    for (kind, span) in highlight(text).filter(|&(kind, _)| kind != Comment) {
        let (word, gap) = (&text[span.range()], &text[last..span.range().start]);
        let mark = match word {
            ";" if depth == 0 => Some(Mark::Semicolon),
            "." if kind != Symbol && gap.is_empty() => Some(Mark::FullStop),
            "." if kind != Symbol => Some(Mark::SpacedFullStop),
            _ => None,
        };
        if let Some(mark) = mark {
            ending = Some((mark, span.range().end));
            break;
        }
        let goes_on = tokens.last().is_none_or(|&(kind, word)| kind == Symbol || word == ",");
        // A line of output may end in a symbol, as `Name?` does.
        let starts_answer = tokens.last().is_some_and(|&(_, word)| word != "," && word != "=")
            && (matches!(word, "true" | "false")
                || (variables.contains(&word) && text[span.range().end..].starts_with(" = ")));
        if depth == 0 && gap.contains('\n') && (!goes_on || starts_answer) && word != "," {
            break;
        } else if depth == 0 && (matches!(word, ":-" | "-->") || word.starts_with('|')) {
            return None;
        } else if kind == Bracket {
            depth = if "([{".contains(word) { depth + 1 } else { depth.checked_sub(1)? };
        }
        if tokens.is_empty() {
            start = span.range().start;
        }
        tokens.push((kind, word));
        last = span.range().end;
    }
    let has_variable = || tokens.iter().any(|(_, word)| variables.contains(word));
    let is_answer = match tokens[..] {
        [(_, "true" | "false")] => true,
        [(Variable | Number, _), (Symbol, _) | (_, "in"), _, ..]
        | [(Functor, _), ..]
        | [(Atom, _), (_, ":"), (Functor, _) | (_, "("), ..] => has_variable(),
        // A constraint, such as `X mod 3#=Y`.
        _ => {
            has_variable() && tokens.iter().any(|(_, word)| word.len() > 1 && word.starts_with('#'))
        }
    };
    let is_word = |&(kind, _): &(Highlight, &str)| matches!(kind, Atom | Variable);
    let is_doubtful =
        tokens.first()?.0 == Functor || tokens.windows(2).any(|pair| pair.iter().all(is_word));
    let (mark, end) = ending.unwrap_or((Mark::Missing, last));
    (is_answer && depth == 0).then(|| Shown { text: &text[start..last], mark, end, is_doubtful })
}

fn is_error(line: &str) -> bool {
    line.trim_start().starts_with("ERROR:")
}

/// The next answer or error, and the offset of its line. What lies before it is output.
fn next_answer<'a>(text: &'a str, variables: &[&str]) -> Option<(usize, Option<Shown<'a>>)> {
    let mut unfinished = None;
    for (start, line) in lines(text) {
        if is_error(line) {
            return Some((start, None));
        }
        let Some(shown) = answer_at(&text[start..], variables) else { continue };
        // Output can look like an answer, but then the true answer comes straight after it.
        let is_followed = || {
            answer_at(&text[start + shown.end..], variables)
                .is_some_and(|next| next.mark != Mark::Missing && !next.is_doubtful)
        };
        match shown.mark {
            Mark::Missing => unfinished = unfinished.or(Some((start, Some(shown)))),
            Mark::FullStop if is_followed() => {}
            _ => return Some((start, Some(shown))),
        }
    }
    unfinished
}

impl<'a> Expected<'a> {
    /// `None` if the text has no answer.
    pub fn read(query: &str, text: &'a str, has_margins: bool) -> Option<Expected<'a>> {
        let variables = variables(query);
        let (mut answers, mut output, mut at) = (Vec::new(), String::new(), 0);
        let ending = loop {
            let Some((skipped, shown)) = next_answer(&text[at..], &variables) else {
                break (!answers.is_empty()).then_some(Ending::Stopped)?;
            };
            for line in text[at..at + skipped].lines() {
                let is_typed = has_margins && typed_line(line).is_some();
                if !is_typed && !line.trim_start().starts_with("Warning:") {
                    output
                        .extend([quoted_line(line).filter(|_| has_margins).unwrap_or(line), "\n"]);
                }
            }
            at += skipped;
            let Some(shown) = shown else {
                let message: String =
                    text[at..].split_inclusive('\n').take_while(|line| is_error(line)).collect();
                at += message.trim_end().len();
                break Ending::Error(message);
            };
            at += shown.end;
            if shown.text == "false" {
                break Ending::NoMore;
            }
            answers.push(shown.text);
            match shown.mark {
                Mark::Semicolon => {}
                Mark::SpacedFullStop => break Ending::Stopped,
                Mark::FullStop | Mark::Missing => break Ending::NoMore,
            }
        };
        let length = text[at..].find('\n').map_or(text.len(), |rest| at + rest + 1);
        Some(Expected { answers, ending, output, length })
    }
}
