//! Messages for syntax errors: what the writer of the text most likely meant, and how to write it.
//!
//! The text could not be read, so the advice works on its tokens.

mod brackets;
mod gaps;
mod habits;
mod quotes;

use std::sync::Arc;

use super::edits::{fix, full_stop, line_at, spaced, write};
use super::{Advice, loading, names};
use crate::diagnostic::{ANOTHER_ENCODING, Diagnostic, Fix};
use crate::source::{Place, Source, Span};
use crate::syntax::{Problem, SyntaxError, Word, words};

/// The text that an error is in.
struct Scene<'text> {
    /// The place of the error.
    at: &'text Place,
    /// The tokens of its clause.
    clause: Vec<Word<'text>>,
    /// Whether that is part of a program, and not a query or other lone term.
    is_in_program: bool,
}

impl<'text> Scene<'text> {
    fn text(&self, span: Span) -> &'text str {
        &self.at.source.text[span.range()]
    }

    /// Whether the clause opens more brackets than it closes.
    fn has_open_bracket(&self) -> bool {
        let count = |test: fn(&Word) -> bool| self.clause.iter().filter(|it| test(it)).count();
        count(|word| word.opens()) > count(|word| word.closes())
    }

    /// The tokens before the error, and those from it on.
    fn halves(&self) -> (&[Word<'text>], &[Word<'text>]) {
        self.clause.split_at(self.clause.partition_point(|it| it.span.end <= self.at.span.start))
    }
}

/// The message for a clause of a program.
pub(super) fn unreadable_clause(error: &SyntaxError, source: &Arc<Source>) -> Diagnostic {
    describe(error, source, true)
}

/// The message for a query, or for a term that a program reads.
pub fn unreadable_term(error: &SyntaxError, source: &Arc<Source>) -> Diagnostic {
    describe(error, source, false)
}

fn describe(error: &SyntaxError, source: &Arc<Source>, is_in_program: bool) -> Diagnostic {
    let (at, clause) = (Place::new(source, error.span), Place::new(source, error.clause));
    let scene = Scene { at: &at, clause: words(&clause).collect(), is_in_program };
    if let Some(diagnostic) = quotes::as_cause(error, &scene) {
        return diagnostic;
    }
    if let Problem::Clash { operator } = error.problem
        && is_in_program
        && scene.text(operator) == ":"
        && let Some(diagnostic) = loading::colon_as_cause(&clause, "syntax_error")
    {
        return diagnostic;
    }
    let is_in_path = matches!(error.problem, Problem::Dot | Problem::UnclosedQuote(_))
        || at.text().contains('\\');
    let advice = if is_in_path && names::has_windows_path(&line_at(&at, error.span.start)) {
        Advice::saying(names::BACKSLASHES).offering(quotes::double_backslashes(&scene))
    } else {
        habits::on_line(&scene).unwrap_or_else(|| for_problem(error.problem, &scene))
    };
    let mut diagnostic = advice.onto(labelled(error, &at));
    if let Some(quote) = error.stray_quote {
        diagnostic = diagnostic
            .at(at.with(quote), "this quote is still open at the end of its line")
            .with_help("A closing quote may be missing.");
        diagnostic.fixes = Vec::from_iter(quotes::close(&scene, quote));
    }
    // A misread letter ends its word, so the error is at it or just beside it.
    let beside = error.span.start.saturating_sub(1) as usize..=error.span.end as usize;
    if let Some(guess) = source.guess
        && beside.filter_map(|at| source.text.as_bytes().get(at)).any(|it| !it.is_ascii())
    {
        let help = format!(
            "The file is not Unicode, and this may be a letter that was misread as {}. \
             {ANOTHER_ENCODING}",
            guess.name()
        );
        return Advice::saying(help).onto(diagnostic);
    }
    diagnostic
}

fn labelled(error: &SyntaxError, at: &Place) -> Diagnostic {
    let message = format!("Syntax error: {}", error.sentence(&at.source.text));
    let diagnostic = Diagnostic::error("syntax_error", message);
    match error.problem {
        Problem::UnclosedBracket { stop, .. } => diagnostic
            .at(at.clone(), "opened here")
            .at((stop.start < stop.end).then(|| at.with(stop)), "still open here"),
        Problem::UnclosedQuote(_) | Problem::UnclosedComment => {
            diagnostic.at(at.clone(), "opened here")
        }
        Problem::MissingOperator { previous }
            if at.with(previous.to(at.span)).text().contains('\n') =>
        {
            diagnostic.at(at.with(previous), "after this").at(at.clone(), "before this")
        }
        _ => diagnostic.at(at.clone(), "here"),
    }
}

fn for_problem(problem: Problem, scene: &Scene) -> Advice {
    let (at, (before, after), silently) = (scene.at, scene.halves(), Advice::default());
    let remove = |word: &str, span| fix(format!("Remove the `{word}`"), at, [(span, "")]);
    match problem {
        Problem::UnclosedQuote('\'') => Advice::saying(
            "Add the closing quote. Inside quotes, write an apostrophe twice: 'it''s'.",
        )
        .offering(quotes::close(scene, at.span)),
        Problem::UnclosedQuote(_) => silently.offering(quotes::close(scene, at.span)),
        Problem::UnclosedComment => quotes::for_comment(at),
        Problem::UnknownEscape(_) => Advice::saying("For a backslash itself, write `\\\\`.")
            .offering(quotes::double_backslashes(scene)),
        Problem::UnicodeEscape => {
            Advice::saying(names::BACKSLASHES).offering(quotes::double_backslashes(scene))
        }
        Problem::UnclosedBracket { stop, .. } => silently.offering(brackets::close(scene, stop)),
        Problem::UnopenedBracket => silently.offering(remove(at.text(), at.span)),
        Problem::Dot => for_dot(at),
        Problem::NoFullStop => {
            silently.offering(fix("Add the full stop", at, [full_stop(at, at.span.after())]))
        }
        Problem::MissingOperand if at.text() == "," => {
            let has_stop = after.len() > 1 || !scene.is_in_program;
            let instead = || fix("Change the comma to a full stop", at, [full_stop(at, at.span)]);
            Advice::saying("Take the comma away if the clause ends here.").offering(if has_stop {
                remove(",", at.span)
            } else {
                instead()
            })
        }
        Problem::MissingTerm => silently.offering(match (before.last(), at.text()) {
            (Some(open), _) if open.text == "[" && scene.has_open_bracket() => {
                brackets::close_list(at, open.span)
            }
            (Some(comma), _) if comma.text == "," => remove(",", comma.span),
            (_, ",") | (None, ".") => remove(at.text(), at.span),
            _ => None,
        }),
        Problem::AfterListTail if scene.has_open_bracket() => {
            silently.offering(before.last().and_then(|tail| brackets::close_list(at, tail.span)))
        }
        Problem::Clash { operator } => for_clash(scene, operator),
        Problem::MissingOperator { previous } => gaps::between(scene, previous),
        _ => silently,
    }
}

/// For a term whose priority is too high for the operator beside it.
fn for_clash(scene: &Scene, operator: Span) -> Advice {
    let at = scene.at;
    let rival = words(at).find(|word| matches!(word.text, "=>" | ":-"));
    match rival.filter(|_| scene.text(operator) == ":-") {
        Some(arrow) if arrow.text == "=>" => Advice::saying("For `at least`, Prolog writes `>=`.")
            .offering(write(at, arrow.span, ">=")),
        Some(_) => Advice::saying(
            "Two rules have run together. Is there a comma where a full stop was meant?",
        )
        .offering(separate(scene)),
        None => {
            let opening = spaced(at, at.span.before(), "(").trim_end().to_owned();
            let pair = [(at.span.before(), opening), (at.span.after(), ")".to_owned())];
            Advice::default()
                .offering(separate(scene).or_else(|| fix("Add the brackets", at, pair)))
        }
    }
}

/// Ends a clause that has two necks, before the directive or the rule that the second is part of.
fn separate(scene: &Scene) -> Option<Fix> {
    let (at, clause) = (scene.at, &scene.clause);
    let mut necks = (0..clause.len()).filter(|&it| clause[it].depth == 0 && clause[it].is_neck());
    let between = &clause[necks.next()?..=necks.next()?];
    let [.., last, neck] = between else { return None };
    if scene.text(last.span.after().to(neck.span.before())).ends_with('\n') {
        return fix("Add the full stop", at, [full_stop(at, last.span.after())]);
    }
    let comma = between.iter().rfind(|word| word.depth == 0 && matches!(word.text, "," | ";"))?;
    fix("End the first rule", at, [full_stop(at, comma.span)])
}

/// For a full stop with no space after it.
fn for_dot(dot: &Place) -> Advice {
    let text = &dot.source.text;
    let (before, after) = text.split_at(dot.span.start as usize);
    let is_in_name = |c: char| c.is_alphanumeric() || "_./@-".contains(c);
    let start = before.trim_end_matches(is_in_name).len();
    let rest = after.trim_start_matches(is_in_name);
    let span = Span::new(start, text.len() - rest.len());
    let name = &text[span.range()];
    // No clause can end between the brackets of an argument.
    let is_argument = text[..start].trim_end().ends_with(['(', '[', ','])
        && rest.trim_start().starts_with([')', ']', ',']);
    if is_argument {
        Advice::saying(format!("A name with a full stop in it needs quotes: '{name}'."))
            .offering(quotes::put_around(dot, span))
    } else if name.starts_with(char::is_uppercase) && !rest.starts_with('(') {
        Advice::default()
    } else {
        Advice::saying("To end the clause here, put a space or a new line after it.").offering(fix(
            "Start a new line",
            dot,
            [(dot.span.after(), "\n")],
        ))
    }
}
