//! From the heads' outputs to probabilities and a class.

use bincode::{Decode, Encode};

use crate::{Category, Class, Kind, Subtype};

/// Where each head lies among the outputs.
pub mod outputs {
    use std::ops::Range;

    pub const FUNCTIONAL: usize = 0;
    pub const NON_FUNCTIONAL: usize = 1;
    /// A sentence, but no requirement.
    pub const NONE: usize = 2;
    /// Another language, or no language at all.
    pub const FOREIGN: usize = 3;
    pub const KINDS: Range<usize> = 0..4;
    pub const CATEGORIES: Range<usize> = KINDS.end..KINDS.end + crate::Category::BUILT_IN;
    pub const SUBTYPES: Range<usize> = CATEGORIES.end..CATEGORIES.end + crate::Subtype::ALL.len();
    pub const COUNT: usize = SUBTYPES.end;
}

/// The heads' raw outputs, laid out as [`outputs`] says.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Logits(pub [f32; outputs::COUNT]);

impl Logits {
    /// The log odds of non-functional against functional.
    pub fn margin(&self) -> f32 {
        self.0[outputs::NON_FUNCTIONAL] - self.0[outputs::FUNCTIONAL]
    }

    pub fn kinds(&self) -> [f32; outputs::KINDS.end] {
        shares(&self.0[outputs::KINDS])
    }

    pub fn categories(&self) -> [f32; Category::BUILT_IN] {
        std::array::from_fn(|index| sigmoid(self.0[outputs::CATEGORIES][index]))
    }

    /// How likely each category is to be the main one, given that there is one.
    pub fn main_categories(&self) -> [f32; Category::BUILT_IN] {
        shares(&self.0[outputs::CATEGORIES])
    }

    pub fn subtypes(&self) -> [f32; Subtype::ALL.len()] {
        shares(&self.0[outputs::SUBTYPES])
    }
}

/// Turns the margin into the chance that the requirement's author would agree.
#[derive(Clone, Copy, Debug, PartialEq, Encode, Decode)]
pub struct Calibration {
    pub slope: f32,
    /// The share of cases in which authors file as if by chance, however plain the sentence.
    pub noise: f32,
}

impl Calibration {
    pub const NONE: Self = Self { slope: 1.0, noise: 0.0 };
}

/// The model's reading of one sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Prediction {
    pub kind: Kind,
    /// The calibrated probability of `kind`, from 0.5 to 1.
    pub confidence: f32,
    /// The probability that the text is no requirement.
    pub none: f32,
    /// In the order of [`Category::built_in`].
    pub scores: [f32; Category::BUILT_IN],
    /// The scores of a team's own categories, from a learned model.
    pub own_scores: Vec<(Category, f32)>,
    /// In the order of [`Subtype::ALL`], given that the kind is functional.
    pub subtypes: [f32; Subtype::ALL.len()],
}

impl Prediction {
    /// Below this confidence, a hint is marked as unsure.
    pub const UNSURE_BELOW: f32 = 0.75;
    const CATEGORY_THRESHOLD: f32 = 0.5;

    pub fn new(logits: &Logits, calibration: Calibration) -> Self {
        let kinds = logits.kinds();
        // A terse feature can look like a heading, so only a clear `none` weighs much.
        let doubt = kinds[outputs::FOREIGN] + kinds[outputs::NONE].powi(4);
        let lead = sigmoid(calibration.slope * logits.margin().abs()) - 0.5;
        Self {
            kind: if logits.margin() > 0.0 { Kind::NonFunctional } else { Kind::Functional },
            confidence: 0.5 + lead * (1.0 - calibration.noise) * (1.0 - doubt).max(0.0),
            none: kinds[outputs::NONE],
            scores: logits.categories(),
            own_scores: Vec::new(),
            subtypes: logits.subtypes(),
        }
    }

    pub fn class(&self) -> Class {
        self.class_as(self.kind)
    }

    /// The best class of a given kind, such as the one that the author declared.
    pub fn class_as(&self, kind: Kind) -> Class {
        let at_least = usize::from(kind == Kind::NonFunctional);
        let ranked = self.ranked_categories();
        let likely = ranked.partition_point(|(_, score)| *score >= Self::CATEGORY_THRESHOLD);
        Class {
            kind,
            categories: ranked[..likely.max(at_least)].iter().map(|(category, _)| category.clone()).collect(),
            subtype: (kind == Kind::Functional).then(|| self.ranked_subtypes()[0].0),
        }
    }

    /// Every category with its score, the built-in ones first.
    pub fn category_scores(&self) -> impl Iterator<Item = (Category, f32)> {
        Category::built_in().zip(self.scores).chain(self.own_scores.iter().cloned())
    }

    pub fn ranked_categories(&self) -> Vec<(Category, f32)> {
        ranked(self.category_scores())
    }

    pub fn ranked_subtypes(&self) -> Vec<(Subtype, f32)> {
        ranked(Subtype::ALL.into_iter().zip(self.subtypes))
    }

    pub fn probability_of(&self, kind: Kind) -> f32 {
        if kind == self.kind { self.confidence } else { 1.0 - self.confidence }
    }
}

fn ranked<T>(scored: impl Iterator<Item = (T, f32)>) -> Vec<(T, f32)> {
    let mut scored: Vec<_> = scored.collect();
    scored.sort_by(|a, b| b.1.total_cmp(&a.1));
    scored
}

/// From log odds to a probability.
#[inline]
pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

/// Turns logits into probabilities, and returns the logarithm of the sum of their exponentials.
pub fn softmax(values: &mut [f32]) -> f32 {
    let greatest = values.iter().copied().fold(f32::MIN, f32::max);
    // The floor keeps gradients out of the slow, denormal numbers.
    values.iter_mut().for_each(|value| *value = (*value - greatest).max(-40.0).exp());
    let total: f32 = values.iter().sum();
    values.iter_mut().for_each(|value| *value /= total);
    greatest + total.ln()
}

fn shares<const N: usize>(logits: &[f32]) -> [f32; N] {
    let mut shares = std::array::from_fn(|index| logits[index]);
    softmax(&mut shares);
    shares
}
