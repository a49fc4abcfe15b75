//! Finding a pretrained model by folder or by its name on the Hugging Face hub.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use hf_hub::api::sync::ApiBuilder;

/// The folder that holds the model's configuration, tokenizer and weights, downloaded if need be.
pub fn folder(name_or_folder: &str) -> Result<PathBuf> {
    if Path::new(name_or_folder).is_dir() {
        return Ok(name_or_folder.into());
    }
    let repository = ApiBuilder::from_env().build()?.model(name_or_folder.to_owned());
    let mut path = PathBuf::new();
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        path = repository.get(file).with_context(|| format!("cannot get {file} of {name_or_folder}"))?;
    }
    path.pop();
    Ok(path)
}
