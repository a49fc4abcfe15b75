//! Measures of predictions against the truth. They agree with scikit-learn's, with `zero_division=0`.

mod bootstrap;
mod tally;

pub use bootstrap::{Interval, bootstrap, bootstrap_groups};
pub use tally::{Counts, Tally};

/// A quotient that is 0 where it is undefined.
pub(crate) fn ratio(part: f64, whole: f64) -> f64 {
    if whole == 0.0 { 0.0 } else { part / whole }
}
