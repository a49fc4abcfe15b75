use std::sync::Arc;

use bincode::{Decode, Encode};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use crate::array::{AdamStep, Array};
use crate::dropout::Dropout;
use crate::word_training::WordTrainer;
use crate::{Encoder, Network, Outputs};

/// A batch is split this many ways whatever the machine, so that results do not depend on its cores.
const SHARDS: usize = 2;
const WARM_UP_SHARE: f32 = 0.06;
const WEIGHT_DECAY: f32 = 0.01;
/// The head starts from nothing and has far to go, while the layers need only a nudge.
const HEAD_RATE_FACTOR: f32 = 20.0;
const BETAS: [f32; 2] = [0.9, 0.99];

/// Where a loss writes its gradient for each of one sentence's [`Outputs`]. All start at zero.
pub struct Gradients<'a> {
    pub logits: &'a mut [f32],
    pub features: &'a mut [f32],
    pub tokens: &'a mut [f32],
}

#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Schedule {
    pub epochs: usize,
    pub batch: usize,
    /// The peak of a linear rise and fall.
    pub learning_rate: f32,
    pub dropout: f32,
    pub seed: u64,
}

/// AdamW. Stored beside the network, it resumes a run exactly.
#[derive(Encode, Decode)]
pub struct Trainer<A = Vec<f32>> {
    schedule: Schedule,
    rows: usize,
    step: usize,
    momentum: Network<A>,
    variance: Network<A>,
    words: Option<WordTrainer>,
}

impl<A: Array> Trainer<A> {
    pub fn new(encoder: &Encoder<A>, rows: usize, schedule: Schedule) -> Self {
        Self {
            schedule,
            rows,
            step: 0,
            momentum: encoder.network.zeros(),
            variance: encoder.network.zeros(),
            words: None,
        }
    }

    /// Trains the word embeddings too, which otherwise stay as they are.
    pub fn with_words(self, learning_rate: f32) -> Self {
        Self { words: Some(WordTrainer::new(learning_rate)), ..self }
    }

    pub fn steps_done(&self) -> usize {
        self.step
    }

    pub fn steps(&self) -> usize {
        self.schedule.epochs * self.rows.div_ceil(self.schedule.batch)
    }

    /// Takes up to `steps` more steps, and returns their mean loss.
    ///
    /// `loss` gets a sentence's index and outputs, writes its gradients and returns its value.
    pub fn train(
        &mut self,
        encoder: &mut Encoder<A>,
        sentences: &[impl AsRef<[u32]> + Sync],
        steps: usize,
        loss: impl Fn(usize, Outputs, Gradients) -> f32 + Sync,
    ) -> f32 {
        let Schedule { batch, dropout, seed, .. } = self.schedule;
        let steps_per_epoch = self.rows.div_ceil(batch);
        let (mut order, mut total, mut seen) = (Vec::new(), 0.0, 0);
        for step in self.step..self.steps().min(self.step.saturating_add(steps)) {
            if order.is_empty() || step.is_multiple_of(steps_per_epoch) {
                order = (0..self.rows).collect();
                order.shuffle(&mut StdRng::seed_from_u64(seed ^ ((step / steps_per_epoch) as u64) << 32));
            }
            let mut rows: Vec<usize> =
                order[step % steps_per_epoch * batch..].iter().take(batch).copied().collect();
            // Dealt out by length, the shards take about as long as each other.
            rows.sort_by_key(|&row| sentences[row].as_ref().len());
            let shards = (0..SHARDS.min(rows.len())).into_par_iter().map(|shard| {
                let mut gradient = encoder.network.zeros();
                let rows: Vec<usize> = rows.iter().skip(shard).step_by(SHARDS).copied().collect();
                let batch: Vec<&[u32]> = rows.iter().map(|&row| sentences[row].as_ref()).collect();
                let dropout =
                    Dropout { rate: dropout, seed: (seed as u32) << 24 ^ (step * SHARDS + shard) as u32 };
                let (loss, mut errors) = encoder.accumulate(
                    &batch,
                    dropout,
                    |at, outputs, to| loss(rows[at], outputs, to),
                    &mut gradient,
                );
                if self.words.is_some() {
                    encoder.embeddings.backward(&batch, &mut errors);
                }
                (loss, (gradient, (batch.concat(), errors)))
            });
            let (losses, (gradients, word_errors)): (Vec<f32>, (Vec<_>, Vec<_>)) = shards.unzip();
            total += losses.iter().sum::<f32>();
            let pace = self.pace();
            if let Some(words) = &mut self.words {
                words.update(Arc::make_mut(&mut encoder.embeddings), &word_errors, pace);
            }
            seen += rows.len();
            self.update(&mut encoder.network, gradients, rows.len());
        }
        total / seen.max(1) as f32
    }

    /// The share of the peak learning rate at this step.
    fn pace(&self) -> f32 {
        let progress = (self.step as f32 + 0.5) / self.steps() as f32;
        (progress / WARM_UP_SHARE).min((1.0 - progress) / (1.0 - WARM_UP_SHARE))
    }

    /// Applies the mean gradient, clipped to unit length.
    fn update(&mut self, network: &mut Network<A>, mut gradients: Vec<Network<A>>, rows: usize) {
        let (gradient, others) = gradients.split_first_mut().expect("there is a shard");
        for other in others {
            let pairs: Vec<_> = gradient.parameters().zip(other.parameters()).collect();
            pairs.into_par_iter().with_min_len(A::ARRAYS_PER_TASK).for_each(|(sum, part)| sum.add(part));
        }
        let length = A::squared_length(gradient.parameters().map(|values| &*values)).sqrt();
        let rate = self.schedule.learning_rate * self.pace();
        self.step += 1;
        let step = AdamStep {
            gradient_scale: 1.0 / length.max(rows as f32),
            rate,
            weight_decay: WEIGHT_DECAY,
            betas: BETAS,
            corrections: BETAS.map(|beta| 1.0 / (1.0 - beta.powi(self.step as i32))),
        };
        let moments = self.momentum.parameters().zip(self.variance.parameters());
        let groups: Vec<_> = network.parameters().zip(gradient.parameters()).zip(moments).collect();
        let head_from = groups.len() - 2;
        groups.into_par_iter().with_min_len(A::ARRAYS_PER_TASK).enumerate().for_each(
            |(group, ((weights, gradient), (momentum, variance)))| {
                let rate = if group < head_from { rate } else { rate * HEAD_RATE_FACTOR };
                weights.descend(gradient, momentum, variance, AdamStep { rate, ..step });
            },
        );
    }
}
