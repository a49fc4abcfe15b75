use crate::document::Span;
use crate::language::wording::Sense;
use crate::review::{Check, Rule, Sentence, Severity};

pub static RULE: Rule = Rule {
    name: "open-ended",
    severity: Severity::Hint,
    summary: "A list trails off, so nobody can tell when it is done.",
    explanation: "With *etc.*, *and so on* or *including but not limited to*, the builder delivers what is listed \
        and the customer expects the rest. Finish the list, or point to where it is kept: not \"Export as PDF, CSV, \
        etc.\" but \"Export as PDF and CSV\".",
    check: Check::Sentence(check),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let text = sentence.item.text();
    let words = sentence.demand().iter().enumerate().find_map(|(at, token)| {
        let is_open = token.is(Sense::Open) || token.is(Sense::OpenLast) && sentence.ends_clause(at);
        let words = if is_open && !is_in_path(text, token.span.start) {
            token.span.clone()
        } else {
            let dots = ["...", "…"].into_iter().find(|dots| text[token.span.start..].starts_with(dots))?;
            // Dots between commas, as in `1, ..., 9`, leave nothing open.
            let ends_list = !text[token.span.start + dots.len()..].starts_with([',', '.']);
            (ends_list && sentence.tokens[..at].last()?.written == ",")
                .then(|| token.span.start..token.span.start + dots.len())?
        };
        sentence.says(at).then_some(words)
    })?;
    let message = format!("\"{}\" leaves the list open; name all that it must cover", &text[words.clone()]);
    Some((sentence.locate(words), message))
}

/// As in `/etc/hosts`.
fn is_in_path(text: &str, start: usize) -> bool {
    text[..start].ends_with(" /") || text[start..].starts_with("etc/")
}
