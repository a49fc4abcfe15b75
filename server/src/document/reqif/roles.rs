//! What each attribute, type and enumeration value of a file is for.

use reqlens_runtime::Class;

use super::names::{Name, Nature, Skip};
use super::schema::{Attribute, Holds, Identity, Schema};
use super::settings::Mapping;
use super::tag::Field;
use crate::document::Options;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Ranked: the lowest counts, and the settings give 0.
    Text(usize),
    Id(usize),
    Title(usize),
    Chapter,
    /// It says what an object is, or of which class.
    Sort {
        named_in_settings: bool,
    },
    Obligation,
    Deletion,
    Own(Field),
    /// Words under a name that says nothing.
    Unknown,
    Unused,
}

#[derive(Clone, Default)]
pub struct Meaning {
    pub nature: Nature,
    pub class: Option<Class>,
}

impl Meaning {
    pub fn of(name: &str, options: &Options) -> Self {
        let name = Name::of_sort(name);
        Self { nature: name.nature(), class: name.class(options) }
    }
}

/// Each list runs with the schema's table of the same name.
#[derive(Default)]
pub struct Roles {
    pub attributes: Vec<Role>,
    pub types: Vec<Meaning>,
    pub choices: Vec<Meaning>,
    /// For each enumeration, whether it tells requirements from other objects.
    pub separates: Vec<bool>,
    /// For each type, whether several attributes might hold its text.
    pub undecided: Vec<bool>,
    /// For each type, what an object is by the default of an attribute, unless it says otherwise.
    pub defaults: Vec<Option<Nature>>,
    /// For each `reqlens.*` field, the enumeration that the file has for it.
    pub own_enumerations: [Option<usize>; Field::ALL.len()],
    /// Where headings have a type of their own, a chapter name elsewhere is only a title.
    pub has_heading_type: bool,
}

impl Roles {
    pub fn new(schema: &Schema, options: &Options) -> Self {
        let types =
            schema.types.all.iter().map(|object_type| Meaning::of(object_type.identity.name(), options));
        let mut roles = Self {
            attributes: schema.attributes.all.iter().map(|attribute| role_of(attribute, options)).collect(),
            types: types.collect(),
            choices: vec![Meaning::default(); schema.choices.all.len()],
            separates: vec![false; schema.enumerations.all.len()],
            ..Self::default()
        };
        roles.has_heading_type =
            roles.types.iter().any(|meaning| meaning.nature == Nature::Not(Skip::Heading));
        roles.own_enumerations = Field::ALL.map(|field| roles.enumeration_of(field, schema));
        roles.read_choices(schema, options);
        for object_type in &schema.types.all {
            let default = object_type.attributes.clone().find_map(|index| roles.default_of(index, schema));
            roles.defaults.push(default);
            let range = object_type.attributes.clone();
            let decided = choose_text(&mut roles.attributes[range.clone()], &schema.attributes.all[range]);
            roles.undecided.push(!decided);
        }
        roles
    }

    /// The one that its attributes use, or else one of its name.
    fn enumeration_of(&self, field: Field, schema: &Schema) -> Option<usize> {
        let Schema { attributes, enumerations, .. } = schema;
        let mut own =
            attributes.all.iter().zip(&self.attributes).filter(|(_, role)| **role == Role::Own(field));
        own.find_map(|(attribute, _)| enumerations.index(&attribute.datatype)).or_else(|| {
            enumerations.all.iter().position(|named| Field::named(named.identity.name()) == Some(field))
        })
    }

    fn default_of(&self, attribute: usize, schema: &Schema) -> Option<Nature> {
        let choice = schema.choices.index(schema.attributes.all[attribute].default_choice.as_ref()?)?;
        let nature = self.choices[choice].nature;
        // A default of `Requirement` stands on DOORS headings too, so it proves nothing.
        (matches!(self.attributes[attribute], Role::Sort { .. }) && matches!(nature, Nature::Not(_)))
            .then_some(nature)
    }

    fn read_choices(&mut self, schema: &Schema, options: &Options) {
        let mut done = vec![false; schema.enumerations.all.len()];
        for (attribute, role) in schema.attributes.all.iter().zip(&self.attributes) {
            let Some(enumeration) = schema.enumerations.index(&attribute.datatype) else { continue };
            let mapping = mapping_of(attribute, options);
            if !matches!(role, Role::Sort { .. } | Role::Obligation) || done[enumeration] && mapping.is_none()
            {
                continue;
            }
            done[enumeration] = true;
            for index in schema.choices_of(attribute) {
                let choice = &schema.choices.all[index];
                self.choices[index] = match mapping.and_then(|mapping| mapped_class(mapping, choice, options))
                {
                    Some(class) => Meaning { nature: Nature::Requirement, class: Some(class) },
                    None if *role == Role::Obligation => {
                        Meaning { nature: Name::new(choice.name()).binding(), class: None }
                    }
                    None => Meaning::of(choice.name(), options),
                };
                self.separates[enumeration] |= matches!(self.choices[index].nature, Nature::Not(_));
            }
        }
    }
}

pub fn mapping_of<'a>(attribute: &Attribute, options: &'a Options) -> Option<&'a Mapping> {
    let mut mappings = options.reqif.mapping.iter();
    mappings.find(|mapping| {
        attribute.holds == Holds::Enumeration && attribute.identity.is_called(&mapping.attribute)
    })
}

/// The role of a value whose definition the file lacks, by the identifier alone.
pub fn role_of_undefined(id: &str, options: &Options) -> Role {
    role_by_name(&Name::new(id), Holds::String, options.reqif.text.as_deref() == Some(id))
}

fn role_of(attribute: &Attribute, options: &Options) -> Role {
    let Attribute { identity, holds, .. } = attribute;
    let is_named = |setting: &Option<String>| setting.as_ref().is_some_and(|name| identity.is_called(name));
    match Field::named(identity.name()) {
        Some(field) if *holds == Holds::Enumeration => Role::Own(field),
        _ if is_named(&options.reqif.id) => Role::Id(0),
        _ if is_named(&options.reqif.class) || mapping_of(attribute, options).is_some() => {
            Role::Sort { named_in_settings: true }
        }
        _ => role_by_name(&Name::new(identity.name()), *holds, is_named(&options.reqif.text)),
    }
}

fn role_by_name(name: &Name, holds: Holds, is_the_text: bool) -> Role {
    let has_words = matches!(holds, Holds::String | Holds::Xhtml);
    if is_the_text {
        Role::Text(0)
    } else if let Some(rank) = name.id_rank() {
        Role::Id(rank + 1)
    } else if name.is_deletion() {
        Role::Deletion
    } else if holds == Holds::Enumeration && name.is_obligation() {
        Role::Obligation
    } else if holds != Holds::Other && name.sorts_objects() {
        Role::Sort { named_in_settings: false }
    } else if !has_words {
        Role::Unused
    } else if name.is_chapter() {
        Role::Chapter
    } else if let Some(rank) = name.text_rank() {
        Role::Text(rank + 1)
    } else if let Some(rank) = name.title_rank() {
        Role::Title(rank)
    } else if name.is_no_text() {
        Role::Unused
    } else {
        Role::Unknown
    }
}

/// Leaves one text attribute to a type: the best named, or else the only rich one, or else the only plain one.
/// False where there are several and no way to choose.
fn choose_text(roles: &mut [Role], attributes: &[Attribute]) -> bool {
    let rank = |role: &Role| if let Role::Text(rank) = role { Some(*rank) } else { None };
    if let Some(best) = roles.iter().filter_map(rank).min() {
        let worse = roles.iter_mut().filter(|role| rank(role).is_some_and(|rank| rank > best));
        worse.for_each(|role| *role = Role::Unused);
        return true;
    }
    for holds in [Holds::Xhtml, Holds::String] {
        let is_candidate =
            |index: &usize| roles[*index] == Role::Unknown && attributes[*index].holds == holds;
        match (0..roles.len()).filter(is_candidate).collect::<Vec<_>>()[..] {
            [] => {}
            [only] => {
                roles[only] = Role::Text(usize::MAX);
                break;
            }
            _ => return false,
        }
    }
    true
}

/// What a value says under a mapping. One that stands for several classes says only their kind.
fn mapped_class(mapping: &Mapping, choice: &Identity, options: &Options) -> Option<Class> {
    let words = mapping.values.iter().filter(|(_, value)| choice.is_called(value));
    let classes: Vec<Class> = words.filter_map(|(word, _)| options.class_named(word)).collect();
    match &classes[..] {
        [] => None,
        [only] => Some(only.clone()),
        [first, rest @ ..] => {
            rest.iter().all(|class| class.kind == first.kind).then(|| Class::of_kind(first.kind))
        }
    }
}
