//! Naive Bayes.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::linear::Linear;
use super::{Classifier, Problem};
use crate::papers::matrix::Features;
use crate::papers::pipeline::Part;

/// For each feature and then each class, the sum of `term` over its values.
fn sums(Problem { x, y, classes, .. }: Problem, term: impl Fn(f64) -> f64) -> Vec<f64> {
    let mut sums = vec![0.0; x.columns * classes];
    for (features, class) in x.rows().zip(y) {
        features
            .iter()
            .for_each(|&(column, value)| sums[column as usize * classes + class] += term(value.into()));
    }
    sums
}

/// Negative values, which only dense vectors have, count as zero.
pub fn multinomial(part: &Part, problem: Problem) -> Result<Classifier> {
    let (alpha, classes) = (f64::from(part.real("alpha")), problem.classes);
    let counts = sums(problem, |value| value.max(0.0));
    let total = |class| counts.iter().skip(class).step_by(classes).map(|count| count + alpha).sum::<f64>();
    let totals = Vec::from_iter((0..classes).map(total));
    let likelihoods =
        counts.iter().zip(totals.iter().cycle()).map(|(count, all)| ((count + alpha) / all).ln() as f32);
    let weights = likelihoods.chain(problem.class_sizes().into_iter().map(f32::ln)).collect();
    Ok(Classifier::Softmax(Linear { weights, outputs: classes }))
}

#[derive(Serialize, Deserialize)]
pub struct Gaussian {
    /// The mean and variance for each feature and then each class.
    moments: Vec<(f64, f64)>,
    /// Each class's log-likelihood of a row of zeros.
    of_zeros: Vec<f64>,
}

pub fn gaussian(part: &Part, problem: Problem) -> Result<Classifier> {
    let (firsts, seconds) = (sums(problem, |value| value), sums(problem, |value| value * value));
    let moments_of = |first: f64, second: f64, rows: f64| {
        (first / rows, (second / rows - (first / rows).powi(2)).max(0.0))
    };
    let overall =
        firsts.chunks(problem.classes).zip(seconds.chunks(problem.classes)).map(|(firsts, seconds)| {
            moments_of(firsts.iter().sum(), seconds.iter().sum(), problem.y.len() as f64).1
        });
    let floor = f64::from(part.real("smoothing")) * overall.fold(1e-12, f64::max);
    let sizes = Vec::from_iter(problem.class_sizes().into_iter().map(f64::from));
    let mut of_zeros = Vec::from_iter(sizes.iter().map(|size| size.ln()));
    let moments = (0..firsts.len()).map(|at| {
        let class = at % problem.classes;
        let (mean, variance) = moments_of(firsts[at], seconds[at], sizes[class]);
        of_zeros[class] -= 0.5 * ((variance + floor).ln() + mean * mean / (variance + floor));
        (mean, variance + floor)
    });
    Ok(Classifier::Gaussian(Gaussian { moments: moments.collect(), of_zeros }))
}

impl Gaussian {
    pub fn scores(&self, features: &Features) -> Vec<f32> {
        let mut likelihoods = self.of_zeros.clone();
        for &(column, value) in features {
            let (value, moments) = (f64::from(value), &self.moments[column as usize * likelihoods.len()..]);
            for (likelihood, (mean, variance)) in likelihoods.iter_mut().zip(moments) {
                *likelihood -= 0.5 * value * (value - 2.0 * mean) / variance;
            }
        }
        let greatest = likelihoods.iter().copied().fold(f64::MIN, f64::max);
        likelihoods.iter().map(|likelihood| (likelihood - greatest).exp() as f32).collect()
    }
}
