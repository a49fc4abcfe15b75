//! Makes one requirement of several statements: a stem and its bullets, a heading and its text, the cells of a row.

use crate::document::markdown::directive::either;
use crate::document::markdown::parse::Statement;
use crate::document::{Piece, Requirement, Text};

/// Each part comes with the offset of its block. `as_list` puts a semicolon before it.
pub fn append<'a>(
    requirement: &mut Requirement,
    parts: impl Iterator<Item = (usize, &'a Statement)>,
    as_list: bool,
) {
    let mut parts = parts.filter(|(_, part)| !part.is_empty()).peekable();
    if parts.peek().is_none() {
        return;
    }
    let Text { plain, pieces, origin } = &requirement.text;
    let (mut plain, mut pieces, start) = (plain.to_string(), pieces.to_vec(), *origin);
    let is_list = as_list || plain.ends_with([':', '：']);
    for (origin, part) in parts {
        let is_punctuated = plain.ends_with([':', '：', ',', '，', ';', '；', '.', '。']);
        plain.push_str(if is_list && !is_punctuated { "; " } else { " " });
        let (at, from) = (plain.len() as u32, (origin - start) as u32);
        pieces.extend(
            part.text
                .pieces
                .iter()
                .map(|piece| Piece { plain: at + piece.plain, source: from + piece.source }),
        );
        plain.push_str(&part.text.plain);
        requirement.span.end = origin + part.span.end;
        borrow_marks(requirement, part, origin);
    }
    requirement.text = Text { plain: plain.into(), pieces: pieces.into(), origin: start };
}

/// Gives a requirement the tag, if it has none, and the silencing comments of a statement that is part of it.
pub fn borrow_marks(requirement: &mut Requirement, part: &Statement, origin: usize) {
    if let Some(written) = part.tag.as_ref().filter(|_| requirement.tag.is_none()) {
        let (tag, unknown) = written.placed(origin);
        (requirement.tag, requirement.unknown_tag, requirement.certain) = (Some(tag), unknown, true);
    }
    requirement.silence = either(&requirement.silence, &part.silence);
}
