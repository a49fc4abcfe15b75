use std::sync::Arc;

use reqlens_runtime::{Class, Kind, Prediction};

use crate::document::{Declared, Requirement, Source, Tag};

/// Where structure leaves it open, a text is dropped from this probability of being no requirement.
const NONE_FROM: f32 = 0.5;
/// A main category that scores less is a guess.
const SURE_CATEGORY_FROM: f32 = 0.4;

#[derive(Clone)]
pub struct Classified<'a> {
    pub requirement: &'a Requirement,
    pub prediction: Arc<Prediction>,
}

impl<'a> Classified<'a> {
    /// `None` where the model is asked, and says that it is no requirement.
    pub fn new(requirement: &'a Requirement, prediction: Arc<Prediction>) -> Option<Self> {
        (requirement.certain || prediction.none < NONE_FROM).then_some(Self { requirement, prediction })
    }

    pub fn id(&self) -> Option<&'a str> {
        self.requirement.id.as_ref().map(|id| &*id.name)
    }

    pub fn text(&self) -> &'a str {
        &self.requirement.text.plain
    }

    pub fn confirmed_tag(&self) -> Option<&'a Tag> {
        self.requirement.tag.as_ref().filter(|tag| tag.confirmed)
    }

    /// Whether it has a confirmed tag, or a suggested one that is still up to date.
    pub fn is_said_by_tag(&self) -> bool {
        let is_current = |tag: &Tag| self.requirement.unknown_tag.is_none() && *tag.class == self.effective();
        self.requirement.tag.as_ref().is_some_and(|tag| tag.confirmed || is_current(tag))
    }

    /// The strongest thing that a person said.
    pub fn declared(&self) -> Option<Declared> {
        let tagged =
            self.confirmed_tag().map(|tag| Declared { class: Arc::clone(&tag.class), source: Source::Tag });
        tagged.or_else(|| self.requirement.declared.clone())
    }

    /// What people declared, with the rest filled in from the prediction.
    pub fn effective(&self) -> Class {
        let mut class = self.prediction.class_as(self.kind());
        // Weakest first, so that a tag has the last word.
        for stated in self.stated().into_iter().flatten() {
            class.subtype = stated.subtype.or(class.subtype);
            if states_categories(stated) {
                class.categories.clone_from(&stated.categories);
            }
        }
        class
    }

    pub fn kind(&self) -> Kind {
        let declared = self.confirmed_tag().map(|tag| &tag.class).or(self
            .requirement
            .declared
            .as_ref()
            .map(|declared| &declared.class));
        declared.map_or(self.prediction.kind, |class| class.kind)
    }

    /// The effective class as hints and listings show it: `NFR · security`, with `?` after it when unsure.
    pub fn label(&self) -> String {
        format!("{}{}", self.effective(), if self.is_unsure() { "?" } else { "" })
    }

    /// Whether the effective class rests on something that the model only guesses.
    pub fn is_unsure(&self) -> bool {
        let stated = self.stated();
        let guessed_kind = stated == [None, None] && self.prediction.confidence < Prediction::UNSURE_BELOW;
        let guessed_category = self.kind() == Kind::NonFunctional
            && !self.has_stated_categories()
            && self.prediction.category_scores().all(|(_, score)| score < SURE_CATEGORY_FROM);
        guessed_kind || guessed_category
    }

    pub fn has_stated_categories(&self) -> bool {
        self.stated().into_iter().flatten().any(states_categories)
    }

    /// The classes that the structure and a confirmed tag give, where they are of the effective kind.
    pub fn stated(&self) -> [Option<&'a Class>; 2] {
        let structure = self.requirement.declared.as_ref().map(|declared| &*declared.class);
        [structure, self.confirmed_tag().map(|tag| &*tag.class)]
            .map(|class| class.filter(|class| class.kind == self.kind()))
    }
}

/// `[FR: solution]` says that there is no category; `[FR]` leaves it open.
fn states_categories(class: &Class) -> bool {
    class.details().next().is_some()
}
