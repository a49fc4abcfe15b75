//! Decides which passages are requirements, from what stands around them. It only compares what `parse` has worked
//! out, and goes page by page so that an edit costs the same in a file of any length.

mod card_table;
mod collect;
mod columns;
mod evidence;
mod found;
mod gate;
mod headings;
mod layout;
mod ledger;
mod node;
mod outcome;
mod outline;
mod pager;
mod parts;
mod passages;
mod scenario;
mod scope;
mod sections;
mod siblings;
mod table;
mod verdict;

use std::sync::Arc;

pub use pager::Pager;

use super::parse::Parsed;
use super::syntax::Block;
use collect::Collector;
use evidence::Habit;
use node::Node;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub blocks: &'a [Block],
    /// One for each block.
    pub parsed: &'a [Arc<Parsed>],
    pub front_matter: &'a str,
}

impl File<'_> {
    fn offset_of(self, block: usize) -> usize {
        self.blocks.get(block).map_or(0, |block| block.span.start)
    }
}

/// The search of one page. Each sort of passage has its methods in a file of its own.
struct Finder<'a> {
    nodes: &'a [Node<'a>],
    found: Collector<'a>,
    habit: Habit,
}

/// Doorstop keeps one item in a file, and its id in the file's name alone.
fn doorstop_id<'a>(front_matter: &str, path: &'a str) -> Option<&'a str> {
    let (stem, _) = path.rsplit('/').next()?.rsplit_once('.')?;
    (front_matter.contains("normative: true") && front_matter.contains("level:")).then_some(stem)
}
