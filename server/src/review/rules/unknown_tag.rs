use reqlens_runtime::{Category, Subtype};

use crate::review::{Check, Finding, Findings, Review, Rule, Severity};

const LEAST_LIKENESS: f32 = 0.7;

pub static RULE: Rule = Rule {
    name: "unknown-tag",
    severity: Severity::Error,
    summary: "A tag names a class that does not exist.",
    explanation: "A misspelt class drops out of every count and report. Correct it, or declare a category of your \
        own under `[categories]` in `reqlens.toml`. Only a functional requirement has a subtype, and only one.",
    check: Check::Document(check),
};

fn check(review: &Review, found: &mut Findings) {
    let categories: Vec<Category> = Category::built_in().chain(review.settings.own_categories()).collect();
    let names: Vec<&str> =
        categories.iter().map(Category::name).chain(Subtype::ALL.map(Subtype::name)).collect();
    let findings = review.items.iter().enumerate().filter_map(|(index, item)| {
        let unknown = item.requirement.unknown_tag.as_ref()?;
        let word = &unknown.word;
        let mut correction = None;
        let message = if Subtype::from_name(word).is_some() {
            format!("`{word}` is a subtype: only an FR tag takes one, and only one")
        } else if let [likely] =
            similar::get_close_matches(word.to_lowercase().as_str(), &names, 1, LEAST_LIKENESS)[..]
        {
            correction = Some(likely.to_owned());
            format!("There is no class `{word}`; did you mean `{likely}`?")
        } else {
            format!("There is no class `{word}`")
        };
        Some(Finding {
            correction: correction.map(Into::into),
            ..RULE.finding(index, unknown.span.clone(), message)
        })
    });
    found.add(review, findings);
}
