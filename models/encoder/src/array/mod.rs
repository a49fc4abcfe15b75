//! The arithmetic that training needs, on the processor or on a GPU. The layers are written once, over [`Array`].

mod cpu;
mod gpu;

use bincode::{Decode, Encode};
pub use gpu::GpuArray;

use crate::Norm;

/// Floats in rows that lie back to back. Where a method takes `lengths`, they divide the rows into runs.
pub trait Array: Clone + Send + Sync + Encode + Decode<()> {
    /// How many sentences keep the device busy when nothing is learned from them.
    const SENTENCES_PER_BATCH: usize;
    /// How many arrays one thread should update at least. A GPU takes its orders fastest from a single one.
    const ARRAYS_PER_TASK: usize;
    /// The attention weights, kept for the backward pass.
    type Weights;

    fn from_host(values: Vec<f32>) -> Self;
    fn to_host(&self) -> Vec<f32>;
    fn zeros(size: usize) -> Self;
    fn size(&self) -> usize;

    fn add(&mut self, other: &Self);
    fn add_product(&mut self, left: Matrix<Self>, right: Matrix<Self>);
    /// This row, so many times.
    fn repeated(&self, count: usize) -> Self;
    /// Adds each of `rows` to this row.
    fn add_rows(&mut self, rows: &Self);
    /// The mean row of each run.
    fn mean_rows(&self, lengths: &[usize]) -> Self;
    /// The backward pass of [`Self::mean_rows`].
    fn spread_means(&self, lengths: &[usize]) -> Self;

    fn normalised(&self, norm: &Norm<Self>) -> Self;
    /// Turns the gradient of a norm's output into that of its `input`, and adds its parameters' to `gradient`.
    fn through_norm(&mut self, input: &Self, norm: &Norm<Self>, gradient: &mut Norm<Self>);
    fn gelu(&self) -> Self;
    /// Turns the gradient of GELU's output into that of its `input`.
    fn through_gelu(&mut self, input: Self);
    /// Multiplies by `boost`, or by zero where the hash of `seed` and the position is below `threshold`.
    fn mask(&mut self, seed: u32, threshold: u32, boost: f32);

    /// The heads' outputs side by side.
    fn attend(attention: Attention<Self>) -> (Self, Self::Weights);
    /// The gradients of the queries, and of the keys and values.
    fn through_attention(&self, attention: Attention<Self>, weights: &Self::Weights) -> (Self, Self);

    fn squared_length<'a>(arrays: impl Iterator<Item = &'a Self>) -> f32
    where
        Self: 'a;
    fn descend(&mut self, gradient: &Self, momentum: &mut Self, variance: &mut Self, step: AdamStep);
}

pub struct Matrix<'a, A> {
    pub values: &'a A,
    /// Of a row as it is stored.
    pub width: usize,
    pub transposed: bool,
}

impl<'a, A> Matrix<'a, A> {
    pub fn new(values: &'a A, width: usize) -> Self {
        Self { values, width, transposed: false }
    }

    pub fn transposed(values: &'a A, width: usize) -> Self {
        Self { values, width, transposed: true }
    }
}

/// Attention within each sentence of a packed batch.
pub struct Attention<'a, A> {
    pub queries: &'a A,
    /// Each row holds a token's keys and then its values.
    pub keys_values: &'a A,
    pub lengths: &'a [usize],
    /// Whether each sentence has one query, rather than one for each token.
    pub pooled: bool,
    pub head_size: usize,
    /// The width of all heads together.
    pub inner: usize,
}

/// One step of AdamW. The GPU's kernel reads these fields in this order.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct AdamStep {
    pub gradient_scale: f32,
    pub rate: f32,
    pub weight_decay: f32,
    pub betas: [f32; 2],
    /// What makes up for the two moments having started at zero.
    pub corrections: [f32; 2],
}
