//! A document's requirements in pages, which one revision shares with the next.

use std::sync::{Arc, OnceLock};

use super::{Document, Requirement, Span, moved};

#[derive(Default)]
pub struct PagedDocument {
    pages: Vec<Page>,
    pub remark: Option<String>,
    all: OnceLock<Vec<Requirement>>,
}

/// Requirements that follow each other. Moving them costs nothing until they are looked at.
#[derive(Default)]
pub struct Page {
    /// Where they were found.
    found: Arc<Vec<Requirement>>,
    moved_by: isize,
    /// It takes in all their places.
    extent: Span,
    placed: OnceLock<Vec<Requirement>>,
}

impl Page {
    pub fn new(requirements: Vec<Requirement>) -> Self {
        let places = requirements
            .iter()
            .flat_map(|one| one.places().cloned().chain(std::iter::once(one.anchor..one.anchor)));
        let extent = places.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
        Self { found: requirements.into(), extent: extent.unwrap_or_default(), ..Self::default() }
    }

    pub fn moved(&self, by: isize) -> Self {
        let (found, extent) = (Arc::clone(&self.found), moved(&self.extent, by));
        Self { found, moved_by: self.moved_by + by, extent, placed: OnceLock::new() }
    }

    /// Whether any of them has a place before this offset.
    pub fn reaches_before(&self, offset: usize) -> bool {
        !self.found.is_empty() && self.extent.start < offset
    }

    pub fn requirements(&self) -> &[Requirement] {
        if self.moved_by == 0 { &self.found } else { self.placed.get_or_init(|| self.copies().collect()) }
    }

    fn copies(&self) -> impl Iterator<Item = Requirement> {
        self.found.iter().map(|requirement| requirement.clone().moved(self.moved_by))
    }
}

impl PagedDocument {
    pub fn new(pages: Vec<Page>, remark: Option<String>) -> Self {
        Self { pages, remark, all: OnceLock::new() }
    }

    pub fn count(&self) -> usize {
        self.pages.iter().map(|page| page.found.len()).sum()
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.pages.iter().flat_map(|page| page.found.iter()).map(|requirement| &*requirement.text.plain)
    }

    /// All that touch a span, and some around them.
    pub fn near(&self, span: Span) -> impl Iterator<Item = &Requirement> {
        let is_near = move |page: &&Page| page.extent.start <= span.end && span.start <= page.extent.end;
        self.pages.iter().filter(is_near).flat_map(Page::requirements)
    }

    /// The first call takes time for each of them.
    pub fn all(&self) -> &[Requirement] {
        match &self.pages[..] {
            [only] => only.requirements(),
            pages => self.all.get_or_init(|| pages.iter().flat_map(Page::copies).collect()),
        }
    }
}

impl From<Document> for PagedDocument {
    fn from(Document { requirements, remark }: Document) -> Self {
        Self::new(vec![Page::new(requirements)], remark)
    }
}

impl From<PagedDocument> for Document {
    fn from(paged: PagedDocument) -> Self {
        let mut requirements = Vec::with_capacity(paged.count());
        for Page { found, moved_by, .. } in paged.pages {
            requirements.extend(Arc::unwrap_or_clone(found).into_iter().map(|one| one.moved(moved_by)));
        }
        Self { requirements, remark: paged.remark }
    }
}
