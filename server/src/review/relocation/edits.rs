//! Writes a block after another, in that one's style, and closes the gap that it leaves.

use std::iter::successors;

use super::layout::{Block, Form};
use crate::document::{Edit, Span};
use crate::language::fold;

const TAB_STOP: usize = 4;

pub struct Move {
    pub edits: Vec<Edit>,
    /// Where it goes, in the source.
    pub insertion: usize,
    /// Where it then is, in the result.
    pub landed: Span,
    pub renumbers: bool,
}

/// `None` where the two differ in form or in their columns, or where numbers would lose their order.
pub fn moving(from: Block, after: Block) -> Option<Move> {
    let source = from.layout.source;
    let columns = |block: Block| block.header().map(|header| fold(header.text()));
    if from.form() != after.form() || columns(from) != columns(after) {
        return None;
    }
    let above = &source[..from.span().start - from.indent().len()];
    let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| above.ends_with(end))?;
    let gap = line_end.repeat(if is_set_apart(after) { 2 } else { 1 }) + after.indent();
    let text = if from.form() == Form::Item { as_item_after(from, after)? } else { from.text().to_owned() };

    let insertion = line_end_after(after);
    let mut edits = renumbering(from)?;
    let renumbers = !edits.is_empty();
    let removed = match from.next().filter(|_| from.form() == Form::Item) {
        Some(next) => above.len()..next.span().start - next.indent().len(),
        None => end_of_line(source, above.trim_ascii_end().len())..line_end_after(from),
    };
    edits.push(Edit { span: removed, replacement: "".into() });
    let earlier = edits.iter().filter(|edit| edit.span.end <= insertion);
    let start = earlier.fold(insertion + gap.len(), |at, edit| at + edit.replacement.len() - edit.span.len());
    edits.push(Edit { span: insertion..insertion, replacement: (gap + &text).into() });
    edits.sort_by_key(|edit| (edit.span.start, edit.span.end));
    let are_apart = edits.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start);
    are_apart.then(|| Move { edits, insertion, landed: start..start + text.len(), renumbers })
}

fn line_end_after(block: Block) -> usize {
    end_of_line(block.layout.source, block.span().end)
}

/// Past the spaces that trail the text.
fn end_of_line(source: &str, text_end: usize) -> usize {
    source.len() - source[text_end..].trim_start_matches([' ', '\t']).len()
}

/// Whether a blank line stands between it and its like.
fn is_set_apart(block: Block) -> bool {
    let pair = block.previous().map(|previous| (previous, block)).or(block.next().map(|next| (block, next)));
    let gap = pair.map_or("", |(upper, lower)| &block.layout.source[upper.span().end..lower.span().start]);
    let is_loose = gap.replace("\r\n", "\n").matches(['\n', '\r']).count() > 1;
    block.form() == Form::Paragraph || block.form() == Form::Item && is_loose
}

/// Each later item takes the number of the one above. Numbers that skip are names, and must stay.
fn renumbering(removed: Block) -> Option<Vec<Edit>> {
    let numbers = Vec::from_iter(successors(Some(removed), |item| item.next()).map_while(Block::number));
    let above = removed.previous().and_then(Block::number);
    let all = Vec::from_iter(above.iter().chain(&numbers).map(|(number, _)| *number));
    let changed = numbers.windows(2).filter(|pair| pair[0].0 != pair[1].0);
    let edits =
        changed.map(|pair| Edit { span: pair[1].1.clone(), replacement: pair[0].0.to_string().into() });
    all.windows(2).all(|pair| (pair[0]..=pair[0] + 1).contains(&pair[1])).then(|| edits.collect())
}

/// The item with the other's marker, and its later lines indented to suit. A numbered list grows only at its end.
fn as_item_after(item: Block, after: Block) -> Option<String> {
    let (old, mut new) = (marker(item), marker(after).to_owned());
    if let Some((number, digits)) = after.number() {
        after.next().is_none().then_some(())?;
        let repeats = after.previous().and_then(Block::number).is_some_and(|(above, _)| above == number);
        new.replace_range(..digits.len(), &(number + u64::from(!repeats)).to_string());
    }
    let (old_width, new_width) =
        (width(&format!("{}{old}", item.indent())), width(&format!("{}{new}", after.indent())));
    let lines = item.text()[old.len()..].split_inclusive(['\n', '\r']).enumerate().map(|(at, line)| {
        let (indent, words) = line.split_at(line.len() - line.trim_start_matches([' ', '\t']).len());
        if at == 0 || old_width == new_width || line.trim_ascii().is_empty() {
            line.to_owned()
        } else {
            " ".repeat(new_width + width(indent).saturating_sub(old_width)) + words
        }
    });
    Some(new + &String::from_iter(lines))
}

/// With the spaces after it.
fn marker(item: Block<'_>) -> &str {
    let sign = item.number().map_or(0, |(_, digits)| digits.len());
    let content = item.text()[sign + 1..].trim_start_matches([' ', '\t']);
    &item.text()[..item.text().len() - content.len()]
}

fn width(margin: &str) -> usize {
    margin.bytes().fold(0, |width, byte| width + if byte == b'\t' { TAB_STOP - width % TAB_STOP } else { 1 })
}
