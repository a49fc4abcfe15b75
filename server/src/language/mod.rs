//! What words mean in the languages that reqlens reads. The words themselves are in `words/`, a file per language.

mod cues;
mod id_prefix;
mod lexicon;
mod title;
pub mod wording;
mod words;

pub use cues::{Cue, Cues, is_abbreviation};
pub use id_prefix::IdPrefix;
pub use lexicon::{fold, is_ideograph};
pub use title::{Term, Title, class_of};
