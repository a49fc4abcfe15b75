//! Requirements in Markdown.
//!
//! `syntax` cuts the source into blocks, `parse` reads each block by itself and keeps the result, and `find` decides
//! from the blocks around it which are requirements.

mod directive;
mod edits;
mod find;
mod parse;
mod syntax;
mod tag;

pub use tag::{OpenTag, format_tag, tag_at};

use super::{Document, Edit, Options, Reader, Requirement, Retag, TagStyle, Unreadable};
use syntax::Blocks;
use tag::Vocabulary;

#[derive(Default)]
pub struct MarkdownReader {
    cache: parse::Cache,
    /// The anchors that are in running prose, in order.
    in_prose: Vec<usize>,
}

impl Reader for MarkdownReader {
    fn read(&mut self, source: &str, options: &Options) -> Result<Document, Unreadable> {
        let Blocks { blocks, front_matter } = Blocks::scan(source)?;
        let parsed = self.cache.parse(source, &blocks, Vocabulary::new(source, &options.categories));
        let (document, in_prose) = find::requirements(&blocks, parsed, front_matter, options);
        self.in_prose = in_prose;
        Ok(document)
    }

    fn retag(&self, source: &str, changes: &[Retag<'_>], options: &Options) -> Vec<Edit> {
        let edit = |change: &Retag<'_>| {
            let in_prose = self.in_prose.binary_search(&change.requirement.anchor).is_ok();
            let style = if in_prose { TagStyle::Comment } else { options.tag_style };
            edits::retag(source, change, style, self.cache.vocabulary())
        };
        let mut edits: Vec<_> = changes.iter().filter_map(edit).collect();
        edits.sort_by_key(|edit| edit.span.start);
        edits.dedup_by(|later, earlier| later.span == earlier.span || later.span.start < earlier.span.end);
        edits
    }

    fn silence(&self, source: &str, requirement: &Requirement, rule: &str) -> Option<Edit> {
        (!requirement.silence.covers(rule)).then(|| edits::silence(source, requirement, rule))
    }
}
