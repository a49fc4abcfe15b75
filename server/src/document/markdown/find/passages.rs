//! The rules for paragraphs and list items.

use std::ops::Range;

use super::Finder;
use super::node::{Node, outermost};
use super::scope::{Given, Scope, Zone};
use crate::document::TagStyle;
use crate::document::markdown::parse::{Ending, Passage, Statement};
use crate::document::markdown::syntax::Shape;
use crate::language::{Cue, IdPrefix, Term};

/// How far the fields of one requirement are looked for.
const MOST_FIELDS: usize = 16;
const MOST_TITLE_WORDS: u32 = 6;

/// Whether something is a requirement. `Some(false)` leaves the last word to the model.
pub type Verdict = Option<bool>;

/// What a passage's siblings say about it.
#[derive(Clone, Copy, Default)]
struct Company {
    /// One of them is labelled as the description, so the others are its fields.
    described: bool,
    /// Some have ids of their own.
    has_ids: bool,
    /// There are items or rows, which a paragraph may merely introduce.
    has_parts: bool,
    has_subsections: bool,
    /// How many they are, and how many of them are labelled as fields.
    count: usize,
    fields: usize,
}

/// What a line such as `Rationale:` says the next passage is.
#[derive(Clone, Copy, PartialEq)]
enum Field {
    Description,
    Criteria,
    Other,
}

fn field(passage: &Passage) -> Option<Field> {
    let title = passage.announces().filter(|_| !passage.has_requirement_id())?.title;
    if title.is(Term::Description) {
        Some(Field::Description)
    } else if title.is(Term::Criteria) {
        Some(Field::Criteria)
    } else {
        [Term::Field, Term::Id, Term::Type].into_iter().any(|term| title.is(term)).then_some(Field::Other)
    }
}

impl<'a> Finder<'a> {
    pub(super) fn siblings(&mut self, range: Range<usize>, mut scope: Scope<'a>, has_subsections: bool) {
        let nodes = self.nodes;
        let mut company = Company { has_subsections, ..Company::default() };
        for index in outermost(nodes, range.clone()) {
            let node = &nodes[index];
            let first_nested = nodes[..node.end.min(range.end)].get(index + 1);
            let role = field(node.passage).filter(|_| !node.is_row());
            company.count += 1;
            company.fields += usize::from(role.is_some());
            company.described |= role == Some(Field::Description);
            company.has_ids |= [Some(node), first_nested]
                .into_iter()
                .flatten()
                .any(|node| node.passage.has_requirement_id() && !node.passage.body.is_empty());
            company.has_parts |= node.is_item() || node.is_row() || first_nested.is_some();
        }
        let (mut index, mut announced) = (range.start, None);
        while index < range.end {
            let node = &nodes[index];
            if node.is_row() {
                let continues = |row: &&Node| matches!(row.shape, Shape::Row { first: false, .. });
                let end = index + 1 + nodes[index + 1..range.end].iter().take_while(continues).count();
                self.table(&nodes[index..end], scope);
                (index, announced) = (end, None);
                continue;
            }
            let (passage, nested) = (node.passage, index + 1..node.end.min(range.end));
            let is_bare = passage.label.is_none() && field(passage).is_some();
            let role =
                field(passage).or(announced.take().filter(|_| passage.id.is_none() && !node.is_item()));
            announced = role.filter(|_| is_bare && nested.is_empty());
            let story = self.story_parts(index, range.end);
            match role {
                _ if passage.body.is_empty() && passage.id.is_some() => {
                    let own = self.bare_id(node, scope);
                    self.siblings(nested, own, false);
                    // An id alone in a list is a cross-reference, and says nothing of the items after it.
                    if !node.is_item() || passage.label.is_some() {
                        scope = own;
                    }
                }
                _ if story.len() > 1 => self.story(story.clone(), scope),
                Some(Field::Description) if is_bare => self.siblings(nested, scope, false),
                Some(Field::Description) => self.description(index, range.clone(), scope),
                Some(role) => self.other_field(node, role, nested, scope, company),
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
        let cues = |index: usize| self.nodes[index].passage.body.cues;
        let opens =
            |index: usize, cue| index < end && !self.nodes[index].is_row() && cues(index).opens_with(cue);
        if !opens(index, Cue::StoryRole)
            || cues(index).has(Cue::StoryWish)
            || !opens(index + 1, Cue::StoryWish)
        {
            return index..index;
        }
        index..index + 2 + usize::from(opens(index + 2, Cue::StoryBenefit))
    }

    fn story(&mut self, parts: Range<usize>, scope: Scope<'a>) {
        let [first, rest @ ..] = &self.nodes[parts] else { return };
        if scope.zone != Zone::Excluded {
            self.found.add(first, first.passage, &first.passage.body, &scope, true);
            self.found.take_in(rest.iter().map(|part| (part.origin(), &part.passage.body)));
        }
    }

    fn description(&mut self, index: usize, siblings: Range<usize>, mut scope: Scope<'a>) {
        let nodes = self.nodes;
        let node = &nodes[index];
        let near =
            index.saturating_sub(MOST_FIELDS).max(siblings.start)..siblings.end.min(index + MOST_FIELDS);
        let is_id = |other: &&Node| other.passage.id.is_some();
        let before = nodes[near.start..index].iter().rev().take_while(|other| !is_id(other));
        let mut fields = before.chain(nodes[index..near.end].iter().take_while(|other| !is_id(other)));
        if let Some(kind) = fields.find(|other| other.passage.announces_only(Term::Type)) {
            scope.column = Given::by(&kind.passage.name);
        }
        let verdict = self.described(&node.passage.body, &scope);
        self.statement(node, index + 1..node.end.min(siblings.end), scope, verdict);
    }

    /// The verdict on a text that is labelled as a description.
    pub(super) fn described(&self, text: &Statement, scope: &Scope) -> Verdict {
        match (scope.zone, self.found.card_prefix(scope)) {
            _ if !text.asserts() => None,
            (Zone::Excluded, _) => None,
            (Zone::Requirements, _) => Some(true),
            (_, Some(prefix)) if prefix != IdPrefix::Supporting => Some(true),
            _ if text.cues.is_story() || text.cues.specifies() => Some(true),
            (Zone::Features, _) => Some(false),
            (Zone::Neutral, _) if self.loose => Some(false),
            _ => None,
        }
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

    fn passage(&mut self, node: &'a Node<'a>, nested: Range<usize>, mut scope: Scope<'a>, company: Company) {
        let Passage { body, label, id, .. } = node.passage;
        let is_paragraph = node.shape == Shape::Paragraph;
        let is_title = !body.demands()
            && body.ending != Ending::Stop
            && (label.is_none() || id.is_some() || body.cues.words <= 3)
            && (node.passage.bold || body.cues.words <= MOST_TITLE_WORDS && !body.cues.has(Cue::Ability));
        if is_title && !nested.is_empty() && !node.passage.is_reference {
            return self.group(node, nested, scope);
        }
        let states_card = self.found.awaits_statement(&scope)
            && !company.described
            && !company.has_ids
            && !node.block.quoted;
        scope.details |= company.described || !states_card && self.found.is_stated(&scope);
        if is_paragraph
            && id.is_none()
            && states_card
            && label.is_none()
            && !body.cues.has(Cue::Meta)
            && body.cues.words > 2
        {
            let is_named =
                self.found.card_prefix(&scope).is_some_and(|prefix| prefix != IdPrefix::Supporting);
            let verdict = self.described(body, &scope).map(|_| is_named || body.demands());
            self.statement(node, nested, scope, verdict);
        } else if is_paragraph
            && id.is_none()
            && node.depth == 0
            && (label.is_none() || scope.zone != Zone::Requirements)
            || !node.passage.sentences.is_empty() && !is_paragraph && id.is_none()
        {
            self.prose(node, nested, scope, company);
        } else {
            let verdict = self.item(node, body, &scope);
            self.statement(node, nested, scope, verdict);
        }
    }

    /// The verdict on an item, or on a paragraph that is set out like one.
    fn item(&self, node: &Node, text: &Statement, scope: &Scope) -> Verdict {
        let prefix = node.passage.id.as_ref().filter(|id| !id.is_number()).map(|id| id.prefix);
        let is_aside = node.block.as_code || node.block.quoted || scope.details;
        let cues = text.cues;
        match (scope.zone, prefix) {
            _ if !text.asserts()
                || node.passage.is_reference
                || self.found.is_recalled_by(node.passage, scope) =>
            {
                None
            }
            (Zone::Excluded, Some(prefix)) => {
                (prefix.marks_requirement() && cues.obliges() && !self.found.has_seen(node.passage))
                    .then_some(true)
            }
            (Zone::Excluded, None) => None,
            (_, Some(IdPrefix::Of(_))) => Some(true),
            (Zone::Background, Some(IdPrefix::Requirement)) if !text.demands() => None,
            (_, Some(IdPrefix::Requirement)) => Some(true),
            _ if cues.is_story() || cues.opens_with(Cue::StoryWish) && !is_aside => Some(true),
            _ if cues.opens_with(Cue::Given) && !cues.has(Cue::Shall) => None,
            (Zone::Criteria, _) => {
                (cues.has(Cue::Shall) || cues.key_words > 0 || cues.obliges() && cues.opens_with(Cue::When))
                    .then_some(true)
            }
            (Zone::Background, _) => (cues.specifies() && !is_aside).then_some(cues.has(Cue::Shall)),
            (Zone::Requirements, Some(IdPrefix::Unknown)) => Some(true),
            (Zone::Requirements, _) if scope.details && cues.enables() => Some(cues.specifies()),
            _ if is_aside => {
                (cues.binds() && !cues.has(Cue::Signpost) || cues.specifies()).then_some(cues.specifies())
            }
            (Zone::Requirements, _) => Some(cues.words > 1 || node.is_item()),
            _ if cues.binds() => Some(cues.specifies() || scope.zone == Zone::Features),
            (Zone::Features, _) => Some(false),
            (Zone::Neutral, Some(IdPrefix::Unknown)) => Some(false),
            (Zone::Neutral, _) => (self.loose && cues.words > 1 || cues.enables()).then_some(false),
        }
    }

    /// Adds a requirement, if it is one, and deals with what is nested in it.
    fn statement(&mut self, node: &'a Node<'a>, nested: Range<usize>, scope: Scope<'a>, verdict: Verdict) {
        self.statement_of(node, &node.passage.body, nested, scope, verdict);
    }

    fn statement_of(
        &mut self,
        node: &'a Node<'a>,
        text: &'a Statement,
        nested: Range<usize>,
        scope: Scope<'a>,
        verdict: Verdict,
    ) {
        let is_stem = text.ending == Ending::Colon && !nested.is_empty();
        let is_named = node.passage.id.is_some() || scope.card.is_some();
        // `The system shall meet these:` over a list of full requirements only introduces them.
        let introduces = is_stem && !is_named && self.stand_alone(nested.clone(), scope.zone);
        let verdict = if introduces {
            verdict.filter(|_| text.cues.specifies() && text.cues.words > 4).map(|_| false)
        } else {
            verdict
        };
        if verdict.is_some() || text.tag.is_some() && !text.is_empty() {
            self.found.add(node, node.passage, text, &scope, verdict == Some(true));
        }
        if nested.is_empty() {
            return;
        }
        let label = node.passage.label.as_ref().map_or(scope.label, |name| Given::by(name).or(scope.label));
        // `… is below the greater of` is a stem too.
        let is_unfinished = is_stem
            || text.ending == Ending::Open
                && node.depth == 0
                && self.nodes[nested.start].passage.body.text.plain.starts_with(char::is_lowercase);
        if verdict.is_some()
            && is_unfinished
            && !introduces
            && !self.stand_alone(nested.clone(), Zone::Neutral)
        {
            self.complete_stem(nested, Scope { label, ..scope });
        } else {
            let is_full = is_named
                || node.depth > 0 && (text.demands() || text.ending == Ending::Stop || text.cues.enables());
            let details = scope.details || verdict.is_some() && is_full && !introduces;
            self.siblings(nested, Scope { label, details, ..scope }, false);
        }
    }

    /// Takes the bullets into the stem that was added last, up to its first field or sub-requirement.
    fn complete_stem(&mut self, nested: Range<usize>, scope: Scope<'a>) {
        let is_tagged = |node: &&Node| node.passage.body.tag.is_some();
        // One tag among the bullets is the whole requirement's; several make each a requirement.
        let are_tagged = self.nodes[nested.clone()].iter().filter(is_tagged).nth(1).is_some();
        let ends = |index: &usize| {
            let node = &self.nodes[*index];
            node.is_row()
                || are_tagged && is_tagged(&node)
                || node.passage.has_requirement_id()
                || field(node.passage)
                    .is_some_and(|_| node.passage.body.cues.words < 5 || node.passage.label.is_none())
        };
        let end = outermost(self.nodes, nested.clone()).find(ends).unwrap_or(nested.end);
        let parts = self.nodes[nested.start..end].iter().filter(|part| !part.is_row());
        self.found.take_in(parts.map(|part| (part.origin(), &part.passage.body)));
        self.siblings(end..nested.end, Scope { details: true, ..scope }, false);
    }

    /// Whether the items of a list are requirements by themselves, and not the ends of the sentence above them.
    fn stand_alone(&self, list: Range<usize>, zone: Zone) -> bool {
        let (mut items, mut demanding, mut full) = (0, 0, 0);
        for passage in outermost(self.nodes, list).map(|index| self.nodes[index].passage) {
            let is_capitalised =
                passage.label.is_some() || !passage.body.text.plain.starts_with(char::is_lowercase);
            items += 1;
            demanding += usize::from(passage.body.demands() || passage.has_requirement_id());
            full += usize::from(is_capitalised && passage.body.cues.words >= 4);
        }
        demanding * 2 > items || zone == Zone::Requirements && items >= 4 && full * 2 > items
    }

    /// A title with passages nested in it.
    fn group(&mut self, node: &'a Node<'a>, nested: Range<usize>, outer: Scope<'a>) {
        let Passage { name, body, id, label, .. } = node.passage;
        let name = label.as_ref().filter(|label| label.class.is_some()).unwrap_or(name);
        let mut scope = Scope { zone: outer.zone.under(name.title), group: nested.start, ..outer };
        if name.title.names_a_kind() || node.depth == 0 {
            scope.heading = outer.heading.under(name);
        } else {
            scope.label = Given::by(name).or(outer.label);
        }
        let verdict = self.item(node, body, &outer).filter(|_| node.depth > 0 || id.is_some());
        let members = outermost(self.nodes, nested.clone()).map(|index| self.nodes[index].passage);
        let is_fragment =
            |member: &Passage| member.body.cues.words <= 2 && member.id.is_none() && !member.bold;
        let are_fragments =
            members.clone().filter(|member| is_fragment(member)).count() * 3 > members.count() * 2;
        if verdict.is_some()
            && are_fragments
            && scope.zone == outer.zone
            && name.class.is_none()
            && outermost(self.nodes, nested.clone()).all(|index| self.nodes[index].end == index + 1)
        {
            self.found.add(node, node.passage, body, &outer, verdict == Some(true));
            return self.complete_stem(nested, scope);
        }
        if let Some(id) = id.as_ref().filter(|id| !id.is_number()) {
            scope.card = Some(self.found.open_card(Some((id, node.origin())), Some(node), outer.group));
            if verdict.is_some() && id.prefix.marks_requirement() {
                (scope.zone, scope.details) = (Zone::Requirements, false);
            }
        }
        let (before, is_tagged) = (self.found.len(), body.tag.is_some() && !body.is_empty());
        if is_tagged && scope.card == outer.card {
            self.found.add(node, node.passage, body, &scope, true);
        }
        self.siblings(nested, scope, false);
        let is_meant = verdict.is_some() && scope.zone != Zone::Excluded || is_tagged;
        if self.found.len() == before && is_meant {
            self.found.add(node, node.passage, body, &scope, verdict == Some(true));
        }
    }

    /// Running text, in which each sentence stands for itself.
    fn prose(&mut self, node: &'a Node<'a>, nested: Range<usize>, scope: Scope<'a>, company: Company) {
        let Passage { body, sentences, .. } = node.passage;
        let sentences = if sentences.is_empty() { std::slice::from_ref(body) } else { sentences };
        let is_plain = !sentences.iter().any(Statement::demands);
        let may_describe = !company.has_subsections
            && !company.has_ids
            && !scope.details
            && !node.block.quoted
            && !node.block.as_code;
        for (position, sentence) in sentences.iter().enumerate() {
            let cues = sentence.cues;
            let opens_alone = is_plain && position == 0 && !company.has_parts;
            let describes = may_describe
                && cues.words >= 4
                && (cues.has(Cue::Ability)
                    && sentence.ending != Ending::Colon
                    && (position == 0 || !company.has_parts)
                    || opens_alone);
            let is_formal = cues.has(Cue::Shall) || cues.key_words > 0;
            let verdict = match scope.zone {
                _ if !sentence.asserts()
                    || node.passage.is_reference
                    || cues.words < if is_formal { 2 } else { 3 } =>
                {
                    None
                }
                Zone::Excluded => None,
                _ if cues.is_story() => Some(true),
                // The paragraph that defines the key words has them all.
                _ if cues.has(Cue::Meta) && !(1..=2).contains(&cues.key_words)
                    || cues.key_words > 4 && cues.has(Cue::Shall) =>
                {
                    None
                }
                Zone::Criteria => self.item(node, sentence, &scope),
                Zone::Background => (is_formal && cues.obliges() && (cues.binds() || cues.key_words > 0))
                    .then_some(cues.key_words > 0),
                _ if cues.key_words > 0 || cues.specifies() => Some(true),
                _ if cues.has(Cue::Signpost) && !(cues.obliges() && sentence.ending == Ending::Colon) => None,
                Zone::Requirements if cues.obliges() => Some(cues.binds()),
                _ if cues.binds() => Some(false),
                Zone::Requirements => describes.then_some(false),
                _ => (describes && (self.loose || scope.zone == Zone::Features) && cues.has(Cue::Ability))
                    .then_some(false),
            };
            let is_last = position + 1 == sentences.len();
            if verdict.is_some() || sentence.tag.is_some() {
                self.found.fix_style(node, sentence, TagStyle::Comment);
            }
            self.statement_of(node, sentence, if is_last { nested.clone() } else { 0..0 }, scope, verdict);
        }
    }
}
