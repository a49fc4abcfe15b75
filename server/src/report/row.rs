//! A requirement as the page's table has it.

use reqlens_runtime::{Category, Class, Kind};
use serde::{Serialize, Serializer};

use super::Reviewed;
use crate::analysis::Classified;
use crate::review::{Finding, Rule, Severity};

/// Every row repeats its heading, so a long one is cut.
const LONGEST_SECTION: usize = 120;
const OVERRULED_FROM: f32 = 0.5;

/// They are made anew for each pass, as a million of them would take more memory than their documents.
pub struct Rows<'a> {
    documents: &'a [Reviewed<'a>],
    /// Those of each document, in the order of its items.
    findings: Vec<Vec<&'a Finding>>,
}

#[derive(Clone, Serialize)]
pub struct Row<'a> {
    /// The position among the report's documents.
    pub document: usize,
    pub line: usize,
    pub id: &'a str,
    section: &'a str,
    pub text: &'a str,
    #[serde(flatten)]
    pub class: Class,
    pub confirmed: Confirmed,
    /// Categories that the model reads and a heading, label or column leaves out. Without them, a
    /// specification that files privacy under "Security" would seem never to mention it.
    pub overruled: Vec<Category>,
    /// In percent. `None` where people have settled the class.
    certainty: Option<u8>,
    pub unsure: bool,
    pub findings: Vec<RowFinding<'a>>,
}

/// The parts of a class that a person stated.
#[derive(Clone, Copy, Serialize)]
pub struct Confirmed {
    pub kind: bool,
    pub categories: bool,
    pub subtype: bool,
}

#[derive(Clone, Copy, Serialize)]
pub struct RowFinding<'a> {
    #[serde(serialize_with = "rule_name")]
    pub rule: &'static Rule,
    pub severity: Severity,
    pub message: &'a str,
}

impl<'a> Rows<'a> {
    pub fn new(documents: &'a [Reviewed<'a>]) -> Self {
        let by_item = |document: &Reviewed<'a>| {
            let mut findings = document.findings.clone();
            findings.sort_by_key(|finding| finding.item);
            findings
        };
        Self { documents, findings: documents.iter().map(by_item).collect() }
    }

    pub fn len(&self) -> usize {
        self.documents.iter().map(|document| document.items.len()).sum()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = Row<'a>> {
        let documents = self.documents.iter().zip(&self.findings).enumerate();
        documents.flat_map(|(index, (document, findings))| of_document(index, document, findings))
    }
}

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

fn of_document<'a>(
    index: usize,
    document: &'a Reviewed<'a>,
    findings: &[&'a Finding],
) -> impl Iterator<Item = Row<'a>> {
    let mut findings = findings.iter().copied().peekable();
    document.items.iter().enumerate().map(move |(number, item)| {
        let own = std::iter::from_fn(|| findings.next_if(|finding| finding.item == number));
        let stated = || item.stated().into_iter().flatten();
        let confirmed = Confirmed {
            kind: stated().next().is_some(),
            categories: item.has_stated_categories(),
            subtype: stated().any(|class| class.subtype.is_some()),
        };
        let section = item.requirement.section.as_deref().unwrap_or_default();
        let class = item.effective();
        let overruled = item.prediction.category_scores().filter(|(category, score)| {
            *score >= OVERRULED_FROM && item.confirmed_tag().is_none() && !class.categories.contains(category)
        });
        Row {
            document: index,
            line: document.lines.shown(item.requirement.span.start).0,
            id: item.id().unwrap_or_default(),
            section: &section[..section.floor_char_boundary(LONGEST_SECTION)],
            text: item.text(),
            overruled: overruled.map(|(category, _)| category).collect(),
            class,
            confirmed,
            certainty: certainty(item).map(|probability| (probability * 100.0).round().min(99.0) as u8),
            unsure: item.is_unsure(),
            findings: own
                .map(|Finding { rule, severity, message, .. }| RowFinding {
                    rule,
                    severity: *severity,
                    message,
                })
                .collect(),
        }
    })
}

/// The weaker of the model's support for the kind and for the main category. A kind that a heading or an id
/// gives counts too, so that a misfiled requirement comes up early in a review.
fn certainty(item: &Classified) -> Option<f32> {
    let kind = item.confirmed_tag().is_none().then(|| item.prediction.probability_of(item.kind()));
    let category = (item.kind() == Kind::NonFunctional && !item.has_stated_categories())
        .then(|| item.prediction.category_scores().map(|(_, score)| score).fold(0.0, f32::max));
    kind.into_iter().chain(category).reduce(f32::min)
}

fn rule_name<S: Serializer>(rule: &&Rule, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(rule.name)
}
