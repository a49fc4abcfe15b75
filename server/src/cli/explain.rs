use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::{Outcome, print};
use crate::review::{RULES, Rule};

/// Says what a rule of `check` finds and what to do about it
#[derive(clap::Args)]
pub struct Explain {
    /// Without it, all rules are listed
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(RULES.iter().map(|rule| rule.name)))]
    rule: Option<String>,
}

impl Explain {
    pub fn run(self) -> Result<Outcome> {
        print(|out| match self.rule.as_deref().and_then(Rule::named) {
            Some(Rule { name, severity, summary, explanation, .. }) => {
                writeln!(out, "## {name}\n\n{summary} Default: {}.\n\n{explanation}", severity.name())
            }
            None => RULES.iter().try_for_each(|rule| {
                writeln!(out, "{:<16}{:<9}{}", rule.name, rule.severity.name(), rule.summary)
            }),
        })?;
        Ok(Outcome::Clean)
    }
}
