//! All that can be known of a block from its text alone. Offsets count from the block's start, so that the result
//! holds wherever the block moves.

mod cache;
mod id;
mod lead;
mod passage;
mod statement;

pub(super) use cache::Cache;
pub use id::WrittenId;
pub use passage::{Name, Passage};
pub use statement::{Ending, Statement};

use super::directive::{Directive, either};
use super::syntax::{self, Inline, Shape};
use super::tag::Vocabulary;
use crate::document::Silence;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Grammar {
    Heading,
    Paragraph,
    Item,
    Row,
    HtmlRow,
}

impl From<Shape> for Grammar {
    fn from(shape: Shape) -> Self {
        match shape {
            Shape::Heading { .. } => Self::Heading,
            Shape::Paragraph | Shape::Indented => Self::Paragraph,
            Shape::Item { .. } => Self::Item,
            Shape::Row { html: false, .. } => Self::Row,
            Shape::Row { html: true, .. } => Self::HtmlRow,
        }
    }
}

#[derive(Default)]
pub struct Parsed {
    /// Of a table row, one for each cell.
    pub passages: Vec<Passage>,
    /// Where reading is turned on or off.
    pub switches: Vec<(usize, bool)>,
    /// What a comment with no text beside it silences.
    pub silence: Silence,
}

impl Parsed {
    fn new(block: &str, grammar: Grammar, vocabulary: &Vocabulary) -> Self {
        let mut parsed = Self::default();
        let contents = match grammar {
            Grammar::Row => syntax::cells(block),
            Grammar::HtmlRow => syntax::html_cells(block),
            _ => std::iter::once(0..block.len()).collect(),
        };
        parsed.passages.reserve_exact(contents.len());
        for content in contents {
            let inline = Inline::parse(block, content, vocabulary);
            for (_, offset, directive) in &inline.directives {
                match directive {
                    Directive::Switch { on } => parsed.switches.push((*offset, *on)),
                    Directive::Ignore(rules) if inline.plain.is_empty() => {
                        parsed.silence = either(&parsed.silence, rules);
                    }
                    Directive::Ignore(_) => {}
                }
            }
            passage::read(&inline, grammar, &mut parsed.passages);
        }
        parsed
    }
}
