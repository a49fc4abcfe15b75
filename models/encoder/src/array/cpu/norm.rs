use reqlens_runtime::kernels::{moments, vectorised};
use rten_simd::SimdOp;
use rten_vecmath::Sum;

use crate::Norm;

pub fn backward(norm: &Norm, input: &[f32], errors: &mut [f32], gradient: &mut Norm) {
    let width = norm.gain.len();
    let mut products = vec![0.0; width];
    let (gain, to_gain, to_bias) =
        (&norm.gain[..width], &mut gradient.gain[..width], &mut gradient.bias[..width]);
    vectorised(
        #[inline(always)]
        || {
            for (row, errors) in input.chunks_exact(width).zip(errors.chunks_exact_mut(width)) {
                let (mean, scale) = moments(row, norm.epsilon);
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
