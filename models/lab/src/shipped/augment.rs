//! Variations of the training sentences, made anew in each run and never stored.

use std::sync::LazyLock;

use rand::Rng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use regex::Regex;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

const SWAPPED_SHARE: f64 = 0.3;

pub static PRODUCT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\bthe (system|product|application|app|software|platform)\b").expect("valid")
});
static MODAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\b(shall|must|should)\b").expect("valid"));

/// The same requirement with another modal verb or product name, or typed without accents.
pub fn reworded(text: &str, random: &mut StdRng) -> Option<String> {
    let mut reworded = if text.is_ascii() {
        let modal = *["shall", "must", "should"].choose(random)?;
        MODAL.replace_all(text, modal).into_owned()
    } else {
        text.nfd().filter(|&letter| !is_combining_mark(letter)).collect::<String>().replace('ı', "i")
    };
    if random.random_bool(0.7) {
        let name = match ["system", "product", "application", "software", "website", "tool"]
            .get(random.random_range(0..12))
        {
            Some(noun) => format!("the {noun}"),
            None => format!("{}{}", ["", "the "].choose(random)?, invented_name(random)),
        };
        reworded = PRODUCT.replace_all(&reworded, name).into_owned();
    }
    (reworded != text).then_some(reworded)
}

/// A new text whose class only the teacher can tell: a part of one sentence, or parts of two.
pub fn remixed(first: &str, second: &str, random: &mut StdRng) -> String {
    let (first, second) = (units(first), units(second));
    let mut cut = |units: &[&str]| (units.len() as f32 * random.random_range(0.2..0.7)).round() as usize;
    let (first_cut, second_cut) = (cut(&first), cut(&second));
    match random.random_range(0..5) {
        0 => first[first_cut.min(4)..].concat(),
        1 => first.into_iter().filter(|_| random.random_bool(0.75)).collect(),
        _ => [&first[..first_cut], &second[second_cut..]].concat().concat(),
    }
}

/// The same with some tokens swapped for their `neighbours`, often words that no training row has.
pub fn swapped(tokens: &[u32], neighbours: &FxHashMap<u32, Vec<u32>>, random: &mut StdRng) -> Vec<u32> {
    let mut swap = |token: &u32| match neighbours.get(token) {
        Some(others) if random.random_bool(SWAPPED_SHARE) => *others.choose(random).unwrap_or(token),
        _ => *token,
    };
    tokens.iter().map(&mut swap).collect()
}

/// Mashed keys, numbers and signs: no sentence in any language.
pub fn noise(random: &mut StdRng) -> String {
    let alphabets = [
        "abcdefghijklmnopqrstuvwxyz",
        "asdfghjklqwe",
        "0123456789",
        "0123456789abcdef-",
        "!#$%&*()-_=+[]{};:<>/|.,?~",
        "xyzi01(){};=_./",
    ];
    let alphabet = alphabets[random.random_range(0..alphabets.len())].as_bytes();
    let word = |random: &mut StdRng| -> String {
        (0..random.random_range(2..9))
            .map(|_| char::from(alphabet[random.random_range(0..alphabet.len())]))
            .collect()
    };
    (0..random.random_range(1..7)).map(|_| word(random)).collect::<Vec<_>>().join(" ")
}

fn invented_name(random: &mut StdRng) -> String {
    let mut letter = |of: &[u8]| char::from(of[random.random_range(0..of.len())]);
    (0..5).map(|at| letter(if at % 2 == 0 { b"bcdfgklmnprstvxz" } else { b"aeioumrs" })).collect()
}

/// Words with their spaces, or characters where the script has no spaces.
fn units(text: &str) -> Vec<&str> {
    text.split_inclusive(|letter: char| letter == ' ' || letter >= '\u{3000}').collect()
}
