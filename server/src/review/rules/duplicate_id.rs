use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::project::Key;
use crate::review::{Check, Finding, Findings, Related, Review, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "duplicate-id",
    severity: Severity::Error,
    summary: "Two requirements have the same id.",
    explanation: "Tests, tickets and other documents point to a requirement by its id. When two share one, nobody \
        can tell which is meant. Give the newer one an id that has never been used. Ids count within one file; \
        with `global-ids = true` in `reqlens.toml` they count across the project.",
    check: Check::Document(check),
};

fn check(review: &Review, found: &mut Findings) {
    let own = review.indexed;
    let mut first_uses = FxHashMap::default();
    let findings =
        review.items.iter().map(|item| item.requirement).enumerate().filter_map(|(item, requirement)| {
            let id = requirement.id.as_ref().filter(|id| id.unique)?;
            let key = Key::of_id(&id.name);
            let first = *first_uses.entry(key).or_insert(id);
            let (document, other, message) =
                if first.span != id.span && first.name.to_lowercase() == id.name.to_lowercase() {
                    (None, first, "first used here")
                } else if review.settings.file.global_ids && requirement.certain {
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
    found.add(review, findings);
}
