//! `check --write-baseline`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;

use anyhow::Result;

use super::findings::Located;
use super::job::Analysed;
use super::say;
use crate::plural::counted;
use crate::project::root_above;
use crate::review::{Accepted, Baseline};

/// Accepts these findings in place of all that were accepted for these documents. Other files keep theirs.
pub fn write(analysed: &[Analysed], findings: &[Located]) -> Result<()> {
    let here = std::env::current_dir()?;
    let mut baselines = BTreeMap::new();
    let mut findings = findings.iter().peekable();
    for document in analysed {
        let origin = document.origin()?;
        let existing = Baseline::above(origin.folder());
        let folder = existing.unwrap_or_else(|| new_home(origin.folder(), &here));
        let (baseline, count) = match baselines.entry(folder.to_owned()) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => {
                free.insert((existing.map_or(Ok(Baseline::empty(folder)), Baseline::read)?, 0))
            }
        };
        let mut accepted = Accepted::default();
        while let Some(located) = findings.next_if(|located| std::ptr::eq(located.document, document)) {
            accepted.add(located.finding, &document.items);
            *count += 1;
        }
        baseline.set(&origin, accepted);
    }
    if baselines.is_empty() {
        say("No specification was found, so no baseline was written.");
    }
    for (baseline, count) in baselines.into_values() {
        let path = baseline.path();
        baseline.write()?;
        say(&format!(
            "Accepted {} in {}",
            counted(count, "finding"),
            path.strip_prefix(&here).unwrap_or(&path).display()
        ));
    }
    Ok(())
}

/// It must be above the document, to be found again.
fn new_home<'a>(folder: &'a Path, here: &'a Path) -> &'a Path {
    root_above(folder).unwrap_or(if folder.starts_with(here) { here } else { folder })
}
