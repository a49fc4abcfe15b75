//! Sentences in, features and predictions out, on all cores.

use std::sync::OnceLock;

use rayon::prelude::*;

use crate::encoder::{Encoder, Workspace};
use crate::file::{FileError, Header, Weights};
use crate::kernels::add_scaled;
use crate::tokenizer::Tokenizer;
use crate::{Logits, Prediction};

/// Sentences that a thread takes at a time.
const TEXTS_PER_TASK: usize = 32;
/// Tokens that go through the layers together: enough to fill the kernels, few enough to stay in cache.
const TOKENS_PER_BATCH: usize = 128;

#[repr(C, align(64))]
struct Aligned<T: ?Sized>(T);

static EMBEDDED: &Aligned<[u8]> = &Aligned(*include_bytes!("../weights/reqlens.model"));

pub struct Model<'a> {
    tokenizer: Tokenizer<'a>,
    encoder: Encoder<'a>,
}

impl Model<'static> {
    /// The shipped model, made ready on first use.
    pub fn embedded() -> &'static Self {
        static MODEL: OnceLock<Model> = OnceLock::new();
        MODEL.get_or_init(|| Self::from_bytes(&EMBEDDED.0).expect("the embedded model is sound"))
    }

    /// The shipped model's name, without making it ready.
    pub fn embedded_name() -> String {
        Weights::read(&EMBEDDED.0).expect("the embedded model is sound").header.name
    }
}

impl<'a> Model<'a> {
    /// `bytes` must be aligned for `f32`.
    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, FileError> {
        let weights = Weights::read(bytes)?;
        let tokenizer = Tokenizer::new(weights.trie, weights.piece_scores).ok_or(FileError::Damaged)?;
        Ok(Self { tokenizer, encoder: Encoder::new(weights) })
    }

    pub fn header(&self) -> &Header {
        &self.encoder.weights.header
    }

    pub fn tokenizer(&self) -> &Tokenizer<'a> {
        &self.tokenizer
    }

    pub fn predict(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Prediction> {
        self.map_features(texts, |features| {
            Prediction::new(&self.logits(features), self.header().calibration)
        })
    }

    /// The encoder's features for each text.
    pub fn embed(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Vec<f32>> {
        self.map_features(texts, <[f32]>::to_vec)
    }

    /// The shipped heads' outputs for one text's features.
    pub fn logits(&self, features: &[f32]) -> Logits {
        let Weights { head_weights, head_bias, .. } = self.encoder.weights;
        let mut logits = Logits(std::array::from_fn(|output| head_bias[output]));
        for (feature, weights) in features.iter().zip(head_weights.chunks_exact(logits.0.len())) {
            logits.0.iter_mut().zip(weights).for_each(|(logit, weight)| *logit += feature * weight);
        }
        logits
    }

    /// Calls `read` on each text's features, without keeping them all.
    pub fn map_features<T: Send>(
        &self,
        texts: &[impl AsRef<str> + Sync],
        read: impl Fn(&[f32]) -> T + Sync,
    ) -> Vec<T> {
        let task = |space: &mut Workspace, texts| -> Vec<T> {
            self.features(texts, space).chunks_exact(self.header().hidden).map(&read).collect()
        };
        texts.par_chunks(TEXTS_PER_TASK).map_init(Workspace::default, task).flatten_iter().collect()
    }

    /// A text longer than the window gets the mean of its windows' features.
    fn features(&self, texts: &[impl AsRef<str>], space: &mut Workspace) -> Vec<f32> {
        let hidden = self.header().hidden;
        let (mut windows, mut owners) = (Vec::new(), Vec::new());
        for (index, text) in texts.iter().enumerate() {
            let own = self.tokenizer.windows(text.as_ref());
            owners.extend(std::iter::repeat_n((index, 1.0 / own.len() as f32), own.len()));
            windows.extend(own);
        }
        let mut features = vec![0.0; texts.len() * hidden];
        for (row, (owner, share)) in self.encode(&windows, space).chunks_exact(hidden).zip(owners) {
            add_scaled(&mut features[owner * hidden..][..hidden], row, share);
        }
        features
    }

    /// A row of features for each window. Those of very long texts are shared among the threads.
    fn encode(&self, mut windows: &[Vec<u32>], space: &mut Workspace) -> Vec<f32> {
        if windows.len() > 2 * TEXTS_PER_TASK {
            let task = |space: &mut Workspace, windows| self.encode(windows, space);
            return windows
                .par_chunks(TEXTS_PER_TASK)
                .map_init(Workspace::default, task)
                .flatten_iter()
                .collect();
        }
        let mut rows = Vec::new();
        while !windows.is_empty() {
            let mut tokens = 0;
            let fills_the_batch = |window: &Vec<u32>| {
                tokens += window.len();
                tokens >= TOKENS_PER_BATCH
            };
            let count = windows.iter().position(fills_the_batch).map_or(windows.len(), |last| last + 1);
            rows.extend_from_slice(self.encoder.encode(&windows[..count], space));
            windows = &windows[count..];
        }
        rows
    }
}
