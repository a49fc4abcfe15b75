//! Seeded 95% percentile intervals.

use std::collections::BTreeMap;
use std::fmt;

use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde::{Deserialize, Serialize};

const RESAMPLES: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interval {
    /// The measure on all rows.
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl fmt::Display for Interval {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.3} ({:.3}–{:.3})", self.value, self.low, self.high)
    }
}

/// Resamples `rows` rows one by one. `measure` gets the positions of the rows drawn.
pub fn bootstrap(rows: usize, measure: impl Fn(&[usize]) -> f64) -> Interval {
    bootstrap_groups(0..rows, measure)
}

/// Resamples whole groups, such as projects, whose rows are not independent. `groups` names each row's.
pub fn bootstrap_groups<G: Ord>(
    groups: impl IntoIterator<Item = G>,
    measure: impl Fn(&[usize]) -> f64,
) -> Interval {
    let mut members = BTreeMap::<G, Vec<usize>>::new();
    for (row, group) in groups.into_iter().enumerate() {
        members.entry(group).or_default().push(row);
    }
    let members: Vec<_> = members.into_values().collect();
    let mut random = StdRng::seed_from_u64(0);
    let mut values: Vec<f64> = (0..RESAMPLES)
        .map(|_| {
            let drawn = members.iter().filter_map(|_| members.choose(&mut random));
            measure(&drawn.flatten().copied().collect::<Vec<_>>())
        })
        .collect();
    values.sort_by(f64::total_cmp);
    let tail = RESAMPLES / 40;
    Interval { value: measure(&members.concat()), low: values[tail], high: values[RESAMPLES - 1 - tail] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_of_a_share_is_the_normal_one_and_wider_for_groups() {
        let share = |rows: &[usize]| rows.iter().filter(|&&row| row < 200).count() as f64 / rows.len() as f64;
        let by_row = bootstrap(400, share);
        assert_eq!(by_row.value, 0.5);
        assert!((by_row.high - by_row.low - 0.098).abs() < 0.015, "{by_row}");
        let by_group = bootstrap_groups((0..400).map(|row| row / 40), share);
        assert!(by_group.high - by_group.low > 0.4, "{by_group}");
    }
}
