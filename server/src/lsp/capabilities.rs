//! What the client can do, and what the server offers it.

use serde_json::Value;
use tower_lsp_server::ls_types::*;

use super::{actions, commands, completion};
use crate::positions::Unit;

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub unit: Unit,
    pub resolves_hints: bool,
    pub refreshes_hints: bool,
    pub resolves_actions: bool,
    /// It runs commands, and does not say that it takes code actions with edits in them.
    pub wants_commands: bool,
    pub versions_edits: bool,
    pub watches_files: bool,
    pub nests_symbols: bool,
    /// It lists its hover formats, and Markdown is not among them.
    pub plain_hover: bool,
}

impl Abilities {
    /// Reads only what matters here, so that a value from a later protocol does no harm.
    pub fn of(client: &Value) -> Self {
        let at = |pointer: &str| client.pointer(pointer).unwrap_or(&Value::Null);
        let has = |pointer: &str| at(pointer) == true;
        let list = |pointer: &str| at(pointer).as_array().into_iter().flatten().filter_map(Value::as_str);
        let lists = |pointer: &str, wanted: &str| list(pointer).any(|name| name == wanted);
        let hover_formats = "/textDocument/hover/contentFormat";
        Self {
            unit: list("/general/positionEncodings")
                .find_map(|offered| ENCODINGS.into_iter().find(|(name, _)| name.as_str() == offered))
                .map(|(_, unit)| unit)
                .unwrap_or_default(),
            resolves_hints: ["tooltip", "textEdits"]
                .iter()
                .all(|name| lists("/textDocument/inlayHint/resolveSupport/properties", name)),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            resolves_actions: has("/textDocument/codeAction/dataSupport")
                && lists("/textDocument/codeAction/resolveSupport/properties", "edit"),
            wants_commands: at("/textDocument/codeAction/codeActionLiteralSupport").is_null()
                && !at("/workspace/executeCommand").is_null()
                && has("/workspace/applyEdit"),
            versions_edits: has("/workspace/workspaceEdit/documentChanges"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            plain_hover: at(hover_formats).is_array() && !lists(hover_formats, "markdown"),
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
        let folders = WorkspaceFoldersServerCapabilities {
            supported: Some(true),
            change_notifications: Some(OneOf::Left(true)),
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
            code_action_provider: Some(if self.wants_commands { true.into() } else { actions.into() }),
            execute_command_provider: self.wants_commands.then(commands::options),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                ..Default::default()
            }),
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
