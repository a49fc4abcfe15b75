//! The four `reqlens.*` attributes, which together are an object's tag.

use std::sync::Arc;

use reqlens_runtime::{Category, Class, Kind, Subtype};

use super::object::{Object, Value};
use super::roles::{Role, Roles};
use super::schema::{Identity, Schema};
use crate::document::{Options, Span, Tag, UnknownTag};

const SUGGESTED: &str = "suggested";
const CONFIRMED: &str = "confirmed";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Kind,
    Category,
    Subtype,
    Status,
}

impl Field {
    pub const ALL: [Self; 4] = [Self::Kind, Self::Category, Self::Subtype, Self::Status];

    pub fn name(self) -> &'static str {
        match self {
            Self::Kind => "reqlens.Kind",
            Self::Category => "reqlens.Category",
            Self::Subtype => "reqlens.Subtype",
            Self::Status => "reqlens.Status",
        }
    }

    /// By name, since a tool that imports and exports again may give new identifiers.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|field| field.name().eq_ignore_ascii_case(name))
    }

    /// All that a person can choose from in another tool.
    pub fn vocabulary(self, options: &Options) -> Vec<String> {
        match self {
            Self::Kind => Kind::ALL.map(|kind| kind.name().into()).into(),
            Self::Category => {
                let categories = Category::built_in().chain(options.categories.iter().cloned());
                categories.map(|category| category.name().into()).collect()
            }
            Self::Subtype => Subtype::ALL.map(|subtype| subtype.name().into()).into(),
            Self::Status => [SUGGESTED, CONFIRMED].map(String::from).into(),
        }
    }

    /// Its share of a tag.
    pub fn words(self, class: &Class, confirmed: bool) -> Vec<&str> {
        match self {
            Self::Kind => vec![class.kind.name()],
            Self::Category => class.categories.iter().map(Category::name).collect(),
            Self::Subtype => class.subtype.map(Subtype::name).into_iter().collect(),
            Self::Status => vec![if confirmed { CONFIRMED } else { SUGGESTED }],
        }
    }
}

/// An object's value of one of the four attributes.
pub struct OwnValue<'a> {
    pub field: Field,
    /// Its definition's place in the schema.
    pub attribute: usize,
    pub value: &'a Value<'a>,
}

pub fn own_values<'a>(object: &'a Object, schema: &Schema, roles: &Roles) -> Vec<OwnValue<'a>> {
    let own = object.values.iter().filter_map(|value| {
        let attribute = schema.attributes.index(&value.definition)?;
        let Role::Own(field) = roles.attributes[attribute] else { return None };
        Some(OwnValue { field, attribute, value })
    });
    own.collect()
}

/// Spans count from the start of the object.
#[derive(Default)]
pub struct Tagging {
    pub tag: Option<Tag>,
    pub unknown: Option<UnknownTag>,
    /// Only bulk tagging says `suggested`. Whatever else is there, a person has set.
    pub suggested: bool,
}

impl Tagging {
    pub fn read(object: &Object, values: &[OwnValue], schema: &Schema, options: &Options) -> Self {
        let words = |field: Field| {
            let choices =
                values.iter().filter(move |own| own.field == field).flat_map(|own| &own.value.choices);
            choices.map(|(id, span)| (schema.choices.get(id).map_or(&**id, Identity::name), span))
        };
        let suggested = words(Field::Status).any(|(word, _)| word.eq_ignore_ascii_case(SUGGESTED));
        let mut unknown = None;
        let mut reject = |word: &str, span: &Span| {
            unknown.get_or_insert_with(|| UnknownTag { word: word.into(), span: object.relative(span) });
        };
        let (mut kind, mut subtype, mut categories) = (None, None, Vec::new());
        for (word, span) in words(Field::Kind) {
            match Kind::from_name(word) {
                Some(named) => kind = kind.or(Some(named)),
                None => reject(word, span),
            }
        }
        for (word, span) in words(Field::Subtype) {
            match Subtype::from_name(word) {
                Some(named) if subtype.is_none() && kind != Some(Kind::NonFunctional) => {
                    subtype = Some(named)
                }
                _ => reject(word, span),
            }
        }
        for (word, span) in words(Field::Category) {
            match options.category(word) {
                Some(category) if categories.contains(&category) => {}
                Some(category) => categories.push(category),
                None => reject(word, span),
            }
        }
        // Someone who chose only a subtype or a category has said the kind too.
        let implied = subtype.map(|_| Kind::Functional).or(categories.first().map(|_| Kind::NonFunctional));
        let tag = kind.or(implied).zip(values.first()).map(|(kind, first)| Tag {
            class: Arc::new(Class { kind, categories, subtype }),
            confirmed: !suggested,
            span: object.relative(&first.value.span),
        });
        Self { tag, unknown, suggested }
    }
}
