//! Sorts an object's values by the roles of their attributes.

use reqlens_runtime::Class;

use super::names::{Nature, Skip};
use super::object::{Object, Value};
use super::passage::Passage;
use super::roles::{Meaning, Role, Roles, role_of_undefined};
use super::schema::Schema;
use super::xml::{Parsed, is_true};
use crate::document::Options;

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub source: &'a str,
    pub schema: &'a Schema,
    pub roles: &'a Roles,
    pub options: &'a Options,
}

#[derive(Default)]
pub struct Fields {
    pub text: Ranked,
    pub id: Ranked,
    pub title: Ranked,
    pub chapter: Ranked,
    pub embeds_file: bool,
    /// What its attributes say that it is. That outranks its type.
    pub nature: Option<Nature>,
    pub obligation: Nature,
    /// Each with whether the settings name its attribute.
    classes: Vec<(Class, bool)>,
}

#[derive(Default)]
pub struct Ranked(Option<(usize, Passage)>);

impl Ranked {
    fn offer(&mut self, rank: usize, passage: Option<Passage>) {
        if self.0.as_ref().is_none_or(|(best, _)| rank < *best) && passage.is_some() {
            self.0 = passage.map(|passage| (rank, passage));
        }
    }

    pub fn take(&mut self) -> Option<Passage> {
        self.0.take().map(|(_, passage)| passage)
    }
}

impl Fields {
    pub fn read(object: &Object, type_index: Option<usize>, context: Context) -> Parsed<Self> {
        let Context { source, schema, roles, options } = context;
        let mut fields = Self::default();
        for value in &object.values {
            let attribute = schema.attributes.index(&value.definition);
            let role = attribute.map_or_else(
                || role_of_undefined(&value.definition, options),
                |index| roles.attributes[index],
            );
            let passage = || value.passage(source, object.element.span.start);
            match role {
                Role::Text(rank) => {
                    fields.text.offer(rank, passage()?);
                    fields.embeds_file |= fields.text.0.is_none() && embeds_file(value, source);
                }
                Role::Id(rank) => fields.id.offer(rank, passage()?),
                Role::Title(rank) => fields.title.offer(rank, passage()?),
                Role::Chapter => fields.chapter.offer(0, passage()?),
                Role::Deletion if value.simple.is_some_and(|flag| is_true(flag.text)) => {
                    fields.nature = Some(Nature::Not(Skip::Deleted));
                }
                Role::Obligation => {
                    let choice = value.choices.first().and_then(|(id, _)| schema.choices.index(id));
                    fields.obligation = choice.map_or(Nature::Unknown, |choice| roles.choices[choice].nature);
                }
                Role::Sort { named_in_settings } => {
                    let datatype = attribute.map(|index| &schema.attributes.all[index].datatype);
                    let enumeration = datatype.and_then(|id| schema.enumerations.index(id));
                    let separates = enumeration.is_some_and(|index| roles.separates[index]);
                    for choice in value.choices.iter().filter_map(|(id, _)| schema.choices.index(id)) {
                        fields.sort(&roles.choices[choice], separates, named_in_settings);
                    }
                    if let Some(typed) = passage()? {
                        fields.sort(&Meaning::of(&typed.plain, options), false, named_in_settings);
                    }
                }
                Role::Deletion | Role::Own(_) | Role::Unknown | Role::Unused => {}
            }
        }
        fields.nature = fields.nature.or(type_index.and_then(|index| roles.defaults[index]));
        Ok(fields)
    }

    /// In an enumeration that `separates` requirements from the rest, even a value that says nothing overrules the type.
    fn sort(&mut self, meaning: &Meaning, separates: bool, named_in_settings: bool) {
        self.nature = match (self.nature, meaning.nature) {
            (Some(Nature::Not(_)), _) => self.nature,
            (None, Nature::Unknown) => separates.then_some(Nature::Unknown),
            (_, Nature::Unknown) => self.nature,
            (_, nature) => Some(nature),
        };
        self.classes.extend(meaning.class.clone().map(|class| (class, named_in_settings)));
    }

    /// A value that names a kind decides it: `Functional` beside `Security` is a functional requirement.
    pub fn class(&self) -> Option<Class> {
        let any_named = self.classes.iter().any(|(_, named)| *named);
        let classes = || self.classes.iter().filter(|(_, named)| *named == any_named).map(|(class, _)| class);
        let deciding = classes().find(|class| class.categories.is_empty()).or(classes().next())?;
        let mut merged = Class::of_kind(deciding.kind);
        merged.subtype = classes().filter(|class| class.kind == merged.kind).find_map(|class| class.subtype);
        for category in classes().flat_map(|class| &class.categories) {
            if !merged.categories.contains(category) {
                merged.categories.push(category.clone());
            }
        }
        Some(merged)
    }
}

fn embeds_file(value: &Value, source: &str) -> bool {
    let markup = value.markup.clone().map_or("", |span| &source[span]);
    ["<object", ":object", "<img", ":img"].iter().any(|tag| markup.contains(tag))
}
