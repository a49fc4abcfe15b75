//! Text as lower-case words.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

/// Runs of two or more letters, digits or underscores, as scikit-learn splits text.
pub fn words(text: &str, lang: &str) -> Vec<String> {
    let lower = lower_case(text, lang);
    let runs = lower.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    runs.filter(|word| word.chars().nth(1).is_some()).map(str::to_owned).collect()
}

/// In Turkish, `I` is the capital of `ı`, and `İ` that of `i`. Without a language, its own letters tell.
fn lower_case(text: &str, lang: &str) -> String {
    let text: String = text.nfc().collect();
    let turkish = match lang.split(['-', '_']).next() {
        Some("") | None => text.contains(['ı', 'İ', 'ğ', 'Ğ', 'ş', 'Ş']),
        Some(lang) => lang.eq_ignore_ascii_case("tr"),
    };
    text.replace('I', if turkish { "ı" } else { "i" }).replace('İ', "i").to_lowercase()
}

/// The word's runs of `lengths` letters, with `<` and `>` for its ends.
pub fn letter_grams(word: &str, lengths: std::ops::RangeInclusive<usize>) -> Vec<String> {
    let letters: Vec<char> = format!("<{word}>").chars().collect();
    lengths.flat_map(|length| letters.windows(length).map(String::from_iter)).collect()
}

/// Terms numbered in alphabetical order.
#[derive(Serialize, Deserialize)]
pub struct Vocabulary(FxHashMap<String, u32>);

impl Vocabulary {
    pub fn of(documents: &[Vec<String>]) -> Self {
        let distinct: FxHashSet<&String> = documents.iter().flatten().collect();
        Self(BTreeSet::from_iter(distinct).into_iter().cloned().zip(0..).collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Unknown terms are left out.
    pub fn ids(&self, terms: &[String]) -> Vec<u32> {
        terms.iter().filter_map(|term| self.0.get(term).copied()).collect()
    }

    /// The terms in the order of their ids.
    pub fn terms(&self) -> Vec<&str> {
        let mut terms: Vec<&str> = self.0.keys().map(String::as_str).collect();
        terms.sort_unstable();
        terms
    }
}

#[cfg(test)]
mod tests {
    use super::words;

    #[test]
    fn turkish_capitals_have_their_own_small_letters() {
        assert_eq!(words("KULLANICI İzni", "tr"), ["kullanıcı", "izni"]);
        assert_eq!(words("KULLANICI GI\u{307}RI\u{307}ŞI\u{307}", ""), ["kullanıcı", "girişi"]);
        assert_eq!(words("A PIN IS set.", "en"), ["pin", "is", "set"]);
    }
}
