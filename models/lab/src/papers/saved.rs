//! Models and finished work as files, under a version and a checksum.

use std::hash::Hasher;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bincode::config::standard;
use rustc_hash::FxHasher;
use serde::Serialize;
use serde::de::DeserializeOwned;

const MAGIC: &[u8] = concat!("reqlens-lab ", env!("CARGO_PKG_VERSION"), "\n").as_bytes();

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
