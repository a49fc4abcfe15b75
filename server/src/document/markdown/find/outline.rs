//! The sections of a file, by its headings and by the lines that its author uses as headings.

use std::cell::LazyCell;
use std::ops::{Deref, Range};

use rustc_hash::FxHashSet;

use super::Finder;
use super::node::Node;
use super::scope::{Scope, Zone};
use super::siblings::field;
use crate::document::markdown::parse::{Ending, Passage, WrittenId};
use crate::document::markdown::syntax::Shape;
use crate::language::{Cue, IdPrefix, Term, Title};

/// The levels of lines that serve as headings, below the six real ones.
const KIND_LINE: usize = 7;
const NUMBERED_LINE: usize = 8;
const ID_LINE: usize = 20;
const BOLD_LINE: usize = 21;

pub struct Section<'a> {
    /// `None` for what stands before the first heading.
    pub heading: Option<usize>,
    pub body: Range<usize>,
    /// How many sections it is in.
    pub depth: usize,
    /// Its heading is the file's title.
    pub is_title: bool,
    pub has_subsections: bool,
    pub scope: Scope<'a>,
}

struct Open<'a> {
    level: usize,
    number: Option<&'a str>,
    /// It names a kind but lists nothing, so the plain headings that follow at its own level are meant as its parts.
    adopts: bool,
    scope: Scope<'a>,
}

pub fn sections<'a>(nodes: &'a [Node<'a>]) -> Vec<Section<'a>> {
    let has_headings =
        nodes.iter().filter(|node| matches!(node.shape, Shape::Heading { .. })).nth(1).is_some();
    let level_at = |index: usize| match nodes[index].shape {
        Shape::Item { ordered: true } => item_level(nodes, index, has_headings),
        _ => level(&nodes[index], nodes.get(index + 1)),
    };
    let headings: Vec<_> = (0..nodes.len()).filter_map(|index| Some((index, level_at(index)?))).collect();
    let first = headings.first().map_or(nodes.len(), |(index, _)| *index);
    let mut sections = vec![Section {
        heading: None,
        body: 0..first,
        depth: 0,
        is_title: false,
        has_subsections: false,
        scope: Scope::default(),
    }];
    let mut open: Vec<Open> = Vec::new();
    for (position, &(index, level)) in headings.iter().enumerate() {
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
        let stands_alone = || level < KIND_LINE && headings[1..].iter().all(|(_, other)| *other > level);
        let is_title = position < 3 && title.has(Term::Specification) && number.is_none()
            || position == 0 && stands_alone();
        let mut scope = open.last().map_or(Scope::default(), |outer| outer.scope);
        scope.section = passage.caption.as_ref();
        scope.heading = scope.heading.under(&passage.name);
        if !is_title
            || headings.len() == 1 && title.is(Term::Requirement)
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
        let next_level = headings.get(position + 1).map(|(_, next)| *next);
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
        sections.push(Section { heading: Some(index), body, depth, is_title, has_subsections: false, scope });
        open.push(Open { level, number, adopts, scope });
    }
    sections
}

fn is_use_case(heading: &Passage) -> bool {
    heading.label.as_ref().unwrap_or(&heading.name).title.has(Term::UseCase)
        || heading.id.as_ref().is_some_and(|id| id.prefix == IdPrefix::Supporting)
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
    let names_section =
        || [Term::Requirement, Term::Background, Term::Excluded].into_iter().any(|term| title.is_about(term));
    (is_title
        && (title.names_a_kind()
            || !has_headings
                && (names_section() || end == index + 1 && precedes_text() && !follows_item(nodes, index))))
    .then_some(NUMBERED_LINE)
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
                || body.cues.enables();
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

impl<'a> Finder<'a> {
    pub(super) fn sections(&mut self, sections: &[Section<'a>], item_id: Option<&'a WrittenId>) {
        let whole_file = item_id.map(|id| self.found.open_card(Some((id, 0)), None, 0));
        let nodes = self.nodes;
        let repeated_titles = LazyCell::new(|| {
            let mut seen = FxHashSet::default();
            let titles =
                sections.iter().filter_map(|section| Some(&*nodes[section.heading?].passage.body.text.plain));
            titles.filter(|title| !seen.insert(*title)).collect()
        });
        // Each section that has not ended, with how many requirements came before it.
        let mut open: Vec<(&Section, Scope, usize)> = Vec::new();
        for section in sections {
            while let Some((ended, scope, before)) = open.pop_if(|(outer, ..)| outer.depth >= section.depth) {
                self.end_section(ended, scope, before, &repeated_titles);
            }
            let (card, group) =
                open.last().map_or((whole_file, 0), |(outer, scope, _)| (scope.card, outer.body.start));
            let lists_requirements = section.heading.is_some_and(|index| {
                let title = self.nodes[index].passage.name.title;
                title.has(Term::Requirement) && !title.is(Term::Description)
            });
            let mut scope = Scope { card, group: section.body.start, ..section.scope };
            scope
                .card
                .take_if(|_| lists_requirements && self.found.is_stated(&Scope { card, ..section.scope }));
            if let Some(heading) =
                section.heading.map(|index| &self.nodes[index]).filter(|node| opens_card(node.passage))
            {
                let id = heading.passage.id.as_ref().filter(|id| !id.is_number());
                scope.card =
                    Some(self.found.open_card(id.map(|id| (id, heading.origin())), Some(heading), group));
            }
            open.push((section, Scope { group, ..scope }, self.found.len()));

            self.siblings(section.body.clone(), scope, section.has_subsections);
        }
        while let Some((ended, scope, before)) = open.pop() {
            self.end_section(ended, scope, before, &repeated_titles);
        }
    }

    /// A heading with no requirement under it may be the requirement itself.
    fn end_section(
        &mut self,
        section: &Section,
        scope: Scope<'a>,
        before: usize,
        repeated_titles: &impl Deref<Target = FxHashSet<&'a str>>,
    ) {
        let Some(heading) =
            section.heading.map(|index| &self.nodes[index]).filter(|_| self.found.len() == before)
        else {
            return;
        };
        let Passage { body, id, name, .. } = heading.passage;
        let has_id = id.as_ref().is_some_and(|id| !id.is_number() && id.prefix != IdPrefix::Supporting);
        let states = has_id && !self.found.is_recalled_by(heading.passage, &scope)
            || body.demands() && body.cues.words > 4
            || body.cues.enables() && section.body.is_empty() && !section.has_subsections;
        // A line of a contents list comes again as a heading.
        let is_in_contents = || repeated_titles.contains(&*body.text.plain);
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
