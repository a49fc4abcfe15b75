//! ReqIF: objects in, and insertions out. The XML is never written anew, so all other bytes stay.

mod contents;
mod entry;
mod fields;
mod names;
mod object;
mod outline;
mod pager;
mod passage;
mod remark;
mod roles;
mod schema;
mod settings;
mod tag;
mod write;
mod xml;

use contents::Contents;
use pager::Pager;
pub use settings::{Mapping, ReqifSettings};

use super::{Change, Document, Edit, Options, PagedDocument, Reader, Requirement, Retag, Unreadable};

/// In nodes of the outline. A keystroke costs a page.
const PAGE_SIZE: usize = 256;

pub struct ReqifReader {
    page_size: usize,
    /// The last source that could be read. It outlasts the broken ones that typing goes through.
    last: Option<Reading>,
}

struct Reading {
    options: Options,
    contents: Contents,
    pager: Pager,
    /// What the broken sources have changed since.
    missed: Option<Change>,
}

impl Default for ReqifReader {
    fn default() -> Self {
        Self::with_page_size(PAGE_SIZE)
    }
}

impl ReqifReader {
    /// With short pages, a short file shows what happens between them.
    pub fn with_page_size(nodes: usize) -> Self {
        Self { page_size: nodes, last: None }
    }

    fn read_afresh(&mut self, source: &str, options: &Options) -> Result<&mut Reading, Unreadable> {
        let (contents, pager) = (Contents::read(source, options)?, Pager::new(self.page_size));
        Ok(self.last.insert(Reading { options: options.clone(), contents, pager, missed: None }))
    }
}

impl Reader for ReqifReader {
    fn read(&mut self, source: &str, options: &Options) -> Result<Document, Unreadable> {
        self.last = None;
        whole(&self.read_afresh(source, options)?.contents, options)
    }

    fn reread(
        &mut self,
        source: &str,
        change: &Change,
        options: &Options,
    ) -> Result<PagedDocument, Unreadable> {
        let is_patched = self.last.as_mut().and_then(|last| last.patch(source, change, options)).is_some();
        let Reading { contents, pager, .. } = match &mut self.last {
            Some(last) if is_patched => last,
            _ => self.read_afresh(source, options)?,
        };
        match pager.pages(contents) {
            Some((pages, tally)) => Ok(PagedDocument::new(pages, Some(tally.remark(contents, options)))),
            None => whole(contents, options).map(PagedDocument::from),
        }
    }

    fn retag(&self, source: &str, changes: &[Retag<'_>], options: &Options) -> Vec<Edit> {
        let Some(Reading { contents, .. }) = &self.last else { return Vec::new() };
        write::retag(source, contents, changes, options)
    }

    fn silence(&self, _: &str, _: &Requirement, _: &str) -> Option<Edit> {
        None
    }
}

impl Reading {
    /// `None` unless all that has changed lies inside one object.
    fn patch(&mut self, source: &str, change: &Change, options: &Options) -> Option<()> {
        let change = self.missed.take().map_or(change.clone(), |missed| missed.then(change));
        self.missed = Some(change.clone());
        (self.options == *options).then_some(())?;
        if !change.old.is_empty() || !change.new.is_empty() {
            let entry = self.contents.patch(source, &change, options)?;
            self.pager.follow(&self.contents, entry, &change);
        }
        self.missed = None;
        Some(())
    }
}

fn whole(contents: &Contents, options: &Options) -> Result<Document, Unreadable> {
    let (requirements, tally) = outline::requirements(contents)?;
    Ok(Document { requirements, remark: Some(tally.remark(contents, options)) })
}
