//! Trees that each correct those before: AdaBoost, gradient boosting and XGBoost's method.

use anyhow::Result;
use reqlens_runtime::softmax;
use serde::{Deserialize, Serialize};

use super::cuts::{Sample, sorted_cells};
use super::forest::Forest;
use super::tree::{Grower, Tree};
use super::{Classifier, Problem};
use crate::papers::matrix::Features;
use crate::papers::pipeline::Part;
use crate::papers::scores::best;

/// SAMME (Zhu et al. 2009). Each leaf ends up holding its tree's vote.
pub fn adaptive(part: &Part, problem: Problem) -> Result<Classifier> {
    let (Problem { x, y, classes, .. }, mut random) = (problem, problem.random());
    let (cells, mut weights, mut trees) = (sorted_cells(x), vec![1.0; y.len()], Vec::new());
    let grower = Grower::new(x, &cells, classes, part.whole("depth"));
    for _ in 0..part.whole("trees") {
        let samples = y.iter().zip(&weights).map(|(&class, &weight)| Sample::of_class(class, weight));
        let mut tree = grower.grow(&Vec::from_iter(samples), &mut random);
        let wrong = Vec::from_iter((0..y.len()).filter(|&row| best(tree.value(x.row(row))) != y[row]));
        let error = (wrong.iter().map(|&row| weights[row]).sum::<f64>() / y.len() as f64).max(1e-10);
        let say = f64::from(part.real("rate")) * ((1.0 - error) / error * (classes - 1) as f64).ln();
        if say <= 0.0 && !trees.is_empty() {
            break;
        }
        for node in &mut tree.0 {
            let winner = best(&node.value);
            node.value.fill(0.0);
            node.value[winner] = say.max(1e-6) as f32;
        }
        trees.push(tree);
        if wrong.is_empty() {
            break;
        }
        wrong.iter().for_each(|&row| weights[row] *= say.exp());
        let mean = weights.iter().sum::<f64>() / y.len() as f64;
        weights.iter_mut().for_each(|weight| *weight /= mean);
    }
    Ok(Classifier::Forest(Forest(trees)))
}

#[derive(Serialize, Deserialize)]
pub struct Boosted {
    start: Vec<f32>,
    /// Each tree with the class whose logit it adds to.
    trees: Vec<(usize, Tree)>,
}

impl Boosted {
    pub fn scores(&self, features: &Features) -> Vec<f32> {
        let mut logits = self.start.clone();
        self.trees.iter().for_each(|(class, tree)| logits[*class] += tree.value(features)[0]);
        softmax(&mut logits);
        logits
    }
}

/// Friedman's: trees fit the gradient by least squares, and only their leaves take a Newton step.
pub fn gradient(part: &Part, problem: Problem) -> Result<Classifier> {
    boost(part, problem, None)
}

/// XGBoost's: the cuts too are chosen by the gain of a penalised Newton step.
pub fn extreme(part: &Part, problem: Problem) -> Result<Classifier> {
    boost(part, problem, Some(part.real("lambda").into()))
}

fn boost(part: &Part, problem: Problem, lambda: Option<f64>) -> Result<Classifier> {
    let (Problem { x, y, classes, .. }, mut random) = (problem, problem.random());
    let cells = sorted_cells(x);
    let grower = Grower {
        lightest_leaf: 1.0,
        lambda: lambda.unwrap_or(0.0),
        ..Grower::new(x, &cells, 1, part.whole("depth"))
    };
    // Two classes need only one logit. With more, all move at once, so each takes a shorter step.
    let (first_class, caution) = match (classes, lambda) {
        (2, _) => (1, 1.0),
        (_, Some(_)) => (0, 2.0),
        (_, None) => (0, classes as f64 / (classes - 1) as f64),
    };
    let start = Vec::from_iter(problem.class_sizes().into_iter().map(f32::ln));
    let (mut logits, mut trees, rate) = (vec![start.clone(); y.len()], Vec::new(), part.real("rate"));
    for _ in 0..part.whole("trees") {
        let mut chances = logits.clone();
        chances.iter_mut().for_each(|row| _ = softmax(row));
        for class in first_class..classes {
            let newton = Vec::from_iter(chances.iter().zip(y).map(|(chances, &truth)| {
                let chance = f64::from(chances[class]);
                let weight = (caution * chance * (1.0 - chance)).max(1e-12);
                Sample { slot: 0, amount: f64::from(truth == class) - chance, weight }
            }));
            let for_cuts =
                newton.iter().map(|&it| if lambda.is_some() { it } else { Sample { weight: 1.0, ..it } });
            let mut tree = grower.grow(&Vec::from_iter(for_cuts), &mut random);
            let leaves = Vec::from_iter(x.rows().map(|row| tree.leaf(row)));
            let mut sums = vec![(0.0, grower.lambda + 1e-12); tree.0.len()];
            for (&leaf, sample) in leaves.iter().zip(&newton) {
                sums[leaf] = (sums[leaf].0 + sample.amount, sums[leaf].1 + sample.weight);
            }
            for (node, (amount, weight)) in tree.0.iter_mut().zip(sums) {
                node.value[0] = rate * (amount / weight) as f32;
            }
            logits.iter_mut().zip(leaves).for_each(|(logits, leaf)| logits[class] += tree.0[leaf].value[0]);
            trees.push((class, tree));
        }
    }
    Ok(Classifier::Boosted(Boosted { start, trees }))
}
