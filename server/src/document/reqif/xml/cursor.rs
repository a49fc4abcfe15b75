use std::borrow::Cow;

use quick_xml::errors::{Error, IllFormedError};
use quick_xml::events::Event;

use super::characters::{BARE_AMPERSAND, is_name};
use super::{Container, Element, Parsed, Raw, broken, reference, shortened};
use crate::document::Span;

const DEEPEST: usize = 512;

pub enum Token<'a> {
    Open(Element<'a>),
    Close(&'a str),
    Text(Raw<'a>),
    Reference(char, Span),
    End,
}

pub struct Cursor<'a> {
    source: &'a str,
    reader: quick_xml::Reader<&'a [u8]>,
    start: usize,
    /// How many elements are open around the stretch that is read.
    outer_depth: usize,
    open: Vec<&'a str>,
    self_closed: bool,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str, span: Span, outer_depth: usize) -> Self {
        let text = source[span.clone()].trim_start_matches('\u{feff}');
        let mut reader = quick_xml::Reader::from_str(text);
        reader.config_mut().check_comments = true;
        Self {
            source,
            reader,
            start: span.end - text.len(),
            outer_depth,
            open: Vec::new(),
            self_closed: false,
        }
    }

    pub fn position(&self) -> usize {
        self.start + self.reader.buffer_position() as usize
    }

    /// The next element outside all others.
    pub fn root(&mut self) -> Parsed<Option<Element<'a>>> {
        const STRAY: &str = "text outside the XML's root element";
        loop {
            match self.token()? {
                Token::Open(element) => return Ok(Some(element)),
                Token::End => return Ok(None),
                Token::Text(raw) if raw.text.trim_ascii().is_empty() => {}
                Token::Text(raw) => return broken(raw.span().end - raw.text.trim_ascii_start().len(), STRAY),
                Token::Reference(..) | Token::Close(_) => return broken(self.position(), STRAY),
            }
        }
    }

    /// The next token inside `parent`, at any depth.
    pub fn within(&mut self, parent: &Element) -> Parsed<Option<Token<'a>>> {
        if self.open.len() < parent.depth {
            return Ok(None);
        }
        let token = self.token()?;
        Ok((self.open.len() >= parent.depth).then_some(token))
    }

    /// Visits each child, and passes over what the visit leaves unread.
    pub fn children(
        &mut self,
        parent: &Element,
        mut visit: impl FnMut(&mut Self, Element<'a>) -> Parsed<()>,
    ) -> Parsed<Container> {
        let mut last_child = None;
        while let Some(token) = self.within(parent)? {
            if let Token::Open(child) = token {
                visit(self, child)?;
                last_child = Some(self.finish(&child)?);
            }
        }
        Ok(Container { span: parent.tag.start..self.position(), opening: parent.tag.span(), last_child })
    }

    /// Reads to the end of an element, and gives its span.
    pub fn finish(&mut self, element: &Element) -> Parsed<Span> {
        while self.within(element)?.is_some() {}
        Ok(element.tag.start..self.position())
    }

    /// The identifier that a `…-REF` element holds, or an element around one.
    pub fn target(&mut self, element: &Element) -> Parsed<Cow<'a, str>> {
        let mut target = Cow::Borrowed("");
        while let Some(token) = self.within(element)? {
            match token {
                Token::Text(raw) if target.is_empty() => target = raw.text.trim_ascii().into(),
                Token::Text(raw) if !raw.text.trim_ascii().is_empty() => {
                    target.to_mut().push_str(raw.text.trim_ascii_end());
                }
                Token::Reference(character, _) => target.to_mut().push(character),
                _ => {}
            }
        }
        Ok(target)
    }

    fn token(&mut self) -> Parsed<Token<'a>> {
        if std::mem::take(&mut self.self_closed) {
            return Ok(self.close());
        }
        loop {
            let start = self.position();
            let event = self.reader.read_event().or_else(|error| match error {
                Error::IllFormed(IllFormedError::UnclosedReference) => broken(start, BARE_AMPERSAND),
                Error::IllFormed(error) => broken(start, shortened(&error.to_string())),
                Error::Syntax(error) => broken(start, error.to_string()),
                error => broken(start, error.to_string()),
            })?;
            let raw = Raw { start, text: &self.source[start..self.position()] };
            return Ok(match event {
                Event::Start(tag) => Token::Open(self.enter(raw, tag.name().0.len(), tag.len())?),
                Event::Empty(tag) => {
                    self.self_closed = true;
                    Token::Open(self.enter(raw, tag.name().0.len(), tag.len())?)
                }
                Event::End(_) => self.close(),
                Event::Text(_) => Token::Text(raw),
                Event::CData(data) => {
                    let opener = "<![CDATA[".len();
                    Token::Text(Raw { start: start + opener, text: &raw.text[opener..opener + data.len()] })
                }
                Event::GeneralRef(_) => Token::Reference(reference(raw)?.0, raw.span()),
                // XML wants it first, but a licence or a blank line that someone put above it harms nothing.
                Event::Decl(_) if self.outer_depth + self.open.len() > 0 => {
                    return broken(start, "an XML declaration inside an element");
                }
                Event::DocType(_) if raw.text.contains("<!ENTITY") => {
                    return broken(start, "the DOCTYPE declares entities, which reqlens never expands");
                }
                Event::DocType(_) if self.outer_depth + self.open.len() > 0 => {
                    return broken(start, "a DOCTYPE inside an element");
                }
                Event::Decl(_) | Event::DocType(_) | Event::Comment(_) | Event::PI(_) => continue,
                Event::Eof => match self.open.last() {
                    Some(name) => {
                        return broken(start, shortened(&format!("the file ends before `</{name}>`")));
                    }
                    None => Token::End,
                },
            });
        }
    }

    fn enter(&mut self, tag: Raw<'a>, name_length: usize, length: usize) -> Parsed<Element<'a>> {
        let (name, attributes) = tag.text[1..=length].split_at(name_length);
        if !is_name(name) {
            return broken(
                tag.start,
                "no valid element name follows this `<`; in text it must be written `&lt;`",
            );
        }
        if self.outer_depth + self.open.len() >= DEEPEST {
            return broken(tag.start, format!("elements are nested deeper than the limit of {DEEPEST}"));
        }
        let local = name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..]);
        self.open.push(local);
        let element = Element { name: local, tag, attributes, depth: self.open.len() };
        if !attributes.is_empty() {
            element.check_attributes()?;
        }
        Ok(element)
    }

    fn close(&mut self) -> Token<'a> {
        Token::Close(self.open.pop().unwrap_or_default())
    }
}
