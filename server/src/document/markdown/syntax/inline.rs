//! Takes the markup, the tags and the comments out of a block's content, and remembers where they were.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::disguise::{OPENING, SPAN, on_one_line, with_spans_as_links};
use crate::document::markdown::directive::Directive;
use crate::document::markdown::tag::{Vocabulary, WrittenTag, stands_apart};
use crate::document::{Piece, Span, Text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LineEnd {
    Soft,
    Hard,
    /// An HTML list item begins.
    Item,
}

#[derive(Clone, Copy, Debug)]
pub struct Break {
    /// Where the next line starts.
    pub at: usize,
    pub kind: LineEnd,
    /// The next line is not indented.
    pub flush: bool,
}

/// Positions are in `plain`; offsets are in the block.
#[derive(Default)]
pub struct Inline {
    /// With one space for each run of white space, and none at either end.
    pub plain: String,
    pub breaks: Vec<Break>,
    pub emphasis: Vec<Range<usize>>,
    pub code: Vec<Range<usize>>,
    /// How many bytes are the text of a link to elsewhere, and of a link within the page.
    pub linked: (usize, usize),
    pub tags: Vec<(usize, WrittenTag)>,
    /// Each with its position and its offset.
    pub directives: Vec<(usize, usize, Directive)>,
    pieces: Vec<Piece>,
    /// The offset past the markup that closes at a position.
    closers: Vec<(usize, usize)>,
    /// Where the white space that has not been written yet starts.
    gap: Option<usize>,
    line_end: Option<LineEnd>,
    flush: bool,
}

impl Inline {
    pub fn parse(block: &str, content: Span, vocabulary: &Vocabulary) -> Self {
        let mut inline = Self { plain: String::with_capacity(content.len()), ..Self::default() };
        let text = &block[content.clone()];
        if text.bytes().any(is_mark) {
            inline.read_markup(block, content, vocabulary);
        } else {
            inline.write(text, content.start, block);
        }
        inline
    }

    fn read_markup(&mut self, block: &str, content: Span, vocabulary: &Vocabulary) {
        let line = with_spans_as_links(on_one_line(&block[content.clone()]));
        let in_block =
            |offset: usize| (content.start + offset).saturating_sub(OPENING.len()).max(content.start);
        // The definitions are in other blocks, so `[text][label]` is taken to have one.
        let resolve =
            |link: BrokenLink| (link.link_type != LinkType::Shortcut).then(|| ("".into(), "".into()));
        let parser =
            Parser::new_with_broken_link_callback(&line, Options::ENABLE_STRIKETHROUGH, Some(resolve));
        let (mut hidden, mut tag_end, mut address_start) = (0_usize, 0, None);
        let mut opened = Vec::new();
        for (event, range) in parser.into_offset_iter() {
            let span = in_block(range.start)..in_block(range.end);
            match event {
                Event::Start(Tag::Image { .. } | Tag::Strikethrough) => hidden += 1,
                Event::End(TagEnd::Image | TagEnd::Strikethrough) => hidden -= 1,
                _ if hidden > 0 || span.end <= tag_end => {}
                Event::Text(text) if *text == line[range.clone()] => {
                    let tag = bracket_tag(block, span.start..content.end, vocabulary);
                    let start = span.start.max(tag_end);
                    if let Some(tag) = tag {
                        tag_end = tag.span.end;
                        self.tag(tag);
                    } else {
                        self.write(&line[range.end - (span.end - start)..range.end], start, block);
                    }
                }
                Event::Text(entity) => {
                    self.write(&entity, span.start, "");
                    if !entity.trim().is_empty() {
                        self.close(span.end);
                    }
                }
                Event::Code(_) => self.code(&line[range], span, block),
                Event::InlineHtml(html) if !self.plain.is_empty() && is_blank_to_fill(&html) => {
                    self.write(&line[range], span.start, block);
                }
                Event::InlineHtml(html) => self.html(&html, span.start, vocabulary),
                Event::Start(Tag::Link { dest_url, .. }) => {
                    address_start = dest_url.chars().next();
                    opened.push(self.next_position());
                }
                Event::Start(Tag::Emphasis | Tag::Strong) => opened.push(self.next_position()),
                Event::End(end @ (TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link)) => {
                    let words = opened.pop().unwrap_or(0)..self.plain.len();
                    if !words.is_empty() {
                        self.close(span.end);
                    }
                    match (end, address_start) {
                        (TagEnd::Link, Some(SPAN)) => {}
                        (TagEnd::Link, Some('#')) => self.linked.1 += words.len(),
                        (TagEnd::Link, _) => self.linked.0 += words.len(),
                        _ => self.emphasis.push(words),
                    }
                }
                _ => {}
            }
        }
    }

    fn code(&mut self, written: &str, span: Span, block: &str) {
        let start = self.next_position();
        let code = written.trim_matches('`');
        self.write(code, span.start + (written.len() - code.len()) / 2, block);
        // A requirement that ended at a line end within the code would get its tag there.
        self.breaks.truncate(self.breaks.partition_point(|line| line.at <= start));
        self.code.push(start..self.plain.len());
        if start < self.plain.len() {
            self.close(span.end);
        }
    }

    fn html(&mut self, html: &str, offset: usize, vocabulary: &Vocabulary) {
        if let Some(tag) = WrittenTag::parse(html, &vocabulary.categories) {
            self.tags.push((self.plain.len(), tag.moved(offset)));
        } else if let Some(directive) = Directive::parse(html) {
            self.directives.push((self.plain.len(), offset, directive));
        } else {
            let name = html.trim_start_matches(['<', '/']).split([' ', '/', '>']).next().unwrap_or_default();
            if ["br", "p", "li", "div"].iter().any(|breaking| name.eq_ignore_ascii_case(breaking)) {
                self.gap.get_or_insert(offset);
                self.line_end =
                    self.line_end.max(Some(if name == "li" { LineEnd::Item } else { LineEnd::Hard }));
            }
        }
    }

    fn tag(&mut self, tag: WrittenTag) {
        // In `words [FR].` the space is the tag's.
        if self.line_end.is_none() {
            self.gap = None;
        }
        self.tags.push((self.plain.len(), tag));
    }

    fn close(&mut self, offset: usize) {
        self.closers.push((self.plain.len(), offset));
    }

    fn next_position(&self) -> usize {
        self.plain.len() + usize::from(self.gap.is_some() && !self.plain.is_empty())
    }

    /// Appends text that stands at `offset`. Its line ends are looked up in `block`.
    fn write(&mut self, text: &str, offset: usize, block: &str) {
        let mut written = 0;
        for (at, space) in text.match_indices(|letter: char| letter.is_whitespace() || letter == '\u{200b}') {
            self.write_word(&text[written..at], offset + written);
            written = at + space.len();
            self.gap.get_or_insert(offset + at);
            if let Some(b'\n' | b'\r') = block.as_bytes().get(offset + at) {
                let above = &block.as_bytes()[..offset + at];
                self.flush = !matches!(block.as_bytes().get(offset + at + 1), Some(b' ' | b'\t'));
                let hard = above.ends_with(b"  ") || above.ends_with(b"\\");
                self.line_end = self.line_end.max(Some(if hard { LineEnd::Hard } else { LineEnd::Soft }));
            }
        }
        self.write_word(&text[written..], offset + written);
    }

    fn write_word(&mut self, word: &str, offset: usize) {
        if word.is_empty() {
            return;
        }
        let (gap, line_end) = (self.gap.take(), self.line_end.take());
        if let Some(gap) = gap.filter(|_| !self.plain.is_empty()) {
            self.append(" ", gap);
            self.breaks.extend(line_end.map(|kind| Break {
                at: self.plain.len(),
                kind,
                flush: std::mem::take(&mut self.flush),
            }));
        }
        self.append(word, offset);
    }

    fn append(&mut self, text: &str, offset: usize) {
        let piece = Piece { plain: self.plain.len() as u32, source: offset as u32 };
        if self.pieces.last().is_none_or(|last| last.source + (piece.plain - last.plain) != piece.source) {
            self.pieces.push(piece);
        }
        self.plain.push_str(text);
    }

    /// The line that starts at a position, unless it is the first.
    pub fn line_at(&self, position: usize) -> Option<&Break> {
        self.breaks.binary_search_by_key(&position, |line| line.at).ok().map(|index| &self.breaks[index])
    }

    fn piece_at(&self, position: usize) -> usize {
        self.pieces.partition_point(|piece| piece.plain as usize <= position).saturating_sub(1)
    }

    pub fn offset(&self, position: usize) -> usize {
        let piece = self.pieces.get(self.piece_at(position));
        piece.map_or(0, |piece| piece.source as usize + position - piece.plain as usize)
    }

    pub fn span(&self, words: Range<usize>) -> Span {
        let start = self.offset(words.start);
        start..if words.is_empty() { start } else { self.offset(words.end - 1) + 1 }
    }

    /// The offset after the word that ends at `position`, and after the markup that closes with it.
    pub fn anchor(&self, position: usize) -> usize {
        let closed = self.closers.partition_point(|(at, _)| *at <= position);
        match self.closers[..closed].last() {
            Some(&(at, offset)) if at == position => offset,
            _ => self.span(0..position).end,
        }
    }

    pub fn text(&self, words: Range<usize>) -> Text {
        let first = Piece { plain: 0, source: self.offset(words.start) as u32 };
        let later = self.piece_at(words.start) + 1..self.piece_at(words.end.saturating_sub(1)) + 1;
        let later = self.pieces.get(later).unwrap_or_default();
        let shifted = later.iter().map(|piece| Piece { plain: piece.plain - words.start as u32, ..*piece });
        Text {
            plain: self.plain[words.clone()].into(),
            pieces: std::iter::once(first).chain(shifted).collect(),
            origin: 0,
        }
    }
}

/// Whether a comment after this text would become the end of HTML that the text leaves open.
pub fn swallows_a_comment(text: &str) -> bool {
    const COMMENT: &str = "<!-- x -->";
    text.contains("<!")
        && Parser::new(&format!("{} {COMMENT}", on_one_line(text)))
            .filter(|event| !matches!(event, Event::End(_)))
            .last()
            .is_some_and(|last| last != Event::InlineHtml(COMMENT.into()))
}

/// Whether a byte may start inline markup.
pub fn is_mark(byte: u8) -> bool {
    matches!(byte, b'*' | b'_' | b'`' | b'[' | b'<' | b'>' | b'&' | b'\\' | b'~')
}

fn bracket_tag(block: &str, rest: Span, vocabulary: &Vocabulary) -> Option<WrittenTag> {
    let before = &block[..rest.start];
    let text = Some(&block[rest.clone()]).filter(|text| text.starts_with('[') && !before.ends_with('\\'))?;
    let tag = WrittenTag::parse(text, &vocabulary.categories)?;
    let (written, after) = text.split_at(tag.span.end);
    (stands_apart(before, written, after) && !vocabulary.is_link(written)).then(|| tag.moved(rest.start))
}

/// `<TBD>` and `<user name>` are HTML to CommonMark, but words to their author.
fn is_blank_to_fill(html: &str) -> bool {
    const ELEMENTS: &str = "a abbr b big blockquote br center cite code dd del details dfn div dl dt em font h1 h2 h3 h4 \
        h5 h6 hr i img ins kbd li mark nobr ol p pre q s samp small span strike strong sub summary sup table tbody td \
        tfoot th thead tr tt u ul var wbr";
    let name = html[1..].split([' ', '>']).next().unwrap_or_default();
    !html.contains(['/', '=', '!', '?'])
        && !ELEMENTS.split(' ').any(|element| element.eq_ignore_ascii_case(name))
}
