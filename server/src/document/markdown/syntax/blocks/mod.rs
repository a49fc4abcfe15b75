//! The blocks of a source. After an edit the scan resumes before it, and stops where it is in step with the last.

mod callout;
mod front_matter;
mod html;
mod scanner;

use super::limits::{self, Size};
use crate::document::{Change, Span, Unreadable, moved};
use scanner::{Scanner, State};

/// The blocks between two places at which a scan can resume.
const STRIDE: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Heading {
        level: u8,
    },
    Paragraph,
    /// By four spaces or more. That makes it code, unless it reads as a requirement.
    Indented,
    Item {
        ordered: bool,
    },
    Row {
        first: bool,
        html: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Block {
    pub shape: Shape,
    /// Its content, without the marker of a heading or an item.
    pub span: Span,
    /// One more than the item that it is in. A list is one deeper than the paragraph before it.
    pub depth: u16,
    pub quoted: bool,
    /// It is indented so far that CommonMark takes it for code.
    pub as_code: bool,
    /// Counted only in a source that could pass a limit.
    pub(super) size: Option<Size>,
}

struct Checkpoint {
    /// The index of the state's last block.
    block: usize,
    state: State,
}

#[derive(Default)]
pub struct Blocks {
    blocks: Vec<Block>,
    front_matter: Span,
    checkpoints: Vec<Checkpoint>,
}

impl Blocks {
    pub fn all(&self) -> &[Block] {
        &self.blocks
    }

    pub fn front_matter(&self) -> Span {
        self.front_matter.clone()
    }

    /// Returns which blocks were scanned again. The others have at most moved. After an error it is of no further use.
    pub fn update(&mut self, source: &str, change: &Change) -> Result<Change, Unreadable> {
        let (mut scanner, front_matter) = Scanner::new(source);
        let mut kept = self.checkpoints.partition_point(|old| old.state.position < change.old.start);
        // A line far below can close front matter, and so change what the lines above it are.
        if std::mem::replace(&mut self.front_matter, front_matter) != self.front_matter {
            kept = 0;
        }
        let start = self.checkpoints[..kept].last().map_or(0, |last| {
            scanner.resume(last.state.clone());
            last.block
        });

        let behind =
            self.checkpoints.partition_point(|old| old.state.last.span.start < change.old.end).max(kept);
        self.checkpoints[behind..].iter_mut().for_each(|old| old.state.shift(change.growth()));
        let (fresh, met) = catch_up(&mut scanner, start, &self.checkpoints[behind..])?;
        let met = met.map_or(self.checkpoints.len(), |index| behind + index);
        let end = self.checkpoints.get(met).map_or(self.blocks.len(), |met| met.block);

        let rescanned = Change { old: start..end, new: start..start + scanner.blocks.len() };
        self.blocks[end..].iter_mut().for_each(|block| block.span = moved(&block.span, change.growth()));
        self.blocks.splice(start..end, scanner.blocks);
        for old in &mut self.checkpoints[met..] {
            old.block = old.block.wrapping_add_signed(rescanned.growth());
        }
        self.checkpoints.splice(kept..met, fresh);
        limits::admit(source, &mut self.blocks)?;
        Ok(rescanned)
    }
}

/// Scans until the state is that of one of the checkpoints ahead, or to the end. Returns the checkpoints made on the
/// way, and the index of the one that was met. That one's block is not left in the scanner.
fn catch_up(
    scanner: &mut Scanner,
    first_block: usize,
    ahead: &[Checkpoint],
) -> Result<(Vec<Checkpoint>, Option<usize>), Unreadable> {
    let (mut fresh, mut next, mut due) = (Vec::new(), 0, STRIDE);
    while scanner.advance()? {
        next += ahead[next..].iter().take_while(|old| old.state.position < scanner.position).count();
        let level = ahead.get(next).filter(|old| old.state.position == scanner.position);
        if level.is_some_and(|old| scanner.state().as_ref() == Some(&old.state)) {
            scanner.blocks.pop();
            return Ok((fresh, Some(next)));
        }
        let last = scanner.blocks.len() - 1;
        if last >= due {
            due = last + STRIDE;
            fresh.extend(scanner.state().map(|state| Checkpoint { block: first_block + last, state }));
        }
    }
    Ok((fresh, None))
}
