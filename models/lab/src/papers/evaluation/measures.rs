//! Every measure of the four papers, as scikit-learn defines it where it has one.

use super::Scored;
use crate::metrics::{Counts, Tally, ratio};
use crate::papers::scores::best;

#[derive(Clone, Copy)]
pub struct Measure {
    pub name: &'static str,
    pub of: fn(&[&Scored]) -> f64,
}

const fn measure(name: &'static str, of: fn(&[&Scored]) -> f64) -> Measure {
    Measure { name, of }
}

/// For sets of labels, the share of rows whose whole set is right.
pub const ACCURACY: Measure = measure("accuracy", |rows| tally(rows).accuracy());
pub const MACRO_F1: Measure = measure("macro_f1", |rows| tally(rows).macro_f1());
pub const MICRO_F1: Measure = measure("micro_f1", |rows| tally(rows).micro_f1());
pub const WEIGHTED_F1: Measure = measure("weighted_f1", |rows| tally(rows).weighted_f1());
pub const EXAMPLE_F1: Measure = measure("example_f1", |rows| mean(rows, |row| row.counts().f1()));
pub const AUC: Measure = measure("auc", area_under_curve);
pub const MCC: Measure = measure("mcc", |rows| Agreement::of(rows).matthews());
pub const KAPPA: Measure = measure("kappa", |rows| Agreement::of(rows).kappa());

/// Those that `evaluate` gives with an interval.
pub const HEADLINE: &[Measure] = &[ACCURACY, MACRO_F1, MICRO_F1, WEIGHTED_F1];

pub const ALWAYS: &[Measure] = &[
    measure("macro_precision", |rows| tally(rows).macro_average(Counts::precision)),
    measure("macro_recall", |rows| tally(rows).macro_average(Counts::recall)),
    measure("weighted_precision", |rows| tally(rows).weighted_average(Counts::precision)),
    measure("weighted_recall", |rows| tally(rows).weighted_average(Counts::recall)),
    AUC,
];

pub const OF_SINGLE_LABELS: &[Measure] = &[MCC, KAPPA];

pub const OF_LABEL_SETS: &[Measure] = &[
    measure("micro_precision", |rows| tally(rows).pooled().precision()),
    measure("micro_recall", |rows| tally(rows).pooled().recall()),
    measure("example_accuracy", |rows| mean(rows, |row| ratio(row.counts().hits as f64, row.union() as f64))),
    measure("example_precision", |rows| mean(rows, |row| row.counts().precision())),
    measure("example_recall", |rows| mean(rows, |row| row.counts().recall())),
    EXAMPLE_F1,
    measure("hamming_loss", |rows| {
        mean(rows, |row| (row.union() - row.counts().hits) as f64 / row.scores.len() as f64)
    }),
    measure("one_error", |rows| mean(rows, |row| f64::from(!row.truth.contains(&best(&row.scores))))),
    measure("coverage", |rows| mean(rows, |row| row.ranks().map(|rank| rank.0).fold(0.0, f64::max))),
    measure("ranking_loss", |rows| mean(rows, Scored::ranking_loss)),
    measure("average_precision", |rows| mean(rows, Scored::average_precision)),
];

pub fn tally(rows: &[&Scored]) -> Tally<usize> {
    Tally::of_sets(rows.iter().map(|row| (&row.truth, &row.predicted)))
}

fn mean(rows: &[&Scored], of: fn(&Scored) -> f64) -> f64 {
    ratio(rows.iter().map(|row| of(row)).sum(), rows.len() as f64)
}

impl Scored {
    fn counts(&self) -> Counts {
        let hits = self.truth.iter().filter(|label| self.predicted.contains(label)).count();
        Counts { hits, false_alarms: self.predicted.len() - hits, misses: self.truth.len() - hits }
    }

    fn union(&self) -> usize {
        self.predicted.len() + self.counts().misses
    }

    /// For each true label, how many labels score as high or higher, and how many of those are true.
    fn ranks(&self) -> impl Iterator<Item = (f64, f64)> {
        self.truth.iter().map(|&label| {
            let as_high = |other: &usize| self.scores[*other] >= self.scores[label];
            let all = (0..self.scores.len()).filter(as_high).count();
            (all as f64, self.truth.iter().copied().filter(as_high).count() as f64)
        })
    }

    fn ranking_loss(&self) -> f64 {
        let pairs = self.truth.len() * (self.scores.len() - self.truth.len());
        ratio(self.ranks().map(|(all, right)| all - right).sum(), pairs as f64)
    }

    fn average_precision(&self) -> f64 {
        let sum: f64 = self.ranks().map(|(all, right)| right / all).sum();
        if self.truth.is_empty() { 1.0 } else { sum / self.truth.len() as f64 }
    }
}

/// Each label against the rest, averaged over the labels that some rows have and others lack.
fn area_under_curve(rows: &[&Scored]) -> f64 {
    let areas = (0..rows.first().map_or(0, |row| row.scores.len())).filter_map(|label| {
        let mut scores =
            Vec::from_iter(rows.iter().map(|row| (row.scores[label], row.truth.contains(&label))));
        scores.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut positives, mut negatives, mut ordered_pairs) = (0.0, 0.0, 0.0);
        for tied in scores.chunk_by(|a, b| a.0 == b.0) {
            let yes = tied.iter().filter(|it| it.1).count() as f64;
            let no = tied.len() as f64 - yes;
            ordered_pairs += yes * (negatives + no / 2.0);
            (positives, negatives) = (positives + yes, negatives + no);
        }
        (positives * negatives > 0.0).then(|| ordered_pairs / (positives * negatives))
    });
    let areas = Vec::from_iter(areas);
    ratio(areas.iter().sum(), areas.len() as f64)
}

/// Chances that two labels are the same.
#[derive(Default)]
struct Agreement {
    observed: f64,
    by_chance: f64,
    among_true: f64,
    among_predicted: f64,
}

impl Agreement {
    fn of(rows: &[&Scored]) -> Self {
        let tally = tally(rows);
        let mut agreement = Self { observed: tally.accuracy(), ..Self::default() };
        for counts in tally.classes.values() {
            let [truth, predicted] =
                [counts.misses, counts.false_alarms].map(|it| (counts.hits + it) as f64 / rows.len() as f64);
            agreement.by_chance += truth * predicted;
            agreement.among_true += truth * truth;
            agreement.among_predicted += predicted * predicted;
        }
        agreement
    }

    fn kappa(&self) -> f64 {
        ratio(self.observed - self.by_chance, 1.0 - self.by_chance)
    }

    fn matthews(&self) -> f64 {
        ratio(self.observed - self.by_chance, ((1.0 - self.among_true) * (1.0 - self.among_predicted)).sqrt())
    }
}
