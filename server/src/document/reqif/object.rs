//! One SPEC-OBJECT as it is written.

use std::borrow::Cow;

use super::passage::Passage;
use super::xml::{Container, Cursor, Element, Parsed, Raw, admit, broken};
use crate::document::Span;

/// REQ-IF, CORE-CONTENT, REQ-IF-CONTENT and SPEC-OBJECTS.
const ELEMENTS_AROUND: usize = 4;

pub struct Object<'a> {
    pub head: Element<'a>,
    pub element: Container,
    pub type_id: Cow<'a, str>,
    pub list: Option<Container>,
    pub values: Vec<Value<'a>>,
}

pub struct Value<'a> {
    pub span: Span,
    pub definition: Cow<'a, str>,
    pub simple: Option<Raw<'a>>,
    pub markup: Option<Span>,
    /// The enumeration values that it refers to.
    pub choices: Vec<(Cow<'a, str>, Span)>,
}

impl<'a> Object<'a> {
    pub fn read(cursor: &mut Cursor<'a>, head: Element<'a>) -> Parsed<Self> {
        let (mut type_id, mut list, mut values) = (Cow::default(), None, Vec::new());
        let element = cursor.children(&head, |cursor, child| {
            match child.name {
                "TYPE" => type_id = cursor.target(&child)?,
                "VALUES" => {
                    list = Some(cursor.children(&child, |cursor, value| {
                        admit(values.len(), "values in one object", value.tag.start)?;
                        values.push(Value::read(cursor, value)?);
                        Ok(())
                    })?);
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self { head, element, type_id, list, values })
    }

    /// Reads a span that is one object and nothing else.
    pub fn at(source: &'a str, span: Span) -> Parsed<Self> {
        let mut cursor = Cursor::new(source, span.clone(), ELEMENTS_AROUND);
        let head = cursor.root()?.filter(|head| head.name == "SPEC-OBJECT");
        match head.map(|head| Self::read(&mut cursor, head)).transpose()? {
            Some(object) if object.element.span == span => Ok(object),
            _ => broken(span.start, "not a single SPEC-OBJECT"),
        }
    }

    pub fn identifier(&self) -> Cow<'a, str> {
        self.head.attribute("IDENTIFIER").map(Raw::unescaped).unwrap_or_default()
    }

    /// A span of the source, counted from the start of this object.
    pub fn relative(&self, span: &Span) -> Span {
        span.start - self.element.span.start..span.end - self.element.span.start
    }
}

impl<'a> Value<'a> {
    pub fn read(cursor: &mut Cursor<'a>, head: Element<'a>) -> Parsed<Self> {
        let (mut definition, mut markup, mut choices) = (Cow::default(), None, Vec::new());
        let element = cursor.children(&head, |cursor, child| {
            match child.name {
                "DEFINITION" => definition = cursor.target(&child)?,
                "THE-VALUE" => markup = Some(cursor.finish(&child)?),
                "VALUES" => {
                    cursor.children(&child, |cursor, choice| {
                        admit(choices.len(), "choices in one value", choice.tag.start)?;
                        let target = cursor.target(&choice)?;
                        if !target.is_empty() {
                            choices.push((target, cursor.finish(&choice)?));
                        }
                        Ok(())
                    })?;
                }
                _ => {}
            }
            Ok(())
        })?;
        Ok(Self { span: element.span, definition, simple: head.attribute("THE-VALUE"), markup, choices })
    }

    pub fn passage(&self, source: &str, origin: usize) -> Parsed<Option<Passage>> {
        match (&self.markup, self.simple) {
            (Some(span), _) => Passage::of_markup(source, span.clone(), origin),
            (None, Some(value)) => Passage::of_attribute(value, origin),
            (None, None) => Ok(None),
        }
    }
}
