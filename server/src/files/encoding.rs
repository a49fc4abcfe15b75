use anyhow::{Result, bail};
use encoding_rs::{DecoderResult, UTF_8, UTF_16BE, UTF_16LE};

use crate::positions::{Lines, Unit};

/// How a file's text was stored, so that it is written back the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoding(&'static encoding_rs::Encoding);

impl Encoding {
    /// Reads UTF-8, or UTF-16 with a byte order mark. The text keeps its mark.
    pub fn decode(bytes: Vec<u8>) -> Result<(String, Self)> {
        let encoding = Self(encoding_rs::Encoding::for_bom(&bytes).map_or(UTF_8, |(encoding, _)| encoding));
        Ok((encoding.text(bytes)?, encoding))
    }

    pub fn encode(self, text: String) -> Vec<u8> {
        match self.0 {
            encoding if encoding == UTF_16LE => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => text.into_bytes(),
        }
    }

    fn text(self, bytes: Vec<u8>) -> Result<String> {
        let bytes = match String::from_utf8(bytes) {
            Ok(text) if self.0 == UTF_8 && !text.contains('\0') => return Ok(text),
            Ok(text) => text.into_bytes(),
            Err(error) => error.into_bytes(),
        };
        let mut decoder = self.0.new_decoder_without_bom_handling();
        let mut text = String::with_capacity(
            decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or(0),
        );
        let whole = decoder.decode_to_string_without_replacement(&bytes, &mut text, true).0
            == DecoderResult::InputEmpty;
        // A NUL is valid, but means a binary file, or UTF-16 without its mark.
        match text.find('\0').or((!whole).then_some(text.len())) {
            None => Ok(text),
            Some(offset) => {
                let (line, column) = Lines::new(&text, Unit::Character).shown(offset);
                bail!(
                    "line {line}, column {column}: not valid {} text; save the file as UTF-8",
                    self.0.name()
                )
            }
        }
    }
}
