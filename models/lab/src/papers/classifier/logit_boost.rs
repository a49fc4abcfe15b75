//! Simple logistic regression and logistic model trees (Landwehr et al. 2005). Where Weka cross-validates
//! the number of rounds and the pruning, these use one held-out quarter.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::forest::gain_ratio_tree;
use super::linear::Linear;
use super::tree::Tree;
use super::{Classifier, Problem};
use crate::papers::matrix::Features;
use crate::papers::pipeline::Part;
use crate::papers::sampling::{hold_out, pick};
use crate::papers::scores::best;

const HELD_OUT: f64 = 0.25;
const PATIENCE: usize = 50;
const LARGEST_RESPONSE: f64 = 3.0;
const FEWEST_IN_A_LEAF: f64 = 15.0;

pub fn simple_logistic(part: &Part, problem: Problem) -> Result<Classifier> {
    let rounds = best_rounds(problem, part.whole("rounds"));
    let all = Vec::from_iter(0..problem.y.len());
    Ok(Classifier::Softmax(boosted(blank(problem), problem, &all, rounds)))
}

/// A model for each node that rows reach, boosted on from its parent's.
#[derive(Serialize, Deserialize)]
pub struct ModelTree(Tree, Vec<Option<Linear>>);

impl ModelTree {
    pub fn scores(&self, features: &Features) -> Vec<f32> {
        let models = self.0.path(features).filter_map(|node| self.1[node].as_ref());
        models.last().map(|model| model.probabilities(features)).unwrap_or_default()
    }
}

pub fn model_tree(part: &Part, problem: Problem) -> Result<Classifier> {
    let (Problem { x, y, .. }, rounds) = (problem, best_rounds(problem, part.whole("rounds")));
    let (kept, held) = hold_out(y, HELD_OUT, problem.seed);
    let on_kept = Problem { x: &x.pick(&kept), y: &pick(y, &kept), ..problem };
    let mut tree = gain_ratio_tree(on_kept, part.whole("depth"), FEWEST_IN_A_LEAF);
    let (models, mut errors) = (node_models(&tree, on_kept, rounds), vec![0.0; tree.0.len()]);
    for row in held {
        for node in tree.path(x.row(row)) {
            errors[node] +=
                f32::from(models[node].as_ref().is_some_and(|model| is_wrong(model, problem, row)));
        }
    }
    tree.prune(errors);
    let models = node_models(&tree, problem, rounds);
    Ok(Classifier::ModelTree(ModelTree(tree, models)))
}

fn node_models(tree: &Tree, problem: Problem, rounds: usize) -> Vec<Option<Linear>> {
    let mut members = vec![Vec::new(); tree.0.len()];
    for (row, features) in problem.x.rows().enumerate() {
        tree.path(features).for_each(|node| members[node].push(row));
    }
    let mut models = vec![None; tree.0.len()];
    models[0] = Some(blank(problem));
    for (at, node) in tree.0.iter().enumerate() {
        models[at] = models[at].take().map(|inherited| boosted(inherited, problem, &members[at], rounds));
        if let Some((_, below)) = node.split {
            let inherited = models[at].clone();
            models[below..below + 2].fill(inherited);
        }
    }
    models
}

fn blank(problem: Problem) -> Linear {
    Linear { weights: vec![0.0; (problem.x.columns + 1) * problem.classes], outputs: problem.classes }
}

fn is_wrong(model: &Linear, problem: Problem, row: usize) -> bool {
    best(&model.outputs(problem.x.row(row))) != problem.y[row]
}

fn best_rounds(problem: Problem, most: usize) -> usize {
    let (kept, held) = hold_out(problem.y, HELD_OUT, problem.seed);
    let (mut model, mut fewest, mut best_round) = (blank(problem), usize::MAX, 0);
    for round in 1..=most {
        model = boosted(model, problem, &kept, 1);
        let errors = held.iter().filter(|&&row| is_wrong(&model, problem, row)).count();
        if errors < fewest {
            (fewest, best_round) = (errors, round);
        } else if round > best_round + PATIENCE {
            break;
        }
    }
    best_round
}

/// Each round of LogitBoost adds, for each class, the best weighted regression on a single feature.
fn boosted(
    mut model: Linear,
    Problem { x, y, classes, .. }: Problem,
    rows: &[usize],
    rounds: usize,
) -> Linear {
    let shrink = (classes - 1) as f64 / classes as f64;
    for _ in 0..rounds {
        let chances = Vec::from_iter(rows.iter().map(|&row| model.probabilities(x.row(row))));
        for class in 0..classes {
            // The weighted sums of each feature, of its square and of its product with the response.
            let (mut sums, mut weights, mut responses) = (vec![[0.0; 3]; x.columns], 1e-12, 0.0);
            for (&row, chances) in rows.iter().zip(&chances) {
                let chance = f64::from(chances[class]);
                let residue = f64::from(y[row] == class) - chance;
                let weight = (chance * (1.0 - chance)).max(residue.abs() / LARGEST_RESPONSE);
                (weights, responses) = (weights + weight, responses + residue);
                for &(column, value) in x.row(row) {
                    let ([first, second, product], value) = (&mut sums[column as usize], f64::from(value));
                    *first += weight * value;
                    *second += weight * value * value;
                    *product += residue * value;
                }
            }
            let fits = sums.iter().enumerate().map(|(column, &[first, second, product])| {
                let (spread, shared) =
                    (second - first * first / weights, product - first * responses / weights);
                let slope = if spread > 1e-9 { shared / spread } else { 0.0 };
                (slope * shared, column, slope, (responses - slope * first) / weights)
            });
            if let Some((_, column, slope, intercept)) = fits.max_by(|a, b| a.0.total_cmp(&b.0)) {
                model.weights[column * classes + class] += (shrink * slope) as f32;
                model.weights[x.columns * classes + class] += (shrink * intercept) as f32;
            }
        }
    }
    model
}
