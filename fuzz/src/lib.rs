//! What must hold for any text that a reader is given.

use reqlens::document::{Document, Format, Gate, Options, Reader, Retag, apply_edits};
use reqlens_runtime::Class;

/// Reads, tags, tags again and untags, with one reader as in an editor.
pub fn read_and_retag(format: Format, source: &str) {
    let options = Options { gate: Gate::Open, ..Options::default() };
    let mut session = Session { reader: format.reader(), format, options };
    let Ok(original) = session.reader.read(source, &session.options) else { return };
    assert_sound_spans(source, &original);

    let class = session.options.class_named("security");
    let tagged = session.retag(source, &original, &class);
    let after = session.read(&tagged);
    assert_eq!(texts(&after), texts(&original), "tags changed the requirements: {tagged:?}");
    assert_eq!(session.retag(&tagged, &after, &class), tagged, "tagging twice differs from once");

    let untagged = session.retag(&tagged, &after, &None);
    session.read(&untagged);
}

struct Session {
    reader: Box<dyn Reader>,
    format: Format,
    options: Options,
}

impl Session {
    fn read(&mut self, source: &str) -> Document {
        let document = self.reader.read(source, &self.options);
        assert_eq!(document, self.format.reader().read(source, &self.options), "a fresh read differs");
        let document = document.unwrap_or_else(|fault| panic!("{fault:?} after an edit: {source:?}"));
        assert_sound_spans(source, &document);
        document
    }

    fn retag(&self, source: &str, document: &Document, class: &Option<Class>) -> String {
        let change = |requirement| Retag { requirement, class: class.clone(), confirmed: true };
        let changes: Vec<_> = document.requirements.iter().map(change).collect();
        apply_edits(source, &self.reader.retag(source, &changes, &self.options))
    }
}

fn texts(document: &Document) -> Vec<&str> {
    document.requirements.iter().map(|requirement| &*requirement.text.plain).collect()
}

fn assert_sound_spans(source: &str, document: &Document) {
    for requirement in &document.requirements {
        let marks = [
            requirement.id.as_ref().map(|id| &id.span),
            requirement.tag.as_ref().map(|tag| &tag.span),
            requirement.unknown_tag.as_ref().map(|tag| &tag.span),
        ];
        for span in marks.into_iter().flatten().chain([&requirement.span, &(0..requirement.anchor)]) {
            assert!(source.get(span.clone()).is_some(), "{span:?} is no span of {source:?}");
        }
    }
}
