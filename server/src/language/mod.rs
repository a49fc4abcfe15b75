//! What words mean in the languages that reqlens reads. The words themselves are in `words/`, a file per language.
//!
//! A file is a series of lists: a `[name]` line, then entries separated by commas or line ends. Entries match whole
//! words, without regard to letter case, accents or punctuation. `word*` matches any ending, `*ending` any word
//! that ends so. A line that starts with `#` is a comment.

mod cues;
mod id_prefix;
mod lexicon;
mod title;
pub mod wording;

pub use cues::{Cue, Cues, is_abbreviation};
pub use id_prefix::IdPrefix;
pub use lexicon::{fold, is_ideograph};
pub use title::{Term, Title, class_of};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language {
    /// Its ISO 639-1 code.
    pub code: &'static str,
    words: &'static str,
}

impl Language {
    pub const ALL: [Self; 7] = [
        Self { code: "en", words: include_str!("words/en.txt") },
        Self { code: "tr", words: include_str!("words/tr.txt") },
        Self { code: "de", words: include_str!("words/de.txt") },
        Self { code: "es", words: include_str!("words/es.txt") },
        Self { code: "pt", words: include_str!("words/pt.txt") },
        Self { code: "fr", words: include_str!("words/fr.txt") },
        Self { code: "zh", words: include_str!("words/zh.txt") },
    ];

    /// Each list's name, with its entries as they are written.
    pub fn lists(self) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
        self.words.split("\n[").skip(1).filter_map(|list| list.split_once(']')).map(|(name, lines)| {
            let entries =
                lines.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(','));
            (name, entries.map(str::trim).filter(|entry| !entry.is_empty()))
        })
    }
}
