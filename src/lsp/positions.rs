//! Between places in a program and the client's positions, whose columns count code units.

use std::sync::Arc;

use lsp_types::{Position, Range};

use crate::source::{Place, Source, Span, composed};

/// The units that the client counts.
#[derive(Clone, Copy, Default)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Encoding> {
        [Encoding::Utf8, Encoding::Utf16, Encoding::Utf32].into_iter().find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Encoding::Utf8 => "utf-8",
            Encoding::Utf16 => "utf-16",
            Encoding::Utf32 => "utf-32",
        }
    }

    fn width(self, character: char) -> u32 {
        match self {
            Encoding::Utf8 => character.len_utf8() as u32,
            Encoding::Utf16 => character.len_utf16() as u32,
            Encoding::Utf32 => 1,
        }
    }

    /// The start of a line, up to a column. A column past its end means its end.
    fn before(self, line: &str, column: u32) -> &str {
        let mut units = 0;
        let end = line.find(|character| {
            units += self.width(character);
            units > column
        });
        &line[..end.unwrap_or(line.len())]
    }

    /// The offset of a position in a buffer, whatever its line ends.
    pub fn offset(self, text: &str, Position { line, character }: Position) -> usize {
        let mut rest = text;
        for _ in 0..line {
            let Some(end) = rest.bytes().position(|byte| matches!(byte, b'\r' | b'\n')) else {
                return text.len();
            };
            rest = rest[end..].strip_prefix("\r\n").unwrap_or(&rest[end + 1..]);
        }
        let own = rest.split(['\r', '\n']).next().unwrap_or_default();
        text.len() - rest.len() + self.before(own, character).len()
    }
}

/// Measures one file.
#[derive(Clone, Copy)]
pub struct Gauge {
    encoding: Encoding,
    /// The units of a byte order mark that the client counts, and the program's text lacks.
    mark: u32,
}

impl Gauge {
    /// `buffer` is the client's text, if the file is open.
    pub fn new(encoding: Encoding, buffer: Option<&str>) -> Gauge {
        let marks = buffer.unwrap_or_default().chars().take_while(|&it| it == '\u{feff}');
        Gauge { encoding, mark: marks.map(|it| encoding.width(it)).sum() }
    }

    fn margin(self, line: u32) -> u32 {
        if line == 0 { self.mark } else { 0 }
    }

    pub fn range(self, place: &Place) -> Range {
        let position = |(line, column): (usize, usize)| {
            let text = place.source.saved_line(line - 1).map_or("", |(_, text)| text);
            let units: u32 = text.chars().take(column - 1).map(|it| self.encoding.width(it)).sum();
            Position::new(line as u32 - 1, self.margin(line as u32 - 1) + units)
        };
        Range::new(position(place.start()), position(place.end()))
    }

    /// The empty place at a position. `None` past the last line.
    pub fn place(self, source: &Arc<Source>, position: Position) -> Option<Place> {
        let (start, line) = source.saved_line(position.line as usize)?;
        let column = position.character.saturating_sub(self.margin(position.line));
        let offset = start + composed(self.encoding.before(line, column)).len();
        let offset = source.text.floor_char_boundary(offset);
        Some(Place::new(source, Span::new(offset, offset)))
    }
}
