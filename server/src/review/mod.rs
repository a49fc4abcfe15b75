//! Classified requirements in, findings out. The editor and `check` both call [`Review::findings`].

mod rules;

pub use rules::RULES;
use serde::Serialize;

use crate::analysis::Classified;
use crate::document::Span;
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
    check: fn(&Review) -> Vec<Finding>,
}

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    /// The requirement's index among those reviewed.
    pub item: usize,
    pub span: Span,
    pub message: String,
    pub related: Option<Related>,
}

/// The other place that a finding is about.
#[derive(Clone)]
pub struct Related {
    pub span: Span,
    pub message: &'static str,
}

/// One document, as the rules see it.
pub struct Review<'a> {
    pub items: &'a [Classified<'a>],
    pub settings: &'a Settings,
    /// The command line asks for tags, whatever the settings say.
    pub require_tags: bool,
    /// The line, from 1, of a byte offset.
    pub line_of: &'a dyn Fn(usize) -> usize,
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
        Finding { rule: self, severity: self.severity, item, span, message, related: None }
    }
}

impl Review<'_> {
    /// In source order, less what is silenced or turned off.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for rule in RULES {
            let set = self.settings.file.rules.iter().find(|(name, _)| rule.name.eq_ignore_ascii_case(name));
            let severity = match set.map(|(_, level)| level) {
                None => None,
                Some(Level::Off) => continue,
                Some(Level::Hint) => Some(Severity::Hint),
                Some(Level::Info) => Some(Severity::Info),
                Some(Level::Warning) => Some(Severity::Warning),
                Some(Level::Error) => Some(Severity::Error),
            };
            let heard = (rule.check)(self)
                .into_iter()
                .filter(|finding| !self.items[finding.item].requirement.silence.covers(rule.name));
            findings.extend(
                heard.map(|finding| Finding { severity: severity.unwrap_or(finding.severity), ..finding }),
            );
        }
        findings.sort_by_key(|finding| finding.span.start);
        findings
    }
}
