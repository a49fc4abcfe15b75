//! From an id to its requirement, from a requirement to its mentions, and the search for requirements.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use tokio::task::spawn_blocking;
use tower_lsp_server::ls_types::{Location, SymbolInformation, TextDocumentPositionParams, Uri};

use super::index::Shelf;
use super::snapshot::{Editable, Snapshot, position, range};
use super::symbols;
use super::workspace::Workspace;
use crate::document::{Id, Span};
use crate::files::{self, SourceFile};
use crate::language::fold;
use crate::positions::Lines;
use crate::project::{Indexed, Origin, files_of, may_walk, mentions};

/// An editor asks again as the query grows.
const MOST_SYMBOLS: usize = 1000;

/// One project as it is now.
struct View {
    shelf: Arc<Shelf>,
    open: Vec<Snapshot>,
    documents: Vec<Arc<Indexed>>,
}

pub async fn definition(workspace: &Arc<Workspace>, at: TextDocumentPositionParams) -> Option<Vec<Location>> {
    with_id_at(workspace, at, |view, from, name| {
        let meant = mentions::nearest(&mentions::definitions(&view.documents, name), from);
        meant
            .into_iter()
            .filter_map(|(document, id)| view.location(&document.origin, &document.lines, &id.span))
            .collect()
    })
    .await
}

/// Any document of the project may mention an id, be it a specification or not.
pub async fn references(
    workspace: &Arc<Workspace>,
    at: TextDocumentPositionParams,
    with_definition: bool,
) -> Option<Vec<Location>> {
    let shared = Arc::clone(workspace);
    with_id_at(workspace, at, move |view, from, name| {
        let definitions = mentions::definitions(&view.documents, name);
        let meant = mentions::nearest(&definitions, from);
        let is_meant =
            |(document, _): &(&Indexed, &Id)| meant.iter().any(|(other, _)| other.origin == document.origin);
        let in_text = |origin: Origin, text: &str| {
            let mut spans = mentions::of(name, text);
            if spans.is_empty() {
                return Vec::new();
            }
            let here = mentions::nearest(&definitions, &origin);
            let is_definition = |span: &Span| {
                here.iter().any(|(document, id)| document.origin == origin && id.span.contains(&span.start))
            };
            let means_it = here.iter().any(is_meant);
            spans.retain(|span| means_it && (with_definition || !is_definition(span)));
            let lines = Lines::new(text, shared.abilities().unit);
            spans.iter().filter_map(|span| view.location(&origin, &lines, span)).collect::<Vec<_>>()
        };
        let in_buffers =
            view.open.iter().flat_map(|open| in_text(open.indexed().origin.clone(), &open.reading.source));
        let files = view.shelf.root().map(|root| files_of(root, &shared.settings)).unwrap_or_default();
        let closed = files
            .into_iter()
            .map(|(path, _)| Origin::new(path, None))
            .filter(|origin| view.buffer(origin).is_none());
        let in_files = closed.filter_map(|origin| {
            let text = SourceFile::read(&origin.path)
                .ok()?
                .parts
                .into_iter()
                .find(|part| part.entry.is_none())?
                .text;
            Some(in_text(origin, &text))
        });
        in_buffers.chain(in_files.flatten()).collect()
    })
    .await
}

/// The requirements whose id or text holds every word of the query.
pub async fn symbols(workspace: &Arc<Workspace>, query: String) -> Option<Vec<SymbolInformation>> {
    let shared = Arc::clone(workspace);
    let mut views = Vec::new();
    for shelf in spawn_blocking(move || shelves(&shared)).await.ok()? {
        views.push(View::of(workspace, shelf, None).await?);
    }
    let search = move || {
        let words: Vec<String> = query.split_whitespace().map(fold).collect();
        let entries = views.iter().flat_map(|view| {
            view.documents
                .iter()
                .flat_map(move |document| document.entries.iter().map(move |entry| (view, document, entry)))
        });
        let found = entries.filter_map(|(view, document, entry)| {
            let id = entry.id.as_ref().map(|id| &*id.name);
            let folded = fold(&format!("{} {}", id.unwrap_or_default(), entry.text));
            words.iter().all(|word| folded.contains(word)).then_some(())?;
            let location = view.location(&document.origin, &document.lines, &entry.span)?;
            Some(symbols::flat(id, &entry.text, entry.section.as_deref(), location))
        });
        found.take(MOST_SYMBOLS).collect()
    };
    spawn_blocking(search).await.ok()
}

/// The projects in the editor's folders, and those of the open files.
fn shelves(workspace: &Workspace) -> Vec<Arc<Shelf>> {
    let folders: Vec<_> = workspace.folders().iter().filter(|folder| may_walk(folder)).cloned().collect();
    let mut paths: Vec<_> = files::find(&folders).into_iter().flatten().map(|found| found.path).collect();
    paths.extend(workspace.documents().values().filter_map(|open| open.path.clone()));
    let parents: BTreeSet<_> = paths.iter().map(|path| path.parent()).collect();
    let shelves = parents.into_iter().map(|folder| workspace.index.shelf(folder, &folders));
    let by_root: BTreeMap<_, _> = shelves.map(|shelf| (shelf.root().map(Path::to_owned), shelf)).collect();
    by_root.into_values().collect()
}

async fn with_id_at(
    workspace: &Arc<Workspace>,
    at: TextDocumentPositionParams,
    answer: impl FnOnce(&View, &Origin, &str) -> Vec<Location> + Send + 'static,
) -> Option<Vec<Location>> {
    let open = workspace.documents().get(&at.text_document.uri).cloned()?;
    let (shelf, offset) = (workspace.shelf_of(&open), open.lines.offset(position(at.position)));
    let asker = workspace.work_on(open, Editable::into_snapshot).await.ok()?;
    let (reading, origin) = (Arc::clone(&asker.reading), asker.origin());
    let view = View::of(workspace, shelf, Some(asker)).await?;
    let work = move || Some(answer(&view, &origin, mentions::at(&view.documents, &reading.source, offset)?));
    spawn_blocking(work).await.ok()?
}

impl View {
    async fn of(workspace: &Arc<Workspace>, shelf: Arc<Shelf>, asker: Option<Snapshot>) -> Option<Self> {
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

    fn buffer(&self, origin: &Origin) -> Option<&Snapshot> {
        self.open.iter().find(|open| open.indexed().origin == *origin)
    }

    /// An open document goes by the client's own spelling of its URI.
    fn location(&self, origin: &Origin, lines: &Lines, span: &Span) -> Option<Location> {
        match self.buffer(origin) {
            Some(open) => Some(Location::new(open.open.uri.clone(), range(lines, span))),
            None => location_on_disk(origin, lines, span),
        }
    }
}

/// `None` inside an archive, where an editor cannot go.
pub fn location_on_disk(origin: &Origin, lines: &Lines, span: &Span) -> Option<Location> {
    let uri = Uri::from_file_path(&origin.path).filter(|_| origin.entry.is_none())?;
    let mut range = range(lines, span);
    // The editor will not show the file's byte order mark.
    for (end, offset) in [(&mut range.start, span.start), (&mut range.end, span.end)] {
        end.character = lines.shown(offset).1 as u32 - 1;
    }
    Some(Location::new(uri, range))
}
