//! Real exports, judged by programs that we did not write.

mod common;

use std::process::Command;

use common::reqif::{faults, unzipped, without_stamps};
use common::{Project, shared};

/// Prints the name of each object's `reqlens.Kind`, as the PyPI package reads it.
const PEER: &str = "
import sys
from reqif.parser import ReqIFParser
content = ReqIFParser.parse(sys.argv[1]).core_content.req_if_content
names = {value.identifier: value.long_name for type in content.data_types or [] for value in getattr(type, 'values', None) or []}
kinds = {definition.identifier for type in content.spec_types or []
         for definition in getattr(type, 'attribute_definitions', None) or [] if definition.long_name == 'reqlens.Kind'}
for object in content.spec_objects or []:
    for attribute in object.attributes:
        if attribute.definition_ref in kinds:
            print(names[attribute.value[0]])
";

fn entries(project: &Project, name: &str) -> Vec<(String, Vec<u8>)> {
    if name.ends_with('z') {
        unzipped(&project.bytes(name))
    } else {
        vec![(name.into(), project.bytes(name))]
    }
}

/// Whether xmllint finds it valid, and the kinds that the peer sees if it can read it.
fn judged(xml: &[u8]) -> (bool, Option<Vec<String>>) {
    let project = Project::with(&[]);
    project.write("a.reqif", xml);
    let run = |command: &mut Command| command.arg(project.path("a.reqif")).output().unwrap();
    let schema = shared("samples/reqif/xsd/reqif.xsd");
    let valid =
        run(Command::new("xmllint").args(["--noout", "--nonet", "--schema"]).arg(schema)).status.success();
    let peer = run(Command::new("python3").args(["-c", PEER]));
    let mut kinds: Vec<String> = String::from_utf8(peer.stdout).unwrap().lines().map(String::from).collect();
    kinds.sort();
    (valid, peer.status.success().then_some(kinds))
}

#[test]
#[ignore = "needs ../shared, xmllint and the PyPI package reqif"]
fn every_sample_is_tagged_without_harm() {
    let names = shared("samples/reqif")
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().into_string().unwrap());
    let (mut valid, mut read_by_peer, mut tags) = (0, 0, 0);
    for name in names.filter(|name| name.contains(".reqif")) {
        let project = Project::with(&[]);
        project.write(&name, std::fs::read(shared("samples/reqif").join(&name)).unwrap());
        let tag = |arguments: &[&str]| {
            assert_eq!(project.run(&[&["tag", &name], arguments].concat()).code, 0, "{name}");
            entries(&project, &name)
        };
        let (before, after) = (entries(&project, &name), tag(&[]));
        let rows = project.json(&["classify", &name]);
        assert!(
            rows.iter().all(|row| row["tag"]["kind"] == row["kind"]) || name.contains("dangling"),
            "{name}"
        );
        assert!(tag(&[]) == after, "{name}: a second run changes it");
        let removed = tag(&["--remove"]);
        assert_eq!(before.len(), after.len(), "{name}");
        for (((entry, old), (new_entry, new)), (_, removed)) in before.iter().zip(&after).zip(&removed) {
            assert_eq!(entry, new_entry);
            if !entry.ends_with(".reqif") {
                assert!(old == new, "{name}: {entry} changed");
                continue;
            }
            let [old_text, new_text, removed] =
                [old, new, removed].map(|bytes| str::from_utf8(bytes).unwrap());
            assert_eq!(faults(new_text), faults(old_text), "{name}");
            assert!(without_stamps(removed) == without_stamps(old_text), "{name}: removal leaves a trace");
            let ((was_valid, saw), (is_valid, sees)) = (judged(old), judged(new));
            assert!(is_valid || !was_valid, "{name} is no longer valid");
            let own = rows.iter().filter(|row| row["entry"].is_null() || row["entry"] == *entry);
            let mut kinds: Vec<String> =
                own.filter_map(|row| row["tag"]["kind"].as_str().map(String::from)).collect();
            kinds.sort();
            assert!(saw.is_none() || sees.as_ref() == Some(&kinds), "{name}: the peer sees {sees:?}");
            valid += usize::from(is_valid);
            read_by_peer += usize::from(sees.is_some());
            tags += kinds.len();
        }
    }
    println!("{tags} tags; {valid} documents valid, {read_by_peer} read by the peer");
    assert!(valid >= 20 && read_by_peer >= 27 && tags > 1500, "the judges did not run");
}

#[test]
#[ignore = "needs ../shared"]
fn each_producers_requirements_are_found_without_settings() {
    for (name, requirements) in [
        ("doors-headings-only.reqif", 0),
        ("doorsnext-func-nonfunc.reqif", 2),
        ("ea-functional-performance.reqif", 3),
        ("ea-horeverse-export.reqifz", 4),
        ("polarion-mag8000.reqif", 70),
        ("polarion-mag8000-comment-first.reqif", 70),
        ("pror-rmf-software-requirements.reqif", 35),
        ("pror-search-spec.reqif", 43),
        ("reqifeditor-doors-style.reqif", 7),
        ("specif-agilev-german.reqif", 32),
        ("specif-dimmer.reqifz", 16),
        ("strictdoc-sections.reqif", 8),
    ] {
        let path = shared("samples/reqif").join(name);
        assert_eq!(
            Project::with(&[]).json(&["classify", path.to_str().unwrap()]).len(),
            requirements,
            "{name}"
        );
    }
}
