use reqlens_runtime::{Class, Kind, Prediction};
use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Position, Range};

use super::markup::{escaped, percent, plain};
use super::snapshot::Snapshot;
use crate::analysis::{Classified, weighty_words};
use crate::settings::Settings;

const RUNNERS_UP: usize = 3;

pub fn at(snapshot: &Snapshot, position: Position) -> Option<Hover> {
    let item = snapshot.at(&snapshot.span(Range::new(position, position))).into_iter().next()?;
    let words = weighty_words(&snapshot.reading.predictions.classifier, item.text());
    let id = item.id().map(|id| format!("{}: ", escaped(id))).unwrap_or_default();
    let parts = [
        format!("{id}**{}**", item.label()),
        meanings(&item.effective(), &snapshot.reading.settings),
        facts(&item, &words),
    ];
    let explanations = snapshot.findings_on(std::slice::from_ref(&item)).into_iter().map(|(_, finding)| {
        format!("**{}**: {} {}", finding.rule.name, finding.rule.summary, finding.rule.explanation)
    });
    let markdown = parts.into_iter().chain(explanations).collect::<Vec<_>>().join("\n\n");
    let (kind, value) = if snapshot.abilities.plain_hover {
        (MarkupKind::PlainText, plain(&markdown))
    } else {
        (MarkupKind::Markdown, markdown)
    };
    Some(Hover {
        contents: HoverContents::Markup(MarkupContent { kind, value }),
        range: Some(snapshot.range(&item.requirement.span)),
    })
}

fn meanings(class: &Class, settings: &Settings) -> String {
    let subtype = class.subtype.map(|subtype| (subtype.name(), subtype.meaning()));
    let categories =
        class.categories.iter().filter_map(|category| Some((category.name(), settings.meaning(category)?)));
    let meanings = [(class.kind.name(), class.kind.meaning())].into_iter().chain(subtype).chain(categories);
    meanings.map(|(name, meaning)| format!("*{name}*: {}", escaped(meaning))).collect::<Vec<_>>().join("  \n")
}

fn facts(item: &Classified, words: &[&str]) -> String {
    let prediction = &item.prediction;
    let mut facts =
        vec![format!("Predicted: {}, confidence {}", prediction.class(), percent(prediction.confidence))];
    facts.push(item.declared().map_or("Declared: nothing".into(), |declared| {
        format!("Declared: {}, by its {}", declared.class, declared.source.name())
    }));
    facts.extend(
        item.requirement
            .tag
            .iter()
            .filter(|tag| !tag.confirmed)
            .map(|tag| format!("Suggested by its tag: {}", tag.class)),
    );
    facts.push(format!("Runners-up: {}", runners_up(prediction)));
    if !words.is_empty() {
        facts.push(format!("Words that weighed most: {}", escaped(&words.join(", "))));
    }
    facts.iter().map(|fact| format!("- {fact}\n")).collect()
}

fn runners_up(prediction: &Prediction) -> String {
    let class = prediction.class();
    let categories =
        prediction.category_scores().map(|(category, score)| (category.name().to_owned(), score));
    let subtypes = prediction.ranked_subtypes().into_iter().filter(|_| class.kind == Kind::Functional);
    let mut others: Vec<_> =
        categories.chain(subtypes.map(|(subtype, score)| (subtype.name().to_owned(), score))).collect();
    others.retain(|(name, _)| !class.details().any(|detail| detail == name));
    others.sort_by(|a, b| b.1.total_cmp(&a.1));
    others
        .iter()
        .take(RUNNERS_UP)
        .map(|(name, score)| format!("{name} {}", percent(*score)))
        .collect::<Vec<_>>()
        .join(", ")
}
