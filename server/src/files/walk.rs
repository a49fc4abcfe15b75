use std::path::PathBuf;

use anyhow::Result;
use ignore::WalkBuilder;
use rustc_hash::FxHashSet;

use super::path::{is_document, real};

pub struct Found {
    pub path: PathBuf,
    /// Asked for by name, rather than met in a folder.
    pub named: bool,
}

/// The named files, and the documents in the named folders as git would list them. Each comes once.
pub fn find(paths: &[PathBuf]) -> Vec<Result<Found>> {
    let mut found = Vec::new();
    for path in paths {
        if !path.is_dir() {
            found.push(Ok(Found { path: path.clone(), named: true }));
            continue;
        }
        // Hidden folders are walked: Kiro and spec-kit keep specifications in them.
        let mut walk = WalkBuilder::new(path);
        walk.hidden(false)
            .require_git(false)
            .sort_by_file_name(Ord::cmp)
            .filter_entry(|entry| entry.file_name() != ".git");
        for entry in walk.build() {
            match entry {
                Ok(entry)
                    if entry.file_type().is_some_and(|kind| kind.is_file()) && is_document(entry.path()) =>
                {
                    found.push(Ok(Found {
                        path: entry.path().strip_prefix(".").unwrap_or(entry.path()).to_owned(),
                        named: false,
                    }));
                }
                Ok(_) => {}
                Err(error) => found.push(Err(error.into())),
            }
        }
    }
    if paths.len() > 1 {
        let named: FxHashSet<_> = paths.iter().map(|path| real(path)).collect();
        let mut seen = FxHashSet::default();
        found.retain_mut(|found| {
            let Ok(found) = found else { return true };
            let real = real(&found.path);
            found.named = named.contains(&real);
            seen.insert(real)
        });
    }
    found
}
