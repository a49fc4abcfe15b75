use std::collections::BTreeMap;

use reqlens_runtime::{Class, Kind, Subtype};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::Options;

/// How ReqIF is read and written. An attribute is named by its LONG-NAME or its IDENTIFIER.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ReqifSettings {
    /// The attribute that holds a requirement's text.
    pub text: Option<String>,
    /// The attribute that holds a requirement's id.
    pub id: Option<String>,
    /// The attribute in which authors declare a class.
    pub class: Option<String>,
    /// Enumerations of your own that take the classes, in place of the `reqlens.*` attributes.
    pub mapping: Vec<Mapping>,
}

/// An enumeration attribute that the files already have. A value that is there is never replaced.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Mapping {
    pub attribute: String,
    /// The enumeration's value for each kind, category or subtype. Without it, values are matched by name.
    #[serde(default)]
    pub values: BTreeMap<String, String>,
}

impl Options {
    /// The class that the name of a kind, a subtype or a category implies.
    pub fn class_named(&self, name: &str) -> Option<Class> {
        let of_subtype = |subtype| Class { subtype: Some(subtype), ..Class::of_kind(Kind::Functional) };
        let of_category =
            |category| Class { categories: vec![category], ..Class::of_kind(Kind::NonFunctional) };
        (Kind::from_name(name).map(Class::of_kind))
            .or_else(|| Subtype::from_name(name).map(of_subtype))
            .or_else(|| self.category(name).map(of_category))
    }
}
