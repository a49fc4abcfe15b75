//! Keeps the parsed blocks of the last reading, so that an edit costs the blocks that it changed.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Grammar, Parsed};
use crate::document::Change;
use crate::document::markdown::syntax::Block;
use crate::document::markdown::tag::Vocabulary;

/// From this many blocks, other threads are worth waking.
const MANY: usize = 1000;

/// A block's grammar and text: with the vocabulary, all that its parse depends on.
type Key<'a> = (Grammar, &'a str);

#[derive(Default)]
pub(in crate::document::markdown) struct Cache {
    vocabulary: Vocabulary,
    keys: Vec<(Grammar, Box<str>)>,
    /// No two blocks share one, so its address tells a block from all others.
    parsed: Vec<Arc<Parsed>>,
}

impl Cache {
    pub fn new(vocabulary: Vocabulary) -> Self {
        Self { vocabulary, ..Self::default() }
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The parse of each block, in order. Only those that were `rescanned` may have changed.
    pub fn update(&mut self, source: &str, blocks: &[Block], rescanned: &Change) -> &[Arc<Parsed>] {
        let Change { old, new } = rescanned.clone();
        let keys =
            blocks[new].iter().map(|block| -> Key { (block.shape.into(), &source[block.span.clone()]) });
        let stale_keys = self.keys[old.clone()].iter().map(|(grammar, text)| (*grammar, &**text));
        let mut stale: FxHashMap<Key, _> = stale_keys.zip(&self.parsed[old.clone()]).collect();
        let known: Vec<_> = keys.clone().map(|key| (key, stale.remove(&key))).collect();
        let parse = |&((grammar, text), known): &(Key, Option<&Arc<Parsed>>)| {
            known.map_or_else(|| Arc::new(Parsed::new(text, grammar, &self.vocabulary)), Arc::clone)
        };
        let fresh: Vec<_> = if known.len() < MANY {
            known.iter().map(parse).collect()
        } else {
            known.par_iter().map(parse).collect()
        };
        self.parsed.splice(old.clone(), fresh);
        self.keys.splice(old, keys.map(|(grammar, text)| (grammar, text.into())));
        &self.parsed
    }
}
