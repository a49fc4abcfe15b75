//! Walks the sections, and deals with the headings that open a requirement or are one.

use super::Finder;
use super::node::{Identity, Node};
use super::outline::Section;
use super::scope::{Scope, Zone};
use crate::document::markdown::parse::{Ending, Passage};
use crate::document::markdown::syntax::Shape;
use crate::language::{IdPrefix, Term, Title};

impl<'a> Finder<'a> {
    /// `whole_file` is the card of a file that is one requirement.
    pub(super) fn sections(&mut self, sections: &[Section<'a>], whole_file: Option<usize>) {
        let nodes = self.nodes;
        let group_of =
            |section: &Section| section.heading_in(nodes).map_or(Identity::default(), Node::identity);
        // Each section that has not ended, with how many requirements came before it.
        let mut open: Vec<(&Section, Scope, usize)> = Vec::new();
        for section in sections {
            while let Some((ended, scope, before)) = open.pop_if(|(outer, ..)| outer.depth >= section.depth) {
                self.end_section(ended, scope, before);
            }
            let (card, group) = open
                .last()
                .map_or((whole_file, Identity::default()), |(outer, scope, _)| (scope.card, group_of(outer)));
            let lists_requirements = section.heading_in(nodes).is_some_and(|heading| {
                let title = heading.passage.name.title;
                title.has(Term::Requirement) && !title.is(Term::Description)
            });
            let mut scope = Scope { card, group: group_of(section), ..section.scope };
            scope
                .card
                .take_if(|_| lists_requirements && self.found.is_stated(&Scope { card, ..section.scope }));
            if let Some(heading) = section.heading_in(self.nodes).filter(|node| opens_card(node.passage)) {
                let id = heading.passage.id.as_ref().filter(|id| !id.is_number());
                scope.card =
                    Some(self.found.open_card(id.map(|id| (id, heading.origin())), Some(heading), group));
            }
            open.push((section, Scope { group, ..scope }, self.found.len()));

            self.siblings(section.body.clone(), scope, section.has_subsections);
        }
        while let Some((ended, scope, before)) = open.pop() {
            self.end_section(ended, scope, before);
        }
    }

    /// A heading with no requirement under it may be the requirement itself.
    fn end_section(&mut self, section: &Section, scope: Scope<'a>, before: usize) {
        let Some(heading) = section
            .heading_in(self.nodes)
            .filter(|heading| self.found.len() == before && !heading.is_split())
        else {
            return;
        };
        let Passage { body, id, name, .. } = heading.passage;
        let has_id = id.as_ref().is_some_and(|id| !id.is_number() && id.prefix != IdPrefix::Supporting);
        let states = has_id && !self.found.is_recalled_by(heading.passage, &scope)
            || body.demands() && body.cues.words > 4
            || body.cues.enables() && section.body.is_empty() && !section.has_subsections;
        // A line of a contents list comes again as a heading.
        let is_in_contents = || self.found.earlier.repeats_title(heading.passage);
        // A numbered or bold line with nothing under it was not meant as a heading.
        let is_item = heading.shape == Shape::Paragraph
            && section.body.is_empty()
            && !section.has_subsections
            && body.cues.words > 1
            && body.ending == Ending::Open
            && !name.title.is_known()
            && !name.title.has(Term::Requirement)
            && !is_in_contents();
        if (states || is_item) && scope.zone == Zone::Requirements && body.asserts()
            || body.tag.is_some() && !body.is_empty()
        {
            self.found.add(
                heading,
                heading.passage,
                body,
                &scope,
                states || heading.passage.number.is_some(),
            );
        }
    }
}

/// `FR-3 Night tariff`, `Requirement 3`, `Requirement: Receipt`.
fn opens_card(heading: &Passage) -> bool {
    let is_one = |title: Title| {
        title.is(Term::Description) && (title.has(Term::Requirement) || title.has(Term::Story))
    };
    let is_numbered = || heading.body.text.plain.ends_with(|last: char| last.is_ascii_digit());
    match (&heading.id, &heading.label) {
        (Some(id), _) if !id.is_number() => true,
        (_, Some(label)) => is_one(label.title),
        (_, None) => is_one(heading.name.title) && is_numbered(),
    }
}
