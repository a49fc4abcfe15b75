use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use ignore::WalkBuilder;
use rustc_hash::FxHashSet;

use crate::document::Format;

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

/// macOS puts a `._name` beside a file, and Word a `~$name` while it is open.
pub(super) fn is_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Format::of(path).is_some() && !name.starts_with("._") && !name.starts_with("~$")
}

/// The path from the root without `..`, so that its ancestors are the folders above it.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    let mut resolved = PathBuf::new();
    for component in std::path::absolute(path)?.components() {
        match component {
            Component::ParentDir => drop(resolved.pop()),
            _ => resolved.push(component),
        }
    }
    Ok(resolved)
}

/// With links resolved, where the file exists.
pub fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}
