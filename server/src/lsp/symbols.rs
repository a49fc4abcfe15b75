#![expect(deprecated, reason = "the protocol's types still have a `deprecated` field to fill")]

use tower_lsp_server::ls_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
};

use super::snapshot::Snapshot;
use crate::analysis::Classified;

const NAME_LENGTH: usize = 80;
/// One of the first protocol's kinds, which every client knows.
const KIND: SymbolKind = SymbolKind::FIELD;

pub fn of_document(snapshot: &Snapshot) -> DocumentSymbolResponse {
    let items = snapshot.classify(|_| true);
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

pub fn flat(id: Option<&str>, text: &str, section: Option<&str>, location: Location) -> SymbolInformation {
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
