//! Which changes on disk matter, and what each one sets off.

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::json;
use tower_lsp_server::ls_types::Registration;

use super::workspace::Workspace;
use crate::document::Format;
use crate::review::Baseline;
use crate::settings;

/// All paths, because a folder that is moved or deleted is one event, with none for its files.
pub fn registration() -> Registration {
    Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(json!({"watchers": [{"globPattern": "**/*"}]})),
    }
}

impl Workspace {
    pub fn follow_disk(self: &Arc<Self>, changed: &[PathBuf]) {
        let has = |name: &str| changed.iter().any(|path| path.ends_with(name));
        let has_document = changed.iter().any(|path| Format::of(path).is_some());
        if has(settings::FILE_NAME) || has(settings::MODEL_FILE_NAME) {
            self.forget_faults();
            self.review_all();
        } else if has_document
            || has(Baseline::FILE_NAME)
            || has(".gitignore")
            || self.index.holds_any(changed)
        {
            self.review_disk();
        }
    }
}
