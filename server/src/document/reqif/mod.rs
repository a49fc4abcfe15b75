//! ReqIF: objects in, and insertions out. The XML is never written anew, so all other bytes stay.

mod contents;
mod entry;
mod fields;
mod names;
mod object;
mod outline;
mod passage;
mod remark;
mod roles;
mod schema;
mod settings;
mod tag;
mod write;
mod xml;

use contents::Contents;
pub use settings::{Mapping, ReqifSettings};

use super::{Change, Document, Edit, Options, Reader, Requirement, Retag, Unreadable};

/// To find what an edit changed takes a copy of the source. The command line reads only once, so a larger
/// source is not copied until it is read again, and a huge one never.
const COPIED_AT_ONCE: usize = 8 << 20;
const COPIED_AT_MOST: usize = 64 << 20;

#[derive(Default)]
pub struct ReqifReader {
    /// The last source that could be read. It outlasts the broken ones that typing goes through.
    last: Option<Reading>,
}

struct Reading {
    copy: Option<String>,
    options: Options,
    contents: Contents,
    /// For each attribute of the schema, how many `reqlens.*` values refer to it.
    uses: Vec<usize>,
}

impl Reader for ReqifReader {
    fn read(&mut self, source: &str, options: &Options) -> Result<Document, Unreadable> {
        let is_patched = self.last.as_mut().and_then(|last| last.patch(source, options)).is_some();
        let reading = match &mut self.last {
            Some(last) if is_patched => last,
            last => {
                let contents = Contents::read(source, options)?;
                let limit = if last.is_some() { COPIED_AT_MOST } else { COPIED_AT_ONCE };
                let copy = (source.len() <= limit).then(|| source.into());
                last.insert(Reading { copy, options: options.clone(), contents, uses: Vec::new() })
            }
        };
        let (requirements, tally) = outline::requirements(&reading.contents)?;
        let open = requirements.iter().filter(|requirement| !requirement.certain).count();
        let remark = Some(tally.remark(&reading.contents, open, options));
        reading.uses = tally.uses;
        Ok(Document { requirements, remark })
    }

    fn retag(&self, source: &str, changes: &[Retag<'_>], options: &Options) -> Vec<Edit> {
        let Some(Reading { contents, uses, .. }) = &self.last else { return Vec::new() };
        write::retag(source, contents, uses, changes, options)
    }

    fn silence(&self, _: &str, _: &Requirement, _: &str) -> Option<Edit> {
        None
    }
}

impl Reading {
    /// `None`, with nothing altered, unless the change lies inside one object.
    fn patch(&mut self, source: &str, options: &Options) -> Option<()> {
        let copy =
            self.copy.as_mut().filter(|_| self.options == *options && source.len() <= COPIED_AT_MOST)?;
        let Change { old, new } = Change::between(copy, source);
        if !old.is_empty() || !new.is_empty() {
            self.contents.patch(source, &old, new.len() as isize - old.len() as isize, options)?;
            copy.replace_range(old, &source[new]);
        }
        Some(())
    }
}
