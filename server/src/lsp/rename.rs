//! Gives a requirement another id, in each Markdown document that means it.

use tower_lsp_server::ls_types::{OptionalVersionedTextDocumentIdentifier, Range, TextEdit, WorkspaceEdit};

use super::navigation::{Mentions, Target};
use super::snapshot::range;
use crate::document::{Edit, Format, Gate, Id, Options, Span, apply_edits};
use crate::language::is_ideograph;
use crate::project::{Indexed, Origin, mentions};

/// Where the id is written under the cursor, or why it cannot be renamed.
pub fn prepare(target: &Target) -> Result<Option<Range>, String> {
    defining(target)?;
    let spans = mentions::of(target.name, target.reading.source());
    let span = spans.iter().find(|span| (span.start..=span.end).contains(&target.offset));
    Ok(span.zip(target.view.buffer(&target.from)).map(|(span, buffer)| range(&buffer.open.lines, span)))
}

pub fn to(target: &Target, new_name: &str) -> Result<WorkspaceEdit, String> {
    let (home, first) = defining(target)?;
    // Mentions mean the first of the requirements that share an id by mistake, so a later one is renamed alone.
    let ids = home.entries.iter().filter_map(|entry| entry.name());
    let duplicates: Vec<&Id> = ids
        .filter(|id| id.unique && id.span != first.span && id.name.eq_ignore_ascii_case(target.name))
        .collect();
    let is_under_cursor =
        |id: &&Id| home.origin == target.from && (id.span.start..=id.span.end).contains(&target.offset);
    let alone = duplicates.iter().copied().find(is_under_cursor);
    check(target, home, alone.unwrap_or(first), new_name)?;

    let by_document = target.map_mentions(|Mentions { origin, text, lines, spans, meant }| {
        let is_in = |id: &Id, span: &Span| origin == home.origin && id.span.contains(&span.start);
        let renamed = spans.iter().filter(|span| match alone {
            Some(id) => is_in(id, span),
            None => {
                is_in(first, span)
                    || !duplicates.iter().any(|id| is_in(id, span)) && !is_in_address(text, span)
            }
        });
        let (mut uri, mut edits) = (None, Vec::new());
        for span in renamed.filter(|_| meant.len() == 1 && !is_reqif(&origin)) {
            let location = target.view.location(&origin, &lines, span)?;
            // The anchor of a heading is in lower case.
            let is_anchor =
                text[span.clone()] != *first.name && !text[span.clone()].contains(char::is_uppercase);
            edits.push(TextEdit::new(
                location.range,
                if is_anchor { new_name.to_lowercase() } else { new_name.into() },
            ));
            uri = Some(location.uri);
        }
        let version = target.view.buffer(&origin).map(|buffer| buffer.open.version);
        Some((OptionalVersionedTextDocumentIdentifier { uri: uri?, version }, edits))
    });
    Ok(target.workspace.abilities().workspace_edit(by_document.into_iter().flatten()))
}

fn defining<'a>(target: &Target<'a>) -> Result<(&'a Indexed, &'a Id), String> {
    match target.meant()[..] {
        [(home, _)] if is_reqif(&home.origin) => {
            Err("An id in ReqIF belongs to the tool that exported it.".into())
        }
        [(home, id)] if home.lines.text()[id.span.clone()] != *id.name => {
            Err("An id that has markup inside cannot be renamed.".into())
        }
        [one] => Ok(one),
        _ => Err(format!("Several files have an id {}. Rename it in the one that you mean.", target.name)),
    }
}

/// The new name must be free, and must be read as the requirement's id.
fn check(target: &Target, home: &Indexed, id: &Id, new_name: &str) -> Result<(), String> {
    let is_global = target.reading.settings.file.global_ids;
    let holders = mentions::definitions(&target.view.documents, new_name);
    let is_rival = |(document, other): &(&Indexed, &Id)| {
        if document.origin == home.origin { other.span != id.span } else { is_global }
    };
    if holders.iter().any(is_rival) {
        return Err(format!("The id {new_name} is already used."));
    }
    let edit = Edit { span: id.span.clone(), replacement: new_name.into() };
    let text = apply_edits(&home.lines.text(), &[edit]);
    let read = Format::Markdown.reader().read(&text, &Options { gate: Gate::Open, ..Options::default() });
    let mut ids = read.unwrap_or_default().requirements.into_iter().filter_map(|requirement| requirement.id);
    if ids.any(|new| new.span.start == id.span.start && *new.name == *new_name) {
        Ok(())
    } else {
        Err("That would not be read as an id. Try a name such as FR-12.".into())
    }
}

fn is_reqif(origin: &Origin) -> bool {
    Format::of(&origin.path) == Some(Format::Reqif)
}

/// In a URL or a file's name, as in `tests/FR-1.py`. What that leads to keeps its name. An anchor in a link to
/// another document is no part of it.
fn is_in_address(text: &str, span: &Span) -> bool {
    let is_edge =
        |letter: char| letter.is_whitespace() || is_ideograph(letter) || "()[]<>\"'`|".contains(letter);
    let before = text[..span.start].rsplit(is_edge).next().unwrap_or_default();
    let after = text[span.end..].split(|letter| is_edge(letter) || letter == '#').next().unwrap_or_default();
    let has_ending =
        after.split('.').skip(1).any(|end| end.starts_with(|first: char| first.is_ascii_lowercase()));
    let is_destination = text[..span.start - before.len()].ends_with("](");
    before.contains("://") || !before.contains('#') && (has_ending || is_destination)
}
