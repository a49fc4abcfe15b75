//! From an id to its requirement, and from a requirement to its mentions.

use std::sync::Arc;

use tokio::task::spawn_blocking;
use tower_lsp_server::ls_types::{Location, TextDocumentPositionParams};

use super::open_document::Reading;
use super::project_view::ProjectView;
use super::snapshot::{Editable, position};
use super::workspace::Workspace;
use crate::document::{Id, Span};
use crate::positions::Lines;
use crate::project::{Indexed, Origin, mentions};

/// The id under the cursor, in its project.
pub struct Target<'a> {
    pub workspace: &'a Workspace,
    pub view: &'a ProjectView,
    pub name: &'a str,
    /// The document that the cursor is in.
    pub from: Origin,
    pub reading: &'a Reading,
    pub offset: usize,
    definitions: Vec<(&'a Indexed, &'a Id)>,
}

/// The places in one document that mention the target.
pub struct Mentions<'a> {
    pub origin: Origin,
    pub text: &'a str,
    pub lines: Lines,
    pub spans: Vec<Span>,
    /// The requirements that the id may mean there. The target is among them.
    pub meant: Vec<(&'a Indexed, &'a Id)>,
}

impl<'a> Target<'a> {
    pub fn meant(&self) -> Vec<(&'a Indexed, &'a Id)> {
        mentions::nearest(&self.definitions, &self.from)
    }

    pub fn map_mentions<T>(&self, each: impl Fn(Mentions) -> T) -> Vec<T> {
        let ours = self.meant();
        let found = self.view.texts(&self.workspace.settings).filter_map(|(origin, text)| {
            let spans = Some(mentions::of(self.name, &text)).filter(|spans| !spans.is_empty())?;
            let meant = mentions::nearest(&self.definitions, &origin);
            meant.iter().find(|(there, _)| ours.iter().any(|(here, _)| here.origin == there.origin))?;
            let lines = Lines::new(&text, self.workspace.abilities().unit);
            Some(each(Mentions { origin, text: &text, lines, spans, meant }))
        });
        found.collect()
    }
}

pub fn definition(target: &Target) -> Vec<Location> {
    let meant = target.meant().into_iter();
    meant
        .filter_map(|(document, id)| target.view.location(&document.origin, &*document.lines, &id.span))
        .collect()
}

pub fn references(target: &Target, with_definition: bool) -> Vec<Location> {
    let by_document = target.map_mentions(|Mentions { origin, lines, spans, meant, .. }| {
        let is_definition = |span: &Span| {
            meant.iter().any(|(document, id)| document.origin == origin && id.span.contains(&span.start))
        };
        let wanted = spans.iter().filter(|span| with_definition || !is_definition(span));
        wanted.filter_map(|span| target.view.location(&origin, &lines, span)).collect::<Vec<_>>()
    });
    by_document.concat()
}

/// `None` if no id of the project is there.
pub async fn with_id_at<T: Send + 'static>(
    workspace: &Arc<Workspace>,
    at: TextDocumentPositionParams,
    answer: impl FnOnce(&Target) -> T + Send + 'static,
) -> Option<T> {
    let open = workspace.documents().get(&at.text_document.uri).cloned()?;
    let (shelf, offset) = (workspace.shelf_of(&open), open.lines.offset(position(at.position)));
    let asker = workspace.work_on(open, Editable::into_snapshot).await.ok()?;
    let (reading, from) = (Arc::clone(&asker.reading), asker.origin());
    let view = ProjectView::of(workspace, shelf, Some(asker)).await?;
    let workspace = Arc::clone(workspace);
    let work = move || {
        let name = mentions::at(&view.documents, reading.source(), offset)?;
        let definitions = mentions::definitions(&view.documents, name);
        Some(answer(&Target {
            workspace: &workspace,
            view: &view,
            name,
            from,
            reading: &reading,
            offset,
            definitions,
        }))
    };
    spawn_blocking(work).await.ok()?
}
