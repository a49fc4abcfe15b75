use std::sync::Arc;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::dropout::Dropout;
use crate::*;

const HIDDEN: usize = 16;
const SENTENCES: [&[u32]; 4] = [&[0, 3, 4, 1], &[0, 4, 3, 1], &[5], &[0, 2, 2, 5, 3, 4, 1]];

fn tiny(pooled: bool) -> Encoder {
    let mut random = StdRng::seed_from_u64(7);
    let mut noise = |count: usize| (0..count).map(|_| random.random_range(-0.4..0.4)).collect::<Vec<f32>>();
    let norm = || Norm { gain: vec![0.9; HIDDEN], bias: vec![0.1; HIDDEN], epsilon: 1e-6 };
    let embeddings = Embeddings { words: noise(6 * HIDDEN), positions: noise(100 * HIDDEN), norm: norm() };
    let mut linear = |inputs, outputs| Linear { weights: noise(inputs * outputs), bias: noise(outputs) };
    let layers = [false, pooled].map(|pooled| Layer {
        query: linear(HIDDEN, 64),
        key_value: linear(HIDDEN, 128),
        attended: linear(64, HIDDEN),
        attention_norm: norm(),
        expand: linear(HIDDEN, 24),
        contract: linear(24, HIDDEN),
        output_norm: norm(),
        head_size: 32,
        paired: pooled,
        pooled,
    });
    Encoder {
        embeddings: Arc::new(embeddings),
        network: Network { layers: layers.into(), head: linear(HIDDEN, 4) },
    }
}

fn squared_error(values: &[f32], gradients: &mut [f32], wanted: impl Fn(usize) -> f32) -> f32 {
    gradients.iter_mut().zip(values).enumerate().for_each(|(at, (to, value))| *to = value - wanted(at));
    gradients.iter().map(|error| error * error / 2.0).sum()
}

fn name_the_row(row: usize, outputs: Outputs, to: Gradients) -> f32 {
    squared_error(outputs.logits, to.logits, |at| f32::from(at == row))
}

#[test]
fn gradients_match_finite_differences() {
    let loss = |row: usize, outputs: Outputs, to: Gradients| {
        squared_error(outputs.logits, to.logits, |at| f32::from(at == row))
            + squared_error(outputs.features, to.features, |at| (at % 3) as f32 - 1.0)
            + squared_error(outputs.tokens, to.tokens, |at| (at % 2) as f32)
    };
    let dropout = Dropout { rate: 0.2, seed: 3 };
    for pooled in [false, true] {
        let encoder = tiny(pooled);
        let mut gradient = encoder.network.zeros();
        encoder.accumulate(&SENTENCES, dropout, loss, &mut gradient);
        for (group, slopes) in gradient.parameters().enumerate() {
            let length = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
            let moved = |distance: f32| {
                let mut moved = encoder.clone();
                let weights = moved.network.parameters().nth(group).unwrap();
                reqlens_runtime::kernels::add_scaled(weights, slopes, distance / length);
                moved.accumulate(&SENTENCES, dropout, loss, &mut encoder.network.zeros()).0
            };
            let measured = (moved(0.01) - moved(-0.01)) / 0.02;
            assert!(
                (measured - length).abs() < 0.01 * length + 0.01,
                "group {group}: {measured} against {length}"
            );
        }
    }
}

#[test]
fn training_learns_word_order_and_resumes_exactly() {
    let schedule = Schedule { epochs: 150, batch: 3, learning_rate: 0.01, dropout: 0.05, seed: 1 };
    let (mut whole, mut resumed) = (tiny(true), tiny(true));
    Trainer::new(&whole, 4, schedule).train(&mut whole, &SENTENCES, usize::MAX, name_the_row);
    let best = |outputs: Outputs| outputs.logits.iter().position(|&logit| logit > 0.6);
    assert_eq!(whole.infer(&SENTENCES, best), [0, 1, 2, 3].map(Some));

    let mut trainer = Trainer::new(&resumed, 4, schedule);
    trainer.train(&mut resumed, &SENTENCES, 77, name_the_row);
    trainer.train(&mut resumed, &SENTENCES, usize::MAX, name_the_row);
    assert_eq!(resumed.network, whole.network);
}

#[test]
fn narrowing_drops_the_units_that_nothing_reads() {
    let mut encoder = tiny(true);
    for layer in &mut encoder.network.layers {
        layer.attended.weights[..32 * HIDDEN].fill(0.0);
        layer.contract.weights[..8 * HIDDEN].fill(0.0);
    }
    let narrow = encoder.narrowed(
        &Narrowing { layers: vec![0, 1], unpaired_layers: 1, heads: 1, feed_forward: 16 },
        &SENTENCES,
        name_the_row,
    );
    let logits = |encoder: &Encoder| encoder.infer(&SENTENCES, |outputs| outputs.logits.to_vec()).concat();
    assert_eq!(narrow.network.layers[0].expand.outputs(), 16);
    assert!(logits(&narrow).iter().zip(logits(&encoder)).all(|(a, b)| (a - b).abs() < 1e-4));
}

#[test]
#[ignore = "needs an NVIDIA GPU"]
fn the_gpu_computes_what_the_processor_does() {
    fn gradients<A: Array>(encoder: &Encoder) -> Vec<Vec<f32>> {
        let encoder = encoder.moved::<A>();
        let (mut gradient, dropout) = (encoder.network.zeros(), Dropout { rate: 0.2, seed: 3 });
        let long: Vec<u32> = (0..100).map(|at| at % 6).collect();
        let batch = [SENTENCES.as_slice(), &[&long]].concat();
        let (loss, to_words) = encoder.accumulate(&batch, dropout, name_the_row, &mut gradient);
        gradient.parameters().map(|values| values.to_host()).chain([vec![loss], to_words]).collect()
    }
    fn trained<A: Array>(encoder: &Encoder) -> Vec<Vec<f32>> {
        let schedule = Schedule { epochs: 4, batch: 3, learning_rate: 0.003, dropout: 0.1, seed: 1 };
        let mut encoder = encoder.moved::<A>();
        Trainer::new(&encoder, 4, schedule).with_words(0.01).train(
            &mut encoder,
            &SENTENCES,
            usize::MAX,
            name_the_row,
        );
        encoder.infer(&SENTENCES, |outputs| outputs.logits.to_vec())
    }
    GpuArray::check_device().unwrap();
    for encoder in [tiny(false), tiny(true)] {
        let expected = [gradients::<Vec<f32>>(&encoder), trained::<Vec<f32>>(&encoder)].concat();
        let computed = [gradients::<GpuArray>(&encoder), trained::<GpuArray>(&encoder)].concat();
        for (group, (expected, computed)) in expected.iter().zip(computed).enumerate() {
            let length = expected.iter().map(|value| value * value).sum::<f32>().sqrt();
            let distance = expected.iter().zip(computed).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt();
            assert!(distance < 0.02 * length + 1e-4, "group {group}: {distance} from a length of {length}");
        }
    }
}

#[test]
fn a_words_neighbour_is_the_one_that_points_its_way() {
    let mut embeddings = Arc::unwrap_or_clone(tiny(false).embeddings);
    let nearly_the_third: Vec<f32> = embeddings.word(2).iter().map(|value| value * 1.2 + 0.01).collect();
    embeddings.words[5 * HIDDEN..].copy_from_slice(&nearly_the_third);
    assert_eq!(embeddings.neighbours(&[5, 2], 1), [[2], [5]]);
}
