use bincode::{Decode, Encode};
use reqlens_runtime::kernels::{moments, normalise, vectorised};
use rten_simd::SimdOp;
use rten_vecmath::Sum;

/// Layer normalisation.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Norm {
    pub gain: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Norm {
    pub(crate) fn forward(&self, input: &[f32]) -> Vec<f32> {
        let mut output = input.to_vec();
        normalise(&mut output, &self.gain, &self.bias, self.epsilon);
        output
    }

    /// Turns the output's gradient in `errors` into the input's, and adds the parameters' to `gradient`.
    pub(crate) fn backward(&self, input: &[f32], errors: &mut [f32], gradient: &mut Self) {
        let width = self.gain.len();
        let mut products = vec![0.0; width];
        let (gain, to_gain, to_bias) =
            (&self.gain[..width], &mut gradient.gain[..width], &mut gradient.bias[..width]);
        vectorised(
            #[inline(always)]
            || {
                for (row, errors) in input.chunks_exact(width).zip(errors.chunks_exact_mut(width)) {
                    let (mean, scale) = moments(row, self.epsilon);
                    for at in 0..width {
                        let standard = (row[at] - mean) * scale;
                        to_gain[at] += errors[at] * standard;
                        to_bias[at] += errors[at];
                        errors[at] *= gain[at];
                        products[at] = errors[at] * standard;
                    }
                    let mean_error = Sum::new(errors).dispatch() / width as f32;
                    let mean_product = Sum::new(&products).dispatch() / width as f32;
                    for (error, value) in errors.iter_mut().zip(row) {
                        *error = (*error - mean_error - (value - mean) * scale * mean_product) * scale;
                    }
                }
            },
        );
    }
}
