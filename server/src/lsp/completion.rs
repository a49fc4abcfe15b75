//! Completion inside a Markdown tag, with the likeliest class first.

use reqlens_runtime::{Kind, Subtype};
use tower_lsp_server::ls_types::*;

use super::ranking;
use super::snapshot::Editable;
use crate::analysis::Classified;
use crate::document::markdown::tag_at;
use crate::settings::Settings;

/// Editors do not complete by themselves in prose, so each place where a word of a tag starts must ask.
const TRIGGERS: [&str; 4] = ["[", ":", ",", " "];

struct Choice {
    word: String,
    /// What sort of word it is.
    detail: &'static str,
    meaning: String,
}

pub fn options() -> CompletionOptions {
    CompletionOptions { trigger_characters: Some(TRIGGERS.map(String::from).into()), ..Default::default() }
}

pub fn at(editable: &Editable, position: Position) -> Option<CompletionResponse> {
    let (snapshot, source) = (&editable.snapshot, editable.source());
    let cursor = snapshot.span(Range::new(position, position));
    let tag = tag_at(source, cursor.start)?;
    let before = &source[..tag.word.start];
    let opening = before.rfind(['[', '<'])?;
    // A bracket ahead of the text opens a check box or an id.
    let item = snapshot.at(&cursor).into_iter().rfind(|item| item.requirement.span.start < opening)?;
    let choices = match tag.kind {
        None => kinds(&item),
        Some(kind) => {
            let listed: Vec<&str> =
                before.rsplit([':', '：']).next()?.split([',', '，']).map(str::trim).collect();
            details(&item, kind, &listed, &snapshot.reading.settings)
        }
    };

    let space = if before.ends_with([':', ',']) { " " } else { "" };
    let range = snapshot.range(&tag.word);
    let items = choices.into_iter().enumerate().map(|(rank, choice)| CompletionItem {
        text_edit: Some(TextEdit::new(range, format!("{space}{}", choice.word)).into()),
        label: choice.word,
        kind: Some(CompletionItemKind::ENUM),
        detail: Some(choice.detail.into()),
        documentation: Some(Documentation::String(choice.meaning)),
        sort_text: Some(format!("{rank:04}")),
        ..Default::default()
    });
    Some(CompletionResponse::Array(items.collect()))
}

fn kinds(item: &Classified) -> Vec<Choice> {
    let choice = |kind: Kind| Choice {
        word: kind.abbreviation().into(),
        detail: kind.name(),
        meaning: kind.meaning().into(),
    };
    let mut kinds = Kind::ALL;
    kinds.sort_by_key(|kind| *kind != item.kind());
    kinds.map(choice).into()
}

/// The subtypes and categories that the tag can still take, in the order in which it lists them.
fn details(item: &Classified, kind: Kind, listed: &[&str], settings: &Settings) -> Vec<Choice> {
    let takes_subtype =
        kind == Kind::Functional && listed.iter().all(|word| Subtype::from_name(word).is_none());
    let subtypes = item.prediction.ranked_subtypes().into_iter().filter(|_| takes_subtype);
    let subtypes = subtypes.map(|(subtype, _)| Choice {
        word: subtype.name().into(),
        detail: "subtype",
        meaning: subtype.meaning().into(),
    });
    let categories = ranking::categories(&item.prediction, settings)
        .into_iter()
        .filter(|(category, _)| !listed.iter().any(|word| category.is_named(word)))
        .map(|(category, _)| Choice {
            word: category.name().into(),
            detail: "category",
            meaning: settings.meaning(&category).unwrap_or_default().into(),
        });
    subtypes.chain(categories).collect()
}
