use reqlens_runtime::kernels::dot;
use reqlens_runtime::{Category, Model, Prediction};

use crate::Example;
use crate::head::{Head, corrected};

/// Corrections that fit the embedded encoder, and the examples that they came from.
pub struct Learned {
    pub(crate) corrections: Vec<Correction>,
    pub(crate) examples: Vec<Example>,
}

pub(crate) struct Correction {
    pub head: Head,
    pub weights: Vec<f32>,
    pub bias: f32,
}

impl Learned {
    pub fn predict(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Prediction> {
        let model = Model::embedded();
        model.map_features(texts, |features| {
            let changes = self.corrections.iter();
            let changes =
                changes.map(|Correction { head, weights, bias }| (head, bias + dot(weights, features)));
            corrected(&model.logits(features), changes)
        })
    }

    /// The team's own categories that it can predict.
    pub fn own_categories(&self) -> impl Iterator<Item = &Category> {
        self.corrections.iter().filter_map(|correction| correction.head.own_category())
    }
}
