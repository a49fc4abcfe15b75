//! Finding a pretrained model by folder or by its name on the Hugging Face hub.

use std::path::{Component, Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};

/// The folder that holds the model's configuration and weights, and `others`, downloaded if need be.
pub fn folder(name_or_folder: &str, others: &[&str]) -> Result<PathBuf> {
    let mut path = PathBuf::new();
    for name in ["config.json", "model.safetensors"].iter().chain(others) {
        path =
            file(name_or_folder, name).with_context(|| format!("cannot get {name} of {name_or_folder}"))?;
    }
    path.pop();
    Ok(path)
}

pub fn file(name_or_folder: &str, name: &str) -> Result<PathBuf> {
    let folder = Path::new(name_or_folder);
    if folder.is_dir() || !folder.components().all(|part| matches!(part, Component::Normal(_))) {
        ensure!(folder.join(name).is_file(), "there is no {}", folder.join(name).display());
        return Ok(folder.join(name));
    }
    let home = std::env::var_os("HF_HOME")
        .map(PathBuf::from)
        .or_else(|| Some(std::env::home_dir()?.join(".cache/huggingface")));
    let folder = home.context("set HF_HOME to a folder for downloads")?.join("reqlens").join(folder);
    // Folds that start together would each download the same file.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    if !folder.join(name).exists() {
        download(name_or_folder, name, &folder)?;
    }
    Ok(folder.join(name))
}

/// A plain request: the hf-hub crate's blocking client needs headers that mirrors of the hub leave out.
fn download(model: &str, name: &str, folder: &Path) -> Result<()> {
    let hub = std::env::var("HF_ENDPOINT").unwrap_or_else(|_| "https://huggingface.co".to_owned());
    let mut body = ureq::get(&format!("{hub}/{model}/resolve/main/{name}")).call()?.into_reader();
    eprintln!("downloading {name} of {model}");
    std::fs::create_dir_all(folder)?;
    let mut unfinished = tempfile::NamedTempFile::new_in(folder)?;
    std::io::copy(&mut body, &mut unfinished)?;
    unfinished.persist(folder.join(name))?;
    Ok(())
}
