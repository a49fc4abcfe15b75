//! An attribute's value as plain text that remembers its place.

use std::sync::{Arc, OnceLock};

use super::xml::{Cursor, Parsed, Raw, Token, admit, reference};
use crate::document::{Piece, Span, Text};
use crate::language::Cues;

/// Markup that stands inside a word as well as between words.
const INLINE: [&str; 22] = [
    "a", "abbr", "acronym", "b", "big", "cite", "code", "dfn", "em", "font", "i", "ins", "kbd", "q", "samp",
    "small", "span", "strong", "sub", "sup", "tt", "u",
];
/// What stands inside these is not the author's text: a stand-in for an embedded file, or struck out.
const HIDING: [&str; 6] = ["object", "del", "s", "strike", "style", "script"];

/// Its offsets count from the start of its object, so that it stays right when the object moves.
#[derive(Clone)]
pub struct Passage {
    pub plain: Arc<str>,
    pub pieces: Arc<[Piece]>,
    pub span: Span,
    obliges: OnceLock<bool>,
}

impl Passage {
    /// `None` for a blank value.
    pub fn of_attribute(value: Raw, origin: usize) -> Parsed<Option<Self>> {
        let mut writer = Writer { origin, ..Writer::default() };
        let mut rest = value;
        while let Some(offset) = rest.text.find('&') {
            writer.text(Raw { text: &rest.text[..offset], ..rest })?;
            let start = rest.start + offset;
            let (character, length) = reference(Raw { start, text: &rest.text[offset..] })?;
            writer.character(character, start..start + length)?;
            rest = Raw { start: start + length, text: &rest.text[offset + length..] };
        }
        writer.text(rest)?;
        Ok(writer.finish())
    }

    /// `None` where the element at `span` holds no words.
    pub fn of_markup(source: &str, span: Span, origin: usize) -> Parsed<Option<Self>> {
        let mut writer = Writer { origin, ..Writer::default() };
        let mut cursor = Cursor::new(source, span, 0);
        let Some(root) = cursor.root()? else { return Ok(None) };
        while let Some(token) = cursor.within(&root)? {
            match token {
                Token::Open(element) if HIDING.contains(&element.name) => {
                    cursor.finish(&element)?;
                    writer.gap |= element.name == "object";
                }
                Token::Open(element) => writer.gap |= !INLINE.contains(&element.name),
                Token::Close(name) => writer.gap |= !INLINE.contains(&name),
                Token::Text(raw) => writer.text(raw)?,
                Token::Reference(character, span) => writer.character(character, span)?,
                Token::End => {}
            }
        }
        Ok(writer.finish())
    }

    pub fn obliges(&self) -> bool {
        *self.obliges.get_or_init(|| Cues::of(&self.plain).obliges())
    }

    /// The text from the byte `start` of its plain form.
    pub fn tail(&self, start: usize) -> Self {
        let source = self.placed(0).locate(start..start).start;
        let later = self.pieces.iter().filter(|piece| piece.plain as usize > start);
        let later = later.map(|piece| Piece { plain: piece.plain - start as u32, ..*piece });
        Self {
            plain: self.plain[start..].into(),
            pieces: [Piece { plain: 0, source: source as u32 }].into_iter().chain(later).collect(),
            span: source..self.span.end,
            obliges: OnceLock::new(),
        }
    }

    pub fn placed(&self, origin: usize) -> Text {
        Text { plain: Arc::clone(&self.plain), pieces: Arc::clone(&self.pieces), origin }
    }
}

/// One text after the other, each keeping its place.
pub fn joined(first: &Text, second: &Text) -> Text {
    let origin = first.origin.min(second.origin);
    let parts = [(first, 0), (second, first.plain.len() + 1)];
    let pieces = parts.into_iter().flat_map(|(text, before)| {
        text.pieces.iter().map(move |piece| Piece {
            plain: piece.plain + before as u32,
            source: piece.source + (text.origin - origin) as u32,
        })
    });
    Text { plain: [&*first.plain, &second.plain].join(" ").into(), pieces: pieces.collect(), origin }
}

/// Collects words with single spaces between them.
#[derive(Default)]
struct Writer {
    origin: usize,
    plain: String,
    pieces: Vec<Piece>,
    end: usize,
    gap: bool,
}

impl Writer {
    fn text(&mut self, raw: Raw) -> Parsed<()> {
        for (index, word) in raw.text.split(char::is_whitespace).enumerate() {
            self.gap |= index > 0;
            if !word.is_empty() {
                self.word(word, raw.start + word.as_ptr().addr() - raw.text.as_ptr().addr())?;
            }
        }
        Ok(())
    }

    fn character(&mut self, character: char, span: Span) -> Parsed<()> {
        if character.is_whitespace() {
            self.gap = true;
            return Ok(());
        }
        self.word(character.encode_utf8(&mut [0; 4]), span.start)?;
        self.end = span.end - self.origin;
        // Its last byte stands for the `;`, so that a word that ends with it takes in the whole reference.
        if character.len_utf8() > 1 {
            self.pieces.push(Piece { plain: self.plain.len() as u32 - 1, source: self.end as u32 - 1 });
        }
        Ok(())
    }

    fn word(&mut self, word: &str, start: usize) -> Parsed<()> {
        if std::mem::take(&mut self.gap) && !self.plain.is_empty() {
            self.plain.push(' ');
        }
        let piece = Piece { plain: self.plain.len() as u32, source: (start - self.origin) as u32 };
        if self.pieces.last().is_none_or(|last| piece.source - last.source != piece.plain - last.plain) {
            admit(self.pieces.len(), "runs of text in one value", start)?;
            self.pieces.push(piece);
        }
        self.plain.push_str(word);
        self.end = start + word.len() - self.origin;
        Ok(())
    }

    fn finish(self) -> Option<Passage> {
        let span = self.pieces.first()?.source as usize..self.end;
        Some(Passage { plain: self.plain.into(), pieces: self.pieces.into(), span, obliges: OnceLock::new() })
    }
}
