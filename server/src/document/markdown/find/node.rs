//! The passages of a page in one row, each knowing which of those after it are nested in it.

use std::ops::Range;
use std::sync::Arc;

use super::File;
use super::headings::Heading;
use crate::document::Silence;
use crate::document::markdown::parse::{Ending, Parsed, Passage};
use crate::document::markdown::syntax::{Block, Shape};

/// A node of an earlier page that a page is still under: a heading, the item that a list is in, a table's header.
#[derive(Clone)]
pub struct Repeated {
    pub block_index: usize,
    pub parsed: Arc<Parsed>,
    pub passage_index: usize,
    pub shape: Shape,
    pub depth: u16,
    pub heading: Option<Heading>,
    /// Whether its block is quoted, and whether it is indented as code.
    pub margin: (bool, bool),
}

/// Wherever the block has moved.
impl PartialEq for Repeated {
    fn eq(&self, other: &Self) -> bool {
        let key = |one: &Self| {
            (Arc::as_ptr(&one.parsed), one.passage_index, one.shape, one.depth, one.heading, one.margin)
        };
        key(self) == key(other)
    }
}

pub struct Node<'a> {
    pub shape: Shape,
    /// Of a table row, the first cell.
    pub passage: &'a Passage,
    pub block: &'a Block,
    pub block_index: usize,
    pub parsed: &'a Arc<Parsed>,
    pub depth: u16,
    /// The index after the last node that is nested in it.
    pub end: usize,
    /// What a comment on the line above silences.
    pub silence: &'a Silence,
    pub repeated: Option<&'a Repeated>,
    /// The next page repeats it.
    pub runs_on: bool,
}

/// Tells a node from all others, on whichever page it is and however the file is edited around it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Identity(usize);

impl Node<'_> {
    pub fn origin(&self) -> usize {
        self.block.span.start
    }

    pub fn identity(&self) -> Identity {
        Identity(std::ptr::from_ref(self.passage).addr())
    }

    /// Some of what is under it is on another page.
    pub fn is_split(&self) -> bool {
        self.repeated.is_some() || self.runs_on
    }

    pub fn is_row(&self) -> bool {
        matches!(self.shape, Shape::Row { .. })
    }

    /// A row that is not the first of its table.
    pub fn is_later_row(&self) -> bool {
        matches!(self.shape, Shape::Row { first: false, .. })
    }

    pub fn is_item(&self) -> bool {
        matches!(self.shape, Shape::Item { .. })
    }
}

/// The repeated nodes, and then those of the blocks.
pub fn nodes<'a>(file: File<'a>, context: &'a [Repeated], blocks: Range<usize>) -> Vec<Node<'a>> {
    let node_in = |block_index: usize, passage| {
        let (block, parsed) = (&file.blocks[block_index], &file.parsed[block_index]);
        let (shape, depth, silence) = (block.shape, block.depth, &Silence::Nothing);
        Node {
            shape,
            passage,
            block,
            block_index,
            parsed,
            depth,
            end: 0,
            silence,
            repeated: None,
            runs_on: false,
        }
    };
    let mut nodes = Vec::with_capacity(context.len() + blocks.len());
    nodes.extend(context.iter().map(|one| {
        let node = node_in(one.block_index, &one.parsed.passages[one.passage_index]);
        Node { shape: one.shape, depth: one.depth, repeated: Some(one), ..node }
    }));
    let mut silence = &Silence::Nothing;
    for block_index in blocks {
        let (block, parsed) = (&file.blocks[block_index], &file.parsed[block_index]);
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
                Shape::Indented if reads_as_requirement(passage) => (Shape::Paragraph, 0),
                Shape::Indented => continue,
                shape => (shape, block.depth),
            };
            nodes.push(Node { shape, depth, silence, ..node_in(block_index, passage) });
        }
        silence = if parsed.passages.is_empty() { &parsed.silence } else { &Silence::Nothing };
    }
    nest(&mut nodes);
    nodes
}

/// Tells prose from the code and the program output that are indented in the same way.
fn reads_as_requirement(passage: &Passage) -> bool {
    let body = &passage.body;
    let is_sentence = body.ending == Ending::Stop && body.cues.words > 4;
    !body.text.plain.contains(['{', '}', '=', '$', '\\'])
        && !body.text.plain.ends_with(");")
        && (passage.has_requirement_id() || body.cues.specifies() || is_sentence)
}

fn nest(nodes: &mut [Node]) {
    let mut parents = Vec::<usize>::new();
    for index in 0..nodes.len() {
        while let Some(parent) = parents.pop_if(|parent| nodes[*parent].depth >= nodes[index].depth) {
            nodes[parent].end = index;
        }
        let is_leaf = matches!(nodes[index].shape, Shape::Row { .. } | Shape::Heading { .. });
        nodes[index].end = if is_leaf { index + 1 } else { nodes.len() };
        if !is_leaf {
            parents.push(index);
        }
    }
}

/// The indices of the outermost nodes in a range.
pub fn outermost(nodes: &[Node], range: Range<usize>) -> impl Iterator<Item = usize> + Clone {
    let within = move |index: usize| (index < range.end).then_some(index);
    std::iter::successors(within(range.start), move |&index| within(nodes[index].end))
}
