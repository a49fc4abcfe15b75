//! The embedded model's file format. Random bytes would never get past its header, so the input is the shape of a
//! tiny sound file, the damage to do to it, and a text to classify.

#![no_main]

use reqlens_runtime::file::{Header, Layer, Linear, Norm, Weights};
use reqlens_runtime::kernels::TILE;
use reqlens_runtime::tokenizer::WINDOW;
use reqlens_runtime::{Calibration, Model, outputs};

const PIECES: [(&str, u32); 4] = [("a", 3), ("é", 4), ("▁", 5), ("▁ab", 6)];
const VOCABULARY: usize = 7;

libfuzzer_sys::fuzz_target!(|input: ([u8; 4], Vec<(u16, u8)>, Option<u16>, &str)| {
    let (shape, changes, length, text) = input;
    let mut bytes = sound_file(shape);
    let is_sound = changes.is_empty() && length.is_none();
    for (offset, byte) in changes {
        let offset = usize::from(offset) % bytes.len();
        bytes[offset] = byte;
    }
    bytes.resize(length.map_or(bytes.len(), usize::from), 0);

    let mut floats = vec![0.0f32; bytes.len().div_ceil(size_of::<f32>())];
    let aligned = &mut bytemuck::cast_slice_mut(&mut floats)[..bytes.len()];
    aligned.copy_from_slice(&bytes);
    match Model::from_bytes(aligned) {
        Ok(model) => {
            for prediction in model.predict(&[text, "Ab é ba"]) {
                let class = prediction.class();
                assert!(!is_sound || (0.5..=1.0).contains(&prediction.confidence), "{class}");
            }
        }
        Err(error) => assert!(!is_sound, "{error}"),
    }
});

fn sound_file([hidden, feed_forward, heads, layers]: [u8; 4]) -> Vec<u8> {
    let [hidden, feed_forward] = [hidden, feed_forward].map(|width| usize::from(width % 20) + 1);
    let [heads, layers] = [heads, layers].map(|count| usize::from(count % 2) + 1);
    let (inner, longest) = (heads * TILE, WINDOW * hidden.max(feed_forward));
    let trie = yada::builder::DoubleArrayBuilder::build(&PIECES).expect("the pieces are sorted");
    let floats: Vec<f32> = (0..longest).map(|index| (index % 7) as f32 / 4.0 - 0.8).collect();
    let weights: Vec<i8> = (0..longest).map(|index| (index % 127) as i8 - 63).collect();
    let norm = Norm { gain: &floats[..hidden], bias: &floats[..hidden] };
    let linear = |inputs: usize, outputs: usize| Linear {
        weights: &weights[..inputs * outputs],
        scales: &floats[..outputs],
        bias: &floats[..outputs],
    };
    let layer = || Layer {
        query: linear(hidden, inner),
        key_value: linear(hidden, 2 * inner),
        attended: linear(inner, hidden),
        attention_norm: norm,
        expand: linear(hidden, feed_forward),
        contract: linear(feed_forward, hidden),
        output_norm: norm,
    };
    let header = Header {
        name: "tiny".into(),
        hidden,
        head_size: TILE,
        heads,
        feed_forward,
        layers,
        vocabulary: VOCABULARY,
        trie_bytes: trie.len(),
        epsilon: 1e-5,
        calibration: Calibration::NONE,
    };
    let file = Weights {
        header,
        trie: &trie,
        piece_scores: &floats[..VOCABULARY],
        words: &weights[..VOCABULARY * hidden],
        word_scales: &floats[..VOCABULARY],
        positions: &floats[..WINDOW * hidden],
        input_norm: norm,
        layers: (0..layers).map(|_| layer()).collect(),
        head_weights: &floats[..hidden * outputs::COUNT],
        head_bias: &floats[..outputs::COUNT],
    };
    file.to_bytes()
}
