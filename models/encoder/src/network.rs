use std::sync::Arc;

use bincode::{Decode, Encode};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;

use crate::dropout::Dropout;
use crate::{Array, Embeddings, Gradients, Layer, Linear};

#[derive(Clone)]
pub struct Encoder<A = Vec<f32>> {
    pub embeddings: Arc<Embeddings>,
    pub network: Network<A>,
}

/// The layers and the head.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Network<A = Vec<f32>> {
    pub layers: Vec<Layer<A>>,
    /// Reads the sentence's features. A pretrained encoder has none.
    pub head: Linear<A>,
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
}

impl<A: Array> Encoder<A> {
    /// A copy whose layers are in another kind of array, and so perhaps on another device.
    pub fn moved<B: Array>(&self) -> Encoder<B> {
        let network = self.network.map(|values| B::from_host(values.to_host()));
        Encoder { embeddings: self.embeddings.clone(), network }
    }

    /// Calls `read` on each sentence's outputs, on all cores. A sentence is its token ids, framing included.
    pub fn infer<T: Send>(
        &self,
        sentences: &[impl AsRef<[u32]> + Sync],
        read: impl Fn(Outputs) -> T + Sync,
    ) -> Vec<T> {
        let batches = sentences.par_chunks(A::SENTENCES_PER_BATCH);
        let batches = batches.flat_map_iter(|batch| {
            let batch: Vec<&[u32]> = batch.iter().map(AsRef::as_ref).collect();
            let lengths: Vec<usize> = batch.iter().map(|sentence| sentence.len()).collect();
            let run = |states: &A, layer: &Layer<A>| layer.forward(states, &lengths, Dropout::default()).0;
            let (last, others) = self.network.layers.split_last().expect("there is a layer");
            let words = A::from_host(self.embeddings.forward(&batch));
            let tokens = others.iter().fold(words, |states, layer| run(&states, layer));
            let features = self.features(run(&tokens, last), &lengths);
            let logits = self.network.head.forward(&features);
            let [logits, features, tokens] = [&logits, &features, &tokens].map(A::to_host);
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
        gradient: &mut Network<A>,
    ) -> (f32, Vec<f32>) {
        let Network { layers, head } = &self.network;
        let hidden = self.embeddings.hidden();
        let lengths: Vec<usize> = batch.iter().map(|sentence| sentence.len()).collect();
        let (mut steps, mut states) = (Vec::new(), A::from_host(self.embeddings.forward(batch)));
        for layer in layers {
            dropout = dropout.next().next();
            let (output, trace) = layer.forward(&states, &lengths, dropout);
            steps.push((std::mem::replace(&mut states, output), trace));
        }
        let features = self.features(states, &lengths);
        let logits = head.forward(&features);

        let outputs = [&logits, &features, &steps[layers.len() - 1].0].map(A::to_host);
        let [mut to_logits, mut errors, mut to_tokens] = outputs.each_ref().map(|like| vec![0.0; like.len()]);
        let (mut total, mut first_token) = (0.0, 0);
        for (row, outputs) in self.split(&outputs[0], &outputs[1], &outputs[2], &lengths).enumerate() {
            let gradients = Gradients {
                logits: &mut to_logits[row * head.outputs()..][..head.outputs()],
                features: &mut errors[row * hidden..][..hidden],
                tokens: &mut to_tokens[first_token..][..outputs.tokens.len()],
            };
            total += loss(row, outputs, gradients);
            first_token += outputs.tokens.len();
        }

        let [to_logits, mut errors, to_tokens] = [to_logits, errors, to_tokens].map(A::from_host);
        head.backward(&features, &to_logits, &mut gradient.head, &mut errors);
        if !self.is_pooled() {
            errors = errors.spread_means(&lengths);
        }
        for (depth, (input, trace)) in steps.into_iter().enumerate().rev() {
            errors = layers[depth].backward(&input, &lengths, trace, errors, &mut gradient.layers[depth]);
            if depth + 1 == layers.len() {
                errors.add(&to_tokens);
            }
        }
        (total, errors.to_host())
    }

    fn is_pooled(&self) -> bool {
        self.network.layers.last().is_some_and(|layer| layer.pooled)
    }

    fn features(&self, last: A, lengths: &[usize]) -> A {
        if self.is_pooled() { last } else { last.mean_rows(lengths) }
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

impl<A: Array> Network<A> {
    pub(crate) fn parameters(&mut self) -> impl Iterator<Item = &mut A> {
        self.layers
            .iter_mut()
            .flat_map(Layer::parameters)
            .chain([&mut self.head.weights, &mut self.head.bias])
    }

    pub(crate) fn zeros(&self) -> Self {
        self.map(|values| A::zeros(values.size()))
    }

    fn map<B>(&self, convert: impl Fn(&A) -> B + Copy) -> Network<B> {
        Network {
            layers: self.layers.iter().map(|layer| layer.map(convert)).collect(),
            head: self.head.map(convert),
        }
    }
}
