//! What is to be learned: rows with numbered labels.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::scores::best;
use super::store::Store;
use super::words::words;
use crate::data::Row;

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub struct Task {
    pub names: Vec<String>,
    /// Every row has exactly one label.
    pub single: bool,
    pub may_be_empty: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prediction {
    pub labels: Vec<usize>,
    /// One for each label, from 0 to 1.
    pub scores: Vec<f32>,
}

impl Task {
    /// Chooses the best label, or for sets every label that scores above one half.
    pub fn decide(&self, scores: Vec<f32>) -> Prediction {
        let above_half = (0..scores.len()).filter(|&label| !self.single && scores[label] > 0.5);
        self.at_least_one(above_half.collect(), scores)
    }

    /// Takes `labels` as they are, unless the task allows no such set.
    pub fn at_least_one(&self, labels: Vec<usize>, scores: Vec<f32>) -> Prediction {
        let allowed = if labels.is_empty() { self.may_be_empty } else { labels.len() == 1 || !self.single };
        Prediction { labels: if allowed { labels } else { vec![best(&scores)] }, scores }
    }

    pub fn named(&self, labels: &[usize]) -> Vec<&str> {
        labels.iter().map(|&label| self.names[label].as_str()).collect()
    }
}

#[derive(Clone, Copy, Hash)]
pub struct Example<'a> {
    pub text: &'a str,
    pub lang: &'a str,
    pub labels: &'a [usize],
}

impl<'a> Example<'a> {
    fn unlabelled(row: &'a Row) -> Self {
        Self { text: &row.text, lang: &row.lang, labels: &[] }
    }

    /// These rows without their labels.
    pub fn all(rows: &'a [Row]) -> Vec<Self> {
        rows.iter().map(Self::unlabelled).collect()
    }

    pub fn words(&self) -> Vec<String> {
        words(self.text, self.lang)
    }
}

pub struct Dataset {
    pub task: Task,
    pub rows: Vec<Row>,
    /// Each row's labels, in rising order.
    pub labels: Vec<Vec<usize>>,
}

impl Dataset {
    pub fn new(rows: Vec<Row>) -> Result<Self> {
        let names: BTreeSet<&String> = rows.iter().flat_map(|row| &row.labels).collect();
        ensure!(!names.is_empty(), "no row has a label; the data needs a `labels` field or column");
        let numbers: BTreeMap<&String, usize> = names.iter().copied().zip(0..).collect();
        let numbered = |row: &Row| BTreeSet::from_iter(row.labels.iter().map(|name| numbers[name]));
        let labels: Vec<Vec<usize>> = rows.iter().map(|row| Vec::from_iter(numbered(row))).collect();
        let task = Task {
            names: names.into_iter().cloned().collect(),
            single: labels.iter().all(|set| set.len() == 1),
            may_be_empty: labels.iter().any(Vec::is_empty),
        };
        Ok(Self { task, rows, labels })
    }

    pub fn examples(&self, rows: impl IntoIterator<Item = usize>) -> Vec<Example<'_>> {
        let example =
            |row: usize| Example { labels: &self.labels[row], ..Example::unlabelled(&self.rows[row]) };
        rows.into_iter().map(example).collect()
    }

    pub fn all(&self) -> Vec<Example<'_>> {
        self.examples(0..self.rows.len())
    }
}

/// All that a fit may look at.
#[derive(Clone, Copy)]
pub struct Training<'a> {
    pub task: &'a Task,
    pub rows: &'a [Example<'a>],
    /// The protocol's validation rows, if it has any. They weigh the members of an ensemble.
    pub validation: &'a [Example<'a>],
    pub seed: u64,
    pub store: &'a Store,
}

impl<'a> Training<'a> {
    /// With no validation rows.
    pub fn new(task: &'a Task, rows: &'a [Example<'a>], seed: u64, store: &'a Store) -> Self {
        Self { task, rows, validation: &[], seed, store }
    }

    /// The distinct sets of labels, and the position of each row's among them.
    pub fn label_sets(&self) -> (Vec<Vec<usize>>, Vec<usize>) {
        let sets = Vec::from_iter(self.rows.iter().map(|row| row.labels).collect::<BTreeSet<_>>());
        let classes = self.rows.iter().map(|row| sets.partition_point(|&set| set < row.labels)).collect();
        (sets.into_iter().map(<[usize]>::to_vec).collect(), classes)
    }
}
