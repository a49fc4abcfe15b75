//! What the heads should say for a sentence, and the loss for saying something else.

use anyhow::{Context, Result};
use bincode::{Decode, Encode};
use reqlens_runtime::{Category, Logits, Subtype, outputs};

use crate::data::Row;

pub const LANGUAGES: [&str; 7] = ["en", "tr", "de", "es", "pt", "fr", "zh"];

const CATEGORY_WEIGHT: f32 = 0.5;
const MAIN_CATEGORY_WEIGHT: f32 = 0.5;
const SUBTYPE_WEIGHT: f32 = 0.5;

/// Probabilities. Where those of a softmax head sum to less than one, that head counts for less.
#[derive(Clone, Copy, Debug, Default, Encode, Decode)]
pub struct Target {
    kinds: [f32; outputs::KINDS.end],
    categories: [f32; Category::BUILT_IN],
    main_categories: [f32; Category::BUILT_IN],
    subtypes: [f32; Subtype::ALL.len()],
}

impl Target {
    pub fn foreign() -> Self {
        let mut target = Self::default();
        target.kinds[outputs::FOREIGN] = 1.0;
        target
    }

    pub fn of_row(row: &Row) -> Result<Self> {
        if !LANGUAGES.contains(&row.lang.as_str()) {
            return Ok(Self::foreign());
        }
        let mut target = Self::default();
        let kind =
            ["functional", "non-functional", "none"].iter().position(|&kind| row.field("kind") == Some(kind));
        target.kinds[kind.with_context(|| format!("no kind for: {}", row.text))?] = 1.0;
        for (rank, name) in row.list("categories").enumerate() {
            let index = Category::from_name(name).and_then(|category| category.index());
            let index = index.with_context(|| format!("`{name}` is no category"))?;
            target.categories[index] = 1.0;
            target.main_categories[index] = f32::from(rank == 0);
        }
        if let Some(name) = row.field("subtype") {
            target.subtypes
                [Subtype::from_name(name).with_context(|| format!("`{name}` is no subtype"))? as usize] = 1.0;
        }
        Ok(target)
    }

    /// A teacher's opinion. It names a main category for functional rows too, which an author may have filed otherwise.
    pub fn of_logits(logits: &Logits) -> Self {
        let (kinds, categories) = (logits.kinds(), logits.categories());
        let has_category = categories.iter().copied().fold(kinds[outputs::NON_FUNCTIONAL], f32::max).max(0.1);
        Self {
            kinds,
            categories,
            main_categories: logits.main_categories().map(|share| share * has_category),
            subtypes: logits.subtypes().map(|share| share * kinds[outputs::FUNCTIONAL]),
        }
    }

    pub fn mean(&self, other: &Self) -> Self {
        fn mean<const N: usize>(a: &[f32; N], b: &[f32; N]) -> [f32; N] {
            std::array::from_fn(|at| a[at].midpoint(b[at]))
        }
        Self {
            kinds: mean(&self.kinds, &other.kinds),
            categories: mean(&self.categories, &other.categories),
            main_categories: mean(&self.main_categories, &other.main_categories),
            subtypes: mean(&self.subtypes, &other.subtypes),
        }
    }

    /// The heads' cross-entropies together. Their gradient is added to `gradient`.
    pub fn loss(&self, logits: &[f32], gradient: &mut [f32]) -> f32 {
        let logits = as_logits(logits);
        let mut loss = softmax_loss(&logits.kinds(), &self.kinds, 1.0, &mut gradient[outputs::KINDS])
            + softmax_loss(
                &logits.subtypes(),
                &self.subtypes,
                SUBTYPE_WEIGHT,
                &mut gradient[outputs::SUBTYPES],
            );
        let gradient = &mut gradient[outputs::CATEGORIES];
        loss +=
            softmax_loss(&logits.main_categories(), &self.main_categories, MAIN_CATEGORY_WEIGHT, gradient);
        for ((score, wanted), gradient) in logits.categories().into_iter().zip(self.categories).zip(gradient)
        {
            *gradient += CATEGORY_WEIGHT * (score - wanted);
            loss += CATEGORY_WEIGHT * (wanted * surprise(score) + (1.0 - wanted) * surprise(1.0 - score));
        }
        loss
    }
}

pub fn as_logits(outputs: &[f32]) -> Logits {
    Logits(outputs.try_into().expect("the head has the shipped outputs"))
}

pub fn surprise(probability: f32) -> f32 {
    -probability.max(1e-7).ln()
}

fn softmax_loss(shares: &[f32], wanted: &[f32], weight: f32, gradient: &mut [f32]) -> f32 {
    let mass: f32 = wanted.iter().sum();
    let mut loss = 0.0;
    for ((&share, wanted), gradient) in shares.iter().zip(wanted).zip(gradient) {
        *gradient += weight * (share * mass - wanted);
        loss += weight * wanted * surprise(share);
    }
    loss
}
