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

    /// Writes the format's own text, in which a tab ends one column before the usual stop.
    pub fn write_literal(&mut self, text: &str) {
        for piece in text.split_inclusive('\t') {
            let Some(before) = piece.strip_suffix('\t') else { return self.write(piece) };
            self.write(before);
            self.text.push('\t');
            self.position.column = (self.position.column + 1) | 7;
        }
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

    /// Pads up to `column`, or stops right here if there is none. Text that has passed the stop
    /// counts as ending at it, so it pushes the later stops along.
    pub fn stop_at(&mut self, column: Option<usize>) {
        let column = column.unwrap_or(self.position.column);
        let padding = column.saturating_sub(self.position.column);
        if self.fills.is_empty() {
            self.mark_fill(' ');
        }
        let count = self.fills.len();
        let mut widths = vec![padding / count; count];
        // What is left over goes to the middle fill, then to those 1 after, 2 before, 3 after it.
        for step in 0..padding % count {
            let middle = count / 2;
            let place = if step % 2 == 1 { Some(middle + step) } else { middle.checked_sub(step) };
            place.and_then(|place| widths.get_mut(place)).into_iter().for_each(|width| *width += 1);
        }
        for ((offset, fill), width) in self.fills.drain(..).zip(widths).rev() {
            self.text.insert_str(offset, &fill.to_string().repeat(width));
        }
        (self.position.column, self.last_stop) = (column, column);
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }

    pub fn into_text(self) -> String {
        self.text
    }
}
