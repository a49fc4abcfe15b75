//! From the float student to a model file.

use reqlens_encoder::{Encoder, Linear, Norm};
use reqlens_runtime::Calibration;
use reqlens_runtime::file::{self, Header, Weights};

use super::examples::text_hash;
use super::vocabulary::Vocabulary;

const SEVEN_BITS: i8 = 63;

/// Whole numbers up to `limit`, and the scale that brings them back.
pub fn quantise(values: impl Iterator<Item = f32> + Clone, limit: i8) -> (Vec<i8>, f32) {
    let scale =
        values.clone().fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs())) / f32::from(limit);
    (values.map(|value| (value / scale).round() as i8).collect(), scale)
}

pub fn model_file(student: &Encoder, vocabulary: &Vocabulary, calibration: Calibration) -> Vec<u8> {
    let (embeddings, network) = (&student.embeddings, &student.network);
    let rows =
        embeddings.words.chunks(embeddings.hidden()).map(|word| quantise(word.iter().copied(), i8::MAX));
    let (words, word_scales): (Vec<Vec<i8>>, Vec<f32>) = rows.unzip();
    let matrices = network.layers.iter().map(|layer| {
        [&layer.query, &layer.key_value, &layer.attended, &layer.expand, &layer.contract].map(Quantised::of)
    });
    let matrices: Vec<[Quantised; 5]> = matrices.collect();
    let layers = network.layers.iter().zip(&matrices).map(|(layer, matrices)| {
        let [query, key_value, attended, expand, contract] = matrices.each_ref().map(Quantised::stored);
        let (attention_norm, output_norm) = (stored(&layer.attention_norm), stored(&layer.output_norm));
        file::Layer { query, key_value, attended, attention_norm, expand, contract, output_norm }
    });
    let first = &network.layers[0];
    let mut weights = Weights {
        header: Header {
            name: String::new(),
            hidden: embeddings.hidden(),
            head_size: first.head_size,
            heads: first.query.outputs() / first.head_size,
            feed_forward: first.expand.outputs(),
            layers: network.layers.len(),
            unpaired_layers: network.layers.iter().take_while(|layer| !layer.paired).count(),
            vocabulary: vocabulary.scores.len(),
            trie_bytes: vocabulary.trie.len(),
            epsilon: embeddings.norm.epsilon,
            calibration,
        },
        trie: &vocabulary.trie,
        piece_scores: &vocabulary.scores,
        words: &words.concat(),
        word_scales: &word_scales,
        positions: &embeddings.positions,
        input_norm: stored(&embeddings.norm),
        layers: layers.collect(),
        head_weights: &network.head.weights,
        head_bias: &network.head.bias,
    };
    weights.header.name = format!("l{}-{}", network.layers.len(), &text_hash(weights.to_bytes())[..8]);
    weights.to_bytes()
}

/// A copy that is aligned as a model file must be.
pub struct Aligned {
    words: Vec<u64>,
    length: usize,
}

impl Aligned {
    pub fn of(bytes: &[u8]) -> Self {
        let mut words = vec![0; bytes.len().div_ceil(size_of::<u64>())];
        bytemuck::cast_slice_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        Self { words, length: bytes.len() }
    }

    pub fn bytes(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.words)[..self.length]
    }
}

/// Each output has a scale of its own.
struct Quantised<'a> {
    weights: Vec<i8>,
    scales: Vec<f32>,
    bias: &'a [f32],
}

impl<'a> Quantised<'a> {
    fn of(linear: &'a Linear) -> Self {
        let outputs = linear.outputs();
        let column = |output| quantise(linear.weights[output..].iter().step_by(outputs).copied(), SEVEN_BITS);
        let (columns, scales): (Vec<Vec<i8>>, Vec<f32>) = (0..outputs).map(column).unzip();
        let weights = (0..linear.weights.len()).map(|at| columns[at % outputs][at / outputs]).collect();
        Self { weights, scales, bias: &linear.bias }
    }

    fn stored(&self) -> file::Linear<'_> {
        file::Linear { weights: &self.weights, scales: &self.scales, bias: self.bias }
    }
}

fn stored(norm: &Norm) -> file::Norm<'_> {
    file::Norm { gain: &norm.gain, bias: &norm.bias }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};
    use reqlens_encoder::{Embeddings, Layer, Network};
    use reqlens_runtime::tokenizer::WINDOW;
    use reqlens_runtime::{Model, outputs};

    use super::*;

    #[test]
    fn the_int8_runtime_computes_what_the_float_encoder_does() {
        const HIDDEN: usize = 96;
        let tokenizer = tempfile::NamedTempFile::new().unwrap();
        let pieces = ["<s>", "</s>", "<unk>", "▁", "a", "b", "c", "▁ab"].map(|piece| (piece, -1.0));
        serde_json::to_writer(&tokenizer, &serde_json::json!({"model": {"vocab": pieces}})).unwrap();
        let texts = ["ab c", "", &"cab abc ".repeat(12)];
        let vocabulary = Vocabulary::pruned(tokenizer.path(), &texts, 100).unwrap();

        let random = std::cell::RefCell::new(StdRng::seed_from_u64(1));
        let noise = |count, around: f32| {
            (0..count).map(|_| around + random.borrow_mut().random_range(-0.15..0.15)).collect::<Vec<f32>>()
        };
        let norm = || Norm { gain: noise(HIDDEN, 1.0), bias: noise(HIDDEN, 0.0), epsilon: 1e-12 };
        let linear = |inputs: usize, outputs| Linear {
            weights: noise(inputs * outputs, 0.0),
            bias: noise(outputs, 0.0),
        };
        let layers = [(false, false), (true, false), (false, true)].map(|(paired, pooled)| Layer {
            query: linear(HIDDEN, 64),
            key_value: linear(HIDDEN, 128),
            attended: linear(64, HIDDEN),
            attention_norm: norm(),
            expand: linear(HIDDEN, 80),
            contract: linear(80, HIDDEN),
            output_norm: norm(),
            head_size: 32,
            paired,
            pooled,
        });
        let embeddings = Embeddings {
            words: noise(pieces.len() * HIDDEN, 0.0),
            positions: noise(WINDOW * HIDDEN, 0.0),
            norm: norm(),
        };
        let float = Encoder {
            embeddings: Arc::new(embeddings),
            network: Network { layers: layers.into(), head: linear(HIDDEN, outputs::COUNT) },
        };

        let file = Aligned::of(&model_file(&float, &vocabulary, Calibration::NONE));
        let int8 = Model::from_bytes(file.bytes()).unwrap();
        let expected =
            float.infer(&vocabulary.tokenise(&texts), |outputs| [outputs.features, outputs.logits].concat());
        let computed = int8.map_features(&texts, |features| [features, &int8.logits(features).0].concat());
        for (expected, computed) in expected.concat().into_iter().zip(computed.concat()) {
            assert!((expected - computed).abs() < 0.1, "{computed} for {expected}");
        }
    }
}
