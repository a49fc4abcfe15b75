use std::collections::BTreeMap;

use bincode::{Decode, Encode};
use reqlens_runtime::kernels::add_scaled;
use rten_simd::SimdOp;
use rten_vecmath::SumSquare;

use crate::Embeddings;

/// AdaGrad with one accumulator a word. A step touches only the words of its batch, and a rare word
/// takes longer steps than a common one.
#[derive(Encode, Decode)]
pub(crate) struct WordTrainer {
    learning_rate: f32,
    squared_slopes: Vec<f32>,
}

impl WordTrainer {
    pub fn new(learning_rate: f32) -> Self {
        Self { learning_rate, squared_slopes: Vec::new() }
    }

    /// Each shard has its tokens, and a row of gradient for each.
    pub fn update(&mut self, embeddings: &mut Embeddings, shards: &[(Vec<u32>, Vec<f32>)], pace: f32) {
        let hidden = embeddings.hidden();
        self.squared_slopes.resize(embeddings.words.len() / hidden, f32::EPSILON);
        let mut slopes = BTreeMap::new();
        for (&token, row) in
            shards.iter().flat_map(|(tokens, rows)| tokens.iter().zip(rows.chunks_exact(hidden)))
        {
            add_scaled(slopes.entry(token as usize).or_insert_with(|| vec![0.0; hidden]), row, 1.0);
        }
        for (token, slope) in slopes {
            self.squared_slopes[token] += SumSquare::new(&slope).dispatch() / hidden as f32;
            let step = pace * self.learning_rate / self.squared_slopes[token].sqrt();
            add_scaled(&mut embeddings.words[token * hidden..][..hidden], &slope, -step);
        }
    }
}
