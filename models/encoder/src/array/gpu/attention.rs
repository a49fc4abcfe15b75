//! A block of threads takes one head of one sentence. Its weights have a row for each query and head, as
//! long as the batch's longest sentence.

use cudarc::driver::DeviceRepr;

use super::device::launch;
use super::{GpuArray, starts};
use crate::array::{Array, Attention};

/// What fits in the shared memory of kernels.cu.
const MOST_TOKENS: usize = 128;
const WIDEST_HEAD: usize = 64;

/// As in kernels.cu.
#[repr(C)]
struct Shape {
    pooled: u32,
    head_size: u32,
    heads: u32,
    longest: u32,
}

// SAFETY: it is `repr(C)`, and holds numbers alone.
unsafe impl DeviceRepr for Shape {}

impl Attention<'_, GpuArray> {
    pub(super) fn forward(&self) -> (GpuArray, GpuArray) {
        let (shape, blocks, starts) = (self.shape(), self.blocks(), starts(self.lengths));
        let mut out = GpuArray::unwritten(self.queries.size());
        let mut weights = GpuArray::unwritten(self.queries.size() / self.head_size * shape.longest as usize);
        launch!(
            "attend",
            blocks,
            &mut out.0,
            &mut weights.0,
            &self.queries.0,
            &self.keys_values.0,
            &starts,
            &shape
        );
        (out, weights)
    }

    pub(super) fn backward(&self, weights: &GpuArray, errors: &GpuArray) -> (GpuArray, GpuArray) {
        let [mut to_queries, mut to_keys_values, mut to_scores] =
            [self.queries, self.keys_values, weights].map(|like| GpuArray::unwritten(like.size()));
        launch!(
            "through_attention",
            self.blocks(),
            &mut to_queries.0,
            &mut to_keys_values.0,
            &mut to_scores.0,
            &errors.0,
            &weights.0,
            &self.queries.0,
            &self.keys_values.0,
            &starts(self.lengths),
            &self.shape()
        );
        (to_queries, to_keys_values)
    }

    fn blocks(&self) -> [usize; 2] {
        [self.lengths.len(), self.inner / self.head_size]
    }

    fn shape(&self) -> Shape {
        let longest = self.lengths.iter().copied().max().unwrap_or(0);
        assert!(longest <= MOST_TOKENS && self.head_size <= WIDEST_HEAD, "a head is too large for the GPU");
        let [head_size, heads, longest] = [self.head_size, self.blocks()[1], longest].map(|size| size as u32);
        Shape { pooled: self.pooled.into(), head_size, heads, longest }
    }
}
