//! What the headings and the labels above a passage say about it.

use std::sync::{Arc, LazyLock};

use reqlens_runtime::{Class, Kind};

use super::node::Identity;
use crate::document::markdown::parse::{Name, Passage};
use crate::document::{Declared, Source};
use crate::language::{Term, Title};

/// How likely a section is to hold requirements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Zone {
    Requirements,
    Features,
    #[default]
    Neutral,
    /// Acceptance criteria: requirements in EARS, tests otherwise.
    Criteria,
    Background,
    Excluded,
}

impl Zone {
    pub fn lists_requirements(self) -> bool {
        matches!(self, Self::Requirements | Self::Features)
    }

    /// The zone under a heading or a label that stands in this one.
    pub fn under(self, title: Title) -> Self {
        let inside = matches!(self, Self::Requirements | Self::Features | Self::Criteria);
        let requires = title.has(Term::Requirement) || title.has(Term::Story);
        // Among requirements, "Schedule" and "Risk assessment" are features, and not the project's own.
        let is = |term| title.is_about(term) && !(inside && title.has(Term::FeatureToo) && !requires);
        let mentions = |term| title.has(term) && !inside;
        if is(Term::Excluded)
            && !title.names_a_kind()
            && !(title.has(Term::Rule) && title.has(Term::FeatureToo))
            || requires && title.is_about(Term::Excluded) && !title.has(Term::Background)
        {
            Self::Excluded
        } else if title.names_a_kind() {
            Self::Requirements
        } else if self == Self::Excluded || inside && title.is_about(Term::Description) {
            self
        } else if title.is_about(Term::Criteria) {
            Self::Criteria
        } else if requires
            || title.has(Term::Rule)
            || title.names_a_quality() && !matches!(self, Self::Background | Self::Criteria)
        {
            Self::Requirements
        } else if mentions(Term::Feature) {
            Self::Features
        } else if is(Term::Background) && !title.has(Term::Feature)
            || inside && title.is(Term::Field) && is(Term::Field)
            || mentions(Term::Background)
            || mentions(Term::Excluded)
        {
            Self::Background
        } else {
            self
        }
    }
}

/// A class that a name gives, and the categories that it adds to a non-functional one.
#[derive(Clone, Copy, Default)]
pub struct Given<'a> {
    pub class: Option<&'a Arc<Class>>,
    pub topic: Option<&'a Arc<Class>>,
}

impl<'a> Given<'a> {
    pub fn by(name: &'a Name) -> Self {
        Self { class: name.class.as_ref(), topic: name.topic.as_ref() }
    }

    /// What a cell or a field says, such as `Security` or `Non-functional: security`.
    pub fn by_value(value: &'a Passage) -> Self {
        static FUNCTIONAL: LazyLock<Arc<Class>> =
            LazyLock::new(|| Arc::new(Class::of_kind(Kind::Functional)));
        // As a type, though not as a heading, "feature" means functional.
        let feature = Self { class: value.name.title.is(Term::Feature).then(|| &*FUNCTIONAL), topic: None };
        value.label.as_ref().map_or(Self::default(), Self::by).or(Self::by(&value.name)).or(feature)
    }

    pub fn or(self, weaker: Self) -> Self {
        Self { class: self.class.or(weaker.class), topic: self.topic.or(weaker.topic) }
    }

    /// "Security" under "Functional requirements" heads security features: a stated kind outranks an implied one.
    pub fn under(self, name: &'a Name) -> Self {
        if name.title.names_a_kind() {
            Self::by(name)
        } else if self.class.is_some_and(|class| class.kind == Kind::Functional) {
            self
        } else {
            Self::by(name).or(self)
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    pub zone: Zone,
    pub section: Option<&'a Arc<str>>,
    pub heading: Given<'a>,
    pub label: Given<'a>,
    pub column: Given<'a>,
    /// The requirement that a heading or an item has opened, and that the passages here spell out.
    pub card: Option<usize>,
    /// The node that heads these passages.
    pub group: Identity,
    /// These passages add to a requirement that has been stated.
    pub details: bool,
    /// They tell a use case, so numbered items are its steps.
    pub in_use_case: bool,
}

/// The strongest source gives the kind, and the strongest that agrees with it gives the categories. They are
/// the column, the label, the id and the heading.
pub fn declared(given: [Given; 4]) -> Option<Declared> {
    let sources = [Source::Column, Source::Label, Source::Id, Source::Heading];
    let (source, class) =
        sources.into_iter().zip(given).find_map(|(source, given)| Some((source, given.class?)))?;
    let agrees = |other: &&Arc<Class>| other.kind == class.kind && !other.categories.is_empty();
    let detailed = given.iter().flat_map(|given| [given.class, given.topic]).flatten().find(agrees);
    let class = detailed.filter(|_| class.kind == Kind::NonFunctional).unwrap_or(class);
    Some(Declared { class: class.clone(), source })
}
