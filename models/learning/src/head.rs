//! Every output of the model as a question of yes or no, so that one solver fits them all.

use reqlens_runtime::{Category, Kind, Logits, Model, Prediction, Subtype, outputs, sigmoid};

use crate::Example;

/// The log odds of a team's own category before any example is seen.
const OWN_PRIOR: f32 = -2.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Head {
    NonFunctional,
    Subtype(Subtype),
    Category(Category),
}

impl Head {
    pub fn name(&self) -> &str {
        match self {
            Self::NonFunctional => Kind::NonFunctional.name(),
            Self::Subtype(subtype) => subtype.name(),
            Self::Category(category) => category.name(),
        }
    }

    pub fn own_category(&self) -> Option<&Category> {
        match self {
            Self::Category(category) if category.index().is_none() => Some(category),
            _ => None,
        }
    }

    /// `None` where the example does not say.
    pub fn answer(&self, example: &Example) -> Option<bool> {
        match self {
            Self::NonFunctional => example.kind.map(|kind| kind == Kind::NonFunctional),
            Self::Subtype(subtype) => example.subtype.map(|given| given == *subtype),
            Self::Category(category) => example.has(category),
        }
    }

    /// The shipped model's log odds of yes.
    pub fn prior(&self, logits: &Logits) -> f32 {
        match self {
            Self::NonFunctional => slope() * logits.margin(),
            Self::Subtype(subtype) => {
                let of = |subtype: Subtype| logits.0[outputs::SUBTYPES][subtype as usize];
                let others = Subtype::ALL.into_iter().filter(|other| other != subtype).map(of);
                of(*subtype) - others.fold(f32::MIN, log_add)
            }
            Self::Category(category) => {
                category.index().map_or(OWN_PRIOR, |index| logits.0[outputs::CATEGORIES][index])
            }
        }
    }
}

/// The prediction once each of these heads has an amount added to its log odds.
pub fn corrected<'a>(shipped: &Logits, changes: impl Iterator<Item = (&'a Head, f32)>) -> Prediction {
    let (mut logits, mut own_scores) = (*shipped, Vec::new());
    for (head, change) in changes {
        let odds = head.prior(shipped) + change;
        match head {
            // The two kinds keep their joint share, so that learning never changes what counts as a requirement.
            Head::NonFunctional => {
                let both = log_add(shipped.0[outputs::FUNCTIONAL], shipped.0[outputs::NON_FUNCTIONAL]);
                logits.0[outputs::FUNCTIONAL] = both - softplus(odds / slope());
                logits.0[outputs::NON_FUNCTIONAL] = both - softplus(-odds / slope());
            }
            Head::Subtype(subtype) => {
                let all = shipped.0[outputs::SUBTYPES].iter().copied().fold(f32::MIN, log_add);
                logits.0[outputs::SUBTYPES][*subtype as usize] = all - softplus(-odds);
            }
            Head::Category(category) => match category.index() {
                Some(index) => logits.0[outputs::CATEGORIES][index] = odds,
                None => own_scores.push((category.clone(), sigmoid(odds))),
            },
        }
    }
    Prediction { own_scores, ..Prediction::new(&logits, Model::embedded().header().calibration) }
}

fn slope() -> f32 {
    Model::embedded().header().calibration.slope
}

/// The log loss of these log odds when the answer is no.
pub fn softplus(odds: f32) -> f32 {
    log_add(0.0, odds)
}

fn log_add(a: f32, b: f32) -> f32 {
    a.max(b) + (-(a - b).abs()).exp().ln_1p()
}

#[test]
fn a_change_of_nothing_gives_the_shipped_prediction() {
    let logits = Logits(std::array::from_fn(|output| (output as f32 * 1.7).sin() * 4.0));
    let privacy = Head::Category(Category::custom("privacy"));
    let heads =
        [Head::NonFunctional, Head::Subtype(Subtype::Policy), Head::Subtype(Subtype::Solution), privacy];
    let numbers = |prediction: Prediction| {
        [&[prediction.confidence, prediction.none][..], &prediction.scores, &prediction.subtypes].concat()
    };
    let [shipped, same] = [0, heads.len()]
        .map(|count| numbers(corrected(&logits, heads[..count].iter().map(|head| (head, 0.0)))));
    assert!(shipped.iter().zip(&same).all(|(a, b)| (a - b).abs() < 1e-5), "{shipped:?} {same:?}");
}
