//! Whether a file is a specification.

use super::evidence::{Evidence, requires};
use super::found::Found;
use crate::document::markdown::parse::WrittenId;
use crate::document::{Id, Requirement};
use crate::language::{Term, Title};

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

impl Evidence {
    /// At least this many statements in a hundred.
    fn share(&self, count: usize, percent: usize) -> bool {
        count > 0 && count * 100 >= self.statements * percent
    }

    /// Whether its author has set a requirement apart, by a heading for its kind or by an id.
    pub fn is_filed(&self, requirement: &Requirement, page: &Found) -> bool {
        // `R1` and `SW2` are parts on a circuit board.
        let is_numbered_so =
            |id: &Id| id.name.len() > 3 && WrittenId::new(&id.name, 0..0).prefix.marks_requirement();
        self.names_kinds() && page.is_under_kind(requirement)
            || self.has_requirement_heading && requirement.id.as_ref().is_some_and(is_numbered_so)
    }

    pub fn admission(&self, path: &str, pages: &[&Found]) -> Admission {
        let (folders, file) = path.rsplit_once('/').unwrap_or(("", path));
        let name = Title::of(file.rsplit_once('.').map_or(file, |(stem, _)| stem));
        let folder = Title::of(folders.rsplit('/').next().unwrap_or_default());
        let says_so = |title: &Title| requires(title) || title.has(Term::Specification);
        let is_titled = self.titles.iter().any(says_so);
        let is_a = |term| {
            name.has(term) && !says_so(&name)
                || !is_titled && self.titles.iter().any(|title| title.is_about(term))
        };
        let found = pages.iter().map(|page| page.requirements().len()).sum();
        let (tags, is_tagged) =
            (pages.iter().map(|page| page.tags).sum(), pages.iter().any(|page| page.is_tagged));
        let claim = if requires(&name) || self.titles.iter().any(requires) {
            Claim::Requirements
        } else if is_titled || says_so(&name) || says_so(&folder) {
            Claim::Specification
        } else {
            Claim::Nothing
        };

        let states_any = is_tagged || self.with_id + self.with_shall + self.stories > 0;
        if (name.is_about(Term::Commentary) || folder.is_about(Term::Commentary)) && !states_any {
            return Admission::Refused(NAMED_OTHERWISE);
        }
        if is_a(Term::Record) || is_a(Term::Guide) {
            let is_mostly_so =
                self.share(self.with_id, 50) || self.share(self.with_shall, 50) && self.legal == 0;
            let is_presented_so =
                (is_titled || says_so(&folder)) && self.reads_as_specification(claim, found);
            let mut filed = pages.iter().flat_map(|page| {
                page.requirements().iter().filter(|one| one.certain && self.is_filed(one, page))
            });
            return match () {
                _ if name.is_about(Term::Record) => Admission::Refused(NAMED_OTHERWISE),
                _ if is_mostly_so || is_presented_so => Admission::Whole,
                _ if filed.nth(FEWEST_FILED - 1).is_some() => Admission::Filed,
                _ if is_tagged => Admission::Whole,
                _ => Admission::Refused(NAMED_OTHERWISE),
            };
        }
        let passes = is_tagged || self.share(tags, 30) || self.reads_as_specification(claim, found);
        if passes { Admission::Whole } else { Admission::Refused(READS_OTHERWISE) }
    }

    fn reads_as_specification(&self, claim: Claim, found: usize) -> bool {
        let has_ids = self.with_id >= 3 && self.share(self.with_id, 5) && self.specifying > 0
            || self.share(self.with_id, 25);
        if found > 0 && (self.names_kinds() || has_ids || self.starts_with_id) {
            return true;
        }
        if claim != Claim::Nothing
            && (self.share(self.with_system_shall, 50) || self.share(self.listed, 75) && self.guiding == 0)
        {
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
        let has_section = self.has_requirement_heading
            && (formal >= 3 && self.share(demands, 10)
                || self.listed >= 3 && self.has_brief_heading && !self.has_guide_heading
                || self.listed >= 6 && self.share(self.listed, 25) && !self.share(self.guiding, 10));
        has_set_phrases
            || is_dense && (claim != Claim::Nothing || !self.has_guide_heading)
            || has_section
            || match claim {
                Claim::Requirements => formal > 0 || self.share(demands, 10) || found >= 4,
                Claim::Specification => {
                    formal >= 3 && self.share(demands, 8)
                        || found >= if self.guiding == 0 { 5 } else { 8 } && self.has_requirement_heading
                }
                Claim::Nothing => false,
            }
    }
}
