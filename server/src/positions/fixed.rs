use std::borrow::Cow;
use std::sync::Arc;

use super::{Position, Positions, Unit};
use crate::document::Span;

/// Bytes between two marks, and so the most that is searched for one position.
const STEP: usize = 512;

/// The positions in a text that never changes. It shares the text, where a rope would copy it.
#[derive(Clone)]
pub struct FixedLines {
    text: Arc<String>,
    unit: Unit,
    /// The position of every `STEP`th byte.
    marks: Arc<Vec<Position>>,
}

impl FixedLines {
    pub fn new(text: Arc<String>, unit: Unit) -> Self {
        let lines = Self { text, unit, marks: Arc::default() };
        let mut reached = Position::default();
        let marks = (0..lines.text.len() / STEP + 1).map(|mark| {
            let next = lines.after(reached, mark * STEP..(mark + 1) * STEP);
            std::mem::replace(&mut reached, next)
        });
        Self { marks: Arc::new(marks.collect()), ..lines }
    }

    /// Where a span ends, given where it starts.
    fn after(&self, start: Position, span: Span) -> Position {
        let [from, to] = [span.start, span.end].map(|offset| self.text.floor_char_boundary(offset));
        let bytes = self.text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', &bytes[from..to]).map(|at| from + at);
        let line_starts = ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1);
        let (known, from) = line_starts
            .fold((start, from), |(above, _), at| (Position { line: above.line + 1, column: 0 }, at));
        Position { column: known.column + self.unit.count(&self.text[from..to]), ..known }
    }
}

impl Positions for FixedLines {
    fn position(&self, offset: usize) -> Position {
        let mark = offset.min(self.text.len()) / STEP;
        self.after(self.marks[mark], mark * STEP..offset)
    }

    fn text(&self) -> Cow<'_, str> {
        self.text.as_str().into()
    }

    fn hidden_columns(&self) -> usize {
        if self.text.starts_with('\u{feff}') { self.unit.count("\u{feff}") } else { 0 }
    }
}
