//! Walks the hierarchy: headings, tables and the stems of lists bear on the objects below them.

use std::ops::Range;
use std::sync::Arc;

use reqlens_runtime::{Class, Kind};

use super::contents::{Contents, Node};
use super::entry::{Entry, Heading, LONGEST_STEM, strongest};
use super::names::{Nature, Skip};
use super::passage::{Passage, joined};
use super::remark::Tally;
use super::xml::{Parsed, admit_up_to};
use crate::document::{Declared, Id, Requirement, Silence, Source, Span, Tag, Text, UnknownTag};

/// A heading with a colon opens a list only if it is a sentence.
const FEWEST_WORDS_OF_A_STEM: usize = 5;
/// In bytes. A stem counts for each of its items, so the text can outgrow the XML.
pub const MOST_TEXT: usize = 512 << 20;
/// In bytes, as in Markdown. The tokenizer and the rules hold all the words of one text at once.
const LONGEST_TEXT: usize = 32 << 20;

#[derive(Clone, Default)]
struct Section<'a> {
    name: Option<&'a Arc<str>>,
    class: Option<Arc<Class>>,
}

/// What an object hands down to its children.
#[derive(Default)]
struct Level<'a> {
    /// In the outline.
    position: usize,
    section: Section<'a>,
    /// A heading without children heads the siblings that follow it. With its position.
    last_heading: Option<(usize, Section<'a>)>,
    skip: Option<Skip>,
    stem: Option<Stem<'a>>,
}

struct Stem<'a> {
    own: &'a Passage,
    id: Option<&'a Id>,
    /// With the stems above it.
    text: Text,
    nature: Nature,
}

/// What a stretch of the outline holds.
pub struct Walked {
    pub requirements: Vec<Requirement>,
    pub tally: Tally,
    /// The positions, in order, of the nodes that bear on what follows it: ancestors, and their latest headings.
    pub context: Vec<usize>,
}

pub fn requirements(contents: &Contents) -> Parsed<(Vec<Requirement>, Tally)> {
    let Walked { requirements, tally, .. } = walk(contents, &[], 0..contents.outline.len())?;
    Ok((requirements, tally))
}

/// `context` is what the walk up to `stretch` gave.
pub fn walk(contents: &Contents, context: &[usize], stretch: Range<usize>) -> Parsed<Walked> {
    let mut requirements = Vec::with_capacity(stretch.len().min(contents.entries.len()));
    let mut tally = Tally::default();
    let mut levels: Vec<Level> = Vec::new();
    for position in context.iter().copied().chain(stretch.clone()) {
        let node = &contents.outline[position];
        levels.truncate(node.depth);
        let mut top = Level::default();
        let parent = levels.last_mut().unwrap_or(&mut top);
        let section = parent.last_heading.as_ref().map_or(&parent.section, |(_, section)| section).clone();
        let Some(index) = node.entry else {
            let skip = parent.skip;
            levels.push(Level { position, section, skip, ..Level::default() });
            continue;
        };
        let entry = &contents.entries[index];
        let stem = parent.stem.as_ref().filter(|stem| stem.is_finished_by(entry));
        let nature = nature_at(node, entry, parent.skip, stem);
        if !node.is_repeat && stretch.contains(&position) {
            tally.count(entry, nature);
            if let (Some(text), false) = (&entry.text, matches!(nature, Nature::Not(_))) {
                let found = requirement(entry, text, nature, stem, &section, contents);
                let (length, start) = (found.text.plain.len(), found.span.start);
                tally.text += length;
                tally.open += usize::from(!found.certain);
                admit_up_to(LONGEST_TEXT, length, "bytes of text in one requirement", start)?;
                admit_up_to(MOST_TEXT, tally.text, "bytes of text in all requirements", start)?;
                requirements.push(found);
            }
        }
        let heading = entry.heading.as_deref().filter(|_| !opens_list(entry) && !node.in_table);
        let is_heading = heading.is_some() && nature == Nature::Not(Skip::Heading);
        let section = heading.map_or(section, |heading| parent.section.below(heading));
        let has_children = contents.outline.get(position + 1).is_some_and(|next| next.depth > node.depth);
        let stem = has_children.then(|| Stem::of(entry, nature, stem)).flatten();
        if is_heading {
            parent.last_heading = (!has_children).then(|| (position, section.clone()));
        }
        if has_children {
            let skip = match nature {
                Nature::Not(skip @ (Skip::Table | Skip::Figure)) => Some(skip),
                _ => None,
            };
            levels.push(Level { position, section, last_heading: None, skip, stem });
        }
    }
    levels.truncate(contents.outline.get(stretch.end).map_or(0, |next| next.depth));
    let bearing = levels
        .iter()
        .flat_map(|level| [Some(level.position), level.last_heading.as_ref().map(|last| last.0)]);
    Ok(Walked { requirements, tally, context: bearing.flatten().collect() })
}

fn nature_at(node: &Node, entry: &Entry, inherited: Option<Skip>, stem: Option<&Stem>) -> Nature {
    match (entry.nature, inherited, stem.map(|stem| stem.nature)) {
        (Nature::Unknown, None, Some(Nature::Requirement)) if !node.in_table => Nature::Requirement,
        // An object that is marked as a requirement is one wherever it stands.
        _ if entry.is_marked => entry.nature,
        _ if node.in_table => Nature::Not(Skip::Table),
        (Nature::Not(Skip::OtherType), ..) => entry.nature,
        (_, Some(skip), _) => Nature::Not(skip),
        (Nature::Unknown, _, Some(nature @ Nature::Not(Skip::Information))) => nature,
        (nature, ..) => nature,
    }
}

fn opens_list(entry: &Entry) -> bool {
    let is_sentence = |stem: &Passage| stem.plain.split(' ').nth(FEWEST_WORDS_OF_A_STEM - 1).is_some();
    entry.stem.as_deref().is_some_and(|stem| has_colon(stem) && is_sentence(stem))
        && entry.nature == Nature::Not(Skip::Heading)
        && entry.heading.as_ref().is_none_or(|heading| heading.title.class().is_none())
}

fn has_colon(stem: &Passage) -> bool {
    stem.plain.ends_with([':', '：'])
}

impl<'a> Stem<'a> {
    fn of(entry: &'a Entry, nature: Nature, above: Option<&Self>) -> Option<Self> {
        let own = entry.stem.as_deref()?;
        if nature == Nature::Not(Skip::Heading) && !opens_list(entry) {
            return None;
        }
        let mut text = own.placed(entry.span.start);
        if let Some(above) = above.filter(|above| above.text.plain.len() + own.plain.len() <= LONGEST_STEM) {
            text = joined(&above.text, &text);
        }
        let nature = match nature {
            Nature::Unknown | Nature::Not(Skip::Heading) if own.obliges() => Nature::Requirement,
            nature => nature,
        };
        Some(Self { own, id: entry.id.as_ref(), text, nature })
    }

    /// Without a colon, it may be a whole requirement that only lacks its full stop.
    fn is_finished_by(&self, child: &Entry) -> bool {
        let ids = self.id.zip(child.id.as_ref());
        let step = ids.and_then(|(stem, child)| child.name.strip_prefix(&*stem.name)?.strip_prefix('.'));
        has_colon(self.own)
            || match step {
                // Below 3.5, 3.5.a is an item and 3.5.1 is a paragraph.
                Some(step) => !step.starts_with(|first: char| first.is_ascii_digit()),
                None => self.own.obliges() && !child.text.as_ref().is_some_and(Passage::obliges),
            }
    }
}

impl<'a> Section<'a> {
    fn below(&self, heading: &'a Heading) -> Self {
        let Heading { name, title } = heading;
        let class = match self.class.as_ref().map(|class| class.kind) {
            // `Security` among functional requirements is a feature area.
            Some(Kind::Functional) if !title.names_a_kind() => None,
            Some(Kind::NonFunctional) if !title.names_a_kind() => {
                Some(Class { categories: title.categories(), ..Class::of_kind(Kind::NonFunctional) })
                    .filter(|class| !class.categories.is_empty())
            }
            _ => title.class(),
        };
        Self { name: Some(name), class: class.map(Arc::new).or_else(|| self.class.clone()) }
    }

    fn complete(&self, declared: Option<&Declared>) -> Option<Declared> {
        match (declared, &self.class) {
            (Some(own), Some(class)) if own.class.categories.is_empty() && !class.categories.is_empty() => {
                strongest(
                    [(own.source, &own.class), (Source::Heading, class)]
                        .map(|(source, class)| (source, Some(Class::clone(class)))),
                )
            }
            (None, Some(class)) => Some(Declared { class: Arc::clone(class), source: Source::Heading }),
            _ => declared.cloned(),
        }
    }
}

fn requirement(
    entry: &Entry,
    passage: &Passage,
    nature: Nature,
    stem: Option<&Stem>,
    section: &Section,
    contents: &Contents,
) -> Requirement {
    let origin = entry.span.start;
    let placed = |span: &Span| origin + span.start..origin + span.end;
    let text = passage.placed(origin);
    let tagging = entry.tagging.as_deref();
    Requirement {
        text: stem.map(|stem| joined(&stem.text, &text)).unwrap_or(text),
        span: placed(&passage.span),
        anchor: origin + passage.span.end,
        id: entry.id.as_ref().map(|id| Id {
            name: Arc::clone(&id.name),
            span: placed(&id.span),
            // DOORS numbers the objects of each module from 1.
            unique: contents.specifications < 2 || !id.name.bytes().all(|byte| byte.is_ascii_digit()),
        }),
        section: section.name.cloned(),
        declared: section.complete(entry.declared.as_ref()),
        tag: tagging
            .and_then(|tagging| tagging.tag.as_ref())
            .map(|tag| Tag { span: placed(&tag.span), ..tag.clone() }),
        unknown_tag: tagging
            .and_then(|tagging| tagging.unknown.as_ref())
            .map(|unknown| UnknownTag { span: placed(&unknown.span), ..unknown.clone() }),
        certain: nature == Nature::Requirement || entry.is_marked || passage.obliges(),
        silence: Silence::Nothing,
        in_prose: false,
    }
}
