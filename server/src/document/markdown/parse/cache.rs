//! Keeps the parsed blocks of the last reading, so that an edit costs the blocks that it changed.

use rustc_hash::FxHashMap;

use super::{Grammar, Parsed};
use crate::document::markdown::syntax::Block;
use crate::document::markdown::tag::Vocabulary;

/// A block's grammar and text: with the vocabulary, all that its parse depends on.
type Key<'a> = (Grammar, &'a str);

#[derive(Default)]
pub struct Cache {
    vocabulary: Vocabulary,
    keys: Vec<(Grammar, Box<str>)>,
    parsed: Vec<Parsed>,
}

impl Cache {
    pub(in crate::document::markdown) fn vocabulary(&self) -> &Vocabulary {
        &self.vocabulary
    }

    /// The parse of each block, in order.
    pub(in crate::document::markdown) fn parse(
        &mut self,
        source: &str,
        blocks: &[Block],
        vocabulary: Vocabulary,
    ) -> &[Parsed] {
        if self.vocabulary != vocabulary {
            *self = Self { vocabulary, ..Self::default() };
        }
        let key = |block: &Block| -> Key { (block.shape.into(), &source[block.span.clone()]) };
        let is_kept =
            |(block, (grammar, text)): &(&Block, &(Grammar, Box<str>))| key(block) == (*grammar, text);
        let head = blocks.iter().zip(&self.keys).take_while(is_kept).count();
        let tail =
            blocks[head..].iter().rev().zip(self.keys[head..].iter().rev()).take_while(is_kept).count();
        let (stale, changed) = (head..self.keys.len() - tail, &blocks[head..blocks.len() - tail]);

        let stale_keys = self.keys[stale.clone()].iter().map(|(grammar, text)| (*grammar, &**text));
        let mut moved: FxHashMap<Key, &mut Parsed> =
            stale_keys.zip(&mut self.parsed[stale.clone()]).collect();
        let parse = |(grammar, text): Key<'_>| Parsed::new(text, grammar, &self.vocabulary);
        let fresh: Vec<_> = changed
            .iter()
            .map(key)
            .map(|key| moved.remove(&key).map_or_else(|| parse(key), std::mem::take))
            .collect();
        self.parsed.splice(stale.clone(), fresh);
        self.keys.splice(stale, changed.iter().map(key).map(|(grammar, text)| (grammar, text.into())));
        &self.parsed
    }
}
