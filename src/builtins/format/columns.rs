//! Column stops: `~t` marks where padding may go, and `~|` or `~+` shares it out.

use crate::stream::{Encoding, Position};

/// Formatted text, of which the last column may still get padding.
pub struct Columns {
    text: String,
    position: Position,
    last_stop: usize,
    /// The offsets in `text` that were marked since the last stop, and what to pad them with.
    fills: Vec<(usize, char)>,
}

impl Columns {
    /// Starts in this column of the output.
    pub fn new(column: usize) -> Columns {
        let position = Position { column, ..Position::default() };
        Columns { text: String::new(), position, last_stop: 0, fills: Vec::new() }
    }

    pub fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.position.advance(text, Encoding::Utf8);
    }

    /// Ends the line, unless it is empty.
    pub fn start_line(&mut self) {
        if self.position.column > 0 {
            self.write("\n");
        }
    }

    pub fn mark_fill(&mut self, fill: char) {
        self.fills.push((self.text.len(), fill));
    }

    /// Ends a column of this width.
    pub fn stop_after(&mut self, width: usize) {
        self.stop_at(Some(self.last_stop + width));
    }

    /// Pads up to `column`. Without one, or if the text has passed it, the stop is right here.
    pub fn stop_at(&mut self, column: Option<usize>) {
        let padding = column.unwrap_or(0).saturating_sub(self.position.column);
        if self.fills.is_empty() {
            self.mark_fill(' ');
        }
        let (share, left_over) = (padding / self.fills.len(), padding % self.fills.len());
        for (from_last, (offset, fill)) in self.fills.drain(..).rev().enumerate() {
            let count = share + usize::from(from_last < left_over);
            self.text.insert_str(offset, &fill.to_string().repeat(count));
        }
        self.position.column += padding;
        self.last_stop = self.position.column;
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn into_text(self) -> String {
        self.text
    }
}
