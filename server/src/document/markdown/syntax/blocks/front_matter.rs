//! The YAML or TOML that a file may open with.

use super::scanner::Scanner;
use crate::document::Span;

impl Scanner<'_> {
    pub(super) fn skip_front_matter(&mut self) -> Span {
        let start = self.position;
        let opening = self.next_line().map(|(_, text)| text.trim_end());
        let end = match opening {
            Some("---") if self.starts_with_key() => {
                self.skip_through(|text| matches!(text.trim_end(), "---" | "..."))
            }
            Some("+++") => self.skip_through(|text| text.trim_end() == "+++"),
            _ => None,
        };
        if end.is_none() {
            self.position = start;
        }
        start..end.unwrap_or(start)
    }

    /// Tells front matter from a page that opens with a rule.
    fn starts_with_key(&self) -> bool {
        let rest = self.source.get(self.position..).unwrap_or_default();
        let mut lines =
            rest.split(['\n', '\r']).filter(|text| !text.trim().is_empty() && !text.starts_with('#'));
        lines
            .next()
            .and_then(|text| text.split_once(':'))
            .is_some_and(|(key, _)| !key.starts_with(['*', '-', '|']) && !key.contains(['[', '<']))
    }
}
