use std::sync::Arc;

use crate::review::{Check, Finding, Related, Review, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "duplicate-id",
    severity: Severity::Error,
    summary: "Two requirements have the same id.",
    explanation: "Tests, tickets and other documents point to a requirement by its id. When two share one, nobody \
        can tell which is meant. Give the newer one an id that has never been used. Ids count within one file; \
        with `global-ids = true` in `reqlens.toml` they count across the project.",
    check: Check::Document(check),
};

fn check(review: &Review) -> Vec<Finding> {
    let own = review.indexed;
    let findings = review.entries().filter_map(|(item, entry)| {
        let (id, key) = (entry.id.as_ref()?, entry.id_key()?);
        let first = own.entries[own.first_with(key)?].id.as_ref()?;
        let (document, other, message) = if first.span != id.span {
            (None, first, "first used here")
        } else if review.settings.file.global_ids && entry.name().is_some() {
            let (document, other) = review.project.elsewhere(own, key)?;
            (Some(document), other.id.as_ref()?, "also used here")
        } else {
            return None;
        };
        let place = document.map_or(own, Arc::as_ref).place_for(own, other.span.start);
        let related = Some(Related { document: document.cloned(), span: other.span.clone(), message });
        let message = format!("The id {} is already used {place}", id.name);
        Some(Finding { related, ..RULE.finding(item, id.span.clone(), message) })
    });
    findings.collect()
}
