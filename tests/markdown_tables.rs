//! Requirements in tables.

#[path = "common/markdown.rs"]
mod markdown;

use markdown::{assert_finds, read};

#[test]
fn a_row_is_a_requirement_and_a_traceability_row_is_not() {
    assert_finds(
        "## Requirements\n| ID | Type | Requirement | Description | Rationale | Priority\n|-|-|-|-|-|-|\n\
         | <a id=a></a>NFR3 | Efficiency | Quick gate | A gate opens in < 1 s | Queues at the gate must stay short at all times | Must\n\
         | 4 | Functional | Cards | The gate shall accept `card\\|coin` payment. | | Must |\n\n\
         ## Coverage\n| Requirement | Summary | Test |\n|-|-|-|\n| NFR3 | Gate opens quickly | T-1 |\n",
        &[
            "4 | NFR3 | NFR · performance | A gate opens in < 1 s",
            "5 | 4 | FR | The gate shall accept card\\|coin payment.",
        ],
    );
}

#[test]
fn tables_need_no_outer_pipes_and_may_be_html() {
    assert_finds("ID | Text\n--|--\nFR-1 | Sell day passes\n", &["3 | FR-1 | FR | Sell day passes"]);
    assert_finds(
        "<table>\n<tr><th>ID</th><th>Description</th></tr>\n<tr>\n<td>RNF-1</td>\n<td>Starts in 2 s</td>\n</tr>\n</table>\n",
        &["5 | RNF-1 | NFR | Starts in 2 s"],
    );
}

#[test]
fn a_metric_is_joined_to_its_target() {
    assert_finds(
        "## Non-functional requirements\n| ID | Metric | Target |\n|-|-|-|\n| NFR-1 | Time to open a gate | under 1 s |\n",
        &["4 | NFR-1 | NFR | Time to open a gate under 1 s"],
    );
}

#[test]
fn a_card_table_is_one_requirement() {
    assert_finds(
        "### REQ-7 Flat battery\n| Field | Value |\n|-|-|\n| **Type** | Reliability |\n| **Description** | The gate must report a flat battery. |\n\
         | **Verification** | The tester must drain it. |\n",
        &["5 | REQ-7 | NFR · reliability | The gate must report a flat battery."],
    );
}

#[test]
fn a_table_gives_the_kind_in_any_column_in_its_header_or_in_a_row_of_its_own() {
    let tables = [
        "| No | Requirement | F/NF |\n|-|-|-|\n| 1 | Opens in a second | NF |\n",
        "| No | Non-functional requirement |\n|-|-|\n| 1 | Opens in a second |\n",
        "| No | Requirement |\n|-|-|\n| | **Non-functional** |\n| 1 | Opens in a second |\n",
    ];
    for table in tables {
        let line = table.lines().count() + 1;
        assert_finds(
            &format!("<!-- reqlens: on -->\n{table}"),
            &[&format!("{line} | 1 | NFR | Opens in a second")],
        );
    }
}

#[test]
fn a_header_may_open_the_sentence_and_a_feature_is_a_functional_type() {
    assert_finds(
        "<!-- reqlens: on -->\n| No | The system shall... | Type |\n|-|-|-|\n| 1 | sell passes | Feature |\n",
        &["4 | 1 | FR | sell passes"],
    );
}

#[test]
fn exported_tables_are_read() {
    assert_finds(
        "+------+------------+\n| ID   | Text       |\n+======+============+\n| FR-1 | Sell passes |\n|      | at the pier |\n+------+------------+\n| FR-2 | Refund them |\n+------+------------+\n",
        &["4 | FR-1 | FR | Sell passes at the pier", "7 | FR-2 | FR | Refund them"],
    );
    assert_finds(
        "<table><tbody><tr><th>ID</th><th>Text</th></tr><tr><td>FR-1</td><td>Sell passes</td></tr><tr>\n<td>FR-2</td><td>Refund them</td>\n</tr></tbody></table>\n",
        &["1 | FR-1 | FR | Sell passes", "2 | FR-2 | FR | Refund them"],
    );
    assert_finds(
        "## Requisitos funcionales\n| Número de requisito | RF02 |\n|-|-|\n| Prioridad | Alta |\n\nEl cajero vende los billetes.\n",
        &["6 | RF02 | FR | El cajero vende los billetes."],
    );
}

#[test]
fn the_two_kinds_may_stand_side_by_side() {
    assert_finds(
        "# Requirements\n| Functional | Non-functional |\n|-|-|\n| Sell a day pass | Opens within a second |\n| Refund a pass | |\n\n\
         | ID | Functional requirement | ID | Non-functional requirement |\n|-|-|-|-|\n| FR1 | Count the riders | NFR1 | Works without a network |\n",
        &[
            "4 |  | FR | Sell a day pass",
            "4 |  | NFR | Opens within a second",
            "5 |  | FR | Refund a pass",
            "9 | FR1 | FR | Count the riders",
            "9 | NFR1 | NFR | Works without a network",
        ],
    );
    let tagged = read(
        "| Functional | Non-functional |\n|-|-|\n| Sell a day pass | Opens within a second [NFR: performance] |\n",
    );
    assert_eq!(Vec::from_iter(tagged.iter().map(|one| one.tag.is_some())), [false, true]);
    assert_finds(
        "| ID | Requirement | Functional | Non-functional |\n|-|-|-|-|\n| REQ-1 | The gate shall open. | X | |\n| REQ-2 | It shall be quick. | | X |\n",
        &["3 | REQ-1 |  | The gate shall open.", "4 | REQ-2 |  | It shall be quick."],
    );
}

#[test]
fn a_quality_scenario_is_one_requirement_and_a_use_case_sequence_is_none() {
    assert_finds(
        "## Quality scenarios\n| ID | Quality | Stimulus | Response | Measure |\n|-|-|-|-|-|\n| QS-1 | Performance | A rider scans a pass | The gate opens | in 1 s |\n\n\
         | Quality goal | Scenario |\n|-|-|\n| Usability | A new rider boards without help. |\n\n\
         ### Scenario 3: Availability\n| Part | Value |\n|-|-|\n| Source | Network |\n| Stimulus | The link fails |\n| Response | Scans are queued |\n| Response measure | None is lost |\n\n\
         ## Functional requirements\n| Stimulus | Response |\n|-|-|\n| Scan | Beep |\n",
        &[
            "4 | QS-1 | NFR · performance | A rider scans a pass; The gate opens; in 1 s",
            "8 |  | NFR · usability | A new rider boards without help.",
            "14 |  | NFR | The link fails; Scans are queued; None is lost",
        ],
    );
}

#[test]
fn a_wiki_export_has_its_header_below_an_empty_one() {
    assert_finds(
        "# Boarding\n## Requirements\n| | | |\n|-|-|-|\n| **#** | **User Story** | **Notes** |\n| 1 | Mail a receipt | The design is in the shared folder |\n\
         ## Non-functional\n| | |\n|-|-|\n| **Area** | **Requirement** |\n| Security | Codes are single use |\n",
        &["6 | 1 |  | Mail a receipt", "11 |  | NFR · security | Codes are single use"],
    );
}

#[test]
fn an_unfinished_obligation_goes_on_in_the_next_line_of_a_grid() {
    assert_finds(
        "+--+--+\n| ID | Requirement |\n+==+==+\n| FR-1 | The gate shall log each |\n| | Day Pass that it reads. |\n+--+--+\n| FR-2 | It shall beep. |\n+--+--+\n",
        &[
            "4 | FR-1 | FR | The gate shall log each Day Pass that it reads.",
            "7 | FR-2 | FR | It shall beep.",
        ],
    );
}

#[test]
fn a_cell_may_name_its_own_field() {
    assert_finds(
        "## Functional requirements\n| Requirement #: 12 |\n|-|\n| Description: The gate shall count riders. |\n| Fit Criterion: Counts shall agree with a tally. |\n",
        &["4 |  | FR | The gate shall count riders."],
    );
}

#[test]
fn without_ids_an_empty_first_cell_repeats_the_group() {
    assert_finds(
        "## Functional requirements\n| Module | Requirement |\n|-|-|\n| Gate | The gate shall count riders |\n| | Refunds by card |\n",
        &["4 |  | FR | The gate shall count riders", "5 |  | FR | Refunds by card"],
    );
}
