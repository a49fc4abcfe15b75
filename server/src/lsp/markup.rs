//! Pieces of the text that hints and hovers show.

use tower_lsp_server::ls_types::{Hover, HoverContents, MarkupContent, MarkupKind, Range};

use super::capabilities::Abilities;

pub fn percent(probability: f32) -> String {
    format!("{:.0}%", probability * 100.0)
}

/// A document's text must not become a link, an image or HTML in a hover. Neovim shows each backslash, so a mark
/// that can start nothing where it stands gets none.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        let is_markup = match letter {
            ':' | '!' | '&' => !after.starts_with(' '),
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            '.' => text.get(at.saturating_sub(3)..at).is_some_and(|word| word.eq_ignore_ascii_case("www")),
            _ => "\\`*[]<>#|~$@".contains(letter),
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}

pub fn hover(markdown: String, range: Range, abilities: Abilities) -> Hover {
    let (kind, value) = if abilities.plain_hover {
        (MarkupKind::PlainText, plain(&markdown))
    } else {
        (MarkupKind::Markdown, markdown)
    };
    Hover { contents: HoverContents::Markup(MarkupContent { kind, value }), range: Some(range) }
}

fn plain(markdown: &str) -> String {
    use pulldown_cmark::{Event, Parser, TagEnd};
    let pieces = Parser::new(markdown).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::End(TagEnd::Paragraph | TagEnd::Item) | Event::SoftBreak | Event::HardBreak => "\n".into(),
        _ => "".into(),
    });
    pieces.fold(String::new(), |text, piece| text + &piece)
}
