//! Refuses a source that is cut so fine that reading it would take gigabytes.

use super::Block;
use crate::document::Unreadable;

const MOST_LINES: usize = 1_000_000;
const MOST_PARTS: usize = 2_000_000;
const MOST_MARKS_IN_A_BLOCK: usize = 2_000_000;

/// The bytes that may start inline markup.
pub const MARKS: &[u8] = b"*_`[<>&\\~";

/// Counts the places at which the blocks could be divided, which is cheaper than dividing them.
pub fn admit(source: &str, blocks: &[Block]) -> Result<(), Unreadable> {
    if source.len() <= MOST_LINES {
        return Ok(());
    }
    let (mut lines, mut inner) = (0, 0);
    for block in blocks {
        let (text, mut marks) = (&source.as_bytes()[block.span.clone()], 0);
        lines += 1;
        for at in 0..text.len() {
            marks += usize::from(MARKS.contains(&text[at]));
            match text[at..] {
                [b'\r', b'\n', ..] => {}
                [b'\n' | b'\r', ..] => lines += 1,
                [b'|', _, ..] => inner += usize::from(at > 0),
                [b'<', next, ..] => inner += usize::from(next.is_ascii_alphabetic()),
                [b'.' | b'!' | b'?', next, ..] => inner += usize::from(!is_within_word_or_last(next)),
                // `。`, `！` and `？`
                [0xe3, 0x80, 0x82, _, ..] | [0xef, 0xbc, 0x81 | 0x9f, _, ..] => inner += 1,
                _ => {}
            }
        }
        let limits = [
            (lines, MOST_LINES, "lines of text"),
            (lines + inner, MOST_PARTS, "lines, table cells and sentences"),
            (marks, MOST_MARKS_IN_A_BLOCK, "markup characters in one paragraph"),
        ];
        if let Some((_, limit, what)) = limits.into_iter().find(|(count, limit, _)| count > limit) {
            let cause = format!("more than the limit of {limit} {what}");
            return Err(Unreadable { offset: block.span.start, cause });
        }
    }
    Ok(())
}

fn is_within_word_or_last(next: u8) -> bool {
    next.is_ascii_alphanumeric() || matches!(next, b'\n' | b'\r' | b'.')
}
