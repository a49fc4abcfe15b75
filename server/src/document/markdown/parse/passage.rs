//! Divides a block into passages: the parts that its author meant as one line each.

use std::ops::Range;
use std::sync::Arc;

use reqlens_runtime::{Class, Kind};

use super::Grammar;
use super::id::{self, WrittenId};
use super::lead::{self, Lead};
use super::statement::{Ending, Statement, is_wrapped, sentence_starts};
use crate::document::markdown::syntax::{Inline, LineEnd};
use crate::language::{Cue, Cues, IdPrefix, Term, Title};

const MOST_TITLE_WORDS: u32 = 10;

/// A heading or a label, with the class that it gives.
#[derive(Clone, Default)]
pub struct Name {
    pub title: Title,
    pub class: Option<Arc<Class>>,
    /// What it adds to a requirement that something else declares non-functional.
    pub topic: Option<Arc<Class>>,
}

impl Name {
    fn new(title: Title) -> Self {
        let categories = title.categories();
        let topic = (!categories.is_empty()).then_some(Class {
            kind: Kind::NonFunctional,
            categories,
            subtype: None,
        });
        Self { title, class: title.class().map(Arc::new), topic: topic.map(Arc::new) }
    }
}

pub struct Passage {
    /// Its outline number, such as `3.2`.
    pub number: Option<Box<str>>,
    pub id: Option<WrittenId>,
    pub label: Option<Name>,
    pub body: Statement,
    /// The sentences of the body, where it has several that may be requirements by themselves.
    pub sentences: Vec<Statement>,
    /// What the body says if it is taken as a title. A long body says nothing.
    pub name: Name,
    /// All its text, where it may serve as a heading.
    pub caption: Option<Arc<str>>,
    pub bold: bool,
    /// It starts a later line of its block, without indentation.
    pub flush: bool,
    /// It only points elsewhere, as a line of a contents list does, or is nothing but code.
    pub is_reference: bool,
}

impl Passage {
    fn new(inline: &Inline, line: Range<usize>, grammar: Grammar) -> Self {
        let plain = &inline.plain;
        let is_heading = grammar == Grammar::Heading;
        let lead = Lead::of(inline, line.clone(), is_heading);
        let territory = line.start..line.end + 1;
        let mut body = Statement::new(inline, lead.end..line.end, territory.clone());
        let mut words = lead.end..line.end;
        if let Some((label, title)) = &lead.label
            && body.cues.words < 3
            && body.asserts()
            && title.class().is_none()
            && !title.is(Term::Description)
            && !title.is(Term::Type)
        {
            // `Memory: < 90 MB` means nothing without its label.
            words.start = label.start;
            body = Statement::new(inline, words.clone(), territory);
        }

        let written = |name: Range<usize>| WrittenId::new(&plain[name.clone()], inline.span(name));
        let id = match (lead.id, &lead.number) {
            (Some(found), _) => {
                Some(written(found.name)).map(|id| WrittenId { unique: id.unique && found.set_off, ..id })
            }
            (None, _) if is_heading => trailing_id(plain, words.clone()).map(written),
            (None, number) => {
                number.clone().filter(|number| plain[number.clone()].contains('.')).map(written)
            }
        };
        let is_short =
            is_heading || body.cues.words <= MOST_TITLE_WORDS && (!body.demands() || body.cues.words <= 3);
        let title = match &lead.label {
            Some((label, _)) if is_heading => Title::of(&plain[label.start..line.end]),
            _ if is_short => Title::of(&plain[words.clone()]),
            _ => Title::default(),
        };
        let may_head = is_heading || is_short && grammar != Grammar::Row && grammar != Grammar::HtmlRow;
        let divides = grammar == Grammar::Paragraph || grammar == Grammar::Item && body.cues.key_words > 1;
        let is_code = !words.is_empty() && inline.code.first() == Some(&words);
        let (elsewhere, in_page) = inline.linked;
        let fills = |linked: usize| linked > 0 && linked * 10 >= (plain.len() - (lead.end - line.start)) * 7;
        // A template explains its terms so: `[Functional requirements](…): what the system does`.
        let links_kind =
            |(label, title): &(Range<usize>, Title)| title.names_a_kind() && elsewhere == label.len();
        let explains_kind = id.is_none() && lead.label.as_ref().is_some_and(links_kind);
        Self {
            number: lead.number.map(|number| plain[number].into()),
            id,
            label: lead.label.map(|(_, title)| Name::new(title)),
            sentences: if divides { sentences(inline, words, line.start) } else { Vec::new() },
            name: Name::new(title),
            caption: may_head.then(|| plain[line.clone()].into()),
            bold: is_bold(inline, line.clone()),
            flush: inline.line_at(line.start).is_some_and(|line| line.flush),
            is_reference: fills(in_page)
                || explains_kind
                || grammar == Grammar::Paragraph && is_code
                || fills(elsewhere) && !body.demands(),
            body,
        }
    }

    /// The label, or the whole of a line that only announces what follows.
    pub fn announces(&self) -> Option<&Name> {
        self.label.as_ref().or((self.bold || self.body.ending == Ending::Colon).then_some(&self.name))
    }

    pub fn announces_only(&self, term: Term) -> bool {
        self.announces().is_some_and(|name| name.title.is(term))
    }

    /// Whether a later passage carries on the series of its id: `FR-3` after `FR-2`, but not `FR-2.1`.
    pub fn is_peer_of(&self, later: &Self) -> bool {
        let (Some(own), Some(other)) = (&self.id, &later.id) else { return false };
        own.prefix == other.prefix
            && matches!(own.prefix, IdPrefix::Of(_))
            && own.first_number() < other.first_number()
    }

    pub fn has_requirement_id(&self) -> bool {
        self.id.as_ref().is_some_and(|id| id.prefix.marks_requirement())
    }
}

pub(super) fn read(inline: &Inline, grammar: Grammar, passages: &mut Vec<Passage>) {
    let mut start = 0;
    if matches!(grammar, Grammar::Paragraph | Grammar::Item) {
        if inline.plain.is_empty() {
            return;
        }
        let mut above = 0;
        for (index, line) in inline.breaks.iter().enumerate() {
            let end = inline.breaks.get(index + 1).map_or(inline.plain.len(), |next| next.at - 1);
            if line.kind == LineEnd::Item
                || above == start && is_title(inline, start..line.at - 1, line.at..end)
                || opens_passage(
                    inline,
                    line.at..end,
                    line.kind == LineEnd::Soft && is_wrapped(&inline.plain[above..line.at - 1]),
                )
            {
                passages.push(Passage::new(inline, start..line.at - 1, grammar));
                start = line.at;
            }
            above = line.at;
        }
    }
    passages.push(Passage::new(inline, start..inline.plain.len(), grammar));
}

fn is_bold(inline: &Inline, line: Range<usize>) -> bool {
    let text = &inline.plain[line.clone()];
    let start = line.end - text.trim_start_matches(|letter: char| !letter.is_alphabetic()).len();
    let end = lead::emphasis_end(inline, start).min(line.end);
    end > start && inline.plain[end..line.end].trim_matches([':', '：', ' ']).is_empty()
}

/// Whether a line is complete without the next: a bold or a short title, or an id alone.
fn is_title(inline: &Inline, line: Range<usize>, next: Range<usize>) -> bool {
    let lead = Lead::of(inline, line.clone(), false);
    let text = &inline.plain[lead.end..line.end];
    let cues = Cues::of(text);
    if !is_bare_title(cues) {
        return false;
    }
    let below = &inline.plain[next];
    let is_short = cues.words <= 5 && text.ends_with(char::is_alphanumeric) && !cues.has(Cue::Ability);
    let heads = is_short
        && (lead.number.is_some()
            || Title::of(text).names_a_kind()
            || lead.label.is_none()
                && Cues::of(below).words > if lead.id.is_some() && below.ends_with(':') { 2 } else { 4 });
    let announces_kind = || text.ends_with([':', '：']) && Title::of(text).names_a_kind();
    is_bold(inline, line)
        || text.is_empty()
        || announces_kind()
        || heads && !below.starts_with(char::is_lowercase)
}

fn is_bare_title(cues: Cues) -> bool {
    let clauses = [Cue::StoryRole, Cue::StoryWish, Cue::StoryBenefit, Cue::When, Cue::Conjunction];
    cues.words <= MOST_TITLE_WORDS && !cues.obliges() && !clauses.into_iter().any(|cue| cues.opens_with(cue))
}

/// Wrapping may put `FR-2.` or `Note: …` at the start of a line, so after a wrapped line it takes more to start anew.
fn opens_passage(inline: &Inline, line: Range<usize>, after_wrap: bool) -> bool {
    let lead = Lead::of(inline, line.clone(), false);
    let text = &inline.plain[line.clone()];
    let is_clear = !after_wrap || lead::emphasis_end(inline, line.start) > line.start;
    let is_field = |title: Title| {
        [Term::Field, Term::Description, Term::Criteria].into_iter().any(|term| title.is(term))
    };
    let is_labelled = match &lead.label {
        Some((_, title)) => is_clear || is_field(*title) || title.class().is_some(),
        None => {
            text.ends_with([':', '：'])
                && Cues::of(text).words <= 3
                && (is_clear || is_field(Title::of(text)))
        }
    };
    let starts_sentence = !inline.plain[lead.end..line.end].starts_with(char::is_lowercase);
    let has_id = lead.id.as_ref().is_some_and(|id| {
        let ends_sentence = inline.plain[id.end..line.end].starts_with('.');
        let is_introduced = inline.plain[id.end..lead.end].contains([':', '：', '–', '—', '-']);
        id.set_off
            && (lead.end < line.end || text.contains('~'))
            && (is_clear || is_introduced || starts_sentence && !ends_sentence)
    });
    has_id
        || lead.number.is_some() && (is_clear || starts_sentence)
        || is_labelled && !text.starts_with(char::is_lowercase)
        || is_bold(inline, line)
            && text.starts_with(char::is_uppercase)
            && (!after_wrap && is_bare_title(Cues::of(text)) || Title::of(text).class().is_some())
}

/// The id in `Night tariff (FR-3)`.
fn trailing_id(plain: &str, words: Range<usize>) -> Option<Range<usize>> {
    let start = words.start + plain[words.clone()].rfind(['(', '['])?;
    let found = id::leading_id(&plain[start..words.end], 0).filter(|found| start + found.end == words.end)?;
    Some(start + found.name.start..start + found.name.end)
}

fn sentences(inline: &Inline, words: Range<usize>, line_start: usize) -> Vec<Statement> {
    let starts = sentence_starts(inline, words.clone());
    if starts.is_empty() {
        return Vec::new();
    }
    let (mut start, mut territory) = (words.start, line_start);
    let sentence = |next: usize| {
        let end = start + inline.plain[start..next].trim_end().len();
        let statement = Statement::new(inline, start..end, territory..end + 1);
        (start, territory) = (next, end + 1);
        statement
    };
    starts.into_iter().chain([words.end]).map(sentence).collect()
}
