use std::collections::BTreeMap;
use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::document::TagStyle;
use crate::document::reqif::ReqifSettings;

/// The settings of reqlens, from the nearest `reqlens.toml` above a file.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SettingsFile {
    /// Files that are specifications whatever they look like, as `.gitignore` patterns.
    pub include: Vec<String>,
    /// Files that are never read, as `.gitignore` patterns. This outranks `include`.
    pub exclude: Vec<String>,
    /// How tags are written in Markdown. Both forms are always read.
    pub tag_style: TagStyle,
    /// Report each requirement that has no tag.
    pub require_tags: bool,
    /// An id must be unique in the whole project, and not only in its file.
    pub global_ids: bool,
    /// Your defined terms, such as "fast lane". The rules on wording pass over them.
    pub terms: Vec<String>,
    /// A severity, or `off`, for each rule that should not keep its default.
    pub rules: BTreeMap<String, Level>,
    /// Your own categories, each with what it means. They become valid in tags.
    pub categories: BTreeMap<String, String>,
    /// A model that `reqlens learn` wrote, as a path from this file's folder.
    pub model: Option<PathBuf>,
    pub reqif: ReqifSettings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Level {
    Off,
    Hint,
    Info,
    Warning,
    Error,
}
