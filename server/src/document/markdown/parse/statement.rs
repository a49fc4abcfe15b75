//! A stretch of text that may be a requirement, and how prose divides into such stretches.

use std::ops::Range;

use crate::document::markdown::directive::{Directive, either};
use crate::document::markdown::syntax::{Break, Inline, LineEnd};
use crate::document::markdown::tag::WrittenTag;
use crate::document::{Silence, Span, Text};
use crate::language::{Cue, Cues, is_abbreviation, is_ideograph};

const SHORTEST_WRAPPED_LINE: usize = 50;

const CLOSERS: [char; 8] = ['"', '\'', ')', '”', '’', '»', '）', '」'];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Stop,
    Question,
    Colon,
    Open,
}

pub struct Statement {
    pub text: Text,
    pub span: Span,
    pub anchor: usize,
    pub cues: Cues,
    pub ending: Ending,
    /// It is the first on its line.
    pub opens_line: bool,
    pub tag: Option<Box<WrittenTag>>,
    pub silence: Silence,
}

impl Statement {
    /// `words` are its text. The tags and comments that stand within `territory` are its own.
    pub fn new(inline: &Inline, words: Range<usize>, territory: Range<usize>) -> Self {
        let plain = &inline.plain[words.clone()];
        let ending = match plain.trim_end_matches(CLOSERS).chars().next_back() {
            Some('.' | '。' | '!' | '！' | ';' | '；') => Ending::Stop,
            Some('?' | '？') => Ending::Question,
            Some(':' | '：') => Ending::Colon,
            _ => Ending::Open,
        };
        let tags = &inline.tags[inline.tags.partition_point(|(at, _)| *at < territory.start)..];
        Self {
            text: inline.text(words.clone()),
            span: inline.span(words.clone()),
            anchor: inline.anchor(words.end),
            cues: Cues::of(plain),
            ending,
            opens_line: inline.line_at(territory.start).is_some()
                || territory.start == 0
                || inline.line_at(words.start).is_some(),
            tag: tags.first().filter(|(at, _)| *at < territory.end).map(|(_, tag)| Box::new(tag.clone())),
            silence: silence_on_lines(inline, territory.start..words.end),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.cues.words == 0
    }

    /// It says something: it is no placeholder, no question, and no mere list of ids.
    pub fn asserts(&self) -> bool {
        let is_blank_to_fill = matches!(
            self.text.plain.trim_end_matches('.').as_bytes(),
            [b'[', .., b']'] | [b'(', .., b')'] | [b'<', .., b'>'] | [b'{', .., b'}']
        ) && !self.cues.has(Cue::Shall);
        let is_id = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_uppercase())
                && word.trim_end_matches([',', ';', '.']).ends_with(|last: char| last.is_ascii_digit())
                && word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_lowercase())
        };
        !self.is_empty()
            && !self.text.plain.split(' ').all(is_id)
            && !self.cues.is_placeholder()
            && !is_blank_to_fill
            && self.ending != Ending::Question
    }

    pub fn demands(&self) -> bool {
        self.cues.obliges() || self.cues.is_story()
    }

    /// Whether it is the `As a …` of a story that the next goes on with.
    pub fn runs_into(&self, next: &Self) -> bool {
        self.cues.opens_with(Cue::StoryRole)
            && !self.cues.has(Cue::StoryWish)
            && next.cues.opens_with(Cue::StoryWish)
    }
}

fn silence_on_lines(inline: &Inline, words: Range<usize>) -> Silence {
    const MOST_COMMENTS: usize = 16;
    let line_of = |position: usize| inline.breaks.partition_point(|line| line.at <= position);
    let (first, last) = (line_of(words.start), line_of(words.end));
    let from = inline.directives.partition_point(|(at, ..)| line_of(*at) < first);
    let on_lines =
        inline.directives[from..].iter().take(MOST_COMMENTS).take_while(|(at, ..)| line_of(*at) <= last);
    on_lines.fold(Silence::Nothing, |all, (.., directive)| match directive {
        Directive::Ignore(rules) => either(&all, rules),
        Directive::Switch { .. } => all,
    })
}

/// Where each sentence but the first starts.
pub fn sentence_starts(inline: &Inline, words: Range<usize>) -> Vec<usize> {
    let text = &inline.plain[words.clone()];
    let in_code = |position: usize| {
        let code = inline.code.get(inline.code.partition_point(|code| code.end <= position));
        code.is_some_and(|code| code.start <= position)
    };
    let mut starts: Vec<usize> = Vec::new();
    for (at, mark) in text.match_indices(['.', '!', '?', '。', '！', '？']) {
        let after = text[at + mark.len()..].trim_start_matches(CLOSERS);
        let next = after.trim_start();
        let start = words.end - next.len();
        let ends = !mark.is_ascii()
            || next.len() < after.len()
                && (!next.starts_with(char::is_lowercase) || in_code(start))
                && !(mark == "." && is_short_form(&text[..at], next));
        if ends
            && !next.is_empty()
            && !next.starts_with(['.', '。', '！', '？'])
            && !in_code(words.start + at)
        {
            starts.push(start);
        }
    }
    let breaks = &inline.breaks[inline.breaks.partition_point(|line| line.at <= words.start)..];
    let breaks = &breaks[..breaks.partition_point(|line| line.at < words.end)];
    // Wrapping does not put a capital at the start of every line.
    let is_list =
        breaks.len() > 1 && breaks.iter().all(|line| inline.plain[line.at..].starts_with(char::is_uppercase));
    for (index, line) in breaks.iter().enumerate() {
        let above = index.checked_sub(1).map_or(words.start, |above| breaks[above].at);
        let end = breaks.get(index + 1).map_or(words.end, |below| below.at);
        if starts_anew(&inline.plain[above..line.at], *line, &inline.plain[line.at..end], is_list) {
            starts.push(line.at);
        }
    }
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// An abbreviation, an initial, or a German ordinal.
fn is_short_form(before: &str, next: &str) -> bool {
    let stem = before.trim_end_matches(char::is_alphanumeric);
    let word = &before[stem.len()..];
    let is_ordinal = word.len() <= 2
        && word.parse::<u8>().is_ok()
        && [" am ", " zum ", " im "].iter().any(|lead| stem.ends_with(lead));
    // `2 s.` ends a sentence; `e.g.` and `z. B.` do not.
    let is_initial = word.chars().count() == 1
        && word.starts_with(char::is_alphabetic)
        && (stem.trim_end().ends_with('.') || next.chars().nth(1) == Some('.'));
    is_ordinal
        || is_initial
        || is_abbreviation(word) && !Cues::of(&next[..next.floor_char_boundary(40)]).obliges()
}

/// Whether a line is a sentence of its own, though the one above has no full stop.
fn starts_anew(above: &str, line: Break, text: &str, is_list: bool) -> bool {
    let above = above.trim_end();
    if !text.starts_with(|first: char| first.is_uppercase() || is_ideograph(first))
        || above.ends_with([',', ':', '.', '，', '：', '、'])
    {
        return false;
    }
    // Wrapping leaves no line so short, and a list without bullets has none that ends in "to" or "the".
    let is_terse = !is_wrapped(above) && above.rsplit(' ').next().is_some_and(|last| last.len() > 3);
    let (above, own) = (Cues::of(above), Cues::of(text));
    let continues = [Cue::Conjunction, Cue::StoryWish, Cue::StoryBenefit, Cue::Shall, Cue::Obligation];
    let is_complete = (line.kind != LineEnd::Soft || (is_terse || is_list) && !above.obliges())
        && !above.opens_with(Cue::When);
    !continues.into_iter().any(|cue| own.opens_with(cue))
        && (is_complete || above.obliges() && own.obliges() || above.is_story() && own.is_story())
}

/// A long line that stops in mid-sentence.
pub fn is_wrapped(line: &str) -> bool {
    line.len() >= SHORTEST_WRAPPED_LINE && !line.ends_with(['.', ';', '!', '?', '。', '；'])
}
