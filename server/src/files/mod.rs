//! Finding, reading and writing files on disk.

mod archive;
mod encoding;
mod output;
mod path;
mod source;
mod text;
mod walk;

pub use output::{ensure_no_input, write_atomically};
pub use path::{absolute, real};
pub use source::{Part, SourceFile};
pub use text::{at_most_rows, is_sheet, read_sheet, read_text, text_of, write_text};
pub use walk::{Found, find};
