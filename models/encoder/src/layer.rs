use bincode::{Decode, Encode};
use reqlens_runtime::kernels::{add_scaled, mean_rows, vectorised};
use rten_simd::ops::{BitOps, NumOps};
use rten_simd::{Isa, SimdUnaryOp};
use rten_vecmath::{Erf, Exp, Gelu};

use crate::attention::Attention;
use crate::{Linear, Norm};

/// One transformer layer, normalised after each residual sum as in BERT.
#[derive(Clone, Debug, PartialEq, Encode, Decode)]
pub struct Layer {
    pub query: Linear,
    pub key_value: Linear,
    pub attended: Linear,
    pub attention_norm: Norm,
    pub expand: Linear,
    pub contract: Linear,
    pub output_norm: Norm,
    pub head_size: usize,
    /// Computes one row a sentence: the mean of its tokens, attending to them all.
    pub pooled: bool,
}

/// What the backward pass needs from the forward pass.
pub(crate) struct Trace {
    means: Option<Vec<f32>>,
    queries: Vec<f32>,
    keys_values: Vec<f32>,
    weights: Vec<Vec<f32>>,
    heads: Vec<f32>,
    attention_sum: Vec<f32>,
    middle: Vec<f32>,
    expanded: Vec<f32>,
    activated: Vec<f32>,
    output_sum: Vec<f32>,
    dropout: Dropout,
}

impl Layer {
    pub(crate) fn forward(&self, input: &[f32], lengths: &[usize], dropout: Dropout) -> (Vec<f32>, Trace) {
        let means = self.pooled.then(|| mean_rows(input, self.query.inputs(), lengths));
        let asking = means.as_deref().unwrap_or(input);
        let (queries, keys_values) = (self.query.forward(asking), self.key_value.forward(input));
        let (heads, weights) = self.attention(&queries, &keys_values, lengths).forward();
        let mut attention_sum = dropout.apply(self.attended.forward(&heads));
        add_scaled(&mut attention_sum, asking, 1.0);
        let middle = self.attention_norm.forward(&attention_sum);

        let expanded = self.expand.forward(&middle);
        let mut activated = expanded.clone();
        Gelu {}.map_mut(&mut activated);
        let mut output_sum = dropout.next().apply(self.contract.forward(&activated));
        add_scaled(&mut output_sum, &middle, 1.0);
        let output = self.output_norm.forward(&output_sum);
        (
            output,
            Trace {
                means,
                queries,
                keys_values,
                weights,
                heads,
                attention_sum,
                middle,
                expanded,
                activated,
                output_sum,
                dropout,
            },
        )
    }

    /// Takes the output's gradient and gives the input's, adding the parameters' to `gradient`.
    pub(crate) fn backward(
        &self,
        input: &[f32],
        lengths: &[usize],
        mut trace: Trace,
        mut errors: Vec<f32>,
        gradient: &mut Self,
    ) -> Vec<f32> {
        self.output_norm.backward(&trace.output_sum, &mut errors, &mut gradient.output_norm);
        let mut to_expanded = vec![0.0; trace.activated.len()];
        let dropped = trace.dropout.next().apply(errors.clone());
        self.contract.backward(&trace.activated, &dropped, &mut gradient.contract, &mut to_expanded);
        GeluSlope.map_mut(&mut trace.expanded);
        to_expanded.iter_mut().zip(&trace.expanded).for_each(|(error, slope)| *error *= slope);
        self.expand.backward(&trace.middle, &to_expanded, &mut gradient.expand, &mut errors);

        self.attention_norm.backward(&trace.attention_sum, &mut errors, &mut gradient.attention_norm);
        let mut to_heads = vec![0.0; trace.heads.len()];
        self.attended.backward(
            &trace.heads,
            &trace.dropout.apply(errors.clone()),
            &mut gradient.attended,
            &mut to_heads,
        );
        let attention = self.attention(&trace.queries, &trace.keys_values, lengths);
        let (to_queries, to_keys_values) = attention.backward(&trace.weights, &to_heads);
        self.query.backward(
            trace.means.as_deref().unwrap_or(input),
            &to_queries,
            &mut gradient.query,
            &mut errors,
        );
        if self.pooled {
            errors = spread_means(&errors, lengths);
        }
        self.key_value.backward(input, &to_keys_values, &mut gradient.key_value, &mut errors);
        errors
    }

    pub(crate) fn parameters(&mut self) -> impl Iterator<Item = &mut Vec<f32>> {
        let linears =
            [&mut self.query, &mut self.key_value, &mut self.attended, &mut self.expand, &mut self.contract];
        let norms = [&mut self.attention_norm, &mut self.output_norm];
        let linears = linears.into_iter().flat_map(|linear| [&mut linear.weights, &mut linear.bias]);
        linears.chain(norms.into_iter().flat_map(|norm| [&mut norm.gain, &mut norm.bias]))
    }

    fn attention<'a>(
        &self,
        queries: &'a [f32],
        keys_values: &'a [f32],
        lengths: &'a [usize],
    ) -> Attention<'a> {
        let Self { pooled, head_size, .. } = *self;
        Attention { queries, keys_values, lengths, pooled, head_size, inner: self.query.outputs() }
    }
}

/// The backward pass of taking each sentence's mean row.
pub(crate) fn spread_means(errors: &[f32], lengths: &[usize]) -> Vec<f32> {
    let mut spread = Vec::new();
    for (row, &length) in errors.chunks_exact(errors.len() / lengths.len()).zip(lengths) {
        for _ in 0..length {
            spread.extend(row.iter().map(|error| error / length as f32));
        }
    }
    spread
}

/// Its mask is a hash of the seed and the position, so the backward pass makes it again rather than store it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dropout {
    pub rate: f32,
    pub seed: u32,
}

impl Dropout {
    pub fn next(self) -> Self {
        Self { seed: scramble(self.seed.wrapping_add(1)), ..self }
    }

    fn apply(self, mut values: Vec<f32>) -> Vec<f32> {
        if self.rate > 0.0 {
            let (threshold, boost) = ((self.rate * u32::MAX as f32) as u32, 1.0 / (1.0 - self.rate));
            vectorised(
                #[inline(always)]
                || {
                    for (at, value) in values.iter_mut().enumerate() {
                        *value *=
                            if scramble(self.seed.wrapping_add(at as u32)) < threshold { 0.0 } else { boost };
                    }
                },
            );
        }
        values
    }
}

#[inline(always)]
fn scramble(value: u32) -> u32 {
    let value = (value ^ (value >> 16)).wrapping_mul(0x85eb_ca6b);
    let value = (value ^ (value >> 13)).wrapping_mul(0xc2b2_ae35);
    value ^ (value >> 16)
}

/// The derivative of GELU: the normal distribution's CDF, plus x times its density.
struct GeluSlope;

impl SimdUnaryOp<f32> for GeluSlope {
    #[inline(always)]
    fn eval<I: Isa>(&self, isa: I, x: I::F32) -> I::F32 {
        let ops = isa.f32();
        // Beyond this the slope is flat, and the density would be a slow, denormal number.
        let x = ops.clamp(x, ops.splat(-6.0), ops.splat(6.0));
        let half = ops.splat(0.5);
        let below =
            ops.mul_add(Erf::apply(isa, ops.mul(x, ops.splat(std::f32::consts::FRAC_1_SQRT_2))), half, half);
        let bell = Exp::apply(isa, ops.mul(ops.mul(x, x), ops.splat(-0.5)));
        ops.mul_add(ops.mul(x, ops.splat(std::f32::consts::TAU.sqrt().recip())), bell, below)
    }
}
