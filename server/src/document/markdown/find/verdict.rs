//! Whether one statement is a requirement, given where it stands.

use super::Finder;
use super::evidence::Habit;
use super::node::Node;
use super::scope::{Scope, Zone};
use super::siblings::Company;
use crate::document::markdown::parse::{Ending, Statement};
use crate::document::markdown::syntax::Shape;
use crate::language::{Cue, Cues, IdPrefix};

/// `None` is no requirement, `Some(true)` is one, and `Some(false)` leaves the last word to the model.
pub type Verdict = Option<bool>;

/// The document speaks of itself. The paragraph that defines the key words has them all, and a requirement one or two.
fn is_meta(cues: Cues) -> bool {
    cues.has(Cue::Meta) && !(1..=2).contains(&cues.key_words)
}

/// A test or its first step. Under a heading for a class, `Given a date, list the ferries` is neither.
fn is_scenario(text: &Statement, scope: &Scope) -> bool {
    let is_filed = scope.zone == Zone::Requirements && scope.heading.class.is_some() && !scope.details;
    let is_complete = || text.text.plain.contains(", ") && !text.cues.has(Cue::When);
    text.cues.opens_with(Cue::Given) && !text.cues.has(Cue::Shall) && !(is_filed && is_complete())
}

/// `TBD` holds the place of a requirement if it has the id of one, or is an entry in a list of them.
pub(super) fn pending(text: &Statement, prefix: Option<IdPrefix>, is_entry: bool, scope: &Scope) -> Verdict {
    let is_listed = is_entry && scope.zone == Zone::Requirements && !scope.details;
    let has_id = prefix.is_some_and(IdPrefix::marks_requirement) && scope.zone != Zone::Excluded;
    (text.cues.is_pending() && (is_listed || has_id)).then_some(true)
}

impl Finder<'_> {
    /// The verdict on a text that is labelled as a description.
    pub(super) fn described(&self, text: &Statement, scope: &Scope) -> Verdict {
        match (scope.zone, self.found.card_prefix(scope)) {
            (Zone::Excluded, _) => None,
            (_, prefix) if !text.asserts() => pending(text, prefix, false, scope),
            (Zone::Requirements, _) => Some(true),
            (_, Some(prefix)) if prefix != IdPrefix::Supporting => Some(true),
            _ if text.cues.is_story() || text.cues.specifies() => Some(true),
            (Zone::Features, _) => Some(false),
            (Zone::Neutral, _) if self.habit == Habit::Unmarked => Some(false),
            _ => None,
        }
    }

    /// The verdict on an item, or on a paragraph that is set out like one.
    pub(super) fn item(&self, node: &Node, text: &Statement, scope: &Scope, company: Company) -> Verdict {
        let (passage, cues) = (node.passage, text.cues);
        let prefix = passage.id.as_ref().filter(|id| !id.is_number()).map(|id| id.prefix);
        let is_aside = node.block.quoted && !node.is_item() || scope.details;
        let is_step = scope.in_use_case && node.shape == Shape::Item { ordered: true };
        let is_set_out = node.is_item()
            || passage.number.is_some()
            || passage.label.as_ref().is_some_and(|label| label.class.is_some());
        match (scope.zone, prefix) {
            _ if passage.is_reference || self.found.is_recalled_by(passage, scope) => None,
            _ if !text.asserts() => pending(text, prefix, node.is_item(), scope),
            (Zone::Excluded, _) => {
                (passage.has_requirement_id() && cues.obliges() && !self.found.has_seen(passage))
                    .then_some(true)
            }
            (Zone::Background, Some(IdPrefix::Requirement)) if !text.demands() => None,
            (_, Some(IdPrefix::Of(_) | IdPrefix::Requirement)) => Some(true),
            _ if cues.key_words > 0 && !is_meta(cues) && cues.words > 3 => Some(true),
            _ if cues.is_story() || cues.opens_with(Cue::StoryWish) && !is_aside => Some(true),
            _ if is_scenario(text, scope) => None,
            _ if is_step
                && !(cues.has(Cue::Shall) || scope.zone == Zone::Requirements && cues.specifies()) =>
            {
                None
            }
            (Zone::Criteria, _) => {
                (cues.has(Cue::Shall) || cues.obliges() && cues.opens_with(Cue::When)).then_some(true)
            }
            (Zone::Background, _) => {
                let is_filed = scope.heading.class.is_some() && !scope.in_use_case;
                ((cues.specifies() || is_filed && cues.enables()) && !is_aside)
                    .then_some(cues.has(Cue::Shall))
            }
            (Zone::Requirements, Some(IdPrefix::Unknown)) => Some(true),
            (Zone::Neutral, Some(IdPrefix::Supporting)) if !cues.has(Cue::Shall) => None,
            _ if cues.specifies() => Some(true),

            _ if is_aside => {
                let reads_so =
                    cues.binds() && !cues.has(Cue::Signpost) || company.demands() && cues.words > 3;
                (reads_so || scope.details && scope.zone == Zone::Requirements && cues.enables())
                    .then_some(false)
            }
            (Zone::Requirements, _) => {
                let lacks_key_word = self.habit == Habit::KeyWords && scope.heading.class.is_none();
                (is_set_out || cues.words > 3)
                    .then_some((!node.block.as_code || cues.words > 2) && !lacks_key_word)
            }
            _ if cues.binds() => Some(company.demands() || scope.zone == Zone::Features),
            // Where nothing else is called a requirement, the features are the requirements.
            (Zone::Features, _) => Some(self.habit == Habit::Unmarked && node.is_item() && cues.words > 1),
            (Zone::Neutral, Some(IdPrefix::Unknown)) => Some(false),
            (Zone::Neutral, _) => {
                (self.habit == Habit::Unmarked && cues.words > 1 || cues.enables() || company.demands())
                    .then_some(false)
            }
        }
    }

    /// The verdict on a sentence of running text. `describes` says that it may be one without a modal verb.
    pub(super) fn sentence(
        &self,
        node: &Node,
        sentence: &Statement,
        describes: bool,
        scope: &Scope,
        company: Company,
    ) -> Verdict {
        let cues = sentence.cues;
        let is_formal = cues.has(Cue::Shall) || cues.key_words > 0;
        let is_open = self.habit == Habit::Unmarked || scope.zone == Zone::Features;
        match scope.zone {
            _ if !sentence.asserts()
                || node.passage.is_reference
                || cues.words < if is_formal || describes { 2 } else { 3 } =>
            {
                None
            }
            Zone::Excluded => (cues.key_words == 1 && cues.binds() && !scope.details).then_some(false),
            _ if cues.is_story() => Some(true),
            _ if is_meta(cues) || cues.key_words > 4 && cues.has(Cue::Shall) => None,
            _ if cues.key_words > 0 => Some(true),
            Zone::Criteria => self.item(node, sentence, scope, company),
            _ if self.habit == Habit::KeyWords && !is_formal && scope.heading.class.is_none() => None,
            Zone::Background => (is_formal && cues.binds()).then_some(false),
            _ if node.block.quoted && !cues.binds() => None,
            _ if cues.specifies() => Some(!(cues.has(Cue::Signpost) && company.has_subsections)),
            _ if cues.has(Cue::Signpost) && !(cues.obliges() && sentence.ending == Ending::Colon) => None,
            Zone::Requirements if cues.obliges() => Some(cues.binds()),
            Zone::Neutral if self.habit == Habit::Sections && !(cues.binds() && cues.has(Cue::Ability)) => {
                None
            }
            _ if cues.binds() => Some(false),
            // What is all there is under a heading for a class has no other purpose.
            Zone::Requirements => describes.then_some(
                scope.heading.class.is_some() && company.is_brief() && self.habit != Habit::KeyWords,
            ),
            Zone::Features if self.habit == Habit::Unmarked => describes.then_some(false),
            _ => (describes && is_open && cues.has(Cue::Ability)).then_some(false),
        }
    }
}
