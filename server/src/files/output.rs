//! Writing that loses nothing.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use atomic_write_file::AtomicWriteFile;

use super::{is_sheet, real};
use crate::document::Format;

/// Refuses to put a command's result where it would replace, or pass for, something that reqlens reads.
pub fn ensure_no_input(output: &Path) -> Result<()> {
    let is_input = |path: &Path| {
        Format::of(path).is_some() || is_sheet(path) || path.ends_with(crate::settings::FILE_NAME)
    };
    ensure!(
        !is_input(output) && !is_input(&real(output)),
        "{} names a document, a sheet or the settings, which --output never replaces; choose another name",
        output.display()
    );
    Ok(())
}

/// Writes all of the new content or none of it. A symbolic link stays one, and its target changes.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&mut File>) -> Result<()>,
) -> Result<()> {
    // These mean whatever file the shell has opened, and replacing it would lose what `>>` was to keep.
    let is_stream = ["-", "/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|stream| path.starts_with(stream));
    ensure!(!is_stream, "the output must be a file, and not a stream");
    let target = real(path);
    if let Ok(existing) = target.metadata() {
        ensure!(existing.is_file(), "not a regular file");
        ensure!(!existing.permissions().readonly(), "the file is read-only");
    }
    let mut file = AtomicWriteFile::open(target)?;
    let mut out = BufWriter::with_capacity(1 << 16, file.as_file_mut());
    write(&mut out)?;
    out.flush()?;
    drop(out);
    Ok(file.commit()?)
}
