//! A walk through XML that checks it on the way, knows where everything stands, and builds no tree.

mod characters;
mod cursor;
mod element;
mod refusal;

pub use characters::{check_characters, reference};
pub use cursor::{Cursor, Token};
pub use element::{Container, Element, Raw, is_true};
pub use refusal::{Parsed, admit, admit_up_to, broken, shortened};
