//! One requirement, as the rules on wording see it.

use std::cell::OnceCell;
use std::ops::Range;

use super::Review;
use crate::analysis::Classified;
use crate::document::Span;
use crate::language::wording::{Sense, Shape, Token, has_quantity, tokens};

const QUOTES: [(&str, &str); 9] = [
    ("\"", "\""),
    ("“", "”"),
    ("„", "“"),
    ("«", "»"),
    ("»", "«"),
    ("「", "」"),
    ("‘", "’"),
    ("'", "'"),
    ("《", "》"),
];
/// Bytes after a requirement in which its measure may stand: in the next cell, or in a bullet below it.
const NEARBY: usize = 400;

pub struct Sentence<'a> {
    pub item: &'a Classified<'a>,
    pub tokens: Vec<Token<'a>>,
    review: &'a Review<'a>,
    index: usize,
    /// For each token, whether it is quoted, code or a term of the team. Few sentences need it.
    cited: OnceCell<Vec<bool>>,
}

impl<'a> Sentence<'a> {
    pub fn new(review: &'a Review<'a>, index: usize) -> Self {
        let item = &review.items[index];
        Self { item, tokens: tokens(item.text()), review, index, cited: OnceCell::new() }
    }

    /// It then says none of the words that stand outside its own requirement.
    pub fn with_stem_cited(self) -> Self {
        let mut cited = self.find_cited();
        for (cited, token) in cited.iter_mut().zip(&self.tokens) {
            *cited |= !self.item.requirement.span.contains(&self.locate(token.span.clone()).start);
        }
        Self { cited: cited.into(), ..self }
    }

    /// The tokens before the reason that a user story gives.
    pub fn demand(&self) -> &[Token<'a>] {
        let reason = self.tokens.iter().skip(1).position(|token| token.is(Sense::Benefit));
        &self.tokens[..reason.map_or(self.tokens.len(), |at| at + 1)]
    }

    /// Whether the author uses the token, rather than quoting it or naming something by it.
    pub fn says(&self, at: usize) -> bool {
        !self.cited.get_or_init(|| self.find_cited())[at]
    }

    pub fn ends_clause(&self, at: usize) -> bool {
        self.tokens.get(at + 1).is_none_or(|next| next.shape == Shape::Mark)
    }

    /// Whether a quantity follows it before the next requirement or heading. The rest of its paragraph counts too.
    pub fn has_quantity_nearby(&self) -> bool {
        let (source, end) = (self.review.source, self.item.requirement.span.end);
        let after = &source[end..source.floor_char_boundary(end + NEARBY)];
        // In ReqIF, markup follows, and its numbers measure nothing.
        let after = ["</", "=\""]
            .into_iter()
            .fold(after, |after, markup| after.split(markup).next().unwrap_or(after));
        let line_end = end + after.find(['\n', '\r']).unwrap_or(after.len());
        let later = self.review.items[self.index + 1..].iter().take(NEARBY);
        let next =
            later.filter(|other| other.id().is_none() || other.id() != self.item.id()).find_map(|other| {
                let start = other.requirement.id.as_ref().map_or(usize::MAX, |id| id.span.start);
                let start = other.requirement.span.start.min(if start > end { start } else { usize::MAX });
                (start > line_end || other.id().is_some()).then_some(start)
            });
        let after = next.and_then(|start| after.get(..start.checked_sub(end)?)).unwrap_or(after);
        let mut lines = after.split(['\n', '\r']).take_while(|line| !line.starts_with('#'));
        // What starts a line is the mark of a list or a quotation.
        lines.any(|line| has_quantity(&tokens(line.trim_start_matches([' ', '\t', '>', '+']))))
    }

    pub fn locate(&self, words: Range<usize>) -> Span {
        let (source, span) = (self.review.source, self.item.requirement.text.locate(words));
        // An entity is longer in the source than in the text.
        source.floor_char_boundary(span.start)..source.ceil_char_boundary(span.end)
    }

    fn find_cited(&self) -> Vec<bool> {
        let (quoted, code) = (quotations(self.item.text()), self.code_spans());
        let is_in = |ranges: &[Range<usize>], at: usize| {
            ranges
                .get(ranges.partition_point(|range| range.end <= at))
                .is_some_and(|range| range.contains(&at))
        };
        let is_cited = |token: &Token| {
            is_in(&quoted, token.span.start) || is_in(&code, self.locate(token.span.clone()).start)
        };
        let mut cited: Vec<bool> = self.tokens.iter().map(is_cited).collect();
        for term in
            self.review.settings.file.terms.iter().map(|term| tokens(term)).filter(|term| !term.is_empty())
        {
            for (at, words) in self.tokens.windows(term.len()).enumerate() {
                if words.iter().zip(&term).all(|(word, of_term)| word.hash == of_term.hash) {
                    cited[at..at + term.len()].fill(true);
                }
            }
        }
        cited
    }

    /// In the source. The text may start or end inside one.
    fn code_spans(&self) -> Vec<Span> {
        let (source, span) = (self.review.source, &self.item.requirement.span);
        let start = source[..span.start].trim_end_matches('`').len();
        let written = &source.as_bytes()[start..span.end];
        let is_tick = |at: usize| written.get(at) == Some(&b'`');
        let ticks: Vec<usize> = (0..written.len()).filter(|&at| is_tick(at) && !is_tick(at + 1)).collect();
        ticks.chunks(2).map(|pair| start + pair[0]..pair.get(1).map_or(span.end, |end| start + end)).collect()
    }
}

/// In order. An apostrophe, or the sign for inches, opens none.
fn quotations(text: &str) -> Vec<Range<usize>> {
    let (mut found, mut unclosed) = (Vec::<Range<usize>>::new(), [false; QUOTES.len()]);
    for (start, _) in text.char_indices() {
        let opened = QUOTES.iter().position(|(opening, _)| text[start..].starts_with(opening));
        let is_free = found.last().is_none_or(|last| last.end <= start)
            && !text[..start].ends_with(|letter: char| letter.is_ascii_alphanumeric());
        let Some(kind) = opened.filter(|&kind| is_free && !unclosed[kind]) else { continue };
        let (opening, closing) = QUOTES[kind];
        let inside = start + opening.len();
        match text[inside..].find(closing) {
            Some(length) => found.push(start..inside + length + closing.len()),
            None => unclosed[kind] = true,
        }
    }
    found
}
