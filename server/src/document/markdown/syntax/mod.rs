//! Markdown's own syntax. Blocks are found by a scan of the lines that forgives the damage done by exports;
//! what is inside a block is left to a CommonMark parser.

mod blocks;
mod disguise;
mod inline;
mod limits;
mod line;

pub use blocks::{Block, Blocks, Shape};
pub use inline::{Break, Inline, LineEnd, swallows_a_comment};
pub use line::{cells, html_cells, is_link_definition, list_marker, margin};
