//! The rows that the shipped model learns from.

use std::path::Path;

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::augment;
use super::near_copies::NearCopies;
use super::sets::{self, SCORED};
use super::target::Target;
use crate::data::{self, Row};

/// One row of noise is made for this many labelled ones.
const ROWS_PER_NOISE: usize = 100;

pub struct Source {
    pub text: String,
    pub lang: String,
    pub labels: Option<Target>,
}

pub struct Examples {
    pub labelled: Vec<Row>,
    /// Only the teacher's opinion of these is learned.
    pub unlabelled: Vec<Row>,
}

impl Examples {
    /// `corpus_rows` takes a random part of the corpus, to see how accuracy grows with it.
    pub fn load(public: &Path, corpus: &Path, corpus_rows: Option<usize>) -> Result<Self> {
        let mut written = Vec::new();
        for file in json_lines_in(corpus)? {
            written.extend(data::load(file)?);
        }
        if let Some(count) = corpus_rows {
            written.shuffle(&mut StdRng::seed_from_u64(0));
            written.truncate(count);
        }
        let mut labelled = [sets::load(public, "model-labelled")?, written].concat();

        let mut unlabelled = sets::load(public, "pure-requirement-or-not")?;
        unlabelled.retain(|row| row.field("split") == Some("train"));
        unlabelled.extend(sets::load(public, "unlabelled")?);
        let labels = labels_by_hash(&corpus.join("labels"))?;
        for row in &mut unlabelled {
            row.fields.extend(labels.get(&text_hash(&row.text)).cloned().unwrap_or_default());
        }
        labelled.extend(unlabelled.extract_if(.., |row| row.field("kind").is_some()));

        let mut scored: Vec<Row> = labelled.iter().filter(|row| sets::is_left_out(row)).cloned().collect();
        for name in SCORED {
            scored.extend(sets::load(public, name)?);
        }
        let scored = NearCopies::of(&sets::texts(&scored));
        let mut seen = FxHashSet::default();
        for rows in [&mut labelled, &mut unlabelled] {
            rows.retain(|row| {
                !sets::is_left_out(row) && seen.insert(row.text.clone()) && !scored.include(&row.text)
            });
        }
        Ok(Self { labelled, unlabelled })
    }

    /// All the rows, and some noise.
    pub fn into_sources(self, seed: u64) -> Result<Vec<Source>> {
        let mut random = StdRng::seed_from_u64(seed);
        let noise = |_| Source {
            text: augment::noise(&mut random),
            lang: String::new(),
            labels: Some(Target::foreign()),
        };
        let mut sources: Vec<Source> = (0..self.labelled.len() / ROWS_PER_NOISE).map(noise).collect();
        for row in self.labelled {
            sources.push(Source { labels: Some(Target::of_row(&row)?), text: row.text, lang: row.lang });
        }
        sources.extend(self.unlabelled.into_iter().map(|row| Source {
            text: row.text,
            lang: row.lang,
            labels: None,
        }));
        Ok(sources)
    }
}

/// The first 16 hexadecimal digits of the text's SHA-256: it names a public row without copying it.
pub fn text_hash(text: impl AsRef<[u8]>) -> String {
    Sha256::digest(text).iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}

fn labels_by_hash(folder: &Path) -> Result<FxHashMap<String, Map<String, Value>>> {
    let mut labels = FxHashMap::default();
    for file in json_lines_in(folder)? {
        for line in std::fs::read_to_string(&file)?.lines() {
            let fields: Map<String, Value> =
                serde_json::from_str(line).with_context(|| file.display().to_string())?;
            let hash =
                fields.get("hash").and_then(Value::as_str).with_context(|| format!("no hash in {line}"))?;
            labels.insert(hash.to_owned(), fields);
        }
    }
    Ok(labels)
}

fn json_lines_in(folder: &Path) -> Result<Vec<std::path::PathBuf>> {
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "jsonl"));
    files.sort();
    Ok(files)
}
