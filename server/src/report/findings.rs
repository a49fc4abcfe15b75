//! The findings, summed up by rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::row::{Row, RowFinding, Rows};
use crate::review::{Rule, Severity};

/// The rest are a click away, in the table.
const EXAMPLES: usize = 3;

pub struct RuleFindings<'a> {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub count: usize,
    pub examples: Vec<(Row<'a>, RowFinding<'a>)>,
}

/// One for each rule and severity, the gravest and then the commonest first.
pub fn by_rule<'a>(rows: &Rows<'a>) -> Vec<RuleFindings<'a>> {
    let mut groups = BTreeMap::new();
    for row in rows.iter() {
        for &finding @ RowFinding { rule, severity, .. } in &row.findings {
            let empty = || RuleFindings { rule, severity, count: 0, examples: Vec::new() };
            let group = groups.entry((rule.name, severity)).or_insert_with(empty);
            group.count += 1;
            if group.examples.len() < EXAMPLES {
                group.examples.push((row.clone(), finding));
            }
        }
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse((group.severity, group.count)));
    groups
}
