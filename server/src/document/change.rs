use std::ops::Range;

/// A stretch that was replaced, as it was and as it is: of bytes, or of anything else in a row. Both start alike.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Change {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

impl Change {
    /// What lies between the common start and the common end of two texts, in whole characters.
    pub fn between(old: &str, new: &str) -> Self {
        // Whole chunks are compared many times faster than single bytes.
        const CHUNKS: [usize; 2] = [512, 1];
        fn alike<'a>(pairs: impl Iterator<Item = (&'a [u8], &'a [u8])>) -> usize {
            pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len()).sum()
        }
        let both = [old, new].map(str::as_bytes);
        let start = CHUNKS.iter().fold(0, |start, size| {
            let [old, new] = both.map(|bytes| bytes[start..].chunks(*size));
            start + alike(old.zip(new))
        });
        let end = CHUNKS.iter().fold(0, |end, size| {
            let [old, new] = both.map(|bytes| bytes[start..bytes.len() - end].rchunks(*size));
            end + alike(old.zip(new))
        });
        let [old, new] =
            [old, new].map(|text| text.floor_char_boundary(start)..text.ceil_char_boundary(text.len() - end));
        Self { old, new }
    }

    /// One change that takes in this one and the next.
    pub fn then(&self, next: &Self) -> Self {
        let (start, end) = (self.new.start.min(next.old.start), self.new.end.max(next.old.end));
        Self {
            old: start..end.wrapping_add_signed(-self.growth()),
            new: start..end.wrapping_add_signed(next.growth()),
        }
    }

    pub fn growth(&self) -> isize {
        self.new.len() as isize - self.old.len() as isize
    }
}

pub fn moved(range: &Range<usize>, by: isize) -> Range<usize> {
    range.start.wrapping_add_signed(by)..range.end.wrapping_add_signed(by)
}
