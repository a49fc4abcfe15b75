use rustc_hash::FxHashSet;

use crate::document::Span;
use crate::language::wording::{Sense, Senses, Shape, has_quantity};
use crate::review::{Check, Rule, Sentence, Severity};

const MOST_NAMED: usize = 3;
/// How many tokens apart two steps of a scale may stand.
const SCALE_REACH: usize = 4;

pub static RULE: Rule = Rule {
    name: "vague",
    severity: Severity::Hint,
    summary: "A word leaves it to the reader where the line is.",
    explanation: "Author, builder and tester each mean something else by *fast*, *adequate* or *user-friendly*, and \
        none of them can be shown wrong. Say what would be observed: not \"Checkout is easy\" but \"9 in 10 new \
        customers check out unaided\". A word is passed over in quotes, in code, in a capitalised name, on a \
        scale (\"poor, fair or good\"), in the reason of a user story and beside a quantity; so is *enough* where the \
        system checks an amount. List your own terms under `terms` in `reqlens.toml`.",
    check: Check::Sentence(&[Sense::Vague], check),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let is_check = Senses::of(&sentence.tokens).has(Sense::Check);
    let is_vague = |&at: &usize| {
        let token = &sentence.tokens[at];
        token.is(Sense::Vague)
            && !(is_check && token.is(Sense::Enough) || is_name(sentence, at) || is_on_scale(sentence, at))
            && sentence.says(at)
    };
    let mut named = FxHashSet::default();
    let found = (0..sentence.demand().len()).filter(is_vague).map(|at| &sentence.tokens[at]);
    let found: Vec<_> = found.filter(|token| named.insert(token.hash)).take(MOST_NAMED).collect();
    let first =
        found.first().filter(|_| !has_quantity(&sentence.tokens) && !sentence.has_quantity_nearby())?;
    let words: Vec<_> = found.iter().map(|token| format!("\"{}\"", token.written)).collect();
    Some((
        sentence.locate(first.span.clone()),
        format!("{} cannot be verified; say what would be observed", words.join(", ")),
    ))
}

/// A capital within a sentence marks a defined term, as in "the Quick Pay screen".
fn is_name(sentence: &Sentence, at: usize) -> bool {
    let tokens = &sentence.tokens;
    let is_within =
        tokens[..at].last().is_some_and(|before| before.shape != Shape::Mark || before.written == ",");
    tokens[at].is_capitalised() && is_within
}

/// As in "poor, fair, good or excellent".
fn is_on_scale(sentence: &Sentence, at: usize) -> bool {
    let mut near = sentence.tokens[at.saturating_sub(SCALE_REACH)..].iter().take(2 * SCALE_REACH + 1);
    near.any(|token| token.is(Sense::Grade))
}
