//! Collects a document's findings as the rules make them, so that none is held twice.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::{Finding, Review, Severity};
use crate::settings::Level;

/// Two for each requirement of the largest file.
pub const MOST_FINDINGS: usize = 3_000_000;
const MOST_SHARED_MESSAGES: usize = 4096;

#[derive(Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    /// There were more than [`MOST_FINDINGS`], and the rest is left out.
    pub is_cut: bool,
    messages: FxHashSet<Arc<str>>,
}

impl Findings {
    /// Leaves out what is silenced, and gives the rest the severity that the settings ask for.
    pub(super) fn add(&mut self, review: &Review, found: impl Iterator<Item = Finding>) {
        let is_silenced =
            |finding: &Finding| review.items[finding.item].requirement.silence.covers(finding.rule.name);
        for finding in found.filter(|finding| !is_silenced(finding)) {
            if self.list.len() == MOST_FINDINGS {
                self.is_cut = true;
                return;
            }
            let severity = match finding.rule.level(review.settings) {
                None | Some(Level::Off) => finding.severity,
                Some(Level::Hint) => Severity::Hint,
                Some(Level::Info) => Severity::Info,
                Some(Level::Warning) => Severity::Warning,
                Some(Level::Error) => Severity::Error,
            };
            let message = self.shared(finding.message);
            // Doubling would reserve hundreds of megabytes that are never used.
            if self.list.len() == self.list.capacity() {
                self.list.reserve_exact(self.list.len() / 8 + 8);
            }
            self.list.push(Finding { severity, message, ..finding });
        }
    }

    /// Most rules say the same few things again and again.
    fn shared(&mut self, message: Arc<str>) -> Arc<str> {
        if let Some(known) = self.messages.get(&message) {
            return Arc::clone(known);
        }
        if self.messages.len() == MOST_SHARED_MESSAGES {
            self.messages.clear();
        }
        self.messages.insert(Arc::clone(&message));
        message
    }
}
