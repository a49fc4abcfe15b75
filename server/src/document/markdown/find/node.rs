//! The passages of a file in one row, each knowing which of those after it are nested in it.

use std::ops::Range;

use crate::document::Silence;
use crate::document::markdown::parse::{Parsed, Passage};
use crate::document::markdown::syntax::{Block, Shape};

pub struct Node<'a> {
    pub shape: Shape,
    /// Of a table row, the first cell.
    pub passage: &'a Passage,
    pub block: &'a Block,
    pub parsed: &'a Parsed,
    pub depth: u16,
    /// The index after the last node that is nested in it.
    pub end: usize,
    /// What a comment on the line above silences.
    pub silence: &'a Silence,
}

impl Node<'_> {
    pub fn origin(&self) -> usize {
        self.block.span.start
    }

    pub fn is_row(&self) -> bool {
        matches!(self.shape, Shape::Row { .. })
    }

    pub fn is_item(&self) -> bool {
        matches!(self.shape, Shape::Item { .. })
    }
}

/// The nodes, and the offsets at which reading is turned on or off.
pub fn nodes<'a>(blocks: &'a [Block], parsed: &'a [Parsed]) -> (Vec<Node<'a>>, Vec<(usize, bool)>) {
    let mut nodes: Vec<Node> = Vec::with_capacity(blocks.len());
    let (mut switches, mut parents) = (Vec::new(), Vec::<usize>::new());
    let mut silence = &Silence::Nothing;
    for (block, parsed) in blocks.iter().zip(parsed) {
        switches.extend(parsed.switches.iter().map(|(offset, on)| (block.span.start + offset, *on)));
        let is_row = matches!(block.shape, Shape::Row { .. });
        let mut has_left_item = false;
        for (index, passage) in parsed.passages.iter().take(if is_row { 1 } else { usize::MAX }).enumerate() {
            // The further lines of an item are nested in it, up to one that its author meant as a heading.
            has_left_item |= passage.flush
                && (passage.bold
                    || passage.number.is_some()
                    || passage.id.is_some()
                    || passage.name.title.names_a_kind());
            let (shape, depth) = match block.shape {
                Shape::Item { .. } if has_left_item => (Shape::Paragraph, 0),
                Shape::Item { .. } if index > 0 => (Shape::Paragraph, block.depth + 1),
                shape => (shape, block.depth),
            };
            while let Some(parent) = parents.pop_if(|parent| nodes[*parent].depth >= depth) {
                nodes[parent].end = nodes.len();
            }
            if !is_row && !matches!(shape, Shape::Heading { .. }) {
                parents.push(nodes.len());
            }
            nodes.push(Node { shape, passage, block, parsed, depth, end: nodes.len() + 1, silence });
        }
        silence = if parsed.passages.is_empty() { &parsed.silence } else { &Silence::Nothing };
    }
    for parent in parents {
        nodes[parent].end = nodes.len();
    }
    (nodes, switches)
}

/// The indices of the outermost nodes in a range.
pub fn outermost(nodes: &[Node], range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
    let within = move |index: usize| (index < range.end).then_some(index);
    std::iter::successors(within(range.start), move |&index| within(nodes[index].end))
}
