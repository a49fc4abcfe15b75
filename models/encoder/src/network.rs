use std::sync::Arc;

use bincode::{Decode, Encode};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use reqlens_runtime::kernels::{add_scaled, mean_rows};

use crate::layer::{Dropout, spread_means};
use crate::{Embeddings, Gradients, Layer, Linear};

const SENTENCES_PER_BATCH: usize = 16;

#[derive(Clone)]
pub struct Encoder {
    pub embeddings: Arc<Embeddings>,
    pub network: Network,
}

/// The layers and the head.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Network {
    pub layers: Vec<Layer>,
    /// Reads the sentence's features. A pretrained encoder has none.
    pub head: Linear,
}

/// What the encoder makes of one sentence.
#[derive(Clone, Copy)]
pub struct Outputs<'a> {
    pub logits: &'a [f32],
    /// The mean row of the last layer.
    pub features: &'a [f32],
    /// A row for each token, as it enters the last layer.
    pub tokens: &'a [f32],
}

impl Encoder {
    /// Puts on a new head with this many outputs.
    pub fn with_head(mut self, outputs: usize, seed: u64) -> Self {
        let mut random = StdRng::seed_from_u64(seed);
        let weight = |_, _| random.random_range(-0.02..0.02);
        self.network.head = Linear::from_fn(self.embeddings.hidden(), vec![0.0; outputs], weight);
        self
    }

    /// Calls `read` on each sentence's outputs, on all cores. A sentence is its token ids, framing included.
    pub fn infer<T: Send>(
        &self,
        sentences: &[impl AsRef<[u32]> + Sync],
        read: impl Fn(Outputs) -> T + Sync,
    ) -> Vec<T> {
        let batches = sentences.par_chunks(SENTENCES_PER_BATCH);
        let batches = batches.flat_map_iter(|batch| {
            let batch: Vec<&[u32]> = batch.iter().map(AsRef::as_ref).collect();
            let lengths: Vec<usize> = batch.iter().map(|sentence| sentence.len()).collect();
            let (mut tokens, mut last) = (Vec::new(), self.embeddings.forward(&batch));
            for layer in &self.network.layers {
                tokens = last;
                last = layer.forward(&tokens, &lengths, Dropout::default()).0;
            }
            let features = self.features(last, &lengths);
            let logits = self.network.head.forward(&features);
            self.split(&logits, &features, &tokens, &lengths).map(&read).collect::<Vec<T>>()
        });
        batches.collect()
    }

    /// Adds the gradient of the batch's summed loss to `gradient`, and returns that loss with the
    /// gradient of the embeddings' output.
    pub(crate) fn accumulate(
        &self,
        batch: &[&[u32]],
        mut dropout: Dropout,
        loss: impl Fn(usize, Outputs, Gradients) -> f32,
        gradient: &mut Network,
    ) -> (f32, Vec<f32>) {
        let Network { layers, head } = &self.network;
        let hidden = self.embeddings.hidden();
        let lengths: Vec<usize> = batch.iter().map(|sentence| sentence.len()).collect();
        let (mut steps, mut states) = (Vec::new(), self.embeddings.forward(batch));
        for layer in layers {
            dropout = dropout.next().next();
            let (output, trace) = layer.forward(&states, &lengths, dropout);
            steps.push((std::mem::replace(&mut states, output), trace));
        }
        let features = self.features(states, &lengths);
        let logits = head.forward(&features);
        let tokens = &steps[layers.len() - 1].0;

        let [mut to_logits, mut errors, mut to_tokens] =
            [&logits, &features, tokens].map(|like| vec![0.0; like.len()]);
        let (mut total, mut first_token) = (0.0, 0);
        for (row, outputs) in self.split(&logits, &features, tokens, &lengths).enumerate() {
            let gradients = Gradients {
                logits: &mut to_logits[row * head.outputs()..][..head.outputs()],
                features: &mut errors[row * hidden..][..hidden],
                tokens: &mut to_tokens[first_token..][..outputs.tokens.len()],
            };
            total += loss(row, outputs, gradients);
            first_token += outputs.tokens.len();
        }

        head.backward(&features, &to_logits, &mut gradient.head, &mut errors);
        if !self.is_pooled() {
            errors = spread_means(&errors, &lengths);
        }
        for (depth, (input, trace)) in steps.into_iter().enumerate().rev() {
            errors = layers[depth].backward(&input, &lengths, trace, errors, &mut gradient.layers[depth]);
            if depth + 1 == layers.len() {
                add_scaled(&mut errors, &to_tokens, 1.0);
            }
        }
        (total, errors)
    }

    fn is_pooled(&self) -> bool {
        self.network.layers.last().is_some_and(|layer| layer.pooled)
    }

    fn features(&self, last: Vec<f32>, lengths: &[usize]) -> Vec<f32> {
        if self.is_pooled() { last } else { mean_rows(&last, self.embeddings.hidden(), lengths) }
    }

    fn split<'a>(
        &self,
        logits: &'a [f32],
        features: &'a [f32],
        mut tokens: &'a [f32],
        lengths: &[usize],
    ) -> impl Iterator<Item = Outputs<'a>> {
        let (hidden, outputs) = (self.embeddings.hidden(), self.network.head.outputs());
        lengths.iter().enumerate().map(move |(row, length)| Outputs {
            logits: &logits[row * outputs..][..outputs],
            features: &features[row * hidden..][..hidden],
            tokens: tokens.split_off(..length * hidden).expect("a row for each token"),
        })
    }
}

impl Network {
    pub(crate) fn parameters(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        self.layers
            .iter_mut()
            .flat_map(Layer::parameters)
            .chain([&mut self.head.weights, &mut self.head.bias])
    }

    pub(crate) fn zeros(&self) -> Self {
        let mut zeros = self.clone();
        zeros.parameters().for_each(|values| values.fill(0.0));
        zeros
    }
}
