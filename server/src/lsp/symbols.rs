#![expect(deprecated, reason = "the protocol's types still have a `deprecated` field to fill")]

use tower_lsp_server::ls_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
};

use super::project_view::ProjectView;
use super::snapshot::Snapshot;
use crate::analysis::Classified;
use crate::language::fold;

const NAME_LENGTH: usize = 80;
/// An editor asks again as the query grows.
const MOST_FOUND: usize = 1000;
/// One of the first protocol's kinds, which every client knows.
const KIND: SymbolKind = SymbolKind::FIELD;

pub fn of_document(snapshot: &Snapshot) -> DocumentSymbolResponse {
    let items = snapshot.classify_all();
    if !snapshot.abilities.nests_symbols {
        let location = |item: &Classified| {
            Location::new(snapshot.open.uri.clone(), snapshot.range(&item.requirement.span))
        };
        let symbols = items
            .iter()
            .map(|item| flat(item.id(), item.text(), item.requirement.section.as_deref(), location(item)));
        return DocumentSymbolResponse::Flat(symbols.collect());
    }
    let symbols = items.iter().map(|item| DocumentSymbol {
        name: name(item.id(), item.text()),
        detail: Some(item.label()),
        kind: KIND,
        range: snapshot.range(&item.requirement.span),
        selection_range: snapshot.range(&item.requirement.span),
        children: None,
        tags: None,
        deprecated: None,
    });
    DocumentSymbolResponse::Nested(symbols.collect())
}

/// The requirements whose id or text holds every word of the query.
pub fn search(views: &[ProjectView], query: &str) -> Vec<SymbolInformation> {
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
        let location = view.location(&document.origin, &*document.lines, &entry.span)?;
        Some(flat(id, &entry.text, entry.section.as_deref(), location))
    });
    found.take(MOST_FOUND).collect()
}

fn flat(id: Option<&str>, text: &str, section: Option<&str>, location: Location) -> SymbolInformation {
    let container_name = section.map(str::to_owned);
    SymbolInformation {
        name: name(id, text),
        kind: KIND,
        location,
        container_name,
        tags: None,
        deprecated: None,
    }
}

fn name(id: Option<&str>, text: &str) -> String {
    let opening: String = text.chars().take(NAME_LENGTH).collect();
    let cut = if opening.len() < text.len() { "…" } else { "" };
    format!("{}{opening}{cut}", id.map(|id| format!("{id} ")).unwrap_or_default())
}
