//! Where a text mentions an id, and which requirement it means.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Indexed, Origin};
use crate::document::{Id, Span};
use crate::language::is_ideograph;

/// In any letter case, as links write it. `FR-1` is not in `NFR-1`, `FR-12`, `FR-1.2` or `REQ-FR-1`.
pub fn of(name: &str, text: &str) -> Vec<Span> {
    let (name, text) = (name.to_ascii_lowercase(), text.to_ascii_lowercase());
    let places = text.match_indices(&name).map(|(start, _)| start..start + name.len());
    places.filter(|span| stands_alone(&text, span)).collect()
}

/// The longest id of these documents that is mentioned at an offset.
pub fn at<'a>(documents: &'a [Arc<Indexed>], text: &str, offset: usize) -> Option<&'a str> {
    let covers = |name: &&str| {
        let spans = (offset.saturating_sub(name.len())..=offset).map(|start| start..start + name.len());
        let is_name =
            |span: &Span| text.get(span.clone()).is_some_and(|written| written.eq_ignore_ascii_case(name));
        spans.filter(is_name).any(|span| stands_alone(text, &span))
    };
    let ids = documents.iter().flat_map(|document| &document.entries).filter_map(|entry| entry.name());
    ids.map(|id| &*id.name).filter(covers).max_by_key(|name| name.len())
}

/// Each document that has this id, with its first use there.
pub fn definitions<'a>(documents: &'a [Arc<Indexed>], name: &str) -> Vec<(&'a Indexed, &'a Id)> {
    let defined = documents.iter().filter_map(|document| {
        let mut ids = document.entries.iter().filter_map(|entry| entry.name());
        Some((&**document, ids.find(|id| id.name.eq_ignore_ascii_case(name))?))
    });
    defined.collect()
}

/// Those that a mention in `from` may mean: the one in that file, or else the ones in the nearest folder.
pub fn nearest<'a>(definitions: &[(&'a Indexed, &'a Id)], from: &Origin) -> Vec<(&'a Indexed, &'a Id)> {
    let closeness = |document: &Indexed| {
        let [ours, theirs] = [from, &document.origin].map(|origin| origin.folder().components());
        let shared = ours.zip(theirs.clone()).take_while(|(a, b)| a == b).count();
        (document.origin == *from, shared, Reverse(theirs.count()))
    };
    let best = definitions.iter().map(|(document, _)| closeness(document)).max();
    definitions.iter().filter(|(document, _)| Some(closeness(document)) == best).copied().collect()
}

fn stands_alone(text: &str, span: &Span) -> bool {
    let is_letter = |letter: char| letter.is_alphanumeric() && !is_ideograph(letter);
    let (before, after) = (&text[..span.start], &text[span.end..]);
    // A dash after a digit makes a range, as in `FR-1-FR-3`.
    let has_prefix = before
        .strip_suffix(['-', '_'])
        .is_some_and(|rest| rest.ends_with(|letter: char| letter.is_ascii_alphabetic()));
    let has_suffix = after
        .strip_prefix(['-', '_', '.'])
        .is_some_and(|rest| rest.starts_with(|letter: char| letter.is_ascii_digit()));
    !(before.ends_with(is_letter) || after.starts_with(is_letter) || has_prefix || has_suffix)
}
