//! The data sets and word vectors that the experiments read.

use std::path::Path;

use anyhow::Result;
use rustc_hash::FxHashMap;

use crate::data::{Row, load};
use crate::papers::pipeline::Part;
use crate::papers::representation::{WordVectors, documents};
use crate::papers::store::Store;
use crate::papers::task::{Dataset, Example};

pub struct Sources<'a> {
    pub folder: &'a Path,
    pub cache: &'a Path,
    pub store: &'a Store,
}

impl Sources<'_> {
    pub fn rows(&self, name: &str) -> Result<Vec<Row>> {
        load(self.folder.join(format!("{name}.jsonl")))
    }

    /// Gives each row the project of the row in `source` that has its text, or else that contains it.
    pub fn with_projects(&self, name: &str, source: &str) -> Result<Vec<Row>> {
        let letters =
            |row: &Row| row.text.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        let known = Vec::from_iter(self.rows(source)?.into_iter().map(|row| (letters(&row), row.project)));
        let by_text: FxHashMap<_, _> = known.iter().map(|(text, project)| (text, project)).collect();
        let mut rows = self.rows(name)?;
        for row in &mut rows {
            let text = letters(row);
            let containing = || known.iter().find(|(whole, _)| whole.contains(&text)).map(|it| &it.1);
            row.project = by_text.get(&text).copied().or_else(containing).cloned().unwrap_or_default();
        }
        Ok(rows)
    }

    /// The part for `method` with vectors learned from unlabelled requirements, in place of published ones.
    pub fn vectors(&self, method: &str) -> Result<String> {
        let path = self.cache.join(format!("{method}.vec"));
        if !path.exists() {
            let part: Part = format!("{method}(epochs=8)").parse()?;
            let unfinished = path.with_extension("part");
            WordVectors::train(&part, &documents(&Example::all(&self.rows("unlabelled")?)), 0)?
                .write(&unfinished)?;
            std::fs::rename(unfinished, &path)?;
        }
        Ok(format!("{method}(vectors={})", path.display()))
    }
}

/// The rows to which `label` gives one, with that label alone.
pub fn relabelled(rows: &[Row], label: impl Fn(&Row) -> Option<&str>) -> Result<Dataset> {
    let rows =
        rows.iter().filter_map(|row| Some(Row { labels: vec![label(row)?.to_owned()], ..row.clone() }));
    Dataset::new(rows.collect())
}

/// PROMISE's label as functional or not.
pub fn promise_kind(row: &Row) -> Option<&str> {
    Some(if row.labels.first()? == "F" { "F" } else { "NFR" })
}
