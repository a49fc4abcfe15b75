//! Finds sentences that say nearly the same by hashing, so that no sentence is compared with more than a few others.
//!
//! A key is the sum of the hashes of the words that matter, which ignores their order. Leaving one word or one
//! amount out of the sum gives the keys under which a sentence meets its near copies.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::language::is_ideograph;
use crate::language::wording::{Sense, Shape, Token, tokens};

/// A shorter text, such as "Show an error", rightly comes up under many features.
const FEWEST_WORDS: usize = 4;
/// In a shorter sentence, one word more makes another requirement.
const FEWEST_WORDS_TO_ADD_ONE: usize = 9;
const SHORTEST_ADDED_WORD: usize = 4;
/// A longer text meets only its equals, which keeps the work for each text linear.
const MOST_WORDS_TO_VARY: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    Id(u64),
    Words(u64),
    LessAWord(u64),
    LessAnAmount(u64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Difference {
    /// In small words, or in the place of one phrase.
    Wording,
    OneWord,
    /// In the amount that is this word of each.
    Amount(usize),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Fixed,
    Spare,
    Amount,
}

#[derive(Clone, Default)]
pub struct Fingerprint {
    words: Arc<[(u64, Role)]>,
    sum: u64,
}

impl Key {
    pub fn of_id(name: &str) -> Self {
        Self::Id(FxBuildHasher.hash_one(name.to_lowercase()))
    }
}

impl Fingerprint {
    pub fn new(text: &str, tokens: &[Token]) -> Self {
        let kept: Vec<usize> = telling(tokens).collect();
        let ideographs = kept.iter().filter(|&&at| tokens[at].written.starts_with(is_ideograph)).count();
        let length = kept.len() - ideographs / 2;
        if length < FEWEST_WORDS {
            return Self::default();
        }
        let words: Arc<[_]> =
            kept.iter().map(|&at| (mixed(tokens[at].hash), role(text, tokens, at, length))).collect();
        Self { sum: words.iter().fold(0, |sum, (hash, _)| hash.wrapping_add(sum)), words }
    }

    /// The keys under which others find it, apart from its amounts.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.whole().map(Key::Words).chain(self.less(Role::Spare).map(|(sum, _)| Key::LessAWord(sum)))
    }

    /// A key for each amount, with the hash of that amount.
    pub fn amounts(&self) -> impl Iterator<Item = (Key, u64)> {
        self.less(Role::Amount).map(|(sum, amount)| (Key::LessAnAmount(sum), amount))
    }

    /// The keys of its equals, and of those with one word more or less.
    pub fn kin(&self) -> impl Iterator<Item = Key> {
        let whole = self.whole().flat_map(|sum| [Key::Words(sum), Key::LessAWord(sum)]);
        whole.chain(self.less(Role::Spare).map(|(sum, _)| Key::Words(sum)))
    }

    /// For two that met under a key. `None` if their order tells them apart, as in "from A to B" and "from B to A".
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let [ours, theirs] =
            [self, other].map(|side| side.words.iter().map(|(hash, _)| *hash).collect::<Vec<_>>());
        let start = ours.iter().zip(&theirs).take_while(|(a, b)| a == b).count();
        let (ours, theirs) = (&ours[start..], &theirs[start..]);
        let end = ours.iter().rev().zip(theirs.iter().rev()).take_while(|(a, b)| a == b).count();
        match (&ours[..ours.len() - end], &theirs[..theirs.len() - end]) {
            ([], []) => Some(Difference::Wording),
            ([_], []) | ([], [_]) => Some(Difference::OneWord),
            ([_], [_]) => Some(Difference::Amount(start)),
            (ours, theirs) => {
                let (moved, rest) =
                    theirs.split_at(theirs.iter().position(|word| Some(word) == ours.first())?);
                ([rest, moved].concat() == ours).then_some(Difference::Wording)
            }
        }
    }

    /// How a text writes the word that [`Difference::Amount`] counts to.
    pub fn word(text: &str, position: usize) -> &str {
        let tokens = tokens(text);
        telling(&tokens).nth(position).map_or("", |at| tokens[at].written)
    }

    fn whole(&self) -> impl Iterator<Item = u64> + use<> {
        (!self.words.is_empty()).then_some(self.sum).into_iter()
    }

    fn less(&self, wanted: Role) -> impl Iterator<Item = (u64, u64)> {
        let words = self.words.iter().filter(move |(_, role)| *role == wanted);
        words.map(|(hash, _)| (self.sum.wrapping_sub(*hash), *hash))
    }
}

fn telling(tokens: &[Token]) -> impl Iterator<Item = usize> {
    (0..tokens.len()).filter(|&at| {
        let token = &tokens[at];
        // The "A" of "zone A" is no article.
        let is_name = at > 0 && token.written.len() == 1 && token.is_capitalised();
        token.shape != Shape::Mark && (is_name || !(token.is(Sense::Filler) || token.is(Sense::Duty)))
    })
}

fn role(text: &str, tokens: &[Token], at: usize, length: usize) -> Role {
    let token = &tokens[at];
    let is_spare = length >= FEWEST_WORDS_TO_ADD_ONE
        && token.written.chars().count() >= SHORTEST_ADDED_WORD
        && !token.is(Sense::Turning);
    match token.shape {
        _ if length > MOST_WORDS_TO_VARY => Role::Fixed,
        Shape::Number if is_amount(text, tokens, at) => Role::Amount,
        Shape::Word if is_spare => Role::Spare,
        _ => Role::Fixed,
    }
}

/// "After 3 tries" gives an amount. "Valve 3 shall", "ISO 9001" and "step-3" name something.
fn is_amount(text: &str, tokens: &[Token], at: usize) -> bool {
    let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
    let follows_name =
        before.is_none_or(|word| word.is(Sense::Label) || word.is_capitalised() && !word.is(Sense::Bound));
    let is_joined = |word: &Token| text.get(word.span.end..tokens[at].span.start) == Some("-");
    after.is_some_and(Token::is_unit)
        || !(follows_name || before.is_some_and(is_joined) || after.is_some_and(|word| word.is(Sense::Duty)))
}

/// The finaliser of SplitMix64. Sums of unmixed hashes would collide.
fn mixed(hash: u64) -> u64 {
    let hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ (hash >> 31)
}
