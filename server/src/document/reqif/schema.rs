//! The enumerations, types and attributes that a file defines.

use rustc_hash::FxHashMap;

use super::object::Value;
use super::xml::{Container, Cursor, Element, Parsed, Raw, admit};
use crate::document::Span;

#[derive(Default)]
pub struct Schema {
    /// REQ-IF-CONTENT.
    pub content: Container,
    pub datatypes: Option<Container>,
    pub enumerations: Table<Enumeration>,
    pub choices: Table<Identity>,
    pub types: Table<ObjectType>,
    /// Those of relations and specifications too.
    pub attributes: Table<Attribute>,
}

/// Definitions in the order of the file. Of two with the same identifier, a reference means the first.
pub struct Table<T> {
    pub all: Vec<T>,
    by_id: FxHashMap<Box<str>, usize>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { all: Vec::new(), by_id: FxHashMap::default() }
    }
}

impl<T> Table<T> {
    pub fn index(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied()
    }

    pub fn get(&self, id: &str) -> Option<&T> {
        self.index(id).map(|index| &self.all[index])
    }

    fn add(&mut self, head: &Element, make: impl FnOnce(Identity) -> T) -> Parsed<()> {
        admit(self.all.len(), "definitions of one kind", head.tag.start)?;
        let text = |name| head.attribute(name).map(Raw::unescaped).unwrap_or_default().trim().into();
        let stamp = head.attribute("LAST-CHANGE").map(Raw::span);
        let identity = Identity { id: text("IDENTIFIER"), name: text("LONG-NAME"), stamp };
        self.by_id.entry(identity.id.clone()).or_insert(self.all.len());
        self.all.push(make(identity));
        Ok(())
    }
}

pub struct Identity {
    pub id: Box<str>,
    name: Box<str>,
    /// The value of LAST-CHANGE.
    pub stamp: Option<Span>,
}

impl Identity {
    /// Some producers name nothing, and choose telling identifiers instead.
    pub fn name(&self) -> &str {
        if self.name.is_empty() { &self.id } else { &self.name }
    }

    /// Whether the settings mean it by this name.
    pub fn is_called(&self, name: &str) -> bool {
        *self.id == *name || self.name.to_lowercase() == name.trim().to_lowercase()
    }
}

pub struct Enumeration {
    pub identity: Identity,
    pub element: Container,
    pub list: Option<Container>,
    /// Its part of [`Schema::choices`].
    pub choices: Span,
    pub next_key: u64,
}

pub struct ObjectType {
    pub identity: Identity,
    pub element: Container,
    pub list: Option<Container>,
    /// Its part of [`Schema::attributes`].
    pub attributes: Span,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    String,
    Xhtml,
    Enumeration,
    Other,
}

pub struct Attribute {
    pub identity: Identity,
    pub span: Span,
    pub holds: Holds,
    pub datatype: Box<str>,
    pub multi_valued: bool,
    pub default_choice: Option<Box<str>>,
}

impl Schema {
    pub fn read_datatypes(&mut self, cursor: &mut Cursor, head: &Element) -> Parsed<()> {
        self.datatypes = Some(cursor.children(head, |cursor, datatype| match datatype.name {
            "DATATYPE-DEFINITION-ENUMERATION" => self.read_enumeration(cursor, &datatype),
            _ => Ok(()),
        })?);
        Ok(())
    }

    pub fn read_types(&mut self, cursor: &mut Cursor, head: &Element) -> Parsed<()> {
        cursor.children(head, |cursor, head| {
            let first = self.attributes.all.len();
            let (element, list) = with_list(cursor, &head, "SPEC-ATTRIBUTES", |cursor, head| {
                self.read_attribute(cursor, &head)
            })?;
            let attributes = first..self.attributes.all.len();
            match head.name {
                "SPEC-OBJECT-TYPE" => {
                    self.types.add(&head, |identity| ObjectType { identity, element, list, attributes })
                }
                _ => Ok(()),
            }
        })?;
        Ok(())
    }

    /// The places in [`Self::choices`] of what an attribute offers.
    pub fn choices_of(&self, attribute: &Attribute) -> Span {
        self.enumerations.get(&attribute.datatype).map_or(0..0, |enumeration| enumeration.choices.clone())
    }

    pub fn defines(&self, id: &str) -> bool {
        [&self.enumerations.by_id, &self.choices.by_id, &self.types.by_id, &self.attributes.by_id]
            .iter()
            .any(|ids| ids.contains_key(id))
    }

    fn read_enumeration(&mut self, cursor: &mut Cursor, head: &Element) -> Parsed<()> {
        let (first, mut next_key) = (self.choices.all.len(), 0);
        let (element, list) = with_list(cursor, head, "SPECIFIED-VALUES", |cursor, choice| {
            with_list(cursor, &choice, "PROPERTIES", |_, embedded| {
                let key = embedded.attribute("KEY").and_then(|key| key.text.parse::<u32>().ok());
                next_key = next_key.max(key.map_or(0, |key| u64::from(key) + 1));
                Ok(())
            })?;
            self.choices.add(&choice, |identity| identity)
        })?;
        let choices = first..self.choices.all.len();
        self.enumerations.add(head, |identity| Enumeration { identity, element, list, choices, next_key })
    }

    fn read_attribute(&mut self, cursor: &mut Cursor, head: &Element) -> Parsed<()> {
        let (mut datatype, mut default_choice) = (Box::default(), None);
        let element = cursor.children(head, |cursor, child| {
            match child.name {
                "TYPE" => datatype = cursor.target(&child)?.into(),
                "DEFAULT-VALUE" => {
                    cursor.children(&child, |cursor, value| {
                        default_choice = Value::read(cursor, value)?.choices.pop().map(|(id, _)| id.into());
                        Ok(())
                    })?;
                }
                _ => {}
            }
            Ok(())
        })?;
        let holds = match head.name {
            "ATTRIBUTE-DEFINITION-STRING" => Holds::String,
            "ATTRIBUTE-DEFINITION-XHTML" => Holds::Xhtml,
            "ATTRIBUTE-DEFINITION-ENUMERATION" => Holds::Enumeration,
            _ => Holds::Other,
        };
        let (span, multi_valued) = (element.span, head.is_set("MULTI-VALUED"));
        self.attributes.add(head, |identity| Attribute {
            identity,
            span,
            holds,
            datatype,
            multi_valued,
            default_choice,
        })
    }
}

/// Visits the children of the child called `list`. Gives the element, and that child if it is there.
fn with_list<'a>(
    cursor: &mut Cursor<'a>,
    head: &Element,
    list: &str,
    mut visit: impl FnMut(&mut Cursor<'a>, Element<'a>) -> Parsed<()>,
) -> Parsed<(Container, Option<Container>)> {
    let mut found = None;
    let element = cursor.children(head, |cursor, child| {
        if child.name == list {
            found = Some(cursor.children(&child, &mut visit)?);
        }
        Ok(())
    })?;
    Ok((element, found))
}
