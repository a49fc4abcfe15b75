//! How a tag is spelt.

use std::collections::BTreeSet;
use std::sync::Arc;

use reqlens_runtime::{Category, Class, Kind, Subtype};

use super::syntax::is_link_definition;
use crate::document::{Change, Span, Tag, TagStyle, UnknownTag};

/// No tag is longer, which keeps the search for its end short.
const LONGEST_TAG: usize = 400;
/// More words than this make a remark, not the name of a class.
const MOST_WORDS: usize = 4;

/// What, beyond a block's own text, decides how its tags read.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Vocabulary {
    pub categories: Vec<Category>,
    /// What looks like a tag, but is defined as a link in this file. In lower case. `None` before the first reading.
    links: Option<BTreeSet<String>>,
}

impl Vocabulary {
    /// Few files define such links, and in the others only the changed lines need a look.
    pub fn after(&self, source: &str, change: &Change, categories: &[Category]) -> Self {
        let changed_lines = || {
            let (before, after) =
                (&source.as_bytes()[..change.new.start], &source.as_bytes()[change.new.end..]);
            let start = memchr::memrchr2(b'\n', b'\r', before).unwrap_or(0);
            &source[start
                ..memchr::memchr2(b'\n', b'\r', after).map_or(source.len(), |rest| change.new.end + rest)]
        };
        let had_none = self.links.as_ref().is_some_and(BTreeSet::is_empty);
        let links = tags_defined_as_links(if had_none { changed_lines() } else { source });
        Self { categories: categories.to_vec(), links: Some(links) }
    }

    pub fn is_link(&self, written: &str) -> bool {
        self.links.as_ref().is_some_and(|links| links.contains(&written.to_lowercase()))
    }
}

fn tags_defined_as_links(lines: &str) -> BTreeSet<String> {
    let defined = |end: usize| {
        let from = lines.ceil_char_boundary(end.saturating_sub(LONGEST_TAG));
        let start = from + lines[from..end].rfind(['[', '\n', '\r'])?;
        let margin = lines[..start]
            .trim_end_matches(|letter: char| letter.is_ascii_digit() || " \t>*+-.)\u{feff}".contains(letter));
        let line = lines[start..lines.floor_char_boundary(end + LONGEST_TAG)].split(['\n', '\r']).next()?;
        // The address may be on the next line.
        let defines = (margin.is_empty() || margin.ends_with(['\n', '\r']))
            && (is_link_definition(line) || line.trim_end().ends_with("]:"));
        Some(line[..WrittenTag::parse(line, &[]).filter(|_| defines)?.span.end].to_lowercase())
    };
    memchr::memmem::find_iter(lines.as_bytes(), "]:").filter_map(defined).collect()
}

#[derive(Clone, Debug)]
pub(super) struct WrittenTag {
    class: Arc<Class>,
    confirmed: bool,
    pub span: Span,
    unknown: Option<UnknownTag>,
}

impl WrittenTag {
    /// Reads the tag that `text` starts with.
    pub fn parse(text: &str, own_categories: &[Category]) -> Option<Self> {
        let text = &text[..text.floor_char_boundary(LONGEST_TAG)];
        let (opening, closing) = if text.starts_with('[') { ("[", "]") } else { ("<!--", "-->") };
        let (inside, _) = text.strip_prefix(opening)?.split_once(closing)?;
        let (head, details) = inside.split_once([':', '：']).unwrap_or((inside, ""));
        let suggested = head.trim().strip_suffix('?');
        let kind =
            Kind::from_name(suggested.unwrap_or(head.trim())).filter(|_| !inside.contains(['\n', '\r']))?;
        let span = 0..opening.len() + inside.len() + closing.len();
        let (mut class, mut unknown) = (Class::of_kind(kind), None);
        for word in details.split([',', '，', ';', '、']).map(str::trim).filter(|word| !word.is_empty()) {
            if !is_name(word) {
                return None;
            }
            let own = || own_categories.iter().find(|own| own.is_named(word)).cloned();
            let takes_subtype = kind == Kind::Functional && class.subtype.is_none();
            if let Some(category) = Category::from_name(word).or_else(own) {
                if !class.categories.contains(&category) {
                    class.categories.push(category);
                }
            } else if let Some(subtype) = Subtype::from_name(word).filter(|_| takes_subtype) {
                class.subtype = Some(subtype);
            } else {
                let start = word.as_ptr().addr() - text.as_ptr().addr();
                unknown.get_or_insert(UnknownTag { word: word.into(), span: start..start + word.len() });
            }
        }
        Some(Self { class: Arc::new(class), confirmed: suggested.is_none(), span, unknown })
    }

    pub fn moved(mut self, by: usize) -> Self {
        for span in
            std::iter::once(&mut self.span).chain(self.unknown.as_mut().map(|unknown| &mut unknown.span))
        {
            *span = span.start + by..span.end + by;
        }
        self
    }

    pub fn placed(&self, origin: usize) -> (Tag, Option<UnknownTag>) {
        let Self { class, confirmed, span, unknown } = self.clone().moved(origin);
        (Tag { class, confirmed, span }, unknown)
    }
}

/// `[FR: 12]` is an id.
fn is_name(word: &str) -> bool {
    word.starts_with(char::is_alphabetic)
        && word
            .chars()
            .all(|letter| letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_' | '/' | '.' | '&'))
        && word.split(' ').count() <= MOST_WORDS
}

/// Whether brackets are a tag here. In `the [FR] edition` they are part of the sentence.
pub(super) fn stands_apart(before: &str, written: &str, after: &str) -> bool {
    let within_sentence = before.trim_end_matches(' ').ends_with(char::is_lowercase)
        && after.trim_start_matches(' ').starts_with(char::is_lowercase);
    written.contains([':', '：', '?']) || !within_sentence
}

/// Spells a tag: `[NFR: security, privacy]`, `[FR?: solution]` or `<!-- NFR: security -->`.
pub fn format_tag(class: &Class, confirmed: bool, style: TagStyle) -> String {
    let details = class.details().collect::<Vec<_>>().join(", ");
    let (doubt, colon) = (if confirmed { "" } else { "?" }, if details.is_empty() { "" } else { ": " });
    let inside = format!("{}{doubt}{colon}{details}", class.kind.abbreviation());
    match style {
        TagStyle::Brackets => format!("[{inside}]"),
        TagStyle::Comment => format!("<!-- {inside} -->"),
    }
}

/// A tag, perhaps half typed, around the cursor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpenTag {
    /// `None` while the kind itself is being typed.
    pub kind: Option<Kind>,
    pub style: TagStyle,
    /// The word that a completion replaces. It may be empty.
    pub word: Span,
}

/// The tag that `offset` is inside, closed or not. A lone `[` or `<!--` counts, as it may become one.
pub fn tag_at(source: &str, offset: usize) -> Option<OpenTag> {
    let before = source.get(source.ceil_char_boundary(offset.saturating_sub(LONGEST_TAG))..offset)?;
    let opened = &before[before.rfind(['[', '<'])?..];
    let (typed, style) = match opened.strip_prefix('[') {
        Some(typed) => (typed, TagStyle::Brackets),
        None => (opened.strip_prefix("<!--")?, TagStyle::Comment),
    };
    let (kind, word) = match typed.split_once([':', '：']) {
        Some((head, details)) => {
            let words = details.split([',', '，']).map(str::trim_start);
            let kind = Kind::from_name(head.trim().trim_end_matches('?'))?;
            (
                Some(kind),
                words
                    .map(|word| (word.is_empty() || is_name(word)).then_some(word))
                    .reduce(Option::and)??,
            )
        }
        None => (None, typed.trim_start_matches(' ')),
    };
    let starts_kind = |kind: Kind| kind.abbreviation().starts_with(&word.to_ascii_uppercase());
    if typed.contains(['\n', '\r']) || kind.is_none() && !Kind::ALL.into_iter().any(starts_kind) {
        return None;
    }
    let after = &source[offset..];
    let rest = &after
        [..after.find(|letter: char| !letter.is_alphanumeric() && letter != '-').unwrap_or(after.len())];
    Some(OpenTag { kind, style, word: offset - word.len()..offset + rest.trim_end_matches('-').len() })
}
