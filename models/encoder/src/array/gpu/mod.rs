//! Arrays in an NVIDIA GPU's memory. Products use TF32, so they agree with the processor's to three digits.

mod attention;
mod device;

use anyhow::{Result, anyhow};
use bincode::de::Decoder;
use bincode::enc::Encoder;
use bincode::error::{DecodeError, EncodeError};
use bincode::{Decode, Encode};
use cudarc::cublas::sys::cublasOperation_t::{CUBLAS_OP_N, CUBLAS_OP_T};
use cudarc::cublas::{Gemm, GemmConfig};
use cudarc::driver::{CudaSlice, DeviceRepr};

use self::device::{DEVICE, THREADS, device, launch};
use super::{AdamStep, Array, Attention, Matrix};
use crate::Norm;

const WARP: usize = 32;
/// How many partial sums a squared length is gathered in. They are added in a fixed order, so a run repeats.
const PARTIAL_SUMS: usize = 256;

#[derive(Clone)]
pub struct GpuArray(CudaSlice<f32>);

// SAFETY: it is `repr(C)`, and holds floats alone.
unsafe impl DeviceRepr for AdamStep {}

impl GpuArray {
    /// Says why the GPU cannot be used, if so. Everything else takes it for granted.
    pub fn check_device() -> Result<()> {
        DEVICE.as_ref().map(|_| ()).map_err(|error| anyhow!("{error:#}"))
    }

    /// For a kernel to fill.
    fn unwritten(size: usize) -> Self {
        // SAFETY: any bits are a float.
        Self(unsafe { device().stream.alloc(size) }.expect("the GPU has the memory"))
    }

    /// A thread for each value.
    fn each_value(&self) -> [usize; 2] {
        [self.size().div_ceil(THREADS), 1]
    }
}

/// The first row of each run, and then the end of the last.
fn starts(lengths: &[usize]) -> CudaSlice<usize> {
    let mut starts = vec![0];
    lengths.iter().for_each(|length| starts.push(starts[starts.len() - 1] + length));
    device().stream.clone_htod(&starts).expect("the GPU has the memory")
}

/// A warp for each row.
fn each_row(rows: usize) -> [usize; 2] {
    [rows.div_ceil(THREADS / WARP), 1]
}

impl Array for GpuArray {
    const SENTENCES_PER_BATCH: usize = 512;
    const ARRAYS_PER_TASK: usize = usize::MAX;
    type Weights = Self;

    fn from_host(values: Vec<f32>) -> Self {
        Self(device().stream.clone_htod(&values).expect("the GPU has the memory"))
    }

    fn to_host(&self) -> Vec<f32> {
        device().stream.clone_dtoh(&self.0).expect("the GPU's work succeeds")
    }

    fn zeros(size: usize) -> Self {
        Self(device().stream.alloc_zeros(size).expect("the GPU has the memory"))
    }

    fn size(&self) -> usize {
        self.0.len()
    }

    fn add(&mut self, other: &Self) {
        assert_eq!(self.size(), other.size());
        launch!("add", self.each_value(), &mut self.0, &other.0, &other.size());
    }

    fn add_product(&mut self, left: Matrix<Self>, right: Matrix<Self>) {
        let shape = |matrix: &Matrix<Self>| {
            let (rows, width) = ((matrix.values.size() / matrix.width) as i32, matrix.width as i32);
            if matrix.transposed { (width, rows, CUBLAS_OP_T) } else { (rows, width, CUBLAS_OP_N) }
        };
        let ((n, k, transb), (depth, m, transa)) = (shape(&left), shape(&right));
        assert!(k == depth && self.size() == m as usize * n as usize, "the shapes agree");
        // cuBLAS reads columns where we store rows, so it is given the factors the other way round.
        let (lda, ldb) = (right.width as i32, left.width as i32);
        let config = GemmConfig { transa, transb, m, n, k, alpha: 1.0, lda, ldb, beta: 1.0, ldc: m };
        let products = device().products.lock().expect("no product has panicked");
        device().stream.context().bind_to_thread().expect("the GPU is there");
        // SAFETY: the shapes were checked.
        unsafe { products.gemm(config, &right.values.0, &left.values.0, &mut self.0) }
            .expect("the GPU takes the product");
    }

    fn repeated(&self, count: usize) -> Self {
        let mut rows = Self::unwritten(self.size() * count);
        launch!("repeat", [count, 1], &mut rows.0, &self.0, &self.size());
        rows
    }

    fn add_rows(&mut self, rows: &Self) {
        let width = self.size();
        launch!("add_rows", [width.div_ceil(8), 1], &mut self.0, &rows.0, &(rows.size() / width), &width);
    }

    fn mean_rows(&self, lengths: &[usize]) -> Self {
        let width = self.size() / lengths.iter().sum::<usize>();
        let mut means = Self::unwritten(lengths.len() * width);
        launch!("mean_rows", [lengths.len(), 1], &mut means.0, &self.0, &starts(lengths), &width);
        means
    }

    fn spread_means(&self, lengths: &[usize]) -> Self {
        let width = self.size() / lengths.len();
        let mut rows = Self::unwritten(lengths.iter().sum::<usize>() * width);
        launch!("spread_means", [lengths.len(), 1], &mut rows.0, &self.0, &starts(lengths), &width);
        rows
    }

    fn normalised(&self, Norm { gain, bias, epsilon }: &Norm<Self>) -> Self {
        let (mut out, width, rows) = (Self::unwritten(self.size()), gain.size(), self.size() / gain.size());
        launch!("normalise", each_row(rows), &mut out.0, &self.0, &gain.0, &bias.0, epsilon, &rows, &width);
        out
    }

    fn through_norm(&mut self, input: &Self, norm: &Norm<Self>, gradient: &mut Norm<Self>) {
        let (width, rows) = (norm.gain.size(), self.size() / norm.gain.size());
        let mut to_gain = Self::unwritten(self.size());
        gradient.bias.add_rows(self);
        let (gain, epsilon) = (&norm.gain.0, &norm.epsilon);
        launch!(
            "through_norm",
            each_row(rows),
            &mut self.0,
            &mut to_gain.0,
            &input.0,
            gain,
            epsilon,
            &rows,
            &width
        );
        gradient.gain.add_rows(&to_gain);
    }

    fn gelu(&self) -> Self {
        let mut out = Self::unwritten(self.size());
        launch!("gelu", self.each_value(), &mut out.0, &self.0, &self.size());
        out
    }

    fn through_gelu(&mut self, input: Self) {
        launch!("through_gelu", self.each_value(), &mut self.0, &input.0, &input.size());
    }

    fn mask(&mut self, seed: u32, threshold: u32, boost: f32) {
        let size = self.size();
        launch!("mask", self.each_value(), &mut self.0, &seed, &threshold, &boost, &size);
    }

    fn attend(attention: Attention<Self>) -> (Self, Self) {
        attention.forward()
    }

    fn through_attention(&self, attention: Attention<Self>, weights: &Self) -> (Self, Self) {
        attention.backward(weights, self)
    }

    fn squared_length<'a>(arrays: impl Iterator<Item = &'a Self>) -> f32 {
        let mut sums = Self::zeros(PARTIAL_SUMS * THREADS);
        for array in arrays {
            launch!("add_squares", [PARTIAL_SUMS, 1], &mut sums.0, &array.0, &array.size());
        }
        sums.to_host().iter().sum()
    }

    fn descend(&mut self, gradient: &Self, momentum: &mut Self, variance: &mut Self, step: AdamStep) {
        let size = self.size();
        launch!(
            "descend",
            self.each_value(),
            &mut self.0,
            &gradient.0,
            &mut momentum.0,
            &mut variance.0,
            &step,
            &size
        );
    }
}

impl Encode for GpuArray {
    fn encode<E: Encoder>(&self, encoder: &mut E) -> Result<(), EncodeError> {
        self.to_host().encode(encoder)
    }
}

impl<Context> Decode<Context> for GpuArray {
    fn decode<D: Decoder<Context = Context>>(decoder: &mut D) -> Result<Self, DecodeError> {
        Vec::decode(decoder).map(Self::from_host)
    }
}
