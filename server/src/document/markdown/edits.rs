//! Writes tags and silencing comments.

use super::directive::{Directive, PREFIX};
use super::syntax::{list_marker, margin, swallows_a_comment};
use super::tag::{Vocabulary, format_tag, stands_apart};
use crate::document::{Edit, Requirement, Retag, Span, TagStyle};

/// `style` is for a new tag. One that is there keeps the form that its author gave it.
pub(super) fn retag(
    source: &str,
    change: &Retag<'_>,
    style: TagStyle,
    vocabulary: &Vocabulary,
) -> Option<Edit> {
    let Requirement { tag, unknown_tag, anchor, span, .. } = change.requirement;
    let Some(class) = &change.class else {
        return tag
            .as_ref()
            .map(|tag| Edit { span: with_its_space(source, &tag.span), replacement: "".into() });
    };
    let (place, style) = match tag {
        Some(tag) if *tag.class == *class && tag.confirmed == change.confirmed && unknown_tag.is_none() => {
            return None;
        }
        Some(tag) if source[tag.span.clone()].starts_with('[') => (tag.span.clone(), TagStyle::Brackets),
        Some(tag) => (tag.span.clone(), TagStyle::Comment),
        // A comment would close the one that the text leaves open.
        None if leaves_comment_open(source, span.start..*anchor) => (*anchor..*anchor, TagStyle::Brackets),
        None => (*anchor..*anchor, style),
    };
    let (before, after) = (&source[..place.start], &source[place.end..]);
    let mut written = format_tag(class, change.confirmed, style);
    let is_link = vocabulary.is_link(&written) || after.starts_with(['(', '[']) && tag.is_none();
    if is_link || !stands_apart(before, &written, after) {
        written = format_tag(class, change.confirmed, TagStyle::Comment);
    }
    Some(if tag.is_some() {
        Edit { span: place, replacement: written.into() }
    } else {
        insertion(source, *anchor, written)
    })
}

/// `<!--` or `<!DOCTYPE` without its end, in the text or shortly before it in its paragraph.
fn leaves_comment_open(source: &str, text: Span) -> bool {
    let near = &source[look_back(source, text.start)..text.end];
    let paragraph =
        ["\n\n", "\n\r\n", "\r\r"].iter().fold(near, |near, gap| near.rsplit(gap).next().unwrap_or(near));
    // A backtick in an earlier item may seem to make code of the opening.
    [paragraph, &source[text]].into_iter().any(swallows_a_comment)
}

/// `None` where the comment would end one that the text leaves open, and so hide words.
pub(super) fn silence(source: &str, requirement: &Requirement, rule: &str) -> Option<Edit> {
    let anchor = requirement.anchor;
    let adjoining =
        |span: &Span| source.get(anchor..span.start).is_some_and(|gap| gap.trim_matches(' ').is_empty());
    let at = requirement.tag.as_ref().filter(|tag| adjoining(&tag.span)).map_or(anchor, |tag| tag.span.end);
    let rest = source[at..].trim_start_matches(' ');
    if rest.starts_with("<!--")
        && let Some(length) = rest.find("-->")
        && let Some(Directive::Ignore(_)) = Directive::parse(&rest[..length + "-->".len()])
    {
        let end = source.len() - rest.len() + rest[..length].trim_end().len();
        return Some(Edit { span: end..end, replacement: format!(" {rule}").into() });
    }
    let is_safe = !leaves_comment_open(source, requirement.span.start..anchor);
    is_safe.then(|| insertion(source, at, format!("<!-- {PREFIX} ignore {rule} -->")))
}

fn insertion(source: &str, at: usize, written: String) -> Edit {
    // Chinese sentences follow each other without a space, and a comment must not bring one in.
    let is_glued =
        source[at..].starts_with(|next: char| !next.is_whitespace() && next != '|' && next != '\\');
    let needs_space = written.starts_with('[') && !source[at..].starts_with(char::is_alphanumeric)
        || !is_glued
        || source[..at].ends_with('\\');
    let is_spaced = needs_space && !ends_with_lone_marker(&source[..at]);
    Edit { span: at..at, replacement: if is_spaced { format!(" {written}") } else { written }.into() }
}

/// After a `1.`, an `a)` or a `:` with only markers before it on its line, a space would start a list item.
fn ends_with_lone_marker(before: &str) -> bool {
    let line = before[look_back(before, before.len())..].rsplit(['\n', '\r']).next().unwrap_or_default();
    let spaced = format!("{line} ");
    let after_markers = std::iter::successors(Some(spaced.as_str()), |text| {
        let content = &text[margin(text).length..];
        list_marker(content).map(|marker| &content[marker.length..])
    });
    after_markers.last().is_some_and(str::is_empty)
}

/// Looking back no further keeps the cost of a tag the same in a line of any length.
fn look_back(source: &str, from: usize) -> usize {
    const LOOK_BACK: usize = 1000;
    source.floor_char_boundary(from.saturating_sub(LOOK_BACK))
}

/// A tag with the space that sets it off, or with its line if it is alone there.
fn with_its_space(source: &str, tag: &Span) -> Span {
    let before = source[..tag.start].trim_end_matches([' ', '\t']);
    let after = source[tag.end..].trim_start_matches([' ', '\t']);
    let starts_line = before.is_empty() || before.ends_with(['\n', '\r']);
    if starts_line && (after.is_empty() || after.starts_with(['\n', '\r'])) {
        let above = before.strip_suffix('\n').unwrap_or(before);
        above.strip_suffix('\r').unwrap_or(above).len()..source.len() - after.len()
    } else if starts_line {
        tag.start..source.len() - after.len()
    } else {
        let is_glued = source[tag.end..].starts_with(char::is_alphanumeric);
        tag.start - usize::from(source[..tag.start].ends_with(' ') && !is_glued)..tag.end
    }
}
