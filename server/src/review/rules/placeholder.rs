use crate::document::Span;
use crate::language::wording::{Sense, Shape, Token};
use crate::review::{Check, Rule, Sentence, Severity};

const QUERY: &str = "???";

pub static RULE: Rule = Rule {
    name: "placeholder",
    severity: Severity::Hint,
    summary: "Part of a requirement is still to be decided.",
    explanation: "*TBD*, *TODO* or *NEEDS CLARIFICATION* marks a decision that nobody has taken, and whoever builds \
        the requirement will take it unasked. Fill it in. To keep such gaps out of a release, make this rule an \
        error in `reqlens.toml`.",
    check: Check::Sentence(check),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let text = sentence.item.text();
    let words = sentence.tokens.iter().enumerate().find_map(|(at, token)| {
        let is_query = text[token.span.start..].starts_with(QUERY);
        let end = if is_query { token.span.start + QUERY.len() } else { token.span.end };
        ((is_query || is_placeholder(sentence, at)) && sentence.says(at)).then_some(token.span.start..end)
    })?;
    let message = format!("\"{}\" stands for a decision that is still open", &text[words.clone()]);
    Some((sentence.locate(words), message))
}

fn is_placeholder(sentence: &Sentence, at: usize) -> bool {
    let token = &sentence.tokens[at];
    // Between commas it is one of a list of states: "TODO, DOING and DONE".
    let is_edge =
        |side: Option<&Token>| side.is_none_or(|side| side.shape == Shape::Mark && side.written != ",");
    let (starts, ends) = (is_edge(sentence.tokens[..at].last()), is_edge(sentence.tokens.get(at + 1)));
    token.is(Sense::Placeholder)
        || token.is(Sense::PlaceholderLast) && sentence.ends_clause(at)
        || token.is(Sense::PlaceholderAlone) && starts && ends
        || token.is(Sense::PlaceholderInCapitals) && is_left_as_note(sentence, at, starts && ends)
}

/// "TODO: ask legal" and "within TODO seconds", but not "a TODO list".
fn is_left_as_note(sentence: &Sentence, at: usize, is_alone: bool) -> bool {
    let leads = sentence.tokens.get(at + 1).is_some_and(|next| next.written == ":" || next.is_unit());
    !sentence.tokens[at].written.contains(char::is_lowercase) && (is_alone || leads)
}
