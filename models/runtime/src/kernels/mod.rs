//! The float arithmetic between the matrix products, shared by inference and training.

mod attention;

pub use attention::{Head, Strided, TILE, attend, multiply, transpose};
use rten_simd::{Isa, SimdOp};
use rten_vecmath::{Sum, SumSquareSub};

/// Compiles plain loops for each instruction set, and runs the best that this processor has.
/// Mark the closure `#[inline(always)]`, or it is compiled for the baseline alone.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);
    impl<T, F: FnOnce() -> T> SimdOp for Work<F> {
        type Output = T;
        #[inline(always)]
        fn eval<I: Isa>(self, _: I) -> T {
            self.0()
        }
    }
    Work(work).dispatch()
}

/// A row's mean, and the reciprocal of its standard deviation.
pub fn moments(row: &[f32], epsilon: f32) -> (f32, f32) {
    let mean = Sum::new(row).dispatch() / row.len() as f32;
    let variance = SumSquareSub::new(row, mean).dispatch() / row.len() as f32;
    (mean, (variance + epsilon).sqrt().recip())
}

/// Layer normalisation of each row, in place.
pub fn normalise(rows: &mut [f32], gain: &[f32], bias: &[f32], epsilon: f32) {
    vectorised(
        #[inline(always)]
        || {
            for row in rows.chunks_exact_mut(gain.len()) {
                let (mean, scale) = moments(row, epsilon);
                for ((value, gain), bias) in row.iter_mut().zip(gain).zip(bias) {
                    *value = (*value - mean) * scale * gain + bias;
                }
            }
        },
    );
}

/// The mean row of each sentence, where `rows` holds sentences of these lengths back to back.
pub fn mean_rows(rows: &[f32], width: usize, lengths: &[usize]) -> Vec<f32> {
    let mut means = vec![0.0; lengths.len() * width];
    let mut rows = rows.chunks_exact(width);
    for (mean, &length) in means.chunks_exact_mut(width).zip(lengths) {
        for row in rows.by_ref().take(length) {
            add_scaled(mean, row, 1.0 / length as f32);
        }
    }
    means
}

/// Halves the sentences' lengths, and gives the runs whose [`mean_rows`] do that. An odd last row stays alone.
pub fn pair_up(lengths: &mut [usize]) -> Vec<usize> {
    let mut runs = Vec::new();
    for length in lengths {
        runs.extend((0..*length).step_by(2).map(|row| (*length - row).min(2)));
        *length = length.div_ceil(2);
    }
    runs
}

pub fn add_scaled(sum: &mut [f32], values: &[f32], scale: f32) {
    vectorised(
        #[inline(always)]
        || sum.iter_mut().zip(values).for_each(|(sum, value)| *sum += scale * value),
    );
}

pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    const LANES: usize = 32;
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    vectorised(
        #[inline(always)]
        || {
            for (a, b) in a.iter().zip(b) {
                (0..LANES).for_each(|lane| sums[lane] += a[lane] * b[lane]);
            }
        },
    );
    sums.into_iter().chain(a_rest.iter().zip(b_rest).map(|(a, b)| a * b)).sum()
}
