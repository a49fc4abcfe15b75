use std::hash::{DefaultHasher, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};

use super::{Encoding, write_atomically};
use crate::document::Format;

/// A file as it was read, able to write itself back.
pub struct SourceFile {
    pub path: PathBuf,
    pub format: Format,
    pub parts: Vec<Part>,
    checksum: u64,
}

/// One document of a file.
pub struct Part {
    /// Its name, inside an archive.
    pub entry: Option<String>,
    pub text: String,
    encoding: Encoding,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<Self> {
        let metadata = path.metadata()?;
        ensure!(metadata.is_file(), "not a regular file");
        let format = Format::of(path).context("not named as a Markdown or ReqIF file")?;
        format.admit(metadata.len()).map_err(Error::msg)?;
        let bytes = std::fs::read(path)?;
        let checksum = checksum(&bytes);
        let (text, encoding) = Encoding::decode(bytes)?;
        Ok(Self {
            path: path.to_owned(),
            format,
            parts: vec![Part { entry: None, text, encoding }],
            checksum,
        })
    }

    /// Writes the file to `target` with a new text for each part that has one.
    pub fn write(&self, target: &Path, mut texts: Vec<Option<String>>) -> Result<()> {
        let original = std::fs::read(&self.path)?;
        ensure!(
            checksum(&original) == self.checksum,
            "the file has changed since it was read; nothing was written"
        );
        let bytes = texts.swap_remove(0).map_or(original, |text| self.parts[0].encoding.encode(text));
        write_atomically(target, &bytes)
    }
}

fn checksum(bytes: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    hasher.write(bytes);
    hasher.finish()
}
