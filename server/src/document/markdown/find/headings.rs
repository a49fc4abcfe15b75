//! Which nodes are headings: the real ones, and the lines that their author uses as such.

use super::node::Node;
use super::siblings::field;
use crate::document::markdown::parse::{Ending, Passage};
use crate::document::markdown::syntax::{Block, Shape};
use crate::language::{Cue, Term, Title};

/// The levels of lines that serve as headings, below the six real ones.
pub const KIND_LINE: usize = 7;
const NUMBERED_LINE: usize = 8;
const ID_LINE: usize = 20;
const BOLD_LINE: usize = 21;
/// How far above a numbered line its run is searched for the name of a section.
const MOST_CHAPTERS: usize = 8;

/// What the real headings of the whole file show.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct RealHeadings {
    pub are_several: bool,
    /// All the others are below the first.
    have_root: bool,
}

impl RealHeadings {
    pub fn of(blocks: &[Block]) -> Self {
        let mut levels = blocks
            .iter()
            .filter_map(|block| match block.shape {
                Shape::Heading { level } => Some(level),
                _ => None,
            })
            .peekable();
        let first = levels.next();
        Self {
            are_several: levels.peek().is_some(),
            have_root: first.is_some_and(|first| levels.all(|other| other > first)),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Heading {
    pub level: usize,
    /// It is the file's title.
    pub is_title: bool,
    /// There is no other.
    pub is_only: bool,
}

/// Each with the index of its node.
pub fn headings(nodes: &[Node], is_first_page: bool, real: RealHeadings) -> Vec<(usize, Heading)> {
    let level_at = |index: usize| match (nodes[index].repeated, nodes[index].shape) {
        (Some(repeated), _) => repeated.heading.map(|heading| heading.level),
        (None, Shape::Item { ordered: true }) => item_level(nodes, index, real.are_several),
        (None, _) => level(&nodes[index], nodes.get(index + 1)).filter(|_| !is_listed(nodes, index)),
    };
    let levels: Vec<_> = (0..nodes.len()).filter_map(|index| Some((index, level_at(index)?))).collect();
    let heading = |(position, &(index, level)): (usize, &(usize, usize))| {
        let Node { passage, repeated, .. } = nodes[index];
        let is_title = is_first_page
            && (position < 3 && passage.name.title.has(Term::Specification) && passage.number.is_none()
                || position == 0 && level < KIND_LINE && real.have_root);
        let own = Heading { level, is_title, is_only: levels.len() == 1 && !real.are_several };
        (index, repeated.and_then(|repeated| repeated.heading).unwrap_or(own))
    };
    levels.iter().enumerate().map(heading).collect()
}

/// A file that was exported from a word processor has numbered lines for headings, which CommonMark takes for items.
fn item_level(nodes: &[Node], index: usize, has_headings: bool) -> Option<usize> {
    let Node { passage, depth, end, .. } = nodes[index];
    let is_title = depth == 1
        && passage.caption.is_some()
        && passage.label.is_none()
        && !passage.is_reference
        && passage.body.cues.words <= 5;
    let title = passage.name.title;
    let precedes_text = || {
        nodes.get(end).is_some_and(|next| !next.is_item())
            && passage.body.ending == Ending::Open
            && passage.id.is_none()
    };
    (is_title
        && (title.names_a_kind()
            || !has_headings
                && (names_section(title)
                    || end == index + 1 && precedes_text() && !follows_item(nodes, index))))
    .then_some(NUMBERED_LINE)
}

fn names_section(title: Title) -> bool {
    [Term::Requirement, Term::Background, Term::Excluded].into_iter().any(|term| title.is_about(term))
}

/// Whether a line is in a list that is numbered by hand, as with `1、` or `(1)`, and that is no list of chapters.
fn is_listed(nodes: &[Node], index: usize) -> bool {
    let number = |index: usize| {
        let node = nodes.get(index).filter(|node| node.shape == Shape::Paragraph && !node.passage.bold)?;
        node.passage.number.as_ref()?.parse::<u64>().ok()
    };
    let counts_on = |index: &usize| number(*index).is_some_and(|own| number(index + 1) == Some(own + 1));
    let above = (0..index).rev().take(MOST_CHAPTERS).take_while(counts_on).count();
    let is_chapter = |node: &Node| {
        let title = node.passage.name.title;
        title.names_a_kind() || names_section(title)
    };
    (above > 0 || counts_on(&index)) && !nodes[index - above..=index].iter().any(is_chapter)
}

fn follows_item(nodes: &[Node], index: usize) -> bool {
    index > 0 && nodes[index - 1].shape == Shape::Item { ordered: true }
}

fn level(node: &Node, next: Option<&Node>) -> Option<usize> {
    let Passage { name, body, number, label, bold, .. } = node.passage;
    // `**Module A: Fares**` is a heading, and `**Priority: high**` is not.
    let is_labelled = || {
        label.as_ref().is_some_and(|label| {
            !bold || label.class.is_some() || field(node.passage).is_some() && !label.title.has(Term::UseCase)
        })
    };
    let is_caption = || node.passage.caption.is_some() && !is_labelled() && !node.passage.is_reference;
    let is_aside = || node.block.quoted && !(*bold && node.passage.has_requirement_id());
    match node.shape {
        Shape::Heading { level } => Some(level.into()),
        Shape::Paragraph if is_caption() && !is_aside() && node.depth == 0 => {
            let is_sentence = matches!(body.ending, Ending::Stop | Ending::Question)
                || body.cues.opens_with(Cue::StoryRole)
                || body.cues.enables()
                || number.is_some() && body.cues.has(Cue::Ability) && body.cues.words > 4;
            let is_field =
                [Term::Field, Term::Description, Term::Criteria].into_iter().any(|term| name.title.is(term));
            let is_known = [Term::Requirement, Term::Story].into_iter().any(|term| {
                name.title.is_about(term)
                    || name.title.has(term)
                        && body.ending == Ending::Colon
                        && body.cues.words <= 5
                        && !body.cues.has(Cue::Ability)
            });
            match (number, &node.passage.id) {
                _ if is_sentence || is_field && number.is_none() || body.is_empty() => None,
                (Some(number), _) => Some(NUMBERED_LINE + number.matches('.').count()),
                (None, Some(id)) => {
                    let heads = |next: &Node| {
                        id.unique && next.shape == Shape::Paragraph && next.passage.id.is_none()
                    };
                    let is_entry = next.is_some_and(|next| node.passage.is_peer_of(next.passage));
                    let is_named = id.prefix.marks_requirement() || next.is_some_and(heads);
                    (*bold || is_named && !is_entry && body.cues.words <= 5).then_some(ID_LINE)
                }
                (None, None) if name.title.names_a_kind() && body.cues.words <= 5 || is_known => {
                    Some(KIND_LINE)
                }
                (None, None) => (node.passage.bold
                    || name.title.names_a_quality()
                    || name.title.is(Term::Background) && body.ending == Ending::Open)
                    .then_some(BOLD_LINE),
            }
        }
        _ => None,
    }
}
