//! A document's blocks as CommonMark nests them. The reader's own scan forgives too much to move text by.

use std::iter::successors;

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::document::Span;

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    Item,
    Row,
    /// One that is in no list or quote.
    Paragraph,
    List,
    Header,
    /// A heading or a rule.
    Divider,
    Other,
}

struct Node {
    form: Form,
    /// Without white space at either end.
    span: Span,
    parent: Option<usize>,
    previous: Option<usize>,
    next: Option<usize>,
}

pub struct Layout<'a> {
    pub source: &'a str,
    events: Vec<(Event<'static>, Span)>,
    /// In source order, each before what it holds.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy)]
pub struct Block<'a> {
    pub layout: &'a Layout<'a>,
    node: &'a Node,
}

impl<'a> Layout<'a> {
    pub fn of(source: &'a str) -> Self {
        // The parser knows neither a byte order mark nor a lone CR. Their stand-ins keep every offset.
        let plain = source.char_indices().map(|(at, letter)| match letter {
            '\u{feff}' if at == 0 => "\n\n\n",
            '\r' if !source[at + 1..].starts_with('\n') => "\n",
            _ => &source[at..at + letter.len_utf8()],
        });
        let plain = String::from_iter(plain);
        let events =
            Parser::new_ext(&plain, Options::ENABLE_TABLES).into_offset_iter().map(|(event, span)| {
                let written = plain[span.clone()].trim_ascii_start();
                let start = span.end - written.len();
                // HTML comes with its line end, which the last line of a file lacks.
                let event = match event {
                    Event::Html(html) => Event::Html(html.trim().to_owned().into()),
                    other => other.into_static(),
                };
                (event, start..start + written.trim_ascii_end().len())
            });
        let events = Vec::from_iter(events);
        Self { source, nodes: nest(&events), events }
    }

    /// The items, rows and paragraphs that hold all of a span and start their line, from the inside out.
    pub fn around(&self, span: &Span) -> impl Iterator<Item = Block<'_>> {
        let last = self.nodes.partition_point(|node| node.span.start <= span.start).checked_sub(1);
        successors(self.block(last), |block| block.parent()).filter(|block| {
            [Form::Item, Form::Row, Form::Paragraph].contains(&block.form())
                && span.end <= block.span().end
                && block.indent().trim_ascii().is_empty()
        })
    }

    /// What the page shows within one block, and around it. Whether a list is loose makes no difference.
    pub fn page(&self, block: Span) -> [Vec<&Event<'static>>; 2] {
        let (mut within, mut around) = (Vec::new(), Vec::new());
        for (event, span) in &self.events {
            let is_within = block.start <= span.start && span.end <= block.end;
            match event {
                Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => {}
                // A list that it is alone in.
                Event::Start(Tag::List(_)) | Event::End(TagEnd::List(_)) if *span == block => {}
                // White space and missing cells may be placed just past the end of their block.
                Event::Html(_) | Event::Start(Tag::TableCell) | Event::End(TagEnd::TableCell)
                    if span.is_empty() => {}
                _ if is_within => within.push(event),
                _ => around.push(event),
            }
        }
        [within, around]
    }

    fn block(&self, node: Option<usize>) -> Option<Block<'_>> {
        Some(Block { layout: self, node: &self.nodes[node?] })
    }
}

fn nest(events: &[(Event, Span)]) -> Vec<Node> {
    let (mut nodes, mut parent, mut previous) = (Vec::<Node>::new(), None, None);
    for (event, span) in events {
        let form = match event {
            Event::Start(Tag::Item) => Form::Item,
            Event::Start(Tag::TableRow) => Form::Row,
            Event::Start(Tag::Paragraph) if parent.is_none() => Form::Paragraph,
            Event::Start(Tag::List(_)) => Form::List,
            Event::Start(Tag::TableHead) => Form::Header,
            Event::Start(Tag::Heading { .. }) | Event::Rule => Form::Divider,
            Event::Start(_) => Form::Other,
            Event::End(_) => {
                (previous, parent) = (parent, parent.and_then(|ended: usize| nodes[ended].parent));
                continue;
            }
            _ => continue,
        };
        let this = Some(nodes.len());
        nodes.push(Node { form, span: span.clone(), parent, previous, next: None });
        if let Some(previous) = previous {
            nodes[previous].next = this;
        }
        (parent, previous) = if *event == Event::Rule { (parent, this) } else { (this, None) };
    }
    nodes
}

impl<'a> Block<'a> {
    pub fn form(self) -> Form {
        self.node.form
    }

    pub fn span(self) -> Span {
        self.node.span.clone()
    }

    pub fn parent(self) -> Option<Self> {
        self.layout.block(self.node.parent)
    }

    pub fn previous(self) -> Option<Self> {
        self.layout.block(self.node.previous)
    }

    pub fn next(self) -> Option<Self> {
        self.layout.block(self.node.next)
    }

    pub fn text(self) -> &'a str {
        &self.layout.source[self.span()]
    }

    /// What stands before it on its first line.
    pub fn indent(self) -> &'a str {
        self.layout.source[..self.span().start].rsplit(['\n', '\r']).next().unwrap_or_default()
    }

    /// An item's number, and where it is written.
    pub fn number(self) -> Option<(u64, Span)> {
        let digits = self.text().bytes().take_while(u8::is_ascii_digit).count();
        let number = self.text()[..digits].parse().ok().filter(|_| self.form() == Form::Item)?;
        Some((number, self.span().start..self.span().start + digits))
    }

    /// A row's header.
    pub fn header(self) -> Option<Self> {
        // It is the first thing in its table.
        self.layout
            .block(self.node.parent.map(|table| table + 1))
            .filter(|first| first.form() == Form::Header)
    }
}
