//! Finds sentences that say nearly the same by hashing, so that no sentence is compared with more than a few others.
//!
//! A key is the sum of the hashes of the words that matter, which ignores their order. Leaving one word or one
//! amount out of the sum gives the keys under which a sentence meets its near copies.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use crate::language::is_ideograph;
use crate::language::wording::{Magnitude, Sense, Shape, Token, is_amount, tokens};

/// A shorter text, such as "Show an error", rightly comes up under many features.
const FEWEST_WORDS: usize = 4;
/// In a shorter sentence, one word more makes another requirement.
const FEWEST_WORDS_TO_ADD_ONE: usize = 9;
const SHORTEST_ADDED_WORD: usize = 4;
/// A longer text meets only its equals, which keeps the work for each text linear.
const MOST_WORDS_TO_VARY: usize = 100;

/// A hash in two halves, which the maps of the index pack without padding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Key([u32; 2]);

/// What a key is the hash of.
#[derive(Clone, Copy)]
enum Keyed {
    Id,
    Words,
    LessAWord,
    LessAnAmount,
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

/// Thirty bits of its hash, and then its role. A project holds millions.
#[derive(Clone, Copy)]
struct Word(u32);

#[derive(Clone, Default)]
pub struct Fingerprint {
    words: Arc<[Word]>,
    sum: u64,
}

impl Key {
    pub fn of_id(name: &str) -> Self {
        Keyed::Id.key(FxBuildHasher.hash_one(name.to_lowercase()))
    }
}

impl Keyed {
    fn key(self, hash: u64) -> Key {
        let hash = hash.wrapping_add(self as u64);
        Key([hash as u32, (hash >> 32) as u32])
    }
}

impl Word {
    const ROLE_BITS: u32 = 0b11;

    fn new(hash: u64, role: Role) -> Self {
        Self(mixed(hash) as u32 & !Self::ROLE_BITS | role as u32)
    }

    fn identity(self) -> u32 {
        self.0 & !Self::ROLE_BITS
    }

    fn has(self, role: Role) -> bool {
        self.0 & Self::ROLE_BITS == role as u32
    }

    /// What it adds to a sum.
    fn weight(self) -> u64 {
        mixed(self.identity().into())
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
            kept.iter().map(|&at| Word::new(meaning(tokens, at), role(text, tokens, at, length))).collect();
        Self { sum: words.iter().fold(0, |sum, word| word.weight().wrapping_add(sum)), words }
    }

    /// The keys under which others find it, apart from its amounts.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.whole()
            .map(|sum| Keyed::Words.key(sum))
            .chain(self.less(Role::Spare).map(|(sum, _)| Keyed::LessAWord.key(sum)))
    }

    /// A key for each amount, with the hash of that amount.
    pub fn amounts(&self) -> impl Iterator<Item = (Key, u32)> {
        self.less(Role::Amount).map(|(sum, amount)| (Keyed::LessAnAmount.key(sum), amount))
    }

    /// The keys of its equals, and of those with one word more or less.
    pub fn kin(&self) -> impl Iterator<Item = Key> {
        let whole = self.whole().flat_map(|sum| [Keyed::Words.key(sum), Keyed::LessAWord.key(sum)]);
        whole.chain(self.less(Role::Spare).map(|(sum, _)| Keyed::Words.key(sum)))
    }

    /// For two that met under a key. `None` if their order tells them apart, as in "from A to B" and "from B to A".
    pub fn difference(&self, other: &Self) -> Option<Difference> {
        let [ours, theirs] =
            [self, other].map(|side| side.words.iter().map(|word| word.identity()).collect::<Vec<_>>());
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

    /// How a text writes the word that [`Difference::Amount`] counts to, with a unit that converts.
    pub fn word(text: &str, position: usize) -> &str {
        let tokens = tokens(text);
        telling(&tokens).nth(position).map_or("", |at| {
            let last = if Magnitude::at(&tokens, at).is_some() { at + 1 } else { at };
            &text[tokens[at].span.start..tokens[last].span.end]
        })
    }

    fn whole(&self) -> impl Iterator<Item = u64> + use<> {
        (!self.words.is_empty()).then_some(self.sum).into_iter()
    }

    fn less(&self, wanted: Role) -> impl Iterator<Item = (u64, u32)> {
        let words = self.words.iter().filter(move |word| word.has(wanted));
        words.map(|word| (self.sum.wrapping_sub(word.weight()), word.identity()))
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

/// A unit stands for its dimension, and its number for the whole amount, so "2 days" meets "2 weeks".
fn meaning(tokens: &[Token], at: usize) -> u64 {
    match (Magnitude::at(tokens, at), at.checked_sub(1).and_then(|number| Magnitude::at(tokens, number))) {
        (Some(own), _) => FxBuildHasher.hash_one(own.value.to_bits()),
        (_, Some(before)) => FxBuildHasher.hash_one(("unit of", before.dimension)),
        _ => tokens[at].hash,
    }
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

/// The finaliser of SplitMix64. Sums of unmixed hashes would collide.
fn mixed(hash: u64) -> u64 {
    let hash = (hash ^ (hash >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let hash = (hash ^ (hash >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    hash ^ (hash >> 31)
}
