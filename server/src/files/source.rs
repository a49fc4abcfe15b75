use std::borrow::Cow;
use std::fs::File;
use std::hash::{DefaultHasher, Hasher};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::archive::{self, Member, is_archive};
use super::encoding::Encoding;
use super::{ensure_no_input, real, write_atomically};
use crate::document::{Edit, Format, edited_pieces};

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
    pub text: Arc<String>,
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
        let format =
            Format::of(path).context("not named as a Markdown or ReqIF file: .md, .reqif or .reqifz")?;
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

    /// Writes the file to `target` with these edits to each part.
    pub fn write(&self, target: &Path, edits: &[Vec<Edit>]) -> Result<()> {
        if (Format::of(target), is_archive(target)) != (Some(self.format), is_archive(&self.path)) {
            ensure!(
                Format::of(target).is_none(),
                "a copy keeps its format, so give it the original's ending"
            );
            ensure_no_input(target)?;
        }
        let parts = self.parts.iter().zip(edits);
        let changed: Vec<_> = parts.clone().filter(|(_, edits)| !edits.is_empty()).collect();
        ensure!(
            changed.iter().all(|(part, _)| part.faithful),
            "its encoding cannot be written back byte for byte; save the file as UTF-8"
        );
        if real(target) == real(&self.path) {
            let size =
                parts.flat_map(|(part, edits)| part.edited(edits)).map(|bytes| bytes.len() as u64).sum();
            self.format.admit(size).map_err(|cause| {
                anyhow!("it would become {cause}, and could not be read again; write a copy with --output")
            })?;
        }
        let new_content = |index: usize| {
            let (part, edits) = changed[changed.binary_search_by_key(&index, |(part, _)| part.index).ok()?];
            Some(part.edited(edits))
        };
        let original = || File::open(&self.path).map(BufReader::new);
        write_atomically(target, |out| {
            match new_content(0) {
                _ if changed.is_empty() => drop(std::io::copy(&mut original()?, out)?),
                Some(mut pieces) if !is_archive(&self.path) => {
                    pieces.try_for_each(|bytes| out.write_all(&bytes))?
                }
                _ => archive::rewrite(original()?, &mut *out, new_content)?,
            }
            out.flush()?;
            // This comes after all that is slow, so that only a change at the last instant goes unseen.
            out.get_ref().sync_all()?;
            ensure!(
                checksum(original()?)? == self.checksum,
                "the file has changed since it was read; nothing was written"
            );
            Ok(())
        })
    }
}

impl Part {
    /// In pieces, so that a large file is never held twice.
    fn edited<'a>(&'a self, edits: &'a [Edit]) -> impl Iterator<Item = Cow<'a, [u8]>> {
        edited_pieces(&self.text, edits).map(|piece| self.encoding.encode(piece))
    }

    fn decode(bytes: Vec<u8>, format: Format) -> Result<Self> {
        let encoding = match format {
            Format::Markdown => Encoding::of_text(&bytes),
            Format::Reqif => Encoding::of_xml(&bytes)?,
        };
        let to_compare = (!encoding.is_faithful()).then(|| bytes.clone());
        let text = encoding.decode(bytes)?;
        let faithful = to_compare.is_none_or(|bytes| encoding.encode(&text) == bytes);
        Ok(Self { entry: None, text: text.into(), index: 0, encoding, faithful })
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
