//! The one vocabulary of the model, the tags, the JSON output and the training data.

use std::borrow::Cow;
use std::fmt;

use serde::{Serialize, Serializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Functional,
    NonFunctional,
}

impl Kind {
    pub const ALL: [Self; 2] = [Self::Functional, Self::NonFunctional];

    pub fn name(self) -> &'static str {
        match self {
            Self::Functional => "functional",
            Self::NonFunctional => "non-functional",
        }
    }

    pub fn abbreviation(self) -> &'static str {
        match self {
            Self::Functional => "FR",
            Self::NonFunctional => "NFR",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Functional => {
                "What the system does: a behaviour, a capability, a business rule or its data."
            }
            Self::NonFunctional => {
                "How well the system works, or a limit on how it is built, delivered or run."
            }
        }
    }

    pub fn other(self) -> Self {
        match self {
            Self::Functional => Self::NonFunctional,
            Self::NonFunctional => Self::Functional,
        }
    }

    /// Reads a name or an abbreviation, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|kind| same_name(kind.name(), name) || same_name(kind.abbreviation(), name))
    }
}

/// What a functional requirement states.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subtype {
    Solution,
    Enablement,
    ActionConstraint,
    AttributeConstraint,
    Policy,
    Definition,
}

impl Subtype {
    pub const ALL: [Self; 6] = [
        Self::Solution,
        Self::Enablement,
        Self::ActionConstraint,
        Self::AttributeConstraint,
        Self::Policy,
        Self::Definition,
    ];

    pub fn name(self) -> &'static str {
        self.name_and_meaning().0
    }

    pub fn meaning(self) -> &'static str {
        self.name_and_meaning().1
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|subtype| same_name(subtype.name(), name))
    }

    fn name_and_meaning(self) -> (&'static str, &'static str) {
        match self {
            Self::Solution => ("solution", "Something that the system or a user does."),
            Self::Enablement => ("enablement", "Something that a user is given the means to do."),
            Self::ActionConstraint => ("action-constraint", "A ban on an action, or a condition for it."),
            Self::AttributeConstraint => {
                ("attribute-constraint", "The fields, format or range of some data.")
            }
            Self::Policy => ("policy", "A business rule that would hold without the system too."),
            Self::Definition => ("definition", "The meaning of a term."),
        }
    }
}

/// A group of related categories, after ISO/IEC 25010.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
pub struct Family(pub &'static str);

/// A quality category: one of [`Category::BUILT_IN`], or one that a team's settings declare.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Category(Cow<'static, str>);

/// Name, family and meaning, in the order of the model's outputs.
const CATEGORIES: [(&str, &str, &str); 17] = [
    ("security", "security", "Withstanding attack: encryption, integrity, secrets, checked input."),
    ("access-control", "security", "Who can see or do what: sign-in, roles, permissions, sessions."),
    ("audit", "security", "A record of who did what, and when, that holds people to account."),
    ("privacy", "security", "Care for personal data: consent, anonymity, disclosure, erasure."),
    (
        "reliability",
        "reliability",
        "Staying correct over time: few failures, accurate results, no data lost.",
    ),
    ("availability", "reliability", "When the system is there to use: uptime, service hours, outages."),
    ("fault-tolerance", "reliability", "Carrying on when a part or the network fails."),
    ("recoverability", "reliability", "Coming back after a failure: backups, restoring, time to recover."),
    ("performance", "performance", "Speed and thrift: response time, throughput, memory, power, storage."),
    ("scalability", "performance", "The load that the system holds, and its room to grow."),
    ("usability", "usability", "Ease of learning and use, clear messages, accessibility, languages."),
    ("look-and-feel", "usability", "How the product looks: style, brand, layout, colour, type."),
    (
        "maintainability",
        "maintainability",
        "Ease of changing, testing, diagnosing and supporting the system.",
    ),
    ("portability", "portability", "Working on many platforms, browsers or devices, and easy installation."),
    (
        "operational",
        "operational",
        "The given setting: technology, hardware, interfaces, site, delivery, cost.",
    ),
    ("legal", "legal", "Keeping to laws, licences, contracts and required standards."),
    ("safety", "safety", "Keeping people, property and the environment from harm."),
];

impl Category {
    /// How many categories are built in.
    pub const BUILT_IN: usize = CATEGORIES.len();

    /// The built-in categories, in the order of the model's outputs.
    pub fn built_in() -> impl ExactSizeIterator<Item = Self> + Clone {
        CATEGORIES.iter().map(|(name, ..)| Self(Cow::Borrowed(name)))
    }

    /// Finds a built-in category, in any letter case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::built_in().find(|category| category.is_named(name))
    }

    /// A category of a team's own.
    pub fn custom(name: &str) -> Self {
        Self(Cow::Owned(name.to_owned()))
    }

    pub fn name(&self) -> &str {
        &self.0
    }

    pub fn is_named(&self, name: &str) -> bool {
        same_name(&self.0, name)
    }

    /// The position among the built-in categories.
    pub fn index(&self) -> Option<usize> {
        CATEGORIES.iter().position(|(name, ..)| *name == self.0)
    }

    pub fn family(&self) -> Option<Family> {
        self.index().map(|index| Family(CATEGORIES[index].1))
    }

    pub fn meaning(&self) -> Option<&'static str> {
        self.index().map(|index| CATEGORIES[index].2)
    }
}

impl Serialize for Category {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.0)
    }
}

/// A kind with as much detail as is known. Only a functional class has a subtype.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Class {
    pub kind: Kind,
    /// The main one first.
    pub categories: Vec<Category>,
    pub subtype: Option<Subtype>,
}

impl Class {
    pub fn of_kind(kind: Kind) -> Self {
        Self { kind, categories: Vec::new(), subtype: None }
    }

    /// The subtype and then the categories, as a tag lists them.
    pub fn details(&self) -> impl Iterator<Item = &str> {
        self.subtype.map(Subtype::name).into_iter().chain(self.categories.iter().map(Category::name))
    }
}

/// Shows as `NFR · security, privacy`.
impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.kind.abbreviation())?;
        for (position, detail) in self.details().enumerate() {
            write!(formatter, "{}{detail}", if position == 0 { " · " } else { ", " })?;
        }
        Ok(())
    }
}

/// People type `Access Control` and `access_control` for `access-control`.
fn same_name(known: &str, typed: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !matches!(c, '-' | '_' | ' ')).flat_map(char::to_lowercase)
    }
    letters(known).eq(letters(typed))
}
