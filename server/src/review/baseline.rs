//! The findings that a team has accepted for now, so that only new ones are reported.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::Finding;
use crate::analysis::Classified;
use crate::files::{read_text, write_text};
use crate::project::Origin;

const VERSION: u32 = 1;

pub struct Baseline {
    folder: PathBuf,
    /// By the path from `folder`.
    files: BTreeMap<String, Accepted>,
}

/// One file's accepted findings: how many, by rule and then by id or text. Lines would shift with every edit.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Accepted(BTreeMap<String, BTreeMap<String, usize>>);

#[derive(Deserialize, Serialize)]
struct Stored<Files> {
    version: u32,
    files: Files,
}

impl Baseline {
    pub const FILE_NAME: &str = "reqlens-baseline.json";

    /// The folder of the nearest baseline above an absolute folder.
    pub fn above(folder: &Path) -> Option<&Path> {
        folder.ancestors().find(|folder| folder.join(Self::FILE_NAME).is_file())
    }

    pub fn empty(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), files: BTreeMap::new() }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE_NAME);
        let files = read_text(&path).and_then(|text| {
            let Stored::<serde_json::Value> { version, files } = serde_json::from_str(&text)?;
            ensure!(version == VERSION, "this reqlens reads baselines of version {VERSION}, not {version}");
            Ok(serde_json::from_value(files)?)
        });
        Ok(Self { files: files.with_context(|| path.display().to_string())?, folder: folder.to_owned() })
    }

    pub fn path(&self) -> PathBuf {
        self.folder.join(Self::FILE_NAME)
    }

    pub fn of(&self, origin: &Origin) -> Option<&Accepted> {
        self.files.get(&self.key(origin))
    }

    pub fn set(&mut self, origin: &Origin, accepted: Accepted) {
        self.files.insert(self.key(origin), accepted);
    }

    /// Leaves out the files that are clean or gone.
    pub fn write(mut self) -> Result<()> {
        let exists = |key: &str| {
            let ends = key.match_indices('!').map(|(end, _)| end).chain([key.len()]);
            ends.into_iter().any(|end| self.folder.join(&key[..end]).is_file())
        };
        self.files.retain(|key, accepted| !accepted.0.is_empty() && exists(key));
        let text = serde_json::to_string_pretty(&Stored { version: VERSION, files: &self.files })? + "\n";
        write_text(&self.path(), &text).with_context(|| self.path().display().to_string())
    }

    fn key(&self, origin: &Origin) -> String {
        origin.name_from(&self.folder)
    }
}

impl Accepted {
    pub fn add(&mut self, finding: &Finding, items: &[Classified]) {
        let of_rule = self.0.entry(finding.rule.name.to_owned()).or_default();
        *of_rule.entry(subject(&items[finding.item]).to_owned()).or_default() += 1;
    }

    pub(super) fn remove_from(&self, findings: &mut Vec<Finding>, items: &[Classified]) {
        let mut seen = FxHashMap::<_, usize>::default();
        findings.retain(|finding| {
            let (rule, subject) = (finding.rule.name, subject(&items[finding.item]));
            let count = seen.entry((rule, subject)).or_default();
            *count += 1;
            self.0
                .get(rule)
                .and_then(|of_rule| of_rule.get(subject))
                .is_none_or(|accepted| *count > *accepted)
        });
    }
}

/// A bare number changes when the list does, so it is no key.
fn subject<'a>(item: &Classified<'a>) -> &'a str {
    item.id().filter(|id| id.contains(char::is_alphabetic)).unwrap_or(item.text())
}
