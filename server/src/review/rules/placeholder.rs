use crate::document::Span;
use crate::language::wording::{Sense, Shape, Token};
use crate::review::{Check, Rule, Sentence, Severity};

pub static RULE: Rule = Rule {
    name: "placeholder",
    severity: Severity::Hint,
    summary: "Part of a requirement is still to be decided.",
    explanation: "*TBD*, *TODO* or *NEEDS CLARIFICATION* marks a decision that nobody has taken, and whoever builds \
        the requirement will take it unasked. Fill it in. To keep such gaps out of a release, make this rule an \
        error in `reqlens.toml`.",
    check: Check::Sentence(
        &[
            Sense::Placeholder,
            Sense::PlaceholderLast,
            Sense::PlaceholderAlone,
            Sense::PlaceholderInCapitals,
            Sense::PlaceholderAmount,
        ],
        check,
    ),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let at = (0..sentence.tokens.len()).find(|&at| is_placeholder(sentence, at) && sentence.says(at))?;
    let token = &sentence.tokens[at];
    Some((
        sentence.locate(token.span.clone()),
        format!("\"{}\" stands for a decision that is still open", token.written),
    ))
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
        || token.is(Sense::PlaceholderAmount) && sentence.tokens.get(at + 1).is_some_and(Token::is_unit)
        || token.is(Sense::PlaceholderInCapitals) && is_left_as_note(sentence, at, starts && ends)
}

/// "TODO: ask legal" and "within TODO seconds", but not "a TODO list".
fn is_left_as_note(sentence: &Sentence, at: usize, is_alone: bool) -> bool {
    let leads = sentence.tokens.get(at + 1).is_some_and(|next| next.written == ":" || next.is_unit());
    !sentence.tokens[at].written.contains(char::is_lowercase) && (is_alone || leads)
}
