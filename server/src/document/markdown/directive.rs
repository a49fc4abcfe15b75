//! The comments that speak to reqlens.

use crate::document::Silence;

pub(super) const PREFIX: &str = "reqlens:";
/// More than there are, and few enough that joining many comments stays linear.
const MOST_RULES: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Directive {
    Switch { on: bool },
    Ignore(Silence),
}

impl Directive {
    pub fn parse(comment: &str) -> Option<Self> {
        let inside = comment.strip_prefix("<!--")?.strip_suffix("-->")?.trim().to_ascii_lowercase();
        let mut words = inside.strip_prefix(PREFIX)?.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match words.next()? {
            "on" => Some(Self::Switch { on: true }),
            "off" => Some(Self::Switch { on: false }),
            "ignore" => {
                let rules: Vec<_> = words.map(str::to_owned).collect();
                Some(Self::Ignore(if rules.is_empty() {
                    Silence::Everything
                } else {
                    Silence::Rules(rules.into())
                }))
            }
            _ => None,
        }
    }
}

pub(super) fn either(one: &Silence, other: &Silence) -> Silence {
    match (one, other) {
        (Silence::Nothing, only) | (only, Silence::Nothing) => only.clone(),
        (Silence::Rules(one), Silence::Rules(other)) => {
            Silence::Rules(one.iter().chain(other.iter()).take(MOST_RULES).cloned().collect())
        }
        _ => Silence::Everything,
    }
}
