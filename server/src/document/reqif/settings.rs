use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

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
