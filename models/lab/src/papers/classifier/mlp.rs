//! The two perceptrons of Cruciani et al.: SGD, a loss weighted by class, and early stopping.

use anyhow::Result;
use candle_core::{Device, Tensor};
use candle_nn::ops::{log_softmax, softmax};
use candle_nn::{Optimizer, SGD};
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use super::{Classifier, Problem};
use crate::papers::matrix::Matrix;
use crate::papers::network::{Pass, Saved, Weights};
use crate::papers::pipeline::Part;
use crate::papers::sampling::hold_out;
use crate::papers::scores::best;

const VALIDATION_SHARE: f64 = 0.1;
const ROWS_AT_ONCE: usize = 256;

#[derive(Serialize, Deserialize)]
pub struct Mlp {
    /// The hidden layers' and then the number of classes.
    widths: Vec<usize>,
    weights: Saved,
}

/// About 100,000 weights on BERT's vectors.
pub fn small(part: &Part, problem: Problem) -> Result<Classifier> {
    fit(part, problem, vec![128, 32, problem.classes])
}

/// About two million weights on BERT's vectors.
pub fn large(part: &Part, problem: Problem) -> Result<Classifier> {
    fit(part, problem, vec![1024, 1024, 128, problem.classes])
}

fn fit(part: &Part, problem: Problem, widths: Vec<usize>) -> Result<Classifier> {
    let (Problem { x, y, classes, seed }, mut random) = (problem, problem.random());
    let (mut rows, validation) = hold_out(y, VALIDATION_SHARE, seed);
    let (sizes, weights) = (problem.class_sizes(), Weights::new(Saved::new(), seed));
    logits(&weights, &widths, x, &rows[..1])?;
    let mut optimiser = SGD::new(weights.variables(), part.real("rate").into())?;
    let (mut kept, mut most_right, mut best_epoch) = (Saved::new(), 0, 0);
    for epoch in 0..part.whole("epochs") {
        rows.shuffle(&mut random);
        for batch in rows.chunks(part.whole("batch")) {
            // Each class weighs the same, and each batch weighs 1.
            let total: f32 = batch.iter().map(|&row| sizes[y[row]].recip()).sum();
            let mut targets = vec![0.0; batch.len() * classes];
            for (target, &row) in targets.chunks_mut(classes).zip(batch) {
                target[y[row]] = -1.0 / (sizes[y[row]] * total);
            }
            let targets = Tensor::from_vec(targets, (batch.len(), classes), &Device::Cpu)?;
            let loss = (log_softmax(&logits(&weights, &widths, x, batch)?, 1)? * targets)?.sum_all()?;
            optimiser.backward_step(&loss)?;
        }
        let scores = scores(&weights, &widths, x, &validation)?;
        let right = scores.iter().zip(&validation).filter(|&(scores, &row)| best(scores) == y[row]).count();
        // The later of two equals has learned more, but only a gain renews the patience.
        if right >= most_right {
            kept = weights.save()?;
        }
        if right > most_right {
            (most_right, best_epoch) = (right, epoch);
        } else if epoch >= best_epoch + part.whole("patience") {
            break;
        }
    }
    Ok(Classifier::Mlp(Mlp { widths, weights: kept }))
}

fn logits(weights: &Weights, widths: &[usize], x: &Matrix, rows: &[usize]) -> Result<Tensor> {
    let mut dense = vec![0.0; rows.len() * x.columns];
    for (values, &row) in dense.chunks_mut(x.columns).zip(rows) {
        x.row(row).iter().for_each(|&(column, value)| values[column as usize] = value);
    }
    let mut pass = Pass::new(weights, None);
    let first = pass.dense(&Tensor::from_vec(dense, (rows.len(), x.columns), &Device::Cpu)?, widths[0])?;
    Ok(widths[1..].iter().try_fold(first, |last, &width| pass.dense(&last.relu()?, width))?)
}

fn scores(weights: &Weights, widths: &[usize], x: &Matrix, rows: &[usize]) -> Result<Vec<Vec<f32>>> {
    let mut scores = Vec::new();
    for rows in rows.chunks(ROWS_AT_ONCE) {
        scores.extend(softmax(&logits(weights, widths, x, rows)?, 1)?.to_vec2()?);
    }
    Ok(scores)
}

impl Mlp {
    pub fn scores(&self, x: &Matrix) -> Result<Vec<Vec<f32>>> {
        scores(&Weights::new(self.weights.clone(), 0), &self.widths, x, &Vec::from_iter(0..x.len()))
    }
}
