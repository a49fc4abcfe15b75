//! Nearest neighbours by cosine, through an inverted index.

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{Classifier, Problem};
use crate::papers::matrix::{Features, Matrix, squared_length};
use crate::papers::pipeline::Part;

#[derive(Serialize, Deserialize)]
pub struct Index {
    by_feature: Matrix,
    pub squared_lengths: Vec<f32>,
}

impl Index {
    pub fn new(x: &Matrix) -> Self {
        Self { by_feature: x.transposed(), squared_lengths: x.rows().map(squared_length).collect() }
    }

    /// The dot product with every row.
    pub fn products(&self, features: &Features) -> Vec<f32> {
        let mut products = vec![0.0; self.squared_lengths.len()];
        for &(column, value) in features {
            let holders = self.by_feature.row(column as usize);
            holders.iter().for_each(|&(row, other)| products[row as usize] += value * other);
        }
        products
    }

    /// Up to `k` rows, never `except`.
    pub fn nearest(&self, features: &Features, k: usize, except: Option<usize>) -> Vec<usize> {
        let products = self.products(features).into_iter().zip(&self.squared_lengths);
        let closeness = products.map(|(product, squared)| product / squared.sqrt().max(1e-12));
        let mut rows = Vec::from_iter(closeness.enumerate().filter(|&(row, _)| Some(row) != except));
        if k < rows.len() {
            rows.select_nth_unstable_by(k, |a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        }
        rows.into_iter().take(k).map(|(row, _)| row).collect()
    }
}

/// Training rows that vote for their labels.
#[derive(Serialize, Deserialize)]
pub struct Voters {
    pub index: Index,
    pub labels: Vec<Vec<usize>>,
    pub label_count: usize,
    pub k: usize,
}

impl Voters {
    /// How many of the nearest rows have each label.
    pub fn votes(&self, features: &Features, except: Option<usize>) -> Vec<usize> {
        let mut votes = vec![0; self.label_count];
        let nearest = self.index.nearest(features, self.k, except);
        nearest.into_iter().flat_map(|row| &self.labels[row]).for_each(|&label| votes[label] += 1);
        votes
    }

    pub fn scores(&self, features: &Features) -> Vec<f32> {
        let voters = self.k.min(self.labels.len()) as f32;
        self.votes(features, None).into_iter().map(|votes| votes as f32 / voters).collect()
    }
}

pub fn fit(part: &Part, Problem { x, y, classes, .. }: Problem) -> Result<Classifier> {
    let labels = y.iter().map(|&class| vec![class]).collect();
    Ok(Classifier::Neighbours(Voters {
        index: Index::new(x),
        labels,
        label_count: classes,
        k: part.whole("k"),
    }))
}
