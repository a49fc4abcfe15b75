//! Finding, reading and writing files on disk.

mod archive;
mod encoding;
mod source;
mod walk;

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Result, ensure};
use atomic_write_file::AtomicWriteFile;
pub use encoding::Encoding;
pub use source::{Part, SourceFile};
pub use walk::{Found, absolute, find};

use crate::document::Format;

/// For all that is read and is no document: sheets, lists of lines, settings, baselines and learned models.
const LONGEST_TEXT: u64 = 128 << 20;
const MOST_ROWS: usize = 1_000_000;

/// A text file's content, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    text_of(File::open(path)?)
}

pub fn text_of(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    let length = input.take(LONGEST_TEXT + 1).read_to_end(&mut bytes)?;
    ensure!(length as u64 <= LONGEST_TEXT, "larger than the limit of {} MiB", LONGEST_TEXT >> 20);
    let text = Encoding::of_text(&bytes).decode(bytes)?;
    Ok(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text))
}

/// A row costs far more memory than its shortest spelling, so their number has a limit of its own.
pub fn at_most_rows<T>(rows: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let rows: Vec<T> = rows.take(MOST_ROWS + 1).collect();
    ensure!(rows.len() <= MOST_ROWS, "more than the limit of {MOST_ROWS} rows");
    Ok(rows)
}

pub fn is_sheet(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("csv") || end.eq_ignore_ascii_case("tsv"))
}

/// Refuses to put a command's result where it would replace, or pass for, something that reqlens reads.
pub fn ensure_no_input(output: &Path) -> Result<()> {
    let target = output.canonicalize().unwrap_or_else(|_| output.to_owned());
    let is_input = |path: &Path| {
        Format::of(path).is_some() || is_sheet(path) || path.ends_with(crate::settings::FILE_NAME)
    };
    ensure!(
        !is_input(output) && !is_input(&target),
        "{} names a document, a sheet or the settings, which --output never replaces; choose another name",
        output.display()
    );
    Ok(())
}

/// Writes all of the new content or none of it. A symbolic link stays one, and its target changes.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    replace_with(path, |file| Ok(file.write_all(bytes)?))
}

fn replace_with(path: &Path, write: impl FnOnce(&mut File) -> Result<()>) -> Result<()> {
    // These lead to whatever file the shell has opened, and replacing it would lose what `>>` was to keep.
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc/self/fd"]
        .iter()
        .any(|stream| path.starts_with(stream));
    ensure!(!is_stream, "not a regular file");
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if let Ok(existing) = target.metadata() {
        ensure!(existing.is_file(), "not a regular file");
        ensure!(!existing.permissions().readonly(), "the file is read-only");
    }
    let mut file = AtomicWriteFile::open(target)?;
    write(file.as_file_mut())?;
    Ok(file.commit()?)
}
