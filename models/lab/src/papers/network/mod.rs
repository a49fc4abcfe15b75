//! Networks over word embeddings, trained with Adam.

pub mod convolutional;
pub mod recurrent;
mod sequence;
pub mod shallow;
mod weights;

use anyhow::{Result, bail};
use candle_core::{Device, Tensor};
use candle_nn::ops::log_softmax;
use candle_nn::{AdamW, Optimizer, ParamsAdamW};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use sequence::Words;
pub use weights::{Pass, Saved, Weights};

use super::classifier::linear::probabilities;
use super::pipeline::{Part, Role};
use super::representation::{Standardiser, WordVectors, documents, word_vectors};
use super::task::{Example, Task, Training};
use super::words::Vocabulary;

pub type Architecture = fn(&mut Pass, &Words) -> candle_core::Result<Tensor>;

/// This many batches' rows are sorted by length together, which saves most of the padding.
const BATCHES_SORTED_TOGETHER: usize = 6;

#[derive(Serialize, Deserialize)]
pub struct Network {
    /// As a pipeline names it.
    part: String,
    vocabulary: Vocabulary,
    embedding_size: usize,
    weights: Saved,
}

impl Network {
    pub fn fit(part: &Part, vectors: Option<&Part>, training: Training) -> Result<Self> {
        let Training { task, rows, seed, .. } = training;
        let vocabulary = Vocabulary::of(&documents(rows));
        let mut network = Self {
            part: part.to_string(),
            vocabulary,
            embedding_size: part.whole("width"),
            weights: Saved::new(),
        };
        if let Some(vectors) = vectors {
            network.start_from(&*word_vectors(vectors, training)?);
        }
        let (sentences, weights) =
            (network.sentences(part, rows), Weights::new(network.weights.clone(), seed));
        // The first pass makes the weights.
        network.logits(part, task, &mut Pass::new(&weights, None), sentences[..1].to_vec())?;
        let settings = ParamsAdamW { lr: part.real("rate").into(), weight_decay: 0.0, ..Default::default() };
        let (mut optimiser, mut random) =
            (AdamW::new(weights.variables(), settings)?, StdRng::seed_from_u64(seed));
        for _ in 0..part.whole("epochs") {
            for batch in batches(&sentences, part.whole("batch"), &mut random) {
                let ids = batch.iter().map(|&row| sentences[row].clone()).collect();
                let mut pass = Pass::new(&weights, Some((part.real("dropout"), &mut random)));
                let logits = network.logits(part, task, &mut pass, ids)?;
                optimiser.backward_step(&loss(&logits, task, batch.iter().map(|&row| rows[row].labels))?)?;
            }
        }
        network.weights = weights.save()?;
        Ok(network)
    }

    pub fn scores(&self, rows: &[Example], task: &Task) -> Result<Vec<Vec<f32>>> {
        let (part, weights) = (self.part.parse::<Part>()?, Weights::new(self.weights.clone(), 0));
        let mut scores = Vec::new();
        for batch in self.sentences(&part, rows).chunks(part.whole("batch")) {
            let logits = self.logits(&part, task, &mut Pass::new(&weights, None), batch.to_vec())?;
            scores.extend(logits.to_vec2()?.into_iter().map(|logits| probabilities(task, logits)));
        }
        Ok(scores)
    }

    /// Fills the embeddings with these vectors, at the scale of those that start at random.
    fn start_from(&mut self, vectors: &WordVectors) {
        let known =
            self.vocabulary.terms().into_iter().chain([""]).map(|word| vectors.mean(&[word.to_owned()]));
        let known = Vec::from_iter(known);
        let scaled = Standardiser::fit(&known).dense(&known, Words::EMBEDDING_SPREAD as f32);
        self.embedding_size = vectors.size;
        self.weights.insert(Words::EMBEDDING.to_owned(), scaled.concat());
    }

    /// Known words only. The id after the vocabulary's last stands for a sentence with none.
    fn sentences(&self, part: &Part, rows: &[Example]) -> Vec<Vec<u32>> {
        let (longest, nothing) = (part.whole("length"), self.vocabulary.len() as u32);
        let ids = rows.iter().map(|row| self.vocabulary.ids(&row.words()));
        ids.map(|ids| if ids.is_empty() { vec![nothing] } else { ids.into_iter().take(longest).collect() })
            .collect()
    }

    fn logits(&self, part: &Part, task: &Task, pass: &mut Pass, ids: Vec<Vec<u32>>) -> Result<Tensor> {
        let Role::Network(architecture) = part.role() else { bail!("`{part}` is no network") };
        let (vocabulary, width) = (self.vocabulary.len() + 1, part.whole("width"));
        let features =
            architecture(pass, &Words { ids, vocabulary, embedding_size: self.embedding_size, width })?;
        let features = pass.dropout(&features)?;
        Ok(pass.dense(&features, task.names.len())?)
    }
}

fn batches(sentences: &[Vec<u32>], size: usize, random: &mut StdRng) -> Vec<Vec<usize>> {
    let mut order = Vec::from_iter(0..sentences.len());
    order.shuffle(random);
    order
        .chunks_mut(size * BATCHES_SORTED_TOGETHER)
        .for_each(|rows| rows.sort_by_key(|&row| sentences[row].len()));
    let mut batches = Vec::from_iter(order.chunks(size).map(<[usize]>::to_vec));
    batches.shuffle(random);
    batches
}

fn loss<'a>(
    logits: &Tensor,
    task: &Task,
    labels: impl Iterator<Item = &'a [usize]>,
) -> candle_core::Result<Tensor> {
    let flags =
        labels.flat_map(|labels| (0..task.names.len()).map(|label| f32::from(labels.contains(&label))));
    let targets = Tensor::from_vec(flags.collect(), logits.shape(), &Device::Cpu)?;
    let losses = if task.single {
        (log_softmax(logits, 1)? * targets)?.neg()?
    } else {
        // candle's own binary cross-entropy overflows once a logit is sure.
        ((logits.relu()? - (logits * targets)?)? + (logits.abs()?.neg()?.exp()? + 1.0)?.log()?)?
    };
    losses.sum(1)?.mean_all()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::papers::pipeline::CATALOGUE;

    #[test]
    fn padding_changes_no_architecture_s_result() {
        for entry in CATALOGUE {
            let Role::Network(architecture) = entry.role else { continue };
            let weights = Weights::new(Saved::new(), 1);
            let first_row = |ids| {
                let words = Words { ids, vocabulary: 9, embedding_size: 6, width: 4 };
                architecture(&mut Pass::new(&weights, None), &words)
                    .unwrap()
                    .to_vec2::<f32>()
                    .unwrap()
                    .remove(0)
            };
            let (alone, padded) =
                (first_row(vec![vec![3, 1, 4]]), first_row(vec![vec![3, 1, 4], vec![5; 11]]));
            assert!(alone.iter().zip(&padded).all(|(a, b)| (a - b).abs() < 1e-5), "{}", entry.name);
        }
    }
}
