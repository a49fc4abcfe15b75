//! The boxes that site generators add to Markdown.

use super::Shape;
use super::scanner::{Open, Scanner};
use crate::document::markdown::syntax::line::{self, Margin};
use crate::document::{Span, moved};

impl Scanner<'_> {
    /// Returns whether it has dealt with the line.
    pub(super) fn callout(&mut self, span: Span, margin: &Margin) -> bool {
        let text = &self.source[span.clone()];
        let placed = |title: Span| moved(&title, span.start as isize);
        if let Some(title) = line::admonition(text) {
            // It holds what is indented below it, as an item does, but its words are an aside, as a quote's are.
            self.open_item(margin.indent, false);
            self.push(Shape::Paragraph, placed(title), margin, Open::Nothing);
            if let Some(title) = self.blocks.last_mut() {
                (title.depth, title.quoted) = (title.depth - 1, true);
            }
        } else if let Some(title) = line::container(text) {
            self.leave_items(margin.indent);
            self.close_text();
            if !title.is_empty() {
                self.push(Shape::Paragraph, placed(title), margin, Open::Nothing);
            }
        } else {
            return false;
        }
        true
    }
}
