//! Finds the documents that a row's `file` and `entry` may mean.

use std::path::{Path, PathBuf};

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::reviewed::plain;
use crate::cli::job::Analysed;
use crate::files::absolute;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Name {
    Any,
    /// The path from the root, or the path as it was given.
    Whole(PathBuf),
    EndsWith(PathBuf),
}

/// The documents under each name of their file: with their entry, and with none.
pub struct Places(FxHashMap<(Name, String), Vec<usize>>);

impl Places {
    pub fn new(documents: &[Analysed]) -> Result<Self> {
        let mut places = FxHashMap::<_, Vec<usize>>::default();
        for (index, document) in documents.iter().enumerate() {
            let path = &document.file.source.path;
            let whole = [absolute(path)?].into_iter().chain(path.is_relative().then(|| path.clone()));
            for name in whole.map(Name::Whole).chain(ends(path).map(Name::EndsWith)).chain([Name::Any]) {
                for entry in document.part.entry.as_deref().map(plain).into_iter().chain([String::new()]) {
                    places.entry((name.clone(), entry)).or_default().push(index);
                }
            }
        }
        Ok(Self(places))
    }

    /// Those of the file at that path. If there is none, as when the sheet was made in another folder,
    /// those whose path ends the same. An empty `file` or `entry` means any.
    pub fn find(&self, file: &str, entry: &str) -> Vec<usize> {
        let path = PathBuf::from(file.replace('\\', "/"));
        let under = |name| self.0.get(&(name, entry.to_owned())).into_iter().flatten().copied();
        if file.is_empty() {
            return under(Name::Any).collect();
        }
        if path.exists() {
            return absolute(&path).into_iter().flat_map(|path| under(Name::Whole(path))).collect();
        }
        let shorter = ends(&path).skip(1).map(Name::Whole);
        shorter.chain([Name::EndsWith(path.clone())]).flat_map(under).collect()
    }
}

/// `a/b/c`, `b/c` and `c`.
fn ends(path: &Path) -> impl Iterator<Item = PathBuf> {
    (0..path.iter().count()).map(|skipped| path.iter().skip(skipped).collect())
}
