//! Edits to XML that follow the prefix, line ends and indentation of the place where they go.

use std::sync::Arc;
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use crate::document::reqif::xml::Container;
use crate::document::{Edit, Span};

const DEEPEST_INDENTATION: usize = 200;

/// The XML that it takes has no prefixes, a line feed wherever a line may break, and a tab for each indent.
pub struct Editor<'a> {
    source: &'a str,
    pub now: Arc<str>,
    edits: Vec<Edit>,
    /// Each replacement once.
    texts: FxHashSet<Arc<str>>,
}

impl<'a> Editor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self {
            source,
            now: humantime::format_rfc3339_seconds(SystemTime::now()).to_string().into(),
            edits: Vec::new(),
            texts: FxHashSet::default(),
        }
    }

    pub fn count(&self) -> usize {
        self.edits.len()
    }

    /// Renews a LAST-CHANGE: an importer may pass over what has an old one.
    pub fn stamp(&mut self, stamp: Option<Span>) {
        self.edits.extend(stamp.map(|span| Edit { span, replacement: Arc::clone(&self.now) }));
    }

    /// Takes the blanks before the element too, which undoes [`Self::append`] to the byte.
    pub fn remove(&mut self, element: &Span) {
        let start = self.source[..element.start].trim_ascii_end().len();
        self.push(start..element.end, "");
    }

    pub fn replace(&mut self, element: &Span, parent: &Container, xml: &str) {
        self.push(element.clone(), &laid_out(xml, self.prefix(parent), self.line_start(element.start)));
    }

    /// Adds elements to the list called `name` in `owner`. A missing list is made, as the first child.
    pub fn append(&mut self, owner: &Container, list: Option<&Container>, name: &str, elements: &[String]) {
        if elements.is_empty() {
            return;
        }
        let (parent, last_child, xml) = match list {
            Some(list) => (list, list.last_child.as_ref(), format!("\n{}", elements.join("\n"))),
            None => (owner, None, format!("<{name}>{}</{name}>", elements.concat())),
        };
        let line_start = last_child.map_or("", |child| self.line_start(child.start));
        let xml = laid_out(&xml, self.prefix(parent), line_start);
        let end = last_child.map_or(parent.opening.end, |child| child.end);
        if parent.span == parent.opening {
            self.push(end - "/>".len()..end, &format!(">{xml}</{}>", self.name(parent)));
        } else {
            self.push(end..end, &xml);
        }
    }

    pub fn finish(mut self) -> Vec<Edit> {
        self.edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
        self.edits
    }

    fn push(&mut self, span: Span, text: &str) {
        let replacement = self.texts.get(text).cloned().unwrap_or_else(|| text.into());
        self.texts.insert(Arc::clone(&replacement));
        self.edits.push(Edit { span, replacement });
    }

    fn name(&self, element: &Container) -> &'a str {
        let tag = &self.source[element.opening.start + 1..element.opening.end];
        tag.split([' ', '\t', '\r', '\n', '/', '>']).next().unwrap_or(tag)
    }

    /// With its colon. A parent's prefix is in scope for its children.
    fn prefix(&self, parent: &Container) -> &'a str {
        let name = self.name(parent);
        name.find(':').map_or("", |colon| &name[..=colon])
    }

    /// The line end and the indentation before an element; nothing if it starts no line.
    fn line_start(&self, offset: usize) -> &'a str {
        let before = self.source[..offset].trim_end_matches([' ', '\t']);
        match ["\r\n", "\n", "\r"].iter().find(|end| before.ends_with(**end)) {
            Some(end) if offset - before.len() <= DEEPEST_INDENTATION => {
                &self.source[before.len() - end.len()..offset]
            }
            _ => "",
        }
    }
}

/// A line feed or a tab in a name must not be taken for layout.
pub fn escape(text: &str) -> String {
    quick_xml::escape::escape(text).replace('\n', "&#10;").replace('\t', "&#9;")
}

fn laid_out(xml: &str, prefix: &str, line_start: &str) -> String {
    let step = if line_start.is_empty() {
        ""
    } else if line_start.ends_with('\t') {
        "\t"
    } else {
        "  "
    };
    let mut laid_out = String::with_capacity(2 * xml.len());
    let mut rest = xml;
    while let Some(offset) = rest.find(['\n', '\t', '<']) {
        let (before, marked) = rest.split_at(offset);
        let mark = &marked[..if marked.starts_with("</") { 2 } else { 1 }];
        laid_out.push_str(before);
        match mark {
            "\n" => laid_out.push_str(line_start),
            "\t" => laid_out.push_str(step),
            _ => laid_out.extend([mark, prefix]),
        }
        rest = &marked[mark.len()..];
    }
    laid_out + rest
}
