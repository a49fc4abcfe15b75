//! How paragraphs and items stand to what is nested in them: as a title, as a stem, or as a statement with details.

use std::ops::Range;

use super::Finder;
use super::evidence::Habit;
use super::node::{Node, outermost};
use super::scope::{Given, Scope, Zone};
use super::siblings::{Company, Field, field};
use super::verdict::Verdict;
use crate::document::markdown::parse::{Ending, Passage, Statement};
use crate::language::{Cue, IdPrefix};

const MOST_TITLE_WORDS: u32 = 6;
/// Without an id or a colon, a longer item is a terse requirement.
const MOST_BARE_TITLE_WORDS: u32 = 3;
/// So many items seldom make one sentence.
const LONG_LIST: usize = 8;

fn is_title(node: &Node) -> bool {
    let Passage { body, label, id, name, bold, is_reference, .. } = node.passage;
    let is_marked = id.is_some() || body.ending == Ending::Colon || name.title.is_known() || node.depth == 0;
    let most_words = if is_marked { MOST_TITLE_WORDS } else { MOST_BARE_TITLE_WORDS };
    // `FR-3 Show the fares for:`
    let is_stem = node.is_item()
        && node.passage.has_requirement_id()
        && !bold
        && body.ending == Ending::Colon
        && body.cues.words > 2;
    !body.demands()
        && !is_reference
        && !is_stem
        && body.ending != Ending::Stop
        && (label.is_none() || id.is_some() || body.cues.words <= MOST_BARE_TITLE_WORDS)
        && (*bold || body.cues.words <= most_words && !body.cues.has(Cue::Ability))
}

fn is_capitalised(passage: &Passage) -> bool {
    passage.label.is_some() || !passage.body.text.plain.starts_with(char::is_lowercase)
}

impl<'a> Finder<'a> {
    pub(super) fn passage(
        &mut self,
        node: &'a Node<'a>,
        nested: Range<usize>,
        mut scope: Scope<'a>,
        company: Company,
    ) {
        let Passage { body, label, id, number, sentences, .. } = node.passage;
        let is_described = |index: usize| field(self.nodes[index].passage) == Some(Field::Description);
        let heads_description =
            || node.is_item() && !body.demands() && outermost(self.nodes, nested.clone()).any(is_described);
        if self.nodes[nested.clone()].first().is_some_and(|first| !node.passage.is_peer_of(first.passage))
            && (is_title(node) || heads_description())
        {
            return self.group(node, nested, scope, company);
        }
        let states_card = self.found.awaits_statement(&scope)
            && !company.described
            && !company.has_ids
            && (!node.block.quoted
                || company.is_alone()
                || self.found.card_heading(&scope).is_some_and(|heading| heading.block.quoted));
        scope.details |= company.described || !states_card && self.found.is_stated(&scope);
        let is_plain = !node.is_item() && id.is_none() && number.is_none();
        let is_prose = is_plain && node.depth == 0 && (label.is_none() || scope.zone != Zone::Requirements);
        let may_state = !body.cues.has(Cue::Meta) && body.cues.words > 2 || body.cues.is_pending();
        if is_plain && states_card && label.is_none() && may_state {
            let is_named =
                self.found.card_prefix(&scope).is_some_and(|prefix| prefix != IdPrefix::Supporting);
            let verdict = self.described(body, &scope).map(|_| is_named || body.demands());
            self.statement(node, body, nested, scope, verdict);
        } else if is_prose || node.is_item() && id.is_none() && !sentences.is_empty() {
            self.prose(node, nested, scope, company);
        } else {
            self.statement(node, body, nested, scope, self.item(node, body, &scope, company));
        }
    }

    /// Adds a requirement, if it is one, and deals with what is nested in it.
    pub(super) fn statement(
        &mut self,
        node: &'a Node<'a>,
        text: &'a Statement,
        nested: Range<usize>,
        scope: Scope<'a>,
        verdict: Verdict,
    ) {
        let first = self.nodes[nested.clone()].first();
        // `… is below the greater of` is a stem too.
        let is_stem = text.ending == Ending::Colon
            || text.ending == Ending::Open
                && node.depth == 0
                && first.is_some_and(|first| !is_capitalised(first.passage));
        let has_id = node.passage.id.is_some();
        let introduces = is_stem && !has_id && {
            // A paragraph that is no requirement of its own heads a list of them, whatever their first letter.
            let any_case = node.depth == 0 && scope.card.is_none() && self.habit != Habit::KeyWords;
            self.stand_alone(nested.clone(), Some(text).filter(|_| scope.zone.lists_requirements()), any_case)
        };
        let verdict = match verdict {
            // `The system shall:` and `Login screen:` say nothing by themselves.
            _ if is_stem && !has_id && (introduces || nested.is_empty()) && text.cues.words <= 4 => None,
            Some(_) if introduces => text.cues.specifies().then_some(text.cues.key_words > 0),
            verdict => verdict,
        };
        if verdict.is_some() || text.tag.is_some() && !text.is_empty() {
            self.found.add(node, node.passage, text, &scope, verdict == Some(true));
        }
        if first.is_none() {
            return;
        }
        let label = node.passage.label.as_ref().map_or(scope.label, |name| Given::by(name).or(scope.label));

        let is_full = verdict.is_some() && !introduces;
        if is_full && is_stem && !self.stand_alone(nested.clone(), None, false) {
            self.complete_stem(node, nested, Scope { label, ..scope });
        } else {
            let is_sentence = text.demands() || text.ending == Ending::Stop || text.cues.enables();
            let details =
                scope.details || is_full && (has_id || scope.card.is_some() || node.depth > 0 && is_sentence);
            self.siblings(nested, Scope { label, details, ..scope }, false);
        }
    }

    /// Takes the bullets into the stem that was added last, up to its first field or sub-requirement.
    fn complete_stem(&mut self, stem: &Node, nested: Range<usize>, scope: Scope<'a>) {
        let is_tagged = |node: &&Node| node.passage.body.tag.is_some();
        // One tag among the bullets is the whole requirement's; several make each a requirement.
        let are_tagged = self.nodes[nested.clone()].iter().filter(is_tagged).nth(1).is_some();
        let ends = |index: &usize| {
            let node = &self.nodes[*index];
            // A list that fills pages is no sentence.
            stem.is_split()
                || node.is_row()
                || node.passage.body.cues.key_words > 0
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
    fn stand_alone(&self, list: Range<usize>, stem: Option<&Statement>, any_case: bool) -> bool {
        let (mut items, mut demanding, mut full) = (0, 0, 0);
        let fewest_words = if list.len() < LONG_LIST { 3 } else { 2 };
        for passage in outermost(self.nodes, list).map(|index| self.nodes[index].passage) {
            items += 1;
            demanding += usize::from(passage.body.demands() || passage.has_requirement_id());
            full +=
                usize::from((any_case || is_capitalised(passage)) && passage.body.cues.words >= fewest_words);
        }
        // After `The system shall:` each item brings its own verb.
        let fewest = |stem: &Statement| {
            if stem.cues.ends_in_modal() {
                2
            } else if any_case && stem.cues.has(Cue::Subject) {
                3
            } else {
                4
            }
        };
        demanding * 2 > items || full * 2 > items && stem.is_some_and(|stem| items >= fewest(stem))
    }

    /// A title with passages nested in it.
    fn group(&mut self, node: &'a Node<'a>, nested: Range<usize>, outer: Scope<'a>, company: Company) {
        let Passage { name, body, id, label, .. } = node.passage;
        let name = label.as_ref().filter(|label| label.class.is_some()).unwrap_or(name);
        // A contents list names the sections of requirements too.
        let zone = if outer.zone == Zone::Excluded && node.is_item() {
            outer.zone
        } else {
            outer.zone.under(name.title)
        };
        let mut scope = Scope { zone, group: node.identity(), ..outer };
        if name.title.names_a_kind() || node.depth == 0 {
            scope.heading = outer.heading.under(name);
        } else {
            scope.label = Given::by(name).or(outer.label);
        }
        let verdict = self.item(node, body, &outer, company).filter(|_| node.depth > 0 || id.is_some());
        if verdict.is_some()
            && zone == outer.zone
            && name.class.is_none()
            && self.are_fragments(nested.clone())
        {
            self.found.add(node, node.passage, body, &outer, verdict == Some(true));
            return self.complete_stem(node, nested, scope);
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
        if self.found.len() == before && (verdict.is_some() && scope.zone != Zone::Excluded || is_tagged) {
            self.found.add(node, node.passage, body, &scope, verdict == Some(true));
        }
    }

    /// Whether a flat list holds mostly the names of fields, colours and the like.
    fn are_fragments(&self, list: Range<usize>) -> bool {
        let is_fragment = |item: &Passage| item.body.cues.words <= 2 && item.id.is_none() && !item.bold;
        let items = outermost(self.nodes, list.clone()).map(|index| self.nodes[index].passage);
        items.clone().count() == list.len()
            && items.filter(|item| is_fragment(item)).count() * 3 > list.len() * 2
    }

    /// Running text, in which each sentence stands for itself.
    fn prose(&mut self, node: &'a Node<'a>, nested: Range<usize>, scope: Scope<'a>, company: Company) {
        let Passage { body, sentences, .. } = node.passage;
        let sentences = if sentences.is_empty() { std::slice::from_ref(body) } else { sentences };
        // A line for each requirement, without bullets.
        let is_list = sentences.iter().all(|sentence| sentence.opens_line);
        let is_filed = scope.zone == Zone::Requirements && scope.heading.class.is_some();
        let may_introduce =
            company.has_parts && !(is_filed && nested.is_empty() && body.ending == Ending::Stop);
        let stands_alone = !may_introduce && (is_list || !sentences.iter().any(Statement::demands));
        let fewest_words = match sentences.len() {
            3.. if is_filed && is_list => 2,
            2.. if is_list => 3,
            _ if is_filed => 3,
            _ => 4,
        };
        let may_describe =
            !company.has_subsections && !company.has_ids && !scope.details && !node.block.quoted;
        for (position, sentence) in sentences.iter().enumerate() {
            let enables = sentence.cues.has(Cue::Ability) && sentence.ending != Ending::Colon;
            let reads_so = if position == 0 || is_list {
                enables || stands_alone
            } else {
                enables && !company.has_parts
            };
            let verdict = self.sentence(
                node,
                sentence,
                may_describe && sentence.cues.words >= fewest_words && reads_so,
                &scope,
                company,
            );
            if verdict.is_some() || sentence.tag.is_some() {
                self.found.note_prose(node, sentence);
            }
            let own_list = if position + 1 == sentences.len() { nested.clone() } else { 0..0 };
            self.statement(node, sentence, own_list, scope, verdict);
        }
    }
}
