//! Requirements in Markdown.
//!
//! `syntax` cuts the source into blocks, `parse` reads each block by itself and keeps the result, and `find` decides
//! from the blocks around it which are requirements. Each of the three does again only what an edit has touched.

mod directive;
mod edits;
mod find;
mod parse;
mod syntax;
mod tag;

pub use tag::{OpenTag, format_tag, tag_at};

use super::{
    Change, Document, Edit, Options, PagedDocument, Reader, Requirement, Retag, TagStyle, Unreadable,
};
use find::Pager;
use syntax::Blocks;

/// In blocks. A keystroke costs a few pages, and a file no longer than one is read in one piece.
const PAGE_SIZE: usize = 1024;

pub struct MarkdownReader {
    blocks: Blocks,
    cache: parse::Cache,
    pager: Pager,
}

impl Default for MarkdownReader {
    fn default() -> Self {
        Self::with_page_size(PAGE_SIZE)
    }
}

impl MarkdownReader {
    /// With short pages, a short file shows what happens between them.
    pub fn with_page_size(blocks: usize) -> Self {
        Self { blocks: Blocks::default(), cache: parse::Cache::default(), pager: Pager::new(blocks) }
    }

    fn forget(&mut self) {
        *self = Self::with_page_size(self.pager.page_size());
    }
}

impl Reader for MarkdownReader {
    fn read(&mut self, source: &str, options: &Options) -> Result<Document, Unreadable> {
        self.forget();
        let paged = self.reread(source, &Change::default(), options)?;
        // Pages that nothing else holds are handed over, not copied.
        self.pager = Pager::new(self.pager.page_size());
        Ok(paged.into())
    }

    fn reread(
        &mut self,
        source: &str,
        change: &Change,
        options: &Options,
    ) -> Result<PagedDocument, Unreadable> {
        let vocabulary = self.cache.vocabulary().after(source, change, &options.categories);
        if vocabulary != *self.cache.vocabulary() {
            self.forget();
            self.cache = parse::Cache::new(vocabulary);
        }
        let rescanned = self.blocks.update(source, change).inspect_err(|_| self.forget())?;
        let blocks = self.blocks.all();
        let parsed = self.cache.update(source, blocks, &rescanned);
        let file = find::File { blocks, parsed, front_matter: &source[self.blocks.front_matter()] };
        Ok(self.pager.update(file, &rescanned, options))
    }

    fn retag(&self, source: &str, changes: &[Retag<'_>], options: &Options) -> Vec<Edit> {
        let edit = |change: &Retag<'_>| {
            let style = if change.requirement.in_prose { TagStyle::Comment } else { options.tag_style };
            edits::retag(source, change, style, self.cache.vocabulary())
        };
        let mut edits: Vec<_> = changes.iter().filter_map(edit).collect();
        edits.sort_by_key(|edit| edit.span.start);
        edits.dedup_by(|later, earlier| later.span == earlier.span || later.span.start < earlier.span.end);
        edits
    }

    fn silence(&self, source: &str, requirement: &Requirement, rule: &str) -> Option<Edit> {
        (!requirement.silence.covers(rule)).then(|| edits::silence(source, requirement, rule))?
    }
}
