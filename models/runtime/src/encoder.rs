//! The int8 transformer. Sentences lie back to back without padding, and each row is quantised by itself,
//! so a sentence's result never depends on its neighbours.

use rten_gemm::{GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix, QuantParams};
use rten_simd::{SimdOp, SimdUnaryOp};
use rten_tensor::Matrix;
use rten_vecmath::{Gelu, MinMax};

use crate::file::{Layer, Linear, Norm, Weights};
use crate::kernels::{Head, attend, mean_rows, normalise, pair_up, vectorised};

type Gemm = GemmExecutor<u8, i8, i32>;

pub struct Encoder<'a> {
    pub weights: Weights<'a>,
    /// Each layer's five matrices, in the order of this processor's kernel.
    packed: Vec<[Packed<'a>; 5]>,
}

struct Packed<'a> {
    matrix: PackedBMatrix<i8>,
    linear: Linear<'a>,
}

/// One thread's buffers, kept from batch to batch.
#[derive(Default)]
pub struct Workspace {
    products: Products,
    states: Vec<f32>,
    queries: Vec<f32>,
    keys_values: Vec<f32>,
    inner: Vec<f32>,
    attention: Vec<f32>,
    turned: Vec<f32>,
}

impl<'a> Encoder<'a> {
    pub fn new(weights: Weights<'a>) -> Self {
        let gemm = Gemm::new();
        let pack = |linear: Linear<'a>| {
            let outputs = linear.bias.len();
            let matrix = Matrix::from_data([linear.weights.len() / outputs, outputs], linear.weights);
            Packed { matrix: gemm.prepack_b(matrix), linear }
        };
        let matrices =
            |layer: &Layer<'a>| [layer.query, layer.key_value, layer.attended, layer.expand, layer.contract];
        Self { packed: weights.layers.iter().map(|layer| matrices(layer).map(pack)).collect(), weights }
    }

    /// A row of features for each sentence.
    pub fn encode<'w>(&self, sentences: &[Vec<u32>], space: &'w mut Workspace) -> &'w [f32] {
        let header = &self.weights.header;
        let mut lengths: Vec<usize> = sentences.iter().map(Vec::len).collect();
        self.look_up(sentences, &mut space.states);
        for (depth, (layer, packed)) in self.weights.layers.iter().zip(&self.packed).enumerate() {
            let [query, key_value, attended, expand, contract] = packed;
            if depth == header.unpaired_layers {
                space.states = mean_rows(&space.states, header.hidden, &pair_up(&mut lengths));
            }
            space.products.load(&space.states, header.hidden);
            space.products.write(key_value, &mut space.keys_values);
            // The last layer computes one row a sentence: the mean of its tokens, attending to them all.
            let pooled = depth + 1 == header.layers;
            if pooled {
                space.states = mean_rows(&space.states, header.hidden, &lengths);
                space.products.load(&space.states, header.hidden);
            }
            space.products.write(query, &mut space.queries);
            self.attend(&lengths, pooled, space);
            space.products.load(&space.inner, header.heads * header.head_size);
            space.products.add(attended, &mut space.states);
            self.normalise(&mut space.states, layer.attention_norm);

            space.products.load(&space.states, header.hidden);
            space.products.write(expand, &mut space.inner);
            Gelu {}.map_mut(&mut space.inner);
            space.products.load(&space.inner, header.feed_forward);
            space.products.add(contract, &mut space.states);
            self.normalise(&mut space.states, layer.output_norm);
        }
        &space.states
    }

    fn look_up(&self, sentences: &[Vec<u32>], states: &mut Vec<f32>) {
        let Weights { words, word_scales, positions, .. } = self.weights;
        let hidden = self.weights.header.hidden;
        states.resize(sentences.iter().map(Vec::len).sum::<usize>() * hidden, 0.0);
        let tokens =
            sentences.iter().flat_map(|sentence| sentence.iter().zip(positions.chunks_exact(hidden)));
        for (state, (&token, position)) in states.chunks_exact_mut(hidden).zip(tokens) {
            let (word, scale) = (&words[token as usize * hidden..][..hidden], word_scales[token as usize]);
            vectorised(
                #[inline(always)]
                || {
                    for ((state, &word), position) in state.iter_mut().zip(word).zip(position) {
                        *state = f32::from(word) * scale + position;
                    }
                },
            );
        }
        self.normalise(states, self.weights.input_norm);
    }

    fn attend(&self, lengths: &[usize], pooled: bool, space: &mut Workspace) {
        let size = self.weights.header.head_size;
        let inner = self.weights.header.heads * size;
        space.inner.resize(space.queries.len(), 0.0);
        for (head, at, _) in Head::all(&space.queries, &space.keys_values, lengths, pooled, size, inner) {
            attend(head, &mut space.inner[at..], inner, &mut space.attention, &mut space.turned);
        }
    }

    fn normalise(&self, states: &mut [f32], norm: Norm) {
        normalise(states, norm.gain, norm.bias, self.weights.header.epsilon);
    }
}

/// Quantised rows, and their products with packed matrices.
#[derive(Default)]
struct Products {
    gemm: Gemm,
    rows: Vec<u8>,
    scales: Vec<f32>,
    zero_points: Vec<u8>,
    sums: Vec<i32>,
}

impl Products {
    fn load(&mut self, rows: &[f32], width: usize) {
        // Adding this rounds a float to a whole number, which is left in its low bits.
        const ROUNDER: f32 = (1 << 23) as f32;
        self.rows.resize(rows.len(), 0);
        self.scales.clear();
        self.zero_points.clear();
        for (row, quantised) in rows.chunks_exact(width).zip(self.rows.chunks_exact_mut(width)) {
            let (least, most) = MinMax::new(row).dispatch();
            // One step is spare, so that rounding never carries a value out of the byte.
            let scale = ((most.max(0.0) - least.min(0.0)) / 254.0).max(f32::MIN_POSITIVE);
            let zero_point = (0.999 - least.min(0.0) / scale) as u8;
            let (factor, shift) = (scale.recip(), f32::from(zero_point) + ROUNDER);
            // rten's `Quantize` does the same, but its intrinsics are not inlined and it took a third of all the time.
            vectorised(
                #[inline(always)]
                || {
                    for (byte, value) in quantised.iter_mut().zip(row) {
                        *byte = (value * factor + shift).to_bits() as u8;
                    }
                },
            );
            self.scales.push(scale);
            self.zero_points.push(zero_point);
        }
    }

    fn write(&mut self, packed: &Packed, out: &mut Vec<f32>) {
        out.resize(self.scales.len() * packed.linear.bias.len(), 0.0);
        self.multiply(packed, out, |out, value| *out = value);
    }

    fn add(&mut self, packed: &Packed, out: &mut [f32]) {
        self.multiply(packed, out, |out, value| *out += value);
    }

    fn multiply(&mut self, packed: &Packed, out: &mut [f32], store: impl Fn(&mut f32, f32)) {
        let Linear { scales, bias, .. } = packed.linear;
        if self.sums.len() < out.len() {
            self.sums.resize(out.len(), 0);
        }
        let sums = &mut self.sums[..out.len()];
        let rows =
            Matrix::from_data([self.scales.len(), self.rows.len() / self.scales.len()], self.rows.as_slice());
        // Left to the product, the rows would be packed again for each thread's share of the columns.
        let quantisation = QuantParams { zero_point: &self.zero_points };
        let rows = self.gemm.prepack_a_quantized(rows, quantisation).expect("each row has a zero point");
        self.gemm
            .gemm(sums, GemmInputA::Packed(&rows), GemmInputB::Packed(&packed.matrix), GemmOptions::default())
            .expect("the model file's shapes were checked");
        let rows = out.chunks_exact_mut(bias.len()).zip(sums.chunks_exact(bias.len())).zip(&self.scales);
        vectorised(
            #[inline(always)]
            || {
                for ((out, sums), &row_scale) in rows {
                    for (((out, &sum), scale), bias) in out.iter_mut().zip(sums).zip(scales).zip(bias) {
                        store(out, sum as f32 * row_scale * scale + bias);
                    }
                }
            },
        );
    }
}
