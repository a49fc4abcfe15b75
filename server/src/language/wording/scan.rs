//! Cuts a text into words, numbers and marks.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Shape;
use crate::language::{fold, is_ideograph};

const SIGNS: &str = "<>＜＞≤≥=≠%％+±$€£#";
const MARKS: &str = ",;:!?()[]{}…—|，。；：！？（）、【】";
/// Those that may stand between the thousands of a number.
const SPACES: [char; 4] = [' ', '\u{a0}', '\u{2009}', '\u{202f}'];

pub struct Piece {
    pub span: Range<usize>,
    pub shape: Shape,
    /// Where it starts in the folded text.
    pub folded_at: usize,
}

/// The pieces, and the text as the lexicon reads it: each piece folded, with a space between them.
pub fn pieces(text: &str) -> (String, Vec<Piece>) {
    let (mut folded, mut pieces) = (String::with_capacity(text.len() + 8), Vec::new());
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        let Some((shape, length)) = piece_at(text, start, first) else {
            start += first.len_utf8();
            continue;
        };
        let (written, folded_at) = (&text[start..start + length], folded.len());
        match shape {
            Shape::Word if !written.is_ascii() => folded.push_str(&fold(written)),
            Shape::Number => folded.push_str(&plain_number(written)),
            _ => folded.extend(written.chars().map(|letter| letter.to_ascii_lowercase())),
        }
        if folded.len() > folded_at {
            folded.push(' ');
            pieces.push(Piece { span: start..start + length, shape, folded_at });
        }
        start += length;
    }
    (folded, pieces)
}

fn piece_at(text: &str, start: usize, first: char) -> Option<(Shape, usize)> {
    let rest = &text[start..];
    let is_minus = first == '-' && rest[1..].starts_with(is_digit) && text[..start].ends_with([' ', '(']);
    if is_digit(first) || is_minus {
        Some((Shape::Number, number_length(rest)))
    } else if is_ideograph(first) {
        Some((Shape::Word, first.len_utf8()))
    } else if first.is_alphanumeric() {
        let goes_on = |letter: char| {
            letter.is_ascii_alphanumeric()
                || letter == '_'
                || !letter.is_ascii()
                    && !is_ideograph(letter)
                    && (letter.is_alphanumeric() || is_combining_mark(letter))
        };
        Some((Shape::Word, rest.find(|letter| !goes_on(letter)).unwrap_or(rest.len())))
    } else if first == ' ' {
        None
    } else if [super::DOTS, super::QUERY].iter().any(|run| rest.starts_with(run)) {
        Some((Shape::Mark, rest.len() - rest.trim_start_matches(first).len()))
    } else if SIGNS.contains(first) {
        Some((Shape::Sign, first.len_utf8()))
    } else {
        let is_full_stop = first == '.' && !rest[1..].starts_with(char::is_alphanumeric);
        (is_full_stop || MARKS.contains(first)).then_some((Shape::Mark, first.len_utf8()))
    }
}

fn is_digit(letter: char) -> bool {
    matches!(letter, '0'..='9' | '０'..='９')
}

fn number_length(text: &str) -> usize {
    let goes_on = |&(at, letter): &(usize, char)| {
        let after = &text[at + letter.len_utf8()..];
        let digits = || after.chars().take(4).take_while(|&next| is_digit(next)).count();
        is_digit(letter) || ".,".contains(letter) && digits() > 0 || SPACES.contains(&letter) && digits() == 3
    };
    text.char_indices().skip(1).find(|letter| !goes_on(letter)).map_or(text.len(), |(at, _)| at)
}

/// `1,000`, `1 000` and `1000` are one number, and so are `2,5` and `2.5`, and `2.0` and `2`.
pub fn plain_number(written: &str) -> String {
    let written = String::from_iter(written.chars().filter(|letter| !SPACES.contains(letter)).nfkc());
    let mut groups = written.split(['.', ',']);
    let mut plain = groups.next().unwrap_or_default().to_owned();
    for group in groups {
        let is_thousands = group.len() == 3 && plain != "0" && (group == "000" || written.contains(','));
        if !is_thousands && group != "0" {
            plain.push('.');
        }
        plain.push_str(if group == "0" { "" } else { group });
    }
    plain
}
