use std::borrow::Cow;

use quick_xml::escape::unescape;
use quick_xml::events::attributes::Attributes;

use super::characters::is_name;
use super::{Parsed, broken, reference};
use crate::document::Span;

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
    pub(super) attributes: &'a str,
    pub(super) depth: usize,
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

    pub(super) fn check_attributes(&self) -> Parsed<()> {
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
