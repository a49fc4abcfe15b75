//! What one object is, as far as that can be told without its place in the hierarchy.

use std::sync::Arc;

use reqlens_runtime::Class;

use super::fields::{Context, Fields};
use super::names::{Nature, Skip};
use super::object::Object;
use super::passage::Passage;
use super::tag::{Tagging, own_values};
use super::xml::Parsed;
use crate::document::{Declared, Id, Source, Span};
use crate::language::{IdPrefix, Title, class_of};

/// In bytes: a label such as `Security:` ends before this.
const LONGEST_LABEL: usize = 48;
const LONGEST_HEADING: usize = 300;
/// In bytes: a list's items repeat their stem, so its length bounds the work.
pub const LONGEST_STEM: usize = 600;

pub struct Entry {
    /// In the source. All other spans count from its start.
    pub span: Span,
    pub identifier: Box<str>,
    pub nature: Nature,
    /// A tag or an attribute says that it is a requirement, or its type does in a file that sorts by type.
    pub is_marked: bool,
    pub text: Option<Passage>,
    /// Its last sentence, if that is left open for a list to finish.
    pub stem: Option<Box<Passage>>,
    pub heading: Option<Box<Heading>>,
    pub id: Option<Id>,
    pub declared: Option<Declared>,
    pub tagging: Option<Box<Tagging>>,
    /// The `reqlens.*` definitions that its values refer to.
    pub own_attributes: Box<[usize]>,
    pub type_index: Option<usize>,
}

pub struct Heading {
    pub name: Arc<str>,
    pub title: Title,
}

impl Entry {
    pub fn new(object: &Object, context: Context) -> Parsed<Self> {
        let Context { schema, roles, options, .. } = context;
        let type_index = schema.types.index(&object.type_id);
        let of_type = type_index.map(|index| &roles.types[index]);
        let mut fields = Fields::read(object, type_index, context)?;
        let own_attribute = |name| match object.head.attribute(name) {
            Some(value) => Passage::of_attribute(value, object.element.span.start),
            None => Ok(None),
        };
        let stated = fields.nature.or(of_type.map(|meaning| meaning.nature)).unwrap_or_default();
        let mut nature = match (stated, fields.obligation) {
            (Nature::Not(_), _) | (_, Nature::Unknown) => stated,
            (_, obligation) => obligation,
        };
        let sorts_by_type_or_attribute = roles.has_heading_type || fields.nature == Some(Nature::Requirement);
        let (mut text, chapter, title) = (fields.text.take(), fields.chapter.take(), fields.title.take());
        if text.is_none() && !matches!(nature, Nature::Not(_)) {
            let sentence = own_attribute("LONG-NAME")?.filter(Passage::obliges);
            match (&chapter, title.clone().or(sentence)) {
                (Some(chapter), _) if sorts_by_type_or_attribute || chapter.obliges() => {
                    text = Some(chapter.clone())
                }
                (Some(_), _) => nature = Nature::Not(Skip::Heading),
                _ if type_index.is_some_and(|index| roles.undecided[index]) => {
                    nature = Nature::Not(Skip::NoTextAttribute);
                }
                _ if fields.embeds_file => nature = Nature::Not(Skip::Figure),
                (None, None) => nature = Nature::Not(Skip::NoText),
                (None, title) => text = title,
            }
        }
        let heading = match nature {
            Nature::Not(Skip::Heading) => chapter.or(title).or(text.clone()).or(own_attribute("LONG-NAME")?),
            // DOORS lets one object have a heading and a text.
            _ => chapter.filter(|_| !roles.has_heading_type),
        };
        let id = fields.id.take().or(own_attribute("IDENTIFIER")?);
        let id = id.map(|id| Id { name: id.plain, span: id.span, unique: true });
        let label = text.as_mut().filter(|_| !matches!(nature, Nature::Not(_))).and_then(take_label);
        let prefix = id.as_ref().map_or(IdPrefix::Unknown, |id| prefix_of(&id.name));
        let by_id = if let IdPrefix::Of(kind) = prefix { Some(Class::of_kind(kind)) } else { None };
        let declared = strongest([
            (Source::Attribute, fields.class()),
            (Source::Attribute, of_type.and_then(|meaning| meaning.class.clone())),
            (Source::Label, label),
            (Source::Id, by_id),
        ]);
        let own = own_values(object, schema, roles);
        let tagging = (!own.is_empty()).then(|| Box::new(Tagging::read(object, &own, schema, options)));
        let is_tagged =
            tagging.as_ref().is_some_and(|tagging| tagging.tag.is_some() || tagging.unknown.is_some());
        if nature == Nature::Unknown && declared.is_some() {
            nature = Nature::Requirement;
        }
        Ok(Self {
            span: object.element.span.clone(),
            identifier: object.identifier().trim().into(),
            nature,
            is_marked: is_tagged || stated == Nature::Requirement && sorts_by_type_or_attribute,
            stem: text.as_ref().and_then(stem_of),
            text: text.filter(|_| !matches!(nature, Nature::Not(_))),
            heading: heading
                .filter(|heading| heading.plain.len() <= LONGEST_HEADING)
                .map(|heading| Box::new(Heading { title: Title::of(&heading.plain), name: heading.plain })),
            id,
            declared,
            tagging,
            own_attributes: own.iter().map(|own| own.attribute).collect(),
            type_index,
        })
    }
}

/// The first that states a class gives the kind. A later one that agrees may add the categories.
pub fn strongest(statements: impl IntoIterator<Item = (Source, Option<Class>)>) -> Option<Declared> {
    let mut statements = statements.into_iter().filter_map(|(source, class)| Some((source, class?)));
    let (source, mut class) = statements.next()?;
    for (_, weaker) in statements {
        if weaker.kind == class.kind && class.categories.is_empty() {
            class.categories = weaker.categories;
        }
    }
    Some(Declared { class: Arc::new(class), source })
}

/// Takes `Security:` off the start of a text.
fn take_label(text: &mut Passage) -> Option<Class> {
    let opening = &text.plain[..text.plain.floor_char_boundary(LONGEST_LABEL)];
    let (label, _) = opening.split_once([':', '：'])?;
    let sentence = text.plain[label.len()..].trim_start_matches([':', '：', ' ']);
    let class = class_of(label).filter(|_| !sentence.is_empty())?;
    *text = text.tail(text.plain.len() - sentence.len());
    Some(class)
}

/// Generated identifiers such as `_f3a1…` start with letters that mean nothing.
fn prefix_of(id: &str) -> IdPrefix {
    let (letters, number) = id.split_at(id.find(|digit: char| digit.is_ascii_digit()).unwrap_or(0));
    let is_numbered = number.len() <= 12 && !number.contains(char::is_alphabetic);
    if is_numbered && letters.len() > 1 && letters.starts_with(char::is_alphabetic) {
        IdPrefix::of(letters)
    } else {
        IdPrefix::Unknown
    }
}

fn stem_of(text: &Passage) -> Option<Box<Passage>> {
    if text.plain.ends_with(['.', '!', '?', ';', '。', '；']) {
        return None;
    }
    if text.plain.len() <= LONGEST_STEM / 2 {
        return Some(Box::new(text.clone()));
    }
    let start = text.plain.rfind(". ").map_or(0, |stop| stop + ". ".len());
    (text.plain.len() - start <= LONGEST_STEM).then(|| Box::new(text.tail(start)))
}
