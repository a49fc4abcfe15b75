//! Reads the word files, one for each language.
//!
//! A file has up to four parts, each opened by a `[[name]]` line:
//!
//! | Part | Tells | Its lists are named in |
//! |---|---|---|
//! | `sentences` | What a sentence is doing | `cues.rs` |
//! | `titles` | What a heading, a label or a column's name says | `title.rs` |
//! | `ids` | What the letters of an id say | `id_prefix.rs` |
//! | `wording` | What the review rules look for | `wording/mod.rs` |
//!
//! A part is a series of lists: a `[name]` line, then entries separated by commas or line ends. Entries match whole
//! words, without regard to letter case, accents or punctuation. `word*` matches any ending, `*ending` any word
//! that ends so. A line that starts with `#` is a comment. All languages are matched at once, so an entry must not
//! be a common word with another meaning in one of the others.

use memchr::memmem::find;

const LANGUAGES: [&str; 7] = [
    include_str!("words/en.txt"),
    include_str!("words/tr.txt"),
    include_str!("words/de.txt"),
    include_str!("words/es.txt"),
    include_str!("words/pt.txt"),
    include_str!("words/fr.txt"),
    include_str!("words/zh.txt"),
];

/// The lists of one part, language by language: each one's name, and its entries as they are written.
pub fn lists(part: &str) -> impl Iterator<Item = (&'static str, impl Iterator<Item = &'static str>)> {
    let opening = format!("\n[[{part}]]");
    let parts = LANGUAGES.into_iter().filter_map(move |file| {
        let rest = &file[find(file.as_bytes(), opening.as_bytes())? + opening.len()..];
        Some(find(rest.as_bytes(), b"\n[[").map_or(rest, |end| &rest[..end]))
    });
    let lists = parts.flat_map(|part| part.split("\n[").skip(1)).filter_map(|list| list.split_once(']'));
    lists.map(|(name, lines)| {
        let entries = lines.lines().filter(|line| !line.starts_with('#')).flat_map(|line| line.split(','));
        (name, entries.map(str::trim).filter(|entry| !entry.is_empty()))
    })
}
