//! What holds for any ReqIF: reading an edit equals reading afresh, words are where they are said to be,
//! and tags change nothing else.

mod common;

use common::reqif::{Export, spellings, without_stamps};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use reqlens::document::reqif::ReqifReader;
use reqlens::document::{Change, Document, Options, Reader, Retag, apply_edits};
use reqlens_runtime::Class;

#[rustfmt::skip]
const WORDS: &[&str] = &[
    "The lift shall ", "stop", ".", ":", " ", "  \n ", "&amp;", "&#233;", "&#xA0;", "&#x1F6D7;", "电梯", "\u{feff}", "Security: ", "\u{a0}", "]]&gt;",
];
const MARKUP: &[&str] = &[
    "<xhtml:br/>",
    "<xhtml:b>bold</xhtml:b>",
    "<!-- -->",
    "<![CDATA[<raw>]]>",
    "<xhtml:object>OLE</xhtml:object>",
];
#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", "", "x", "<", ">", "&", "\"", "/", "\0", "<!--", "-->", "<a>", "</a>", "<a/>", "<!DOCTYPE a>", "<?xml version='1.0'?>", "</SPEC-OBJECT>",
    "</SPEC-OBJECT><SPEC-OBJECT>", "<![CDATA[", "1",
];
/// Types and texts that make an object a section, the stem of a list, an item or none of them.
const OBJECTS: &[(&str, &str)] = &[
    ("Heading", "Security requirements"),
    ("Heading", "Functional requirements"),
    ("Heading", "The lift shall do these things:"),
    ("Figure", "The shaft"),
    ("Information", "The lift has these parts:"),
    ("Plain requirement", "The lift shall:"),
    ("Plain requirement", "The lift shall stop."),
    ("Object", "open its doors"),
];

fn files() -> impl Strategy<Value = String> {
    let words =
        |from: Vec<&'static str>| prop::collection::vec(select(from), 0..7).prop_map(|words| words.concat());
    let text = prop_oneof![
        words(WORDS.into()).prop_map(|text| ("Plain requirement", "S:Text", text)),
        words([WORDS, MARKUP].concat()).prop_map(|text| ("Requirement", "X:Text", text)),
        words(WORDS.into()).prop_map(|text| ("Heading", "S:Text", text)),
    ];
    (prop::collection::vec((0..4usize, text), 1..6), any::<Index>()).prop_map(|(objects, spelling)| {
        let export = objects.iter().fold(Export::default(), |export, (depth, (of_type, attribute, text))| {
            let deepest = export.places.last().map_or(1, |place| place.0 + 1);
            export.object(deepest.min(*depth), of_type, &[(attribute, text)])
        });
        spelling.get(&spellings(&export.xml())).clone()
    })
}

fn retagged(source: &str, class: Option<Class>) -> (Document, String) {
    let (mut reader, options) = (ReqifReader::default(), Options::default());
    let document = reader.read(source, &options).unwrap();
    let changes = document.requirements.iter().map(|requirement| Retag {
        requirement,
        class: class.clone(),
        confirmed: true,
    });
    let edited = apply_edits(source, &reader.retag(source, &changes.collect::<Vec<_>>(), &options));
    (document, edited)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn reading_after_edits_equals_reading_afresh(
        source in files(),
        is_tagged: bool,
        page_size in 1..5usize,
        edits in prop::collection::vec((any::<Index>(), any::<bool>(), 0..3usize, select([WORDS, MARKUP, SCRAPS].concat())), 1..20),
    ) {
        let class = Options::default().class_named("safety");
        let mut source = if is_tagged { retagged(&source, class.clone()).1 } else { source };
        let (mut reader, options) = (ReqifReader::with_page_size(page_size), Options::default());
        let (mut last, mut given) = (reader.read(&source, &options).unwrap(), source.clone());
        for (place, in_text, removed, typed) in edits {
            let start = match &last.requirements[..] {
                requirements @ [_, ..] if in_text => place.get(requirements).anchor,
                _ => source.floor_char_boundary(place.index(source.len())),
            };
            let mut edited = source.clone();
            edited.replace_range(start..source.ceil_char_boundary(start + removed), typed);
            let read = reader.reread(&edited, &Change::between(&given, &edited), &options).map(Document::from);
            given.clone_from(&edited);
            prop_assert_eq!(&read, &ReqifReader::default().read(&edited, &options), "in {}", edited);
            // A broken edit is undone, so that the later ones count too.
            if let Ok(document) = read {
                let tagged = retagged(&edited, class.clone()).1;
                prop_assert!(ReqifReader::default().read(&tagged, &options).is_ok(), "in {}", tagged);
                (source, last) = (edited, document);
            }
        }
    }

    #[test]
    fn an_object_bears_on_other_pages_in_any_order(
        objects in prop::collection::vec((0..5usize, any::<Index>(), select(OBJECTS)), 1..25),
        is_shuffled: bool,
        page_size in 1..5usize,
        edits in prop::collection::vec((any::<Index>(), select(OBJECTS)), 1..12),
    ) {
        let write = |objects: &[(usize, Index, (&str, &str))]| {
            let mut export = Export::default();
            // Every type is defined from the start, so that an edit stays inside its object.
            for (of_type, text) in OBJECTS {
                export = export.object(0, of_type, &[("S:Text", text)]);
            }
            for (depth, other, (of_type, text)) in objects {
                let deepest = export.places.last().map_or(1, |place| place.0 + 1);
                export = export.object(deepest.min(*depth), of_type, &[("S:Text", text)]);
                if let Some(place) = export.places.last_mut().filter(|_| is_shuffled) {
                    place.1 = OBJECTS.len() + other.index(objects.len());
                }
            }
            export.xml()
        };
        let (mut reader, options) = (ReqifReader::with_page_size(page_size), Options::default());
        let (mut objects, mut given) = (objects, String::new());
        for (place, object) in edits {
            place.get_mut(&mut objects).2 = object;
            let source = write(&objects);
            let read = reader.reread(&source, &Change::between(&given, &source), &options).unwrap();
            prop_assert_eq!(Document::from(read), ReqifReader::default().read(&source, &options).unwrap(), "in {}", source);
            given = source;
        }
    }

    #[test]
    fn words_stand_where_they_are_located(source in files()) {
        for requirement in retagged(&source, None).0.requirements {
            for word in ["lift", "stop", "bold", "电梯", "<raw>", "é"] {
                for (start, _) in requirement.text.plain.match_indices(word) {
                    let written = &source[requirement.text.locate(start..start + word.len())];
                    prop_assert_eq!(written, word.replace('é', "&#233;"));
                }
            }
        }
    }

    #[test]
    fn tags_change_nothing_but_themselves(source in files(), names in [select(&["FR", "NFR", "policy", "audit"][..]), select(&["FR", "legal"][..])]) {
        let [first, second] = names.map(|name| Options::default().class_named(name));
        let (before, tagged) = retagged(&source, first);
        let changed = retagged(&tagged, second.clone()).1;
        let (after, again) = retagged(&changed, second.clone());
        prop_assert_eq!(&again, &changed);
        prop_assert_eq!(before.requirements.len(), after.requirements.len());
        for (old, new) in before.requirements.iter().zip(&after.requirements) {
            prop_assert_eq!(&old.text.plain, &new.text.plain);
            prop_assert_eq!(new.tag.as_ref().map(|tag| &*tag.class), second.as_ref());
        }
        prop_assert_eq!(without_stamps(&retagged(&changed, None).1), without_stamps(&source));
    }
}
