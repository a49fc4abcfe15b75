//! Finding, reading and writing files on disk.

mod encoding;
mod source;
mod walk;

use std::io::Write;
use std::path::Path;

use anyhow::{Result, ensure};
use atomic_write_file::AtomicWriteFile;
pub use encoding::Encoding;
pub use source::{Part, SourceFile};
pub use walk::{Found, absolute, find};

/// A text file's content, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    decode_text(std::fs::read(path)?)
}

pub fn decode_text(bytes: Vec<u8>) -> Result<String> {
    let (text, _) = Encoding::decode(bytes)?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// Writes all of the new content or none of it. A symbolic link stays one, and its target changes.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if let Ok(existing) = target.metadata() {
        ensure!(existing.is_file(), "not a regular file");
        ensure!(!existing.permissions().readonly(), "the file is read-only");
    }
    let mut file = AtomicWriteFile::open(target)?;
    file.write_all(bytes)?;
    Ok(file.commit()?)
}
