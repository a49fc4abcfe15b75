//! Builds ReqIF files in the shapes that producers write, and checks tagged ones with none of the product's code.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{Cursor, Write};

use regex::Regex;

pub const STAMP: &str = r#"LAST-CHANGE="2020-02-02T10:00:00Z""#;
pub const OPENS: &str = "The lift shall open its doors when it arrives.";
pub const ENCRYPTS: &str = "All service data shall be encrypted with AES-256.";

/// An attribute is `S:name` for a string, `X:name` for XHTML, or `E:name=one|other` for an enumeration.
/// Types, attributes and enumerations are defined as the objects come to use them.
#[derive(Clone, Default)]
pub struct Export {
    types: Vec<(String, Vec<String>)>,
    objects: Vec<String>,
    /// Depth from 1, and the object's number.
    pub places: Vec<(usize, usize)>,
}

impl Export {
    /// A heading, two requirements and a note, as DOORS writes them.
    pub fn lift() -> Self {
        let sort = "E:Object Type=Requirement|Information";
        Self::default()
            .object(1, "", &[("S:ReqIF.ForeignID", "1"), ("X:ReqIF.ChapterName", "Doors")])
            .object(2, "", &[("S:ReqIF.ForeignID", "2"), ("X:ReqIF.Text", OPENS), (sort, "Requirement")])
            .object(2, "", &[("S:ReqIF.ForeignID", "3"), ("X:ReqIF.Text", ENCRYPTS), (sort, "Requirement")])
            .object(
                2,
                "",
                &[("S:ReqIF.ForeignID", "4"), ("X:ReqIF.Text", "Staff must knock."), (sort, "Information")],
            )
    }

    /// Depth 0 leaves it out of the hierarchy. A value is XML as it stands; an empty choice writes no value.
    pub fn object(mut self, depth: usize, type_name: &str, values: &[(&str, &str)]) -> Self {
        let t = place(&mut self.types, |(name, _)| name == type_name, (type_name.into(), Vec::new()));
        let mut written = String::new();
        for (attribute, value) in values {
            let a = place(&mut self.types[t].1, |known| known == attribute, attribute.to_string());
            let sort = sort_of(attribute);
            let definition = format!(
                "<DEFINITION>{}</DEFINITION>",
                link(&format!("ATTRIBUTE-DEFINITION-{sort}"), &format!("a{t}-{a}"))
            );
            let (head, body) = match sort {
                "STRING" => (format!(r#" THE-VALUE="{value}""#), String::new()),
                "XHTML" => (String::new(), format!("<THE-VALUE><xhtml:div>{value}</xhtml:div></THE-VALUE>")),
                _ => match choices_of(attribute).position(|choice| choice == *value) {
                    Some(c) => (
                        String::new(),
                        format!("<VALUES>{}</VALUES>", link("ENUM-VALUE", &format!("c{t}-{a}-{c}"))),
                    ),
                    None => continue,
                },
            };
            written +=
                &format!("\n      <ATTRIBUTE-VALUE-{sort}{head}>{definition}{body}</ATTRIBUTE-VALUE-{sort}>");
        }
        let (number, of_type) = (self.objects.len(), link("SPEC-OBJECT-TYPE", &format!("t{t}")));
        self.objects.push(format!(
            "  <SPEC-OBJECT IDENTIFIER=\"o{number}\" {STAMP}>\n    <VALUES>{written}\n    </VALUES>\n    <TYPE>{of_type}</TYPE>\n  </SPEC-OBJECT>\n"
        ));
        self.places.extend((depth > 0).then_some((depth, number)));
        self
    }

    pub fn xml(&self) -> String {
        let (mut datatypes, mut types, mut hierarchy) = (String::new(), String::new(), String::new());
        for (t, (name, attributes)) in self.types.iter().enumerate() {
            let name = if name.is_empty() { String::new() } else { format!(r#" LONG-NAME="{name}""#) };
            types += &format!("  <SPEC-OBJECT-TYPE IDENTIFIER=\"t{t}\" {STAMP}{name}><SPEC-ATTRIBUTES>\n");
            for (a, attribute) in attributes.iter().enumerate() {
                let (sort, name) = (sort_of(attribute), attribute[2..].split('=').next().unwrap());
                let choices = choices_of(attribute).enumerate().map(|(c, choice)| {
                    format!(r#"<ENUM-VALUE IDENTIFIER="c{t}-{a}-{c}" {STAMP} LONG-NAME="{choice}"><PROPERTIES><EMBEDDED-VALUE KEY="{c}" OTHER-CONTENT=""/></PROPERTIES></ENUM-VALUE>"#)
                });
                let (limit, body, flag) = match sort {
                    "STRING" => (r#" MAX-LENGTH="999""#, String::new(), ""),
                    "XHTML" => ("", String::new(), ""),
                    _ => (
                        "",
                        format!("<SPECIFIED-VALUES>{}</SPECIFIED-VALUES>", choices.collect::<String>()),
                        r#" MULTI-VALUED="false""#,
                    ),
                };
                let datatype = format!("DATATYPE-DEFINITION-{sort}");
                datatypes +=
                    &format!("  <{datatype} IDENTIFIER=\"d{t}-{a}\" {STAMP}{limit}>{body}</{datatype}>\n");
                types += &format!(
                    "    <ATTRIBUTE-DEFINITION-{sort} IDENTIFIER=\"a{t}-{a}\" {STAMP} LONG-NAME=\"{name}\"{flag}><TYPE>{}</TYPE></ATTRIBUTE-DEFINITION-{sort}>\n",
                    link(&datatype, &format!("d{t}-{a}"))
                );
            }
            types += "  </SPEC-ATTRIBUTES></SPEC-OBJECT-TYPE>\n";
        }
        for (h, (depth, number)) in self.places.iter().enumerate() {
            let object = link("SPEC-OBJECT", &format!("o{number}"));
            let next_depth = self.places.get(h + 1).map_or(1, |next| next.0);
            hierarchy +=
                &format!("<SPEC-HIERARCHY IDENTIFIER=\"h{h}\" {STAMP}><OBJECT>{object}</OBJECT><CHILDREN>\n");
            hierarchy += &"</CHILDREN></SPEC-HIERARCHY>".repeat(depth + 1 - next_depth);
        }
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<REQ-IF xmlns="http://www.omg.org/spec/ReqIF/20110401/reqif.xsd" xmlns:xhtml="http://www.w3.org/1999/xhtml">
<THE-HEADER><REQ-IF-HEADER IDENTIFIER="header"><CREATION-TIME>2020-02-02T10:00:00Z</CREATION-TIME><REQ-IF-TOOL-ID>t</REQ-IF-TOOL-ID><REQ-IF-VERSION>1.0</REQ-IF-VERSION><SOURCE-TOOL-ID>t</SOURCE-TOOL-ID><TITLE>Lift</TITLE></REQ-IF-HEADER></THE-HEADER>
<CORE-CONTENT><REQ-IF-CONTENT>
<DATATYPES>
{datatypes}</DATATYPES>
<SPEC-TYPES>
{types}  <SPECIFICATION-TYPE IDENTIFIER="module" {STAMP}/>
</SPEC-TYPES>
<SPEC-OBJECTS>
{}</SPEC-OBJECTS>
<SPECIFICATIONS><SPECIFICATION IDENTIFIER="lift" {STAMP}><TYPE><SPECIFICATION-TYPE-REF>module</SPECIFICATION-TYPE-REF></TYPE><CHILDREN>
{hierarchy}</CHILDREN></SPECIFICATION></SPECIFICATIONS>
</REQ-IF-CONTENT></CORE-CONTENT>
</REQ-IF>
"#,
            self.objects.concat()
        )
    }
}

fn place<T>(list: &mut Vec<T>, is_it: impl Fn(&T) -> bool, new: T) -> usize {
    list.iter().position(is_it).unwrap_or_else(|| {
        list.push(new);
        list.len() - 1
    })
}

fn sort_of(attribute: &str) -> &'static str {
    match &attribute[..2] {
        "S:" => "STRING",
        "X:" => "XHTML",
        _ => "ENUMERATION",
    }
}

fn choices_of(attribute: &str) -> impl Iterator<Item = &str> {
    attribute.split(['=', '|']).skip(1)
}

fn link(element: &str, id: &str) -> String {
    format!("<{element}-REF>{id}</{element}-REF>")
}

pub fn replace_all(xml: &str, pattern: &str, with: &str) -> String {
    // Property tests ask for the same few patterns many times, and compiling one is slow.
    thread_local!(static COMPILED: RefCell<BTreeMap<String, Regex>> = RefCell::default());
    COMPILED.with_borrow_mut(|compiled| {
        let regex = compiled.entry(pattern.into()).or_insert_with(|| Regex::new(pattern).unwrap());
        regex.replace_all(xml, with).into_owned()
    })
}

/// The same file as other producers would spell it.
pub fn spellings(xml: &str) -> Vec<String> {
    let prefixed = replace_all(xml, "<(/?)([A-Z])", "<${1}rif:$2").replace("xmlns=", "xmlns:rif=");
    vec![
        xml.into(),
        prefixed,
        format!("\n<!-- From the supplier. -->\n{xml}"),
        format!("\u{feff}{}", xml.replace('\n', "\r\n")),
        xml.replace('\n', "\r").replace("  ", "\t"),
        replace_all(xml, r"\n *", ""),
        xml.split_once('\n').unwrap().1.replace("=\"", " = '").replace('"', "'"),
        xml.replace("<xhtml:div", r#"<div xmlns="http://www.w3.org/1999/xhtml""#).replace("xhtml:", ""),
        replace_all(xml, r"(?s)(<DATATYPES>.*</SPEC-TYPES>)\n(.*</SPECIFICATIONS>)", "$2\n$1"),
    ]
}

pub fn without_stamps(xml: &str) -> String {
    replace_all(xml, r#"(LAST-CHANGE\s*=\s*)["'][^"']*["']"#, "$1")
}

/// What the schema does not catch: dangling references, doubled identifiers, and doubled values.
pub fn faults(xml: &str) -> BTreeSet<String> {
    let all = |pattern: &Regex, text: &str| -> Vec<String> {
        pattern.captures_iter(text).map(|found| found[1].trim().to_owned()).collect()
    };
    let doubled = |names: &[String]| -> Vec<String> {
        let mut seen = BTreeSet::new();
        names.iter().filter(|name| !seen.insert(*name)).map(|name| format!("doubled {name}")).collect()
    };
    let ids = all(&Regex::new(r#"IDENTIFIER\s*=\s*["']([^"']*)"#).unwrap(), xml);
    let known: BTreeSet<_> = ids.iter().collect();
    let references = all(&Regex::new(r"<[A-Za-z:-]+-REF>([^<]*)").unwrap(), xml);
    let mut faults: BTreeSet<_> = doubled(&ids).into_iter().collect();
    faults.extend(references.iter().filter(|id| !known.contains(id)).map(|id| format!("dangling {id}")));
    let definitions = Regex::new(r"ATTRIBUTE-DEFINITION-ENUMERATION-REF>([^<\s]+)").unwrap();
    let objects: Vec<&str> = xml.split("SPEC-OBJECT ").skip(1).collect();
    for object in objects.into_iter().filter_map(|object| object.split("SPEC-OBJECT>").next()) {
        faults.extend(doubled(&all(&definitions, object)));
    }
    faults
}

pub fn zipped(entries: &[(&str, &[u8])]) -> Vec<u8> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

pub fn unzipped(bytes: &[u8]) -> Vec<(String, Vec<u8>)> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let entries = (0..archive.len()).map(|index| {
        let (mut entry, mut bytes) = (archive.by_index(index).unwrap(), Vec::new());
        std::io::copy(&mut entry, &mut bytes).unwrap();
        (entry.name().unwrap().into_owned(), bytes)
    });
    entries.collect()
}
