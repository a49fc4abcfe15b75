//! ML-ARAM (Sapozhnikova 2009): fuzzy adaptive resonance. With complement coding, a prototype is a box
//! around rows of one label set, so only the sides that are not zero need to be kept.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::papers::matrix::{Features, Matrix, value_at};
use crate::papers::pipeline::Part;
use crate::papers::scores::{best, normalise, top};
use crate::papers::task::{Prediction, Task, Training};

#[derive(Serialize, Deserialize)]
pub struct Map {
    prototypes: Vec<Prototype>,
    /// The number of features times the range of their values: the size of a box that holds everything.
    room: f32,
    threshold: f32,
}

#[derive(Serialize, Deserialize)]
struct Prototype {
    labels: Vec<usize>,
    sides: BTreeMap<u32, (f32, f32)>,
    size: f32,
    distance_of_zeros: f32,
}

fn outside(value: f32, (low, high): (f32, f32)) -> f32 {
    (low - value).max(0.0) + (value - high).max(0.0)
}

impl Prototype {
    fn around(labels: &[usize], sides: BTreeMap<u32, (f32, f32)>) -> Self {
        let size = sides.values().map(|(low, high)| high - low).sum();
        let distance_of_zeros = sides.values().map(|&side| outside(0.0, side)).sum();
        Self { labels: labels.to_vec(), sides, size, distance_of_zeros }
    }

    /// How much the box must grow to hold the row.
    fn distance(&self, features: &Features) -> f32 {
        let change = |&(column, value): &(u32, f32)| {
            let side = self.sides.get(&column).copied().unwrap_or_default();
            outside(value, side) - outside(0.0, side)
        };
        self.distance_of_zeros + features.iter().map(change).sum::<f32>()
    }

    fn activation(&self, features: &Features, room: f32) -> f64 {
        1.0 - f64::from(self.distance(features)) / f64::from((room - self.size).max(1e-6))
    }

    fn take_in(&mut self, features: &Features) {
        let mut sides = std::mem::take(&mut self.sides);
        features.iter().for_each(|&(column, _)| _ = sides.entry(column).or_default());
        for (&column, (low, high)) in &mut sides {
            let value = value_at(features, column);
            (*low, *high) = (low.min(value), high.max(value));
        }
        *self = Self::around(&self.labels, sides);
    }
}

impl Map {
    pub fn fit(part: &Part, x: &Matrix, training: Training) -> Self {
        let (low, high) =
            x.rows().flatten().fold((0.0, 0.0), |(low, high), it| (it.1.min(low), it.1.max(high)));
        let room = x.columns as f32 * (high - low);
        let largest = (1.0 - part.real("vigilance")) * room;
        let mut prototypes = Vec::<Prototype>::new();
        for (features, row) in x.rows().zip(training.rows) {
            let resonant = prototypes
                .iter_mut()
                .filter(|it| it.labels == row.labels && it.size + it.distance(features) <= largest);
            match resonant
                .max_by(|a, b| a.activation(features, room).total_cmp(&b.activation(features, room)))
            {
                Some(prototype) => prototype.take_in(features),
                None => {
                    let point = features.iter().map(|&(column, value)| (column, (value, value)));
                    prototypes.push(Prototype::around(row.labels, point.collect()));
                }
            }
        }
        Self { prototypes, room, threshold: part.real("threshold") }
    }

    /// The prototypes nearly as active as the best rank the labels, which are cut at their widest gap.
    pub fn predict(&self, features: &Features, task: &Task) -> Prediction {
        let activations = Vec::from_iter(self.prototypes.iter().map(|it| it.activation(features, self.room)));
        let (least, most) =
            activations.iter().fold((f64::MAX, f64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let floor = most - f64::from(self.threshold) * (most - least);
        let mut weights =
            Vec::from_iter(activations.iter().map(|&it| if it >= floor { it.max(1e-6) as f32 } else { 0.0 }));
        normalise(&mut weights);
        let mut scores = vec![0.0; task.names.len()];
        for (prototype, weight) in self.prototypes.iter().zip(weights) {
            prototype.labels.iter().for_each(|&label| scores[label] += weight);
        }
        let mut falling = [&[1.0], &scores[..], &[0.0]].concat();
        falling.sort_by(|a, b| b.total_cmp(a));
        let gaps = Vec::from_iter(falling.windows(2).map(|pair| pair[0] - pair[1]));
        task.at_least_one(top(&scores, best(&gaps)), scores)
    }
}
