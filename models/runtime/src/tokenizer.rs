//! A unigram tokenizer whose vocabulary is a ready-made trie, so that nothing is built at start.

use unicode_normalization::UnicodeNormalization;
use yada::DoubleArray;

pub const START: u32 = 0;
pub const END: u32 = 1;
pub const UNKNOWN: u32 = 2;
/// The most tokens that the encoder reads at once, with the two that frame them.
pub const WINDOW: usize = 128;
/// Stands for a space in the vocabulary.
pub const WORD_START: char = '▁';

/// Lower than the log probability of any piece.
const UNKNOWN_SCORE: f32 = -30.0;

pub struct Tokenizer<'a> {
    trie: DoubleArray<&'a [u8]>,
    scores: &'a [f32],
}

impl<'a> Tokenizer<'a> {
    /// `trie` maps each piece to its index in `scores`. Gives `None` if it is damaged.
    pub fn new(trie: &'a [u8], scores: &'a [f32]) -> Option<Self> {
        Some(Self { trie: DoubleArray::new(trie).ok()?, scores })
    }

    /// The text's tokens, framed, in as many windows of even length as they need.
    pub fn windows(&self, text: &str) -> Vec<Vec<u32>> {
        let tokens = self.tokens(text);
        let frame = |inner: &[u32]| [&[START], inner, &[END]].concat();
        if tokens.is_empty() {
            return vec![frame(&[])];
        }
        tokens.chunks(tokens.len().div_ceil(tokens.len().div_ceil(WINDOW - 2))).map(frame).collect()
    }

    /// The most probable pieces of the folded text.
    pub fn tokens(&self, text: &str) -> Vec<u32> {
        #[derive(Clone, Copy)]
        struct Path {
            score: f32,
            from: usize,
            token: u32,
        }
        let text = fold(text);
        let mut best = vec![Path { score: f32::NEG_INFINITY, from: 0, token: UNKNOWN }; text.len() + 1];
        for (from, letter) in text.char_indices() {
            // No piece crosses a word start, so scores restart there and keep their precision.
            let so_far = if letter == WORD_START { 0.0 } else { best[from].score };
            let known = self.trie.common_prefix_search(&text.as_bytes()[from..]);
            let known =
                known.filter_map(|(token, length)| Some((token, length, *self.scores.get(token as usize)?)));
            for (token, length, score) in known.chain([(UNKNOWN, letter.len_utf8(), UNKNOWN_SCORE)]) {
                if so_far + score > best[from + length].score {
                    best[from + length] = Path { score: so_far + score, from, token };
                }
            }
        }
        let mut tokens = Vec::new();
        let mut end = text.len();
        while end > 0 {
            tokens.push(best[end].token);
            end = best[end].from;
        }
        tokens.reverse();
        tokens.dedup_by(|next, previous| *next == UNKNOWN && *previous == UNKNOWN);
        tokens
    }
}

/// Removes what must not change a class: letter case, spacing, compatibility forms and the final stop.
fn fold(text: &str) -> String {
    let composed: String = if text.is_ascii() { text.to_owned() } else { text.nfkc().collect() };
    let text = composed.trim_end_matches(|c: char| c.is_whitespace() || matches!(c, '.' | '。' | ';' | ','));
    let turkish = !text.is_ascii() && text.contains(['ı', 'İ', 'ş', 'Ş', 'ğ', 'Ğ']);
    let mut folded = String::with_capacity(text.len() * 3 / 2);
    for word in text.split_whitespace() {
        folded.push(WORD_START);
        for letter in word.chars() {
            match letter {
                'I' if turkish => folded.push('ı'),
                'İ' => folded.push('i'),
                '’' => folded.push('\''),
                // Soft hyphens, zero-width marks, and the dot that lower-casing `İ` elsewhere leaves behind.
                '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{feff}' | '\u{307}' => {}
                _ if letter.is_ascii() => folded.push(letter.to_ascii_lowercase()),
                _ => folded.extend(letter.to_lowercase()),
            }
        }
    }
    folded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folding_keeps_turkish_letters_apart() {
        assert_eq!(fold("KULLANICI GİRİŞ YAPAR."), fold("Kullanıcı  giriş yapar"));
        assert_eq!(fold("IT IS ＯＮ。"), "▁it▁is▁on");
    }

    #[test]
    fn picks_the_most_probable_pieces_and_loses_no_text() {
        let pieces = [("a", 3), ("b", 4), ("▁", 5), ("▁ab", 6)];
        let trie = yada::builder::DoubleArrayBuilder::build(&pieces).unwrap();
        let tokenizer = Tokenizer::new(&trie, &[0.0, 0.0, 0.0, -2.0, -2.0, -2.0, -5.0]).unwrap();
        assert_eq!(tokenizer.tokens("Ab ba жж"), [6, 5, 4, 3, 5, UNKNOWN]);
        let windows = tokenizer.windows(&"ab ".repeat(300));
        assert_eq!(windows.iter().map(Vec::len).collect::<Vec<_>>(), [102, 102, 102]);
    }
}
