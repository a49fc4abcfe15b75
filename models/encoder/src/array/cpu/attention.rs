use reqlens_runtime::kernels::{Head, Strided, attend, multiply, transpose, vectorised};

use crate::array::Attention;

impl Attention<'_, Vec<f32>> {
    pub(super) fn forward(&self) -> (Vec<f32>, Vec<Vec<f32>>) {
        let (mut output, mut scratch) = (vec![0.0; self.queries.len()], Vec::new());
        let weights = self.heads().map(|(head, query_at, _)| {
            let mut weights = Vec::new();
            attend(head, &mut output[query_at..], self.inner, &mut weights, &mut scratch);
            weights
        });
        let weights = weights.collect();
        (output, weights)
    }

    pub(super) fn backward(&self, weights: &[Vec<f32>], from_output: &[f32]) -> (Vec<f32>, Vec<f32>) {
        let (mut to_queries, mut to_keys_values) =
            (vec![0.0; self.queries.len()], vec![0.0; self.keys_values.len()]);
        let (mut scratch, mut to_scores, mut expected) = (Vec::new(), Vec::new(), Vec::new());
        let scale = (self.head_size as f32).sqrt().recip();
        for ((head, query_at, key_at), weights) in self.heads().zip(weights) {
            let errors = Strided { data: &from_output[query_at..], ..head.queries };
            let width = weights.len() / head.keys.rows;
            let by_key = Strided::new(weights, head.keys.rows, head.queries.rows, width);
            multiply(by_key, errors, &mut to_keys_values[key_at + self.inner..], 2 * self.inner);

            to_scores.resize(weights.len(), 0.0);
            multiply(head.values, transpose(errors, &mut scratch), &mut to_scores, width);
            expected.clear();
            expected.resize(width, 0.0);
            vectorised(
                #[inline(always)]
                || {
                    for (errors, weights) in to_scores.chunks_exact(width).zip(weights.chunks_exact(width)) {
                        for ((sum, error), weight) in expected.iter_mut().zip(errors).zip(weights) {
                            *sum += error * weight;
                        }
                    }
                    for (errors, weights) in
                        to_scores.chunks_exact_mut(width).zip(weights.chunks_exact(width))
                    {
                        for ((error, sum), weight) in errors.iter_mut().zip(&expected).zip(weights) {
                            *error = (*error - sum) * weight * scale;
                        }
                    }
                },
            );
            let to_scores = Strided { data: &to_scores, ..by_key };
            multiply(to_scores, head.queries, &mut to_keys_values[key_at..], 2 * self.inner);
            multiply(to_scores.transposed(), head.keys, &mut to_queries[query_at..], self.inner);
        }
        (to_queries, to_keys_values)
    }

    fn heads(&self) -> impl Iterator<Item = (Head<'_>, usize, usize)> {
        Head::all(self.queries, self.keys_values, self.lengths, self.pooled, self.head_size, self.inner)
    }
}
