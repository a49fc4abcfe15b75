//! `.reqifz`: a zip archive of documents and their attachments. Nothing is ever unpacked to disk.

use std::cell::Cell;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Error, Result, bail, ensure};
use zip::{ZipArchive, ZipWriter};

use super::path::{has_ending, is_document};
use crate::document::Format;

const MOST_ENTRIES: usize = 100_000;
/// The library loads the whole list of entries before it can be counted, so its bytes have a limit too.
const LONGEST_LIST: usize = 64 << 20;

pub struct Member {
    /// Its place among all entries.
    pub index: usize,
    pub name: String,
    pub bytes: Vec<u8>,
}

pub fn is_archive(path: &Path) -> bool {
    has_ending(path, &["reqifz"])
}

/// The ReqIF documents of an archive, in its order.
pub fn documents(file: impl Read + Seek) -> Result<Vec<Member>> {
    let allowance = Cell::new(LONGEST_LIST);
    let opened = ZipArchive::new(Rationed { file, allowance: &allowance });
    ensure!(
        allowance.replace(usize::MAX) > 0 && opened.as_ref().map_or(0, ZipArchive::len) <= MOST_ENTRIES,
        "the archive's list of entries is past the limit of {MOST_ENTRIES} entries or {} MiB",
        LONGEST_LIST >> 20
    );
    let mut archive = opened.context("not a readable zip archive")?;
    ensure!(!archive.has_duplicate_names(), "two entries of the archive have the same name");
    let names: Vec<String> =
        archive.file_names().map(|name| Ok(name?.into_owned())).collect::<Result<_>>()?;
    if let Some(name) = names.iter().find(|name| climbs_out(name)) {
        bail!("the entry `{name:.200}` points outside the archive");
    }
    let (mut members, mut unpacked) = (Vec::new(), 0);
    for (index, name) in names.into_iter().enumerate().filter(|(_, name)| is_reqif(name)) {
        let bytes = unpack(&mut archive, index, unpacked).with_context(|| name.clone())?;
        unpacked += bytes.len() as u64;
        members.push(Member { index, name, bytes });
    }
    ensure!(!members.is_empty(), "the archive holds no .reqif file");
    Ok(members)
}

/// Copies an archive. An entry for which `new_content` has nothing keeps even its compressed bytes.
pub fn rewrite<P: Iterator<Item: AsRef<[u8]>>>(
    original: impl Read + Seek,
    out: impl Write + Seek,
    new_content: impl Fn(usize) -> Option<P>,
) -> Result<()> {
    let mut archive = ZipArchive::new(original)?;
    let mut writer = ZipWriter::new(out);
    writer.set_raw_comment(archive.comment().into())?;
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        match new_content(index) {
            Some(mut pieces) => {
                writer.start_file(entry.name()?, entry.options())?;
                pieces.try_for_each(|bytes| writer.write_all(bytes.as_ref()))?;
            }
            None => writer.raw_copy_file(entry)?,
        }
    }
    Ok(writer.finish()?.flush()?)
}

/// `before` bytes of the limit are used up. The size that an entry claims is checked, but not believed.
fn unpack(archive: &mut ZipArchive<impl Read + Seek>, index: usize, before: u64) -> Result<Vec<u8>> {
    let entry = archive.by_index(index)?;
    let claimed = entry.size();
    Format::Reqif.admit(before.saturating_add(claimed)).map_err(Error::msg).context("unpacked")?;
    let mut bytes = Vec::with_capacity(claimed as usize + 1);
    entry.take(claimed + 1).read_to_end(&mut bytes).context("the entry is damaged")?;
    ensure!(bytes.len() as u64 <= claimed, "the entry unpacks to more than the size that it states");
    Ok(bytes)
}

fn is_reqif(name: &str) -> bool {
    let file_name = Path::new(name.rsplit(['/', '\\']).next().unwrap_or(name));
    is_document(file_name) && Format::of(file_name) == Some(Format::Reqif) && !is_archive(file_name)
}

/// On any system: the tool that imports the archive may run on another than this.
fn climbs_out(name: &str) -> bool {
    let is_absolute = matches!(name.as_bytes(), [b'/' | b'\\', _, ..] | [_, b':', ..]);
    is_absolute || name.split(['/', '\\']).any(|part| part == "..")
}

/// Reads until its allowance is spent.
struct Rationed<'a, F> {
    file: F,
    allowance: &'a Cell<usize>,
}

impl<F: Read> Read for Rationed<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let allowed = buffer.len().min(self.allowance.get());
        let read = self.file.read(&mut buffer[..allowed])?;
        self.allowance.set(self.allowance.get() - read);
        Ok(read)
    }
}

impl<F: Seek> Seek for Rationed<'_, F> {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }
}
