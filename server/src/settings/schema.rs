//! The JSON schema of `reqlens.toml`.

use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::{FILE_NAME, SettingsFile};
use crate::review::RULES;

pub fn schema() -> Value {
    // Draft 7 is the latest that the TOML language servers read.
    let generator = SchemaSettings::draft07().into_generator();
    let mut schema = generator.into_root_schema_for::<SettingsFile>().to_value();
    schema["title"] = FILE_NAME.into();

    // The type takes any key here; the rules' names are known only at run time.
    let rules = &mut schema["properties"]["rules"];
    let level = std::mem::replace(&mut rules["additionalProperties"], false.into());
    let described =
        RULES.iter().map(|rule| (rule.name, json!({"description": rule.summary, "allOf": [level]})));
    rules["properties"] = described.collect();
    schema
}
