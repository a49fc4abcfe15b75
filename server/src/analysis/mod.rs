//! Joins what the document declares to what the model predicts.

mod classified;
mod classifier;
mod predictions;
mod weighty_words;

pub use classified::Classified;
pub use classifier::Classifier;
pub use predictions::Predictions;
pub use weighty_words::weighty_words;

use crate::document::Retag;

/// What bulk tagging changes: it suggests each effective class, and leaves alone all that a person confirmed.
pub fn suggestions<'a>(items: &[Classified<'a>]) -> Vec<Retag<'a>> {
    let open = items.iter().filter(|item| !item.is_said_by_tag());
    open.map(|item| Retag { requirement: item.requirement, class: Some(item.effective()), confirmed: false })
        .collect()
}
