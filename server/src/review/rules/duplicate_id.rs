use rustc_hash::FxHashMap;

use crate::review::{Finding, Related, Review, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "duplicate-id",
    severity: Severity::Error,
    summary: "Two requirements have the same id.",
    explanation: "Tests, tickets and other documents point to a requirement by its id. When two share one, nobody \
        can tell which is meant. Give the newer one an id that has never been used.",
    check,
};

fn check(review: &Review) -> Vec<Finding> {
    let mut first_uses = FxHashMap::default();
    let findings = review.items.iter().enumerate().filter_map(|(index, item)| {
        let id = item.requirement.id.as_ref().filter(|id| id.unique)?;
        let first = *first_uses.entry(id.name.to_lowercase()).or_insert(&id.span);
        (*first != id.span).then(|| {
            let message =
                format!("The id {} is already used on line {}", id.name, (review.line_of)(first.start));
            let related = Some(Related { span: first.clone(), message: "first used here" });
            Finding { related, ..RULE.finding(index, id.span.clone(), message) }
        })
    });
    findings.collect()
}
