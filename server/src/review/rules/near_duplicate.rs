use std::sync::Arc;

use crate::project::{Difference, Entry, Indexed};
use crate::review::{Check, Finding, Findings, Related, Review, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "near-duplicate",
    severity: Severity::Hint,
    summary: "Two requirements of the project say the same, or differ only in a number.",
    explanation: "Sooner or later one copy is changed and the other is not. Keep one, and refer to it by its id. \
        Two that differ only in an amount are a conflict: decide which holds, or say when each applies. Units of \
        time, data and length are converted. Articles, plurals, the choice of *shall* or *must*, and one moved \
        phrase make no difference. A requirement that is repeated under its own id, as in a summary table, is no \
        finding.",
    check: Check::Document(check),
};

struct Twin<'a> {
    document: Option<&'a Arc<Indexed>>,
    entry: &'a Entry,
    difference: Difference,
}

fn check(review: &Review, found: &mut Findings) {
    let own = review.indexed;
    let findings = review.entries().enumerate().filter_map(|(number, (item, entry))| {
        let Twin { document, entry: other, difference } = twin(review, number)?;
        let name = other.id.as_ref().map_or("the requirement", |id| &id.name);
        let place = document.map_or(own, Arc::as_ref).place_for(own, other.span.start);
        let message = match difference {
            Difference::Wording => format!("Says the same as {name} {place}"),
            Difference::OneWord => format!("Says the same as {name} {place}, but for one word"),
            Difference::Amount(at) => {
                format!(
                    "In conflict with {name} {place}: {} here, {} there",
                    entry.amount(at),
                    other.amount(at)
                )
            }
        };
        let related =
            Related { document: document.cloned(), span: other.span.clone(), message: "the other one" };
        Some(Finding { related: Some(related), ..RULE.finding(item, entry.span.clone(), message) })
    });
    found.add(review, findings);
}

/// Within a file the later one is reported. Across files both are, since either may be the only one that is checked.
fn twin<'a>(review: &'a Review, number: usize) -> Option<Twin<'a>> {
    let own = review.indexed;
    let entry = &own.entries[number];
    let outside_series =
        entry.fingerprint.amounts().map(|(key, _)| key).filter(|key| own.first_with(*key).is_some());
    let met = outside_series.chain(entry.fingerprint.kin()).flat_map(|key| {
        let earlier =
            own.first_with(key).filter(|first| *first < number).map(|first| (None, &own.entries[first]));
        earlier
            .into_iter()
            .chain(review.project.elsewhere(own, key).map(|(document, other)| (Some(document), other)))
    });
    let twins = met.filter_map(|(document, other)| {
        let difference = entry.fingerprint.difference(&other.fingerprint)?;
        let is_restated =
            entry.name().zip(other.name()).is_some_and(|(ours, theirs)| ours.name == theirs.name);
        (is_conflict(difference) || !is_restated).then_some(Twin { document, entry: other, difference })
    });
    twins.min_by_key(|twin| (!is_conflict(twin.difference), twin.document.is_some()))
}

fn is_conflict(difference: Difference) -> bool {
    matches!(difference, Difference::Amount(_))
}
