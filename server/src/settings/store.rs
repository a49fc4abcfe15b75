use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::Settings;
use crate::files::read_text;

pub const FILE_NAME: &str = "reqlens.toml";

/// Reads the settings file at every call, so that an editor without file watching sees changes too.
/// While the text stays the same, so does the `Arc`.
#[derive(Default)]
pub struct SettingsStore {
    defaults: Arc<Settings>,
    parsed: Mutex<FxHashMap<PathBuf, (String, Arc<Settings>)>>,
}

impl SettingsStore {
    pub fn defaults(&self) -> Arc<Settings> {
        Arc::clone(&self.defaults)
    }

    /// The settings for the files in an absolute folder.
    pub fn in_folder(&self, folder: &Path) -> Result<Arc<Settings>> {
        match folder.ancestors().find(|root| root.join(FILE_NAME).is_file()) {
            Some(root) => self.load(root).with_context(|| root.join(FILE_NAME).display().to_string()),
            None => Ok(self.defaults()),
        }
    }

    fn load(&self, root: &Path) -> Result<Arc<Settings>> {
        let text = read_text(&root.join(FILE_NAME))?;
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, settings)) = parsed.get(root).filter(|(known, _)| *known == text) {
            return Ok(Arc::clone(settings));
        }
        let settings = Arc::new(Settings::parse(&text, root)?);
        parsed.insert(root.to_owned(), (text, Arc::clone(&settings)));
        Ok(settings)
    }
}
