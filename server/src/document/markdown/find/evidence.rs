//! What the sentences and headings of a file show, counted page by page.

use super::columns::cells;
use super::layout::Layout;
use super::node::Node;
use super::scope::Zone;
use crate::document::markdown::parse::{Ending, Passage, Statement};
use crate::document::markdown::syntax::Shape;
use crate::language::{Cue, Term, Title};

/// How a file sets its requirements apart from the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Habit {
    /// By the capitals of RFC 2119, so a plain "must" is a remark.
    KeyWords,
    /// By a section for functional requirements, so the text elsewhere is background.
    Sections,
    /// By ids or set phrases.
    Marked,
    /// Not at all, so any item outside its introduction may be one.
    Unmarked,
}

/// Counts of sentences, items and rows, and what the headings say.
#[derive(Default)]
pub struct Evidence {
    pub statements: usize,
    /// Those that oblige anything.
    pub binding: usize,
    /// Those that oblige a system.
    pub specifying: usize,
    pub with_shall: usize,
    /// Those that say that a system shall do something, whatever else they speak of.
    pub with_system_shall: usize,
    pub with_key_words: usize,
    pub stories: usize,
    pub with_id: usize,
    /// Those that speak to the reader, or of installing.
    pub guiding: usize,
    pub legal: usize,
    /// The items and rows of three words or more in sections of requirements.
    pub listed: usize,
    pub titles: Vec<Title>,
    pub starts_with_id: bool,
    /// A heading names a kind of requirements.
    has_kind_heading: bool,
    /// Of the non-functional and the functional kind, with or without a word for "requirement".
    names_kind: [bool; 2],
    pub has_requirement_heading: bool,
    /// A heading is typical of a guide.
    pub has_guide_heading: bool,
    /// A heading is typical of a product brief.
    pub has_brief_heading: bool,
    has_functional_section: bool,
}

pub fn requires(title: &Title) -> bool {
    title.has(Term::Requirement) || title.has(Term::Story)
}

pub fn names_a_kind(heading: &Node) -> bool {
    heading.passage.name.title.names_a_kind() && heading.passage.body.ending != Ending::Question
}

impl Evidence {
    pub fn gather(page: &Layout, front_matter: &str) -> Self {
        let mut evidence = Self::default();
        if page.blocks.start == 0 {
            evidence.read_opening(page, front_matter);
        }
        for node in page.nodes.iter().filter(|node| node.repeated.is_none()) {
            evidence.with_id += usize::from(node.passage.has_requirement_id() && !node.passage.is_reference);
            match (node.shape, node.passage) {
                (Shape::Heading { .. }, _) => {}
                (Shape::Row { .. }, _) => {
                    let cells = node.parsed.passages.iter().map(|cell| &cell.body);
                    cells
                        .max_by_key(|cell| cell.cues.words)
                        .into_iter()
                        .for_each(|longest| evidence.count(longest));
                }
                (_, Passage { body, sentences, .. }) if sentences.is_empty() => evidence.count(body),
                (_, Passage { sentences, .. }) => {
                    sentences.iter().for_each(|sentence| evidence.count(sentence))
                }
            }
        }
        let is_split_story = |[role, wish]: &&[Node; 2]| role.passage.body.runs_into(&wish.passage.body);
        evidence.stories += page.nodes.array_windows().filter(is_split_story).count();
        evidence.read_headings(page);
        evidence
    }

    fn read_opening(&mut self, Layout { nodes, sections, .. }: &Layout, front_matter: &str) {
        let first_id = nodes.first().and_then(|node| node.passage.id.as_ref());
        self.starts_with_id = first_id.is_some_and(|id| id.prefix.marks_requirement() && id.name.len() > 2);
        let stated = front_matter.split(['\n', '\r']).find_map(|line| line.strip_prefix("title"));
        let first_line = nodes.first().filter(|node| node.shape == Shape::Paragraph);
        let headings = sections.iter().filter_map(|section| section.heading).enumerate();
        let titles = headings.filter(|(position, (_, heading))| *position == 0 || heading.is_title);
        let lines = first_line.into_iter().chain(titles.map(|(_, (index, _))| &nodes[index]));
        self.titles
            .extend(stated.map(Title::of).into_iter().chain(lines.map(|node| node.passage.name.title)));
    }

    fn read_headings(&mut self, Layout { nodes, sections, .. }: &Layout) {
        for section in sections {
            let Some(heading) = section.heading_in(nodes) else { continue };
            let title = heading.passage.name.title;
            let holds_requirements = section.scope.zone == Zone::Requirements;
            let names_a_kind = names_a_kind(heading);
            self.has_kind_heading |= names_a_kind && requires(&title);
            self.has_requirement_heading |= requires(&title);
            self.has_brief_heading |= title.is(Term::Brief);
            self.has_guide_heading |= title.is_about(Term::Guide);
            self.has_functional_section |= names_a_kind && holds_requirements && title.has(Term::Functional);
            self.names_kind[usize::from(title.has(Term::Functional))] |= names_a_kind;
            if holds_requirements && (self.has_requirement_heading || section.scope.heading.class.is_some()) {
                let is_listed = |node: &&Node| {
                    let is_text = |one: &Passage| one.body.cues.words > 2 && !one.is_reference;
                    node.is_item() && is_text(node.passage)
                        || node.is_later_row() && cells(node).iter().any(is_text)
                };
                self.listed += nodes[section.body.clone()].iter().filter(is_listed).count();
            }
        }
    }

    /// Adds a further page.
    pub fn add(mut self, page: &Self) -> Self {
        self.statements += page.statements;
        self.binding += page.binding;
        self.specifying += page.specifying;
        self.with_system_shall += page.with_system_shall;
        self.with_shall += page.with_shall;
        self.with_key_words += page.with_key_words;
        self.stories += page.stories;
        self.with_id += page.with_id;
        self.guiding += page.guiding;
        self.legal += page.legal;
        self.listed += page.listed;
        self.titles.extend(&page.titles);
        self.starts_with_id |= page.starts_with_id;
        self.has_kind_heading |= page.has_kind_heading;
        self.names_kind = [0, 1].map(|kind| self.names_kind[kind] || page.names_kind[kind]);
        self.has_requirement_heading |= page.has_requirement_heading;
        self.has_brief_heading |= page.has_brief_heading;
        self.has_guide_heading |= page.has_guide_heading;
        self.has_functional_section |= page.has_functional_section;
        self
    }

    pub fn names_kinds(&self) -> bool {
        let [non_functional, functional] = self.names_kind;
        self.has_kind_heading || non_functional && (functional || self.has_requirement_heading)
    }

    fn count(&mut self, statement: &Statement) {
        let cues = statement.cues;
        if statement.is_empty() {
            return;
        }
        self.statements += 1;
        self.binding += usize::from(cues.binds() && !cues.has(Cue::Setup));
        self.specifying += usize::from(cues.specifies());
        self.with_system_shall += usize::from(cues.has(Cue::Subject) && cues.has(Cue::Shall));
        self.with_shall += usize::from(cues.binds() && cues.has(Cue::Shall));
        self.with_key_words += usize::from(cues.binds() && cues.key_words > 0);
        self.stories += usize::from(cues.is_story() && cues.words > 5);
        self.guiding += usize::from(cues.has(Cue::Reader) || cues.has(Cue::Setup));
        self.legal += usize::from(cues.has(Cue::Legal));
    }

    pub fn habit(&self) -> Habit {
        if self.with_key_words >= 5 && self.with_key_words * 2 > self.binding {
            Habit::KeyWords
        } else if self.has_functional_section {
            Habit::Sections
        } else if self.with_id > 1 || self.with_key_words + self.with_shall + self.stories > 2 {
            Habit::Marked
        } else {
            Habit::Unmarked
        }
    }
}
