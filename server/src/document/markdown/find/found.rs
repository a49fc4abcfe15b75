//! The requirements of one page, before the gate and the comments that turn reading off have had their say.

use reqlens_runtime::{Class, Kind};

use super::collect::{Collector, Progress};
use super::evidence::{Habit, names_a_kind};
use super::layout::Layout;
use super::ledger::{Account, Ledger};
use super::node::Identity;
use super::{File, Finder};
use crate::document::markdown::parse::WrittenId;
use crate::document::{Page, Requirement, Span};
use crate::language::Term;

/// What the search of a page depends on, beside the page itself and the ledger.
#[derive(Clone, PartialEq)]
pub struct Premises {
    pub habit: Habit,
    /// The id of a file that is one requirement.
    pub item_id: Option<Box<str>>,
    pub open_cards: Vec<(Identity, Progress)>,
}

/// Its offsets are those of the time when it was found.
pub struct Found {
    pub premises: Premises,
    pub account: Account,
    /// Where the page's first block started.
    pub origin: usize,
    pub page: Page,
    pub open_cards: Vec<(Identity, Progress)>,
    /// Where reading is turned on or off.
    pub switches: Vec<(usize, bool)>,
    pub tags: usize,
    /// Some tag can be nothing else. `[FR]` by itself may mark a translation.
    pub is_tagged: bool,
    /// The sections under a heading for a kind or for business rules, in order.
    under_kind: Vec<Span>,
}

impl Found {
    pub fn new(file: File, layout: &Layout, premises: Premises, ledger: &Ledger) -> Self {
        let item_id = premises.item_id.as_ref().map(|name| WrittenId::new(name, 0..0));
        let found = Collector::new(&premises.open_cards, ledger.inquiry());
        let mut finder = Finder { nodes: &layout.nodes, found, habit: premises.habit };
        let whole_file =
            item_id.as_ref().map(|id| finder.found.open_card(Some((id, 0)), None, Identity::default()));
        finder.sections(&layout.sections, whole_file);
        let open_cards = finder.found.open_cards();
        let (mut requirements, inquiry) = finder.found.finish();
        let origin = file.offset_of(layout.blocks.start);
        // What the page repeats has been found on its own page.
        requirements.retain(|requirement| requirement.span.start >= origin);
        requirements.shrink_to_fit();

        let tags = requirements.iter().filter_map(|requirement| requirement.tag.as_ref());
        let switches = layout.blocks.clone().flat_map(|index| {
            file.parsed[index].switches.iter().map(move |(offset, on)| (file.offset_of(index) + offset, *on))
        });
        Self {
            account: inquiry.into_account(),
            premises,
            origin,
            open_cards,
            switches: switches.collect(),
            tags: tags.clone().count(),
            is_tagged: tags
                .clone()
                .any(|tag| !tag.confirmed || *tag.class != Class::of_kind(Kind::Functional)),
            under_kind: sections_under_kind(layout),
            page: Page::new(requirements),
        }
    }

    pub fn requirements(&self) -> &[Requirement] {
        self.page.requirements()
    }

    pub fn is_under_kind(&self, requirement: &Requirement) -> bool {
        let start = requirement.span.start;
        let section = self.under_kind.get(self.under_kind.partition_point(|section| section.end < start));
        section.is_some_and(|section| section.contains(&start))
    }

    /// Whether reading is on at an offset, unless an earlier page decides that.
    pub fn is_on_at(&self, offset: usize) -> Option<bool> {
        self.switches[..self.switches.partition_point(|(at, _)| *at < offset)].last().map(|(_, on)| *on)
    }
}

fn sections_under_kind(Layout { nodes, sections, .. }: &Layout) -> Vec<Span> {
    let (mut spans, mut kind_depth) = (Vec::new(), usize::MAX);
    for section in sections {
        let Some(heading) = section.heading_in(nodes) else { continue };
        if section.depth <= kind_depth {
            let files = names_a_kind(heading) || heading.passage.name.title.is(Term::Rule);
            kind_depth = if files { section.depth } else { usize::MAX };
        }
        if kind_depth < usize::MAX {
            spans.push(heading.origin()..nodes[section.body.end - 1].block.span.end);
        }
    }
    spans
}
