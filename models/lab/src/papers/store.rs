//! Work that is done once: finished folds and networks on disk, sentence and word vectors in memory.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::representation::WordVectors;
use super::saved;

#[derive(Default)]
pub struct Store {
    folder: Option<PathBuf>,
    /// By model and then by text.
    sentence_vectors: Mutex<FxHashMap<(String, String), Vec<f32>>>,
    word_vectors: Mutex<FxHashMap<String, Arc<WordVectors>>>,
}

impl Store {
    /// Without a folder, nothing outlasts the run.
    pub fn new(folder: Option<PathBuf>) -> Result<Self> {
        if let Some(folder) = &folder {
            std::fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        }
        Ok(Self { folder, ..Self::default() })
    }

    /// What an earlier run made for this key, or else what `make` makes now.
    pub fn once<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        key: impl Hash,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        let Some(folder) = &self.folder else { return make() };
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let name: String = name.chars().filter(|c| c.is_ascii_alphanumeric() || "+-".contains(*c)).collect();
        let path = folder.join(format!("{name:.60}.{:016x}", hasher.finish()));
        saved::read(&path).or_else(|_| {
            let made = make()?;
            saved::write(&path, &made).map(|()| made)
        })
    }

    /// The vectors of `texts` under `model`. `embed` gets those that are new.
    pub fn sentence_vectors(
        &self,
        model: &str,
        texts: &[&str],
        embed: impl FnOnce(&[&str]) -> Result<Vec<Vec<f32>>>,
    ) -> Result<Vec<Vec<f32>>> {
        let key = |text: &&str| (model.to_owned(), (*text).to_owned());
        let is_new = |text: &&str| !lock(&self.sentence_vectors).contains_key(&key(text));
        let new: Vec<&str> = texts.iter().copied().filter(is_new).collect();
        if !new.is_empty() {
            // The lock is not held meanwhile: this thread may take up another fold while it waits.
            let vectors = embed(&new)?;
            lock(&self.sentence_vectors).extend(new.iter().map(key).zip(vectors));
        }
        let known = lock(&self.sentence_vectors);
        Ok(texts.iter().map(|text| known[&key(text)].clone()).collect())
    }

    pub fn word_vectors(&self, path: &str) -> Result<Arc<WordVectors>> {
        let mut known = lock(&self.word_vectors);
        if !known.contains_key(path) {
            known.insert(path.to_owned(), Arc::new(WordVectors::read(Path::new(path))?));
        }
        Ok(known[path].clone())
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
