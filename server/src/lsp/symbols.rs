#![expect(deprecated, reason = "the protocol's types still have a `deprecated` field to fill")]

use tower_lsp_server::ls_types::{
    DocumentSymbol, DocumentSymbolResponse, Location, SymbolInformation, SymbolKind,
};

use super::snapshot::Snapshot;
use crate::analysis::Classified;

const NAME_LENGTH: usize = 80;
const KIND: SymbolKind = SymbolKind::OBJECT;

pub fn of_document(snapshot: &Snapshot) -> DocumentSymbolResponse {
    let items = snapshot.classify(|_| true);
    if !snapshot.abilities.nests_symbols {
        let location = |item: &Classified| {
            Location::new(snapshot.open.uri.clone(), snapshot.range(&item.requirement.span))
        };
        let symbols = items.iter().map(|item| SymbolInformation {
            name: name(item),
            kind: KIND,
            location: location(item),
            container_name: item.requirement.section.as_deref().map(str::to_owned),
            tags: None,
            deprecated: None,
        });
        return DocumentSymbolResponse::Flat(symbols.collect());
    }
    let symbols = items.iter().map(|item| DocumentSymbol {
        name: name(item),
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

fn name(item: &Classified) -> String {
    let opening: String = item.text().chars().take(NAME_LENGTH).collect();
    let cut = if opening.len() < item.text().len() { "…" } else { "" };
    format!("{}{opening}{cut}", item.id().map(|id| format!("{id} ")).unwrap_or_default())
}
