//! Which model a folder's documents get, and the loading of a learned one.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Error, Result, ensure};
use reqlens_learning::{Learned, ModelFile};

use crate::analysis::Classifier;
use crate::files::read_text;

/// The name that editors watch. A model of another name is noticed at the next request.
pub const MODEL_FILE_NAME: &str = "reqlens-model.json";

/// The command line's choice, for the whole process: a learned model, or `None` for the shipped one.
static CHOSEN: OnceLock<Option<PathBuf>> = OnceLock::new();
/// Each file is read once for each time and size that it has.
static LOADED: Mutex<BTreeMap<PathBuf, Loaded>> = Mutex::new(BTreeMap::new());

struct Loaded {
    stamp: (SystemTime, u64),
    classifier: Result<Classifier, String>,
}

/// Overrules the `model` setting everywhere, and fails at once if the file is no model.
pub fn choose_model(path: Option<PathBuf>) -> Result<()> {
    CHOSEN.get_or_init(|| path);
    classifier(None).map(drop)
}

pub fn read_model(path: &Path) -> Result<ModelFile> {
    ensure!(path.metadata()?.is_file(), "not a regular file");
    ModelFile::parse(&read_text(path)?)
}

pub(super) fn classifier(setting: Option<PathBuf>) -> Result<Classifier> {
    let Some(path) = CHOSEN.get().unwrap_or(&setting) else { return Ok(Classifier::default()) };
    current(path).with_context(|| format!("cannot use the model {}", path.display()))
}

fn current(path: &Path) -> Result<Classifier> {
    let metadata = path.metadata()?;
    let stamp = (metadata.modified()?, metadata.len());
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if loaded.get(path).is_none_or(|known| known.stamp != stamp) {
        let classifier = load(path).map(Classifier::from).map_err(|error| format!("{error:#}"));
        loaded.insert(path.to_owned(), Loaded { stamp, classifier });
    }
    loaded[path].classifier.clone().map_err(Error::msg)
}

fn load(path: &Path) -> Result<Learned> {
    let file = read_model(path)?;
    if file.is_for_this_encoder() {
        return Ok(file.into_model());
    }
    let name = path.display();
    let _ = writeln!(
        std::io::stderr(),
        "{name} is for another encoder, so it is fitted again. `reqlens learn {name} -o {name}` saves that work."
    );
    // A worker that waited on a pool would take up other tasks, and one of those may want the lock that it holds.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
    let fitting = std::thread::spawn(move || pool.install(|| file.into_model()));
    Ok(fitting.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
}
