//! What stands beside requirements and looks like one: remarks, tasks, tests, fields and boxes.

#[path = "common/markdown.rs"]
mod markdown;

use markdown::{assert_finds, read_named};

#[test]
fn a_line_that_only_mentions_ids_defines_none() {
    assert_finds("# Work\n🚲 FR-1/FR-2, [FR-1](spec.md#fr-1).\n", &[]);
    assert_finds(
        "# Monday\n- FR-3 is too vague.\n- NFR-2 wurde angenommen.\n- FR-7 and FR-8 overlap.\n",
        &[],
    );
    assert_finds(
        "- /F10/ Riders buy passes.\n- FR-2 refund a pass\n",
        &["1 | F10 | FR | Riders buy passes.", "2 | FR-2 | FR | refund a pass"],
    );
}

#[test]
fn tasks_and_tests_are_no_requirements() {
    assert_finds(
        "- FR-1: The gate shall lock.\n- T002 The app must build first\n\n\
         | Test | Covers | Expected |\n|-|-|-|\n| TC-01 | FR-1 | The system should lock the gate |\n",
        &["1 | FR-1 | FR | The gate shall lock."],
    );
}

#[test]
fn the_title_of_a_box_gives_its_id() {
    assert_finds(
        "## Requirements\n!!! requirement \"FR-1: Night fare\"\n    The gate shall charge double.\n\n\
         ???+ requirement \"NFR-2\"\n\n    The gate opens in a second.\n\n\
         ??? info \"Rationale\"\n    Queues grow quickly at night.\n\n!!! note\n    The fares come from the city.\n\n\
         !!! example \"A tap at the gate\"\n    ```\n    tap()\n    ```\n\n- Sell passes\n",
        &[
            "3 | FR-1 | FR | The gate shall charge double.",
            "7 | NFR-2 | NFR | The gate opens in a second.",
            "20 |  |  | Sell passes",
        ],
    );
    for opening in [":::note[FR-1]", "::: info FR-1", ":::{admonition} FR-1"] {
        assert_finds(
            &format!("## Requirements\n{opening}\nThe gate shall lock\n:::\n"),
            &["3 | FR-1 | FR | The gate shall lock"],
        );
    }
}

#[test]
fn planguage_is_one_requirement_for_each_tag() {
    let fields = "Tag: GATE.Speed\nGist: A gate opens without a wait.\nScale: Seconds from tap to open.\nMust: 2 seconds\n";
    let bullets: String = fields.lines().map(|field| format!("- {field}\n")).collect();
    for fields in [fields, &bullets] {
        assert_finds(
            &format!("## Quality requirements\n{fields}"),
            &["3 | GATE.Speed | NFR | A gate opens without a wait."],
        );
    }
    assert_finds(
        "## Non-functional requirements\n- Scale: ten thousand riders a day\n",
        &["2 |  | NFR | ten thousand riders a day"],
    );
}

#[test]
fn a_type_field_needs_no_description_label() {
    assert_finds(
        "### REQ-1 Lock\nThe gate shall lock.\n\n- Type: Functional\n\n### REQ-2 Beep\nThe gate shall beep.\n",
        &["2 | REQ-1 | FR | The gate shall lock.", "7 | REQ-2 |  | The gate shall beep."],
    );
    assert_finds(
        "- REQ-1: The gate shall lock.\n  - Type: Non-functional\n- REQ-2: The gate shall beep.\n",
        &["1 | REQ-1 | NFR | The gate shall lock.", "3 | REQ-2 |  | The gate shall beep."],
    );
}

#[test]
fn what_a_template_brings_is_left_out() {
    assert_finds(
        "## Functional requirements\nPriorities: High (must have), Low (nice to have)\n\n\
         - [Functional requirements](https://example.org): what a product does for its users\n- Sell passes\n\
         ## Not doing\n- Selling paper tickets\n",
        &["5 |  | FR | Sell passes"],
    );
}

#[test]
fn given_opens_a_requirement_that_is_filed_and_no_test() {
    assert_finds(
        "## Functional requirements\n- Given a date, list the ferries.\n- Given a full ferry, when I book, then it fails.\n",
        &["2 |  | FR | Given a date, list the ferries."],
    );
}

#[test]
fn business_rules_are_a_chapter_of_a_readme() {
    let source = "# Ferry\n## Functional requirements\n- Sell passes\n- Refund passes\n\
                  ## Business rules\n- A pass lasts a day\n## Requirements to run\n- Node 18 or later\n";
    let found = read_named("README.md", source).requirements;
    let texts: Vec<_> = found.iter().map(|one| &*one.text.plain).collect();
    assert_eq!(texts, ["Sell passes", "Refund passes", "A pass lasts a day"]);
}

#[test]
fn footnotes_and_imports_are_left_out() {
    assert_finds(
        "## Non-functional requirements\nimport Tabs from '@theme/Tabs';\n\n- Opens in a second\n\n\
         [^1]: Measured at the north gate.\n",
        &["4 |  | NFR | Opens in a second"],
    );
}

#[test]
fn a_file_about_requirements_counts_only_if_it_states_some() {
    let about = "# Quality\n## Functional requirements\n- Are testable\n- Are clear\n- Are complete\n";
    for name in ["checklists/requirements.md", "ISSUE_TEMPLATE/feature.md", "lecture-4-requirements.md"] {
        assert!(read_named(name, about).requirements.is_empty(), "{name}");
        assert_eq!(
            read_named(name, "## Requirements\n- FR-1: Sell passes\n").requirements.len(),
            1,
            "{name}"
        );
    }
    assert_eq!(read_named("lecture-hall-booking.md", about).requirements.len(), 3);
}
