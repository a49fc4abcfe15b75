//! Turns wishes for tags into edits. Setting one costs its object, however large the file.

mod definitions;
mod editor;

use std::collections::BTreeSet;

use definitions::{Definitions, drop_unused};
use editor::{Editor, escape};
use reqlens_runtime::{Class, Kind};

use super::contents::Contents;
use super::entry::Entry;
use super::object::{Object, Value};
use super::roles::mapping_of;
use super::schema::Attribute;
use super::settings::Mapping;
use super::tag::{Field, own_values};
use super::xml::Raw;
use crate::document::{Edit, Options, Retag};

/// How the identifiers of the definitions that reqlens adds begin.
pub const OWN_ID_PREFIX: &str = "_reqlens-";

struct Writer<'a> {
    contents: &'a Contents,
    options: &'a Options,
    editor: Editor<'a>,
    definitions: Definitions<'a>,
}

pub fn retag(source: &str, contents: &Contents, changes: &[Retag], options: &Options) -> Vec<Edit> {
    let definitions = Definitions::new(contents, options);
    let mut writer = Writer { contents, options, editor: Editor::new(source), definitions };
    let (mut done, mut untagged) = (BTreeSet::new(), Vec::new());
    for Retag { requirement, class, confirmed } in changes {
        let Some(index) = contents.entry_at(requirement.span.start).filter(|index| done.insert(*index))
        else {
            continue;
        };
        let entry = &contents.entries[index];
        let Ok(object) = Object::at(source, entry.span.clone()) else { continue };
        let before = writer.editor.count();
        let added = match (class, entry.type_index) {
            (None, _) => {
                let own = own_values(&object, &contents.schema, &contents.roles);
                own.iter().for_each(|own| writer.editor.remove(&own.value.span));
                untagged.push(entry);
                Vec::new()
            }
            (Some(_), None) => continue,
            (Some(_), _) if !confirmed && holds_a_persons_word(entry) => continue,
            (Some(class), Some(of_type)) if options.reqif.mapping.is_empty() => {
                writer.set_own(&object, of_type, class, *confirmed)
            }
            (Some(class), Some(of_type)) => writer.fill_mapped(&object, of_type, class),
        };
        writer.editor.append(&object.element, object.list.as_ref(), "VALUES", &added);
        if writer.editor.count() > before {
            writer.editor.stamp(object.head.attribute("LAST-CHANGE").map(Raw::span));
        }
    }
    let Writer { mut editor, definitions, .. } = writer;
    definitions.write(&mut editor);
    if untagged.len() == done.len() && editor.count() > 0 && !contents.pinned {
        let mut uses = vec![0; contents.schema.attributes.all.len()];
        contents
            .entries
            .iter()
            .flat_map(|entry| &entry.own_attributes)
            .for_each(|attribute| uses[*attribute] += 1);
        untagged.iter().flat_map(|entry| &entry.own_attributes).for_each(|attribute| uses[*attribute] -= 1);
        drop_unused(
            contents,
            &untagged.iter().filter_map(|entry| entry.type_index).collect(),
            &uses,
            &mut editor,
        );
    }
    editor.finish()
}

/// A value that reqlens does not know is still someone's choice, which a suggestion must not replace.
fn holds_a_persons_word(entry: &Entry) -> bool {
    entry.tagging.as_ref().is_some_and(|tagging| tagging.unknown.is_some() && !tagging.suggested)
}

impl Writer<'_> {
    /// Changes the values that are there, and gives those to add.
    fn set_own(&mut self, object: &Object, type_index: usize, class: &Class, confirmed: bool) -> Vec<String> {
        let own = own_values(object, &self.contents.schema, &self.contents.roles);
        let mut added = Vec::new();
        for field in Field::ALL {
            let slot = self.definitions.slot(type_index, field);
            let words = field.words(class, confirmed).into_iter().take(room(slot.multi_valued));
            let choices: Vec<String> =
                words.map(|word| self.definitions.choice(field, &slot, word)).collect();
            let mut values = own.iter().filter(|own| own.field == field).map(|own| own.value);
            added.extend(self.set(object, values.next(), &slot.id, &choices));
            values.for_each(|doubled| self.editor.remove(&doubled.span));
        }
        added
    }

    /// Fills the company's own enumerations where they are empty, and gives the values to add.
    fn fill_mapped(&mut self, object: &Object, type_index: usize, class: &Class) -> Vec<String> {
        let schema = &self.contents.schema;
        let mut added = Vec::new();
        for attribute in &schema.attributes.all[schema.types.all[type_index].attributes.clone()] {
            let Some(mapping) = mapping_of(attribute, self.options) else { continue };
            let mut values = object.values.iter().filter(|value| *value.definition == *attribute.identity.id);
            if values.clone().all(|value| value.choices.is_empty()) {
                let choices = self.mapped_choices(attribute, mapping, class);
                added.extend(self.set(object, values.next(), &attribute.identity.id, &choices));
            }
        }
        added
    }

    /// The most telling value first. A functional requirement's categories are left out: alone in an
    /// enumeration, they would read as non-functional.
    fn mapped_choices(&self, attribute: &Attribute, mapping: &Mapping, class: &Class) -> Vec<String> {
        let Contents { schema, roles, .. } = self.contents;
        let details = class.details().take(if class.kind == Kind::Functional {
            class.subtype.iter().len()
        } else {
            usize::MAX
        });
        let mut choices = Vec::new();
        for wanted in details.chain([class.kind.name()]).map(|word| self.options.class_named(word)) {
            let mapped = mapping.values.iter().find(|(word, _)| self.options.class_named(word) == wanted);
            let fits = |index: &usize| match mapped {
                Some((_, value)) => schema.choices.all[*index].is_called(value),
                None => {
                    mapping.values.is_empty() && wanted.is_some() && roles.choices[*index].class == wanted
                }
            };
            let choice =
                schema.choices_of(attribute).find(fits).map(|index| schema.choices.all[index].id.to_string());
            choices.extend(choice.filter(|choice| !choices.contains(choice)));
        }
        choices.truncate(room(attribute.multi_valued));
        choices
    }

    /// Makes a value hold `choices`. Gives the element to add if there is no such value yet.
    fn set(
        &mut self,
        object: &Object,
        value: Option<&Value>,
        definition: &str,
        choices: &[String],
    ) -> Option<String> {
        match value.zip(object.list.as_ref()) {
            None => return (!choices.is_empty()).then(|| enumeration_value(definition, choices)),
            Some((value, _)) if value.choices.iter().map(|(id, _)| id).eq(choices) => {}
            Some((value, _)) if choices.is_empty() => self.editor.remove(&value.span),
            Some((value, list)) => {
                self.editor.replace(&value.span, list, &enumeration_value(definition, choices))
            }
        }
        None
    }
}

fn room(multi_valued: bool) -> usize {
    if multi_valued { usize::MAX } else { 1 }
}

fn enumeration_value(definition: &str, choices: &[String]) -> String {
    let choices: String =
        choices.iter().map(|id| format!("<ENUM-VALUE-REF>{}</ENUM-VALUE-REF>", escape(id))).collect();
    format!(
        "<ATTRIBUTE-VALUE-ENUMERATION>\n\
        \t<DEFINITION><ATTRIBUTE-DEFINITION-ENUMERATION-REF>{}</ATTRIBUTE-DEFINITION-ENUMERATION-REF></DEFINITION>\n\
        \t<VALUES>{choices}</VALUES>\n\
        </ATTRIBUTE-VALUE-ENUMERATION>",
        escape(definition)
    )
}
