//! Finding a character by its position in a long text, without counting from the start.

use super::Cell;

/// A text of at most this many bytes is simply counted.
pub const SHORT: usize = 128;

/// How many characters lie between two marks.
const SPACING: usize = 16;

/// The offset in bytes of each so many characters, and then their count. ASCII needs only the count.
pub fn marks(text: &str) -> impl Iterator<Item = Cell> {
    let count = text.chars().count();
    let marked = if count == text.len() { "" } else { text };
    marked.char_indices().step_by(SPACING).map(|(offset, _)| offset).chain([count]).map(Cell::size)
}

/// The marks of one text, which each method is given.
#[derive(Clone, Copy, Default)]
pub struct Ruler<'a>(pub(super) &'a [Cell]);

impl Ruler<'_> {
    #[inline]
    pub fn count(self, text: &str) -> usize {
        match self.0.last() {
            Some(count) => count.index(),
            None if text.is_ascii() => text.len(),
            None => text.chars().count(),
        }
    }

    /// Where the character at a position starts, or else the end of the text.
    pub fn offset(self, text: &str, position: usize) -> usize {
        let (start, skipped) = match self.0 {
            [_] => return position.min(text.len()),
            [] => (0, position),
            [marks @ .., _] => (
                marks.get(position / SPACING).map_or(text.len(), |it| it.index()),
                position % SPACING,
            ),
        };
        start + text[start..].chars().take(skipped).map(char::len_utf8).sum::<usize>()
    }
}
