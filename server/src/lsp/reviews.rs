//! When diagnostics are worked out and published. None of it is on the path of a hint.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinHandle;
use tower_lsp_server::ls_types::{Diagnostic, Uri};

use super::background::in_background;
use super::diagnostics;
use super::index::Shelf;
use super::open_document::OpenDocument;
use super::snapshot::{Editable, Snapshot};
use super::workspace::Workspace;
use crate::review::{Baseline, compares_files};

/// Diagnostics wait for a pause in the typing; hints do not.
const TYPING_PAUSE: Duration = Duration::from_millis(60);
/// The review of a large file would still run at the next keystroke, and take a core from its hints.
const PAUSE_PER_MEGABYTE: Duration = Duration::from_millis(100);
const MOST_MEGABYTES: f32 = 15.0;
/// The other open documents wait for a longer one.
const LONGER_PAUSE: Duration = Duration::from_millis(300);
/// If the project takes longer to read, the findings within the file come first and the rest follow.
const SCAN_PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    Opened,
    Edited,
    Elsewhere,
}

/// What the last review of a document left.
#[derive(Default)]
pub struct Published {
    diagnostics: Vec<Diagnostic>,
    had_requirements: bool,
}

impl Workspace {
    /// Publishes the diagnostics, unless the document changes first.
    pub fn review(self: &Arc<Self>, open: OpenDocument, cause: Cause) {
        let workspace = Arc::clone(self);
        tokio::spawn(async move {
            if cause == Cause::Edited {
                let megabytes = (open.lines.rope.len_bytes() as f32 / 1e6).min(MOST_MEGABYTES);
                tokio::time::sleep(TYPING_PAUSE + PAUSE_PER_MEGABYTE.mul_f32(megabytes)).await;
            }
            if workspace.publish(&open, cause).await == Some(true) {
                tokio::time::sleep(LONGER_PAUSE).await;
                if !open.is_stale() {
                    workspace.review_others(Some(&open.uri));
                }
            }
        });
    }

    /// After files may have changed. Whichever review comes next reads them, be it one of these or not.
    pub fn review_disk(self: &Arc<Self>) {
        self.index.expire();
        self.review_others(None);
    }

    fn review_others(self: &Arc<Self>, except: Option<&Uri>) {
        for open in self.documents().values().filter(|open| Some(&open.uri) != except) {
            self.review(open.clone(), Cause::Elsewhere);
        }
    }

    /// Brings what is known of the disk up to date, and then the diagnostics that rest on it.
    pub fn scan(self: &Arc<Self>, shelf: &Arc<Shelf>) -> JoinHandle<()> {
        let (workspace, shelf, asked) = (Arc::clone(self), Arc::clone(shelf), Instant::now());
        in_background(move || {
            if shelf.scan(asked, &workspace.settings, workspace.abilities().unit) {
                workspace.review_others(None);
            }
        })
    }

    /// An unsaved buffer belongs to no project.
    pub fn shelf_of(&self, open: &OpenDocument) -> Arc<Shelf> {
        self.index.shelf(open.path.as_ref().and_then(|path| path.parent()), &self.folders())
    }

    /// The open files of one project, as they are now.
    pub async fn open_on(self: &Arc<Self>, shelf: &Arc<Shelf>) -> Vec<Snapshot> {
        let mut documents: Vec<_> = self.documents().values().cloned().collect();
        documents.retain(|open| open.path.is_some() && Arc::ptr_eq(&self.shelf_of(open), shelf));
        let mut snapshots = Vec::new();
        for earlier in documents {
            // Reading a revision that is gone by now would push out the latest one's findings.
            let Some(open) = self.documents().get(&earlier.uri).cloned() else { continue };
            snapshots.extend(self.work_on(open, Editable::into_snapshot).await);
        }
        snapshots
    }

    /// Returns whether the other documents may be affected.
    async fn publish(self: &Arc<Self>, open: &OpenDocument, cause: Cause) -> Option<bool> {
        // One review at a time, so that an older view of the project is never published last.
        let mut published = Arc::clone(&open.published).lock_owned().await;
        if open.is_stale() {
            return None;
        }
        let snapshot = self.work_on(open.clone(), Editable::into_snapshot).await.ok()?;
        let has_requirements = snapshot.count() > 0;
        published.had_requirements |= has_requirements;
        let mut around = None;
        if has_requirements && open.path.is_some() && compares_files(&snapshot.reading.settings) {
            let shelf = self.shelf_of(open);
            if cause == Cause::Opened || !shelf.is_current() {
                let _ = tokio::time::timeout(SCAN_PATIENCE, self.scan(&shelf)).await;
            }
            around = Some((self.open_on(&shelf).await, shelf));
        }
        let workspace = Arc::clone(self);
        let work = in_background(move || {
            let open = &snapshot.open;
            let project = around.map(|(open, shelf)| shelf.project_for(snapshot.indexed(), &open));
            let baseline = has_requirements.then(|| workspace.baseline_for(open)).flatten();
            let diagnostics = diagnostics::all(&snapshot, &project.unwrap_or_default(), baseline.as_ref())?;
            let is_own_change = matches!(cause, Cause::Opened | Cause::Edited);
            if is_own_change || diagnostics != published.diagnostics {
                diagnostics::send(&open.uri, Some(open.version), &diagnostics, || !open.is_stale())
                    .then_some(())?;
                published.diagnostics = diagnostics;
            }
            Some(is_own_change && published.had_requirements)
        });
        work.await.ok()?
    }

    fn baseline_for(&self, open: &OpenDocument) -> Option<Baseline> {
        let read = Baseline::read(Baseline::above(open.path.as_ref()?.parent()?)?);
        read.inspect_err(|error| {
            self.show_once(&format!("reqlens uses no baseline until this is corrected. {error:#}"))
        })
        .ok()
    }
}
