use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::fingerprint::{Fingerprint, Key};
use crate::document::{Id, Requirement, Span};
use crate::files::real;
use crate::language::wording::{Senses, tokens};
use crate::positions::Positions;

/// More sentences than this that differ only in one amount are a series, such as the rows of a price list.
const MOST_IN_CONFLICT: usize = 3;

/// Where a document is kept. The paths are absolute, or empty for an unsaved buffer.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub path: PathBuf,
    /// With links resolved, which tells whether two paths are one file.
    pub real: PathBuf,
    /// Its name, inside an archive.
    pub entry: Option<String>,
}

/// One document's part of the index.
pub struct Indexed {
    pub origin: Origin,
    pub lines: Box<dyn Positions>,
    /// The certain requirements, in reading order.
    pub entries: Vec<Entry>,
    firsts: FxHashMap<Key, u32>,
}

pub struct Entry {
    pub id: Option<Id>,
    pub text: Arc<str>,
    pub span: Span,
    pub section: Option<Arc<str>>,
    pub fingerprint: Fingerprint,
    pub senses: Senses,
}

impl Origin {
    pub fn new(path: PathBuf, entry: Option<String>) -> Self {
        Self { real: real(&path), path, entry }
    }

    /// Its name as a link from a folder would give it.
    pub fn seen_from(&self, folder: &Path) -> String {
        let path = pathdiff::diff_paths(&self.path, folder).unwrap_or_else(|| self.path.clone());
        path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
    }

    /// Likewise, with its name inside an archive.
    pub fn name_from(&self, folder: &Path) -> String {
        self.seen_from(folder) + &self.entry.as_ref().map(|entry| format!("!{entry}")).unwrap_or_default()
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }
}

impl PartialEq for Origin {
    fn eq(&self, other: &Self) -> bool {
        self.real.as_os_str() == other.real.as_os_str() && self.entry == other.entry
    }
}

impl Indexed {
    /// The texts that an `earlier` revision had too are not read again.
    pub fn new(
        origin: Origin,
        lines: impl Positions + 'static,
        requirements: &[Requirement],
        earlier: Option<&Self>,
    ) -> Self {
        let known: FxHashMap<&str, &Entry> =
            earlier.iter().flat_map(|earlier| &earlier.entries).map(|entry| (&*entry.text, entry)).collect();
        let certain = requirements.iter().filter(|requirement| requirement.certain);
        let entries: Vec<Entry> = certain
            .map(|requirement| Entry::new(requirement, known.get(&*requirement.text.plain).copied()))
            .collect();
        let mut firsts = FxHashMap::default();
        let mut amounts = FxHashMap::<Key, (u32, Vec<u32>)>::default();
        for (number, entry) in (0..).zip(&entries) {
            for key in entry.id_key().into_iter().chain(entry.fingerprint.keys()) {
                firsts.entry(key).or_insert(number);
            }
            for (key, amount) in entry.fingerprint.amounts() {
                let (_, seen) = amounts.entry(key).or_insert((number, Vec::new()));
                if seen.len() <= MOST_IN_CONFLICT && !seen.contains(&amount) {
                    seen.push(amount);
                }
            }
        }
        let outside_series = amounts.into_iter().filter(|(_, (_, seen))| seen.len() <= MOST_IN_CONFLICT);
        firsts.extend(outside_series.map(|(key, (first, _))| (key, first)));
        Self { origin, lines: Box::new(lines), entries, firsts }
    }

    pub fn first_with(&self, key: Key) -> Option<usize> {
        self.firsts.get(&key).map(|&number| number as usize)
    }

    pub fn line(&self, offset: usize) -> usize {
        self.lines.shown(offset).0
    }

    /// A place in it, in words for a reader of another document or of this one.
    pub fn place_for(&self, reader: &Self, offset: usize) -> String {
        let line = self.line(offset);
        if self.origin == reader.origin {
            return format!("on line {line}");
        }
        format!("in {}, line {line}", self.origin.name_from(reader.origin.folder()))
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = Key> {
        self.firsts.keys().copied()
    }
}

impl Entry {
    fn new(requirement: &Requirement, same_text: Option<&Self>) -> Self {
        let read = || {
            let tokens = tokens(&requirement.text.plain);
            (Fingerprint::new(&requirement.text.plain, &tokens), Senses::of(&tokens))
        };
        let (fingerprint, senses) =
            same_text.map_or_else(read, |same| (same.fingerprint.clone(), same.senses));
        Self {
            id: requirement.id.clone(),
            text: Arc::clone(&requirement.text.plain),
            span: requirement.span.clone(),
            section: requirement.section.clone(),
            fingerprint,
            senses,
        }
    }

    /// An id that names it across files. A bare number is only its place in one document.
    pub fn name(&self) -> Option<&Id> {
        self.id.as_ref().filter(|id| id.name.contains(char::is_alphabetic))
    }

    fn id_key(&self) -> Option<Key> {
        self.name().filter(|id| id.unique).map(|id| Key::of_id(&id.name))
    }

    /// How it writes the amount in which it differs from another.
    pub fn amount(&self, position: usize) -> &str {
        Fingerprint::word(&self.text, position)
    }
}
