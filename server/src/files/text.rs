//! All that is read and is no document: sheets, lists of lines, settings, baselines and learned models.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::encoding::Encoding;
use super::path::has_ending;
use super::write_atomically;

const LONGEST_TEXT: usize = 128 << 20;
const WORKBOOKS: [&str; 5] = ["xlsx", "xlsm", "xls", "ods", "numbers"];

/// A text file's content, without its byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    text_of(File::open(path)?)
}

pub fn text_of(input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    admit(input.take(LONGEST_TEXT as u64 + 1).read_to_end(&mut bytes)?)?;
    let mut text = Encoding::of_text(&bytes).decode(bytes)?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

pub fn write_text(path: &Path, text: &str) -> Result<()> {
    admit(text.len()).context("it could not be read again")?;
    write_atomically(path, |out| Ok(out.write_all(text.as_bytes())?))
}

fn admit(bytes: usize) -> Result<()> {
    ensure!(bytes <= LONGEST_TEXT, "larger than the limit of {} MiB", LONGEST_TEXT >> 20);
    Ok(())
}

/// A row costs far more memory than its shortest spelling, so their number has a limit of its own.
pub fn at_most_rows<T>(limit: usize, rows: impl Iterator<Item = T>) -> Result<Vec<T>> {
    let rows: Vec<T> = rows.take(limit + 1).collect();
    ensure!(rows.len() <= limit, "more than the limit of {limit} rows");
    Ok(rows)
}

/// A workbook is one too, though it cannot be read.
pub fn is_sheet(path: &Path) -> bool {
    has_ending(path, &["csv", "tsv"]) || has_ending(path, &WORKBOOKS)
}

pub fn read_sheet(path: &Path) -> Result<String> {
    ensure!(!has_ending(path, &WORKBOOKS), "a workbook cannot be read; save the sheet as CSV, in UTF-8");
    read_text(path)
}
