//! The lines that start with an HTML tag or comment.

use super::Shape;
use super::scanner::{Open, Scanner};
use crate::document::Span;
use crate::document::markdown::syntax::line::{self, Margin};
use crate::document::markdown::tag::WrittenTag;

impl Scanner<'_> {
    /// Returns whether it has dealt with the line.
    pub(super) fn html(&mut self, span: Span, margin: &Margin) -> bool {
        let text = &self.source[span.clone()];
        let is = |name: &&str| line::after_element(text, name).is_some();
        if text.starts_with("<!--") {
            if self.open == Open::Text && WrittenTag::parse(text, &[]).is_some() {
                return false;
            } else if text.contains("-->") {
                self.push(Shape::Paragraph, span, margin, Open::Nothing);
            } else {
                self.close_text();
                self.skip_through(|text| text.contains("-->"));
            }
        } else if let Some(name) = ["pre", "script", "style", "textarea"].into_iter().find(is) {
            self.close_text();
            if !closes(text, name) {
                self.skip_through(|text| closes(text, name));
            }
        } else if ["table", "thead", "/thead", "tbody", "tr"].iter().any(is)
            && line::row_starts(text).next().is_some()
        {
            if is(&"table") {
                self.open = Open::Nothing;
            }
            self.html_rows(span, margin);
        } else if ["table", "/table", "ul", "/ul", "ol", "/ol", "p", "div", "/div", "summary"].iter().any(is)
        {
            self.open = Open::Nothing;
            return false;
        } else {
            return ["thead", "/thead", "tbody", "/tbody"].iter().any(is);
        }
        true
    }

    /// The rows from this line to the first that leaves none open.
    fn html_rows(&mut self, line: Span, margin: &Margin) {
        let ends = |text: &str| {
            let last_row = &text[line::row_starts(text).last().unwrap_or(0)..];
            closes(last_row, "tr") || closes(last_row, "table")
        };
        let source = self.source;
        let end = if ends(&source[line.clone()]) {
            line.end
        } else {
            self.skip_through(ends).unwrap_or(source.len())
        };
        let mut starts = line::row_starts(&source[line.start..end]).map(|at| line.start + at).peekable();
        while let Some(start) = starts.next() {
            let shape = Shape::Row { first: self.open != Open::HtmlTable, html: true };
            self.push(shape, start..*starts.peek().unwrap_or(&end), margin, Open::HtmlTable);
        }
    }
}

fn closes(text: &str, element: &str) -> bool {
    text.to_ascii_lowercase().contains(&format!("</{element}>"))
}
