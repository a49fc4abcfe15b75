//! Moves a misfiled bullet under a heading of the kind that it reads as.

use std::sync::Arc;

use crate::analysis::Classified;
use crate::document::{Edit, Options, Reader, Requirement, Source, Span, apply_edits};

pub struct Relocation {
    pub section: Arc<str>,
    pub edits: Vec<Edit>,
}

/// `None` unless only its heading files it, and reading the result shows that nothing else has changed.
/// Numbered items and table rows stay, because their numbers and columns mean something where they are.
pub fn relocation(
    source: &str,
    requirements: &[Requirement],
    item: &Classified,
    reader: &mut dyn Reader,
    options: &Options,
) -> Option<Relocation> {
    let moved = item.requirement;
    moved.declared.as_ref().filter(|declared| declared.source == Source::Heading)?;
    let from = bullet(source, moved)?;
    let wanted = item.prediction.class();
    // A heading that names another category would misfile it anew.
    let fit = |other: &Requirement| {
        let class = &other.declared.as_ref().filter(|declared| declared.class.kind == wanted.kind)?.class;
        let shares_category = class.categories.iter().any(|category| wanted.categories.contains(category));
        (shares_category || class.categories.is_empty()).then_some(shares_category)
    };
    let neighbour =
        requirements.iter().filter(|other| fit(other).is_some()).max_by_key(|other| fit(other))?;
    let after = bullet(source, neighbour)?;

    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| source[..from.start].ends_with(end))?;
    let marker = &source[after.start..=after.start];
    let insertion = format!("{line_end}{marker}{}", &source[from.start + 1..from.end]);
    let mut edits = vec![
        Edit { span: from.start - line_end.len()..from.end, replacement: String::new() },
        Edit { span: after.end..after.end, replacement: insertion },
    ];
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    if edits[0].span.end > edits[1].span.start {
        return None;
    }

    let read = reader.read(&apply_edits(source, &edits), options).ok()?.requirements;
    let mut expected: Vec<&Requirement> =
        requirements.iter().filter(|other| other.span != moved.span).collect();
    let place = expected.iter().position(|other| other.span == neighbour.span)? + 1;
    expected.insert(place, moved);
    let is_as_expected = |(at, (old, new)): (usize, (&&Requirement, &Requirement))| {
        let kind = new.declared.as_ref().map(|declared| declared.class.kind);
        let is_filed = if at == place { kind == Some(wanted.kind) } else { old.declared == new.declared };
        is_filed && is_same(old, new)
    };
    let is_safe = read.len() == expected.len() && expected.iter().zip(&read).enumerate().all(is_as_expected);
    is_safe.then_some(Relocation { section: neighbour.section.clone()?, edits })
}

fn is_same(old: &Requirement, new: &Requirement) -> bool {
    let facts = |requirement: &Requirement| {
        let tag = requirement.tag.as_ref().map(|tag| (Arc::clone(&tag.class), tag.confirmed));
        (requirement.id.as_ref().map(|id| Arc::clone(&id.name)), tag, requirement.certain)
    };
    old.text.plain == new.text.plain && old.silence == new.silence && facts(old) == facts(new)
}

/// The outermost bullet that starts on a requirement's first line, with all that is indented below it.
/// It takes in no line end at either side.
fn bullet(source: &str, requirement: &Requirement) -> Option<Span> {
    let start = source[..requirement.span.start].rfind(['\n', '\r'])? + 1;
    let is_bullet = |line: &str| ["- ", "* ", "+ "].iter().any(|marker| line.starts_with(marker));
    let (mut end, mut next) = (start, start);
    for line in source[start..].split(['\n', '\r']) {
        let is_own = if next == start { is_bullet(line) } else { line.starts_with([' ', '\t']) };
        if is_own && !line.trim().is_empty() {
            end = next + line.len();
        } else if !line.trim().is_empty() {
            // Text that follows without a blank line goes on with the bullet, though it is not indented.
            let is_apart =
                source[end..next].replace("\r\n", "\n").len() > 1 || is_bullet(line) || line.starts_with('#');
            return (is_apart && requirement.span.end <= end).then_some(start..end);
        }
        next += line.len() + 1;
    }
    (requirement.span.end <= end).then_some(start..end)
}
