//! Untidy layouts, the files that are no specification, and the limits.

#[path = "common/markdown.rs"]
mod markdown;

use markdown::{assert_finds, read, read_named};
use reqlens::document::markdown::MarkdownReader;
use reqlens::document::{Gate, Options, Reader};

fn texts(name: &str, source: &str) -> Vec<String> {
    read_named(name, source).requirements.iter().map(|found| found.text.plain.to_string()).collect()
}

#[test]
fn home_made_bullets_make_items() {
    for bullet in ["1- ", "2 - ", "-", "① ", "✅ ", "✔️ ", "\u{f0b7} ", "ii. ", ":   "] {
        assert_finds(
            &format!("## Functional requirements\n{bullet}Sell passes\n{bullet}Refund\n"),
            &["2 |  | FR | Sell passes", "3 |  | FR | Refund"],
        );
    }
    assert_finds("## 功能需求\na.售票\nb.退票\n", &["2 |  | FR | 售票", "3 |  | FR | 退票"]);
    assert_finds(
        "The gate shall take\n10 - 20 riders, and be built with\n-DFAST in\n3-step mode.\n",
        &["1 |  |  | The gate shall take 10 - 20 riders, and be built with -DFAST in 3-step mode."],
    );
}

#[test]
fn plain_lines_follow_a_line_that_names_their_kind() {
    assert_finds(
        "Functional requirements:\nThe gate counts riders.\nClerks refund passes.\n\nNon functional requirements:\nOpening within one second.\n",
        &[
            "2 |  | FR | The gate counts riders.",
            "3 |  | FR | Clerks refund passes.",
            "6 |  | NFR | Opening within one second.",
        ],
    );
}

#[test]
fn the_only_text_under_a_class_is_certain_and_other_prose_is_left_to_the_model() {
    let found = read(
        "## Non-functional requirements\n### Look and feel\nBlue and white\n### Usability\n- Large buttons\n\nTourists find their way unaided.\n",
    );
    let certain: Vec<_> = found.iter().map(|found| (&*found.text.plain, found.certain)).collect();
    assert_eq!(
        certain,
        [("Blue and white", true), ("Large buttons", true), ("Tourists find their way unaided.", false)]
    );
}

#[test]
fn features_are_the_requirements_where_nothing_else_is() {
    let found = read(
        "# Ferry PRD\n## In scope\n- Day passes\n- Night fares\n- Seat booking\n- Lost property\n## Out of scope\n- Car decks\n",
    );
    assert!(found.len() == 4 && found.iter().all(|found| found.certain));
}

#[test]
fn a_paragraph_heads_a_list_of_requirements_and_an_item_with_an_id_takes_its_list_in() {
    assert_finds(
        "## Functional requirements\nUsers can:\n- book a seat\n- cancel a booking\n\n### Fares\n- FR-2 Show the fares for:\n  - Adult day passes\n  - Child day passes\n",
        &[
            "3 |  | FR | book a seat",
            "4 |  | FR | cancel a booking",
            "7 | FR-2 | FR | Show the fares for: Adult day passes; Child day passes",
        ],
    );
}

#[test]
fn a_title_yields_to_its_description_but_not_to_the_next_id() {
    assert_finds(
        "## Functional requirements\n1. **Lost passes** (front desk team)\n   - **Endpoint:** `POST /lost`\n   - **Description:** Blocks a lost pass.\n\n\
         FR #2 Night fares\n\n- FR-3 Print a receipt\n\n> **FR-4 Refunds**\n>\n> Unused passes are paid back.\n",
        &[
            "4 |  | FR | Blocks a lost pass.",
            "6 | FR #2 | FR | Night fares",
            "8 | FR-3 | FR | Print a receipt",
            "12 | FR-4 | FR | Unused passes are paid back.",
        ],
    );
}

#[test]
fn a_line_with_a_coined_id_heads_the_paragraph_below() {
    assert_finds(
        "**PIER-010** *Counting*\n\nThe gate shall count riders.\n",
        &["3 | PIER-010 |  | The gate shall count riders."],
    );
}

#[test]
fn a_quote_that_is_alone_under_an_id_is_its_text() {
    assert_finds(
        "### FR-1 Receipts\n> Each sale gets a receipt.\n",
        &["2 | FR-1 | FR | Each sale gets a receipt."],
    );
}

#[test]
fn beside_a_functional_section_only_obligations_on_the_system_count() {
    assert_finds(
        "## Today\nDeckhands must count by hand. The system must end that.\n## Functional requirements\n- Count riders\n",
        &["2 |  |  | The system must end that.", "4 |  | FR | Count riders"],
    );
}

#[test]
fn steps_notes_and_lists_of_ids_are_no_requirements() {
    for use_case in ["**Use case 1: Boarding**", "### UC-1 Boarding"] {
        assert_finds(
            &format!(
                "## Functional requirements\n- Sell day passes\n- AB1, AB2, AB3, AB4\n\n> You should ask the crew first.\n\nFigure 2: the pier seen from above\n\n\
                 {use_case}\n\n1. Rider taps a pass\n2. Gate turns green\n"
            ),
            &["2 |  | FR | Sell day passes"],
        );
    }
}

#[test]
fn in_a_readme_only_the_chapters_under_a_kind_count() {
    let readme = "# Ferry\n## Install\n### Requirements\n- A card reader at the pier\n\nThe user must be in the group `ferry`.\n\
                  ## Project requirements\n### Functional\n- Sell passes\n- Refund passes\n### Non-functional\n- Opens in a second\n## Team\n- Two deckhands\n- One captain\n";
    let expected = ["Sell passes", "Refund passes", "Opens in a second"];
    assert_eq!(texts("README.md", readme), expected);
    let numbered = readme
        .replace("### Functional\n- ", "- HLR-1: ")
        .replace("- Refund", "- HLR-2: Refund")
        .replace("### Non-functional\n- ", "- HLR-3: ");
    assert_eq!(texts("README.md", &numbered), expected);
    assert_eq!(texts("README.md", &readme.replace("second", "second [NFR?: performance]")), expected);
}

#[test]
fn obligations_among_the_sections_of_a_guide_make_no_specification() {
    let record = "# Use one queue\n## Gates\nThe service must keep its order. Riders must not wait.\n## Consequences\nWorkers must share it.\n";
    assert!(texts("0004.md", record).is_empty());
    assert_eq!(texts("0004.md", &record.replace("Consequences", "Workers")).len(), 3);
}

#[test]
fn a_source_that_is_cut_too_fine_is_refused() {
    let sources = [
        ("- a\n".repeat(1_000_001), "1000000 lines"),
        ("a\r".repeat(1_000_001), "1000000 lines"),
        ("|a".repeat(2_000_001), "table cells"),
        ("A. ".repeat(2_000_001), "sentences"),
        ("a<li>".repeat(2_000_001), "sentences"),
        ("[".repeat(2_000_001), "markup"),
    ];
    for (source, limit) in sources {
        let refusal = MarkdownReader::default().read(&source, &Options::default()).unwrap_err();
        assert!(refusal.cause.contains(limit), "{}", refusal.cause);
    }
}

#[test]
fn other_kinds_of_document_draw_nothing_and_say_why() {
    let others = [
        (
            "README.md",
            "# Ferry\nSells passes.\n## Features\n- Quick sales at the pier\n## Requirements\n- Python 3.12 or later\n\nThe user must be in the group `ferry`.\n",
        ),
        ("CHANGELOG.md", "# Changelog\n## 1.1\n- FR-1: The gate shall open.\n"),
        (
            "terms.md",
            "The licensee shall keep this notice.\n\nNo warranty is given, and the licensor shall not be liable.\n",
        ),
        ("requirements.md", "# Requirements\n- Ubuntu 24.04\n- Docker\n- 4 GB of RAM\n- Node 20 or later\n"),
        ("setup.md", "# First steps\nYou must sign in first. Then you should pick a route.\n"),
        ("links.md", "# Other languages\n- Timetable\n- Horaires [FR]\n- Fahrplan\n- Horarios\n"),
        ("", ""),
    ];
    for (name, source) in others {
        let document = read_named(name, source);
        assert!(document.requirements.is_empty() && document.remark.is_some(), "{name}");
    }
}

#[test]
fn the_settings_and_the_switches_override_the_gate() {
    let notes = "# Notes for the pier\n## Gates\n- Count each passenger\n";
    assert!(read(notes).is_empty());
    let included =
        MarkdownReader::default().read(notes, &Options { gate: Gate::Open, ..Options::default() }).unwrap();
    assert_eq!(included.requirements.len(), 1);
    assert_eq!(read_named("README.md", &format!("<!-- reqlens: on -->\n{notes}")).requirements.len(), 1);
    assert_finds(
        "The gate shall open.\n<!-- reqlens: off -->\nThe gate shall sing.\n\n<!-- REQLENS: ON -->\nThe gate shall shut.\n",
        &["1 |  |  | The gate shall open.", "6 |  |  | The gate shall shut."],
    );
}

#[test]
fn nesting_past_the_limit_is_refused() {
    let nested = |depth: usize| {
        (0..depth).map(|level| format!("{}- The gate shall open.\n", "  ".repeat(level))).collect::<String>()
    };
    assert_eq!(read(&nested(512)).len(), 512);
    for source in [nested(513), "> ".repeat(513), "- ".repeat(513) + "x"] {
        assert!(
            MarkdownReader::default().read(&source, &Options::default()).unwrap_err().cause.contains("512")
        );
    }
}

#[test]
fn a_word_in_angle_brackets_is_text_and_an_element_is_not() {
    let source = "- FR-1: The gate shall greet <rider name> for <u>up to</u> <TBD> seconds.\n";
    assert_eq!(texts("spec.md", source), ["The gate shall greet <rider name> for up to <TBD> seconds."]);
}

#[test]
fn tbd_holds_the_place_of_a_requirement_but_not_of_a_section_or_a_field() {
    assert_finds(
        "## Functional requirements\n- FR-1: TBD\n- FR-2: The gate shall open.\n  - Priority: TBD\n- To be determined\n- N/A\n### FR-3 Refunds\nTBD\n\
         ## Non-functional requirements\n| ID | Description |\n|-|-|\n| NFR-1 | [TBD] |\n### Portability\nTBD\n## Glossary\n- TBD\n",
        &[
            "2 | FR-1 | FR | TBD",
            "3 | FR-2 | FR | The gate shall open.",
            "5 |  | FR | To be determined",
            "8 | FR-3 | FR | TBD",
            "12 | NFR-1 | NFR | [TBD]",
        ],
    );
}

#[test]
fn an_indented_sentence_is_text_and_indented_code_is_not() {
    assert_finds(
        "## Functional requirements\n\n    The gate shall open when a rider\n    scans a pass.\n\n    FR-7: Riders can renew a pass.\n\n\
         Run it so:\n\n    GATE=1 the server must start\n\n    Usage: gate [OPTIONS]\n\n    # the system must be up\n    the system must be up\n",
        &[
            "3 |  | FR | The gate shall open when a rider scans a pass.",
            "6 | FR-7 | FR | Riders can renew a pass.",
        ],
    );
}

#[test]
fn pandocs_spans_and_attributes_are_no_text() {
    assert_finds(
        "## Performance {.unnumbered}\n-   [Gates open within 2 s.]{.mark}\n\n(a) The gate shall count riders.\n\n[]{#_Toc1 .anchor}**NFR-2** It shall be quiet.\n",
        &[
            "2 |  | NFR · performance | Gates open within 2 s.",
            "4 |  | NFR · performance | The gate shall count riders.",
            "6 | NFR-2 | NFR · performance | It shall be quiet.",
        ],
    );
}

#[test]
fn a_tiny_specification_and_a_product_brief_pass_the_gate() {
    let shall =
        "## Security\n- The system shall encrypt your pass.\n- The system shall show the copyright notice.\n";
    let terse = "## Security\n- Sessions expire after an hour.\n- Tokens are signed.\n";
    for items in [shall, terse] {
        assert_eq!(texts("", &format!("# Spec\n{items}")).len(), 2);
        assert_eq!(texts("", &format!("# Ferry\n{items}")).len(), 0);
    }
    let listed = "# Seat swap\nRiders swap seats by shouting.\n## Requirements\n- Offer a seat\n- Notify the crew\n- Block double swaps\n";
    assert_eq!(texts("", &format!("{listed}## Non-goals\n- Chat\n")).len(), 3);
    assert_eq!(texts("", listed).len(), 0);
}

#[test]
fn a_section_may_say_why_it_is_empty() {
    assert_finds(
        "## Non-functional requirements\n### Safety\nNot applicable, as the gate has no motor.\n### Privacy\n- None of the scans is stored.\n",
        &["5 |  | NFR · privacy | None of the scans is stored."],
    );
}

#[test]
fn a_numbered_line_that_says_what_someone_can_do_is_no_heading() {
    assert_eq!(texts("", "## 功能需求\n1、学生可以在十点前取消订单\n\n- 系统应记录取消原因\n").len(), 2);
}
