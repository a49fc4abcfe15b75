//! A unified diff, made from the edits themselves, so that the edited file is never held.

use std::io::{self, Write};

use anyhow::{Result, ensure};

use super::print;
use crate::document::{Edit, Span};

const CONTEXT_LINES: usize = 3;
/// A ReqIF file may be a single line, which a diff would have to hold with all its tags.
const LONGEST_LINE: usize = 64 << 20;

/// Whole lines of the source, with the edits in them.
struct Stretch<'a> {
    span: Span,
    edits: &'a [Edit],
}

/// Whole lines of the source, and those that take their place.
struct Change {
    old: Span,
    new: String,
}

pub fn show(name: &str, source: &str, edits: &[Edit]) -> Result<()> {
    let fits = |Stretch { span, edits }| {
        span.len() + edits.iter().map(|edit| edit.replacement.len()).sum::<usize>() <= LONGEST_LINE
    };
    ensure!(
        stretches(source, edits).all(fits),
        "{name}: a line of the diff would pass the limit of {} MiB; write a copy with --output",
        LONGEST_LINE >> 20
    );
    print(|out| write(out, name, source, edits))
}

fn write(out: &mut dyn Write, name: &str, source: &str, edits: &[Edit]) -> io::Result<()> {
    writeln!(out, "--- {name}\n+++ {name}")?;
    let mut changes = stretches(source, edits).map(|stretch| Change::of(source, stretch));
    let (mut done, mut old_line, mut new_line) = (0, 0, 0);
    // A hunk's header counts its lines, so each hunk is gone through twice.
    while let Some((span, count, growth)) = next_hunk(source, changes.clone()) {
        let (passed, old) = (line_count(&source[done..span.start]), line_count(&source[span.clone()]));
        let new = old.saturating_add_signed(growth);
        writeln!(out, "@@ -{} +{} @@", range(old_line + passed, old), range(new_line + passed, new))?;
        (done, old_line, new_line) = (span.end, old_line + passed + old, new_line + passed + new);
        let mut written = span.start;
        for Change { old, new } in changes.by_ref().take(count) {
            write_lines(out, ' ', &source[written..old.start])?;
            write_lines(out, '-', &source[old.clone()])?;
            write_lines(out, '+', &new)?;
            written = old.end;
        }
        write_lines(out, ' ', &source[written..span.end])?;
    }
    Ok(())
}

/// Its span with the context, the number of its changes, and the lines that they add.
fn next_hunk(source: &str, changes: impl Iterator<Item = Change>) -> Option<(Span, usize, isize)> {
    let mut changes = changes.peekable();
    let start = changes.peek()?.old.start;
    let (mut end, mut count, mut growth) = (start, 0, 0);
    while let Some(Change { old, new }) =
        changes.next_if(|next| line_count(&source[end..next.old.start]) <= 2 * CONTEXT_LINES)
    {
        (end, count) = (old.end, count + 1);
        growth += line_count(&new) as isize - line_count(&source[old]) as isize;
    }
    let before: usize = lines(&source[..start]).rev().take(CONTEXT_LINES).map(str::len).sum();
    let after: usize = lines(&source[end..]).take(CONTEXT_LINES).map(str::len).sum();
    Some((start - before..end + after, count, growth))
}

fn stretches<'a>(source: &'a str, mut edits: &'a [Edit]) -> impl Iterator<Item = Stretch<'a>> + Clone {
    std::iter::from_fn(move || {
        let start = source[..edits.first()?.span.start].rfind('\n').map_or(0, |end| end + 1);
        let (mut last_byte, mut count) = (start, 0);
        while let Some(edit) = edits.get(count).filter(|edit| count == 0 || edit.span.start <= last_byte) {
            if edit.span.end >= last_byte {
                last_byte = source[edit.span.end..].find('\n').map_or(source.len(), |at| edit.span.end + at);
            }
            count += 1;
        }
        Some(Stretch { span: start..source.len().min(last_byte + 1), edits: edits.split_off(..count)? })
    })
}

impl Change {
    /// Without the lines at either end that stay as they are.
    fn of(source: &str, Stretch { span, edits }: Stretch) -> Self {
        let (mut new, mut copied) = (String::new(), span.start);
        for edit in edits {
            new.extend([&source[copied..edit.span.start], &edit.replacement]);
            copied = edit.span.end;
        }
        new.push_str(&source[copied..span.end]);
        let old = &source[span.clone()];
        let head = shared_length(lines(old), lines(&new));
        let tail = shared_length(lines(&old[head..]).rev(), lines(&new[head..]).rev());
        new.truncate(new.len() - tail);
        new.drain(..head);
        Self { old: span.start + head..span.end - tail, new }
    }
}

fn shared_length<'a>(old: impl Iterator<Item = &'a str>, new: impl Iterator<Item = &'a str>) -> usize {
    old.zip(new).take_while(|(old, new)| old == new).map(|(line, _)| line.len()).sum()
}

/// As `patch` and git count them: a lone carriage return ends none.
fn lines(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split_inclusive('\n')
}

fn line_count(text: &str) -> usize {
    lines(text).count()
}

fn range(lines_before: usize, count: usize) -> String {
    format!("{},{count}", lines_before + count.min(1))
}

fn write_lines(out: &mut dyn Write, sign: char, text: &str) -> io::Result<()> {
    lines(text).try_for_each(|line| {
        let note = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
        write!(out, "{sign}{line}{note}")
    })
}
