//! Work that is done once: finished folds and networks on disk, sentence and word vectors in memory.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use bincode::config::standard;
use rustc_hash::{FxHashMap, FxHasher};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::representation::WordVectors;

const MAGIC: &[u8] = concat!("reqlens-lab ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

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
        read(&path).or_else(|_| {
            let made = make()?;
            write(&path, &made).map(|()| made)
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

fn checksum(bytes: &[u8]) -> [u8; 8] {
    let mut hasher = FxHasher::default();
    hasher.write(bytes);
    hasher.finish().to_le_bytes()
}

pub fn write(path: &Path, value: &impl Serialize) -> Result<()> {
    let body = bincode::serde::encode_to_vec(value, standard())?;
    let write = || {
        let mut file = std::fs::File::create(path)?;
        [MAGIC, &checksum(&body), &body].iter().try_for_each(|bytes| file.write_all(bytes))
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// The checksum refuses a file that was damaged, or cut short by an interrupted run.
pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || {
        let bytes = std::fs::read(path)?;
        let rest = bytes.strip_prefix(MAGIC).context("this version of reqlens-lab did not write it")?;
        let (sum, body) = rest.split_first_chunk().context("it is cut short")?;
        ensure!(*sum == checksum(body), "it is damaged");
        Ok(bincode::serde::decode_from_slice(body, standard())?.0)
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}
