//! What a path says, and its other forms.

use std::path::{Component, Path, PathBuf};

use anyhow::Result;

use crate::document::Format;

/// macOS puts a `._name` beside a file, and Word a `~$name` while it is open.
pub fn is_document(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    Format::of(path).is_some() && !name.starts_with("._") && !name.starts_with("~$")
}

pub fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|ending| own.eq_ignore_ascii_case(ending)))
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
