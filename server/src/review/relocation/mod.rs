//! Moves a misfiled item, table row or paragraph under a heading of the kind that it reads as.
//!
//! `layout` finds the blocks, `edits` writes a move, and the result is then read twice: by our reader, which must
//! find the same requirements, and as CommonMark, which must show the same page.

mod edits;
mod layout;

use std::sync::Arc;

use layout::{Block, Form, Layout};
use reqlens_runtime::Class;

use crate::analysis::Classified;
use crate::document::{Edit, Format, Options, Requirement, Source, apply_edits};

/// Each try reads the whole document again.
const MOST_TRIES: usize = 3;

pub struct Relocation {
    pub section: Arc<str>,
    /// Later items of its list get new numbers.
    pub renumbers: bool,
    pub edits: Vec<Edit>,
}

/// `None` unless only its heading files it, and the other section has a block of the same form to put it after.
pub fn relocation(
    source: &str,
    format: Format,
    requirements: &[Requirement],
    item: &Classified,
    options: &Options,
) -> Option<Relocation> {
    let (moved, wanted) = (item.requirement, item.prediction.class());
    moved
        .declared
        .as_ref()
        .filter(|declared| format == Format::Markdown && declared.source == Source::Heading)?;
    // An id such as `3.2` tells where it stands.
    if moved.id.as_ref().is_some_and(|id| !id.name.contains(char::is_alphabetic)) {
        return None;
    }
    let layout = Layout::of(source);
    let is_movable = |block: &Block| !goes_on(*block, requirements);
    let from = layout.around(&moved.span).next().filter(is_movable)?;
    let neighbours = [Fit::Category, Fit::Kind].into_iter().flat_map(|fit| {
        let wanted = &wanted;
        requirements.iter().rev().filter(move |other| Fit::of(other, wanted) == Some(fit))
    });
    // The outermost first, so that it does not become part of another requirement.
    let blocks = neighbours.flat_map(|other| Vec::from_iter(layout.around(&other.span)).into_iter().rev());
    let mut tries = blocks.filter(is_movable).filter_map(|after| edits::moving(from, after)).take(MOST_TRIES);
    tries.find_map(|edits::Move { edits, insertion, landed, renumbers }| {
        let result = apply_edits(source, &edits);
        let mut read = format.reader().read(&result, options).ok()?.requirements;
        let others = requirements.iter().filter(|other| other.span != moved.span);
        let place = others.clone().filter(|other| other.span.start < insertion).count();
        let arrived = (read.len() == requirements.len()).then(|| read.remove(place))?;
        let is_safe = is_same(moved, &arrived)
            && Fit::of(&arrived, &wanted).is_some()
            && others.zip(&read).all(|(old, new)| is_same(old, new) && old.declared == new.declared)
            && layout.page(from.span()) == Layout::of(&result).page(landed);
        is_safe.then_some(Relocation { section: arrived.section?, renumbers, edits })
    })
}

/// How well a requirement's heading suits a class. One that names another category would misfile it anew.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Category,
    Kind,
}

impl Fit {
    fn of(requirement: &Requirement, wanted: &Class) -> Option<Self> {
        let class =
            &requirement.declared.as_ref().filter(|declared| declared.class.kind == wanted.kind)?.class;
        if class.categories.iter().any(|category| wanted.categories.contains(category)) {
            Some(Self::Category)
        } else {
            class.categories.is_empty().then_some(Self::Kind)
        }
    }
}

/// Whether what follows a block may belong to it, as a rationale or a list does, so that the two must not be parted.
fn goes_on(block: Block, requirements: &[Requirement]) -> bool {
    match block.form() {
        Form::Paragraph => block.next().is_some_and(|next| {
            let first = requirements.partition_point(|other| other.span.start < next.span().start);
            let states_one = requirements.get(first).is_some_and(|other| other.span.start < next.span().end);
            !(next.form() == Form::Divider || next.form() == Form::Paragraph && states_one)
        }),
        // Bullets under a numbered item belong to it, even where the author has not indented them.
        Form::Item if block.number().is_some() && block.next().is_none() => {
            block.parent().and_then(Block::next).is_some_and(|next| next.form() == Form::List)
        }
        _ => false,
    }
}

fn is_same(old: &Requirement, new: &Requirement) -> bool {
    let facts = |requirement: &Requirement| {
        let tag = requirement.tag.as_ref().map(|tag| (Arc::clone(&tag.class), tag.confirmed));
        (requirement.id.as_ref().map(|id| (Arc::clone(&id.name), id.unique)), tag, requirement.certain)
    };
    old.text.plain == new.text.plain && old.silence == new.silence && facts(old) == facts(new)
}
