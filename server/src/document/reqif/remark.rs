//! Tells the user what was found, what was passed over, and which settings fit nothing.

use super::contents::Contents;
use super::entry::Entry;
use super::names::{Nature, Skip};
use super::roles::mapping_of;
use super::schema::{Holds, Schema};
use super::xml::shortened;
use crate::document::Options;
use crate::plural::counted;

const MOST_NAMES_LISTED: usize = 40;

/// In the order of [`Skip`]: the noun that is counted, and the words after it.
const SKIPS: [(&str, &str); 9] = [
    ("heading", ""),
    ("note", ""),
    ("figure", ""),
    ("table part", ""),
    ("placeholder", ""),
    ("object", " of another type"),
    ("deleted object", ""),
    ("object", " without text"),
    ("object", " without a known text attribute"),
];

#[derive(Default)]
pub struct Tally {
    skipped: [usize; SKIPS.len()],
    untyped: usize,
    /// The requirements that are left to the model.
    pub open: usize,
    /// The bytes of text in all requirements.
    pub text: usize,
}

impl Tally {
    pub fn add(&mut self, other: &Self) {
        self.skipped.iter_mut().zip(other.skipped).for_each(|(count, more)| *count += more);
        self.untyped += other.untyped;
        self.open += other.open;
        self.text += other.text;
    }

    pub fn count(&mut self, entry: &Entry, nature: Nature) {
        match nature {
            Nature::Not(skip) => self.skipped[skip as usize] += 1,
            _ => self.untyped += usize::from(entry.type_index.is_none()),
        }
    }

    pub fn remark(&self, contents: &Contents, options: &Options) -> String {
        let (objects, open, skipped) =
            (contents.entries.len(), self.open, self.skipped.iter().sum::<usize>());
        let mut remark = counted(objects, "object");
        remark += &format!(", {}", counted(objects - skipped - open, "requirement"));
        if open > 0 {
            remark += &format!(", {open} left to the model to keep or drop");
        }
        if skipped > 0 {
            let counts = self.skipped.iter().zip(SKIPS).filter(|(count, _)| **count > 0);
            let reasons: Vec<String> =
                counts.map(|(count, (noun, after))| counted(*count, noun) + after).collect();
            remark += &format!(", {skipped} skipped ({})", reasons.join(", "));
        }
        if self.untyped > 0 {
            remark +=
                &format!("; {} cannot be tagged, as the file lacks the definition of the type", self.untyped);
        }
        let schema = &contents.schema;
        let mut faults = unmet_settings(schema, options);
        if self.skipped[Skip::NoTextAttribute as usize] > 0 {
            faults.push("name the text attribute with `text` under `[reqif]` in reqlens.toml".into());
        }
        if !faults.is_empty() {
            remark += &format!("; {}; the attributes are {}", faults.join("; "), attribute_names(schema));
        }
        remark
    }
}

fn unmet_settings(schema: &Schema, options: &Options) -> Vec<String> {
    let (settings, attributes) = (&options.reqif, &schema.attributes.all);
    let named = [&settings.text, &settings.id, &settings.class].into_iter().flatten();
    let missing = named.filter(|name| !attributes.iter().any(|attribute| attribute.identity.is_called(name)));
    let mut faults: Vec<_> =
        missing.map(|name| format!("the settings name `{name}`, which is no attribute here")).collect();
    for mapping in &settings.mapping {
        let name = &mapping.attribute;
        let Some(attribute) =
            attributes.iter().find(|attribute| mapping_of(attribute, options) == Some(mapping))
        else {
            faults.push(format!("the settings map classes to `{name}`, which is no enumeration here"));
            continue;
        };
        let choices = &schema.choices.all[schema.choices_of(attribute)];
        let missing =
            mapping.values.values().filter(|value| !choices.iter().any(|choice| choice.is_called(value)));
        faults.extend(missing.map(|value| format!("`{name}` has no value `{value}`")));
    }
    faults
}

fn attribute_names(schema: &Schema) -> String {
    let mut names: Vec<String> = Vec::new();
    let attributes = schema
        .types
        .all
        .iter()
        .flat_map(|object_type| &schema.attributes.all[object_type.attributes.clone()]);
    let (with_words, others): (Vec<_>, Vec<_>) =
        attributes.partition(|attribute| matches!(attribute.holds, Holds::String | Holds::Xhtml));
    for attribute in with_words.into_iter().chain(others) {
        let name = format!("`{}`", shortened(attribute.identity.name()));
        if names.len() == MOST_NAMES_LISTED {
            return names.join(", ") + " and more";
        } else if !names.contains(&name) {
            names.push(name);
        }
    }
    if names.is_empty() { "not defined in the file".into() } else { names.join(", ") }
}
