//! Classified requirements in, findings out. The editor and `check` both call [`Review::findings`].

mod baseline;
mod findings;
mod relocation;
mod rules;
mod sentence;

use std::sync::Arc;

pub use baseline::{Accepted, Baseline};
pub use findings::{Findings, MOST_FINDINGS};
pub use relocation::{Relocation, relocation};
pub use rules::{DUPLICATE_ID, MISFILED, RULES, compares_files};
use rustc_hash::FxHashSet;
use sentence::Sentence;
use serde::Serialize;

use crate::analysis::Classified;
use crate::document::Span;
use crate::language::wording::Sense;
use crate::project::{Entry, Indexed, Project};
use crate::settings::{Level, Settings};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Hint,
    Info,
    Warning,
    Error,
}

pub struct Rule {
    pub name: &'static str,
    pub severity: Severity,
    /// One sentence.
    pub summary: &'static str,
    /// Markdown: why it matters, and what to do.
    pub explanation: &'static str,
    check: Check,
}

enum Check {
    Document(fn(&Review, &mut Findings)),
    /// Run on each certain requirement that holds one of the senses. It gives a place in the source and a message.
    Sentence(&'static [Sense], SentenceCheck),
}

type SentenceCheck = fn(&Sentence) -> Option<(Span, String)>;

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The requirement's index among those reviewed.
    pub item: usize,
    pub span: Span,
    pub message: Arc<str>,
    pub related: Option<Related>,
    /// What the author likely meant to write in its span.
    pub correction: Option<Box<str>>,
}

/// The other place that a finding is about.
#[derive(Clone)]
pub struct Related {
    /// `None` for the same document.
    pub document: Option<Arc<Indexed>>,
    pub span: Span,
    pub message: &'static str,
}

/// One document, as the rules see it.
pub struct Review<'a> {
    pub source: &'a str,
    pub items: &'a [Classified<'a>],
    /// The same document, as the index holds it.
    pub indexed: &'a Indexed,
    pub project: &'a Project,
    pub settings: &'a Settings,
    pub accepted: Option<&'a Accepted>,
    /// The command line asks for tags, whatever the settings say.
    pub require_tags: bool,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hint => "hint",
            Self::Info => "info",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Rule {
    pub fn named(name: &str) -> Option<&'static Self> {
        RULES.iter().copied().find(|rule| rule.name.eq_ignore_ascii_case(name))
    }

    fn finding(&'static self, item: usize, span: Span, message: String) -> Finding {
        let message = message.into();
        Finding { rule: self, severity: self.severity, item, span, message, related: None, correction: None }
    }

    fn level(&self, settings: &Settings) -> Option<Level> {
        settings
            .file
            .rules
            .iter()
            .find(|(name, _)| self.name.eq_ignore_ascii_case(name))
            .map(|(_, level)| *level)
    }

    fn is_on(&self, settings: &Settings) -> bool {
        self.level(settings) != Some(Level::Off)
    }
}

impl Review<'_> {
    /// In source order, less what is silenced, turned off or in the baseline.
    pub fn findings(&self) -> Findings {
        let mut findings = Findings::default();
        for rule in RULES.iter().filter(|rule| rule.is_on(self.settings)) {
            match rule.check {
                Check::Document(check) => check(self, &mut findings),
                Check::Sentence(senses, check) => findings.add(self, self.in_sentences(rule, senses, check)),
            }
        }
        // This sort copies the keys alone, and not the findings.
        findings.list.sort_by_cached_key(|finding| finding.span.start);
        if let Some(accepted) = self.accepted {
            accepted.remove_from(&mut findings.list, self.items);
        }
        findings
    }

    /// The items of a list repeat their stem. Once a word of it is reported, they answer for their own words alone.
    fn in_sentences(
        &self,
        rule: &'static Rule,
        senses: &[Sense],
        check: SentenceCheck,
    ) -> impl Iterator<Item = Finding> {
        let mut reported = FxHashSet::default();
        let wanted = self.entries().filter(|(_, entry)| senses.iter().any(|sense| entry.senses.has(*sense)));
        wanted.filter_map(move |(item, _)| {
            let mut is_new = |(span, _): &(Span, String)| reported.insert(span.clone());
            let sentence = Sentence::new(self, item);
            let (span, message) = Some(check(&sentence)?)
                .filter(&mut is_new)
                .or_else(|| check(&sentence.with_stem_cited()).filter(is_new))?;
            Some(rule.finding(item, span, message))
        })
    }

    /// The entries of the index, each with its index among the items. The model drops no certain requirement.
    fn entries(&self) -> impl Iterator<Item = (usize, &Entry)> {
        (0..self.items.len()).filter(|&item| self.items[item].requirement.certain).zip(&self.indexed.entries)
    }
}
