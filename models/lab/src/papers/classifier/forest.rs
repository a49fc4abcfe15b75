//! Single trees, and forests whose trees are grown apart.

use anyhow::Result;
use rand::Rng;
use reqlens_runtime::kernels::add_scaled;
use serde::{Deserialize, Serialize};

use super::cuts::{Sample, sorted_cells};
use super::tree::{Grower, Node, Rule, Tree};
use super::{Classifier, Problem};
use crate::papers::matrix::Features;
use crate::papers::pipeline::Part;
use crate::papers::scores::best;

/// Trees whose class shares are added up.
#[derive(Serialize, Deserialize)]
pub struct Forest(pub(super) Vec<Tree>);

impl Forest {
    pub fn scores(&self, features: &Features) -> Vec<f32> {
        let mut sums = vec![0.0; self.0[0].0[0].value.len()];
        self.0.iter().for_each(|tree| add_scaled(&mut sums, tree.value(features), 1.0));
        sums
    }
}

struct Planting {
    trees: usize,
    resampled: bool,
    few_features: bool,
    rule: Rule,
}

fn plant(part: &Part, problem: Problem, planting: Planting) -> Result<Classifier> {
    let (Problem { x, y, classes, .. }, mut random) = (problem, problem.random());
    let cells = sorted_cells(x);
    let feature_share = if planting.few_features { (x.columns as f64).sqrt().recip() } else { 1.0 };
    let grower =
        Grower { rule: planting.rule, feature_share, ..Grower::new(x, &cells, classes, part.whole("depth")) };
    let trees = (0..planting.trees).map(|_| {
        let mut draws = vec![0.0; y.len()];
        for row in 0..y.len() {
            draws[if planting.resampled { random.random_range(0..y.len()) } else { row }] += 1.0;
        }
        let samples = y.iter().zip(draws).map(|(&class, draws)| Sample::of_class(class, draws));
        grower.grow(&Vec::from_iter(samples), &mut random)
    });
    Ok(Classifier::Forest(Forest(trees.collect())))
}

pub fn decision_tree(part: &Part, problem: Problem) -> Result<Classifier> {
    plant(part, problem, Planting { trees: 1, resampled: false, few_features: false, rule: Rule::Squares })
}

pub fn bagging(part: &Part, problem: Problem) -> Result<Classifier> {
    let trees = part.whole("trees");
    plant(part, problem, Planting { trees, resampled: true, few_features: false, rule: Rule::Squares })
}

pub fn random_forest(part: &Part, problem: Problem) -> Result<Classifier> {
    let trees = part.whole("trees");
    plant(part, problem, Planting { trees, resampled: true, few_features: true, rule: Rule::Squares })
}

pub fn extra_trees(part: &Part, problem: Problem) -> Result<Classifier> {
    let trees = part.whole("trees");
    plant(
        part,
        problem,
        Planting { trees, resampled: false, few_features: true, rule: Rule::RandomThreshold },
    )
}

/// C4.5, which Weka calls J48, pruned by replacing subtrees.
pub fn c45(part: &Part, problem: Problem) -> Result<Classifier> {
    let mut tree = gain_ratio_tree(problem, part.whole("depth"), 2.0);
    tree.prune(tree.0.iter().map(pessimistic_errors).collect());
    Ok(Classifier::Forest(Forest(vec![tree])))
}

pub(super) fn gain_ratio_tree(problem: Problem, depth: usize, lightest_leaf: f64) -> Tree {
    let cells = sorted_cells(problem.x);
    let grower = Grower {
        rule: Rule::GainRatio,
        lightest_leaf,
        ..Grower::new(problem.x, &cells, problem.classes, depth)
    };
    let samples = problem.y.iter().map(|&class| Sample::of_class(class, 1.0));
    grower.grow(&Vec::from_iter(samples), &mut problem.random())
}

/// The upper bound on a leaf's errors at C4.5's confidence of 0.25.
fn pessimistic_errors(node: &Node) -> f32 {
    const CONFIDENCE: f32 = 0.25;
    const Z: f32 = 0.6745;
    let rows = node.weight;
    let errors = (rows * (1.0 - node.value[best(&node.value)])).round();
    if errors == 0.0 {
        return rows * (1.0 - CONFIDENCE.powf(rows.recip()));
    }
    let rate = ((errors + 0.5) / rows).min(1.0);
    let spread = Z * (rate * (1.0 - rate) / rows + (Z / rows / 2.0).powi(2)).sqrt();
    rows * (rate + Z * Z / (2.0 * rows) + spread) / (1.0 + Z * Z / rows)
}
