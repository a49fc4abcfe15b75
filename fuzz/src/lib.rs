//! What must hold for any text that a reader is given.

use reqlens::document::{Change, Document, Gate, Options, Reader, Retag, Unreadable, apply_edits};
use reqlens_runtime::Class;

type NewReader = fn() -> Box<dyn Reader>;

/// Reads, cuts a piece out, puts it back, tags, tags again and untags, with one reader as in an editor.
pub fn read_and_retag(new_reader: NewReader, source: &str) {
    let options = Options { gate: Gate::Open, ..Options::default() };
    let mut session = Session { reader: new_reader(), new_reader, options, last: String::new() };
    let Ok(original) = session.reread(source) else { return };
    assert_sound_spans(source, &original);

    let [from, to] = [4, 5].map(|tenths| source.floor_char_boundary(source.len() * tenths / 10));
    // The cut may well break it.
    let _ = session.reread(&[&source[..from], &source[to..]].concat());
    session.read(source);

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
    new_reader: NewReader,
    options: Options,
    last: String,
}

impl Session {
    fn reread(&mut self, source: &str) -> Result<Document, Unreadable> {
        let change = Change::between(&std::mem::replace(&mut self.last, source.into()), source);
        let document = self.reader.reread(source, &change, &self.options).map(Document::from);
        assert_eq!(document, (self.new_reader)().read(source, &self.options), "a fresh read differs");
        document
    }

    fn read(&mut self, source: &str) -> Document {
        let document =
            self.reread(source).unwrap_or_else(|fault| panic!("{fault:?} after an edit: {source:?}"));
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
