//! Where a project ends.

use std::path::Path;

use crate::files::real;
use crate::settings;

/// The folder of the nearest `reqlens.toml` or, failing that, of the nearest git repository.
pub fn root_above(folder: &Path) -> Option<&Path> {
    let nearest =
        |mark: &str| folder.ancestors().find(|root| root.join(mark).exists()).filter(|root| may_walk(root));
    nearest(settings::FILE_NAME).or_else(|| nearest(".git"))
}

/// A home folder may hold settings or a repository of dotfiles, and is no project for all that.
pub fn may_walk(folder: &Path) -> bool {
    folder.parent().is_some()
        && std::env::home_dir().is_none_or(|home| !real(&home).starts_with(real(folder)))
}
