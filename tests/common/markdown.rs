//! Reads Markdown, and compares what is found with what is expected.

use reqlens::document::markdown::MarkdownReader;
use reqlens::document::{Document, Options, Reader, Requirement};

pub fn read_named(name: &str, source: &str) -> Document {
    MarkdownReader::default().read(source, &Options { name: name.into(), ..Options::default() }).unwrap()
}

pub fn read(source: &str) -> Vec<Requirement> {
    read_named("", source).requirements
}

/// `line | id | declared class | text` for each requirement. It is the same however the file was saved.
#[track_caller]
pub fn assert_finds(source: &str, expected: &[&str]) {
    let saved = [
        source.into(),
        source.replace('\n', "\r\n"),
        source.replace('\n', "\r"),
        format!("\u{feff}{}", source.trim_end()),
    ];
    for source in saved {
        let describe = |found: &Requirement| {
            let line = source[..found.span.start].replace("\r\n", "\n").matches(['\n', '\r']).count() + 1;
            let id = found.id.as_ref().map_or("", |id| &id.name);
            let class =
                found.declared.as_ref().map(|declared| declared.class.to_string()).unwrap_or_default();
            format!("{line} | {id} | {class} | {}", found.text.plain)
        };
        assert_eq!(read(&source).iter().map(describe).collect::<Vec<_>>(), expected, "in {source:?}");
    }
}
