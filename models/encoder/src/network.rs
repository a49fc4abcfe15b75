use std::sync::Arc;

use bincode::{Decode, Encode};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use rayon::prelude::*;
use reqlens_runtime::kernels::pair_up;

use crate::dropout::Dropout;
use crate::pass::{Pass, Step};
use crate::{Array, Embeddings, Gradients, Layer, Linear, Outputs};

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
            let pass = self.forward(&batch, Dropout::default(), false);
            pass.to_host().sentences().map(&read).collect::<Vec<T>>()
        });
        batches.collect()
    }

    /// Adds the gradient of the batch's summed loss to `gradient`, and returns that loss with the
    /// gradient of the embeddings' output.
    pub(crate) fn accumulate(
        &self,
        batch: &[&[u32]],
        dropout: Dropout,
        loss: impl Fn(usize, Outputs, Gradients) -> f32,
        gradient: &mut Network<A>,
    ) -> (f32, Vec<f32>) {
        let Network { layers, head } = &self.network;
        let pass = self.forward(batch, dropout, true);
        let outputs = pass.to_host();
        let mut slopes =
            [&outputs.logits, &outputs.features, &outputs.tokens].map(|like| vec![0.0; like.len()]);
        let [mut logits, mut features, mut tokens] = slopes.each_mut().map(Vec::as_mut_slice);
        let mut total = 0.0;
        for (row, outputs) in outputs.sentences().enumerate() {
            let gradients = Gradients {
                logits: logits.split_off_mut(..outputs.logits.len()).expect("as long as the outputs"),
                features: features.split_off_mut(..outputs.features.len()).expect("as long as the outputs"),
                tokens: tokens.split_off_mut(..outputs.tokens.len()).expect("as long as the outputs"),
            };
            total += loss(row, outputs, gradients);
        }

        let [to_logits, mut errors, to_tokens] = slopes.map(A::from_host);
        head.backward(&pass.features, &to_logits, &mut gradient.head, &mut errors);
        if !layers[layers.len() - 1].pooled {
            errors = errors.spread_means(&outputs.lengths);
        }
        for (depth, Step { input, lengths, pairs, trace }) in pass.steps.into_iter().enumerate().rev() {
            errors = layers[depth].backward(&input, &lengths, trace, errors, &mut gradient.layers[depth]);
            if depth + 1 == layers.len() {
                errors.add(&to_tokens);
            }
            if let Some(pairs) = pairs {
                errors = errors.spread_means(&pairs);
            }
        }
        (total, errors.to_host())
    }

    fn forward(&self, batch: &[&[u32]], mut dropout: Dropout, keep_every_step: bool) -> Pass<A> {
        let Network { layers, head } = &self.network;
        let mut lengths: Vec<usize> = batch.iter().map(|sentence| sentence.len()).collect();
        let (mut steps, mut states) = (Vec::new(), A::from_host(self.embeddings.forward(batch)));
        for layer in layers {
            if !keep_every_step {
                steps.clear();
            }
            let pairs = layer.paired.then(|| pair_up(&mut lengths));
            if let Some(pairs) = &pairs {
                states = states.mean_rows(pairs);
            }
            dropout = dropout.next().next();
            let (output, trace) = layer.forward(&states, &lengths, dropout);
            steps.push(Step {
                input: std::mem::replace(&mut states, output),
                lengths: lengths.clone(),
                pairs,
                trace,
            });
        }
        let features = if layers[layers.len() - 1].pooled { states } else { states.mean_rows(&lengths) };
        Pass { steps, logits: head.forward(&features), features }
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
