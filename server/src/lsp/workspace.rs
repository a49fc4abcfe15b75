//! The open documents, their settings, and the background work on them.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use rustc_hash::{FxHashMap, FxHashSet};
use tower_lsp_server::ls_types::{MessageType, Uri};
use tower_lsp_server::{Client, jsonrpc};

use super::capabilities::Abilities;
use super::deferred::Deferred;
use super::index::Index;
use super::locks::locked;
use super::open_document::{Memory, OpenDocument};
use super::reviews::Cause;
use super::snapshot::{Editable, Snapshot};
use crate::document::Span;
use crate::settings::{Settings, SettingsStore};

pub struct Workspace {
    pub client: Client,
    pub abilities: OnceLock<Abilities>,
    /// The first one's settings apply to unsaved buffers.
    folders: Mutex<Vec<PathBuf>>,
    documents: Mutex<FxHashMap<Uri, OpenDocument>>,
    pub settings: SettingsStore,
    pub index: Index,
    /// Each is shown once, not at every keystroke.
    faults: Mutex<FxHashSet<String>>,
}

impl Workspace {
    pub fn new(client: Client) -> Self {
        Self {
            client,
            abilities: OnceLock::new(),
            folders: Mutex::default(),
            documents: Mutex::default(),
            settings: SettingsStore::default(),
            index: Index::default(),
            faults: Mutex::default(),
        }
    }

    pub fn abilities(&self) -> Abilities {
        self.abilities.get().copied().unwrap_or_default()
    }

    pub fn documents(&self) -> MutexGuard<'_, FxHashMap<Uri, OpenDocument>> {
        locked(&self.documents)
    }

    pub fn folders(&self) -> MutexGuard<'_, Vec<PathBuf>> {
        locked(&self.folders)
    }

    /// Answers from the document as it is now, off the message thread. A panic fails this request alone.
    pub async fn answer<T: Send + 'static>(
        self: &Arc<Self>,
        uri: &Uri,
        answer: impl FnOnce(Editable) -> Option<T> + Send + 'static,
    ) -> jsonrpc::Result<Option<T>> {
        let Some(open) = self.documents().get(uri).cloned() else { return Ok(None) };
        self.work_on(open, answer).await
    }

    /// Finishes deferred work, unless the document has changed since.
    pub async fn resume<T: Send + 'static>(
        self: &Arc<Self>,
        deferred: Deferred,
        work: impl FnOnce(&Editable, Span) -> Option<T> + Send + 'static,
    ) -> jsonrpc::Result<T> {
        let Deferred { uri, version, span } = deferred;
        let answer = self.answer(&uri, move |editable| {
            (editable.snapshot.open.version == version).then(|| work(&editable, span))?
        });
        answer.await?.ok_or_else(jsonrpc::Error::content_modified)
    }

    /// After a change of settings or folders.
    pub fn review_all(self: &Arc<Self>) {
        self.index.expire();
        for open in self.documents().values_mut() {
            open.supersede();
            self.review(open.clone(), Cause::Opened);
        }
        if self.abilities().refreshes_hints {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }

    pub async fn work_on<T: Send + 'static>(
        self: &Arc<Self>,
        open: OpenDocument,
        work: impl FnOnce(Editable) -> T + Send + 'static,
    ) -> jsonrpc::Result<T> {
        let shared = Arc::clone(&open.memory);
        let mut memory = Arc::clone(&shared).lock_owned().await;
        let workspace = Arc::clone(self);
        let task = tokio::task::spawn_blocking(move || {
            let settings = workspace.settings_for(&open);
            let unwatched_change = memory.has_other_model(&settings)
                || memory.has_other_settings(&settings) && !workspace.abilities().watches_files;
            let snapshot =
                Snapshot { reading: memory.read(&open, settings), open, abilities: workspace.abilities() };
            if unwatched_change {
                workspace.review_all();
            }
            work(Editable { snapshot, memory })
        });
        let Ok(done) = task.await else {
            // The panic may have left the reader half way through a change.
            let mut memory = shared.lock().await;
            *memory = Memory::new(memory.format);
            self.show_once("reqlens has met a fault of its own. The server's log has the details.");
            return Err(jsonrpc::Error::internal_error());
        };
        Ok(done)
    }

    fn settings_for(&self, open: &OpenDocument) -> Arc<Settings> {
        let first_folder = self.folders().first().cloned();
        let Some(folder) = open.path.as_ref().and_then(|path| path.parent()).or(first_folder.as_deref())
        else {
            return self.settings.defaults();
        };
        self.settings.in_folder(folder).unwrap_or_else(|error| {
            self.show_once(&format!(
                "The settings of reqlens have an error, so its defaults apply. {error:#}"
            ));
            self.settings.defaults()
        })
    }

    pub fn forget_faults(&self) {
        locked(&self.faults).clear();
    }

    /// On one line, as editors have no room for a parser's drawing of the place.
    pub fn show_once(&self, message: &str) {
        let is_drawing =
            |line: &str| line.trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit()).starts_with('|');
        let message = message.lines().filter(|line| !is_drawing(line)).collect::<Vec<_>>().join(": ");
        if locked(&self.faults).insert(message.clone()) {
            let client = self.client.clone();
            tokio::spawn(async move { client.show_message(MessageType::ERROR, message).await });
        }
    }
}

#[cfg(test)]
mod tests {
    use tower_lsp_server::LspService;
    use tower_lsp_server::ls_types::TextDocumentItem;

    use super::*;
    use crate::document::Format;
    use crate::lsp::backend::Backend;

    #[test]
    fn a_panic_fails_one_request_and_leaves_no_damaged_reader() {
        let mut client = None;
        let _service = LspService::new(|given| Backend::new(client.insert(given).clone()));
        let workspace = Arc::new(Workspace::new(client.unwrap()));
        let (uri, text) = ("untitled:1".parse().unwrap(), "- FR-1: The kiosk shall print a map.");
        let item = TextDocumentItem::new(uri, "markdown".into(), 1, text.into());
        let mut open = OpenDocument::new(item, Default::default()).unwrap();

        tokio::runtime::Builder::new_current_thread().build().unwrap().block_on(async {
            let failed = workspace.work_on(open.clone(), |mut editable| {
                editable.memory.reader = Format::Reqif.reader();
                let _poisoned = locked(&editable.snapshot.open.last_indexed);
                panic!("a fault")
            });
            assert_eq!(failed.await, Err::<(), _>(jsonrpc::Error::internal_error()));
            open.supersede();
            let found = workspace.work_on(open, |editable| editable.snapshot.indexed().entries.len());
            assert_eq!(found.await, Ok(1));
        });
    }
}
