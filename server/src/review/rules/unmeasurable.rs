use reqlens_runtime::{Category, Kind};

use crate::analysis::Classified;
use crate::document::Span;
use crate::language::wording::{Sense, Shape, Token, versions};
use crate::review::{Check, Rule, Sentence, Severity};

/// The score from which the model's category is more than a guess.
const SURE_FROM: f32 = 0.6;
/// A placeholder promises a measure, and has a rule of its own.
const MEASURES: [Sense; 5] =
    [Sense::Number, Sense::Quantity, Sense::Measure, Sense::Placeholder, Sense::PlaceholderAmount];
const EXAMPLES: [(&str, &str); 3] = [
    ("performance", "95% of searches answer within 2 s"),
    ("scalability", "serves 5,000 users at once"),
    ("availability", "up 99.9% of each month"),
];

pub static RULE: Rule = Rule {
    name: "unmeasurable",
    severity: Severity::Hint,
    summary: "A performance, scalability or availability requirement has nothing to test it by.",
    explanation: "These qualities come in degrees, and each degree has its price. Without a figure the requirement \
        can be neither designed for nor failed. Give a number, its unit and the conditions: not \"Search is fast\" \
        but \"95% of searches answer within 2 s with 200 users\". A figure in the same table row, or in a bullet \
        below, counts. A version, as in \"Windows 11\", does not.",
    // "Thumbnails are cached" serves performance but claims no degree of it, and can be checked as it stands.
    check: Check::Sentence(&[Sense::Claim], check),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let is_measure = |(token, is_version): (&Token, bool)| {
        token.shape == Shape::Number && !is_version || MEASURES.iter().any(|sense| token.is(*sense))
    };
    if sentence.tokens.iter().zip(versions(&sentence.tokens)).any(is_measure) {
        return None;
    }
    let category = sure_category(sentence.item)?;
    let (name, example) = EXAMPLES.into_iter().find(|(name, _)| *name == category.name())?;
    let message = format!("This {name} requirement has no measure; give one, such as \"{example}\"");
    (!sentence.has_quantity_nearby()).then(|| (sentence.item.requirement.span.clone(), message))
}

/// The main category, if a person stated it or the model is sure of it.
fn sure_category(item: &Classified) -> Option<Category> {
    let class =
        Some(item.effective()).filter(|class| class.kind == Kind::NonFunctional && !item.is_unsure())?;
    let main = class.categories.into_iter().next()?;
    let is_stated = item.declared().is_some_and(|declared| declared.class.categories.contains(&main));
    let is_sure =
        item.prediction.category_scores().any(|(scored, score)| scored == main && score >= SURE_FROM);
    (is_stated || is_sure).then_some(main)
}
