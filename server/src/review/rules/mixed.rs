use reqlens_runtime::Kind;

use crate::document::Span;
use crate::language::wording::{Sense, Shape, Token};
use crate::review::{Check, Rule, Sentence, Severity};

/// How many tokens may stand between a time and the word that makes it a limit.
const BOUND_REACH: usize = 3;
/// How far into a clause its verb may stand.
const VERB_REACH: usize = 5;
const SHORTEST_FUNCTION: usize = 4;
/// The units of a response time.
const SHORT_TIMES: [Sense; 2] = [Sense::Millisecond, Sense::Second];

pub static RULE: Rule = Rule {
    name: "mixed",
    severity: Severity::Hint,
    summary: "One sentence holds both a function and a limit on its speed.",
    explanation: "The function can pass while the limit fails, and the two are often built, tested and traded \
        off apart. Split \"Clerks can export the ledger, and the export finishes within 5 s\" into a functional \
        requirement, \"Clerks can export the ledger\", and a non-functional one, \"A ledger export finishes within \
        5 s\".",
    check: Check::Sentence(&SHORT_TIMES, check),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let tokens = sentence.demand();
    let number = (0..tokens.len()).find(|&at| is_time_limit(tokens, at)).filter(|&at| sentence.says(at))?;
    let ends_sentence = |token: &Token| token.shape == Shape::Mark && [".", "。"].contains(&token.written);
    let start = tokens[..number].iter().rposition(ends_sentence).map_or(0, |stop| stop + 1);
    let end = tokens[number..].iter().position(ends_sentence).map_or(tokens.len(), |stop| number + stop);
    let second = second_clause(&tokens[start..number]);
    // In German, Turkish and Chinese, the verb comes after the limit.
    let (first, is_joined) = (&tokens[start..second.map_or(end, |at| start + at)], second.is_some());
    let has = |sense| first.iter().any(|word| word.is(sense));
    // "Answers within 2 s" and "the latency is under 2 s" are qualities and nothing else.
    let is_function = has(Sense::Capability) || !has(Sense::Response) && !has(Sense::Claim);
    let is_mixed = is_function && (is_joined || sentence.item.kind() == Kind::Functional);
    let limit = &sentence.item.text()[tokens[number].span.start..tokens[number + 1].span.end];
    let message =
        format!("A function and its limit of {limit} in one sentence; give each its own requirement");
    is_mixed.then(|| (sentence.item.requirement.span.clone(), message))
}

/// Seconds with an upper limit. Minutes and days are mostly rules of the business, which are functional.
fn is_time_limit(tokens: &[Token], at: usize) -> bool {
    let is_time = tokens[at].shape == Shape::Number
        && tokens.get(at + 1).is_some_and(|unit| SHORT_TIMES.iter().any(|sense| unit.is(*sense)));
    let around = &tokens[at.saturating_sub(BOUND_REACH)..tokens.len().min(at + BOUND_REACH)];
    is_time && around.iter().any(|word| word.is(Sense::Bound) || ["<", "≤"].contains(&word.written))
}

/// Where the last clause with a verb of its own starts.
fn second_clause(words: &[Token]) -> Option<usize> {
    let first_modal = words.iter().position(|word| word.is(Sense::Duty) || word.is(Sense::Capability));
    (SHORTEST_FUNCTION..words.len()).rev().find(|&at| {
        let has_verb = words[at + 1..]
            .iter()
            .take(VERB_REACH)
            .any(|word| word.is(Sense::Duty) || word.is(Sense::Response));
        // In "searches and reports shall", it joins two subjects.
        (words[at].is(Sense::And) || words[at].written == ";")
            && has_verb
            && first_modal.is_none_or(|modal| modal < at)
    })
}
