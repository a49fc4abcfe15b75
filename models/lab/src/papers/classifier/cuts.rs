//! The search for a threshold on a feature, shared by trees and rules. It never visits a zero.

use serde::{Deserialize, Serialize};

use crate::papers::matrix::{Features, Matrix, value_at};

/// One non-zero value.
#[derive(Clone, Copy)]
pub struct Cell {
    pub feature: u32,
    pub row: u32,
    pub value: f32,
}

/// By feature and then by value.
pub fn sorted_cells(x: &Matrix) -> Vec<Cell> {
    let rows = (0..).zip(x.rows());
    let cells =
        rows.flat_map(|(row, all)| all.iter().map(move |&(feature, value)| Cell { feature, row, value }));
    let mut cells = Vec::from_iter(cells);
    cells.sort_by(|a, b| a.feature.cmp(&b.feature).then(a.value.total_cmp(&b.value)));
    cells
}

/// The cells of the rows that weigh something.
pub fn with_weight(cells: &[Cell], samples: &[Sample]) -> Vec<Cell> {
    cells.iter().copied().filter(|cell| samples[cell.row as usize].weight > 0.0).collect()
}

pub fn by_feature(cells: &[Cell]) -> impl Iterator<Item = &[Cell]> {
    cells.chunk_by(|a, b| a.feature == b.feature)
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Cut {
    pub feature: u32,
    pub threshold: f32,
}

impl Cut {
    pub fn is_above(self, features: &Features) -> bool {
        value_at(features, self.feature) > self.threshold
    }
}

/// What a row adds to [`Sums`]: its weight to its class, or a gradient with its curvature as the weight.
#[derive(Clone, Copy)]
pub struct Sample {
    pub slot: usize,
    pub amount: f64,
    pub weight: f64,
}

impl Sample {
    pub fn of_class(class: usize, weight: f64) -> Self {
        Self { slot: class, amount: weight, weight }
    }
}

#[derive(Clone)]
pub struct Sums {
    pub slots: Vec<f64>,
    pub weight: f64,
}

impl Sums {
    pub fn of(slots: usize, samples: impl IntoIterator<Item = Sample>) -> Self {
        let mut sums = Self { slots: vec![0.0; slots], weight: 0.0 };
        samples.into_iter().for_each(|sample| sums.add(sample));
        sums
    }

    fn add(&mut self, sample: Sample) {
        self.slots[sample.slot] += sample.amount;
        self.weight += sample.weight;
    }
}

/// Calls `visit` for each cut of one feature's cells, with the sums of the side away from zero.
/// That side is above a positive threshold and below a negative one. `side` is scratch space.
pub fn each_cut(cells: &[Cell], samples: &[Sample], side: &mut Sums, mut visit: impl FnMut(Cut, &Sums)) {
    let (negative, positive) = cells.split_at(cells.partition_point(|cell| cell.value < 0.0));
    for (cells, from_top) in [(negative, false), (positive, true)] {
        let inward = |step: usize| if from_top { cells[cells.len() - 1 - step] } else { cells[step] };
        side.slots.fill(0.0);
        side.weight = 0.0;
        for step in 0..cells.len() {
            let cell = inward(step);
            side.add(samples[cell.row as usize]);
            let next = if step + 1 < cells.len() { inward(step + 1).value } else { 0.0 };
            let threshold = (cell.value + next) / 2.0;
            if threshold != cell.value && threshold != next {
                visit(Cut { feature: cell.feature, threshold }, side);
            }
        }
    }
}
