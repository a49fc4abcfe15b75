//! Linear models under any smooth loss: logistic regression and support vector machines.

use anyhow::Result;
use reqlens_runtime::kernels::{dot, vectorised};
use reqlens_runtime::{sigmoid, softmax};
use serde::{Deserialize, Serialize};

use super::lbfgs::minimise;
use super::{Classifier, Problem};
use crate::papers::matrix::{Features, Matrix};
use crate::papers::pipeline::Part;
use crate::papers::task::Task;

#[derive(Clone, Serialize, Deserialize)]
pub struct Linear {
    /// The weights of all outputs for each feature in turn, and then their biases.
    pub weights: Vec<f32>,
    pub outputs: usize,
}

impl Linear {
    /// Minimises `c` times the summed loss plus half the squared weights.
    ///
    /// `loss` gets a row's position and outputs, replaces them with its gradient, and returns its value.
    pub fn fit(x: &Matrix, outputs: usize, c: f32, loss: impl Fn(usize, &mut [f32]) -> f32) -> Self {
        let (biases, per_row) = (x.columns * outputs, 1.0 / x.len() as f32);
        let decay = per_row / c;
        let weights = minimise(biases + outputs, |weights, gradient| {
            let (mut total, mut errors) = (0.0, vec![0.0; outputs]);
            vectorised(
                #[inline(always)]
                || {
                    gradient.iter_mut().zip(weights).for_each(|(slope, weight)| *slope = decay * weight);
                    gradient[biases..].fill(0.0);
                    for (row, features) in x.rows().enumerate() {
                        forward(weights, features, &mut errors);
                        total += f64::from(loss(row, &mut errors));
                        for &(column, value) in features {
                            add(&mut gradient[column as usize * outputs..], &errors, value * per_row);
                        }
                        add(&mut gradient[biases..], &errors, per_row);
                    }
                },
            );
            total * f64::from(per_row) + f64::from(0.5 * decay * dot(&weights[..biases], &weights[..biases]))
        });
        Self { weights, outputs }
    }

    pub fn outputs(&self, features: &Features) -> Vec<f32> {
        let mut outputs = vec![0.0; self.outputs];
        forward(&self.weights, features, &mut outputs);
        outputs
    }

    pub fn probabilities(&self, features: &Features) -> Vec<f32> {
        let mut outputs = self.outputs(features);
        softmax(&mut outputs);
        outputs
    }
}

#[inline(always)]
fn forward(weights: &[f32], features: &Features, outputs: &mut [f32]) {
    let width = outputs.len();
    outputs.copy_from_slice(&weights[weights.len() - width..]);
    for &(column, value) in features {
        add(outputs, &weights[column as usize * width..], value);
    }
}

/// Inlined, since choosing an instruction set for each word would cost more than the sum.
#[inline(always)]
fn add(sums: &mut [f32], values: &[f32], scale: f32) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value);
}

fn cross_entropy(class: usize, logits: &mut [f32]) -> f32 {
    let right = logits[class];
    let loss = softmax(logits) - right;
    logits[class] -= 1.0;
    loss
}

pub fn yes_or_no_loss(yes: bool, logit: &mut f32) -> f32 {
    let against = if yes { -*logit } else { *logit };
    *logit = sigmoid(*logit) - f32::from(yes);
    against.max(0.0) + (-against.abs()).exp().ln_1p()
}

/// The squared distance by which `output` falls short of 1, or of -1 for a no.
pub fn squared_hinge(yes: bool, output: &mut f32) -> f32 {
    let sign = if yes { 1.0 } else { -1.0 };
    let short = (1.0 - sign * *output).max(0.0);
    *output = -2.0 * sign * short;
    short * short
}

/// Adds up a loss of each output on its own.
pub fn each_output(outputs: &mut [f32], loss: impl Fn(usize, &mut f32) -> f32) -> f32 {
    outputs.iter_mut().enumerate().map(|(at, output)| loss(at, output)).sum()
}

/// The loss whose [`probabilities`] suit the task.
pub fn label_loss(task: &Task, labels: &[usize], logits: &mut [f32]) -> f32 {
    if task.single {
        cross_entropy(labels[0], logits)
    } else {
        each_output(logits, |label, logit| yes_or_no_loss(labels.contains(&label), logit))
    }
}

pub fn probabilities(task: &Task, mut logits: Vec<f32>) -> Vec<f32> {
    if task.single {
        softmax(&mut logits);
    } else {
        logits.iter_mut().for_each(|logit| *logit = sigmoid(*logit));
    }
    logits
}

pub fn logistic(part: &Part, Problem { x, y, classes, .. }: Problem) -> Result<Classifier> {
    // Two outputs share the penalty that the usual single output bears alone.
    let c = part.real("c") / if classes == 2 { 2.0 } else { 1.0 };
    Ok(Classifier::Softmax(Linear::fit(x, classes, c, |row, logits| cross_entropy(y[row], logits))))
}

pub fn one_against_rest(part: &Part, problem: Problem) -> Result<Classifier> {
    against_rest(part, problem, yes_or_no_loss)
}

pub fn support_vectors(part: &Part, problem: Problem) -> Result<Classifier> {
    against_rest(part, problem, squared_hinge)
}

fn against_rest(part: &Part, problem: Problem, loss: impl Fn(bool, &mut f32) -> f32) -> Result<Classifier> {
    let model = Linear::fit(problem.x, problem.classes, part.real("c"), |row, outputs| {
        each_output(outputs, |class, output| loss(class == problem.y[row], output))
    });
    Ok(Classifier::OneAgainstRest(model))
}
