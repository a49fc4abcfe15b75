//! What a single line looks like.

use crate::document::Span;
use crate::language::is_ideograph;

/// What stands before a line's content.
pub struct Margin {
    pub length: usize,
    /// In columns, from the last quote mark.
    pub indent: usize,
    pub quotes: usize,
}

pub fn margin(line: &str) -> Margin {
    let mut margin = Margin { length: 0, indent: 0, quotes: 0 };
    for letter in line.chars() {
        match letter {
            ' ' | '\u{a0}' => margin.indent += 1,
            '\u{3000}' => margin.indent += 2,
            '\t' => margin.indent += 4 - margin.indent % 4,
            '>' => (margin.quotes, margin.indent) = (margin.quotes + 1, 0),
            _ => break,
        }
        margin.length += letter.len_utf8();
    }
    margin
}

pub struct Marker {
    /// With the spaces and the task box after it.
    pub length: usize,
    pub ordered: bool,
}

pub fn list_marker(text: &str) -> Option<Marker> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let rest = match text.as_bytes() {
        // Many leave out the space.
        [b'-', ..] if starts_sentence(&text[1..]) || starts_with_words(&text[1..]) => &text[1..],
        [b'-' | b'=', b'>', ..] => spaced(&text[2..])?,
        [b'-' | b'*' | b'+', ..] => spaced(&text[1..])?,
        [b'\\', b'-' | b'*' | b'+', ..] => spaced(&text[2..])?,
        [b'<', ..] => {
            after_element(after_element(text, "ul").or(after_element(text, "ol")).unwrap_or(text), "li")?
        }
        // A definition list.
        [b':', b' ' | b'\t', ..] => &text[1..],
        [first, ..] if !first.is_ascii() => text.strip_prefix(is_bullet)?.trim_start_matches('\u{fe0f}'),
        _ if (1..10).contains(&digits) => after_item_number(&text[digits..])?,
        [b'a'..=b'i', b')' | b'.', ..]
            if text[2..].starts_with(|next| matches!(next, ' ' | '\t') || is_ideograph(next)) =>
        {
            &text[2..]
        }
        [b'(', b'a'..=b'i', b')', ..] => spaced(&text[3..])?,
        [b'i', b'i' | b'v', ..] => ["ii", "iii", "iv"]
            .into_iter()
            .find_map(|numeral| spaced(text.strip_prefix(numeral)?.strip_prefix(['.', ')'])?))?,
        _ => return None,
    };
    let rest = rest.trim_start();
    let rest = match rest.as_bytes() {
        [b'[', b' ' | b'x' | b'X', b']', ..] => spaced(&rest[3..]).map_or(rest, str::trim_start),
        _ => rest,
    };
    Some(Marker { length: text.len() - rest.len(), ordered: digits > 0 })
}

/// What the number of an item is made of.
pub fn is_in_number(letter: char) -> bool {
    matches!(letter, '0'..='9' | '.' | ')')
}

/// What people type for a bullet, and what a word processor's Symbol font leaves behind.
fn is_bullet(letter: char) -> bool {
    "•·●○◦▪▫■□◆◇‣⁃⦁➢➤►▶➡→👉🔹🔸–✓✔✅☑☐❌".contains(letter)
        || matches!(letter, '①'..='⑳' | '\u{f000}'..='\u{f0ff}')
}

/// `1. `, `1) `, and `1- `, `1.- ` or `1 - ` before a capital, which `3-step` and `10 - 20` lack.
fn after_item_number(rest: &str) -> Option<&str> {
    let after_dash = || rest.strip_prefix([' ', '.']).unwrap_or(rest).strip_prefix(['-', '–']);
    let after_stop = rest.strip_prefix(['.', ')']).and_then(spaced);
    after_stop.or_else(|| after_dash().filter(|words| starts_sentence(words.trim_start_matches([' ', '*']))))
}

/// With a capital, but not as an option such as `-DFOO` does.
fn starts_sentence(text: &str) -> bool {
    let mut letters = text.chars();
    letters.next().is_some_and(|first| {
        is_ideograph(first) || first.is_uppercase() && !letters.next().is_some_and(char::is_uppercase)
    })
}

/// With three plain words, which an option such as `-j 4` or `-name file` lacks.
fn starts_with_words(text: &str) -> bool {
    let is_word = |word: &&str| word.len() > 1 && word.chars().all(char::is_lowercase);
    text.split(' ').take(3).filter(is_word).count() == 3
}

/// After the markup of a bold or bracketed id. Most lines of code do not.
pub fn may_start_sentence(text: &str) -> bool {
    let words = text.trim_start_matches(['*', '[']);
    words.starts_with(|first: char| first.is_alphanumeric() && !first.is_lowercase())
}

fn spaced(text: &str) -> Option<&str> {
    (text.is_empty() || text.starts_with([' ', '\t', '\u{a0}'])).then_some(text)
}

/// What follows the opening tag of the named HTML element.
pub fn after_element<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    opens_element(text, name).then(|| text.split_once('>').map_or("", |(_, content)| content))
}

/// The name may end its line or the text, with the rest of the opening tag still to come.
fn opens_element(text: &str, name: &str) -> bool {
    let parts = text.strip_prefix('<').and_then(|text| text.split_at_checked(name.len()));
    parts.is_some_and(|(found, rest)| {
        found.eq_ignore_ascii_case(name)
            && rest.bytes().next().is_none_or(|next| next == b'>' || next.is_ascii_whitespace())
    })
}

/// A heading's level, and where its words are.
pub fn heading(text: &str) -> Option<(u8, Span)> {
    if let [b'<', b'h' | b'H', level @ b'1'..=b'6', ..] = text.as_bytes() {
        return Some((level - b'0', text.len() - after_element(text, &text[1..3])?.len()..text.len()));
    }
    let words = text.trim_start_matches(['#', '\\']);
    let level = text[..text.len() - words.len()].matches('#').count();
    // `#12` and `#include` are no headings, but `##Scope` is meant as one.
    let glued =
        level > 1 && words.starts_with(char::is_alphanumeric) || words.starts_with(|c: char| !c.is_ascii());
    if !(1..=6).contains(&level) || !(glued || spaced(words).is_some()) {
        return None;
    }
    let unclosed = match words.trim_end().rsplit_once('{') {
        Some((words, attributes)) if attributes.starts_with(['#', '.']) && attributes.ends_with('}') => words,
        _ => words.trim_end().trim_end_matches('#'),
    };
    let length = if unclosed.ends_with([' ', '\t']) { unclosed.len() } else { words.len() };
    let start = text.len() - words.len();
    Some((level as u8, start..start + length))
}

/// The run of backticks or tildes that opens a code block.
pub fn fence(text: &str) -> Option<&str> {
    let mark = *text.as_bytes().first().filter(|first| matches!(first, b'`' | b'~'))?;
    let (run, info) = text.split_at(text.bytes().take_while(|&byte| byte == mark).count());
    (run.len() >= 3 && !(mark == b'`' && info.contains('`'))).then_some(run)
}

/// Where the title of MkDocs' `!!! note "Title"` is, or else its type.
pub fn admonition(text: &str) -> Option<Span> {
    let text = text.trim_end();
    let kind = ["!!! ", "??? ", "???+ "].into_iter().find_map(|mark| text.strip_prefix(mark))?;
    match kind.strip_suffix('"').and_then(|open| open.split_once('"')) {
        Some((_, title)) => Some(text.len() - 1 - title.len()..text.len() - 1),
        None => {
            kind.bytes().all(|byte| byte.is_ascii_alphabetic()).then(|| text.len() - kind.len()..text.len())
        }
    }
}

/// Where the title of `:::note[Title]` or `::: note Title` is. It is empty in the `:::` that closes them.
pub fn container(text: &str) -> Option<Span> {
    let text = text.trim_end();
    let kind = text.strip_prefix(":::")?.trim_start_matches([':', ' ']);
    let after_attributes = kind.strip_prefix('{').and_then(|inner| Some(inner.split_once('}')?.1));
    let rest = after_attributes.unwrap_or(kind.trim_start_matches(|letter| !matches!(letter, ' ' | '[')));
    Some(match rest.strip_prefix('[').and_then(|inner| inner.strip_suffix(']')) {
        Some(title) => text.len() - 1 - title.len()..text.len() - 1,
        None => text.len() - rest.trim_start().len()..text.len(),
    })
}

/// A thematic break, or the line under a heading.
pub fn is_rule(text: &str) -> bool {
    let Some(&mark @ (b'-' | b'=' | b'*' | b'_')) = text.as_bytes().first() else { return false };
    text.bytes().all(|byte| byte == mark || byte == b' ' || byte == b'\t')
        && text.bytes().filter(|&byte| byte == mark).count() >= 2
}

pub fn is_table_delimiter(text: &str) -> bool {
    text.bytes().all(|byte| matches!(byte, b'|' | b'-' | b':' | b' ' | b'\t'))
        && text.contains('|')
        && text.contains('-')
}

/// The `+---+---+` between the rows of Pandoc's grid tables.
pub fn is_grid_border(text: &str) -> bool {
    matches!(text.as_bytes(), [b'+', b'-' | b'=' | b':', ..])
        && text.bytes().all(|byte| b"+-=: ".contains(&byte))
}

/// It only provides for what stands elsewhere: a link's address, a footnote, a component of MDX.
pub fn is_definition(text: &str) -> bool {
    is_link_definition(text)
        || text.starts_with("[^") && text.split_once(']').is_some_and(|(_, rest)| rest.starts_with(':'))
        || text.starts_with("import ") && (text.contains(" from '") || text.contains(" from \""))
}

pub fn is_link_definition(text: &str) -> bool {
    let rest = text.strip_prefix('[').and_then(|text| text.split_once(']')?.1.strip_prefix(':'));
    let mut parts = rest.unwrap_or_default().split_whitespace();
    // Chinese has no spaces, so a whole sentence would pass for an address.
    parts.next().is_some_and(|address| address.starts_with(|first: char| first.is_ascii()))
        && parts.next().is_none_or(|title| title.starts_with(['"', '\'', '(']))
}

pub fn cells(row: &str) -> Vec<Span> {
    let mut start = usize::from(row.starts_with('|'));
    let mut cells = Vec::new();
    for pipe in memchr::memchr_iter(b'|', row.as_bytes()) {
        if pipe > 0 && !row[..pipe].ends_with('\\') {
            cells.push(start..pipe);
            start = pipe + 1;
        }
    }
    if !row[start..].trim().is_empty() {
        cells.push(start..row.len());
    }
    cells
}

/// Where each `<tr>` opens.
pub fn row_starts(html: &str) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'<', html.as_bytes()).filter(|&at| opens_element(&html[at..], "tr"))
}

pub fn html_cells(row: &str) -> Vec<Span> {
    let mut cells: Vec<Span> = Vec::new();
    for open in memchr::memchr_iter(b'<', row.as_bytes()) {
        if ["td", "th"].iter().any(|name| opens_element(&row[open..], name)) {
            if let Some(previous) = cells.last_mut() {
                previous.end = open;
            }
            cells.push(open..row.len());
        }
    }
    cells
}
