//! What the rules across files know of a project. No model is needed to build it, so it holds only the requirements
//! that structure is certain of.

mod fingerprint;
mod indexed;
pub mod mentions;
mod root;
mod scan;

use std::sync::Arc;

pub use fingerprint::{Difference, Key};
pub use indexed::{Entry, Indexed, Origin};
pub use root::{may_walk, root_above};
use rustc_hash::FxHashMap;
pub use scan::{Scan, files_of};

#[derive(Default)]
pub struct Project {
    documents: Vec<Arc<Indexed>>,
    /// The first two documents that hold each key. One of them is not the one that asks.
    holders: FxHashMap<Key, (u32, Option<u32>)>,
}

impl Project {
    pub fn new(documents: Vec<Arc<Indexed>>) -> Self {
        let documents = Self::in_order(documents);
        let mut holders = FxHashMap::<Key, (u32, Option<u32>)>::default();
        // A document that is alone has nobody to ask about it.
        for (number, document) in (0..).zip(&documents).filter(|_| documents.len() > 1) {
            for key in document.keys() {
                holders
                    .entry(key)
                    .and_modify(|(_, second)| *second = second.or(Some(number)))
                    .or_insert((number, None));
            }
        }
        Self { documents, holders }
    }

    /// Whether it gives `asker` the answers that a project of these documents would.
    pub fn serves(&self, asker: &Indexed, documents: &[Arc<Indexed>]) -> bool {
        let documents = Self::in_order(documents.to_vec());
        let is_same = |(old, new): (&Arc<Indexed>, &Arc<Indexed>)| {
            Arc::ptr_eq(old, new) || old.origin == asker.origin && new.origin == asker.origin
        };
        self.documents.len() == documents.len() && self.documents.iter().zip(&documents).all(is_same)
    }

    /// The first entry with this key in another document.
    pub fn elsewhere(&self, asker: &Indexed, key: Key) -> Option<(&Arc<Indexed>, &Entry)> {
        let (first, second) = *self.holders.get(&key)?;
        let mut holders =
            [Some(first), second].into_iter().flatten().map(|number| &self.documents[number as usize]);
        let other = holders.find(|document| document.origin != asker.origin)?;
        Some((other, &other.entries[other.first_with(key)?]))
    }

    /// The order decides which of several places a finding names, so it must not depend on what is open.
    fn in_order(mut documents: Vec<Arc<Indexed>>) -> Vec<Arc<Indexed>> {
        documents.retain(|document| !document.entries.is_empty());
        documents.sort_by(|a, b| (&a.origin.real, &a.origin.entry).cmp(&(&b.origin.real, &b.origin.entry)));
        documents
    }
}
