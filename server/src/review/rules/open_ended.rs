use crate::document::Span;
use crate::language::wording::Sense;
use crate::review::{Check, Rule, Sentence, Severity};

/// In characters, of the last item of a list.
const LONGEST_ITEM: usize = 12;

pub static RULE: Rule = Rule {
    name: "open-ended",
    severity: Severity::Hint,
    summary: "A list trails off, so nobody can tell when it is done.",
    explanation: "With *etc.*, *and so on* or *including but not limited to*, the builder delivers what is listed \
        and the customer expects the rest. Finish the list, or point to where it is kept: not \"Export as PDF, CSV, \
        etc.\" but \"Export as PDF and CSV\".",
    check: Check::Sentence(&[Sense::Open, Sense::OpenLast, Sense::Dots], check),
};

fn check(sentence: &Sentence) -> Option<(Span, String)> {
    let at = (0..sentence.demand().len()).find(|&at| is_open(sentence, at) && sentence.says(at))?;
    let token = &sentence.tokens[at];
    Some((
        sentence.locate(token.span.clone()),
        format!("\"{}\" leaves the list open; name all that it must cover", token.written),
    ))
}

fn is_open(sentence: &Sentence, at: usize) -> bool {
    let (text, token) = (sentence.item.text(), &sentence.tokens[at]);
    let (before, after) = (&text[..token.span.start], &text[token.span.end..]);
    // `/etc/hosts` and `1, ..., 9` leave nothing open.
    token.is(Sense::Open) && !before.ends_with(" /") && !after.starts_with('/')
        || token.is(Sense::OpenLast) && (sentence.ends_clause(at) || follows_chinese_list(before))
        || token.is(Sense::Dots) && before.trim_end().ends_with(',') && !after.starts_with(',')
}

/// There a noun goes on to sum up the list, as in `图片、视频等文件`.
fn follows_chinese_list(before: &str) -> bool {
    before
        .chars()
        .rev()
        .take(LONGEST_ITEM)
        .take_while(|letter| !"，。；：".contains(*letter))
        .any(|letter| letter == '、')
}
