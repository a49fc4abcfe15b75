//! Turns the chosen statements into requirements: with their place, their id and their declared class.

use super::ledger::{Form, Inquiry, Use};
use super::node::{Identity, Node};
use super::parts::{append, borrow_marks};
use super::scope::{Given, Scope, Zone, declared};
use crate::document::markdown::directive::either;
use crate::document::markdown::parse::{Ending, Passage, Statement, WrittenId};
use crate::document::markdown::syntax::Shape;
use crate::document::{Id, Requirement, Span, Text};
use crate::language::IdPrefix;

#[derive(Clone, Copy)]
pub enum Named<'a> {
    /// With the offset of its block.
    Written(&'a WrittenId, usize),
    /// Whatever stands in a column of ids.
    Number(&'a Statement),
}

/// One requirement that is spread over a heading or a title and what follows it.
struct Card<'a> {
    id: Option<(&'a WrittenId, usize)>,
    heading: Option<&'a Node<'a>>,
    group: Identity,
    progress: Progress,
}

/// How far a card has come.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Progress {
    /// A requirement has taken its id.
    used: bool,
    /// A paragraph or a cell has said it in full, so that further items are details.
    stated: bool,
}

/// An id that an earlier requirement has too.
struct Repeat {
    requirement: usize,
    key: u64,
    /// Among the ids of its page.
    position: usize,
    in_other_group: bool,
}

pub struct Collector<'a> {
    requirements: Vec<Requirement>,
    in_prose: Vec<usize>,
    cards: Vec<Card<'a>>,
    /// Of the cards that earlier pages have opened, by their heading.
    inherited: &'a [(Identity, Progress)],
    pub earlier: Inquiry<'a>,
    claims: usize,
    repeats: Vec<Repeat>,
}

fn shifted(span: &Span, origin: usize) -> Span {
    origin + span.start..origin + span.end
}

impl<'a> Collector<'a> {
    pub fn new(inherited: &'a [(Identity, Progress)], earlier: Inquiry<'a>) -> Self {
        let (requirements, in_prose, cards, repeats) = Default::default();
        Self { requirements, in_prose, cards, inherited, earlier, claims: 0, repeats }
    }

    pub fn len(&self) -> usize {
        self.requirements.len()
    }

    pub fn open_card(
        &mut self,
        id: Option<(&'a WrittenId, usize)>,
        heading: Option<&'a Node<'a>>,
        group: Identity,
    ) -> usize {
        let inherited =
            self.inherited.iter().find(|(one, _)| heading.is_some_and(|own| own.identity() == *one));
        let progress = inherited.map_or(Progress::default(), |(_, progress)| *progress);
        self.cards.push(Card { id, heading, group, progress });
        self.cards.len() - 1
    }

    fn card(&self, scope: &Scope) -> Option<&Card<'a>> {
        scope.card.map(|card| &self.cards[card])
    }

    pub fn card_prefix(&self, scope: &Scope) -> Option<IdPrefix> {
        Some(self.card(scope)?.id?.0.prefix)
    }

    pub fn card_heading(&self, scope: &Scope) -> Option<&'a Node<'a>> {
        self.card(scope).filter(|card| !card.progress.used)?.heading
    }

    pub fn awaits_statement(&self, scope: &Scope) -> bool {
        self.card(scope).is_some_and(|card| !card.progress.used)
    }

    pub fn is_stated(&self, scope: &Scope) -> bool {
        self.card(scope).is_some_and(|card| card.progress.stated)
    }

    pub fn has_seen(&self, passage: &Passage) -> bool {
        passage.id.as_ref().is_some_and(|id| self.earlier.first_use(id.key).is_some())
    }

    pub fn has_seen_elsewhere(&self, id: &WrittenId, form: Form) -> bool {
        self.earlier.first_use(id.key).is_some_and(|first| first.form != form)
    }

    /// Whether an item only names, in another place, a requirement that has been stated in full.
    pub fn is_recalled_by(&self, item: &Passage, scope: &Scope) -> bool {
        let first =
            item.id.as_ref().filter(|_| !item.body.demands()).and_then(|id| self.earlier.first_use(id.key));
        first.is_some_and(|first| {
            first.group != scope.group
                && (first.demands || first.form != Form::Line || scope.zone != Zone::Requirements)
        })
    }

    pub fn note_prose(&mut self, node: &Node, sentence: &Statement) {
        // Where the page shows text as code, it would show a comment too.
        if !node.block.as_code {
            self.in_prose.push(node.origin() + sentence.anchor);
        }
    }

    pub fn add(
        &mut self,
        node: &'a Node<'a>,
        passage: &'a Passage,
        text: &'a Statement,
        scope: &Scope<'a>,
        certain: bool,
    ) {
        let is_heading = self.card_heading(scope).is_some_and(|heading| std::ptr::eq(heading, node));
        let form = if matches!(node.shape, Shape::Heading { .. }) { Form::Card } else { Form::Line };
        let id = passage.id.as_ref().filter(|id| !(id.is_number() && self.card_prefix(scope).is_some()));
        let named = id
            .filter(|_| !is_heading || form == Form::Line)
            .map(|id| (Named::Written(id, node.origin()), form));
        self.push(node, passage, text, named, scope, certain);
    }

    /// A tag in any of the `cells` is the requirement's.
    pub fn add_row(
        &mut self,
        row: &'a Node<'a>,
        cells: &[Passage],
        cell: &'a Passage,
        named: Option<(Named<'a>, Form)>,
        scope: &Scope<'a>,
        certain: bool,
    ) {
        self.push(row, cell, &cell.body, named, scope, certain);
        let Some(requirement) = self.requirements.last_mut() else { return };
        requirement.silence = either(&requirement.silence, &row.parsed.silence);
        for other in cells {
            borrow_marks(requirement, &other.body, row.origin());
        }
    }

    fn push(
        &mut self,
        node: &Node,
        passage: &'a Passage,
        text: &Statement,
        named: Option<(Named<'a>, Form)>,
        scope: &Scope<'a>,
        certain: bool,
    ) {
        let origin = node.origin();
        let card = scope.card.filter(|_| named.is_none()).map(|card| &mut self.cards[card]);
        let heading = card.as_ref().filter(|card| !card.progress.used).and_then(|card| card.heading);
        let (named, group, first) = match card {
            Some(card) => {
                let first = !std::mem::replace(&mut card.progress.used, true);
                card.progress.stated |= first && !node.is_item() && text.ending != Ending::Colon;
                (card.id.map(|(id, origin)| (Named::Written(id, origin), Form::Card)), card.group, first)
            }
            None => (named, scope.group, true),
        };
        let own_class = match named {
            Some((Named::Written(id, _), _)) => id.class.as_ref(),
            _ => None,
        };
        let id_class = own_class.or_else(|| self.card(scope)?.id?.0.class.as_ref());
        let label = passage.label.as_ref().map_or(scope.label, |label| Given::by(label).or(scope.label));
        let id = named.map(|(named, form)| match named {
            Named::Written(id, origin) => {
                let unique = id.unique
                    && first
                    && node.repeated.is_none()
                    && self.claim(id.key, Use { form, group, demands: text.demands() });
                Id { name: id.name.clone(), span: shifted(&id.span, origin), unique }
            }
            Named::Number(cell) => {
                Id { name: cell.text.plain.clone(), span: shifted(&cell.span, origin), unique: false }
            }
        });
        let mut requirement = Requirement {
            text: Text { origin, ..text.text.clone() },
            span: shifted(&text.span, origin),
            anchor: origin + text.anchor,
            id,
            section: scope.section.cloned(),
            declared: declared([scope.column, label, Given { class: id_class, topic: None }, scope.heading]),
            tag: None,
            unknown_tag: None,
            certain,
            silence: node.silence.clone(),
            in_prose: false,
        };
        borrow_marks(&mut requirement, text, origin);
        if let Some(heading) = heading {
            requirement.silence = either(&requirement.silence, heading.silence);
            borrow_marks(&mut requirement, &heading.passage.body, heading.origin());
        }
        self.requirements.push(requirement);
    }

    /// Notes the id of the next requirement, and returns whether a repeat of it could be a mistake.
    fn claim(&mut self, key: u64, this: Use) -> bool {
        self.claims += 1;
        let Some(first) = self.earlier.claim(key, this) else { return true };
        self.repeats.push(Repeat {
            requirement: self.requirements.len(),
            key,
            position: self.claims,
            in_other_group: this.group != first.group,
        });
        this.form == first.form
    }

    /// Appends further statements to the text of the last requirement.
    pub fn take_in(&mut self, parts: impl Iterator<Item = (usize, &'a Statement)>) {
        self.append(parts, false);
    }

    /// The same, with a semicolon before each.
    pub fn take_in_as_list(&mut self, parts: impl Iterator<Item = (usize, &'a Statement)>) {
        self.append(parts, true);
    }

    fn append(&mut self, parts: impl Iterator<Item = (usize, &'a Statement)>, as_list: bool) {
        if let Some(requirement) = self.requirements.last_mut() {
            append(requirement, parts, as_list);
        }
    }

    /// The cards that go on to the next page.
    pub fn open_cards(&self) -> Vec<(Identity, Progress)> {
        let open =
            |card: &Card| Some((card.heading.filter(|heading| heading.runs_on)?.identity(), card.progress));
        self.cards.iter().filter_map(open).collect()
    }

    pub fn finish(mut self) -> (Vec<Requirement>, Inquiry<'a>) {
        // A run of ids that comes again under another heading is a numbering that restarts, or a summary.
        for [one, next] in self.repeats.array_windows() {
            if one.position + 1 == next.position
                && one.key != next.key
                && one.in_other_group
                && next.in_other_group
            {
                for repeat in [one, next] {
                    if let Some(id) = &mut self.requirements[repeat.requirement].id {
                        id.unique = false;
                    }
                }
            }
        }
        for requirement in &mut self.requirements {
            requirement.in_prose = self.in_prose.binary_search(&requirement.anchor).is_ok();
        }
        (self.requirements, self.earlier)
    }
}
