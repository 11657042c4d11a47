//! Draws a diagnostic: the message, the lines of source that it is about, and the help.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents,
    SourceCode, SourceSpan, SpanContents,
};

pub use crate::diagnostic::printable;
use crate::diagnostic::{Diagnostic, Label, Severity};

/// How much of a long line is shown on each side of a label's start.
const CONTEXT_CHARACTERS: usize = 100;

/// How many lines one label may cover.
const MOST_LINES: usize = 6;
/// How long a line of a message may be.
const MOST_CHARACTERS: usize = 2000;

/// The part of a source that some labels are on, cut down to what is worth drawing.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    /// How many lines of the source come before it.
    first_line: usize,
    /// The column of the main label in the source, in characters from 0.
    column: usize,
    labels: Vec<LabeledSpan>,
}

/// A message or its help, with no line longer than a person would read.
fn readable(text: &str) -> String {
    let crop = |line: &str| match line.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => printable(&line[..end]) + "...",
        None => printable(line),
    };
    text.split('\n').map(crop).collect::<Vec<_>>().join("\n")
}

/// The offset after going `count` characters on from `at`, or to the end of the line.
fn towards_line_end(text: &str, at: usize, count: usize) -> usize {
    at + text[at..]
        .chars()
        .take(count)
        .take_while(|&c| c != '\n')
        .map(char::len_utf8)
        .sum::<usize>()
}

impl Excerpt {
    /// The lines around the first label. Gives back the labels that lie elsewhere.
    fn around<'a>(labels: &[&'a Label]) -> Option<(Excerpt, Vec<&'a Label>)> {
        let main = &labels.first()?.place;
        let text = &main.source.text;
        // A label at the very end would be lost, so it moves onto the last character.
        let last = text.trim_end().char_indices().next_back()?.0;
        let start_of = |label: &Label| (label.place.span.start as usize).min(last);
        let at = start_of(labels[0]);
        let before = text[..at].chars().rev().take(CONTEXT_CHARACTERS).take_while(|&c| c != '\n');
        let start = at - before.map(char::len_utf8).sum::<usize>();
        let wanted_end = labels
            .iter()
            .filter(|label| label.place.source == main.source)
            .map(|label| label.place.span.end as usize)
            .max()?;
        let mut end = towards_line_end(text, at, CONTEXT_CHARACTERS);
        for _ in 1..MOST_LINES {
            if end < wanted_end && text[end..].starts_with('\n') {
                end = towards_line_end(text, end + 1, 2 * CONTEXT_CHARACTERS);
            }
        }
        let (near, far): (Vec<&Label>, Vec<&Label>) = labels.iter().partition(|label| {
            label.place.source == main.source && (start..=end).contains(&start_of(label))
        });
        let span = |label: &Label| {
            let length = (label.place.span.end as usize).min(end).saturating_sub(start_of(label));
            LabeledSpan::new(Some(readable(&label.text)), start_of(label) - start, length)
        };
        let (line, column) = main.source.line_and_column(at);
        let excerpt = Excerpt {
            name: printable(&main.source.name),
            text: printable(&text[start..end]) + "\n",
            first_line: line - 1,
            column: column - 1,
            labels: near.into_iter().map(span).collect(),
        };
        Some((excerpt, far))
    }
}

/// miette would number the excerpt's lines from 1, and count its columns in bytes.
impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let (whole, lines) = ((0, self.text.len()).into(), self.text.lines().count());
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            self.text.as_bytes(),
            whole,
            self.first_line,
            self.column,
            lines,
        )))
    }
}

#[derive(Debug)]
struct Report {
    message: String,
    severity: miette::Severity,
    excerpt: Option<Excerpt>,
    help: Option<String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Report {}

impl miette::Diagnostic for Report {
    fn severity(&self) -> Option<miette::Severity> {
        Some(self.severity)
    }

    fn help(&self) -> Option<Box<dyn fmt::Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self.excerpt.as_ref()?)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpt.as_ref()?.labels.iter().cloned()))
    }
}

/// The text to show, with a line end. `width` is the terminal's, if it is one.
pub fn render(diagnostic: &Diagnostic, in_colour: bool, width: Option<usize>) -> String {
    let (severity, title) = match diagnostic.severity {
        Severity::Error => (miette::Severity::Error, "Error:"),
        Severity::Warning => (miette::Severity::Warning, "Warning:"),
        Severity::Explanation => (miette::Severity::Advice, "Why:"),
        Severity::Note => {
            return readable(&diagnostic.message)
                .lines()
                .map(|line| format!("% {line}\n"))
                .collect();
        }
    };
    let labels: Vec<&Label> = diagnostic.labels.iter().collect();
    let (excerpt, elsewhere) = Excerpt::around(&labels).unzip();
    let notes = elsewhere
        .into_iter()
        .flatten()
        .map(|label| format!("{}: {}", label.place.file_and_line(), label.text));
    let help: Vec<String> = notes.chain(diagnostic.help.clone()).collect();
    let help = (!help.is_empty()).then(|| readable(&help.join("\n")));
    let report = Report { message: readable(&diagnostic.message), severity, excerpt, help };

    let mut theme =
        if in_colour { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    (theme.characters.error, theme.characters.warning) = (title.to_owned(), title.to_owned());
    theme.characters.advice = title.to_owned();
    let handler = GraphicalReportHandler::new_themed(theme)
        .with_wrap_lines(width.is_some())
        .with_width(width.unwrap_or(0).max(40));
    let mut text = String::new();
    match handler.with_break_words(false).render_report(&mut text, &report) {
        Ok(()) => text.trim_start().to_owned(),
        Err(_) => printable(&format!("{title} {diagnostic}\n")),
    }
}
