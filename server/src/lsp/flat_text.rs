//! A copy of a document's rope in one piece, as readers need it.

use ropey::Rope;

use crate::document::{Change, moved};

#[derive(Default)]
pub struct FlatText {
    pub text: String,
    rope: Rope,
}

impl FlatText {
    /// Becomes a copy of another revision, at the cost of what differs.
    pub fn follow(&mut self, rope: &Rope) -> Change {
        // Revisions share the chunks that no edit has touched.
        fn shared<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
            old.zip(new).take_while(|(old, new)| std::ptr::eq(*old, *new)).map(|(old, _)| old.len()).sum()
        }
        let start = shared(self.rope.chunks(), rope.chunks());
        let [old, new] = [&self.rope, rope].map(|rope| rope.byte_slice(start..));
        let end = shared(
            old.chunks_at_byte(old.len_bytes()).0.reversed(),
            new.chunks_at_byte(new.len_bytes()).0.reversed(),
        );
        let fresh = String::from(new.byte_slice(..new.len_bytes() - end));
        let Change { old, new } = Change::between(&self.text[start..self.text.len() - end], &fresh);
        let change = Change { old: moved(&old, start as isize), new: moved(&new, start as isize) };
        self.text.replace_range(change.old.clone(), &fresh[new]);
        self.rope = rope.clone();
        change
    }
}
