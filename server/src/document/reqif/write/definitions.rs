//! Defines the `reqlens.*` attributes and their values where they are missing, and drops them when unused.

use std::collections::{BTreeMap, BTreeSet};

use reqlens_runtime::Category;

use super::OWN_ID_PREFIX;
use super::editor::{Editor, escape};
use crate::document::Options;
use crate::document::reqif::contents::Contents;
use crate::document::reqif::roles::Role;
use crate::document::reqif::schema::{Enumeration, Identity, Schema};
use crate::document::reqif::tag::Field;

/// An enumeration attribute of a type, whether the file has it yet or not.
#[derive(Clone)]
pub struct Slot {
    pub id: String,
    pub datatype: String,
    pub multi_valued: bool,
}

/// What the values written so far refer to, and the file lacks.
pub struct Definitions<'a> {
    contents: &'a Contents,
    options: &'a Options,
    /// By the type's place in the schema.
    attributes: BTreeMap<usize, Vec<(Field, Slot)>>,
    /// By the enumeration's identifier: its field, and the identifier and name of each new value.
    choices: BTreeMap<String, (Field, Vec<(String, String)>)>,
    new_ids: BTreeSet<String>,
}

impl<'a> Definitions<'a> {
    pub fn new(contents: &'a Contents, options: &'a Options) -> Self {
        Self {
            contents,
            options,
            attributes: BTreeMap::new(),
            choices: BTreeMap::new(),
            new_ids: BTreeSet::new(),
        }
    }

    pub fn slot(&mut self, type_index: usize, field: Field) -> Slot {
        let Contents { schema, roles, .. } = self.contents;
        let object_type = &schema.types.all[type_index];
        let defined =
            object_type.attributes.clone().find(|index| roles.attributes[*index] == Role::Own(field));
        if let Some(attribute) = defined.map(|index| &schema.attributes.all[index]) {
            let (id, datatype) = (attribute.identity.id.to_string(), attribute.datatype.to_string());
            return Slot { id, datatype, multi_valued: attribute.multi_valued };
        }
        if let Some((_, slot)) =
            self.attributes.get(&type_index).into_iter().flatten().find(|(new, _)| *new == field)
        {
            return slot.clone();
        }
        let id = self.new_id(field, &format!("-of-{}", object_type.identity.id));
        let slot = Slot { id, datatype: self.datatype(field), multi_valued: field == Field::Category };
        self.attributes.entry(type_index).or_default().push((field, slot.clone()));
        slot
    }

    /// The identifier of the value called `word`.
    pub fn choice(&mut self, field: Field, slot: &Slot, word: &str) -> String {
        let schema = &self.contents.schema;
        let name = Category::custom(word);
        let defined = match schema.enumerations.get(&slot.datatype) {
            Some(enumeration) => &schema.choices.all[enumeration.choices.clone()],
            None => {
                self.define_enumeration(field, &slot.datatype);
                &[]
            }
        };
        if let Some(choice) = defined.iter().find(|choice| name.is_named(choice.name())) {
            return choice.id.to_string();
        }
        let mut new = self.choices.get(&slot.datatype).into_iter().flat_map(|(_, choices)| choices);
        let known = new.find(|(_, new)| new == word).map(|(id, _)| id.clone());
        known.unwrap_or_else(|| self.add_choice(field, &slot.datatype, word))
    }

    pub fn write(self, editor: &mut Editor) {
        let (schema, now) = (&self.contents.schema, editor.now.clone());
        let mut enumerations = Vec::new();
        for (id, (field, choices)) in &self.choices {
            let defined = schema.enumerations.get(id);
            let keys = defined.map_or(0, |enumeration| enumeration.next_key)..;
            let values = choices.iter().zip(keys).map(|((id, name), key)| {
                let properties =
                    format!(r#"<PROPERTIES><EMBEDDED-VALUE KEY="{key}" OTHER-CONTENT=""/></PROPERTIES>"#);
                format!("<ENUM-VALUE {}>{properties}</ENUM-VALUE>", identity(id, name, &now))
            });
            let values: Vec<String> = values.collect();
            if let Some(Enumeration { identity, element, list, .. }) = defined {
                editor.append(element, list.as_ref(), "SPECIFIED-VALUES", &values);
                editor.stamp(identity.stamp.clone());
            } else {
                enumerations.push(format!(
                    "<DATATYPE-DEFINITION-ENUMERATION {}>\n\t<SPECIFIED-VALUES>\n\t\t{}\n\t</SPECIFIED-VALUES>\n\
                    </DATATYPE-DEFINITION-ENUMERATION>",
                    identity(id, field.name(), &now),
                    values.join("\n\t\t")
                ));
            }
        }
        editor.append(&schema.content, schema.datatypes.as_ref(), "DATATYPES", &enumerations);
        for (type_index, slots) in &self.attributes {
            let object_type = &schema.types.all[*type_index];
            let definitions = slots.iter().map(|(field, Slot { id, datatype, multi_valued })| {
                format!(
                    "<ATTRIBUTE-DEFINITION-ENUMERATION {} IS-EDITABLE=\"true\" MULTI-VALUED=\"{multi_valued}\">\n\
                    \t<TYPE><DATATYPE-DEFINITION-ENUMERATION-REF>{}</DATATYPE-DEFINITION-ENUMERATION-REF></TYPE>\n\
                    </ATTRIBUTE-DEFINITION-ENUMERATION>",
                    identity(id, field.name(), &now),
                    escape(datatype)
                )
            });
            let definitions: Vec<String> = definitions.collect();
            editor.append(&object_type.element, object_type.list.as_ref(), "SPEC-ATTRIBUTES", &definitions);
            editor.stamp(object_type.identity.stamp.clone());
        }
    }

    /// The enumeration that the field has in this file, for all types alike.
    fn datatype(&mut self, field: Field) -> String {
        let Contents { schema, roles, .. } = self.contents;
        let defined = roles.own_enumerations[field as usize];
        let defined = defined.map(|index| schema.enumerations.all[index].identity.id.to_string());
        let new = || self.choices.iter().find(|(_, (new, _))| *new == field).map(|(id, _)| id.clone());
        defined.or_else(new).unwrap_or_else(|| {
            let id = self.new_id(field, "");
            self.define_enumeration(field, &id);
            id
        })
    }

    fn define_enumeration(&mut self, field: Field, id: &str) {
        if !self.choices.contains_key(id) {
            for word in field.vocabulary(self.options) {
                self.add_choice(field, id, &word);
            }
        }
    }

    fn add_choice(&mut self, field: Field, datatype: &str, word: &str) -> String {
        let id = self.new_id(field, &format!("-{word}"));
        let (_, choices) = self.choices.entry(datatype.to_owned()).or_insert((field, Vec::new()));
        choices.push((id.clone(), word.to_owned()));
        id
    }

    /// The same from one export to the next, so that a second import finds the definitions of the first.
    fn new_id(&mut self, field: Field, suffix: &str) -> String {
        let mut id = field.name().to_lowercase().replace("reqlens.", OWN_ID_PREFIX);
        for letter in suffix.chars() {
            match letter {
                'a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' => id.push(letter),
                _ => id += &format!(".{:x}.", u32::from(letter)),
            }
        }
        let numbered = (1..).map(|number| if number == 1 { id.clone() } else { format!("{id}-{number}") });
        let mut free = numbered.filter(|id| !self.contents.schema.defines(id));
        free.find(|id| self.new_ids.insert(id.clone())).unwrap_or_default()
    }
}

/// Drops what reqlens defined on each of `types` whose values are all gone, and then the enumerations
/// that nothing refers to. `uses` counts the values that are left for each attribute.
pub fn drop_unused(contents: &Contents, types: &BTreeSet<usize>, uses: &[usize], editor: &mut Editor) {
    let Schema { attributes, enumerations, .. } = &contents.schema;
    let is_ours = |identity: &Identity| identity.id.starts_with(OWN_ID_PREFIX);
    let mut dropped = BTreeSet::new();
    for object_type in types.iter().map(|index| &contents.schema.types.all[*index]) {
        let own = object_type.attributes.clone().filter(|index| {
            matches!(contents.roles.attributes[*index], Role::Own(_))
                && is_ours(&attributes.all[*index].identity)
        });
        if own.clone().next().is_some() && own.clone().all(|index| uses[index] == 0) {
            own.clone().for_each(|index| editor.remove(&attributes.all[index].span));
            editor.stamp(object_type.identity.stamp.clone());
            dropped.extend(own);
        }
    }
    let mut freed: BTreeSet<&str> = dropped.iter().map(|index| &*attributes.all[*index].datatype).collect();
    for (_, kept) in attributes.all.iter().enumerate().filter(|(index, _)| !dropped.contains(index)) {
        freed.remove(&*kept.datatype);
    }
    let freed = freed.into_iter().filter_map(|id| enumerations.get(id));
    freed
        .filter(|enumeration| is_ours(&enumeration.identity))
        .for_each(|unused| editor.remove(&unused.element.span));
}

fn identity(id: &str, name: &str, now: &str) -> String {
    format!(r#"IDENTIFIER="{}" LAST-CHANGE="{now}" LONG-NAME="{}""#, escape(id), escape(name))
}
