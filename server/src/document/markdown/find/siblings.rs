//! Walks the passages at one level, and deals with those that are the fields of a requirement.

use std::ops::Range;

use super::Finder;
use super::node::{Node, outermost};
use super::scope::{Given, Scope, Zone};
use crate::document::markdown::parse::{Ending, Passage};
use crate::language::{Cue, Term};

/// How far the fields of one requirement are looked for.
const MOST_FIELDS: usize = 16;

/// What the passages at one level say about each other.
#[derive(Clone, Copy, Default)]
pub struct Company {
    /// One of them is labelled as the description, so the others are its fields.
    pub described: bool,
    /// Some have ids of their own.
    pub has_ids: bool,
    /// There are items or rows, which a paragraph may merely introduce.
    pub has_parts: bool,
    pub has_subsections: bool,
    count: usize,
    fields: usize,
    demanding: usize,
}

impl Company {
    fn of(nodes: &[Node], range: Range<usize>, has_subsections: bool) -> Self {
        let mut company = Self { has_subsections, ..Self::default() };
        for index in outermost(nodes, range.clone()) {
            let node = &nodes[index];
            let first_nested = nodes[..node.end.min(range.end)].get(index + 1);
            let role = field(node.passage).filter(|_| !node.is_row());
            let has_id = |node: &Node| node.passage.has_requirement_id() && !node.passage.body.is_empty();
            company.count += 1;
            company.fields += usize::from(role.is_some());
            company.demanding += usize::from(node.passage.body.cues.binds());
            company.described |= role == Some(Field::Description);
            company.has_ids |= has_id(node) || first_nested.is_some_and(has_id);
            company.has_parts |= node.is_item() || node.is_row() || first_nested.is_some();
        }
        company
    }

    pub fn is_alone(self) -> bool {
        self.count == 1
    }

    /// There are only a few paragraphs.
    pub fn is_brief(self) -> bool {
        self.count <= 3 && !self.has_parts
    }

    /// So many are obligations that the terse ones among them are meant as such too.
    pub fn demands(self) -> bool {
        self.demanding > 1 && self.demanding * 2 >= self.count
    }
}

/// What a label such as `Rationale:` says that its text is.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Description,
    Criteria,
    Other,
}

pub fn field(passage: &Passage) -> Option<Field> {
    let title = passage.announces().filter(|_| !passage.has_requirement_id())?.title;
    if title.is(Term::Description) {
        Some(Field::Description)
    } else if title.is(Term::Criteria) {
        Some(Field::Criteria)
    } else {
        [Term::Field, Term::Id, Term::Type].into_iter().any(|term| title.is(term)).then_some(Field::Other)
    }
}

/// The scope with the class that a `Type:` among the fields gives.
fn typed<'a>(mut fields: impl Iterator<Item = &'a Node<'a>>, scope: Scope<'a>) -> Scope<'a> {
    let kind = fields.find(|field| field.passage.announces_only(Term::Type));
    Scope { column: kind.map_or(scope.column, |kind| Given::by(&kind.passage.name)), ..scope }
}

impl<'a> Finder<'a> {
    pub(super) fn siblings(&mut self, range: Range<usize>, mut scope: Scope<'a>, has_subsections: bool) {
        let nodes = self.nodes;
        let company = Company::of(nodes, range.clone(), has_subsections);
        // A label that stands alone announces the next paragraph.
        let (mut index, mut announced) = (range.start, None);
        while index < range.end {
            let node = &nodes[index];
            if node.is_row() {
                let end = index
                    + 1
                    + nodes[index + 1..range.end].iter().take_while(|row| row.is_later_row()).count();
                scope.card = self.table(&nodes[index..end], scope).or(scope.card);
                (index, announced) = (end, None);
                continue;
            }
            let (passage, nested) = (node.passage, index + 1..node.end.min(range.end));
            let is_bare = passage.label.is_none() && field(passage).is_some();
            let level = (company.described && passage.announces_only(Term::Level)).then_some(Field::Other);
            let role =
                field(passage).or(level).or(announced.filter(|_| passage.id.is_none() && !node.is_item()));
            announced = role.filter(|_| is_bare && nested.is_empty());
            // Outside a card, key words make even a note normative.
            let is_normative = passage.body.cues.key_words > 0 && node.depth == 0 && scope.card.is_none();
            let story = self.story_parts(index, range.end);
            match role.filter(|role| *role != Field::Other || !is_normative) {
                _ if passage.body.is_empty() && passage.id.is_some() => {
                    let own = self.bare_id(node, scope);
                    let is_boxed = node.depth > 0 && !nested.is_empty();
                    self.siblings(nested, own, false);
                    // An id alone in a list is a cross-reference, and says nothing of the items after it.
                    if !node.is_item() && !is_boxed || passage.label.is_some() {
                        scope = own;
                    }
                }
                _ if story.len() > 1 => self.story(story.clone(), scope),
                Some(Field::Description) if is_bare => self.siblings(nested, scope, false),
                Some(Field::Description) => self.description(index, range.clone(), scope),
                Some(role) => self.other_field(node, role, nested, scope, company),
                None if self.found.awaits_statement(&scope) && passage.id.is_none() => {
                    self.passage(
                        node,
                        nested,
                        typed(self.fields_around(index, range.clone()), scope),
                        company,
                    );
                }
                None if passage.has_requirement_id() => {
                    let fields =
                        outermost(nodes, nested.clone()).take(MOST_FIELDS).map(|field| &nodes[field]);
                    self.passage(node, nested, typed(fields, scope), company);
                }
                None => self.passage(node, nested, scope, company),
            }
            index = node.end.max(story.end);
        }
    }

    /// The scope after a line that holds only an id.
    fn bare_id(&mut self, node: &'a Node<'a>, scope: Scope<'a>) -> Scope<'a> {
        if scope.details || node.passage.is_reference {
            return scope;
        }
        let card = self.found.open_card(
            node.passage.id.as_ref().map(|id| (id, node.origin())),
            Some(node),
            scope.group,
        );
        let is_new = node.passage.has_requirement_id() && !self.found.has_seen(node.passage);
        Scope { card: Some(card), zone: if is_new { Zone::Requirements } else { scope.zone }, ..scope }
    }

    /// The lines of a user story that its author has made into separate items or paragraphs.
    fn story_parts(&self, index: usize, end: usize) -> Range<usize> {
        let body = |index: usize| {
            self.nodes[..end].get(index).filter(|node| !node.is_row()).map(|node| &node.passage.body)
        };
        if !body(index).zip(body(index + 1)).is_some_and(|(role, wish)| role.runs_into(wish)) {
            return index..index;
        }
        index
            ..index
                + 2
                + usize::from(body(index + 2).is_some_and(|last| last.cues.opens_with(Cue::StoryBenefit)))
    }

    fn story(&mut self, parts: Range<usize>, scope: Scope<'a>) {
        let [first, rest @ ..] = &self.nodes[parts] else { return };
        if scope.zone != Zone::Excluded {
            self.found.add(first, first.passage, &first.passage.body, &scope, true);
            self.found.take_in(rest.iter().map(|part| (part.origin(), &part.passage.body)));
        }
    }

    /// What stands before and after a node, as far as the next id.
    fn fields_around(
        &self,
        index: usize,
        siblings: Range<usize>,
    ) -> impl Iterator<Item = &'a Node<'a>> + use<'a> {
        let near =
            index.saturating_sub(MOST_FIELDS).max(siblings.start)..siblings.end.min(index + MOST_FIELDS);
        let lacks_id = |other: &&Node| other.passage.id.is_none();
        let before = self.nodes[near.start..index].iter().rev().take_while(lacks_id);
        before.chain(self.nodes[index..near.end].iter().take_while(lacks_id))
    }

    fn description(&mut self, index: usize, siblings: Range<usize>, scope: Scope<'a>) {
        let node = &self.nodes[index];
        let scope = typed(self.fields_around(index, siblings.clone()), scope);
        let verdict = self.described(&node.passage.body, &scope);
        self.statement(node, &node.passage.body, index + 1..node.end.min(siblings.end), scope, verdict);
    }

    fn other_field(
        &mut self,
        node: &'a Node<'a>,
        role: Field,
        nested: Range<usize>,
        scope: Scope<'a>,
        company: Company,
    ) {
        let body = &node.passage.body;
        // In a plain list of requirements, `Comments:` or `Status:` is a feature's name.
        let stands_alone = node.is_item() && node.depth == 1 && scope.card.is_none() && role == Field::Other;
        let is_exception = company.fields * 3 <= company.count && !company.has_ids && body.cues.words > 3;
        let reads_so = !company.described && (is_exception || body.cues.specifies());
        if stands_alone && scope.zone == Zone::Requirements && reads_so
            || body.tag.is_some() && !body.is_empty()
        {
            self.found.add(node, node.passage, body, &scope, body.cues.specifies());
        }
        // The list after `Priority: high` is not the priority's.
        if node.depth == 0 && node.passage.label.is_some() && body.ending != Ending::Colon {
            return self.siblings(nested, scope, false);
        }
        let zone = if role == Field::Criteria && scope.zone != Zone::Excluded {
            Zone::Criteria
        } else {
            Zone::Excluded
        };
        self.siblings(nested, Scope { zone, details: true, ..scope }, false);
    }
}
