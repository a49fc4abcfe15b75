//! Finds texts that share most of their words with one of a set.

use rustc_hash::FxHashMap;

/// Shared words as a share of all the words of both texts.
const LEAST_OVERLAP: f32 = 0.8;

pub struct NearCopies {
    texts: Vec<Vec<String>>,
    holders: FxHashMap<String, Vec<usize>>,
}

impl NearCopies {
    pub fn of(texts: &[&str]) -> Self {
        let texts: Vec<Vec<String>> = texts.iter().map(|text| words(text)).collect();
        let mut holders = FxHashMap::<String, Vec<usize>>::default();
        for (index, words) in texts.iter().enumerate() {
            words.iter().for_each(|word| holders.entry(word.clone()).or_default().push(index));
        }
        Self { texts, holders }
    }

    pub fn include(&self, text: &str) -> bool {
        let words = words(text);
        let mut holders: Vec<&[usize]> =
            words.iter().map(|word| self.holders.get(word).map_or(&[][..], Vec::as_slice)).collect();
        // A near copy lacks few of the words, so it holds at least one of the rarest few.
        holders.sort_by_key(|holders| holders.len());
        let may_lack = (words.len() as f32 * (1.001 - LEAST_OVERLAP)) as usize;
        holders.into_iter().take(may_lack + 1).flatten().any(|&index| {
            let other = &self.texts[index];
            let shared = words.iter().filter(|word| other.binary_search(word).is_ok()).count();
            shared as f32 >= LEAST_OVERLAP * (words.len() + other.len() - shared) as f32
        })
    }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let mut words: Vec<String> = words.map(str::to_lowercase).collect();
    words.sort();
    words.dedup();
    words
}

#[test]
fn a_changed_word_is_a_copy_and_a_shared_opening_is_not() {
    let copies = NearCopies::of(&["The kiosk shall print one ticket for each rental within ten seconds."]);
    assert!(copies.include("the kiosk MUST print one ticket for each rental within ten seconds"));
    assert!(!copies.include("The kiosk shall print a map."));
}
