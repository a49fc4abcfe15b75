use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};

use super::archive::{self, Member, is_archive};
use super::{Encoding, replace_with};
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
    /// Its place among the entries of the archive.
    index: usize,
    encoding: Encoding,
    /// Whether the text would be written back to the bytes that it was read from.
    faithful: bool,
}

impl SourceFile {
    pub fn read(path: &Path) -> Result<Self> {
        let metadata = path.metadata()?;
        ensure!(metadata.is_file(), "not a regular file");
        let format = Format::of(path).context("not named as a Markdown or ReqIF file")?;
        let (checksum, parts) = if is_archive(path) {
            let mut file = BufReader::new(File::open(path)?);
            let checksum = checksum(&mut file)?;
            let parts = archive::documents(file)?.into_iter().map(|Member { index, name, bytes }| {
                let part = Part::decode(bytes, format).with_context(|| name.clone())?;
                Ok(Part { entry: Some(name), index, ..part })
            });
            (checksum, parts.collect::<Result<_>>()?)
        } else {
            format.admit(metadata.len()).map_err(Error::msg)?;
            let bytes = std::fs::read(path)?;
            (checksum(&bytes[..])?, vec![Part::decode(bytes, format)?])
        };
        Ok(Self { path: path.to_owned(), format, parts, checksum })
    }

    /// Writes the file to `target` with a new text for each part that has one.
    pub fn write(&self, target: &Path, texts: Vec<Option<String>>) -> Result<()> {
        let changed = self.parts.iter().zip(&texts).filter_map(|(part, text)| Some((part, text.as_ref()?)));
        let changed: Vec<_> = changed.collect();
        ensure!(
            changed.iter().all(|(part, _)| part.faithful),
            "its encoding cannot be written back byte for byte; save the file as UTF-8"
        );
        let new_content = |index: usize| {
            let (part, text) = changed[changed.binary_search_by_key(&index, |(part, _)| part.index).ok()?];
            Some(part.encoding.encode(text))
        };
        replace_with(target, |out| {
            let mut original = BufReader::new(File::open(&self.path)?);
            ensure!(
                checksum(&mut original)? == self.checksum,
                "the file has changed since it was read; nothing was written"
            );
            original.rewind()?;
            if is_archive(&self.path) && !changed.is_empty() {
                return archive::rewrite(original, out, new_content);
            }
            match new_content(0) {
                Some(bytes) => out.write_all(&bytes)?,
                None => drop(std::io::copy(&mut original, out)?),
            }
            Ok(())
        })
    }
}

impl Part {
    fn decode(bytes: Vec<u8>, format: Format) -> Result<Self> {
        let encoding = match format {
            Format::Markdown => Encoding::of_text(&bytes),
            Format::Reqif => Encoding::of_xml(&bytes)?,
        };
        let to_compare = (!encoding.is_faithful()).then(|| bytes.clone());
        let text = encoding.decode(bytes)?;
        let faithful = to_compare.is_none_or(|bytes| encoding.encode(&text) == bytes);
        Ok(Self { entry: None, text, index: 0, encoding, faithful })
    }
}

fn checksum(mut content: impl BufRead) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    while let chunk @ [_, ..] = content.fill_buf()? {
        hasher.write(chunk);
        let length = chunk.len();
        content.consume(length);
    }
    Ok(hasher.finish())
}
