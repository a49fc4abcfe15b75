//! Decides which passages are requirements, from what stands around them. It runs over the whole file at each
//! keystroke, so it only compares what `parse` has worked out.

mod collect;
mod columns;
mod gate;
mod node;
mod outline;
mod passages;
mod scope;
mod siblings;
mod table;
mod verdict;

use super::parse::Parsed;
use super::syntax::Block;
use crate::document::{Document, Gate, Options, Requirement};
use collect::Collector;
use gate::{Admission, Evidence, Habit};
use node::Node;

const SWITCHED_OFF: &str = "its requirements are after `<!-- reqlens: off -->`";
const NONE_FOUND: &str = "nothing in it reads as a requirement";

/// The document, and the anchors that are in running prose.
pub(super) fn requirements(
    blocks: &[Block],
    parsed: &[Parsed],
    front_matter: &str,
    options: &Options,
) -> (Document, Vec<usize>) {
    let (nodes, switches) = node::nodes(blocks, parsed);
    let sections = outline::sections(&nodes);
    let evidence = Evidence::gather(&nodes, &sections, front_matter);
    let item_id = doorstop_id(front_matter, &options.name);
    let mut finder = Finder { nodes: &nodes, found: Collector::new(nodes.len()), habit: evidence.habit() };
    finder.sections(&sections, item_id.as_ref());
    let (mut requirements, in_prose) = finder.found.finish();

    let is_open = options.gate == Gate::Open || item_id.is_some() || switches.iter().any(|(_, on)| *on);
    let mut remark = if requirements.is_empty() { NONE_FOUND } else { SWITCHED_OFF };
    match if is_open { Admission::Whole } else { evidence.admission(&options.name, &requirements) } {
        Admission::Whole => {}
        Admission::Filed => requirements.retain(|found| found.tag.is_some() || evidence.is_filed(found)),
        Admission::Refused(reason) => (requirements, remark) = (Vec::new(), reason),
    }
    if !switches.is_empty() {
        requirements.retain(|requirement| is_switched_on(requirement, &switches));
    }
    let remark = requirements.is_empty().then(|| remark.to_owned());
    (Document { requirements, remark }, in_prose)
}

struct Finder<'a> {
    nodes: &'a [Node<'a>],
    found: Collector<'a>,
    habit: Habit,
}

fn is_switched_on(requirement: &Requirement, switches: &[(usize, bool)]) -> bool {
    switches[..switches.partition_point(|(at, _)| *at < requirement.span.start)]
        .last()
        .is_none_or(|(_, on)| *on)
}

/// Doorstop keeps one item in a file, and its id in the file's name alone.
fn doorstop_id(front_matter: &str, path: &str) -> Option<super::parse::WrittenId> {
    let (stem, _) = path.rsplit('/').next()?.rsplit_once('.')?;
    (front_matter.contains("normative: true") && front_matter.contains("level:"))
        .then(|| super::parse::WrittenId::new(stem, 0..0))
}
