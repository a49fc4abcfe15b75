//! How many requirements have each class, and on whose word.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use reqlens_runtime::{Category, Kind, Subtype};
use rustc_hash::FxHashMap;

use super::Reviewed;
use super::row::{Row, Rows};

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub confirmed: usize,
    pub guessed: usize,
}

#[derive(Default)]
pub struct Counts {
    tallies: FxHashMap<(Kind, Detail), Tally>,
    overruled: FxHashMap<Category, usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Detail {
    Any,
    Subtype(Subtype),
    Category(Category),
}

pub struct Bar<'a> {
    pub kind: Kind,
    /// The subtype or category that it counts, if not the whole kind.
    pub detail: Option<String>,
    pub meaning: &'a str,
    pub tally: Tally,
}

pub struct Quality<'a> {
    category: Category,
    pub meaning: &'a str,
    /// The non-functional requirements that ask for it.
    pub requirements: Tally,
    /// The functional ones that serve it.
    pub features: Tally,
    /// Those that read like it, but that their authors filed under another category.
    pub elsewhere: usize,
}

/// Shows as a percentage, in text and in CSS alike.
pub struct Share(f64);

impl Counts {
    pub fn of(rows: &Rows) -> Self {
        let mut counts = Self::default();
        for Row { class, confirmed, overruled, .. } in rows.iter() {
            let categories = class.categories.into_iter().map(Detail::Category);
            let details = [(Detail::Any, confirmed.kind)]
                .into_iter()
                .chain(class.subtype.map(|subtype| (Detail::Subtype(subtype), confirmed.subtype)))
                .chain(categories.map(|category| (category, confirmed.categories)));
            for (detail, confirmed) in details {
                let tally = counts.tallies.entry((class.kind, detail)).or_default();
                *(if confirmed { &mut tally.confirmed } else { &mut tally.guessed }) += 1;
            }
            for category in overruled {
                *counts.overruled.entry(category).or_default() += 1;
            }
        }
        counts
    }

    pub fn kinds(&self) -> Vec<Bar<'static>> {
        let bar = |kind: Kind| Bar {
            kind,
            detail: None,
            meaning: kind.meaning(),
            tally: self.get(kind, Detail::Any),
        };
        Kind::ALL.map(bar).into()
    }

    pub fn subtypes(&self) -> Vec<Bar<'static>> {
        ranked(Subtype::ALL.into_iter().map(|subtype| Bar {
            kind: Kind::Functional,
            detail: Some(subtype.name().into()),
            meaning: subtype.meaning(),
            tally: self.get(Kind::Functional, Detail::Subtype(subtype)),
        }))
    }

    /// The built-in categories, and then the team's own.
    pub fn qualities<'a>(&self, documents: &[Reviewed<'a>]) -> Vec<Quality<'a>> {
        let own = documents.iter().flat_map(|&Reviewed { settings, .. }| {
            settings.own_categories().map(|category| (category.clone(), settings.meaning(&category)))
        });
        let own: BTreeMap<Category, Option<&str>> = own.collect();
        let built_in = Category::built_in().map(|category| (category.clone(), category.meaning()));
        let qualities = built_in.chain(own).map(|(category, meaning)| Quality {
            meaning: meaning.unwrap_or_default(),
            requirements: self.get(Kind::NonFunctional, Detail::Category(category.clone())),
            features: self.get(Kind::Functional, Detail::Category(category.clone())),
            elsewhere: self.overruled.get(&category).copied().unwrap_or_default(),
            category,
        });
        qualities.collect()
    }

    fn get(&self, kind: Kind, detail: Detail) -> Tally {
        self.tallies.get(&(kind, detail)).copied().unwrap_or_default()
    }
}

/// The categories of the non-functional requirements.
pub fn ranked_bars<'a>(qualities: &[Quality<'a>]) -> Vec<Bar<'a>> {
    ranked(qualities.iter().map(|quality| Bar {
        kind: Kind::NonFunctional,
        detail: Some(quality.name().into()),
        meaning: quality.meaning,
        tally: quality.requirements,
    }))
}

fn ranked<'a>(bars: impl Iterator<Item = Bar<'a>>) -> Vec<Bar<'a>> {
    let mut bars: Vec<Bar> = bars.filter(|bar| bar.tally.total() > 0).collect();
    bars.sort_by_key(|bar| Reverse(bar.tally.total()));
    bars
}

impl Tally {
    pub fn total(self) -> usize {
        self.confirmed + self.guessed
    }
}

impl Quality<'_> {
    pub fn name(&self) -> &str {
        self.category.name()
    }

    pub fn is_mentioned(&self) -> bool {
        self.requirements.total() + self.features.total() + self.elsewhere > 0
    }
}

impl Share {
    pub fn of(part: usize, whole: usize) -> Self {
        Self(100.0 * part as f64 / whole.max(1) as f64)
    }
}

impl fmt::Display for Share {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:.0}%", self.0)
    }
}
