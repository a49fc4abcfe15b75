//! Rewrites a block's content so that a CommonMark parser reads it as its author meant. Every offset is kept.

use std::sync::LazyLock;

use regex::{Captures, Regex};

/// Put before the content, so that the parser reads it as one paragraph whatever it starts with.
pub const OPENING: &str = "x ";
/// What the address of a link that stands for a span is made of.
pub const SPAN: char = '{';

/// Blanks the line ends, with the backslash before and the quote marks after.
pub fn on_one_line(content: &str) -> String {
    let mut line = String::with_capacity(OPENING.len() + content.len());
    line.push_str(OPENING);
    for (number, part) in content.split(['\n', '\r']).enumerate() {
        let words = if number == 0 { part } else { part.trim_start_matches([' ', '\t', '>']) };
        line.extend(std::iter::repeat_n(' ', number.min(1) + part.len() - words.len()));
        line.push_str(words);
        if (words.len() - words.trim_end_matches('\\').len()) % 2 == 1 {
            line.replace_range(line.len() - 1.., " ");
        }
    }
    line
}

/// Pandoc writes a highlight as `[words]{.mark}` and a bookmark as `[]{#name}`.
pub fn with_spans_as_links(line: String) -> String {
    static SPAN_END: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\]\{([.#][-.#0-9A-Z_a-z ]+)\}").expect("a valid pattern"));
    if !line.contains("]{") {
        return line;
    }
    SPAN_END
        .replace_all(&line, |end: &Captures| format!("]({})", String::from(SPAN).repeat(end[1].len())))
        .into_owned()
}
