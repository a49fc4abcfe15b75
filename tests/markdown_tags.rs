//! Reading and writing tags and silencing comments in Markdown.

use reqlens::document::markdown::{MarkdownReader, tag_at};
use reqlens::document::{Options, Reader, Requirement, Retag, TagStyle, apply_edits};
use reqlens_runtime::{Category, Class, Kind};

fn read(source: &str) -> Vec<Requirement> {
    MarkdownReader::default().read(source, &Options::default()).unwrap().requirements
}

fn retagged(source: &str, class: Option<Class>, tag_style: TagStyle) -> String {
    let (mut reader, options) = (MarkdownReader::default(), Options { tag_style, ..Options::default() });
    let found = reader.read(source, &options).unwrap().requirements;
    let changes: Vec<_> = found
        .iter()
        .map(|requirement| Retag { requirement, class: class.clone(), confirmed: true })
        .collect();
    apply_edits(source, &reader.retag(source, &changes, &options))
}

fn functional() -> Option<Class> {
    Some(Class::of_kind(Kind::Functional))
}

#[test]
fn a_tag_follows_the_last_word() {
    let tagged = [
        "- The gate shall lock after\r\n  five wrong PINs. [FR]",
        "- **The gate shall open.** [FR]  \n  Priority: high\n",
        "- The gate shall open. [FR]\\\n  Priority: high\n",
        "| ID | Text |\n|-|-|\n| 🔒🔒 | The gate shall open. [FR]|\n| R2 | The gate shall shut. [FR]",
        "- FR-1: The gate shall accept: [FR]\n  - coins\n  - cards\n",
        "## FR-1 The gate shall open [FR] ##\n",
        "## Functional requirements\n\n- b.[FR]\n",
        "<table><tr><td>FR-1</td><td>The gate shall open. [FR]<td",
        "FR-1: The gate shall open. [FR]\n<table\n><tr><td></td></tr></table>\n",
        "FR-1: The gate shall open, as in case\na)[FR]\n",
        "- FR-1: The gate shall print `ticket\n  Status: paid` on entry. [FR]\n",
        "The gate shall open. <!-- FR --> It is quick. It shall\nshut too. <!-- FR -->\n",
        "It drops <!-- marks. The gate shall open. [FR] It shall shut too. [FR]\n",
        "The gate shall drop <!-- marks and `ticks`. [FR] It shall shut too. [FR]\n",
        "The gate shall drop `<!--` marks. <!-- FR --> It shall shut too. <!-- FR -->\n",
        "The gate shall drop <!DOCTYPE lines. [FR] It shall shut too. [FR]\n",
        "闸机必须打开。<!-- FR -->系统必须记录。 <!-- FR -->",
        "- The gate shall open. <!-- FR -->\n\n[fr]: https://example.org/fr\n",
    ];
    for tagged in tagged {
        let tags = [" [FR]", "[FR]", " <!-- FR -->", "<!-- FR -->"];
        let plain = tags.iter().fold(tagged.to_owned(), |text, tag| text.replace(tag, ""));
        assert_eq!(retagged(&plain, functional(), TagStyle::Brackets), tagged);
        assert_eq!(retagged(tagged, None, TagStyle::Brackets), plain);
    }
    assert_eq!(retagged("- It shall open.", functional(), TagStyle::Comment), "- It shall open. <!-- FR -->");
}

#[test]
fn a_typed_tag_is_read_and_removed_wherever_it_is_sensible() {
    let placements = [
        ("- The gate shall open [nfr: Access Control].", "- The gate shall open."),
        ("- [NFR: access-control] The gate shall open.", "- The gate shall open."),
        ("- **REQ-1** [NFR:access_control] The gate shall open.", "- **REQ-1** The gate shall open."),
        ("- **The gate shall open. [NFR: access-control]**", "- **The gate shall open.**"),
        ("- The gate shall open.\n  <!--NFR: access-control-->\n", "- The gate shall open.\n"),
        (
            "### REQ-1 Gate [NFR: access-control]\nThe gate shall open.",
            "### REQ-1 Gate\nThe gate shall open.",
        ),
        ("| R1 | The gate shall open. | [NFR: access-control] |", "| R1 | The gate shall open. | |"),
    ];
    for (tagged, plain) in placements {
        let [found] = &read(tagged)[..] else { panic!("not one requirement in {tagged}") };
        assert_eq!(&*found.text.plain, "The gate shall open.");
        assert_eq!(found.tag.as_ref().unwrap().class.to_string(), "NFR · access-control");
        assert_eq!(retagged(tagged, None, TagStyle::Brackets), plain);
    }
}

#[test]
fn a_tag_makes_a_requirement_of_anything() {
    let found = read("# Notes\n## Background\nPasses last a day. [FR?: policy]\n");
    assert!(
        matches!(&found[..], [only] if only.certain && only.tag.as_ref().is_some_and(|tag| !tag.confirmed))
    );
}

#[test]
fn ids_links_and_code_are_not_tags() {
    for rest in [
        "as in [FR-1]",
        "[FR](fr.md)",
        "[FR][french]",
        "`[FR]`",
        "\\[FR]",
        "in the [FR] edition",
        "[FR: 12]",
        "[FR]\n\n[FR]: fr.md",
    ] {
        assert_eq!(read(&format!("- The gate shall open {rest}"))[0].tag, None, "{rest}");
    }
}

#[test]
fn an_unknown_word_is_pointed_out_and_replaced() {
    for (source, word) in
        [("- It shall open. [NFR: security, speedy]", "speedy"), ("- It shall open. [NFR: policy]", "policy")]
    {
        let found = &read(source)[0];
        assert!(found.tag.is_some());
        assert_eq!(&source[found.unknown_tag.as_ref().unwrap().span.clone()], word);
        assert_eq!(retagged(source, functional(), TagStyle::Brackets), "- It shall open. [FR]");
    }
}

#[test]
fn a_category_from_the_settings_is_known_from_then_on() {
    let (mut reader, source) = (MarkdownReader::default(), "- It shall open. [NFR: tides]");
    assert!(reader.read(source, &Options::default()).unwrap().requirements[0].unknown_tag.is_some());
    let options = Options { categories: vec![Category::custom("tides")], ..Options::default() };
    assert!(reader.read(source, &options).unwrap().requirements[0].unknown_tag.is_none());
}

#[test]
fn silencing_adds_to_the_comment_on_the_line() {
    let mut source = "- It shall open. [FR]\n- It shall shut.\n".to_owned();
    for rule in ["misfiled", "untagged"] {
        let mut reader = MarkdownReader::default();
        let found = reader.read(&source, &Options::default()).unwrap().requirements;
        source = apply_edits(&source, &[reader.silence(&source, &found[0], rule).unwrap()]);
    }
    assert_eq!(
        source,
        "- It shall open. [FR] <!-- reqlens: ignore misfiled untagged -->\n- It shall shut.\n"
    );
    let covered =
        |source: &str, rule| read(source).iter().map(|found| found.silence.covers(rule)).collect::<Vec<_>>();
    assert_eq!(covered(&source, "untagged"), [true, false]);
    assert_eq!(covered(&source, "duplicate-id"), [false, false]);
    for source in [
        "- It shall open.\n<!-- reqlens: ignore -->\n- It shall shut.\n",
        "It shall open.\nIt shall shut. <!-- reqlens: ignore -->\n",
        "| R1 | It shall open. |\n| R2 | It shall shut. | <!-- reqlens: ignore -->\n",
    ] {
        assert_eq!(covered(source, "misfiled"), [false, true], "{source}");
    }
}

#[test]
fn no_silencing_comment_ends_one_that_the_text_left_open() {
    for (source, is_offered) in
        [("- It shall drop <!-- and `x`.\n", false), ("- It shall drop `<!--`.\n", true)]
    {
        let edit = MarkdownReader::default().silence(source, &read(source)[0], "vague");
        assert_eq!(edit.is_some(), is_offered, "{source}");
    }
}

#[test]
fn a_half_typed_tag_is_found_at_the_cursor() {
    let at_cursor = |typed: &str| {
        let source = typed.replace('^', "");
        tag_at(&source, typed.find('^').unwrap()).map(|tag| (tag.kind, source[tag.word].to_owned()))
    };
    assert_eq!(at_cursor("Ünal [^"), Some((None, String::new())));
    assert_eq!(at_cursor("open. <!-- nf^"), Some((None, "nf".into())));
    assert_eq!(at_cursor("open. [NFR?: audit, se^cu]"), Some((Some(Kind::NonFunctional), "secu".into())));
    for outside in
        ["open. [FR] ^", "open. [FR: audit] ^", "see [the ma^", "[FR-1^", "<!-- FR: audit --> ^", "[\n^"]
    {
        assert_eq!(at_cursor(outside), None, "{outside}");
    }
}
