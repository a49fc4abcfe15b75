//! The project around a document: the open buffers, and the files on disk that they do not hide.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use rustc_hash::{FxHashMap, FxHashSet};

use super::locks::locked;
use super::snapshot::Snapshot;
use crate::positions::Unit;
use crate::project::{Indexed, Project, Scan, files_of, may_walk, root_above};
use crate::settings::SettingsStore;

/// The folder that a project is read from. Under `None`, the open files that have no project stay among themselves.
pub type Root = Option<PathBuf>;

#[derive(Default)]
pub struct Index {
    shelves: Mutex<FxHashMap<Root, Arc<Shelf>>>,
}

/// What is known of one project.
#[derive(Default)]
pub struct Shelf {
    root: Root,
    /// Locked for as long as the disk is read. The instant is when that last began.
    scan: Mutex<(Scan, Option<Instant>)>,
    /// A scan has begun since the disk was last said to have changed.
    is_current: AtomicBool,
    on_disk: Mutex<Vec<Arc<Indexed>>>,
    project: Mutex<Arc<Project>>,
}

impl Index {
    pub fn expire(&self) {
        locked(&self.shelves).values().for_each(|shelf| shelf.is_current.store(false, Ordering::Relaxed));
    }

    /// Whether a file that was read from disk is at or below one of these paths.
    pub fn holds_any(&self, paths: &[PathBuf]) -> bool {
        let paths: FxHashSet<&Path> = paths.iter().map(PathBuf::as_path).collect();
        let is_below = |file: &Arc<Indexed>| file.origin.path.ancestors().any(|path| paths.contains(path));
        locked(&self.shelves).values().any(|shelf| locked(&shelf.on_disk).iter().any(is_below))
    }

    /// The editor's folders take the place of the paths given to `check`.
    pub fn shelf(&self, folder: Option<&Path>, editor_folders: &[PathBuf]) -> Arc<Shelf> {
        let root = folder.and_then(|folder| {
            let around = || editor_folders.iter().find(|root| folder.starts_with(root) && may_walk(root));
            root_above(folder).map(Path::to_owned).or_else(|| around().cloned())
        });
        let mut shelves = locked(&self.shelves);
        Arc::clone(
            shelves.entry(root.clone()).or_insert_with(|| Arc::new(Shelf { root, ..Shelf::default() })),
        )
    }
}

impl Shelf {
    pub fn root(&self) -> Option<&Path> {
        self.root.as_deref()
    }

    pub fn is_current(&self) -> bool {
        self.root.is_none() || self.is_current.load(Ordering::Relaxed)
    }

    /// Reads what changed on disk, unless another scan began after `asked`. Returns whether anything did change.
    pub fn scan(&self, asked: Instant, store: &SettingsStore, unit: Unit) -> bool {
        let (scan, began) = &mut *locked(&self.scan);
        let Some(root) = self.root().filter(|_| began.is_none_or(|began| began <= asked)) else {
            return false;
        };
        *began = Some(Instant::now());
        self.is_current.store(true, Ordering::Relaxed);
        // A thread of the shared pool would keep the hints waiting.
        let Ok(pool) = rayon::ThreadPoolBuilder::new().num_threads(1).build() else { return false };
        let changed = pool.install(|| scan.refresh(files_of(root, store), unit));
        *locked(&self.on_disk) = scan.documents().cloned().collect();
        changed
    }

    /// `open` holds this project's buffers.
    pub fn documents(&self, open: &[Snapshot]) -> Vec<Arc<Indexed>> {
        let mut documents: Vec<_> = open.iter().map(|snapshot| Arc::clone(snapshot.indexed())).collect();
        let hidden: FxHashSet<_> = open.iter().map(|snapshot| &snapshot.indexed().origin.real).collect();
        let on_disk = locked(&self.on_disk);
        documents.extend(on_disk.iter().filter(|file| !hidden.contains(&file.origin.real)).cloned());
        documents
    }

    /// Typing in one document leaves the last project good for that document, so it is not built again.
    pub fn project_for(&self, asker: &Indexed, open: &[Snapshot]) -> Arc<Project> {
        let (documents, mut project) = (self.documents(open), locked(&self.project));
        if !project.serves(asker, &documents) {
            *project = Arc::new(Project::new(documents));
        }
        Arc::clone(&project)
    }
}
