//! What a number in a sentence is: an amount, perhaps in a unit that converts to others, or part of a name.

use super::scan::plain_number;
use super::{Sense, Shape, Token};

const DAY: f64 = 86_400e3;
/// In milliseconds.
const TIMES: [(Sense, f64); 8] = [
    (Sense::Millisecond, 1.0),
    (Sense::Second, 1e3),
    (Sense::Minute, 60e3),
    (Sense::Hour, 3_600e3),
    (Sense::Day, DAY),
    (Sense::Week, 7.0 * DAY),
    (Sense::Month, 30.0 * DAY),
    (Sense::Year, 360.0 * DAY),
];
/// These are the same in every language.
const SYMBOLS: [(&str, Dimension, f64); 10] = [
    ("kB", Dimension::Data, 1e3),
    ("MB", Dimension::Data, 1e6),
    ("GB", Dimension::Data, 1e9),
    ("TB", Dimension::Data, 1e12),
    ("KiB", Dimension::Data, 1024.0),
    ("MiB", Dimension::Data, 1024.0 * 1024.0),
    ("GiB", Dimension::Data, 1024.0 * 1024.0 * 1024.0),
    ("mm", Dimension::Length, 1.0),
    ("cm", Dimension::Length, 10.0),
    ("km", Dimension::Length, 1e6),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    Time,
    Data,
    Length,
}

/// A number and its unit, in a form that is the same for `2 min` and `120 seconds`.
#[derive(Clone, Copy)]
pub struct Magnitude {
    pub dimension: Dimension,
    pub value: f32,
}

impl Magnitude {
    /// Of the number at this place and the token after it.
    pub fn at(tokens: &[Token], at: usize) -> Option<Self> {
        let number = Some(&tokens[at]).filter(|token| token.shape == Shape::Number)?;
        let (dimension, factor) = scale(tokens.get(at + 1)?)?;
        let value = plain_number(number.written).parse::<f64>().ok()? * factor;
        Some(Self { dimension, value: value as f32 })
    }
}

/// What a unit measures, and its size.
pub(super) fn scale(unit: &Token) -> Option<(Dimension, f64)> {
    let time = TIMES.iter().find(|(sense, _)| unit.is(*sense)).map(|&(_, size)| (Dimension::Time, size));
    let symbol = || SYMBOLS.iter().find(|(symbol, ..)| symbol.eq_ignore_ascii_case(unit.written));
    time.or_else(|| symbol().map(|&(_, dimension, size)| (dimension, size)))
}

/// "After 3 tries" gives an amount. "Valve 3 shall", "ISO 9001" and "step-3" name something.
pub fn is_amount(text: &str, tokens: &[Token], at: usize) -> bool {
    let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
    let is_name = |word: &Token| word.is_capitalised() && !word.is(Sense::Bound) && !word.is(Sense::Subject);
    let follows_name = before.is_none_or(|word| word.is(Sense::Label) || is_name(word));
    let is_joined = |word: &Token| text.get(word.span.end..tokens[at].span.start) == Some("-");
    after.is_some_and(Token::is_unit)
        || !(follows_name || before.is_some_and(is_joined) || after.is_some_and(|word| word.is(Sense::Duty)))
}

/// For each token, whether it is a product's version, as in "on Windows 10 and 11" or "iOS 17".
///
/// The number after an acronym or a label is none, as "SLA 99.9" and "Tier 3" are measures.
pub fn versions<'a>(tokens: &'a [Token]) -> impl Iterator<Item = bool> + 'a {
    let is_product = |word: &Token| {
        let has = |case: fn(char) -> bool| word.written.contains(case);
        has(char::is_uppercase)
            && has(char::is_lowercase)
            && ![Sense::Bound, Sense::Label, Sense::Claim, Sense::Subject].iter().any(|sense| word.is(*sense))
    };
    let mut last = None;
    tokens.iter().enumerate().map(move |(at, token)| {
        // Any word has a capital at the start of a sentence, and in German any noun has one.
        let follows_product = at >= 2 && tokens[at - 2].written != "." && is_product(&tokens[at - 1]);
        let goes_on = last.is_some_and(|last| last + 2 == at && tokens[at - 1].is(Sense::And));
        let counts = |next: &Token| next.is_unit() || next.is_capitalised() || next.shape == Shape::Number;
        let is_version = token.shape == Shape::Number
            && (follows_product || goes_on)
            && !tokens.get(at + 1).is_some_and(counts);
        last = is_version.then_some(at).or(last);
        is_version
    })
}
