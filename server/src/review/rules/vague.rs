use crate::document::Span;
use crate::language::wording::{Sense, Shape, has_quantity};
use crate::review::{Check, Rule, Sentence, Severity};

const MOST_NAMED: usize = 3;

pub static RULE: Rule = Rule {
    name: "vague",
    severity: Severity::Hint,
    summary: "A word leaves it to the reader where the line is.",
    explanation: "Author, builder and tester each mean something else by *fast*, *adequate* or *user-friendly*, and \
        none of them can be shown wrong. Say what would be observed: not \"Checkout is easy\" but \"9 in 10 new \
        customers check out unaided\". A word is passed over in quotes, in code, in a capitalised name, in the \
        reason of a user story and beside a quantity. List your own terms under `terms` in `reqlens.toml`.",
    check: Check::Sentence(&[Sense::Vague], check),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let is_vague =
        |&at: &usize| sentence.tokens[at].is(Sense::Vague) && !is_name(sentence, at) && sentence.says(at);
    let found = (0..sentence.demand().len()).filter(is_vague).take(MOST_NAMED);
    let found: Vec<_> = found.map(|at| &sentence.tokens[at]).collect();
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
