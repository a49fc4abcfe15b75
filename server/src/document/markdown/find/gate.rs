//! Whether a file is a specification.

use reqlens_runtime::{Class, Kind};

use super::node::Node;
use super::outline::Section;
use super::scope::Zone;
use crate::document::markdown::parse::{Ending, Passage, Statement, WrittenId};
use crate::document::markdown::syntax::Shape;
use crate::document::{Id, Requirement, Span};
use crate::language::{Cue, Term, Title};

const NAMED_OTHERWISE: &str =
    "by its name or title it is not a specification; if it is one, add `<!-- reqlens: on -->`";
const READS_OTHERWISE: &str = "it does not read as a specification; if it is one, add `<!-- reqlens: on -->`";

/// Fewer requirements in a guide are examples.
const FEWEST_FILED: usize = 3;

pub enum Admission {
    Whole,
    /// A README or a guide with chapters of requirements.
    Filed,
    /// With the reason, in words for the user.
    Refused(&'static str),
}

/// What a file's name and title say that it holds.
#[derive(Clone, Copy, PartialEq)]
enum Claim {
    Requirements,
    /// Of a product, but perhaps of a format or a language.
    Specification,
    Nothing,
}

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
    statements: usize,
    /// Those that oblige anything.
    binding: usize,
    /// Those that oblige a system.
    specifying: usize,
    with_shall: usize,
    with_key_words: usize,
    stories: usize,
    with_id: usize,
    /// Those that speak to the reader, or of installing.
    guiding: usize,
    legal: usize,
    /// The items of three words or more in sections of requirements.
    listed: usize,
    titles: Vec<Title>,
    starts_with_id: bool,
    kind_headings: usize,
    requirement_headings: usize,
    /// Headings that are typical of a guide.
    guide_headings: usize,
    has_functional_section: bool,
    /// The sections under a heading that names a kind, in order.
    filed: Vec<Span>,
}

fn requires(title: &Title) -> bool {
    title.has(Term::Requirement) || title.has(Term::Story)
}

impl Evidence {
    pub fn gather(nodes: &[Node], sections: &[Section], front_matter: &str) -> Self {
        let first_id = nodes.first().and_then(|node| node.passage.id.as_ref());
        let starts_with_id = first_id.is_some_and(|id| id.prefix.marks_requirement() && id.name.len() > 2);
        let mut evidence = Self { starts_with_id, ..Self::default() };
        let stated = front_matter.split(['\n', '\r']).find_map(|line| line.strip_prefix("title"));
        let first_line =
            nodes.first().filter(|node| node.shape == Shape::Paragraph).map(|node| node.passage.name.title);
        evidence.titles.extend(stated.map(Title::of).into_iter().chain(first_line));
        for node in nodes {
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
        evidence.read_headings(nodes, sections);
        evidence
    }

    fn read_headings(&mut self, nodes: &[Node], sections: &[Section]) {
        // `Functional` beside `Non-functional` needs no word for "requirement".
        let mut named_alone = [false; 2];
        let mut filed_below = usize::MAX;
        for (position, section) in sections.iter().enumerate() {
            let Some(heading) = section.heading.map(|index| &nodes[index]) else { continue };
            let title = heading.passage.name.title;
            if section.is_title || position == 1 {
                self.titles.push(title);
            }
            let holds_requirements = section.scope.zone == Zone::Requirements;
            let names_a_kind = title.names_a_kind() && heading.passage.body.ending != Ending::Question;
            self.kind_headings += usize::from(names_a_kind && requires(&title));
            self.requirement_headings += usize::from(requires(&title));
            self.guide_headings += usize::from(title.is_about(Term::Guide));
            self.has_functional_section |= names_a_kind && holds_requirements && title.has(Term::Functional);
            named_alone[usize::from(title.has(Term::Functional))] |= names_a_kind;
            if holds_requirements && self.requirement_headings > 0 {
                let is_listed = |node: &&Node| {
                    node.is_item() && node.passage.body.cues.words > 2 && !node.passage.is_reference
                };
                self.listed += nodes[section.body.clone()].iter().filter(is_listed).count();
            }
            if section.depth <= filed_below {
                filed_below = if names_a_kind { section.depth } else { usize::MAX };
            }
            if filed_below < usize::MAX {
                self.filed.push(heading.origin()..nodes[section.body.end - 1].block.span.end);
            }
        }
        self.kind_headings += usize::from(named_alone == [true; 2]);
    }

    fn count(&mut self, statement: &Statement) {
        let cues = statement.cues;
        if statement.is_empty() {
            return;
        }
        self.statements += 1;
        self.binding += usize::from(cues.binds() && !cues.has(Cue::Setup));
        self.specifying += usize::from(cues.specifies());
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

    /// At least this many statements in a hundred.
    fn share(&self, count: usize, percent: usize) -> bool {
        count > 0 && count * 100 >= self.statements * percent
    }

    /// Whether its author has set a requirement apart, by a heading for its kind or by an id.
    pub fn is_filed(&self, requirement: &Requirement) -> bool {
        let start = requirement.span.start;
        let section = self.filed.get(self.filed.partition_point(|section| section.end < start));
        // `R1` and `SW2` are parts on a circuit board.
        let is_numbered_so =
            |id: &Id| id.name.len() > 3 && WrittenId::new(&id.name, 0..0).prefix.marks_requirement();
        self.kind_headings > 0 && section.is_some_and(|section| section.contains(&start))
            || self.requirement_headings > 0 && requirement.id.as_ref().is_some_and(is_numbered_so)
    }

    pub fn admission(&self, path: &str, found: &[Requirement]) -> Admission {
        let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
        let name = Title::of(file.rsplit_once('.').map_or(file, |(stem, _)| stem));
        let folder = Title::of(folders.rsplit('/').next().unwrap_or_default());
        let says_so = |title: &Title| requires(title) || title.has(Term::Specification);
        let is_titled = self.titles.iter().any(says_so);
        let is_a = |term| {
            name.has(term) && !says_so(&name)
                || !is_titled && self.titles.iter().any(|title| title.is_about(term))
        };
        let tags = found.iter().filter_map(|requirement| requirement.tag.as_ref());
        // `[FR]` by itself may mark a translation.
        let is_tagged =
            tags.clone().any(|tag| !tag.confirmed || *tag.class != Class::of_kind(Kind::Functional));
        let claim = if requires(&name) || self.titles.iter().any(requires) {
            Claim::Requirements
        } else if is_titled || says_so(&name) || says_so(&folder) {
            Claim::Specification
        } else {
            Claim::Nothing
        };

        if is_a(Term::Record) || is_a(Term::Guide) {
            let is_mostly_so =
                self.share(self.with_id, 50) || self.share(self.with_shall, 50) && self.legal == 0;
            let is_presented_so =
                (is_titled || says_so(&folder)) && self.reads_as_specification(claim, found.len());
            let filed = found.iter().filter(|requirement| requirement.certain && self.is_filed(requirement));
            return match () {
                _ if name.is_about(Term::Record) => Admission::Refused(NAMED_OTHERWISE),
                _ if is_mostly_so || is_presented_so => Admission::Whole,
                _ if filed.count() >= FEWEST_FILED => Admission::Filed,
                _ if is_tagged => Admission::Whole,
                _ => Admission::Refused(NAMED_OTHERWISE),
            };
        }
        let passes =
            is_tagged || self.share(tags.count(), 30) || self.reads_as_specification(claim, found.len());
        if passes { Admission::Whole } else { Admission::Refused(READS_OTHERWISE) }
    }

    fn reads_as_specification(&self, claim: Claim, found: usize) -> bool {
        let has_ids = self.with_id >= 3 && self.share(self.with_id, 5) && self.specifying > 0
            || self.share(self.with_id, 25);
        if found > 0 && (self.kind_headings > 0 || has_ids || self.starts_with_id) {
            return true;
        }
        let (demands, formal) = (self.binding + self.stories, self.specifying + self.stories);
        if self.legal > self.specifying && self.share(self.legal, 3) {
            return false;
        }
        if self.with_key_words >= 10 && self.share(self.with_key_words, 4) {
            return true;
        }
        if self.guiding > demands && self.share(self.guiding, 20) {
            return false;
        }
        let is_dense = self.share(formal, 30)
            || self.share(demands, if demands < 3 { 100 } else { 40 })
            || demands >= 10 && self.share(demands, 20) && self.guiding * 3 < demands;
        let has_set_phrases = self.share(self.with_shall, 15)
            || self.with_key_words >= 5 && self.share(self.with_key_words, 8)
            || self.with_shall >= 8 && self.share(self.with_shall, 5)
            || self.stories >= 3 && self.share(self.stories, 5);
        let has_section = self.requirement_headings > 0
            && (formal >= 3 && self.share(demands, 10)
                || self.listed >= 6 && self.share(self.listed, 25) && !self.share(self.guiding, 10));
        has_set_phrases
            || is_dense && (claim != Claim::Nothing || self.guide_headings == 0)
            || has_section
            || match claim {
                Claim::Requirements => formal > 0 || self.share(demands, 10) || found >= 4,
                Claim::Specification => {
                    formal >= 3 && self.share(demands, 8)
                        || found >= if self.guiding == 0 { 5 } else { 8 } && self.requirement_headings > 0
                }
                Claim::Nothing => false,
            }
    }
}
