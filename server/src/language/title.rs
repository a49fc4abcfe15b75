//! What a heading, a label, a column's name or a type's name says.

use std::sync::LazyLock;

use reqlens_runtime::{Category, Class, Kind};

use super::lexicon::{Lexicon, Lists, fold, lists};

lists! {
    /// A list of the part `[[titles]]`.
    Term {
        Functional = "functional",
        NonFunctional = "non-functional",
        Requirement = "requirement",
        /// Like a requirement, but the word is common outside specifications: constraints, rules.
        Rule = "rule",
        Story = "story",
        Feature = "feature",
        /// A kind of document that holds requirements.
        Specification = "specification",
        /// A kind of document that explains and is seldom a specification, or a section that is typical of one.
        Guide = "guide",
        /// A kind of document that is never a specification.
        Record = "record",
        /// A kind of document, or a folder of them, that speaks about requirements without stating any.
        Commentary = "commentary",
        /// A section that describes, and may state an obligation in passing.
        Background = "background",
        /// A section that holds no requirements of its own.
        Excluded = "excluded",
        UseCase = "use case",
        Criteria = "criteria",
        /// The field that holds a requirement's text.
        Description = "description field",
        Id = "id field",
        Type = "type field",
        /// The field that holds the figure to reach.
        Target = "target field",
        /// A part of a quality scenario: the stimulus, the response or its measure.
        ScenarioPart = "scenario part",
        /// A scale or a level of Planguage. It is a field only beside a description.
        Level = "level field",
        /// A section that is typical of a product brief.
        Brief = "brief",
        /// Any other field of a requirement.
        Field = "other field",
        /// What the rows of a glossary or a data dictionary are.
        Defined = "term field",
        /// A section's name that, among requirements, more likely names a feature or a quality.
        FeatureToo = "feature too",
        /// A quality that does not say which category is meant.
        Quality = "quality",
        /// A word that leaves a title's meaning as it is.
        Filler = "filler",
    }
}

/// Each category has two more lists: its names, and its topics, which may name features too.
const NAMES: usize = Term::LISTS.len();
const TOPICS: usize = NAMES + Category::BUILT_IN;
const ANY_CATEGORY: Lists = (1 << Category::BUILT_IN) - 1;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    Lexicon::new("titles", |name| {
        let (category, first) = name.strip_suffix(" topic").map_or((name, NAMES), |name| (name, TOPICS));
        let of_category = || Some(first + Category::built_in().position(|known| known.name() == category)?);
        Term::bit_of(name).or_else(of_category)
    })
});

#[derive(Clone, Copy, Debug, Default)]
pub struct Title {
    anywhere: Lists,
    /// The lists that every word is in, leaving aside fillers, numbers and what is in parentheses.
    throughout: Lists,
    /// No word outside parentheses is unknown.
    known: bool,
    /// Each word is a quality, a kind or a word for "requirement".
    only_classes: bool,
}

impl Title {
    pub fn of(text: &str) -> Self {
        let bit = |term: Term| 1 << term as u32;
        let (main, aside) =
            text.split_once(['(', '（']).filter(|(main, _)| !main.is_empty()).unwrap_or((text, ""));
        let classes = [Term::Functional, Term::NonFunctional, Term::Requirement, Term::Rule, Term::Quality];
        let classes = classes.into_iter().fold(Lists::MAX << NAMES, |all, term| all | bit(term));
        let mut title = Self { anywhere: 0, throughout: Lists::MAX, known: true, only_classes: true };
        for (phrase, lists) in LEXICON.phrases(&fold(main)) {
            title.anywhere |= lists;
            if lists != bit(Term::Filler) && !phrase.starts_with(|first: char| first.is_ascii_digit()) {
                title.throughout &= lists;
                title.known &= lists != 0;
                title.only_classes &= lists & classes != 0;
            }
        }
        title.throughout &= title.anywhere;
        // `Requirements (functional)`, `NFR (security)`
        let kinds = bit(Term::Functional) | bit(Term::NonFunctional);
        let wanted = match title.anywhere & kinds {
            0 if title.has(Term::Requirement) => kinds,
            0 => 0,
            _ => Lists::MAX << NAMES,
        };
        if wanted != 0 {
            LEXICON.phrases(&fold(aside)).for_each(|(_, lists)| title.anywhere |= lists & wanted);
        }
        title
    }

    pub fn has(self, term: Term) -> bool {
        self.anywhere & 1 << term as u32 != 0
    }

    /// It says this and nothing else.
    pub fn is(self, term: Term) -> bool {
        self.throughout & 1 << term as u32 != 0
    }

    /// Each of its words is in some list.
    pub fn is_known(self) -> bool {
        self.known
    }

    /// It says this, and its other words are in the lists too.
    pub fn is_about(self, term: Term) -> bool {
        self.known && self.has(term)
    }

    /// It speaks of functional or non-functional requirements, or of both.
    pub fn names_a_kind(self) -> bool {
        (self.has(Term::Functional) || self.has(Term::NonFunctional))
            && (self.only_classes || self.has(Term::Requirement))
    }

    /// It is the name of a quality, such as "Security requirements".
    pub fn names_a_quality(self) -> bool {
        self.only_classes && (self.has(Term::Quality) || self.anywhere >> NAMES & ANY_CATEGORY != 0)
    }

    pub fn class(self) -> Option<Class> {
        let kind = match (self.names_a_kind(), self.has(Term::Functional), self.has(Term::NonFunctional)) {
            (true, true, true) => return None,
            (true, true, false) => Kind::Functional,
            (true, false, _) => Kind::NonFunctional,
            (false, ..) => self.names_a_quality().then_some(Kind::NonFunctional)?,
        };
        Some(Class { kind, categories: self.categories(), subtype: None })
    }

    /// The categories that it names, given that what it heads is non-functional.
    pub fn categories(self) -> Vec<Category> {
        let named = (self.anywhere >> NAMES | self.anywhere >> TOPICS) & ANY_CATEGORY;
        // "Security and uptime" does not say which of the two a requirement below it is about.
        if !self.only_classes || self.has(Term::Quality) || named.count_ones() != 1 {
            return Vec::new();
        }
        Category::built_in().skip(named.trailing_zeros() as usize).take(1).collect()
    }
}

/// The class that a heading, a label or the name of a type declares, in any of the languages.
pub fn class_of(name: &str) -> Option<Class> {
    Title::of(name).class()
}
