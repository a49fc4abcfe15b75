use std::sync::Arc;

use reqlens_runtime::Class;

use super::{Requirement, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    /// Shared, as a large file takes the same few texts a million times.
    pub replacement: Arc<str>,
}

/// A wish to write, replace or remove one requirement's tag.
#[derive(Clone, Debug)]
pub struct Retag<'a> {
    pub requirement: &'a Requirement,
    /// `None` removes the tag.
    pub class: Option<Class>,
    pub confirmed: bool,
}

/// Applies edits that are in source order and do not overlap.
pub fn apply_edits(source: &str, edits: &[Edit]) -> String {
    edited_pieces(source, edits).collect()
}

/// What stays and what is new, by turns.
pub fn edited_pieces<'a>(source: &'a str, edits: &'a [Edit]) -> impl Iterator<Item = &'a str> {
    let mut copied = 0;
    let pieces = edits.iter().flat_map(move |edit| {
        [&source[std::mem::replace(&mut copied, edit.span.end)..edit.span.start], &edit.replacement]
    });
    pieces.chain([&source[edits.last().map_or(0, |last| last.span.end)..]])
}
