//! Puts the pages together, without what the gate refuses and what the author has turned off.

use super::evidence::Evidence;
use super::found::Found;
use super::gate::Admission;
use crate::document::{Gate, Options, Page, PagedDocument, Requirement};

const SWITCHED_OFF: &str = "its requirements are after `<!-- reqlens: off -->`";
const NONE_FOUND: &str = "nothing in it reads as a requirement";

/// Each page comes with the offset at which it starts now.
pub fn outcome(pages: &[(&Found, usize)], evidence: &Evidence, options: &Options) -> PagedDocument {
    let found: Vec<_> = pages.iter().map(|(found, _)| *found).collect();
    let opens = |page: &&Found| page.premises.item_id.is_some() || page.switches.iter().any(|(_, on)| *on);
    let is_open = options.gate == Gate::Open || found.iter().any(opens);
    let only_filed = match if is_open { Admission::Whole } else { evidence.admission(&options.name, &found) }
    {
        Admission::Whole => false,
        Admission::Filed => true,
        Admission::Refused(reason) => return PagedDocument::new(Vec::new(), Some(reason.into())),
    };
    let (mut shown, mut starts_on) = (Vec::new(), true);
    for (found, origin) in pages {
        let is_shown = |one: &&Requirement| {
            found.is_on_at(one.span.start).unwrap_or(starts_on)
                && (!only_filed || one.tag.is_some() || evidence.is_filed(one, found))
        };
        let by = *origin as isize - found.origin as isize;
        if only_filed || !found.switches.is_empty() {
            shown.push(Page::new(found.requirements().iter().filter(is_shown).cloned().collect()).moved(by));
        } else if starts_on {
            shown.push(found.page.moved(by));
        }
        starts_on = found.is_on_at(usize::MAX).unwrap_or(starts_on);
    }
    let mut document = PagedDocument::new(shown, None);
    if document.count() == 0 {
        let has_any = found.iter().any(|page| !page.requirements().is_empty());
        document.remark = Some(if has_any { SWITCHED_OFF } else { NONE_FOUND }.into());
    }
    document
}
