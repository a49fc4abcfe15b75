//! Where a page ends, and what the next one repeats of it, as a printed table repeats its header.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::File;
use super::columns::header_rows;
use super::headings::{RealHeadings, headings};
use super::node::{Node, Repeated, nodes};
use super::outline::{Section, sections};
use super::table::subheading;
use crate::language::Cue;

/// One page, set out for reading.
pub struct Layout<'a> {
    pub blocks: Range<usize>,
    pub nodes: Vec<Node<'a>>,
    pub sections: Vec<Section<'a>>,
    pub next_context: Vec<Repeated>,
}

impl<'a> Layout<'a> {
    /// The page that starts the `window`, which is all that it looks at. Unless that is the rest of the file, it
    /// ends within it.
    pub fn new(file: File<'a>, context: &'a [Repeated], window: Range<usize>, real: RealHeadings) -> Self {
        let nodes = nodes(file, context, window.clone());
        let sections = sections(&nodes, &headings(&nodes, window.start == 0, real), real.are_several);
        let mut layout = Self { blocks: window, nodes, sections, next_context: Vec::new() };
        if layout.blocks.end < file.blocks.len() {
            let cut = layout.best_cut().unwrap_or(layout.nodes.len());
            if let Some(&Node { block_index, .. }) = layout.nodes.get(cut) {
                // A comment stays with the line that it silences.
                layout.blocks.end =
                    block_index - usize::from(file.parsed[block_index - 1].passages.is_empty());
            }
            layout.next_context = layout.above(cut).into_iter().map(|index| layout.repeat(index)).collect();
            layout.truncate(cut);
        }
        layout
    }

    /// The node before which a cut parts least. Among equals it goes by their text and not by their place, so that
    /// a line that is added does not move all the cuts below it.
    fn best_cut(&self) -> Option<usize> {
        let Range { start, end } = self.blocks;
        let (least, margin) = (start + (end - start) / 4, (end - start) / 32);
        let merit = |&index: &usize| {
            let (node, above) = (&self.nodes[index], self.nodes[..index].last());
            let section = self.section_of(index);
            let is_later_row = node.is_later_row();
            let follows_table = !is_later_row && above.is_some_and(Node::is_row);
            let depth = match section.heading {
                Some((heading, _)) if heading == index => (0, section.depth),
                _ => (
                    1,
                    (usize::from(node.depth) + usize::from(is_later_row))
                        .saturating_sub(follows_table.into()),
                ),
            };
            // So that each part of a list or a table is long enough to be judged as the whole would be.
            let is_inner = (least + margin..end - margin).contains(&node.block_index);
            let body = &node.passage.body;
            let carries_on = body.is_empty()
                || body.text.plain.starts_with(char::is_lowercase)
                || [Cue::StoryWish, Cue::StoryBenefit].into_iter().any(|cue| body.cues.opens_with(cue));
            let id = node.passage.id.as_ref().map(|id| id.key);
            let lot = id.unwrap_or_else(|| FxBuildHasher.hash_one(&body.text.plain));
            (Reverse(depth), is_inner, id.is_some() || !carries_on, id.is_some(), lot)
        };
        let starts_block = |&index: &usize| {
            let node = &self.nodes[index];
            node.block_index >= least && std::ptr::eq(node.passage, &node.parsed.passages[0])
        };
        (0..self.nodes.len()).filter(starts_block).max_by_key(merit)
    }

    /// The section that a node is in or heads.
    fn section_of(&self, index: usize) -> &Section<'a> {
        &self.sections[self.section_count(index + 1) - 1]
    }

    /// How many sections start before a node.
    fn section_count(&self, index: usize) -> usize {
        self.sections.partition_point(|section| section.heading.is_none_or(|(heading, _)| heading < index))
    }

    /// The nodes that one is under, in order.
    fn above(&self, cut: usize) -> Vec<usize> {
        let mut depth = usize::MAX;
        let sections = self.sections[..self.section_count(cut + 1)].iter().rev();
        let around = sections.filter(|section| {
            let is_outer = section.depth < depth;
            depth = depth.min(section.depth);
            is_outer
        });
        let mut above: Vec<_> =
            around.filter_map(|section| Some(section.heading?.0)).filter(|index| *index < cut).collect();
        let body = self.section_of(cut).body.start..cut;
        above.extend(body.clone().filter(|index| self.nodes[*index].end > cut));
        let is_later_row = |index: usize| self.nodes.get(index).is_some_and(Node::is_later_row);
        if is_later_row(cut) {
            let first = body.rev().find(|index| !is_later_row(*index)).unwrap_or(cut);
            // Even without a header, the first row opens the table.
            let header = first..cut.min(first + header_rows(&self.nodes[first..]).max(1));
            above.extend((header.end..cut).rev().find(|row| subheading(&self.nodes[*row]).is_some()));
            above.extend(header);
        }
        above.sort_unstable();
        above.dedup();
        above
    }

    fn repeat(&mut self, index: usize) -> Repeated {
        self.nodes[index].runs_on = true;
        let Node { block_index, block, parsed, passage, shape, depth, .. } = self.nodes[index];
        let heading = self.section_of(index).heading.filter(|(heading, _)| *heading == index);
        Repeated {
            block_index,
            parsed: Arc::clone(parsed),
            passage_index: parsed.passages.iter().take_while(|other| !std::ptr::eq(*other, passage)).count(),
            shape,
            depth,
            heading: heading.map(|(_, heading)| heading),
            margin: (block.quoted, block.as_code),
        }
    }

    fn truncate(&mut self, cut: usize) {
        self.sections.truncate(self.section_count(cut));
        self.sections.iter_mut().for_each(|section| section.body.end = section.body.end.min(cut));
        self.nodes.truncate(cut);
        self.nodes.iter_mut().for_each(|node| node.end = node.end.min(cut));
    }
}
