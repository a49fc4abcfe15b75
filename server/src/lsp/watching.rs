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
        let is_read = |path: &PathBuf| Format::of(path).is_some() || self.index.holds(path);
        if has(settings::FILE_NAME) || has(settings::MODEL_FILE_NAME) {
            self.forget_faults();
            self.review_all();
        } else if has(Baseline::FILE_NAME) || has(".gitignore") || changed.iter().any(is_read) {
            self.review_disk();
        }
    }
}
