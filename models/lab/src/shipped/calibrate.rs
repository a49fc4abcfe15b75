//! Making the confidence the chance that an author agrees.

use reqlens_runtime::{Calibration, Kind, Logits, Prediction};

use super::target::surprise;

const BINS: usize = 10;

/// The slope and noise under which the authors' kinds are most likely.
pub fn fit(cases: &[(Logits, Kind)]) -> Calibration {
    let loss = |calibration| -> f32 {
        cases
            .iter()
            .map(|(logits, kind)| surprise(Prediction::new(logits, calibration).probability_of(*kind)))
            .sum()
    };
    let grid = (4..=40_u8).flat_map(|slope| {
        (0..=20_u8)
            .map(move |noise| Calibration { slope: f32::from(slope) * 0.05, noise: f32::from(noise) * 0.005 })
    });
    let scored = grid.map(|calibration| (loss(calibration), calibration));
    scored.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(Calibration::NONE, |best| best.1)
}

/// The expected calibration error over equal bins of confidence from 0 to 1. A case says whether it was right.
pub fn error(cases: impl Iterator<Item = (f32, bool)>) -> f64 {
    let (mut gaps, mut count) = ([0.0; BINS], 0.0);
    for (confidence, right) in cases {
        gaps[((confidence * BINS as f32) as usize).min(BINS - 1)] += f64::from(confidence) - f64::from(right);
        count += 1.0;
    }
    gaps.iter().map(|gap| gap.abs()).sum::<f64>() / count
}

#[test]
fn the_error_is_the_weighted_gap_between_confidence_and_accuracy() {
    let cases = [(0.75, true), (0.75, false), (1.0, true), (1.0, true)];
    assert_eq!(error(cases.into_iter()), 0.125);
}
