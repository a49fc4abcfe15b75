//! Feature selection. A feature counts as present in a row where its value is above zero.

use serde::{Deserialize, Serialize};

use super::matrix::Matrix;
use super::scores::entropy;
use super::task::Training;

/// Gets the rows that have each feature, and each row's class. Returns the features to keep.
pub type Select = fn(&[Vec<u32>], &[usize]) -> Vec<usize>;

/// The search for a subset ends after this many additions that bring nothing, as in Weka.
const PATIENCE: usize = 5;

/// The columns that are kept, in rising order.
#[derive(Serialize, Deserialize)]
pub struct Selection(Vec<usize>);

impl Selection {
    pub fn fit(select: Select, x: &Matrix, training: Training) -> Self {
        let by_feature = x.transposed();
        let holders =
            by_feature.rows().map(|column| column.iter().filter(|it| it.1 > 0.0).map(|it| it.0).collect());
        let mut kept = select(&Vec::from_iter(holders), &training.label_sets().1);
        if kept.is_empty() {
            kept.extend(0..x.columns);
        }
        kept.sort_unstable();
        Self(kept)
    }

    pub fn apply(&self, x: &Matrix) -> Matrix {
        let kept = |&(column, value): &(u32, f32)| {
            Some((self.0.binary_search(&(column as usize)).ok()? as u32, value))
        };
        Matrix::new(self.0.len(), x.rows().map(|row| row.iter().filter_map(kept)))
    }
}

/// What a feature tells about a class, in bits.
struct Information {
    gain: f64,
    of_feature: f64,
    of_class: f64,
}

impl Information {
    fn of_all(features: &[Vec<u32>], classes: &[usize]) -> Vec<Self> {
        let mut all = vec![0.0; classes.iter().max().map_or(0, |last| last + 1)];
        classes.iter().for_each(|&class| all[class] += 1.0);
        let (rows, of_class) = (classes.len() as f64, entropy(all.iter().copied()));
        let information = |holders: &Vec<u32>| {
            let mut with = vec![0.0; all.len()];
            holders.iter().for_each(|&row| with[classes[row as usize]] += 1.0);
            let without = all.iter().zip(&with).map(|(all, with)| all - with);
            let of_feature = entropy([holders.len() as f64, rows - holders.len() as f64].into_iter());
            let joint = entropy(with.iter().copied().chain(without));
            Self { gain: of_feature + of_class - joint, of_feature, of_class }
        };
        features.iter().map(information).collect()
    }

    fn symmetric_uncertainty(&self) -> f64 {
        2.0 * self.gain / (self.of_feature + self.of_class).max(1e-12)
    }
}

/// Of the features with at least the mean information gain, the half with the best gain ratio.
pub fn gain_ratio(features: &[Vec<u32>], classes: &[usize]) -> Vec<usize> {
    let all = Information::of_all(features, classes);
    let mean = all.iter().map(|it| it.gain).sum::<f64>() / all.len() as f64;
    let ratio = |&feature: &usize| all[feature].gain / all[feature].of_feature.max(1e-12);
    let mut kept = Vec::from_iter((0..all.len()).filter(|&feature| all[feature].gain >= mean));
    kept.sort_by(|a, b| ratio(b).total_cmp(&ratio(a)));
    kept.truncate(kept.len().div_ceil(2));
    kept
}

/// Hall's CFS: a forward search for features that tell much about the class and little about each other.
pub fn correlation_based(features: &[Vec<u32>], classes: &[usize]) -> Vec<usize> {
    let uncertainties = |classes: &[usize]| -> Vec<f64> {
        Information::of_all(features, classes).iter().map(Information::symmetric_uncertainty).collect()
    };
    let relevance = uncertainties(classes);
    let (mut open, mut chosen) = (Vec::from_iter(0..features.len()), Vec::new());
    let mut overlap = vec![0.0; features.len()];
    let (mut relevant, mut redundant, mut best_merit, mut best_size) = (0.0, 0.0, 0.0, 0);
    while chosen.len() < best_size + PATIENCE {
        let size = chosen.len() as f64 + 1.0;
        let merit = |at: usize| (relevant + relevance[at]) / (size + 2.0 * (redundant + overlap[at])).sqrt();
        let Some(&next) = open.iter().max_by(|&&a, &&b| merit(a).total_cmp(&merit(b))) else { break };
        chosen.push(next);
        open.retain(|&feature| feature != next);
        if merit(next) > best_merit + 1e-9 {
            (best_merit, best_size) = (merit(next), chosen.len());
        }
        (relevant, redundant) = (relevant + relevance[next], redundant + overlap[next]);
        let mut has_next = vec![0; classes.len()];
        features[next].iter().for_each(|&row| has_next[row as usize] = 1);
        overlap.iter_mut().zip(uncertainties(&has_next)).for_each(|(sum, shared)| *sum += shared);
    }
    chosen.truncate(best_size);
    chosen
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLASSES: [usize; 8] = [0, 0, 0, 0, 1, 1, 1, 1];

    #[test]
    fn cfs_drops_noise_and_a_feature_that_repeats_another() {
        let features = [vec![0, 1], vec![0, 1], vec![2, 3], vec![0, 2, 4, 6]];
        let mut kept = Vec::from_iter(correlation_based(&features, &CLASSES).iter().map(|&at| &features[at]));
        kept.sort();
        assert_eq!(kept, [&[0, 1], &[2, 3]]);
    }

    #[test]
    fn gain_ratio_keeps_the_telling_feature() {
        assert_eq!(gain_ratio(&[vec![0, 4], vec![0, 1, 2, 3], vec![0, 1, 2], vec![1]], &CLASSES), [1]);
    }
}
