//! The characters, references and names that XML allows.

use quick_xml::events::BytesRef;

use super::{Parsed, Raw, broken, shortened};
use crate::document::Span;

pub const BARE_AMPERSAND: &str = "a `&` that starts no reference must be written `&amp;`";

/// The character that the reference at the start of `raw` stands for, and the reference's length.
pub fn reference(raw: Raw) -> Parsed<(char, usize)> {
    let length =
        raw.text[1..].bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'#').count();
    let (name, rest) = raw.text[1..].split_at(length);
    let character = match name {
        _ if !rest.starts_with(';') => return broken(raw.start, BARE_AMPERSAND),
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        "quot" => '"',
        "apos" => '\'',
        _ => match BytesRef::new(name).resolve_char_ref() {
            Ok(Some(character)) if !u8::try_from(character).is_ok_and(is_forbidden) => character,
            Ok(None) => return broken(raw.start, shortened(&format!("XML defines no entity `&{name};`"))),
            _ => return broken(raw.start, shortened(&format!("XML allows no character `&{name};`"))),
        },
    };
    Ok((character, length + "&;".len()))
}

/// XML allows no control characters but tabs and line ends.
pub fn check_characters(source: &str, span: Span) -> Parsed<()> {
    // Without an early exit inside a chunk, the search is vectorised.
    let is_clean = |chunk: &[u8]| !chunk.iter().fold(false, |found, byte| found | is_forbidden(*byte));
    let bytes = &source.as_bytes()[span.clone()];
    let clean: usize = bytes.chunks(256).take_while(|chunk| is_clean(chunk)).map(<[u8]>::len).sum();
    match bytes[clean..].iter().position(|byte| is_forbidden(*byte)) {
        Some(offset) => {
            let cause = format!("XML allows no control character U+{:04X}", bytes[clean + offset]);
            broken(span.start + clean + offset, cause)
        }
        None => Ok(()),
    }
}

fn is_forbidden(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r')
}

pub fn is_name(name: &str) -> bool {
    let is_part =
        |byte: u8| byte.is_ascii_alphanumeric() | matches!(byte, b'_' | b':' | b'-' | b'.' | 0x80..);
    name.bytes().next().is_some_and(|first| !matches!(first, b'0'..=b'9' | b'-' | b'.'))
        && name.bytes().fold(true, |valid, byte| valid & is_part(byte))
}
