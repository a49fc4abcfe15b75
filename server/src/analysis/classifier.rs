use std::sync::Arc;

use reqlens_learning::Learned;
use reqlens_runtime::{Category, Model, Prediction};

/// The model in use: a team's learned one, or the shipped one. The encoder is not loaded until there is
/// something to classify.
#[derive(Clone, Default)]
pub struct Classifier(Option<Arc<Learned>>);

impl Classifier {
    pub fn predict(&self, texts: &[impl AsRef<str> + Sync]) -> Vec<Prediction> {
        match &self.0 {
            _ if texts.is_empty() => Vec::new(),
            Some(learned) => learned.predict(texts),
            None => Model::embedded().predict(texts),
        }
    }

    pub fn is_learned(&self) -> bool {
        self.0.is_some()
    }

    pub fn own_categories(&self) -> impl Iterator<Item = &Category> {
        self.0.iter().flat_map(|learned| learned.own_categories())
    }
}

impl From<Learned> for Classifier {
    fn from(learned: Learned) -> Self {
        Self(Some(Arc::new(learned)))
    }
}

/// A file that was loaded again is another model.
impl PartialEq for Classifier {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_ref().map(Arc::as_ptr) == other.0.as_ref().map(Arc::as_ptr)
    }
}
