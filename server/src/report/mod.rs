//! One self-contained HTML page about a specification, for someone who will not open an editor.
//!
//! The summary is plain HTML. The table is drawn a page at a time by `templates/table.js`, from the rows as JSON.

mod counts;
mod findings;
mod row;

use std::collections::BTreeSet;
use std::io::{self, Write};

use askama::Template;
use counts::{Bar, Counts, Quality, Share};
use findings::RuleFindings;
use reqlens_runtime::Kind;
use row::Rows;

use crate::analysis::Classified;
use crate::plural::plural;
use crate::positions::Positions;
use crate::review::{Finding, Severity};
use crate::settings::Settings;

pub struct Report<'a> {
    pub title: String,
    pub documents: Vec<Reviewed<'a>>,
    /// Some input could not be read, so the counts may be too low.
    pub incomplete: bool,
    /// The program and the model that made it.
    pub maker: String,
}

/// One document with its classes and findings.
pub struct Reviewed<'a> {
    pub name: String,
    pub items: &'a [Classified<'a>],
    pub findings: Vec<&'a Finding>,
    pub lines: &'a dyn Positions,
    pub settings: &'a Settings,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Page<'a> {
    report: &'a Report<'a>,
    rows: &'a Rows<'a>,
    kinds: Vec<Bar<'a>>,
    subtypes: Vec<Bar<'a>>,
    categories: Vec<Bar<'a>>,
    qualities: Vec<Quality<'a>>,
    rules: Vec<RuleFindings<'a>>,
}

impl Report<'_> {
    pub fn write_html(&self, out: &mut dyn Write) -> io::Result<()> {
        let rows = Rows::new(&self.documents);
        let counts = Counts::of(&rows);
        let qualities = counts.qualities(&self.documents);
        let page = Page {
            report: self,
            rows: &rows,
            kinds: counts.kinds(),
            subtypes: counts.subtypes(),
            categories: counts::ranked_bars(&qualities),
            qualities,
            rules: findings::by_rule(&rows),
        };
        page.write_into(out)
    }
}

impl Reviewed<'_> {
    fn count(&self, kind: Kind) -> usize {
        self.items.iter().filter(|item| item.kind() == kind).count()
    }
}

impl Page<'_> {
    fn unsure(&self) -> usize {
        self.report
            .documents
            .iter()
            .flat_map(|document| document.items)
            .filter(|item| item.is_unsure())
            .count()
    }

    fn findings(&self) -> usize {
        self.rules.iter().map(|rule| rule.count).sum()
    }

    fn serious_findings(&self) -> usize {
        self.rules.iter().filter(|rule| rule.severity >= Severity::Warning).map(|rule| rule.count).sum()
    }

    fn covered(&self) -> usize {
        self.qualities.iter().filter(|quality| quality.requirements.total() > 0).count()
    }

    fn never_mentioned(&self) -> Vec<&str> {
        self.quality_names(|quality| !quality.is_mentioned())
    }

    fn only_mentioned(&self) -> Vec<&str> {
        self.quality_names(|quality| quality.is_mentioned() && quality.requirements.total() == 0)
    }

    fn quality_names(&self, wanted: impl Fn(&Quality) -> bool) -> Vec<&str> {
        self.qualities.iter().filter(|quality| wanted(quality)).map(|quality| quality.name()).collect()
    }

    fn rule_names(&self) -> BTreeSet<&str> {
        self.rules.iter().map(|group| group.rule.name).collect()
    }

    fn share(&self, bar: &Bar) -> Share {
        Share::of(bar.tally.total(), self.rows.len())
    }
}

/// `20,000`.
fn grouped(count: impl std::borrow::Borrow<usize>) -> indicatif::HumanCount {
    indicatif::HumanCount(*count.borrow() as u64)
}
