//! A sentence as the review rules read it: words, numbers and marks, each with what the word lists say of it.

mod amount;
mod scan;

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

pub use amount::{Magnitude, is_amount, versions};
use rustc_hash::FxBuildHasher;

use super::lexicon::{Lexicon, Lists, lists};

lists! {
    /// A list of the part `[[wording]]`. The longest phrase wins, so a phrase hides its words from every other list.
    Sense {
        /// Two readers would draw its line in different places.
        Vague = "vague",
        /// A vague word that is exact where the system compares two amounts.
        Enough = "enough",
        /// It has the system compare or find out something.
        Check = "check",
        /// A step of a scale. A vague word beside it is another step.
        Grade = "grade",
        /// It leaves a list unfinished.
        Open = "open",
        /// Likewise, but only at the end of a clause.
        OpenLast = "open last",
        /// It stands for something that is not decided.
        Placeholder = "placeholder",
        PlaceholderLast = "placeholder last",
        /// Likewise, but only as a clause of its own.
        PlaceholderAlone = "placeholder alone",
        PlaceholderInCapitals = "placeholder in capitals",
        /// Likewise, but only before a unit.
        PlaceholderAmount = "placeholder amount",
        /// A harmless phrase that holds a word of another list.
        Plain = "plain",
        /// What follows is the reason for a requirement, and no part of it.
        Benefit = "benefit",
        /// It speaks of speed, load or uptime.
        Claim = "claim",
        /// A number in words.
        Number = "number",
        /// A number and its unit, in words.
        Quantity = "quantity",
        /// Any other measure, or a pointer to one.
        Measure = "measure",
        Millisecond = "millisecond",
        Second = "second",
        Minute = "minute",
        Hour = "hour",
        Day = "day",
        Week = "week",
        Month = "month",
        Year = "year",
        /// Any other unit, or a thing that is often counted.
        Unit = "unit",
        /// It makes a number an upper limit.
        Bound = "bound",
        And = "and",
        /// A verb such as "shall".
        Duty = "duty",
        /// A verb for giving a result.
        Response = "response",
        /// It offers a user something.
        Capability = "capability",
        /// Leaving it out changes no meaning.
        Filler = "filler",
        /// Adding it changes the meaning.
        Turning = "turning",
        /// A number after it is a name, not an amount.
        Label = "label",
        /// It opens a sentence without an article, so its capital letter makes no name of a number after it.
        Subject = "subject",
        /// An ellipsis, which is the same in every language and so has no entries.
        Dots = "dots",
    }
}

#[derive(Clone, Copy)]
pub struct Senses(Lists);

const DOTS: &str = "...";
const QUERY: &str = "???";

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| Lexicon::new("wording", Sense::bit_of));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A word, or a phrase of the lists.
    Word,
    Number,
    /// One that is read aloud, such as `<` or `%`.
    Sign,
    /// Punctuation that ends a clause.
    Mark,
}

#[derive(Clone)]
pub struct Token<'a> {
    pub written: &'a str,
    pub span: Range<usize>,
    pub shape: Shape,
    /// The same whatever the letter case, the accents and a plural `s`.
    pub hash: u64,
    senses: Senses,
}

impl Senses {
    /// All that a sentence holds.
    pub fn of(tokens: &[Token]) -> Self {
        Self(tokens.iter().fold(0, |all, token| all | token.senses.0))
    }

    pub fn has(self, sense: Sense) -> bool {
        self.0 & (1 << sense as usize) != 0
    }
}

impl Token<'_> {
    pub fn is(&self, sense: Sense) -> bool {
        self.senses.has(sense)
    }

    pub fn is_unit(&self) -> bool {
        self.is(Sense::Unit) || amount::scale(self).is_some() || self.written == "%"
    }

    pub fn is_capitalised(&self) -> bool {
        self.written.starts_with(char::is_uppercase)
    }
}

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let (folded, pieces) = scan::pieces(text);
    let mut pieces = pieces.into_iter().peekable();
    let mut end = 0;
    let tokens = LEXICON.phrases(&folded).filter_map(|(phrase, lists)| {
        end += phrase.len() + 1;
        let first = pieces.next_if(|piece| piece.folded_at < end)?;
        let last = std::iter::from_fn(|| pieces.next_if(|piece| piece.folded_at < end)).last();
        let span = first.span.start..last.map_or(first.span.end, |piece| piece.span.end);
        let lists = match first.shape {
            Shape::Mark if phrase.starts_with(DOTS) || phrase == "…" => 1 << Sense::Dots as usize,
            Shape::Mark if phrase.starts_with(QUERY) => 1 << Sense::Placeholder as usize,
            _ => lists,
        };
        let singular = phrase.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(phrase);
        let hash = FxBuildHasher.hash_one(singular);
        Some(Token { written: &text[span.clone()], span, shape: first.shape, hash, senses: Senses(lists) })
    });
    tokens.collect()
}

/// Whether a number comes with a unit or a limit, as in `2 s`, `two seconds`, `99%` or `< 5`.
pub fn has_quantity(tokens: &[Token]) -> bool {
    let is_pair = |pair: &[Token]| match [pair[0].shape, pair[1].shape] {
        [Shape::Number, _] => pair[1].is_unit() || pair[1].written == "+",
        [Shape::Sign, Shape::Number] => true,
        [_, Shape::Number] => pair[0].is(Sense::Bound),
        _ => pair[0].is(Sense::Number) && pair[1].is_unit(),
    };
    tokens.windows(2).any(is_pair) || tokens.iter().any(|token| token.is(Sense::Quantity))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_keep_their_places() {
        let written: Vec<_> = tokens("Hızlı, user-friendly H1 in <1,000.5ms; 响应时间。")
            .iter()
            .map(|token| token.written)
            .collect();
        assert_eq!(
            written,
            ["Hızlı", ",", "user-friendly", "H1", "in", "<", "1,000.5", "ms", ";", "响应时间", "。"]
        );
    }
}
