//! A file for each rule.

mod duplicate_id;
mod misfiled;
mod mixed;
mod near_duplicate;
mod open_ended;
mod placeholder;
mod unknown_tag;
mod unmeasurable;
mod untagged;
mod vague;

pub use duplicate_id::RULE as DUPLICATE_ID;
pub use misfiled::RULE as MISFILED;

use super::Rule;
use crate::settings::Settings;

pub static RULES: &[&Rule] = &[
    &misfiled::RULE,
    &unmeasurable::RULE,
    &mixed::RULE,
    &near_duplicate::RULE,
    &vague::RULE,
    &open_ended::RULE,
    &placeholder::RULE,
    &duplicate_id::RULE,
    &unknown_tag::RULE,
    &untagged::RULE,
];

/// Whether any rule needs the project's other files.
pub fn compares_files(settings: &Settings) -> bool {
    near_duplicate::RULE.is_on(settings) || settings.file.global_ids && duplicate_id::RULE.is_on(settings)
}
