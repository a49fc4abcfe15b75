//! A walk through XML that checks it on the way, knows where everything stands, and builds no tree.

use std::borrow::Cow;

use quick_xml::errors::{Error, IllFormedError};
use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesRef, Event};

use crate::document::{Span, Unreadable};

const DEEPEST: usize = 512;
/// Keeps the memory of a file that is all tiny elements in proportion.
const MOST_OF_A_KIND: usize = 1_000_000;
const BARE_AMPERSAND: &str = "a `&` that starts no reference must be written `&amp;`";

pub type Parsed<T> = Result<T, Unreadable>;

pub fn broken<T>(offset: usize, cause: impl Into<String>) -> Parsed<T> {
    Err(Unreadable { offset, cause: cause.into() })
}

/// Refuses one more of something when there are too many already.
pub fn admit(count: usize, things: &str, offset: usize) -> Parsed<()> {
    admit_up_to(MOST_OF_A_KIND, count + 1, things, offset)
}

pub fn admit_up_to(limit: usize, total: usize, things: &str, offset: usize) -> Parsed<()> {
    if total <= limit { Ok(()) } else { broken(offset, format!("more than the limit of {limit} {things}")) }
}

/// A stretch of the source as it is written.
#[derive(Clone, Copy)]
pub struct Raw<'a> {
    pub start: usize,
    pub text: &'a str,
}

impl<'a> Raw<'a> {
    pub fn span(self) -> Span {
        self.start..self.start + self.text.len()
    }

    /// An attribute's value, whose references the cursor has checked.
    pub fn unescaped(self) -> Cow<'a, str> {
        unescape(self.text).unwrap_or(Cow::Borrowed(self.text))
    }
}

/// An opening tag.
#[derive(Clone, Copy)]
pub struct Element<'a> {
    /// Without its prefix. An element's place says what it is, so any prefix will do, declared or not.
    pub name: &'a str,
    pub tag: Raw<'a>,
    attributes: &'a str,
    depth: usize,
}

impl<'a> Element<'a> {
    pub fn attribute(&self, name: &str) -> Option<Raw<'a>> {
        let mut attributes = Attributes::new(self.attributes, 0);
        let found = attributes.with_checks(false).flatten().find(|attribute| attribute.key.0 == name)?;
        Some(self.part(&found.value))
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.attribute(name).is_some_and(|value| is_true(value.text))
    }

    /// Where a slice of this tag stands in the source.
    fn part(&self, slice: &str) -> Raw<'a> {
        let offset = slice.as_ptr().addr() - self.tag.text.as_ptr().addr();
        Raw { start: self.tag.start + offset, text: &self.tag.text[offset..offset + slice.len()] }
    }

    fn check_attributes(&self) -> Parsed<()> {
        for attribute in Attributes::new(self.attributes, 0) {
            let attribute = attribute.or_else(|error| {
                let error = error.to_string();
                let cause = error.split_once(": ").map_or(&*error, |(_position, cause)| cause);
                broken(self.tag.start, format!("in the attributes of `{}`: {cause}", self.name))
            })?;
            let value = self.part(&attribute.value);
            if !is_name(attribute.key.0) {
                return broken(self.tag.start, format!("an attribute of `{}` has no valid name", self.name));
            }
            for offset in memchr::memchr2_iter(b'<', b'&', value.text.as_bytes()) {
                if value.text[offset..].starts_with('<') {
                    return broken(
                        value.start + offset,
                        "a `<` in a value must be written `&lt;`, or a quote is missing",
                    );
                }
                reference(Raw { start: value.start + offset, text: &value.text[offset..] })?;
            }
        }
        Ok(())
    }
}

pub fn is_true(value: &str) -> bool {
    value == "1" || value.eq_ignore_ascii_case("true")
}

/// An element that has been read to its end, and may get further children.
#[derive(Clone, Debug, Default)]
pub struct Container {
    pub span: Span,
    pub opening: Span,
    pub last_child: Option<Span>,
}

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

/// The character that the reference at the start of `raw` stands for, and the reference's length.
pub fn reference(raw: Raw) -> Parsed<(char, usize)> {
    let length =
        raw.text[1..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    let (name, rest) = raw.text[1..].split_at(length);
    let character = match name {
        _ if !rest.starts_with(';') => return broken(raw.start, BARE_AMPERSAND),
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        "quot" => '"',
        "apos" => '\'',
        _ => match BytesRef::new(name).resolve_char_ref() {
            Ok(Some(character)) if !u8::try_from(character).is_ok_and(is_forbidden) => character,
            Ok(None) => return broken(raw.start, shortened(&format!("XML defines no entity `&{name};`"))),
            _ => return broken(raw.start, shortened(&format!("XML allows no character `&{name};`"))),
        },
    };
    Ok((character, length + "&;".len()))
}

/// XML allows no control characters but tabs and line ends.
pub fn check_characters(source: &str, span: Span) -> Parsed<()> {
    // Without an early exit inside a chunk, the search is vectorised.
    let is_clean = |chunk: &[u8]| !chunk.iter().fold(false, |found, byte| found | is_forbidden(*byte));
    let bytes = &source.as_bytes()[span.clone()];
    let clean: usize = bytes.chunks(256).take_while(|chunk| is_clean(chunk)).map(<[u8]>::len).sum();
    match bytes[clean..].iter().position(|byte| is_forbidden(*byte)) {
        Some(offset) => {
            let cause = format!("XML allows no control character U+{:04X}", bytes[clean + offset]);
            broken(span.start + clean + offset, cause)
        }
        None => Ok(()),
    }
}

fn is_forbidden(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r')
}

fn is_name(name: &str) -> bool {
    let is_part =
        |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'_' | b':' | b'-' | b'.' | 0x80..);
    name.bytes().next().is_some_and(|first| !matches!(first, b'0'..=b'9' | b'-' | b'.'))
        && name.bytes().fold(true, |valid, byte| valid & is_part(byte))
}

/// A message that quotes the file stays a message, whatever it quotes.
pub fn shortened(message: &str) -> String {
    match message.char_indices().nth(200) {
        Some((end, _)) => format!("{}…", &message[..end]),
        None => message.to_owned(),
    }
}
