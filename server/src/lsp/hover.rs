use reqlens_runtime::{Class, Kind, Prediction};
use tower_lsp_server::ls_types::{Hover, Position, Range};

use super::markup::{self, escaped, percent};
use super::snapshot::{Snapshot, touch};
use crate::analysis::{Classified, weighty_words};
use crate::review::Rule;
use crate::settings::Settings;

const RUNNERS_UP: usize = 3;
/// A lower score is noise.
const RUNNER_UP_FROM: f32 = 0.05;

pub fn at(snapshot: &Snapshot, position: Position) -> Option<Hover> {
    let cursor = snapshot.span(Range::new(position, position));
    let item = snapshot.at(&cursor).into_iter().next()?;
    let words = weighty_words(&snapshot.reading.predictions.classifier, item.text());
    let id = item.id().map(|id| format!("{}: ", escaped(id))).unwrap_or_default();
    let parts = [
        format!("{id}**{}**", item.label()),
        meanings(&item.effective(), &snapshot.reading.settings),
        facts(&item, &words),
    ];
    let explanations = snapshot.findings_on(std::slice::from_ref(&item)).into_iter().map(|(_, finding)| {
        let Rule { name, summary, explanation, .. } = finding.rule;
        // Several explanations at once would fill the screen.
        if touch(&finding.span, &cursor) {
            format!("**{name}**: {summary} {explanation}")
        } else {
            format!("**{name}**: {summary}")
        }
    });
    let markdown = parts.into_iter().chain(explanations).collect::<Vec<_>>().join("\n\n");
    Some(markup::hover(markdown, snapshot.range(&item.requirement.span), snapshot.abilities))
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
    let lists =
        [("Runners-up", runners_up(prediction)), ("Words that weighed most", escaped(&words.join(", ")))];
    facts.extend(
        lists.iter().filter(|(_, list)| !list.is_empty()).map(|(title, list)| format!("{title}: {list}")),
    );
    facts.iter().map(|fact| format!("- {fact}\n")).collect()
}

fn runners_up(prediction: &Prediction) -> String {
    let class = prediction.class();
    let categories =
        prediction.category_scores().map(|(category, score)| (category.name().to_owned(), score));
    let subtypes = prediction.ranked_subtypes().into_iter().filter(|_| class.kind == Kind::Functional);
    let mut others: Vec<_> =
        categories.chain(subtypes.map(|(subtype, score)| (subtype.name().to_owned(), score))).collect();
    others.retain(|(name, score)| *score >= RUNNER_UP_FROM && !class.details().any(|detail| detail == name));
    others.sort_by(|a, b| b.1.total_cmp(&a.1));
    others
        .iter()
        .take(RUNNERS_UP)
        .map(|(name, score)| format!("{name} {}", percent(*score)))
        .collect::<Vec<_>>()
        .join(", ")
}
