//! Recognises ids and outline numbers.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use reqlens_runtime::{Class, Kind};
use rustc_hash::FxBuildHasher;

use crate::document::Span;
use crate::language::{Cue, Cues, IdPrefix, Title, is_ideograph};

const LONGEST_ID: usize = 80;
/// What may stand between an id or a label and its text.
pub const SEPARATORS: [char; 9] = [':', '：', '-', '–', '—', '.', '|', '、', '→'];

#[derive(Clone, Debug)]
pub struct WrittenId {
    pub name: Arc<str>,
    pub span: Span,
    pub prefix: IdPrefix,
    pub class: Option<Arc<Class>>,
    /// The author means it to name one requirement.
    pub unique: bool,
    /// A hash of the name.
    pub key: u64,
}

impl WrittenId {
    pub fn new(name: &str, span: Span) -> Self {
        let letters = &name[..name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(name.len())];
        let prefix = if name.contains('~') { IdPrefix::Requirement } else { IdPrefix::of(letters) };
        let class = match prefix {
            IdPrefix::Of(kind @ Kind::Functional) => Some(Class::of_kind(kind)),
            IdPrefix::Of(kind) => {
                Some(Class { kind, categories: Title::of(letters).categories(), subtype: None })
            }
            _ => None,
        };
        let is_coined = prefix == IdPrefix::Unknown
            && letters.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
        // `FR-XXX` waits for its number.
        let unique = (prefix.marks_requirement() || is_coined) && letters.len() < name.len();
        Self {
            name: name.into(),
            span,
            prefix,
            class: class.map(Arc::new),
            unique,
            key: FxBuildHasher.hash_one(name),
        }
    }

    pub fn first_number(&self) -> Option<u32> {
        self.name.split(|letter: char| !letter.is_ascii_digit()).find_map(|digits| digits.parse().ok())
    }

    pub fn is_number(&self) -> bool {
        self.name.starts_with(|first: char| first.is_ascii_digit())
    }
}

pub struct Found {
    pub name: Range<usize>,
    /// Past its closing bracket.
    pub end: usize,
    /// Punctuation or a capital sets it off. Otherwise it may be the subject of a remark on a requirement.
    pub set_off: bool,
}

/// The id that a text starts with. `emphasis` is the length of the bold words that it starts with.
pub fn leading_id(text: &str, emphasis: usize) -> Option<Found> {
    let inner = text.strip_prefix(['[', '(', '/', '【', '{']).unwrap_or(text);
    let start = text.len() - inner.len();
    let length = trace_id(inner).or_else(|| lettered_id(inner))?;
    let name = &inner[..length];
    // The slash closes `/F10/`, and joins `FR-1/FR-2`.
    let closes = |mark| matches!(mark, ']' | ')' | '】' | '}') || mark == '/' && text.starts_with('/');
    let after = inner[length..].strip_prefix(closes).unwrap_or(&inner[length..]);
    let end = text.len() - after.len();
    let next = after.trim_start();
    let punctuated = start > 0 || emphasis == end || next.starts_with(SEPARATORS);
    // In `FR-1(a)` and `FR-1-login`, what follows may be part of the id.
    let runs_on = matches!(after.as_bytes(), [b'(', ..] | [b'-' | b'.' | b'_', b'a'..=b'z', ..]);
    let set_off = !runs_on && (punctuated || !next.starts_with(char::is_lowercase));
    let letters = &name[..name.find(|letter: char| letter.is_ascii_digit()).unwrap_or(length)];
    let is_id = match IdPrefix::of(letters) {
        _ if name.contains('~') => true,
        _ if after.starts_with([',', '\'', '’', '/']) || !set_off && is_remark(next) => false,
        // `F1 score` has none.
        IdPrefix::Of(_) | IdPrefix::Requirement => {
            letters.len() > 1
                || punctuated
                || set_off
                    && (length > 2 || next.is_empty() || next.split(' ').count() > 3 && !next.contains(':'))
        }
        _ if name.contains(' ') || letters.contains(char::is_lowercase) => false,
        IdPrefix::Supporting => set_off,
        IdPrefix::Unknown => {
            punctuated || set_off && (name.contains(['-', '_']) || length - letters.len() > 1)
        }
        // `S3` is a product, `S-01` an id.
        IdPrefix::NoId => set_off && letters.len() == 2 && name[1..].starts_with("-0"),
    };
    is_id.then_some(Found { name: start..start + length, end, set_off })
}

/// What follows the id in `FR-3 is too vague` and in `FR-7 and FR-8 overlap`.
fn is_remark(text: &str) -> bool {
    let cues = Cues::of(text);
    (cues.opens_with(Cue::Remark) || cues.opens_with(Cue::Conjunction)) && !cues.has(Cue::Shall)
}

/// OpenFastTrace's `req~night-tariff~1`.
fn trace_id(text: &str) -> Option<usize> {
    let kind = text.bytes().take_while(u8::is_ascii_lowercase).count();
    (kind > 0 && text[kind..].starts_with('~')).then(|| text.find(' ').unwrap_or(text.len()))
}

/// Letters and then digits, in parts: `FR1`, `REQ-NF-001`, `R1.2a`, `RF 01`.
fn lettered_id(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let letters = bytes.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (mut end, mut numbered) = (letters, false);
    loop {
        let gap = match bytes[end..] {
            [b' ' | b'#', b'0'..=b'9', ..] if end == letters && (2..=3).contains(&letters) => 1,
            [b' ', b'#', b'0'..=b'9', ..] if end == letters => 2,
            [b'-' | b'_' | b'.', b'0'..=b'9', ..] => 1,
            [b'-' | b'_' | b'.', b'A'..=b'Z' | b'a'..=b'z', ..] if !numbered => 1,
            [b'-' | b'_' | b'.', ref rest @ ..] if is_suffix(rest) => 1,
            _ => 0,
        };
        let part = bytes[end + gap..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
        if part == 0 {
            break;
        }
        numbered |= bytes[end..end + gap + part].iter().any(u8::is_ascii_digit);
        end += gap + part;
    }
    let stem = text[..end].trim_end_matches(|letter: char| letter.is_ascii_alphabetic());
    let ends_well = end - stem.len() <= 1 || stem.ends_with(['-', '_', '.']);
    (letters > 0 && numbered && ends_well && end <= LONGEST_ID).then_some(end)
}

/// The end of `FR-2.a` or `FR-2-BIS`, and not the first word after `FR-2-`.
fn is_suffix(rest: &[u8]) -> bool {
    let (word, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_alphabetic()).count());
    let is_code = word.len() == 1 || word.iter().all(u8::is_ascii_uppercase);
    is_code && !matches!(after, [b' ', b'a'..=b'z', ..] | [0x80..=0xff, ..])
}

/// The outline number that a text starts with, and where the words after it start.
pub fn leading_number(text: &str, in_heading: bool) -> Option<(Range<usize>, usize)> {
    let inner = text.strip_prefix(['(', '（']).unwrap_or(text);
    let is_numeral =
        |letter: char| "一二三四五六七八九十".contains(letter) || in_heading && "IVX".contains(letter);
    let mut after = inner.trim_start_matches(is_numeral);
    if inner.starts_with(|first: char| first.is_ascii_digit()) {
        after = inner.trim_start_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    } else if in_heading
        && inner.starts_with(|first: char| first.is_ascii_uppercase())
        && inner[1..].starts_with(". ")
    {
        after = &inner[1..];
    }
    let written = &inner[..inner.len() - after.len()];
    let number = written.trim_end_matches('.');
    let closed = after.strip_prefix([')', '）', '、', '．', '.']);
    let rest = closed.unwrap_or(after);
    let words = rest.trim_start();
    let mut letters = words.chars();
    let capitalised =
        letters.next().is_some_and(char::is_uppercase) && !letters.next().is_some_and(char::is_uppercase);
    let parts = number.split('.').count();
    // `99.9 %` and `2.5 GB` are figures.
    let is_number = closed.is_some()
        || written.ends_with('.')
        || number.starts_with(|first: char| first.is_ascii_digit())
            && (in_heading || parts > 2 || parts == 2 && (capitalised || words.starts_with(is_ideograph)));
    let is_apart = words.len() < rest.len()
        || closed.is_some()
        || written.ends_with('.')
        || words.starts_with(is_ideograph);
    let start = text.len() - inner.len();
    (is_number
        && is_apart
        && !number.is_empty()
        && number.split('.').all(|part| part.len() <= 6)
        && !words.is_empty())
    .then_some((start..start + number.len(), text.len() - words.len()))
}
