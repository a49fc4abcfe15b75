//! Counts in messages.

use std::borrow::Borrow;

/// `1 tag`, `2 tags`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", plural(count))
}

/// A noun's ending. Templates pass some counts by reference.
pub fn plural(count: impl Borrow<usize>) -> &'static str {
    if *count.borrow() == 1 { "" } else { "s" }
}
