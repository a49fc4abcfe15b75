//! Broken and hostile ReqIF gets a clear answer, and does no harm.

mod common;

use common::Project;
use common::reqif::{Export, OPENS, zipped};

fn refusal(name: &str, bytes: impl AsRef<[u8]>) -> String {
    let project = Project::with(&[]);
    project.write(name, &bytes);
    let output = project.run(&["tag", name]);
    assert_eq!(output.code, 2, "{}", output.stderr);
    assert!(project.bytes(name) == bytes.as_ref() && project.root().read_dir().unwrap().count() == 1);
    output.stderr
}

#[test]
fn malformed_xml_gets_line_column_and_cause() {
    for (fault, column, cause) in [
        ("<A>é & b</A>", 6, "must be written `&amp;`"),
        ("<A b=\"R&D\"/>", 8, "must be written `&amp;`"),
        ("<A>&ouml;</A>", 4, "no entity `&ouml;`"),
        ("<A>&#1;</A>", 4, "no character `&#1;`"),
        ("<A>\u{b}</A>", 4, "no control character U+000B"),
        ("<A>1 < 2</A>", 6, "`&lt;`"),
        ("<A b=\"<\"/>", 7, "`&lt;`"),
        ("<A></B>", 4, "expected `</A>`, but `</B>` was found"),
        ("<A b=c/>", 1, "in the attributes of `A`"),
        ("<A b='1' b='2'/>", 1, "duplicated attribute"),
        ("<!-- open", 1, "comment not closed"),
        ("<?xml version='1.0'?>", 1, "declaration inside an element"),
        ("</REQ-IF> words", 11, "text outside"),
        ("</REQ-IF><REQ-IF>", 10, "a second root"),
    ] {
        let answer = refusal("a.reqif", format!("<REQ-IF>\r\n{fault}</REQ-IF>"));
        assert!(
            answer.starts_with(&format!("error: a.reqif: line 2, column {column}: "))
                && answer.contains(cause),
            "{answer}"
        );
    }
    assert!(refusal("a.reqif", "<REQ-IF><CORE-CONTENT>").contains("ends before `</CORE-CONTENT>`"));
    assert!(refusal("a.reqif", "").contains("no XML element"));
    assert!(refusal("a.reqif", "<RIF/>").contains("the root is `RIF`"));
    assert!(refusal("a.reqif", "<?xml version='1.0' encoding='EBCDIC'?>").contains("`EBCDIC` is unknown"));
    assert!(refusal("a.reqif", b"<REQ-IF>\xe9</REQ-IF>").contains("column 9: not valid UTF-8"));
}

#[test]
fn entities_are_never_expanded() {
    for entity in [r#"<!ENTITY a "aa"><!ENTITY b "&a;&a;">"#, r#"<!ENTITY b SYSTEM "neighbour.txt">"#] {
        let answer = refusal("a.reqif", format!("<!DOCTYPE REQ-IF [{entity}]><REQ-IF>&b;</REQ-IF>"));
        assert!(answer.contains("the DOCTYPE declares entities"), "{answer}");
    }
}

#[test]
fn nesting_is_read_up_to_its_limit_and_refused_beyond() {
    let nested = |depth| {
        (1..=depth)
            .fold(Export::default(), |export, depth| export.object(depth, "", &[("S:Text", OPENS)]))
            .xml()
    };
    let project = Project::with(&[("a.reqif", &nested(252))]);
    assert_eq!(project.json(&["classify"]).len(), 252);
    assert!(refusal("a.reqif", nested(253)).contains("limit of 512"));
    assert!(refusal("a.reqif", format!("<REQ-IF>{}", "<a>".repeat(100_000))).contains("limit of 512"));
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let project = Project::with(&[]);
    std::fs::File::create(project.path("a.reqif")).unwrap().set_len((512 << 20) + 1).unwrap();
    assert!(project.run(&["check"]).stderr.contains("a.reqif: larger than the limit of 512 MiB"));
}

#[test]
fn bad_archives_are_named() {
    let xml = Export::lift().xml();
    for name in ["../out.png", "a\\..\\..\\out.reqif", "/out.png", "C:\\out.png"] {
        let answer = refusal("a.reqifz", zipped(&[("a.reqif", xml.as_bytes()), (name, b"")]));
        assert!(answer.contains(&format!("`{name}` points outside the archive")), "{answer}");
    }
    let whole = zipped(&[("a.reqif", xml.as_bytes())]);
    assert!(refusal("a.reqifz", &whole[..whole.len() / 2]).contains("not a readable zip archive"));
    assert!(refusal("a.reqifz", zipped(&[("a.png", b"")])).contains("no .reqif file"));
    assert!(
        refusal("a.reqifz", zipped(&[("in.reqif", b"<REQ-IF>")]))
            .contains("a.reqifz!in.reqif: line 1, column 9")
    );

    let size_field = whole.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    for (claimed, cause) in [(600u32 << 20, "limit of 512 MiB"), (100, "a.reqif: the entry")] {
        let mut lying = whole.clone();
        lying[size_field..size_field + 4].copy_from_slice(&claimed.to_le_bytes());
        let answer = refusal("a.reqifz", lying);
        assert!(answer.contains(cause), "{answer}");
    }
}

#[test]
fn an_archive_of_too_many_entries_is_refused() {
    let mut writer = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for number in 0..=100_000 {
        writer.add_directory(number.to_string(), zip::write::SimpleFileOptions::default()).unwrap();
    }
    assert!(refusal("a.reqifz", writer.finish().unwrap().into_inner()).contains("limit of 100000 entries"));
}
