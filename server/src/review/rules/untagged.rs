use crate::review::{Check, Findings, Review, Rule, Severity};

pub static RULE: Rule = Rule {
    name: "untagged",
    severity: Severity::Warning,
    summary: "A requirement has no tag, and tags are required.",
    explanation: "This runs with `check --require-tags`, or `require-tags = true` in `reqlens.toml`. A suggested \
        tag is enough, so `reqlens tag` clears it.",
    check: Check::Document(check),
};

fn check(review: &Review, found: &mut Findings) {
    let required = review.require_tags || review.settings.file.require_tags;
    let untagged =
        review.items.iter().enumerate().filter(|(_, item)| required && item.requirement.tag.is_none());
    let findings = untagged.map(|(index, item)| {
        RULE.finding(
            index,
            item.requirement.span.clone(),
            format!("No tag; its class would be {}", item.effective()),
        )
    });
    found.add(review, findings);
}
