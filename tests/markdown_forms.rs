//! Each form in which requirements are written in Markdown, and what must not be taken for one.

#[path = "common/markdown.rs"]
mod markdown;

use markdown::{assert_finds, read, read_named};

#[test]
fn plain_bullets_take_their_class_from_the_headings() {
    assert_finds(
        "# Ferry\n## Introduction\n- Written for the crew\n## Functional requirements\n- Sell day passes\n- Seat colours:\n  - red\n  - blue\n\
         ## Nonfunctional requirements\n### Security\n- Passes signed at issue\n- None\n## Glossary\n- Pass: a ticket that must be shown\n",
        &[
            "5 |  | FR | Sell day passes",
            "6 |  | FR | Seat colours: red; blue",
            "11 |  | NFR · security | Passes signed at issue",
        ],
    );
}

#[test]
fn ids_are_read_in_all_their_spellings() {
    let spellings = [
        ("- **FR-1.1:** ", "FR-1.1", "FR"),
        ("- **FR1**: ", "FR1", "FR"),
        ("- **RF-01** ", "RF-01", "FR"),
        ("- [FR-1] ", "FR-1", "FR"),
        ("- **FR_01 (Boarding):** ", "FR_01", "FR"),
        ("- **[FR-01] Boarding** ", "FR-01", "FR"),
        ("- REQ-NF-001 — ", "REQ-NF-001", "NFR"),
        ("- [ ] ENF1 : ", "ENF1", "NFR"),
        ("- **FR-01-1**: **Boarding**: ", "FR-01-1", "FR"),
        ("- REQ-F-2-BIS: ", "REQ-F-2-BIS", "FR"),
        ("- 🚢 NFR-SEC-4: ", "NFR-SEC-4", "NFR · security"),
        ("\\- NFR3.1: ", "NFR3.1", "NFR"),
        ("• APP-001 ", "APP-001", ""),
        ("**[REQ-012]** ", "REQ-012", ""),
        ("__RNF-003__ ", "RNF-003", "NFR"),
        ("/QBE10/ ", "QBE10", ""),
        ("\tR1.2\t", "R1.2", ""),
        ("2.3.1. ", "2.3.1", ""),
    ];
    for (lead, id, class) in spellings {
        let text = "The gate shall count each passenger.";
        assert_finds(&format!("{lead}{text}\n"), &[&format!("1 | {id} | {class} | {text}")]);
    }
}

#[test]
fn a_wrapped_item_is_one_requirement_and_its_fields_are_none() {
    assert_finds(
        "- **FR-4**: The gate MUST count each passenger who holds a pass, as it is told in\n  FR-2. It does so\n  offline too.\n  \
         - **Priority:** Must have\n  - **Rationale:** The crew must know who is aboard.\n",
        &[
            "1 | FR-4 | FR | The gate MUST count each passenger who holds a pass, as it is told in FR-2. It does so offline too.",
        ],
    );
}

#[test]
fn a_label_outranks_the_id_and_the_heading() {
    assert_finds(
        "## Functional requirements\n- FR-1 **Availability:** sales stay open all night\n- **性能**：开闸时间不超过两秒\n\
         - **Sécurité** : les billets sont signés\n- **Memory**: < 90 MB\n- Search by any field: name, date or route\n",
        &[
            "2 | FR-1 | NFR · availability | sales stay open all night",
            "3 |  | NFR · performance | 开闸时间不超过两秒",
            "4 |  | NFR · security | les billets sont signés",
            "5 |  | FR | Memory: < 90 MB",
            "6 |  | FR | Search by any field: name, date or route",
        ],
    );
}

#[test]
fn headings_declare_a_kind_in_each_language_and_each_spelling() {
    let functional = [
        "## 3.1 İşlevsel Gereksinimler",
        "##Requisitos funcionais",
        "<h2>功能需求</h2>",
        "**Exigences fonctionnelles**\n",
    ];
    let other = [
        "## FONKSİYONEL OLMAYAN GEREKSİNİMLER ##",
        "Nichtfunktionale Anforderungen\n---",
        "3.2 Requisitos no funcionales\n",
        "### ⚙️ **Requisitos Não Funcionais**",
        "\\## Exigences non-fonctionnelles",
        "## 二、非功能性需求",
        "## Non Functional Requirements\n## Must have",
    ];
    for (headings, kind) in [(&functional[..], "FR"), (&other[..], "NFR")] {
        for heading in headings {
            let line = heading.matches('\n').count() + 2;
            assert_finds(
                &format!("{heading}\n- Night sailings\n"),
                &[&format!("{line} |  | {kind} | Night sailings")],
            );
        }
    }
    assert_finds(
        "## Functional and non-functional requirements\n- Night sailings\n",
        &["2 |  |  | Night sailings"],
    );
}

#[test]
fn an_ambiguous_quality_declares_no_category() {
    for word in ["Safety", "可用性", "Kullanılabilirlik", "Security and performance"] {
        assert_finds(
            &format!("## Non-functional requirements\n### {word}\n- Calm crossings\n"),
            &["3 |  | NFR | Calm crossings"],
        );
    }
}

#[test]
fn dotted_numbers_divide_a_paragraph() {
    assert_finds(
        "2.3.1. A guest shall see the timetable.\n2.3.2. A guest shall not see the crew.\n",
        &[
            "1 | 2.3.1 |  | A guest shall see the timetable.",
            "2 | 2.3.2 |  | A guest shall not see the crew.",
        ],
    );
}

#[test]
fn a_heading_or_a_bold_line_lends_its_id() {
    assert_finds(
        "### NFR-04 — Recovery\nAfter a power cut the gate must restart.\n\n### FR-5 Fares\n**Description:** Children ride free.\n\n**Priority:** High\n\n\
         ### FR-6 Payment\nThe gate shall accept:\n- coins\n- cards\n\n### FR-7 Refund a pass\n\n## More\n**FR-8 Lost passes**\nA clerk blocks a lost pass.\n",
        &[
            "2 | NFR-04 | NFR · recoverability | After a power cut the gate must restart.",
            "5 | FR-5 | FR | Children ride free.",
            "10 | FR-6 | FR | The gate shall accept: coins; cards",
            "14 | FR-7 | FR | Refund a pass",
            "18 | FR-8 | FR | A clerk blocks a lost pass.",
        ],
    );
}

#[test]
fn a_story_is_one_sentence_and_its_scenario_is_a_test() {
    let story = "As a commuter I want to book a seat So that one is free";
    assert_finds(
        "## User stories\n**As a** commuter  \n**I want** to book a seat  \n**So that** one is free\n\n- Given a full ferry, a booking should fail\n\n\
         ### Again\n- As a commuter\n- I want to book a seat\n- So that one is free\n",
        &[&format!("2 |  |  | {story}"), &format!("9 |  |  | {story}")],
    );
}

#[test]
fn kiro_criteria_are_requirements_and_openspec_scenarios_are_not() {
    assert_finds(
        "## Requirements\n### Requirement 1\n**User Story:** As a rider, I want to tap in.\n#### Acceptance Criteria\n\
         1. WHEN a card is tapped THEN the gate SHALL open\n2. IF kart geçersizse THEN kapı kapalı kalmalıdır\n\
         ### Requirement: Receipt\nThe gate SHALL send a receipt.\n#### Scenario: No address known\n- **THEN** it SHALL print one\n",
        &[
            "3 |  |  | As a rider, I want to tap in.",
            "5 |  |  | WHEN a card is tapped THEN the gate SHALL open",
            "6 |  |  | IF kart geçersizse THEN kapı kapalı kalmalıdır",
            "8 |  |  | The gate SHALL send a receipt.",
        ],
    );
}

#[test]
fn the_formats_of_tracing_tools_are_read() {
    assert_finds(
        "### Night fare\n`req~night-fare~1`\n\nThe gate halves the fare at night.\n\nRationale:\n\nSeats must be filled.\n\nCovers:\n* `feat~fares~1`\n\nNeeds: dsn\n\n\
         ### Day fare\n**UID**: FARE-2 \\\n**Status**: Draft\n\n**Statement**:\n\nThe day fare is two coins.\n",
        &[
            "4 | req~night-fare~1 |  | The gate halves the fare at night.",
            "21 | FARE-2 |  | The day fare is two coins.",
        ],
    );
    let item = read_named(
        "reqs/SYS004.md",
        "---\nlevel: 1.2\nnormative: true\n---\n# Fares\nThe day fare is two coins.\n",
    );
    assert_eq!(
        item.requirements.iter().map(|found| &*found.id.as_ref().unwrap().name).collect::<Vec<_>>(),
        ["SYS004"]
    );
}

#[test]
fn prose_is_read_by_the_sentence() {
    assert_finds(
        "The key words \"MUST\", \"SHALL\", \"SHOULD\" and \"MAY\" are those of RFC 2119.\n\nA gate that loses its link MUST keep a log, e.g. On disk, for\n\
         2.5 days. It\nMAY refuse cards. This avoids double billing.\n\nThe gate shall beep\nThe gate shall blink\n\n闸机必须记录每次通行。系统应在两秒内响应。\n",
        &[
            "3 |  |  | A gate that loses its link MUST keep a log, e.g. On disk, for 2.5 days.",
            "4 |  |  | It MAY refuse cards.",
            "7 |  |  | The gate shall beep",
            "8 |  |  | The gate shall blink",
            "10 |  |  | 闸机必须记录每次通行。",
            "10 |  |  | 系统应在两秒内响应。",
        ],
    );
}

#[test]
fn an_export_from_a_word_processor_is_read() {
    assert_finds(
        "Ferry gates\n\n3. Requirements\n3.1 Functional Requirements\nFR-1: Boarding\nThe gate shall:\n\t•\tCount each passenger\n\t•\tRefuse spent passes\nFR-2 Reports\n\t•\tPrint daily totals\n\n\
         3.2 Non-functional Requirements\n\n3.2.1 Usability\n\nLarge green buttons\nSpoken help in Turkish\n\n4. Glossary\n\nA pass is what a rider must show.\n",
        &[
            "7 | FR-1 | FR | Count each passenger",
            "8 | FR-1 | FR | Refuse spent passes",
            "10 | FR-2 | FR | Print daily totals",
            "16 |  | NFR · usability | Large green buttons",
            "17 |  | NFR · usability | Spoken help in Turkish",
        ],
    );
}

#[test]
fn front_matter_code_comments_and_contents_are_never_requirements() {
    assert_finds(
        "---\ntitle: The gate shall be fast\n---\nThe gate shall print a map.\n\n---\n\nThe gate shall accept coins.\n",
        &["4 |  |  | The gate shall print a map.", "8 |  |  | The gate shall accept coins."],
    );
    assert_finds(
        "## Flow\n```text\n# The gate shall not be found here.\n```\nThe gate shall open once.\n\n    // The gate shall be code.\n\n<!--\nThe gate shall hide.\n\n-->\n\
         - [FR-1 The gate shall open](#open)\n- ~~The gate shall be gone.~~\n\n````\n```\nThe gate shall stay code.\n````\n",
        &["5 |  |  | The gate shall open once."],
    );
}

#[test]
fn repeated_text_is_found_in_each_place() {
    assert_finds(
        "[The gate shall beep.](a.md)\n\nThe gate shall beep.\n\nThe gate shall log `beep`.\n",
        &[
            "1 |  |  | The gate shall beep.",
            "3 |  |  | The gate shall beep.",
            "5 |  |  | The gate shall log beep.",
        ],
    );
}

#[test]
fn words_are_located_through_markup_and_wide_characters() {
    let source =
        "## Gereksinimler\n- **Güvenlik** — İşlem\t✘ *kayıtları* &amp;\n  günlükler şifrelenmelidir.";
    let text = &read(source)[0].text;
    for word in ["İşlem", "kayıtları", "günlükler", "şifrelenmelidir."] {
        let start = text.plain.find(word).unwrap();
        assert_eq!(&source[text.locate(start..start + word.len())], word);
    }
}

#[test]
fn only_a_mistaken_repeat_of_an_id_is_unique() {
    let repeats = |source: &str| {
        let ids: Vec<_> =
            read(source).into_iter().filter_map(|found| found.id).filter(|id| id.unique).collect();
        (0..ids.len())
            .filter(|&index| ids[..index].iter().any(|earlier| earlier.name == ids[index].name))
            .count()
    };
    assert_eq!(repeats("- FR-1: The gate shall open.\n- FR-1: The gate shall close.\n"), 1);
    assert_eq!(repeats("## A\n- REQ-1: The gate shall open.\n## B\n- REQ-1: The gate shall close.\n"), 1);
    assert_eq!(repeats("## FR-1 Open\nThe gate shall open.\n## FR-1 Close\nThe gate shall close.\n"), 1);
    let by_design = [
        "## FR-1 Gate\n- The gate shall open.\n- The gate shall close.\n",
        "## A\n- REQ-1: It shall open.\n- REQ-2: It shall shut.\n## B\n- REQ-1: It shall beep.\n- REQ-2: It shall blink.\n",
        "| ID | Text |\n|-|-|\n| FR-1 | The gate shall open. |\n\n## FR-1 Open\nThe gate shall open.\n",
        "- FR-1: The gate shall open.\n## First release\n- FR-1: Opening\n",
        "- FR-1(a) The gate shall open.\n- FR-1(b) The gate shall close.\n",
        "1.1. The gate shall open.\n\n1.1. The gate shall close.\n",
    ];
    for source in by_design {
        assert!(!read(source).is_empty() && repeats(source) == 0, "{source}");
    }
}
