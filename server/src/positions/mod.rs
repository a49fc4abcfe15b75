//! Between byte offsets and the lines and columns that people and editors count in.

mod fixed;

use std::borrow::Cow;

pub use fixed::FixedLines;
use ropey::Rope;

/// What a column counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Unit {
    Utf8,
    #[default]
    Utf16,
    Character,
}

/// Both count from 0. A line ends at `\n`, `\r\n` or `\r`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Unit {
    fn count(self, text: &str) -> usize {
        match self {
            Self::Utf8 => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
            Self::Character => text.chars().count(),
        }
    }
}

/// A text that knows the line and column of each offset.
pub trait Positions: Send + Sync {
    fn position(&self, offset: usize) -> Position;

    fn text(&self) -> Cow<'_, str>;

    /// The columns that its byte order mark takes.
    fn hidden_columns(&self) -> usize;

    /// Line and column from 1, as an editor shows them: it hides a byte order mark.
    fn shown(&self, offset: usize) -> (usize, usize) {
        let Position { line, column } = self.position(offset);
        let hidden = if line == 0 { self.hidden_columns() } else { 0 };
        (line + 1, column.saturating_sub(hidden) + 1)
    }
}

/// An editable text whose positions take logarithmic time, however long its lines. Clones share the text.
#[derive(Clone)]
pub struct Lines {
    pub rope: Rope,
    unit: Unit,
}

impl Positions for Lines {
    fn position(&self, offset: usize) -> Position {
        let character = self.rope.byte_to_char(offset.min(self.rope.len_bytes()));
        let line = self.rope.char_to_line(character);
        Position {
            line,
            column: self.units_before(character) - self.units_before(self.rope.line_to_char(line)),
        }
    }

    fn text(&self) -> Cow<'_, str> {
        (&self.rope).into()
    }

    fn hidden_columns(&self) -> usize {
        if self.rope.get_char(0) == Some('\u{feff}') { self.units_before(1) } else { 0 }
    }
}

impl Lines {
    pub fn new(text: &str, unit: Unit) -> Self {
        Self { rope: Rope::from_str(text), unit }
    }

    /// A column past the end of its line means that end, and a line past the last means the end of the text.
    pub fn offset(&self, position: Position) -> usize {
        self.rope.char_to_byte(self.character(position))
    }

    pub fn replace(&mut self, start: Position, end: Position, text: &str) {
        let (start, end) = (self.character(start), self.character(end));
        self.rope.remove(start.min(end)..start.max(end));
        self.rope.insert(start.min(end), text);
    }

    fn character(&self, Position { line, column }: Position) -> usize {
        let Some(text) = self.rope.get_line(line) else { return self.rope.len_chars() };
        let ending =
            text.chars_at(text.len_chars()).reversed().take_while(|c| matches!(c, '\n' | '\r')).count();
        let start = self.rope.line_to_char(line);
        let units =
            (self.units_before(start) + column).min(self.units_before(start + text.len_chars() - ending));
        match self.unit {
            Unit::Utf8 => self.rope.byte_to_char(units),
            Unit::Utf16 => self.rope.utf16_cu_to_char(units),
            Unit::Character => units,
        }
    }

    fn units_before(&self, character: usize) -> usize {
        match self.unit {
            Unit::Utf8 => self.rope.char_to_byte(character),
            Unit::Utf16 => self.rope.char_to_utf16_cu(character),
            Unit::Character => character,
        }
    }
}
