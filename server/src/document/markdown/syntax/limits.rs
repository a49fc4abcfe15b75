//! Refuses a source that is cut so fine that reading it would take gigabytes.

use super::Block;
use super::inline::is_mark;
use crate::document::Unreadable;

const MOST_LINES: u32 = 1_000_000;
const MOST_PARTS: u32 = 2_000_000;
const MOST_MARKS_IN_A_BLOCK: u32 = 2_000_000;

/// The places at which a block could be divided. Counting them is cheaper than dividing it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Size {
    lines: u32,
    inner: u32,
    marks: u32,
}

impl Size {
    fn of(text: &[u8]) -> Self {
        let mut size = Self { lines: 1, inner: 0, marks: 0 };
        for at in 0..text.len() {
            size.marks += u32::from(is_mark(text[at]));
            match text[at..] {
                [b'\r', b'\n', ..] => {}
                [b'\n' | b'\r', ..] => size.lines += 1,
                [b'|', _, ..] => size.inner += u32::from(at > 0),
                [b'<', next, ..] => size.inner += u32::from(next.is_ascii_alphabetic()),
                [b'.' | b'!' | b'?', next, ..] => size.inner += u32::from(!is_within_word_or_last(next)),
                // `。`, `！` and `？`
                [0xe3, 0x80, 0x82, _, ..] | [0xef, 0xbc, 0x81 | 0x9f, _, ..] => size.inner += 1,
                _ => {}
            }
        }
        size
    }
}

pub fn admit(source: &str, blocks: &mut [Block]) -> Result<(), Unreadable> {
    if source.len() <= MOST_LINES as usize {
        return Ok(());
    }
    let (mut lines, mut inner) = (0, 0);
    for block in blocks {
        let size = *block.size.get_or_insert_with(|| Size::of(&source.as_bytes()[block.span.clone()]));
        (lines, inner) = (lines + size.lines, inner + size.inner);
        let limits = [
            (lines, MOST_LINES, "lines of text"),
            (lines + inner, MOST_PARTS, "lines, table cells and sentences"),
            (size.marks, MOST_MARKS_IN_A_BLOCK, "markup characters in one paragraph"),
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
