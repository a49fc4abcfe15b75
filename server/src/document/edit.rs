use reqlens_runtime::Class;

use super::{Requirement, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub replacement: String,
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
    let added: usize = edits.iter().map(|edit| edit.replacement.len()).sum();
    let mut edited = String::with_capacity(source.len() + added);
    let mut copied = 0;
    for edit in edits {
        edited.push_str(&source[copied..edit.span.start]);
        edited.push_str(&edit.replacement);
        copied = edit.span.end;
    }
    edited.push_str(&source[copied..]);
    edited
}
