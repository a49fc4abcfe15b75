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
    takes_action_literals: bool,
    pub resolves_actions: bool,
    /// It runs commands, and does not say that it takes code actions with edits in them.
    pub wants_commands: bool,
    versions_edits: bool,
    pub watches_files: bool,
    pub nests_symbols: bool,
    pub relates_diagnostics: bool,
    prepares_renames: bool,
    /// It puts plain text before Markdown.
    pub plain_hover: bool,
}

impl Abilities {
    /// Reads only what matters here, so that a value from a later protocol does no harm.
    pub fn of(client: &Value) -> Self {
        let at = |pointer: &str| client.pointer(pointer).unwrap_or(&Value::Null);
        let has = |pointer: &str| at(pointer) == true;
        let list = |pointer: &str| at(pointer).as_array().into_iter().flatten().filter_map(Value::as_str);
        let lists = |pointer: &str, wanted: &str| list(pointer).any(|name| name == wanted);
        let takes_action_literals = at("/textDocument/codeAction/codeActionLiteralSupport").is_object();
        Self {
            unit: list("/general/positionEncodings")
                .find_map(|offered| ENCODINGS.into_iter().find(|(name, _)| name.as_str() == offered))
                .map(|(_, unit)| unit)
                .unwrap_or_default(),
            resolves_hints: ["tooltip", "textEdits"]
                .iter()
                .all(|name| lists("/textDocument/inlayHint/resolveSupport/properties", name)),
            refreshes_hints: has("/workspace/inlayHint/refreshSupport"),
            takes_action_literals,
            resolves_actions: takes_action_literals
                && has("/textDocument/codeAction/dataSupport")
                && lists("/textDocument/codeAction/resolveSupport/properties", "edit"),
            wants_commands: !takes_action_literals
                && !at("/workspace/executeCommand").is_null()
                && has("/workspace/applyEdit"),
            versions_edits: has("/workspace/workspaceEdit/documentChanges"),
            watches_files: has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            nests_symbols: has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            relates_diagnostics: has("/textDocument/publishDiagnostics/relatedInformation"),
            prepares_renames: has("/textDocument/rename/prepareSupport"),
            plain_hover: list("/textDocument/hover/contentFormat")
                .find(|format| ["markdown", "plaintext"].contains(format))
                == Some("plaintext"),
        }
    }

    /// With its version, a client refuses an edit to a document that has changed since.
    pub fn workspace_edit(
        self,
        documents: impl IntoIterator<Item = (OptionalVersionedTextDocumentIdentifier, Vec<TextEdit>)>,
    ) -> WorkspaceEdit {
        let documents = documents.into_iter();
        if !self.versions_edits {
            return WorkspaceEdit::new(documents.map(|(document, edits)| (document.uri, edits)).collect());
        }
        let edits = documents.map(|(text_document, edits)| TextDocumentEdit {
            text_document,
            edits: edits.into_iter().map(OneOf::Left).collect(),
        });
        WorkspaceEdit {
            document_changes: Some(DocumentChanges::Edits(edits.collect())),
            ..Default::default()
        }
    }

    pub fn offer(self) -> ServerCapabilities {
        let sync = TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(true.into()),
            ..Default::default()
        };
        let hints = InlayHintOptions { resolve_provider: Some(true), ..Default::default() };
        let actions = CodeActionOptions {
            code_action_kinds: Some(actions::KINDS.into()),
            resolve_provider: Some(true),
            ..Default::default()
        };
        let rename =
            RenameOptions { prepare_provider: Some(true), work_done_progress_options: Default::default() };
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
            code_action_provider: Some(if self.takes_action_literals { actions.into() } else { true.into() }),
            execute_command_provider: self.wants_commands.then(commands::options),
            workspace: Some(WorkspaceServerCapabilities {
                workspace_folders: Some(folders),
                ..Default::default()
            }),
            document_symbol_provider: Some(OneOf::Left(true)),
            workspace_symbol_provider: Some(OneOf::Left(true)),
            definition_provider: Some(OneOf::Left(true)),
            references_provider: Some(OneOf::Left(true)),
            rename_provider: Some(if self.prepares_renames {
                OneOf::Right(rename)
            } else {
                OneOf::Left(true)
            }),
            ..Default::default()
        }
    }
}

const ENCODINGS: [(PositionEncodingKind, Unit); 3] = [
    (PositionEncodingKind::UTF8, Unit::Utf8),
    (PositionEncodingKind::UTF16, Unit::Utf16),
    (PositionEncodingKind::UTF32, Unit::Character),
];
