//! Reads a project's files from disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Indexed, Origin, root_above};
use crate::files::{self, SourceFile};
use crate::positions::{FixedLines, Unit};
use crate::settings::{Settings, SettingsStore};

/// The files as they were last read, so that only those that changed are read again.
#[derive(Default)]
pub struct Scan {
    files: FxHashMap<PathBuf, Scanned>,
}

#[derive(Clone)]
struct Scanned {
    stamp: Option<(SystemTime, u64)>,
    settings: Arc<Settings>,
    documents: Vec<Arc<Indexed>>,
}

impl Scan {
    /// Returns whether any requirement may have changed.
    pub fn refresh(&mut self, files: Vec<(PathBuf, Arc<Settings>)>, unit: Unit) -> bool {
        let scanned = files.into_par_iter().map(|(path, settings)| {
            let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
            let known = self
                .files
                .get(&path)
                .filter(|known| known.stamp == stamp && Arc::ptr_eq(&known.settings, &settings));
            let scanned = known.cloned().unwrap_or_else(|| Scanned {
                documents: read(&path, &settings, unit),
                stamp,
                settings,
            });
            (path, scanned)
        });
        let files = scanned.collect();
        let before = std::mem::replace(self, Self { files });
        let addresses = |scan: &Self| scan.documents().map(Arc::as_ptr).collect::<rustc_hash::FxHashSet<_>>();
        addresses(&before) != addresses(self)
    }

    pub fn documents(&self) -> impl Iterator<Item = &Arc<Indexed>> {
        self.files.values().flat_map(|file| &file.documents)
    }
}

/// The documents below an absolute folder, with their settings, less those that are excluded or in a project of their own.
pub fn files_of(root: &Path, store: &SettingsStore) -> Vec<(PathBuf, Arc<Settings>)> {
    let own_root = root_above(root);
    let mut folders = FxHashMap::default();
    let found = files::find(&[root.to_owned()]).into_iter().flatten().filter_map(|found| {
        let folder = found.path.parent()?;
        let settings = folders
            .entry(folder.to_owned())
            .or_insert_with(|| store.in_folder(folder).ok().filter(|_| root_above(folder) == own_root))
            .clone()?;
        settings.options(Some(&found.path)).map(|_| (found.path, settings))
    });
    found.collect()
}

/// A file that cannot be read is passed over. It is reported when it is opened or named.
fn read(path: &Path, settings: &Settings, unit: Unit) -> Vec<Arc<Indexed>> {
    let (Some(options), Ok(source)) = (settings.options(Some(path)), SourceFile::read(path)) else {
        return Vec::new();
    };
    let documents = source.parts.iter().filter_map(|part| {
        let requirements = source.format.reader().read(&part.text, &options).ok()?.requirements;
        (!requirements.is_empty()).then(|| {
            let origin = Origin::new(path.to_owned(), part.entry.clone());
            Arc::new(Indexed::new(origin, FixedLines::new(Arc::clone(&part.text), unit), &requirements, None))
        })
    });
    documents.collect()
}
