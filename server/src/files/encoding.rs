use std::borrow::Cow;

use anyhow::{Context, Result, bail};
use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};
use quick_xml::events::Event;

use crate::positions::{FixedLines, Positions, Unit};

const LONGEST_PROLOG: usize = 64 << 10;

/// How a file's text was stored, so that it is written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// UTF-8, or UTF-16 with a byte order mark.
    pub fn of_text(bytes: &[u8]) -> Self {
        Self(encoding_rs::Encoding::for_bom(bytes).map_or(UTF_8, |(encoding, _)| encoding))
    }

    /// What the first bytes show, or else what the XML declaration names.
    pub fn of_xml(bytes: &[u8]) -> Result<Self> {
        Ok(match bytes {
            [b'<', 0, ..] => Self(UTF_16LE),
            [0, b'<', ..] => Self(UTF_16BE),
            _ if encoding_rs::Encoding::for_bom(bytes).is_some() => Self::of_text(bytes),
            _ => Self(declared(bytes)?),
        })
    }

    /// Whether any text that is read and written again keeps its bytes. Some Asian encodings
    /// have two spellings for one character.
    pub fn is_faithful(self) -> bool {
        self.0.is_single_byte() || [UTF_8, UTF_16LE, UTF_16BE].contains(&self.0)
    }

    pub fn encode(self, text: &str) -> Cow<'_, [u8]> {
        match self.0 {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => encoding.encode(text).0,
        }
    }

    /// The text keeps its byte order mark.
    pub fn decode(self, bytes: Vec<u8>) -> Result<String> {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) if self.0 == UTF_8 && !text.contains('\0') => return Ok(text),
            Ok(text) => text.into_bytes(),
            Err(error) => error.into_bytes(),
        };
        let mut decoder = self.0.new_decoder_without_bom_handling();
        let (mut text, mut rest) = (String::new(), &bytes[..]);
        // Room for the worst case, all at once, would be three times the file.
        let whole = loop {
            text.reserve_exact(rest.len() + 2 * size_of::<char>());
            match decoder.decode_to_string_without_replacement(rest, &mut text, true) {
                (DecoderResult::OutputFull, read) => rest = &rest[read..],
                (result, _) => break result == DecoderResult::InputEmpty,
            }
        };
        drop(bytes);
        // A NUL is valid, but means a binary file, or UTF-16 without its mark.
        match text.find('\0').or((!whole).then_some(text.len())) {
            None => Ok(text),
            Some(offset) => {
                let (line, column) = FixedLines::new(text.into(), Unit::Character).shown(offset);
                bail!(
                    "line {line}, column {column}: not valid {} text; save the file as UTF-8",
                    self.0.name()
                )
            }
        }
    }
}

fn declared(bytes: &[u8]) -> Result<&'static encoding_rs::Encoding> {
    // A comment above the declaration is in the encoding that is still unknown.
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_PROLOG)]);
    let mut reader = quick_xml::Reader::from_str(&opening);
    let declaration = loop {
        match reader.read_event() {
            Ok(Event::Decl(declaration)) => break declaration,
            Ok(Event::Comment(_) | Event::Text(_) | Event::PI(_) | Event::DocType(_)) => {}
            _ => return Ok(UTF_8),
        }
    };
    let Some(Ok(label)) = declaration.encoding() else { return Ok(UTF_8) };
    let encoding = encoding_rs::Encoding::for_label_no_replacement(label.as_bytes());
    // A declaration that could be read byte by byte is not in UTF-16, whatever it says.
    encoding
        .map(encoding_rs::Encoding::output_encoding)
        .with_context(|| format!("the encoding `{label:.40}` is unknown"))
}
