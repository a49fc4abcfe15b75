//! One project as it is now, for the requests that look beyond their document.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use tokio::task::spawn_blocking;
use tower_lsp_server::ls_types::{Location, Uri};

use super::index::Shelf;
use super::snapshot::{Snapshot, range};
use super::workspace::Workspace;
use crate::document::Span;
use crate::files::{self, SourceFile};
use crate::positions::Positions;
use crate::project::{Indexed, Origin, files_of, may_walk};
use crate::settings::SettingsStore;

pub struct ProjectView {
    shelf: Arc<Shelf>,
    open: Vec<Snapshot>,
    pub documents: Vec<Arc<Indexed>>,
}

impl ProjectView {
    /// The projects in the editor's folders, and those of the open files.
    pub async fn all(workspace: &Arc<Workspace>) -> Option<Vec<Self>> {
        let shared = Arc::clone(workspace);
        let mut views = Vec::new();
        for shelf in spawn_blocking(move || shelves(&shared)).await.ok()? {
            views.push(Self::of(workspace, shelf, None).await?);
        }
        Some(views)
    }

    /// `asker` is the revision of its document to go by.
    pub async fn of(workspace: &Arc<Workspace>, shelf: Arc<Shelf>, asker: Option<Snapshot>) -> Option<Self> {
        workspace.scan(&shelf).await.ok()?;
        let mut open = workspace.open_on(&shelf).await;
        open.retain(|other| asker.as_ref().is_none_or(|asker| asker.open.uri != other.open.uri));
        open.extend(asker);
        open.sort_by(|a, b| a.open.path.cmp(&b.open.path));
        let gather = move || {
            let mut documents = shelf.documents(&open);
            documents.sort_by(|a, b| a.origin.path.cmp(&b.origin.path));
            Self { shelf, open, documents }
        };
        spawn_blocking(gather).await.ok()
    }

    /// The text of each document, be it a specification or not. Archives are left out.
    pub fn texts(&self, settings: &SettingsStore) -> impl Iterator<Item = (Origin, Cow<'_, str>)> {
        let buffers =
            self.open.iter().map(|open| (open.indexed().origin.clone(), Cow::from(open.reading.source())));
        let files = self.shelf.root().map(|root| files_of(root, settings)).unwrap_or_default();
        let origins = files.into_iter().map(|(path, _)| Origin::new(path, None));
        let closed = origins.filter(|origin| self.buffer(origin).is_none()).filter_map(|origin| {
            let mut parts = SourceFile::read(&origin.path).ok()?.parts.into_iter();
            Some((origin, Arc::unwrap_or_clone(parts.find(|part| part.entry.is_none())?.text).into()))
        });
        buffers.chain(closed)
    }

    pub fn buffer(&self, origin: &Origin) -> Option<&Snapshot> {
        self.open.iter().find(|open| open.indexed().origin == *origin)
    }

    /// An open document goes by the client's own spelling of its URI.
    pub fn location(&self, origin: &Origin, lines: &dyn Positions, span: &Span) -> Option<Location> {
        match self.buffer(origin) {
            Some(open) => Some(Location::new(open.open.uri.clone(), range(lines, span))),
            None => location_on_disk(origin, lines, span),
        }
    }
}

/// `None` inside an archive, where an editor cannot go.
pub fn location_on_disk(origin: &Origin, lines: &dyn Positions, span: &Span) -> Option<Location> {
    let uri = Uri::from_file_path(&origin.path).filter(|_| origin.entry.is_none())?;
    let mut range = range(lines, span);
    // The editor will not show the file's byte order mark.
    for (end, offset) in [(&mut range.start, span.start), (&mut range.end, span.end)] {
        end.character = lines.shown(offset).1 as u32 - 1;
    }
    Some(Location::new(uri, range))
}

fn shelves(workspace: &Workspace) -> Vec<Arc<Shelf>> {
    let folders: Vec<_> = workspace.folders().iter().filter(|folder| may_walk(folder)).cloned().collect();
    let mut paths: Vec<_> = files::find(&folders).into_iter().flatten().map(|found| found.path).collect();
    paths.extend(workspace.documents().values().filter_map(|open| open.path.clone()));
    let parents: BTreeSet<_> = paths.iter().map(|path| path.parent()).collect();
    let shelves = parents.into_iter().map(|folder| workspace.index.shelf(folder, &folders));
    let by_root: BTreeMap<_, _> = shelves.map(|shelf| (shelf.root().map(Path::to_owned), shelf)).collect();
    by_root.into_values().collect()
}
