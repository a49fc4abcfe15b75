//! Keeps the pages of the last reading, and reads again those whose blocks or premises have changed.
//!
//! A new reader cuts the same pages and reads each from the same inputs, so what is kept never shows in an answer.

use std::ops::Range;

use super::evidence::Evidence;
use super::found::{Found, Premises};
use super::headings::RealHeadings;
use super::layout::Layout;
use super::ledger::{Ledger, title_key};
use super::node::Repeated;
use super::outcome::outcome;
use super::{File, doorstop_id};
use crate::document::{Change, Options, PagedDocument, moved};

/// A shorter page would leave no room for its cut.
const LEAST_PAGE_SIZE: usize = 8;

struct Sheet {
    blocks: Range<usize>,
    /// The blocks that were looked at.
    window: Range<usize>,
    context: Vec<Repeated>,
    next_context: Vec<Repeated>,
    evidence: Evidence,
    titles: Vec<u64>,
    found: Option<Found>,
    /// What was found on the old pages just before it that are gone.
    replaced: Vec<Found>,
}

pub struct Pager {
    page_size: usize,
    real_headings: RealHeadings,
    sheets: Vec<Sheet>,
    ledger: Ledger,
}

impl Pager {
    pub fn new(page_size: usize) -> Self {
        Self {
            page_size: page_size.max(LEAST_PAGE_SIZE),
            real_headings: RealHeadings::default(),
            sheets: Vec::new(),
            ledger: Ledger::default(),
        }
    }

    pub fn page_size(&self) -> usize {
        self.page_size
    }

    pub fn update(&mut self, file: File, rescanned: &Change, options: &Options) -> PagedDocument {
        let real_headings = RealHeadings::of(file.blocks);
        if real_headings != self.real_headings {
            *self = Self { real_headings, ..Self::new(self.page_size) };
        }
        let replaced_last = self.cut_pages(file, rescanned);
        let evidence =
            self.sheets.iter().map(|sheet| &sheet.evidence).fold(Evidence::default(), Evidence::add);
        let item_id = doorstop_id(file.front_matter, &options.name).map(Box::from);
        self.search_pages(
            file,
            rescanned,
            Premises { habit: evidence.habit(), item_id, open_cards: Vec::new() },
        );
        replaced_last.iter().for_each(|old| self.ledger.withdraw(&old.account));

        let pages = self
            .sheets
            .iter()
            .filter_map(|sheet| Some((sheet.found.as_ref()?, file.offset_of(sheet.blocks.start))));
        outcome(&pages.collect::<Vec<_>>(), &evidence, options)
    }

    /// Returns what was found on the old pages that are gone from the end.
    fn cut_pages(&mut self, file: File, rescanned: &Change) -> Vec<Found> {
        let mut old = std::mem::take(&mut self.sheets).into_iter().peekable();
        let (mut start, mut context) = (0, Vec::new());
        loop {
            let (mut kept, mut replaced) = (None, Vec::new());
            while let Some(sheet) =
                old.next_if(|sheet| sheet.start_after(rescanned).is_none_or(|own| own <= start))
            {
                if sheet.start_after(rescanned) == Some(start) && sheet.context == context {
                    kept = Some(sheet.moved_to(start, &context));
                    break;
                }
                replaced.extend(self.discard(sheet));
            }
            let sheet = Sheet { replaced, ..kept.unwrap_or_else(|| self.cut_page(file, start, context)) };
            (start, context) = (sheet.blocks.end, sheet.next_context.clone());
            self.sheets.push(sheet);
            if start == file.blocks.len() {
                return old.filter_map(|sheet| self.discard(sheet)).collect();
            }
        }
    }

    fn cut_page(&mut self, file: File, start: usize, context: Vec<Repeated>) -> Sheet {
        let window = start..file.blocks.len().min(start + self.page_size);
        let layout = Layout::new(file, &context, window.clone(), self.real_headings);
        let headings = layout.sections.iter().filter_map(|section| section.heading_in(&layout.nodes));
        let titles: Vec<_> =
            headings.filter(|node| node.repeated.is_none()).map(|node| title_key(node.passage)).collect();
        self.ledger.add_titles(&titles);
        let evidence = Evidence::gather(&layout, file.front_matter);
        let Layout { blocks, next_context, .. } = layout;
        Sheet { blocks, window, context, next_context, evidence, titles, found: None, replaced: Vec::new() }
    }

    fn discard(&mut self, sheet: Sheet) -> Option<Found> {
        self.ledger.remove_titles(&sheet.titles);
        sheet.found
    }

    fn search_pages(&mut self, file: File, rescanned: &Change, mut premises: Premises) {
        self.ledger.start_reading();
        for sheet in &mut self.sheets {
            // An id or a tag from an earlier page may have moved by another amount than the page.
            let is_torn =
                |old: &Found| old.page.reaches_before(old.origin) && rescanned.new.start < sheet.blocks.start;
            sheet.replaced.drain(..).for_each(|old| self.ledger.withdraw(&old.account));
            let is_stale = |old: &mut Found| {
                old.premises != premises || is_torn(old) || !self.ledger.still_holds(&old.account)
            };
            if let Some(old) = sheet.found.take_if(is_stale) {
                self.ledger.withdraw(&old.account);
            }
            let found = sheet.found.get_or_insert_with(|| {
                let layout = Layout::new(file, &sheet.context, sheet.window.clone(), self.real_headings);
                let found = Found::new(file, &layout, premises.clone(), &self.ledger);
                self.ledger.enter(&found.account);
                found
            });
            self.ledger.pass(&found.account);
            premises.open_cards.clone_from(&found.open_cards);
        }
    }
}

impl Sheet {
    /// Where it starts now. `None` if it has looked at a block that may have changed.
    fn start_after(&self, Change { old, new }: &Change) -> Option<usize> {
        match self.window {
            Range { start, end } if end < old.start => Some(start),
            Range { start, .. } if old.end < start => Some(start - old.end + new.end),
            _ => None,
        }
    }

    /// `context` equals its own, but has the blocks where they are now.
    fn moved_to(mut self, start: usize, context: &[Repeated]) -> Self {
        let by = start as isize - self.blocks.start as isize;
        for next in &mut self.next_context {
            let inherited = context.iter().find(|one| *one == next);
            next.block_index =
                inherited.map_or(next.block_index.wrapping_add_signed(by), |one| one.block_index);
        }
        Self {
            blocks: moved(&self.blocks, by),
            window: moved(&self.window, by),
            context: context.into(),
            ..self
        }
    }
}
