use rayon::prelude::*;

use crate::Norm;
use crate::array::{Array, Matrix};

const WORDS_PER_PRODUCT: usize = 256;

/// The input layer. Training changes at most its words.
#[derive(Clone, Debug)]
pub struct Embeddings {
    /// A row for each token.
    pub words: Vec<f32>,
    /// A row for each position, with the embedding of the first segment added.
    pub positions: Vec<f32>,
    pub norm: Norm,
}

impl Embeddings {
    pub fn hidden(&self) -> usize {
        self.norm.gain.len()
    }

    /// The most tokens that a sentence may have.
    pub fn window(&self) -> usize {
        self.positions.len() / self.hidden()
    }

    pub fn word(&self, token: u32) -> &[f32] {
        &self.words[token as usize * self.hidden()..][..self.hidden()]
    }

    /// For each of `tokens`, the `count` others whose words point most the same way.
    pub fn neighbours(&self, tokens: &[u32], count: usize) -> Vec<Vec<u32>> {
        let (hidden, vocabulary) = (self.hidden(), self.words.len() / self.hidden());
        let mut centred = self.words.mean_rows(&[vocabulary]).repeated(vocabulary);
        centred.iter_mut().zip(&self.words).for_each(|(mean, word)| *mean = word - *mean);
        let even = Norm { gain: vec![1.0; hidden], bias: vec![0.0; hidden], epsilon: f32::MIN_POSITIVE };
        let directions = centred.normalised(&even);
        let nearest = |tokens: &[u32]| {
            let asking = tokens.iter().flat_map(|&token| &directions[token as usize * hidden..][..hidden]);
            let mut likeness = vec![0.0; tokens.len() * vocabulary];
            likeness.add_product(
                Matrix::new(&asking.copied().collect(), hidden),
                Matrix::transposed(&directions, hidden),
            );
            let best = |(row, &token): (&[f32], &u32)| {
                let mut others: Vec<u32> = (0..vocabulary as u32).filter(|&other| other != token).collect();
                let closer = |a: &u32, b: &u32| row[*b as usize].total_cmp(&row[*a as usize]);
                others.select_nth_unstable_by(count, closer).0.to_vec()
            };
            likeness.chunks_exact(vocabulary).zip(tokens).map(best).collect::<Vec<_>>()
        };
        tokens.par_chunks(WORDS_PER_PRODUCT).flat_map_iter(nearest).collect()
    }

    pub(crate) fn forward(&self, sentences: &[&[u32]]) -> Vec<f32> {
        self.sums(sentences).normalised(&self.norm)
    }

    /// Turns the output's gradient into that of each token's word.
    pub(crate) fn backward(&self, sentences: &[&[u32]], errors: &mut Vec<f32>) {
        errors.through_norm(&self.sums(sentences), &self.norm, &mut self.norm.clone());
    }

    fn sums(&self, sentences: &[&[u32]]) -> Vec<f32> {
        let tokens: usize = sentences.iter().map(|sentence| sentence.len()).sum();
        let mut states = Vec::with_capacity(tokens * self.hidden());
        for sentence in sentences {
            assert!(
                (1..=self.window()).contains(&sentence.len()),
                "a sentence has 1 to {} tokens",
                self.window()
            );
            for (&token, position) in sentence.iter().zip(self.positions.chunks_exact(self.hidden())) {
                states.extend(self.word(token).iter().zip(position).map(|(word, position)| word + position));
            }
        }
        states
    }
}
