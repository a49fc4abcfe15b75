//! What the client can do, and what the server offers it.

use tower_lsp_server::ls_types::*;

use super::{actions, completion};
use crate::positions::Unit;

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub unit: Unit,
    pub resolves_hints: bool,
    pub refreshes_hints: bool,
    pub resolves_actions: bool,
    pub versions_edits: bool,
    pub watches_files: bool,
    pub nests_symbols: bool,
    /// It lists its hover formats, and Markdown is not among them.
    pub plain_hover: bool,
}

impl Abilities {
    pub fn of(client: &ClientCapabilities) -> Self {
        let (text, workspace) =
            (client.text_document.clone().unwrap_or_default(), client.workspace.clone().unwrap_or_default());
        let mut encodings =
            client.general.iter().flat_map(|general| general.position_encodings.iter().flatten());
        let has_all = |properties: Vec<String>, wanted: &[&str]| {
            wanted.iter().all(|name| properties.iter().any(|property| property == name))
        };
        Self {
            unit: encodings
                .find_map(|offered| ENCODINGS.into_iter().find(|(name, _)| name == offered))
                .map(|(_, unit)| unit)
                .unwrap_or_default(),
            resolves_hints: text
                .inlay_hint
                .and_then(|hint| hint.resolve_support)
                .is_some_and(|support| has_all(support.properties, &["tooltip", "textEdits"])),
            refreshes_hints: workspace.inlay_hint.and_then(|hint| hint.refresh_support) == Some(true),
            resolves_actions: text
                .code_action
                .and_then(|action| action.resolve_support)
                .is_some_and(|support| has_all(support.properties, &["edit"])),
            versions_edits: workspace.workspace_edit.and_then(|edit| edit.document_changes) == Some(true),
            watches_files: workspace.did_change_watched_files.and_then(|watch| watch.dynamic_registration)
                == Some(true),
            nests_symbols: text
                .document_symbol
                .and_then(|symbol| symbol.hierarchical_document_symbol_support)
                == Some(true),
            plain_hover: text
                .hover
                .and_then(|hover| hover.content_format)
                .is_some_and(|formats| !formats.contains(&MarkupKind::Markdown)),
        }
    }

    pub fn offer(self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            ..Default::default()
        };
        let hints = InlayHintOptions { resolve_provider: Some(true), ..Default::default() };
        let actions = CodeActionOptions {
            code_action_kinds: Some(actions::KINDS.into()),
            resolve_provider: Some(true),
            ..Default::default()
        };
        ServerCapabilities {
            position_encoding: ENCODINGS
                .into_iter()
                .find(|(_, unit)| *unit == self.unit)
                .map(|(name, _)| name),
            text_document_sync: Some(sync.into()),
            inlay_hint_provider: Some(OneOf::Right(InlayHintServerCapabilities::Options(hints))),
            completion_provider: Some(completion::options()),
            hover_provider: Some(true.into()),
            code_action_provider: Some(actions.into()),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            ..Default::default()
        }
    }
}

const ENCODINGS: [(PositionEncodingKind, Unit); 3] = [
    (PositionEncodingKind::UTF8, Unit::Utf8),
    (PositionEncodingKind::UTF16, Unit::Utf16),
    (PositionEncodingKind::UTF32, Unit::Character),
];
