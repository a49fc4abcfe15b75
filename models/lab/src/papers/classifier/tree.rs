//! One tree grower for classification and for boosting.

use rand::Rng;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

use super::cuts::{Cell, Cut, Sample, Sums, by_feature, each_cut, with_weight};
use crate::papers::matrix::{Features, Matrix};
use crate::papers::scores::entropy;

/// The root comes first, and children come after their parent.
#[derive(Serialize, Deserialize)]
pub struct Tree(pub Vec<Node>);

#[derive(Default, Serialize, Deserialize)]
pub struct Node {
    /// The cut, and the position of the child below it. The child above it is the next.
    pub split: Option<(Cut, usize)>,
    /// The share of each class, or the step of a boosting round.
    pub value: Vec<f32>,
    pub weight: f32,
}

impl Tree {
    /// The nodes from the root to the row's leaf.
    pub fn path(&self, features: &Features) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(0), |&node: &usize| {
            self.0[node].split.map(|(cut, below)| below + usize::from(cut.is_above(features)))
        })
    }

    pub fn leaf(&self, features: &Features) -> usize {
        self.path(features).last().unwrap_or(0)
    }

    pub fn value(&self, features: &Features) -> &[f32] {
        &self.0[self.leaf(features)].value
    }

    /// Makes a leaf of each node whose cost as one is no more than that of its best subtree.
    pub fn prune(&mut self, mut costs: Vec<f32>) {
        for (at, node) in self.0.iter_mut().enumerate().rev() {
            let Some((_, below)) = node.split else { continue };
            let of_subtree = costs[below] + costs[below + 1];
            if costs[at] <= of_subtree {
                node.split = None;
            }
            costs[at] = costs[at].min(of_subtree);
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rule {
    /// Gini impurity for classes, squared error for gradients: the two have one formula.
    Squares,
    /// The same, with one threshold drawn for each feature.
    RandomThreshold,
    /// C4.5's: the best gain ratio among the features with at least the mean gain.
    GainRatio,
}

#[derive(Clone, Copy)]
pub struct Grower<'a> {
    pub x: &'a Matrix,
    pub cells: &'a [Cell],
    pub slots: usize,
    pub rule: Rule,
    pub depth: usize,
    pub lightest_leaf: f64,
    /// Added to a leaf's weight, which shrinks its value.
    pub lambda: f64,
    /// The share of the features that each node looks at.
    pub feature_share: f64,
}

struct Candidate {
    cut: Cut,
    gain: f64,
    side_weight: f64,
}

impl<'a> Grower<'a> {
    pub fn new(x: &'a Matrix, cells: &'a [Cell], slots: usize, depth: usize) -> Self {
        Self {
            x,
            cells,
            slots,
            depth,
            rule: Rule::Squares,
            lightest_leaf: 1e-9,
            lambda: 0.0,
            feature_share: 1.0,
        }
    }

    /// Rows of no weight are left out.
    pub fn grow(&self, samples: &[Sample], random: &mut StdRng) -> Tree {
        let rows = Vec::from_iter((0..samples.len()).filter(|&row| samples[row].weight > 0.0));
        let cells = with_weight(self.cells, samples);
        let (mut nodes, mut above) = (vec![Node::default()], vec![false; samples.len()]);
        let mut open = vec![(0, 0, rows, cells)];
        while let Some((at, depth, rows, mut cells)) = open.pop() {
            let total = Sums::of(self.slots, rows.iter().map(|&row| samples[row]));
            nodes[at].value =
                total.slots.iter().map(|sum| (sum / (total.weight + self.lambda)) as f32).collect();
            nodes[at].weight = total.weight as f32;
            let is_pure = self.slots > 1 && total.slots.iter().filter(|&&sum| sum > 0.0).count() == 1;
            if is_pure || depth == self.depth {
                continue;
            }
            let Some(cut) = self.best_cut(&cells, rows.len(), samples, &total, random) else { continue };
            rows.iter().for_each(|&row| above[row] = cut.is_above(self.x.row(row)));
            if depth + 1 == self.depth {
                cells.clear();
            }
            let (high_rows, low_rows) = rows.into_iter().partition(|&row| above[row]);
            let high_cells = cells.extract_if(.., |cell| above[cell.row as usize]).collect();
            let below = nodes.len();
            nodes[at].split = Some((cut, below));
            nodes.resize_with(below + 2, Node::default);
            open.extend([(below, depth + 1, low_rows, cells), (below + 1, depth + 1, high_rows, high_cells)]);
        }
        Tree(nodes)
    }

    fn best_cut(
        &self,
        cells: &[Cell],
        rows: usize,
        samples: &[Sample],
        total: &Sums,
        random: &mut StdRng,
    ) -> Option<Cut> {
        let mut features = Vec::from_iter(by_feature(cells));
        let quota = (features.len() as f64 * self.feature_share + random.random::<f64>()) as usize;
        let (mut candidates, mut side) = (Vec::new(), total.clone());
        let unsplit = self.purity(total.slots.iter().copied(), total.weight);
        for tried in 0..features.len() {
            if tried >= quota && !candidates.is_empty() {
                break;
            }
            let drawn = random.random_range(tried..features.len());
            features.swap(tried, drawn);
            let cells = features[tried];
            let mut best: Option<Candidate> = None;
            let mut consider = |cut, side: &Sums| {
                let rest = total.weight - side.weight;
                if side.weight.min(rest) >= self.lightest_leaf {
                    let others = total.slots.iter().zip(&side.slots).map(|(all, side)| all - side);
                    let gain = self.purity(side.slots.iter().copied(), side.weight)
                        + self.purity(others, rest)
                        - unsplit;
                    if gain > best.as_ref().map_or(1e-12, |best| best.gain) {
                        best = Some(Candidate { cut, gain, side_weight: side.weight });
                    }
                }
            };
            if self.rule == Rule::RandomThreshold {
                let cut = random_cut(cells, rows, random);
                let far = cells.iter().filter(|cell| (cell.value > cut.threshold) == (cut.threshold >= 0.0));
                consider(cut, &Sums::of(self.slots, far.map(|cell| samples[cell.row as usize])));
            } else {
                each_cut(cells, samples, &mut side, consider);
            }
            candidates.extend(best);
        }
        let mean_gain = candidates.iter().map(|it| it.gain).sum::<f64>() / candidates.len() as f64;
        let merit = |it: &Candidate| match self.rule {
            Rule::GainRatio if it.gain < mean_gain - 1e-9 => 0.0,
            Rule::GainRatio => it.gain / entropy([it.side_weight, total.weight - it.side_weight].into_iter()),
            Rule::Squares | Rule::RandomThreshold => it.gain,
        };
        candidates.iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).map(|best| best.cut)
    }

    fn purity(&self, slots: impl Iterator<Item = f64>, weight: f64) -> f64 {
        match self.rule {
            Rule::GainRatio => -weight * entropy(slots),
            Rule::Squares | Rule::RandomThreshold => {
                slots.map(|sum| sum * sum).sum::<f64>() / (weight + self.lambda)
            }
        }
    }
}

fn random_cut(cells: &[Cell], rows: usize, random: &mut StdRng) -> Cut {
    let (mut low, mut high) = (cells[0].value, cells[cells.len() - 1].value);
    if cells.len() < rows {
        (low, high) = (low.min(0.0), high.max(0.0));
    }
    Cut { feature: cells[0].feature, threshold: low + (high - low) * random.random::<f32>() }
}
