//! Moves a misfiled item, table row or paragraph under a heading of the kind that it reads as.
//!
//! `layout` finds the blocks, `edits` writes a move, and the result is then read twice: by our reader, which must
//! find the same requirements, and as CommonMark, which must show the same page.

mod edits;
mod layout;

use std::cmp::Reverse;
use std::sync::Arc;

use layout::{Block, Form, Layout};
use reqlens_runtime::Class;

use crate::analysis::Classified;
use crate::document::{Edit, Format, Options, Requirement, Source, apply_edits};
use crate::language::class_of;

/// Each try reads the whole document again.
const MOST_TRIES: usize = 4;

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
    let moves_after = |neighbour: &Requirement| {
        // The outermost first, so that it does not become part of another requirement.
        let blocks = Vec::from_iter(layout.around(&neighbour.span)).into_iter().rev();
        Vec::from_iter(blocks.filter(is_movable).filter_map(|after| edits::moving(from, after)))
    };
    let tries = sections(requirements, &wanted)
        .into_iter()
        .filter_map(|section| section.iter().rev().map(moves_after).find(|moves| !moves.is_empty()));
    tries.flatten().take(MOST_TRIES).find_map(|edits::Move { edits, insertion, landed, renumbers }| {
        let result = apply_edits(source, &edits);
        let mut read = format.reader().read(&result, options).ok()?.requirements;
        let others = requirements.iter().filter(|other| other.span != moved.span);
        let place = others.clone().filter(|other| other.span.start < insertion).count();
        let arrived = (read.len() == requirements.len()).then(|| read.remove(place))?;
        let is_safe = is_same(moved, &arrived)
            && fit(&arrived, &wanted).is_some()
            && (arrived.certain || !moved.certain)
            && others.zip(&read).all(|(old, new)| {
                is_same(old, new) && (&old.declared, old.certain) == (&new.declared, new.certain)
            })
            && layout.page(from.span()) == Layout::of(&result).page(landed);
        is_safe.then_some(Relocation { section: arrived.section?, renumbers, edits })
    })
}

/// The runs of requirements that share a heading and a fit for the class, the best first.
fn sections<'a>(requirements: &'a [Requirement], wanted: &Class) -> Vec<&'a [Requirement]> {
    let runs = requirements.chunk_by(|a, b| a.section == b.section && fit(a, wanted) == fit(b, wanted));
    let mut sections = Vec::from_iter(runs.rev().filter(|run| fit(&run[0], wanted).is_some()));
    sections.sort_by_cached_key(|run| {
        // "Functional requirements" takes any feature, but its subsection "Payments" does not.
        let names_class = run[0].section.as_deref().and_then(class_of).is_some();
        Reverse((fit(&run[0], wanted), names_class))
    });
    sections
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Kind,
    Category,
}

/// How well a requirement's place suits a class. A heading that names another category would misfile it anew.
fn fit(requirement: &Requirement, wanted: &Class) -> Option<Fit> {
    let class = &requirement.declared.as_ref().filter(|declared| declared.class.kind == wanted.kind)?.class;
    if class.categories.iter().any(|category| wanted.categories.contains(category)) {
        Some(Fit::Category)
    } else {
        class.categories.is_empty().then_some(Fit::Kind)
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
        (requirement.id.as_ref().map(|id| (Arc::clone(&id.name), id.unique)), tag)
    };
    old.text.plain == new.text.plain && old.silence == new.silence && facts(old) == facts(new)
}
