use crate::{Array, Norm};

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
