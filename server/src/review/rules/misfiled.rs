use reqlens_runtime::Kind;

use crate::document::Source;
use crate::review::{Check, Finding, Findings, Review, Rule, Severity};

/// The model must be this confident to contradict an author. `tests/rules_measured.rs` prints what other values give.
const SURE_FROM: f32 = 0.9;

pub static RULE: Rule = Rule {
    name: "misfiled",
    severity: Severity::Warning,
    summary: "A requirement is filed under one kind, and surely reads as the other.",
    explanation: "A quality that is filed among the features gets no quality test, and a feature filed among the \
        qualities is missed in planning. Move the requirement, or confirm its place with a tag: a confirmed tag is \
        never questioned. In a file that files everything under one kind, this is only a hint.",
    check: Check::Document(check),
};

fn check(review: &Review, found: &mut Findings) {
    let filed = || review.items.iter().filter_map(|item| item.requirement.declared.as_ref());
    let has_both_kinds =
        Kind::ALL.into_iter().all(|kind| filed().any(|declared| declared.class.kind == kind));
    let severity = if has_both_kinds { RULE.severity } else { Severity::Hint };
    let findings = review.items.iter().enumerate().filter_map(|(index, item)| {
        let declared = item.declared().filter(|declared| declared.source != Source::Tag)?;
        let prediction = &item.prediction;
        (prediction.kind != declared.class.kind && prediction.confidence >= SURE_FROM).then(|| {
            let (filer, filed, class) =
                (declared.source.name(), declared.class.kind.name(), prediction.class());
            let details = class.details().collect::<Vec<_>>().join(", ");
            let message =
                format!("Its {filer} says {filed}, but it reads as {} ({details})", class.kind.name());
            Finding { severity, ..RULE.finding(index, item.requirement.span.clone(), message) }
        })
    });
    found.add(review, findings);
}
