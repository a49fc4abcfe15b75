//! Keeps the walk of the outline page by page, so that an edit costs the pages on which its object bears.

use std::ops::Range;

use super::contents::Contents;
use super::outline::{MOST_TEXT, Walked, walk};
use super::remark::Tally;
use crate::document::{Change, Page, Span, moved};

pub struct Pager {
    page_size: usize,
    /// `None` for a page that must be walked.
    kept: Vec<Option<Kept>>,
}

struct Kept {
    nodes: Range<usize>,
    /// The contexts that its walk took and gave.
    before: Vec<usize>,
    after: Vec<usize>,
    /// It touches all objects that its requirements have words from, the stems of lists included.
    reach: Span,
    page: Page,
    tally: Tally,
}

impl Pager {
    pub fn new(page_size: usize) -> Self {
        Self { page_size, kept: Vec::new() }
    }

    /// Moves or forgets each page, after a change inside one entry.
    pub fn follow(&mut self, contents: &Contents, entry: usize, change: &Change) {
        for slot in &mut self.kept {
            *slot = slot.take().and_then(|kept| kept.after_change(contents, entry, change));
        }
    }

    /// `None` for a file past a limit: a walk of the whole names the place.
    pub fn pages(&mut self, contents: &Contents) -> Option<(Vec<Page>, Tally)> {
        let length = contents.outline.len();
        self.kept.resize_with(length.div_ceil(self.page_size), || None);
        let (mut pages, mut tally) = (Vec::new(), Tally::default());
        let mut context: &[usize] = &[];
        for (slot, start) in self.kept.iter_mut().zip((0..).step_by(self.page_size)) {
            let kept = slot.take().filter(|kept| kept.before == context);
            let nodes = start..length.min(start + self.page_size);
            let kept = slot.insert(kept.or_else(|| Kept::new(contents, context, nodes))?);
            pages.push(kept.page.moved(0));
            tally.add(&kept.tally);
            (tally.text <= MOST_TEXT).then_some(())?;
            context = &kept.after;
        }
        Some((pages, tally))
    }
}

impl Kept {
    fn new(contents: &Contents, before: &[usize], nodes: Range<usize>) -> Option<Self> {
        let Walked { requirements, tally, context: after } = walk(contents, before, nodes.clone()).ok()?;
        let offsets = requirements.iter().flat_map(|one| {
            one.text.pieces.iter().map(|piece| one.text.origin + piece.source as usize).chain([one.anchor])
        });
        let reach = offsets.clone().min().unwrap_or(0)..offsets.max().unwrap_or(0);
        let page = Page::new(requirements);
        Some(Self { nodes, before: before.into(), after, reach, page, tally })
    }

    fn after_change(self, contents: &Contents, entry: usize, change: &Change) -> Option<Self> {
        let mut positions = self.before.iter().copied().chain(self.nodes.clone());
        if positions.any(|position| contents.outline[position].entry == Some(entry)) {
            None
        } else if self.reach.end < change.old.start {
            Some(self)
        } else {
            // Where the objects are out of reading order, a page may have some on either side.
            let by = change.growth();
            (self.reach.start > change.old.start).then(|| Self {
                reach: moved(&self.reach, by),
                page: self.page.moved(by),
                ..self
            })
        }
    }
}
