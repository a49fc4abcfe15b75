//! The sets that the model is scored on and never learns from.

use std::path::Path;

use anyhow::Result;

use super::examples::text_hash;
use crate::data::{self, Row};

/// No training row may be a near copy of a row in these.
pub const SCORED: [&str; 7] =
    ["markdown-authors", "turkish", "promise", "promise-exp", "nfrlocator", "mlr-promise", "secreq"];

pub struct Sets {
    /// Real specifications, labelled by their authors. For development.
    pub authors: Vec<Row>,
    /// For development.
    pub turkish: Vec<Row>,
    /// The model-labelled documents that training leaves out. For development.
    pub left_out: Vec<Row>,
    /// The test.
    pub promise: Vec<Row>,
}

impl Sets {
    pub fn load(folder: &Path) -> Result<Self> {
        let mut left_out = load(folder, "model-labelled")?;
        left_out.retain(|row| is_left_out(row) && super::target::LANGUAGES.contains(&row.lang.as_str()));
        Ok(Self {
            authors: load(folder, "markdown-authors")?,
            turkish: load(folder, "turkish")?,
            left_out,
            promise: load(folder, "promise")?,
        })
    }
}

pub fn load(folder: &Path, name: &str) -> Result<Vec<Row>> {
    data::load(folder.join(format!("{name}.jsonl")))
}

/// Three in sixteen of the Markdown and EARS documents. PURE's recur under other names, so none of those is left out.
pub fn is_left_out(row: &Row) -> bool {
    ["markdown/", "ears/"].iter().any(|source| row.project.starts_with(source))
        && text_hash(&row.project).starts_with(['0', '1', '2'])
}

pub fn is_functional(row: &Row) -> bool {
    row.labels.iter().any(|label| label == "functional" || label == "F")
}

pub fn texts(rows: &[Row]) -> Vec<&str> {
    rows.iter().map(|row| row.text.as_str()).collect()
}
