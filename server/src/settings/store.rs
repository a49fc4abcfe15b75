use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;

use super::{Settings, model};
use crate::files::{absolute, read_text};

pub const FILE_NAME: &str = "reqlens.toml";

/// Reads the settings file at every call, so that an editor without file watching sees changes too.
/// While the text and the model's file stay the same, so does the `Arc`.
#[derive(Default)]
pub struct SettingsStore {
    defaults: Arc<Settings>,
    parsed: Mutex<FxHashMap<PathBuf, (String, Arc<Settings>)>>,
}

impl SettingsStore {
    /// The settings where there is no settings file, or a faulty one. `--model` still counts, while it is sound.
    pub fn defaults(&self) -> Arc<Settings> {
        self.current(Path::new(""), String::new()).unwrap_or_else(|_| Arc::clone(&self.defaults))
    }

    pub fn for_file(&self, path: &Path) -> Result<Arc<Settings>> {
        let path = absolute(path)?;
        self.in_folder(path.parent().unwrap_or(&path))
    }

    /// The settings for the files in an absolute folder.
    pub fn in_folder(&self, folder: &Path) -> Result<Arc<Settings>> {
        let Some(root) = folder.ancestors().find(|root| root.join(FILE_NAME).is_file()) else {
            return self.current(Path::new(""), String::new());
        };
        let path = root.join(FILE_NAME);
        read_text(&path).and_then(|text| self.current(root, text)).with_context(|| path.display().to_string())
    }

    fn current(&self, root: &Path, text: String) -> Result<Arc<Settings>> {
        let classifier =
            |settings: &Settings| model::classifier(settings.file.model.as_ref().map(|path| root.join(path)));
        let mut parsed = self.parsed.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, settings)) = parsed.get(root).filter(|(known, _)| *known == text)
            && settings.classifier == classifier(settings)?
        {
            return Ok(Arc::clone(settings));
        }
        let settings = Settings::parse(&text, root)?;
        let settings = Arc::new(Settings { classifier: classifier(&settings)?, ..settings });
        parsed.insert(root.to_owned(), (text, Arc::clone(&settings)));
        Ok(settings)
    }
}
