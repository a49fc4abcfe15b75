//! The progress of a long run of the model. It is drawn on a terminal only, and cleared when it is dropped.

use indicatif::{ProgressBar, ProgressStyle};

/// Requirements that each thread classifies between two steps of the bar.
const STEP_OF_A_THREAD: usize = 1024;

pub struct Progress {
    bar: ProgressBar,
    step: usize,
}

impl Progress {
    pub fn new(requirements: usize) -> Self {
        let step = STEP_OF_A_THREAD * rayon::current_num_threads();
        if requirements <= step {
            return Self { bar: ProgressBar::hidden(), step };
        }
        let style = ProgressStyle::with_template("Classifying {wide_bar} {human_pos} of {human_len}")
            .expect("a valid template");
        Self { bar: ProgressBar::new(requirements as u64).with_style(style), step }
    }

    pub fn in_steps<T, U>(&self, inputs: &[T], work: impl Fn(&[T]) -> Vec<U>) -> impl Iterator<Item = U> {
        inputs.chunks(self.step).flat_map(move |step| {
            let done = work(step);
            self.bar.inc(step.len() as u64);
            done
        })
    }
}
