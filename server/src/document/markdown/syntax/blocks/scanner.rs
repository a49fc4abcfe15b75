//! Cuts a source into headings, paragraphs, list items and table rows, and leaves out code and comments.

use super::{Block, Shape};
use crate::document::markdown::syntax::line::{self, Margin};
use crate::document::{Span, Unreadable, moved};

const MAX_NESTING: usize = 512;
const CODE_INDENT: usize = 4;

/// What the next line may continue.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Open {
    Nothing,
    Text,
    /// Text that only an indented line continues.
    Indented,
    Table,
    HtmlTable,
}

#[derive(Clone, PartialEq)]
struct OpenItem {
    indent: usize,
    ordered: bool,
}

/// All that decides how the lines from `position` on are scanned.
#[derive(Clone, PartialEq)]
pub(super) struct State {
    pub position: usize,
    /// The block that they may still extend or change.
    pub last: Block,
    items: Vec<OpenItem>,
    open: Open,
    last_line: usize,
}

impl State {
    pub fn shift(&mut self, by: isize) {
        self.position = self.position.wrapping_add_signed(by);
        self.last_line = self.last_line.wrapping_add_signed(by);
        self.last.span = moved(&self.last.span, by);
    }
}

pub(super) struct Scanner<'a> {
    pub source: &'a str,
    pub position: usize,
    pub blocks: Vec<Block>,
    pub open: Open,
    items: Vec<OpenItem>,
    /// Where the content of the open text's last line starts.
    last_line: usize,
}

impl<'a> Scanner<'a> {
    /// A scanner at the start of the text, and the front matter before that.
    pub fn new(source: &'a str) -> (Self, Span) {
        let position = if source.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let mut scanner = Self {
            source,
            position,
            blocks: Vec::new(),
            open: Open::Nothing,
            items: Vec::new(),
            last_line: 0,
        };
        let front_matter = scanner.skip_front_matter();
        (scanner, front_matter)
    }

    pub fn resume(&mut self, State { position, last, items, open, last_line }: State) {
        *self = Self { source: self.source, position, blocks: vec![last], open, items, last_line };
    }

    pub fn state(&self) -> Option<State> {
        let Self { position, open, last_line, .. } = *self;
        Some(State {
            position,
            last: self.blocks.last()?.clone(),
            items: self.items.clone(),
            open,
            last_line,
        })
    }

    /// Scans to the end of the next line that starts a block. Returns whether there was one.
    pub fn advance(&mut self) -> Result<bool, Unreadable> {
        let before = self.blocks.len();
        while self.blocks.len() == before
            && let Some((start, text)) = self.next_line()
        {
            self.scan_line(start, text)?;
        }
        Ok(self.blocks.len() > before)
    }

    pub fn next_line(&mut self) -> Option<(usize, &'a str)> {
        let start = self.position;
        let rest = self.source.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        self.position = start + length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        Some((start, &rest[..length]))
    }

    /// Moves past the first line that `is_last` accepts, or to the end, and returns where that line ends.
    pub fn skip_through(&mut self, is_last: impl Fn(&str) -> bool) -> Option<usize> {
        std::iter::from_fn(|| self.next_line())
            .find(|(_, text)| is_last(text))
            .map(|(start, text)| start + text.len())
    }

    fn scan_line(&mut self, start: usize, whole: &'a str) -> Result<(), Unreadable> {
        let margin = line::margin(whole);
        let text = &whole[margin.length..];
        let span = start + margin.length..start + whole.len();
        if margin.quotes + self.items.len() > MAX_NESTING {
            return Err(too_deep(start));
        }
        if text.trim_start().is_empty() {
            self.close_text();
        } else if let Some(fence) = line::fence(text) {
            self.leave_items(margin.indent);
            self.skip_code(fence, &margin);
        } else if line::is_grid_border(text) {
            self.open = if self.open == Open::Table { Open::Table } else { Open::Nothing };
        } else if line::is_table_delimiter(text) {
            self.start_table();
        } else if line::is_rule(text) {
            self.rule(text, &margin);
        } else if let Some((level, words)) = line::heading(text) {
            self.heading(level, span.start + words.start..span.start + words.end, &margin);
        } else if let Some(marker) = line::list_marker(text).filter(|_| !self.ends_a_sentence(text, &margin))
        {
            self.item(marker, span, &margin)?;
        } else if text.starts_with('|') || self.open == Open::Table && text.contains('|') {
            self.leave_items(margin.indent);
            self.push(
                Shape::Row { first: self.open != Open::Table, html: false },
                span,
                &margin,
                Open::Table,
            );
        } else if !(text.starts_with('<') && self.html(span.clone(), &margin)
            || self.callout(span.clone(), &margin))
        {
            self.text(span, &margin);
        }
        Ok(())
    }

    /// A wrapped sentence may end in a line such as `30.`, which is no item unless it continues a numbered list.
    fn ends_a_sentence(&self, text: &str, margin: &Margin) -> bool {
        self.open == Open::Text
            && text.trim_end().chars().all(line::is_in_number)
            && !self.items.iter().any(|item| item.ordered && margin.indent < item.indent + 2)
    }

    pub fn close_text(&mut self) {
        if self.open != Open::HtmlTable {
            self.open = Open::Nothing;
        }
    }

    pub fn push(&mut self, shape: Shape, span: Span, margin: &Margin, open: Open) {
        let is_item = matches!(shape, Shape::Item { .. });
        let depth = if self.items.is_empty() { 0 } else { self.items.len() + usize::from(!is_item) };
        let as_code = self.items.first().map_or(margin.indent, |outermost| outermost.indent) >= CODE_INDENT;
        (self.open, self.last_line) = (open, span.start);
        self.blocks.push(Block {
            shape,
            span,
            depth: depth as u16,
            quoted: margin.quotes > 0,
            as_code,
            size: None,
        });
    }

    pub fn leave_items(&mut self, indent: usize) {
        while self.items.pop_if(|item| indent < item.indent + 2).is_some() {}
    }

    fn skip_code(&mut self, fence: &str, opening: &Margin) {
        self.open = Open::Nothing;
        while let Some((start, whole)) = self.next_line() {
            let margin = line::margin(whole);
            let text = whole[margin.length..].trim_end();
            if margin.quotes < opening.quotes {
                self.position = start;
                return;
            }
            let aligned = margin.quotes == opening.quotes && margin.indent < opening.indent + CODE_INDENT;
            if aligned && text.starts_with(fence) && line::fence(text) == Some(text) {
                return;
            }
        }
    }

    /// Makes the line above a delimiter row the header of a table.
    fn start_table(&mut self) {
        if self.open == Open::Text
            && let Some(text) = self.blocks.last_mut()
        {
            let header = Block { span: self.last_line..text.span.end, ..text.clone() };
            text.span.end = self.last_line;
            self.blocks.push(header);
        } else if self.open != Open::Table {
            return;
        }
        if let Some(header) = self.blocks.last_mut() {
            header.shape = Shape::Row { first: true, html: false };
        }
        self.open = Open::Table;
    }

    fn rule(&mut self, text: &str, margin: &Margin) {
        if self.open == Open::Text
            && let Some(above) = self.blocks.last_mut()
            && above.shape == Shape::Paragraph
            && above.span.start == self.last_line
            && text.starts_with(['=', '-'])
        {
            above.shape = Shape::Heading { level: if text.starts_with('=') { 1 } else { 2 } };
        }
        self.leave_items(margin.indent);
        self.open = Open::Nothing;
    }

    fn heading(&mut self, level: u8, words: Span, margin: &Margin) {
        // One mark that is indented as code is a shell comment.
        if level > 1 || margin.indent < CODE_INDENT {
            self.items.clear();
            self.push(Shape::Heading { level }, words, margin, Open::Nothing);
        }
    }

    pub fn open_item(&mut self, indent: usize, ordered: bool) {
        // Bullets under a numbered item belong to it, even where the author has not indented them.
        let holds = |item: &OpenItem| indent >= item.indent + if item.ordered && !ordered { 0 } else { 2 };
        while self.items.pop_if(|item| !holds(item)).is_some() {}
        self.items.push(OpenItem { indent, ordered });
    }

    fn item(&mut self, mut marker: line::Marker, mut span: Span, margin: &Margin) -> Result<(), Unreadable> {
        self.open_item(margin.indent, marker.ordered);
        span.start += marker.length;
        let mut markers = self.items.len();
        while let Some(inner) = line::list_marker(&self.source[span.clone()]) {
            span.start += inner.length;
            marker = inner;
            markers += 1;
        }
        let text = &self.source[span.clone()];
        if markers > MAX_NESTING {
            return Err(too_deep(span.start));
        } else if let Some(fence) = line::fence(text) {
            self.skip_code(fence, &Margin { indent: margin.indent + marker.length, ..*margin });
        } else if text.starts_with("<!--") && !text.contains("-->") {
            self.skip_through(|text| text.contains("-->"));
        } else {
            if let Some((_, words)) = line::heading(text) {
                span = span.start + words.start..span.start + words.end;
            }
            self.push(Shape::Item { ordered: marker.ordered }, span, margin, Open::Text);
        }
        Ok(())
    }

    fn text(&mut self, span: Span, margin: &Margin) {
        // Word processors indent text with tabs; spaces are the mark of code.
        let is_indented = self.source[..span.start].ends_with("    ");
        if (self.open == Open::Text || self.open == Open::Indented && is_indented)
            && let Some(text) = self.blocks.last_mut()
            && (text.quoted || margin.quotes == 0)
        {
            (text.span.end, self.last_line) = (span.end, span.start);
        } else if !line::is_definition(&self.source[span.clone()]) {
            self.leave_items(margin.indent);
            if !is_indented || !self.items.is_empty() {
                self.push(Shape::Paragraph, span, margin, Open::Text);
            } else if line::may_start_sentence(&self.source[span.clone()]) {
                self.push(Shape::Indented, span, margin, Open::Indented);
            }
        }
    }
}

fn too_deep(offset: usize) -> Unreadable {
    Unreadable { offset, cause: format!("lists or quotes are nested more than {MAX_NESTING} deep") }
}
