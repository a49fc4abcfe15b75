//! What a request is answered from: one revision of one document.

use std::sync::Arc;

use tower_lsp_server::ls_types as lsp;

use super::capabilities::Abilities;
use super::deferred::EAGER_LIMIT;
use super::locks::locked;
use super::open_document::{OpenDocument, Reading};
use crate::analysis::Classified;
use crate::document::{Edit, Requirement, Retag, Span};
use crate::positions::{Position, Positions};
use crate::project::{Indexed, Origin, Project};
use crate::review::{Baseline, Finding, Review};

pub struct Snapshot {
    pub open: OpenDocument,
    pub reading: Arc<Reading>,
    pub abilities: Abilities,
}

/// A snapshot with the reader that made it, which alone can edit it. Other requests wait while it lives.
pub struct Editable {
    pub snapshot: Snapshot,
    pub memory: tokio::sync::OwnedMutexGuard<super::open_document::Memory>,
}

impl Snapshot {
    /// This takes time for each of them, so it has no place on the path of a keystroke.
    pub fn requirements(&self) -> &[Requirement] {
        self.reading.document.all()
    }

    pub fn count(&self) -> usize {
        self.reading.document.count()
    }

    pub fn classify_all(&self) -> Vec<Classified<'_>> {
        self.reading.predictions.classify(self.requirements())
    }

    /// Those whose hints are within a span or at its end. Only they are classified, so that what is on screen comes first.
    pub fn anchored_in(&self, span: Span) -> Vec<Classified<'_>> {
        let near = self.reading.document.near(span.clone());
        self.reading.predictions.classify(near.filter(|one| (span.start..=span.end).contains(&one.anchor)))
    }

    /// The requirements that a span touches or, failing that, those on its lines.
    pub fn at(&self, span: &Span) -> Vec<Classified<'_>> {
        let touching = |span: &Span| {
            let near = self.reading.document.near(span.clone());
            self.reading.predictions.classify(near.filter(|one| one.places().any(|place| touch(place, span))))
        };
        let exact = touching(span);
        if !exact.is_empty() {
            return exact;
        }
        let [first, last] = [span.start, span.end].map(|offset| self.open.lines.position(offset).line);
        let lines = [(first, 0), (last, u32::MAX as usize)]
            .map(|(line, column)| self.open.lines.offset(Position { line, column }));
        if lines[1] - lines[0] <= span.len() + NEAR { touching(&(lines[0]..lines[1])) } else { Vec::new() }
    }

    pub fn origin(&self) -> Origin {
        Origin::new(self.open.path.clone().unwrap_or_default(), None)
    }

    pub fn indexed(&self) -> &Arc<Indexed> {
        self.reading.indexed.get_or_init(|| {
            let mut last = locked(&self.open.last_indexed);
            let indexed =
                Indexed::new(self.origin(), self.open.lines.clone(), self.requirements(), last.as_deref());
            Arc::clone(last.insert(Arc::new(indexed)))
        })
    }

    /// Each finding, with the start of its requirement.
    pub fn review(
        &self,
        items: &[Classified],
        project: &Project,
        baseline: Option<&Baseline>,
    ) -> Vec<(usize, Finding)> {
        let review = Review {
            source: self.reading.source(),
            items,
            indexed: self.indexed(),
            project,
            settings: &self.reading.settings,
            accepted: baseline.and_then(|baseline| baseline.of(&self.indexed().origin)),
            require_tags: false,
        };
        review
            .findings()
            .list
            .into_iter()
            .map(|finding| (items[finding.item].requirement.span.start, finding))
            .collect()
    }

    /// The findings on some requirements, each with its index among them. Until the diagnostics are out, a small
    /// file is reviewed by itself and a large one has none.
    pub fn findings_on(&self, items: &[Classified]) -> Vec<(usize, Finding)> {
        let select = |findings: &[(usize, Finding)]| {
            let selected = findings.iter().filter_map(|(start, finding)| {
                Some((items.iter().position(|item| item.requirement.span.start == *start)?, finding.clone()))
            });
            selected.collect()
        };
        let published = locked(&self.reading.findings).as_deref().map(select);
        match published {
            Some(findings) => findings,
            None if items.is_empty() || self.count() > EAGER_LIMIT => Vec::new(),
            None => select(&self.review(&self.classify_all(), &Project::default(), None)),
        }
    }

    pub fn position(&self, offset: usize) -> lsp::Position {
        position_in(&self.open.lines, offset)
    }

    pub fn range(&self, span: &Span) -> lsp::Range {
        range(&self.open.lines, span)
    }

    pub fn span(&self, range: lsp::Range) -> Span {
        let [start, end] = [range.start, range.end].map(|end| self.open.lines.offset(position(end)));
        start.min(end)..start.max(end)
    }

    pub fn text_edits(&self, edits: Vec<Edit>) -> Vec<lsp::TextEdit> {
        edits
            .into_iter()
            .map(|edit| lsp::TextEdit::new(self.range(&edit.span), edit.replacement.to_string()))
            .collect()
    }
}

/// A line that is longer than this by far, as in ReqIF without line breaks, says nothing about what is near.
const NEAR: usize = 2000;

impl Editable {
    /// Lets other requests go on.
    pub fn into_snapshot(self) -> Snapshot {
        self.snapshot
    }

    pub fn source(&self) -> &str {
        &self.memory.source.text
    }

    pub fn retag(&self, changes: &[Retag]) -> Vec<Edit> {
        self.memory.reader.retag(self.source(), changes, &self.snapshot.reading.options)
    }
}

pub fn position(position: lsp::Position) -> Position {
    Position { line: position.line as usize, column: position.character as usize }
}

pub fn range(lines: &dyn Positions, span: &Span) -> lsp::Range {
    lsp::Range::new(position_in(lines, span.start), position_in(lines, span.end))
}

fn position_in(lines: &dyn Positions, offset: usize) -> lsp::Position {
    let Position { line, column } = lines.position(offset);
    lsp::Position::new(line as u32, column as u32)
}

pub fn touch(a: &Span, b: &Span) -> bool {
    a.start <= b.end && b.start <= a.end
}
