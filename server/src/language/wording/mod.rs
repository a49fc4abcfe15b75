//! A sentence as the review rules read it: words, numbers and marks, each with what the lists here say of it.

mod scan;

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::LazyLock;

use rustc_hash::FxBuildHasher;

use super::Language;
use super::lexicon::{Lexicon, Lists};

const LANGUAGES: [Language; 7] = [
    Language { code: "en", words: include_str!("en.txt") },
    Language { code: "tr", words: include_str!("tr.txt") },
    Language { code: "de", words: include_str!("de.txt") },
    Language { code: "es", words: include_str!("es.txt") },
    Language { code: "pt", words: include_str!("pt.txt") },
    Language { code: "fr", words: include_str!("fr.txt") },
    Language { code: "zh", words: include_str!("zh.txt") },
];

/// A list. The longest phrase wins, so a phrase hides its words from every other list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sense {
    /// Two readers would draw its line in different places.
    Vague,
    /// It leaves a list unfinished.
    Open,
    /// Likewise, but only at the end of a clause.
    OpenLast,
    /// It stands for something that is not decided.
    Placeholder,
    PlaceholderLast,
    /// Likewise, but only as a clause of its own.
    PlaceholderAlone,
    PlaceholderInCapitals,
    /// Likewise, but only before a unit.
    PlaceholderAmount,
    /// A harmless phrase that holds a word of another list.
    Plain,
    /// What follows is the reason for a requirement, and no part of it.
    Benefit,
    /// It speaks of speed, load or uptime.
    Claim,
    /// A measure without digits, or a pointer to one.
    Measure,
    /// The unit of a response time.
    ShortTime,
    Unit,
    /// It makes a number an upper limit.
    Bound,
    And,
    /// A verb such as "shall".
    Duty,
    /// A verb for giving a result.
    Response,
    /// It offers a user something.
    Capability,
    /// Leaving it out changes no meaning.
    Filler,
    /// Adding it changes the meaning.
    Turning,
    /// A number after it is a name, not an amount.
    Label,
    /// An ellipsis, which needs no list.
    Dots,
}

#[derive(Clone, Copy)]
pub struct Senses(Lists);

const DOTS: &str = "...";
const QUERY: &str = "???";

/// In the order of [`Sense`].
const LIST_NAMES: [&str; 22] = [
    "vague",
    "open",
    "open last",
    "placeholder",
    "placeholder last",
    "placeholder alone",
    "placeholder in capitals",
    "placeholder amount",
    "plain",
    "benefit",
    "claim",
    "measure",
    "short time",
    "unit",
    "bound",
    "and",
    "duty",
    "response",
    "capability",
    "filler",
    "turning",
    "label",
];

static LEXICON: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon::of(&LANGUAGES, |name| LIST_NAMES.iter().position(|list| *list == name)));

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
        self.is(Sense::Unit) || self.is(Sense::ShortTime) || self.written == "%"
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

/// Whether a number comes with a unit or a limit, as in `2 s`, `99%` or `< 5`.
pub fn has_quantity(tokens: &[Token]) -> bool {
    tokens.windows(2).any(|pair| match [pair[0].shape, pair[1].shape] {
        [Shape::Number, _] => pair[1].is_unit() || pair[1].written == "+",
        [Shape::Sign, Shape::Number] => true,
        [_, Shape::Number] => pair[0].is(Sense::Bound),
        _ => false,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_list_is_one_that_the_rules_know() {
        for (name, _) in LANGUAGES.into_iter().flat_map(Language::lists) {
            assert!(LIST_NAMES.contains(&name), "{name}");
        }
    }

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
