//! The protocol's methods. Each changes the documents before its first `await`, so edits apply in order.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;
use tower_lsp_server::{Client, LanguageServer};

use super::capabilities::Abilities;
use super::deferred::Deferred;
use super::open_document::{OpenDocument, file_path};
use super::reviews::Cause;
use super::workspace::Workspace;
use super::{actions, commands, completion, exit_after, hints, hover, navigation, requirements, symbols};
use crate::document::Format;
use crate::review::Baseline;
use crate::settings;

const DOCUMENTS: &str = "*.{md,markdown,mdown,mkd,reqif,reqif.xml,reqifz}";

pub struct Backend {
    workspace: Arc<Workspace>,
}

impl Backend {
    pub fn new(client: Client) -> Self {
        Self { workspace: Arc::new(Workspace::new(client)) }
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
            let watchers = [settings::FILE_NAME, settings::MODEL_FILE_NAME, Baseline::FILE_NAME, DOCUMENTS]
                .map(|name| json!({"globPattern": format!("**/{name}")}));
            let watch = Registration {
                id: "files".into(),
                method: "workspace/didChangeWatchedFiles".into(),
                register_options: Some(json!({"watchers": watchers})),
            };
            let client = self.workspace.client.clone();
            tokio::spawn(async move { client.register_capability(vec![watch]).await });
        }
    }

    async fn shutdown(&self) -> Result<()> {
        self.workspace.documents().drain().for_each(|(_, mut open)| open.supersede());
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        let Some(open) = OpenDocument::new(params.text_document, self.workspace.abilities().unit) else {
            return;
        };
        if let Some(mut replaced) = self.workspace.documents().insert(open.uri.clone(), open.clone()) {
            replaced.supersede();
        }
        self.workspace.review(open, Cause::Opened);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        if let Some(open) = self.workspace.documents().get_mut(&params.text_document.uri) {
            open.change(params.text_document.version, params.content_changes);
            self.workspace.review(open.clone(), Cause::Edited);
        }
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        let Some(mut closed) = self.workspace.documents().remove(&params.text_document.uri) else { return };
        closed.supersede();
        self.workspace.review_disk();
        self.workspace.client.publish_diagnostics(closed.uri, Vec::new(), None).await;
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        let has_changed = |name| params.changes.iter().any(|change| change.uri.as_str().ends_with(name));
        if has_changed(settings::FILE_NAME) || has_changed(settings::MODEL_FILE_NAME) {
            self.workspace.forget_faults();
            self.workspace.review_all();
        } else {
            self.workspace.review_disk();
        }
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
        self.workspace
            .answer(&text_document.uri, move |editable| hover::at(&editable.into_snapshot(), position))
            .await
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        let TextDocumentPositionParams { text_document, position } = params.text_document_position;
        self.workspace
            .answer(&text_document.uri, move |editable| {
                let has_tags_in_text = editable.memory.format == Format::Markdown;
                has_tags_in_text.then(|| completion::at(&editable.into_snapshot(), position))?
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
        Ok(navigation::definition(&self.workspace, params.text_document_position_params)
            .await
            .map(Into::into))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        let with_definition = params.context.include_declaration;
        Ok(navigation::references(&self.workspace, params.text_document_position, with_definition).await)
    }

    async fn symbol(&self, params: WorkspaceSymbolParams) -> Result<Option<WorkspaceSymbolResponse>> {
        Ok(navigation::symbols(&self.workspace, params.query).await.map(WorkspaceSymbolResponse::Flat))
    }

    async fn document_symbol(&self, params: DocumentSymbolParams) -> Result<Option<DocumentSymbolResponse>> {
        self.workspace
            .answer(&params.text_document.uri, |editable| {
                Some(symbols::of_document(&editable.into_snapshot()))
            })
            .await
    }
}
