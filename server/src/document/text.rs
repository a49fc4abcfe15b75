use std::ops::Range;
use std::sync::Arc;

use super::Span;

/// Plain text that knows where in the source each part of it stands.
#[derive(Clone, Debug)]
pub struct Text {
    pub plain: Arc<str>,
    /// In order of `plain`, the first starting at 0.
    pub pieces: Arc<[Piece]>,
    /// The source offset that the pieces count from, so that moving a text costs nothing.
    pub origin: usize,
}

/// From `plain` until the next piece, the plain text runs byte for byte with the source from `source`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Piece {
    pub plain: u32,
    pub source: u32,
}

impl Text {
    /// The source span of whole words of the plain text.
    pub fn locate(&self, words: Range<usize>) -> Span {
        let start = self.offset(words.start, words.start);
        start..self.offset(words.end, words.end.saturating_sub(1)).max(start)
    }

    /// Maps `position` through the piece that holds the byte `within`.
    fn offset(&self, position: usize, within: usize) -> usize {
        let before = self.pieces.partition_point(|piece| piece.plain as usize <= within);
        let piece = self.pieces[..before].last().unwrap_or(&Piece { plain: 0, source: 0 });
        self.origin + piece.source as usize + position - piece.plain as usize
    }
}

impl PartialEq for Text {
    fn eq(&self, other: &Self) -> bool {
        let places = |text: &Self| -> Vec<_> {
            text.pieces.iter().map(|piece| (piece.plain, text.origin + piece.source as usize)).collect()
        };
        self.plain == other.plain && places(self) == places(other)
    }
}
