use reqlens_runtime::{Category, Class, Kind, Subtype};
use schemars::JsonSchema;
use serde::Deserialize;

use super::reqif::ReqifSettings;

/// What a reader needs to know of the file and the settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Options {
    /// The last components of the path, with `/` between them; empty for an unsaved buffer.
    pub name: String,
    pub gate: Gate,
    pub tag_style: TagStyle,
    /// The team's own categories, which are valid in tags beside the built-in ones.
    pub categories: Vec<Category>,
    pub reqif: ReqifSettings,
}

impl Options {
    pub fn category(&self, name: &str) -> Option<Category> {
        Category::from_name(name).or_else(|| self.categories.iter().find(|own| own.is_named(name)).cloned())
    }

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

/// Who decides whether a file is a specification.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gate {
    /// The file's own content.
    #[default]
    Detect,
    /// The settings include it.
    Open,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TagStyle {
    /// `[NFR: security]`, except in running prose, which gets a comment.
    #[default]
    Brackets,
    /// `<!-- NFR: security -->` everywhere.
    Comment,
}
