//! Kernel support vector machines by sequential minimal optimisation, one for each pair of classes.

use std::cell::OnceCell;

use anyhow::Result;
use reqlens_runtime::sigmoid;
use serde::{Deserialize, Serialize};

use super::neighbours::Index;
use super::{Classifier, Problem};
use crate::papers::matrix::{Features, squared_length};
use crate::papers::pipeline::Part;

const TOLERANCE: f32 = 1e-3;
const MOST_STEPS_A_ROW: usize = 100;

#[derive(Serialize, Deserialize)]
pub struct Machines {
    index: Index,
    /// Of the radial kernel. Zero means the linear kernel.
    gamma: f32,
    classes: usize,
    pairs: Vec<Machine>,
}

/// Positive for the first of its classes.
#[derive(Serialize, Deserialize)]
struct Machine {
    classes: [usize; 2],
    support: Vec<(usize, f32)>,
    bias: f32,
}

pub fn fit(part: &Part, problem: Problem) -> Result<Classifier> {
    let Problem { x, classes, .. } = problem;
    let mut machines =
        Machines { index: Index::new(x), gamma: part.real("gamma"), classes, pairs: Vec::new() };
    let known = vec![OnceCell::new(); x.len()];
    let kernel = |row: usize| known[row].get_or_init(|| machines.kernel(x.row(row))).as_slice();
    let pairs = (0..classes).flat_map(|second| (0..second).map(move |first| [first, second]));
    machines.pairs = pairs.map(|pair| solve(pair, problem.y, part.real("c"), kernel)).collect();
    Ok(Classifier::Smo(machines))
}

/// Each step moves the two multipliers that most violate the optimality conditions.
fn solve<'a>(classes: [usize; 2], y: &[usize], c: f32, kernel: impl Fn(usize) -> &'a [f32]) -> Machine {
    let rows = Vec::from_iter((0..y.len()).filter(|&row| classes.contains(&y[row])));
    // A multiplier carries its class's sign, and a residue is that sign less the output without bias.
    let mut residues =
        Vec::from_iter(rows.iter().map(|&row| if y[row] == classes[0] { 1.0_f32 } else { -1.0 }));
    let bounds = Vec::from_iter(residues.iter().map(|sign| ((sign * c).min(0.0), (sign * c).max(0.0))));
    let (mut multipliers, mut bias) = (vec![0.0; rows.len()], 0.0);
    for _ in 0..MOST_STEPS_A_ROW * rows.len() {
        let by_residue = |a: &usize, b: &usize| residues[*a].total_cmp(&residues[*b]);
        let up = (0..rows.len()).filter(|&at| multipliers[at] < bounds[at].1).max_by(by_residue);
        let down = (0..rows.len()).filter(|&at| multipliers[at] > bounds[at].0).min_by(by_residue);
        let (Some(up), Some(down)) = (up, down) else { break };
        let gap = residues[up] - residues[down];
        bias = residues[down] + gap / 2.0;
        if gap < TOLERANCE {
            break;
        }
        let (of_up, of_down) = (kernel(rows[up]), kernel(rows[down]));
        let curvature = (of_up[rows[up]] + of_down[rows[down]] - 2.0 * of_up[rows[down]]).max(1e-12);
        let step =
            (gap / curvature).min(bounds[up].1 - multipliers[up]).min(multipliers[down] - bounds[down].0);
        multipliers[up] += step;
        multipliers[down] -= step;
        residues
            .iter_mut()
            .zip(&rows)
            .for_each(|(residue, &row)| *residue -= step * (of_up[row] - of_down[row]));
    }
    let support = rows.into_iter().zip(multipliers).filter(|&(_, multiplier)| multiplier != 0.0).collect();
    Machine { classes, support, bias }
}

impl Machines {
    fn kernel(&self, features: &Features) -> Vec<f32> {
        let (mut products, own) = (self.index.products(features), squared_length(features));
        if self.gamma > 0.0 {
            for (product, other) in products.iter_mut().zip(&self.index.squared_lengths) {
                *product = (-self.gamma * (own + other - 2.0 * *product)).exp();
            }
        }
        products
    }

    /// Each pair's winner gets a vote; the margins break ties.
    pub fn scores(&self, features: &Features) -> Vec<f32> {
        let (kernel, mut votes) = (self.kernel(features), vec![0.0; self.classes]);
        for Machine { classes, support, bias } in &self.pairs {
            let margin =
                bias + support.iter().map(|&(row, multiplier)| multiplier * kernel[row]).sum::<f32>();
            for (&class, margin) in classes.iter().zip([margin, -margin]) {
                votes[class] += f32::from(margin > 0.0) + sigmoid(margin) / self.classes as f32;
            }
        }
        votes
    }
}
