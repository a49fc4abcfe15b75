//! How many requirements have each class, and on whose word.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

use reqlens_runtime::{Category, Kind, Subtype};
use rustc_hash::FxHashMap;

use super::Reviewed;
use super::row::Row;

#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub confirmed: usize,
    pub guessed: usize,
}

pub struct Counts<'a> {
    /// By kind, and by the name of the kind itself, a subtype or a category.
    tallies: FxHashMap<(Kind, &'a str), Tally>,
    overruled: FxHashMap<&'a Category, usize>,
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

impl<'a> Counts<'a> {
    pub fn of(rows: &'a [Row]) -> Self {
        let mut tallies = FxHashMap::<_, Tally>::default();
        for Row { class, confirmed, .. } in rows {
            let names = [(class.kind.name(), confirmed.kind)]
                .into_iter()
                .chain(class.subtype.map(|subtype| (subtype.name(), confirmed.subtype)))
                .chain(class.categories.iter().map(|category| (category.name(), confirmed.categories)));
            for (name, confirmed) in names {
                let tally = tallies.entry((class.kind, name)).or_default();
                *(if confirmed { &mut tally.confirmed } else { &mut tally.guessed }) += 1;
            }
        }
        let mut overruled = FxHashMap::default();
        for category in rows.iter().flat_map(|row| &row.overruled) {
            *overruled.entry(category).or_default() += 1;
        }
        Self { tallies, overruled }
    }

    pub fn kinds(&self) -> Vec<Bar<'static>> {
        let bar = |kind: Kind| Bar {
            kind,
            detail: None,
            meaning: kind.meaning(),
            tally: self.get(kind, kind.name()),
        };
        Kind::ALL.map(bar).into()
    }

    pub fn subtypes(&self) -> Vec<Bar<'static>> {
        ranked(Subtype::ALL.into_iter().map(|subtype| Bar {
            kind: Kind::Functional,
            detail: Some(subtype.name().into()),
            meaning: subtype.meaning(),
            tally: self.get(Kind::Functional, subtype.name()),
        }))
    }

    /// The built-in categories, and then the team's own.
    pub fn qualities(&self, documents: &[Reviewed<'a>]) -> Vec<Quality<'a>> {
        let own = documents.iter().flat_map(|&Reviewed { settings, .. }| {
            settings.own_categories().map(|category| (category.clone(), settings.meaning(&category)))
        });
        let own: BTreeMap<Category, Option<&str>> = own.collect();
        let built_in = Category::built_in().map(|category| (category.clone(), category.meaning()));
        let qualities = built_in.chain(own).map(|(category, meaning)| Quality {
            meaning: meaning.unwrap_or_default(),
            requirements: self.get(Kind::NonFunctional, category.name()),
            features: self.get(Kind::Functional, category.name()),
            elsewhere: self.overruled.get(&category).copied().unwrap_or_default(),
            category,
        });
        qualities.collect()
    }

    fn get(&self, kind: Kind, name: &str) -> Tally {
        self.tallies.get(&(kind, name)).copied().unwrap_or_default()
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
