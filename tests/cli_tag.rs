mod common;

use common::reqif::{Export, without_stamps};
use common::{Project, SPEC, column};
use serde_json::json;

#[test]
fn tagging_settles_at_once_and_comes_off_whole_however_the_file_was_saved() {
    let spec = SPEC.replace("a bike", "a 🚲 in Şişli");
    let marked = format!("\u{feff}{spec}");
    let forms: [Vec<u8>; 7] = [
        spec.clone().into(),
        spec.trim_end().into(),
        spec.replace('\n', "\r\n").into(),
        spec.replace('\n', "\r").into(),
        marked.clone().into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for original in forms {
        let project = Project::with(&[]);
        project.write("spec.md", &original);
        assert_eq!(project.run(&["tag"]).stderr, "spec.md: 5 tags written\n");
        let rows = project.json(&["classify"]);
        assert_eq!(column(&rows, "/line"), json!([5, 6, 10, 11, 12]));
        assert_eq!(
            rows[2]["tag"],
            json!({"kind": "non-functional", "categories": ["security"], "subtype": null, "confirmed": false})
        );
        let tagged = project.bytes("spec.md");
        assert_eq!(project.run(&["tag"]).stderr, "");
        assert_eq!(project.bytes("spec.md"), tagged);
        project.run(&["tag", "--remove"]);
        assert_eq!(project.bytes("spec.md"), original);
    }
}

#[test]
fn a_suggestion_is_refreshed_and_a_confirmed_tag_is_kept() {
    let spec = SPEC.replace("256.", "256. [NFR?: legal]").replace("seconds.", "seconds. [nfr:LEGAL]");
    let project = Project::with(&[("spec.md", &spec)]);
    project.run(&["tag"]);
    assert!(project.read("spec.md").contains("256. [NFR?: security]\n"));
    project.run(&["tag", "--remove"]);
    assert_eq!(project.read("spec.md"), SPEC.replace("seconds.", "seconds. [nfr:LEGAL]"));
}

#[test]
fn a_wrapped_sentence_that_ends_in_a_lone_number_stays_whole() {
    for number in ["2", "30.", "1.", "2.5", "3)"] {
        let spec = format!(
            "# Requirements\n\n- NFR-1: The gate shall speak version\n  {number}\n\nThe dock shall speak version\n{number}\n"
        );
        let project = Project::with(&[("spec.md", &spec)]);
        let texts = json!(["gate", "dock"].map(|part| format!("The {part} shall speak version {number}")));
        assert_eq!(column(&project.json(&["classify"]), "/text"), texts);
        project.run(&["tag"]);
        let tagged = project.json(&["classify"]);
        assert_eq!(column(&tagged, "/text"), texts);
        assert_eq!(column(&tagged, "/tag/confirmed"), json!([false, false]));
        project.run(&["tag", "--remove"]);
        assert_eq!(project.read("spec.md"), spec);
    }
}

#[test]
fn a_diff_or_a_copy_leaves_the_original() {
    let project = Project::with(&[("spec.md", SPEC), ("reqlens.toml", "tag-style = 'comment'")]);
    let diff = project.run(&["tag", "--diff"]).stdout;
    assert!(
        diff.starts_with("--- spec.md\n+++ spec.md\n") && diff.contains("256. <!-- NFR?: security -->\n"),
        "{diff}"
    );
    project.run(&["tag", "spec.md", "-o", "copy.md"]);
    assert_eq!(project.read("copy.md").matches("<!--").count(), 5);
    assert_eq!(project.run(&["tag", "-o", "all.md"]).code, 2);
    assert_eq!(project.read("spec.md"), SPEC);
}

/// Applies a unified diff as strictly as git does.
fn patched(original: &str, diff: &str) -> String {
    let diff = diff.replace("\n\\ No newline at end of file\n", "\0\n");
    let (mut old, mut new) = (original.split_inclusive('\n'), Vec::new());
    let mut taken = 0;
    for hunk in diff.split("\n@@ -").skip(1) {
        let (header, body) = hunk.split_once(" @@\n").unwrap();
        let numbers: Vec<usize> = header.split([',', '+']).map(|part| part.trim().parse().unwrap()).collect();
        new.extend(old.by_ref().take(numbers[0] - 1 - taken).map(str::to_owned));
        assert_eq!(new.len() + 1, numbers[2]);
        taken = numbers[0] - 1;
        for line in body.split_terminator('\n') {
            let text = format!("{}\n", &line[1..]).replace("\0\n", "");
            if !line.starts_with('+') {
                assert_eq!(old.next(), Some(&*text));
                taken += 1;
            }
            new.extend((!line.starts_with('-')).then_some(text));
        }
        assert_eq!([taken, new.len()], [numbers[0] + numbers[1] - 1, numbers[2] + numbers[3] - 1]);
    }
    new.concat() + &String::from_iter(old)
}

#[test]
fn a_diff_applied_gives_the_tagged_file() {
    let (spread, xml) = (SPEC.replace("\n#", &format!("{}#", "\n".repeat(9))), Export::lift().xml());
    let markdown = [SPEC.into(), SPEC.trim_end().into(), SPEC.replace('\n', "\r\n"), spread];
    let reqif = [xml.replace('\n', ""), xml];
    for (name, text) in
        markdown.map(|text| ("spec.md", text)).into_iter().chain(reqif.map(|text| ("a.reqif", text)))
    {
        let project = Project::with(&[(name, &text)]);
        for command in [&["tag"][..], &["tag", "--remove"]] {
            let (before, diff) = (project.read(name), project.run(&[command, &["--diff"]].concat()).stdout);
            project.run(command);
            assert_ne!(project.read(name), before);
            assert_eq!(without_stamps(&patched(&before, &diff)), without_stamps(&project.read(name)));
        }
    }
}

#[test]
fn a_copy_never_replaces_another_sort_of_input() {
    let project = Project::with(&[("spec.md", SPEC)]);
    for name in ["reqlens.toml", "review.csv", "review.xlsx", "export.reqif", "-"] {
        project.write(name, "");
        assert_eq!(project.run(&["tag", "spec.md", "-o", name]).code, 2);
        assert_eq!(project.read(name), "");
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn a_link_and_the_permissions_stay() {
        let project = Project::with(&[("real.md", SPEC)]);
        std::fs::set_permissions(project.path("real.md"), PermissionsExt::from_mode(0o640)).unwrap();
        symlink("real.md", project.path("link.md")).unwrap();
        assert_eq!(project.run(&["tag", "link.md", "real.md"]).code, 0);
        assert!(project.path("link.md").is_symlink() && project.read("real.md").contains("[NFR?"));
        assert_eq!(project.path("real.md").metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_file_that_standard_output_leads_to_is_not_replaced() {
        let project = Project::with(&[("spec.md", SPEC), ("log", "earlier")]);
        let log = std::fs::File::options().append(true).open(project.path("log")).unwrap();
        let output = project.command(&["tag", "spec.md", "-o", "/dev/stdout"]).stdout(log).output().unwrap();
        assert_eq!((output.status.code(), project.read("log").as_str()), (Some(2), "earlier"));
    }

    #[test]
    fn a_read_only_file_is_refused_and_the_rest_are_done() {
        let project = Project::with(&[("a.md", SPEC), ("b.md", SPEC)]);
        std::fs::set_permissions(project.path("a.md"), PermissionsExt::from_mode(0o444)).unwrap();
        let output = project.run(&["tag"]);
        assert_eq!(output.code, 2);
        assert!(output.stderr.contains("cannot write a.md: the file is read-only"));
        assert!(project.read("a.md") == SPEC && project.read("b.md").contains("[NFR?"));
    }

    /// A limit on file size fails the write as a full disk does or, unless its signal is ignored, kills the process in it.
    #[test]
    fn a_failed_or_killed_write_leaves_the_original() {
        let spec = format!("{SPEC}\n```\n{}\n```\n", "x".repeat(9000));
        for (trap, code) in [("trap '' XFSZ;", Some(2)), ("", None)] {
            let project = Project::with(&[("spec.md", &spec)]);
            let script = format!("{trap} ulimit -c 0; ulimit -f 4; exec \"$0\" tag");
            let output = std::process::Command::new("sh")
                .args(["-c", &script, common::REQLENS])
                .current_dir(project.root())
                .output()
                .unwrap();
            assert_eq!(output.status.code(), code);
            assert_eq!(project.read("spec.md"), spec);
        }
    }

    #[test]
    fn a_file_that_changed_meanwhile_is_not_overwritten() {
        let project = Project::with(&[("spec.md", SPEC)]);
        let source = reqlens::files::SourceFile::read(&project.path("spec.md")).unwrap();
        project.write("spec.md", "newer");
        let edit = reqlens::document::Edit { span: 0..0, replacement: "tagged".into() };
        assert!(source.write(&project.path("spec.md"), &[vec![edit]]).is_err());
        assert_eq!(project.read("spec.md"), "newer");
    }
}
