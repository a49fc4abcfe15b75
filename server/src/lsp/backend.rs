//! The protocol's methods. Each changes the documents before its first `await`, so edits apply in order.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;
use serde::Deserialize;
use tokio::task::spawn_blocking;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::capabilities::Abilities;
use super::deferred::Deferred;
use super::locks::locked;
use super::navigation::with_id_at;
use super::open_document::{OpenDocument, apply_changes, file_path};
use super::project_view::ProjectView;
use super::reviews::Cause;
use super::workspace::Workspace;
use super::{
    actions, commands, completion, diagnostics, exit_after, hints, hover, navigation, rename, requirements,
    settings_buffer, symbols, watching,
};
use crate::document::Format;
use crate::positions::Lines;
use crate::settings;

pub struct Backend {
    workspace: Arc<Workspace>,
    /// Each open `reqlens.toml`. Its text counts as settings only once it is saved.
    settings_buffers: Mutex<FxHashMap<Uri, Lines>>,
}

impl Backend {
    pub fn new(client: Client) -> Self {
        Self { workspace: Arc::new(Workspace::new(client)), settings_buffers: Mutex::default() }
    }

    fn settings_buffer(&self, uri: &Uri) -> Option<Lines> {
        locked(&self.settings_buffers).get(uri).cloned()
    }

    fn keep_settings_buffer(&self, uri: Uri, version: i32, lines: Lines) {
        diagnostics::send(&uri, Some(version), &settings_buffer::diagnostics(&lines), || true);
        locked(&self.settings_buffers).insert(uri, lines);
    }

    pub async fn requirements(
        &self,
        document: TextDocumentIdentifier,
    ) -> Result<Option<Vec<requirements::Listed>>> {
        self.workspace
            .answer(&document.uri, |editable| Some(requirements::of_document(&editable.into_snapshot())))
            .await
    }
}

impl LanguageServer for Backend {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        // The transport has moved all of the client's parameters here.
        let params = params.initialization_options.unwrap_or_default();
        let abilities = *self.workspace.abilities.get_or_init(|| Abilities::of(&params["capabilities"]));
        let uris = match params["workspaceFolders"].as_array() {
            Some(folders) => folders.iter().map(|folder| &folder["uri"]).collect(),
            None => vec![&params["rootUri"]],
        };
        self.workspace
            .folders()
            .extend(uris.iter().filter_map(|uri| file_path(&uri.as_str()?.parse().ok()?)));
        if let Ok(id) = u32::deserialize(&params["processId"]) {
            exit_after(id);
        }
        let server_info =
            Some(ServerInfo { name: "reqlens".into(), version: Some(env!("CARGO_PKG_VERSION").into()) });
        Ok(InitializeResult { capabilities: abilities.offer(), server_info, ..Default::default() })
    }

    async fn initialized(&self, _: InitializedParams) {
        if self.workspace.abilities().watches_files {
            let client = self.workspace.client.clone();
            tokio::spawn(async move { client.register_capability(vec![watching::registration()]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.workspace.documents().drain().for_each(|(_, mut open)| open.supersede());
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let (item, unit) = (params.text_document, self.workspace.abilities().unit);
        if file_path(&item.uri).is_some_and(|path| path.ends_with(settings::FILE_NAME)) {
            return self.keep_settings_buffer(item.uri, item.version, Lines::new(&item.text, unit));
        }
        let Some(open) = OpenDocument::new(item, unit) else { return };
        if let Some(mut replaced) = self.workspace.documents().insert(open.uri.clone(), open.clone()) {
            replaced.supersede();
        }
        self.workspace.review(open, Cause::Opened);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        let VersionedTextDocumentIdentifier { uri, version } = params.text_document;
        if let Some(mut lines) = self.settings_buffer(&uri) {
            apply_changes(&mut lines, params.content_changes);
            self.keep_settings_buffer(uri, version, lines);
        } else if let Some(open) = self.workspace.documents().get_mut(&uri) {
            open.change(version, params.content_changes);
            self.workspace.review(open.clone(), Cause::Edited);
        }
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        if !self.workspace.abilities().watches_files {
            self.workspace.follow_disk(file_path(&params.text_document.uri).as_slice());
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let uri = params.text_document.uri;
        locked(&self.settings_buffers).remove(&uri);
        let closed = self.workspace.documents().remove(&uri);
        if let Some(mut closed) = closed {
            closed.supersede();
            self.workspace.review_disk();
        }
        diagnostics::send(&uri, None, &[], || true);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let changed: Vec<_> = params.changes.iter().filter_map(|change| file_path(&change.uri)).collect();
        self.workspace.follow_disk(&changed);
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let [added, removed] = [params.event.added, params.event.removed]
            .map(|folders| Vec::from_iter(folders.iter().filter_map(|folder| file_path(&folder.uri))));
        self.workspace.folders().retain(|folder| !removed.contains(folder));
        self.workspace.folders().extend(added);
        self.workspace.review_all();
    }

    async fn inlay_hint(&self, params: InlayHintParams) -> Result<Option<Vec<InlayHint>>> {
        self.workspace
            .answer(&params.text_document.uri, move |editable| Some(hints::within(&editable, params.range)))
            .await
    }

    async fn inlay_hint_resolve(&self, hint: InlayHint) -> Result<InlayHint> {
        let Some(deferred) = Deferred::from_data(&hint.data) else { return Ok(hint) };
        self.workspace.resume(deferred, |editable, span| hints::resolve(editable, span.start)).await
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position_params;
        if let Some(lines) = self.settings_buffer(&text_document.uri) {
            return Ok(settings_buffer::hover(&lines, position, self.workspace.abilities()));
        }
        self.workspace
            .answer(&text_document.uri, move |editable| hover::at(&editable.into_snapshot(), position))
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        if let Some(lines) = self.settings_buffer(&text_document.uri) {
            return Ok(settings_buffer::completion(&lines, position));
        }
        self.workspace
            .answer(&text_document.uri, move |editable| {
                let has_tags_in_text = editable.memory.format == Format::Markdown;
                has_tags_in_text.then(|| completion::at(&editable, position))?
            })
            .await
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        let CodeActionParams { text_document, range, context, .. } = params;
        self.workspace
            .answer(&text_document.uri, move |editable| Some(actions::within(&editable, range, &context)))
            .await
    }

    async fn code_action_resolve(&self, action: CodeAction) -> Result<CodeAction> {
        let Some(deferred) = Deferred::from_data(&action.data) else { return Ok(action) };
        self.workspace
            .resume(deferred, |editable, span| Some(actions::resolve(editable, action, &span)))
            .await
    }

    async fn execute_command(&self, params: ExecuteCommandParams) -> Result<Option<LSPAny>> {
        let edit = commands::edit_of(params).ok_or_else(|| Error::invalid_params("no command of reqlens"))?;
        let client = self.workspace.client.clone();
        // A client that leaves without a reply must not keep the server waiting.
        tokio::spawn(async move { client.apply_edit(edit).await });
        Ok(None)
    }

    async fn goto_definition(&self, params: GotoDefinitionParams) -> Result<Option<GotoDefinitionResponse>> {
        let at = params.text_document_position_params;
        Ok(with_id_at(&self.workspace, at, |target| navigation::definition(target).into()).await)
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let (at, with_definition) = (params.text_document_position, params.context.include_declaration);
        Ok(with_id_at(&self.workspace, at, move |target| navigation::references(target, with_definition))
            .await)
    }

    async fn prepare_rename(&self, at: TextDocumentPositionParams) -> Result<Option<PrepareRenameResponse>> {
        let prepared = with_id_at(&self.workspace, at, rename::prepare).await.unwrap_or(Ok(None));
        Ok(prepared.map_err(request_failed)?.map(PrepareRenameResponse::Range))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        let RenameParams { text_document_position: at, new_name, .. } = params;
        let renamed =
            with_id_at(&self.workspace, at, move |target| rename::to(target, new_name.trim())).await;
        renamed.transpose().map_err(request_failed)
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        let views = ProjectView::all(&self.workspace).await.ok_or_else(Error::internal_error)?;
        let found = spawn_blocking(move || symbols::search(&views, &params.query)).await;
        Ok(Some(WorkspaceSymbolResponse::Flat(found.map_err(|_| Error::internal_error())?)))
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.workspace
            .answer(&params.text_document.uri, |editable| {
                Some(symbols::of_document(&editable.into_snapshot()))
            })
            .await
    }
}

/// The client shows the reason to the user.
fn request_failed(reason: String) -> Error {
    Error { message: reason.into(), ..Error::new(ErrorCode::ServerError(-32803)) }
}
