//! What stands before a requirement's text: a number, an id, a label.

use std::ops::Range;

use super::id::{self, Found, SEPARATORS};
use crate::document::markdown::syntax::Inline;
use crate::language::{Cue, Cues, Term, Title, is_ideograph};

const LONGEST_LABEL: usize = 100;
const MOST_LABEL_WORDS: u32 = 6;
const MOST_BOLD_LABEL_WORDS: u32 = 10;

/// Ranges are in the plain text.
#[derive(Default)]
pub struct Lead {
    pub number: Option<Range<usize>>,
    pub id: Option<Found>,
    pub label: Option<(Range<usize>, Title)>,
    /// Where the text starts.
    pub end: usize,
}

impl Lead {
    pub fn of(inline: &Inline, line: Range<usize>, in_heading: bool) -> Self {
        let rest = |from: usize| &inline.plain[from..line.end];
        let skip = |from: usize, unwanted: &dyn Fn(char) -> bool| {
            line.end - rest(from).trim_start_matches(unwanted).len()
        };
        let after_separator =
            |from: usize| skip(from, &|letter| letter == ' ' || SEPARATORS.contains(&letter));
        let mut lead = Self { end: skip(line.start, &is_ornament), ..Self::default() };
        if let Some((number, words)) = id::leading_number(rest(lead.end), in_heading) {
            lead.number = Some(lead.end + number.start..lead.end + number.end);
            lead.end = skip(after_separator(lead.end + words), &is_ornament);
        }
        if let Some(found) = id::leading_id(rest(lead.end), emphasis_end(inline, lead.end) - lead.end) {
            let name = lead.end + found.name.start..lead.end + found.name.end;
            let id_end = lead.end + found.end;
            lead.end = after_separator(id_end);
            lead.id = Some(Found { name, end: id_end, ..found });
        }
        if let Some((label, text)) = label(inline, lead.end..line.end, lead.id.is_some()) {
            let title = Title::of(&inline.plain[label.clone()]);
            lead.label = Some((label, title));
            lead.end = text;
            // `Requirement: FR-1 …` and `ID: FR-1`
            if lead.id.is_none() && title.is(Term::Id) && !rest(text).contains(' ') {
                lead.id = Some(Found { name: text..line.end, end: line.end, set_off: true });
                lead.end = line.end;
            }
        }
        lead
    }
}

/// An emoji or a symbol before the words.
fn is_ornament(letter: char) -> bool {
    matches!(letter, ' ' | '\u{200d}' | '\u{20e3}' | '\u{2139}' | '\u{2190}'..='\u{21ff}' | '\u{2300}'..='\u{2bff}' | '\u{fe0f}' | '\u{1f000}'..)
}

/// Where the emphasis around a position ends, or the position itself.
pub fn emphasis_end(inline: &Inline, position: usize) -> usize {
    let open = &inline.emphasis[inline.emphasis.partition_point(|words| words.end <= position)..];
    // They are in the order in which they close, and one that is nested comes before the one around it.
    open.iter()
        .take(3)
        .filter(|words| words.start <= position)
        .map(|words| words.end)
        .max()
        .unwrap_or(position)
}

/// A label, and where the text after it starts.
fn label(inline: &Inline, line: Range<usize>, after_id: bool) -> Option<(Range<usize>, usize)> {
    let text = &inline.plain[line.clone()];
    let window = &text[..text.floor_char_boundary(LONGEST_LABEL)];
    let bold = (emphasis_end(inline, line.start) - line.start).min(text.len());
    let colon = window.match_indices([':', '：']).map(|(at, _)| at).find(|&at| {
        at + 1 == bold
            || text[at..].starts_with('：')
            || text[at + 1..].starts_with(|next| next == ' ' || is_ideograph(next))
    });
    let after_bold = text[bold..].trim_start();
    let starts_anew = after_bold.starts_with(char::is_uppercase) && (after_id || text[..bold].ends_with('.'));
    let enclosed =
        window.strip_prefix(['(', '[']).and_then(|inner| inner.find([')', ']'])).map(|length| length + 2);
    let dash = || [" - ", " – ", " — "].into_iter().filter_map(|dash| window.find(dash)).min();
    let names_class =
        |end: &usize| Title::of(text[..*end].trim_matches(['(', ')', '[', ']'])).class().is_some();
    let end = match colon {
        _ if bold > 0 && (starts_anew || after_bold.starts_with(['-', '–', '—'])) => bold,
        Some(colon) => colon,
        None => enclosed.filter(|end| after_id || names_class(end)).or_else(|| dash().filter(names_class))?,
    };
    let words = text[end..].trim_start_matches([' ', ':', '：']);
    let words = words
        .strip_prefix(['-', '–', '—'])
        .filter(|rest| colon != Some(end) || rest.starts_with(' '))
        .unwrap_or(words)
        .trim_start();
    let opened = text[..end].trim_start_matches(['(', '[']);
    let name = opened.trim_end_matches([' ', ':', '：']);
    let name = if opened.len() < end { name.trim_end_matches([')', ']']) } else { name };
    let cues = Cues::of(name);
    let most_words = if bold >= name.len() { MOST_BOLD_LABEL_WORDS } else { MOST_LABEL_WORDS };
    let is_clause = cues.obliges() && cues.words > 1
        || cues.has(Cue::StoryWish)
        || cues.words <= 3 && (cues.opens_with(Cue::StoryRole) || cues.opens_with(Cue::StoryBenefit))
        || bold == 0 && enclosed.is_none() && !is_plain_label(name, cues, words);
    let start = line.start + end - opened.len();
    ((1..=most_words).contains(&cues.words) && !is_clause && !words.is_empty())
        .then_some((start..start + name.len(), line.end - words.len()))
}

/// Tells `Login page: …` from `Search by any field: name, date`, which is one sentence.
fn is_plain_label(name: &str, cues: Cues, text: &str) -> bool {
    let is_capitalised = |word: &str| word.len() < 4 || !word.starts_with(char::is_lowercase);
    let is_name = || cues.words <= 2 || name.split(' ').all(is_capitalised) || Title::of(name).is_known();
    !name.contains(['，', '。', '"']) && !cues.enables() && (is_name() || Cues::of(text).obliges())
}
