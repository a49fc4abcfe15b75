use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use reqlens_runtime::Prediction;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Classified, Classifier};
use crate::document::{PagedDocument, Requirement};

/// One document's predictions by text, so that only what changed is classified again.
pub struct Predictions {
    pub classifier: Classifier,
    known: Mutex<FxHashMap<Arc<str>, Arc<Prediction>>>,
}

impl Predictions {
    pub fn new(classifier: Classifier) -> Self {
        Self { classifier, known: Mutex::default() }
    }

    /// Leaves out what structure left open and the model takes for no requirement.
    pub fn classify<'a>(
        &self,
        requirements: impl IntoIterator<Item = &'a Requirement>,
    ) -> Vec<Classified<'a>> {
        let known = self.known();
        let found: Vec<_> = requirements
            .into_iter()
            .map(|requirement| (requirement, known.get(&requirement.text.plain).cloned()))
            .collect();
        // The model runs without the lock, so that a hint never waits for a background pass.
        drop(known);
        let missing = found.iter().filter(|(_, prediction)| prediction.is_none());
        let missing: FxHashSet<_> =
            missing.map(|(requirement, _)| Arc::clone(&requirement.text.plain)).collect();
        let missing = Vec::from_iter(missing);
        let predictions = self.classifier.predict(&missing).into_iter().map(Arc::new);
        let fresh: FxHashMap<_, _> = missing.into_iter().zip(predictions).collect();
        let classified = found.into_iter().filter_map(|(requirement, prediction)| {
            Classified::new(
                requirement,
                prediction.unwrap_or_else(|| Arc::clone(&fresh[&requirement.text.plain])),
            )
        });
        let classified = classified.collect();
        self.known().extend(fresh);
        classified
    }

    /// Forgets the texts that the document no longer has, once they outnumber those that it has.
    pub fn trim_to(&self, document: &PagedDocument) {
        const SPARE: usize = 256;
        let mut known = self.known();
        if known.len() > 2 * document.count() + SPARE {
            let current: FxHashSet<&str> = document.texts().collect();
            known.retain(|text, _| current.contains(&**text));
        }
    }

    fn known(&self) -> MutexGuard<'_, FxHashMap<Arc<str>, Arc<Prediction>>> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
