//! The sections of a page, and what their headings say about them.

use std::ops::Range;

use super::headings::{Heading, KIND_LINE};
use super::node::Node;
use super::scope::{Scope, Zone};
use crate::document::markdown::parse::Passage;
use crate::document::markdown::syntax::Shape;
use crate::language::{IdPrefix, Term};

pub struct Section<'a> {
    /// `None` for what stands before the first heading.
    pub heading: Option<(usize, Heading)>,
    pub body: Range<usize>,
    /// How many sections it is in.
    pub depth: usize,
    pub has_subsections: bool,
    pub scope: Scope<'a>,
}

impl Section<'_> {
    pub fn heading_in<'n, 'a>(&self, nodes: &'n [Node<'a>]) -> Option<&'n Node<'a>> {
        self.heading.map(|(index, _)| &nodes[index])
    }
}

struct Open<'a> {
    level: usize,
    number: Option<&'a str>,
    /// It names a kind but lists nothing, so the plain headings that follow at its own level are meant as its parts.
    adopts: bool,
    scope: Scope<'a>,
}

pub fn sections<'a>(
    nodes: &[Node<'a>],
    headings: &[(usize, Heading)],
    has_headings: bool,
) -> Vec<Section<'a>> {
    let first = headings.first().map_or(nodes.len(), |(index, _)| *index);
    let mut sections = vec![Section {
        heading: None,
        body: 0..first,
        depth: 0,
        has_subsections: false,
        scope: Scope::default(),
    }];
    let mut open: Vec<Open> = Vec::new();
    for (position, &(index, heading)) in headings.iter().enumerate() {
        let Heading { level, is_title, is_only } = heading;
        let passage = nodes[index].passage;
        let (title, number) = (passage.name.title, passage.number.as_deref());
        let is_plain = !title.names_a_kind()
            && !title.is_about(Term::Background)
            && !title.is_about(Term::Excluded)
            && (!title.has(Term::Requirement) || title.names_a_quality());
        let holds = |outer: &Open| match (outer.number, number) {
            (Some(outer), Some(own)) if own.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.')) => {
                true
            }
            _ => {
                outer.level < level
                    || outer.level == level
                        && outer.adopts
                        && is_plain
                        && (number.is_none() || outer.number.is_none())
            }
        };
        while open.pop_if(|outer| !holds(outer)).is_some() {}

        let body = index + 1..headings.get(position + 1).map_or(nodes.len(), |(next, _)| *next);
        let mut scope = open.last().map_or(Scope::default(), |outer| outer.scope);
        scope.section = passage.caption.as_ref();
        scope.heading = scope.heading.under(&passage.name);
        if !is_title
            || is_only && title.is(Term::Requirement)
            || title.names_a_kind() && passage.name.class.is_some()
            || title.has(Term::Story)
        {
            scope.zone = scope.zone.under(title);
        }
        // A contents list names the sections of requirements too.
        if has_headings
            && level >= KIND_LINE
            && nodes[index].depth > 0
            && open.iter().any(|outer| outer.level < KIND_LINE && outer.scope.zone == Zone::Excluded)
        {
            scope.zone = Zone::Excluded;
        }
        // `Scenario: No address known`
        if passage
            .label
            .as_ref()
            .is_some_and(|label| label.title.is(Term::Excluded) && !label.title.has(Term::FeatureToo))
        {
            scope.zone = Zone::Excluded;
        }
        if passage.has_requirement_id()
            && !matches!(open.last(), Some(outer) if outer.scope.zone == Zone::Excluded)
        {
            scope.zone = Zone::Requirements;
        }
        scope.in_use_case = (scope.in_use_case || is_use_case(passage)) && !title.has(Term::Requirement);
        let next_level = headings.get(position + 1).map(|(_, next)| next.level);
        let introduces = |node: &Node| {
            node.shape == Shape::Paragraph && node.passage.id.is_none() && !node.passage.body.demands()
        };
        let adopts = title.names_a_kind()
            && next_level == Some(level)
            && body.len() <= 1
            && nodes[body.clone()].iter().all(introduces);
        let depth = open.len() + 1;
        if let Some(previous) = sections.last_mut() {
            previous.has_subsections = previous.heading.is_some() && previous.depth < depth;
        }
        sections.push(Section {
            heading: Some((index, heading)),
            body,
            depth,
            has_subsections: false,
            scope,
        });
        open.push(Open { level, number, adopts, scope });
    }
    sections
}

fn is_use_case(heading: &Passage) -> bool {
    heading.label.as_ref().unwrap_or(&heading.name).title.has(Term::UseCase)
        || heading.id.as_ref().is_some_and(|id| id.prefix == IdPrefix::Supporting)
}
