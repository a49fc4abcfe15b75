//! Pieces of the text that hints and hovers show.

pub fn percent(probability: f32) -> String {
    format!("{:.0}%", probability * 100.0)
}

/// A document's text must not become a link, an image or HTML in a hover.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        if "\\`*_[]<>&!#|~$:@".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}

/// For a client that cannot show Markdown.
pub fn plain(markdown: &str) -> String {
    use pulldown_cmark::{Event, Parser, TagEnd};
    let pieces = Parser::new(markdown).map(|event| match event {
        Event::Text(text) | Event::Code(text) => text,
        Event::End(TagEnd::Paragraph | TagEnd::Item) | Event::SoftBreak | Event::HardBreak => "\n".into(),
        _ => "".into(),
    });
    pieces.fold(String::new(), |text, piece| text + &piece)
}
