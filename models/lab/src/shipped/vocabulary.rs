//! The teacher's vocabulary, pruned to what the seven languages need.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rayon::prelude::*;
use reqlens_encoder::Embeddings;
use reqlens_runtime::tokenizer::{END, START, Tokenizer, UNKNOWN, WINDOW, WORD_START};
use rustc_hash::FxHashSet;
use serde::Deserialize;

#[derive(Clone)]
struct Piece {
    text: String,
    score: f32,
    /// Its token in the teacher's own vocabulary.
    original: u32,
}

pub struct Vocabulary {
    pieces: Vec<Piece>,
    pub trie: Vec<u8>,
    pub scores: Vec<f32>,
}

impl Vocabulary {
    /// Keeps the pieces that `texts` use, and fills up to `size` with the commonest that are spelt like them.
    pub fn pruned(tokenizer_file: &Path, texts: &[&str], size: usize) -> Result<Self> {
        let whole = Self::new(lower_case_pieces(tokenizer_file)?)?;
        let tokenizer = whole.tokenizer();
        let used: FxHashSet<u32> =
            texts.iter().flat_map(|text| tokenizer.tokens(text)).chain([START, END, UNKNOWN]).collect();
        let spellings: FxHashSet<Vec<char>> =
            used.iter().flat_map(|&token| spelling(&whole.pieces[token as usize].text)).collect();

        let mut kept = Vec::new();
        let mut spare = Vec::new();
        for (token, piece) in whole.pieces.iter().enumerate() {
            let is_common_sign = piece.text.chars().count() == 1 && piece.text.as_str() < "\u{250}";
            if used.contains(&(token as u32)) || is_common_sign {
                kept.push(piece.clone());
            } else if spelling(&piece.text).iter().all(|run| spellings.contains(run))
                || is_one_han(&piece.text)
            {
                spare.push(piece.clone());
            }
        }
        spare.sort_by(|a, b| b.score.total_cmp(&a.score));
        spare.truncate(size.saturating_sub(kept.len()));
        Self::new([kept, spare].concat())
    }

    fn new(pieces: Vec<Piece>) -> Result<Self> {
        // The framing tokens stay out of the trie, so that no text can spell them.
        let mut keys: Vec<(&str, u32)> =
            pieces.iter().map(|piece| piece.text.as_str()).zip(0..).skip(UNKNOWN as usize + 1).collect();
        keys.sort_unstable();
        let trie = yada::builder::DoubleArrayBuilder::build(&keys).map_err(|error| anyhow!("{error:?}"))?;
        Ok(Self { trie, scores: pieces.iter().map(|piece| piece.score).collect(), pieces })
    }

    pub fn tokenizer(&self) -> Tokenizer<'_> {
        Tokenizer::new(&self.trie, &self.scores).expect("the trie was just built")
    }

    /// The first window of each text.
    pub fn tokenise(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Vec<u32>> {
        let tokenizer = self.tokenizer();
        texts.par_iter().map(|text| tokenizer.windows(text.as_ref()).swap_remove(0)).collect()
    }

    pub fn embeddings(&self, teacher: &Embeddings) -> Embeddings {
        Embeddings {
            words: self.pieces.iter().flat_map(|piece| teacher.word(piece.original)).copied().collect(),
            positions: teacher.positions[..WINDOW * teacher.hidden()].to_vec(),
            norm: teacher.norm.clone(),
        }
    }
}

fn lower_case_pieces(tokenizer_file: &Path) -> Result<Vec<Piece>> {
    #[derive(Deserialize)]
    struct File {
        model: Unigram,
    }
    #[derive(Deserialize)]
    struct Unigram {
        vocab: Vec<(String, f32)>,
    }
    let file: File = serde_json::from_slice(&std::fs::read(tokenizer_file)?)
        .context("the teacher needs a unigram tokenizer")?;
    let pieces: Vec<Piece> = file
        .model
        .vocab
        .into_iter()
        .zip(0..)
        .map(|((text, score), original)| Piece { text, score, original })
        .collect();
    let framing = ["<s>", "</s>", "<unk>"].map(|name| {
        pieces.iter().find(|piece| piece.text == name).context("the teacher lacks a framing token")
    });
    let is_text = |piece: &&Piece| {
        !(piece.text.starts_with('<') && piece.text.ends_with('>')) && piece.text.to_lowercase() == piece.text
    };
    framing.into_iter().chain(pieces.iter().filter(is_text).map(Ok)).map(|piece| piece.cloned()).collect()
}

/// Runs of three letters, or single ideographs.
fn spelling(piece: &str) -> Vec<Vec<char>> {
    let letters: Vec<char> = piece.chars().filter(|&letter| letter != WORD_START).collect();
    let run = if letters.iter().copied().any(is_han) { 1 } else { letters.len().clamp(1, 3) };
    letters.windows(run).map(<[char]>::to_vec).collect()
}

fn is_one_han(piece: &str) -> bool {
    piece.chars().count() == 1 && piece.chars().all(is_han)
}

fn is_han(letter: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&letter)
}
