//! Finds the entries of some word lists in a text, in all languages at once.

use rustc_hash::FxHashMap;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

use super::words;

/// A bit for each list that holds an entry.
pub(super) type Lists = u64;

/// An enum with a variant for each list, beside the name that the word files give it.
macro_rules! lists {
    ($(#[$doc:meta])* $enum:ident { $($(#[$list_doc:meta])* $list:ident = $name:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $enum {
            $($(#[$list_doc])* $list,)*
        }

        impl $enum {
            const LISTS: &[&str] = &[$($name),*];

            fn bit_of(name: &str) -> Option<usize> {
                Self::LISTS.iter().position(|list| *list == name)
            }
        }
    };
}
pub(super) use lists;

/// A shorter stem would match unrelated words.
const SHORTEST_STEM: usize = 4;

#[derive(Clone, Copy, Default)]
struct Entry {
    whole: Lists,
    stem: Lists,
    /// A longer phrase starts with these words.
    continues: bool,
}

#[derive(Default)]
pub(super) struct Lexicon {
    entries: FxHashMap<Box<str>, Entry>,
    endings: Vec<(String, Lists)>,
    has_stems: bool,
}

impl Lexicon {
    /// Takes in one part of the word files. `bit_of` knows each of its lists by name.
    pub fn new(part: &str, bit_of: impl Fn(&str) -> Option<usize>) -> Self {
        let mut lexicon = Self::default();
        for (name, entries) in words::lists(part) {
            let bit = bit_of(name).unwrap_or_else(|| panic!("[[{part}]] has no list [{name}]"));
            entries.for_each(|entry| lexicon.add(entry, 1 << bit));
        }
        lexicon
    }

    fn add(&mut self, written: &str, list: Lists) {
        let phrase = fold(written);
        if written.starts_with('*') {
            return self.endings.push((phrase, list));
        }
        for (space, _) in phrase.match_indices(' ') {
            self.entries.entry(phrase[..space].into()).or_default().continues = true;
        }
        let entry = self.entries.entry(phrase.into()).or_default();
        if written.ends_with('*') {
            entry.stem |= list;
            self.has_stems = true;
        } else {
            entry.whole |= list;
        }
    }

    /// Cuts a folded text into its longest known phrases and its unknown words, which are in no list.
    pub fn phrases<'a>(&'a self, folded: &'a str) -> impl Iterator<Item = (&'a str, Lists)> {
        let mut rest = folded;
        std::iter::from_fn(move || {
            if rest.is_empty() {
                return None;
            }
            let (end, lists) = self.longest_phrase(rest);
            let phrase = &rest[..end];
            rest = rest.get(end + 1..).unwrap_or_default();
            Some((phrase, lists))
        })
    }

    fn longest_phrase(&self, text: &str) -> (usize, Lists) {
        let word_end = |start: usize| {
            text.as_bytes()[start..]
                .iter()
                .position(|&byte| byte == b' ')
                .map_or(text.len(), |end| start + end)
        };
        let first = &text[..word_end(0)];
        let mut longest = (first.len(), 0);
        let (mut start, mut end) = (0, first.len());
        loop {
            let entry = self.entries.get(&text[..end]).copied().unwrap_or_default();
            let lists = match entry.whole | entry.stem {
                0 if self.has_stems => self.stem_lists(&text[..end], start),
                lists => lists,
            };
            if lists != 0 {
                longest = (end, lists);
            }
            if !entry.continues || end == text.len() {
                break;
            }
            start = end + 1;
            end = word_end(start);
        }
        if longest.1 == 0 {
            let fits = |ending: &str| first.len() > ending.len() + 1 && first.ends_with(ending);
            longest.1 = self.endings.iter().find(|(ending, _)| fits(ending)).map_or(0, |(_, lists)| *lists);
        }
        longest
    }

    fn stem_lists(&self, phrase: &str, last_word: usize) -> Lists {
        const LONGEST_STEM: usize = 24;
        (last_word + SHORTEST_STEM..phrase.len().min(last_word + LONGEST_STEM))
            .rev()
            .filter_map(|end| self.entries.get(phrase.get(..end)?))
            .map(|entry| entry.stem)
            .find(|&lists| lists != 0)
            .unwrap_or(0)
    }
}

/// Lower-case words without accents, one space between them. Each ideograph is a word.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut gap = false;
    let mut push = |letter: char| {
        if !letter.is_alphanumeric() {
            gap |= letter.is_ascii() || !is_combining_mark(letter);
            return;
        }
        let alone = is_ideograph(letter);
        if (gap || alone) && !folded.is_empty() {
            folded.push(' ');
        }
        gap = alone;
        match letter {
            'ı' => folded.push('i'),
            'ß' => folded.push_str("ss"),
            _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
            _ => folded.extend(letter.to_lowercase()),
        }
    };
    for letter in text.chars() {
        if letter.is_ascii() { push(letter) } else { decompose_canonical(letter, &mut push) }
    }
    folded
}

/// Chinese characters and Japanese kana: the scripts that put no space between words.
pub fn is_ideograph(letter: char) -> bool {
    matches!(letter, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
}
