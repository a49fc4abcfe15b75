//! Arrays in the processor's own memory.

mod attention;
mod gelu;
mod norm;

use reqlens_runtime::kernels::{add_scaled, mean_rows, normalise, vectorised};
use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_vecmath::{Gelu, SumSquare};

use super::{AdamStep, Array, Attention, Matrix};
use crate::Norm;
use crate::dropout::scramble;

impl Array for Vec<f32> {
    const SENTENCES_PER_BATCH: usize = 16;
    const ARRAYS_PER_TASK: usize = 1;
    type Weights = Vec<Vec<f32>>;

    fn from_host(values: Vec<f32>) -> Self {
        values
    }

    fn to_host(&self) -> Vec<f32> {
        self.clone()
    }

    fn zeros(size: usize) -> Self {
        vec![0.0; size]
    }

    fn size(&self) -> usize {
        self.len()
    }

    fn add(&mut self, other: &Self) {
        add_scaled(self, other, 1.0);
    }

    fn add_product(&mut self, left: Matrix<Self>, right: Matrix<Self>) {
        let adding = GemmOptions { beta: 1.0, ..Default::default() };
        GemmExecutor::<f32>::new()
            .gemm(self, GemmInputA::Unpacked(view(left)), GemmInputB::Unpacked(view(right)), adding)
            .expect("the shapes agree");
    }

    fn repeated(&self, count: usize) -> Self {
        self.repeat(count)
    }

    fn add_rows(&mut self, rows: &Self) {
        rows.chunks_exact(self.len()).for_each(|row| add_scaled(self, row, 1.0));
    }

    fn mean_rows(&self, lengths: &[usize]) -> Self {
        mean_rows(self, self.len() / lengths.iter().sum::<usize>(), lengths)
    }

    fn spread_means(&self, lengths: &[usize]) -> Self {
        let mut spread = Vec::new();
        for (row, &length) in self.chunks_exact(self.len() / lengths.len()).zip(lengths) {
            for _ in 0..length {
                spread.extend(row.iter().map(|error| error / length as f32));
            }
        }
        spread
    }

    fn normalised(&self, norm: &Norm) -> Self {
        let mut output = self.clone();
        normalise(&mut output, &norm.gain, &norm.bias, norm.epsilon);
        output
    }

    fn through_norm(&mut self, input: &Self, norm: &Norm, gradient: &mut Norm) {
        norm::backward(norm, input, self, gradient);
    }

    fn gelu(&self) -> Self {
        let mut output = self.clone();
        Gelu {}.map_mut(&mut output);
        output
    }

    fn through_gelu(&mut self, mut input: Self) {
        gelu::GeluSlope.map_mut(&mut input);
        self.iter_mut().zip(input).for_each(|(error, slope)| *error *= slope);
    }

    fn mask(&mut self, seed: u32, threshold: u32, boost: f32) {
        vectorised(
            #[inline(always)]
            || {
                for (at, value) in self.iter_mut().enumerate() {
                    *value *= if scramble(seed.wrapping_add(at as u32)) < threshold { 0.0 } else { boost };
                }
            },
        );
    }

    fn attend(attention: Attention<Self>) -> (Self, Self::Weights) {
        attention.forward()
    }

    fn through_attention(&self, attention: Attention<Self>, weights: &Self::Weights) -> (Self, Self) {
        attention.backward(weights, self)
    }

    fn squared_length<'a>(arrays: impl Iterator<Item = &'a Self>) -> f32 {
        arrays.map(|values| SumSquare::new(values).dispatch()).sum()
    }

    fn descend(&mut self, gradient: &Self, momentum: &mut Self, variance: &mut Self, step: AdamStep) {
        let AdamStep { gradient_scale, rate, weight_decay, betas, corrections } = step;
        let values = self.iter_mut().zip(gradient).zip(momentum.iter_mut().zip(variance));
        vectorised(
            #[inline(always)]
            || {
                for ((weight, gradient), (momentum, variance)) in values {
                    // The tiny terms keep idle moments from decaying into slow, denormal numbers.
                    let slope = gradient * gradient_scale + 1e-18;
                    *momentum = betas[0] * *momentum + (1.0 - betas[0]) * slope;
                    *variance = betas[1] * *variance + (1.0 - betas[1]) * slope * slope + 1e-30;
                    let step = *momentum * corrections[0] / ((*variance * corrections[1]).sqrt() + 1e-8);
                    *weight -= rate * (step + weight_decay * *weight);
                }
            },
        );
    }
}

fn view(Matrix { values, width, transposed }: Matrix<'_, Vec<f32>>) -> rten_tensor::Matrix<'_, f32> {
    let stored = rten_tensor::Matrix::from_data([values.len() / width, width], values.as_slice());
    if transposed { stored.transposed() } else { stored }
}
