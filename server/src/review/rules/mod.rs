//! A file for each rule.

mod duplicate_id;
mod misfiled;
mod unknown_tag;
mod untagged;

use super::Rule;

pub static RULES: &[&Rule] = &[&misfiled::RULE, &duplicate_id::RULE, &unknown_tag::RULE, &untagged::RULE];
