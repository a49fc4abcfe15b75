//! What people type by hand, and what the usual templates leave in a file.

#[path = "common/markdown.rs"]
mod markdown;

use markdown::{assert_finds, read};

#[test]
fn a_list_numbered_by_hand_stays_in_its_section() {
    assert_finds(
        "**3.1 功能需求**\n\n1、出售船票\n2、办理退票\n\n**3.2 性能**\n\n1.闸机快速开启\n\n2.每秒十人通过\n\n**3.3 术语**\n",
        &[
            "3 |  | FR | 出售船票",
            "4 |  | FR | 办理退票",
            "8 |  | NFR · performance | 闸机快速开启",
            "10 |  | NFR · performance | 每秒十人通过",
        ],
    );
}

#[test]
fn a_stop_and_a_dash_number_an_item() {
    assert_finds(
        "## Requisitos funcionales\n1.- Vender pasajes\n2.- Anular pasajes\n\nCapitán:\n3.- Cerrar el embarque\n",
        &["2 |  | FR | Vender pasajes", "3 |  | FR | Anular pasajes", "6 |  | FR | Cerrar el embarque"],
    );
}

#[test]
fn an_address_points_elsewhere_and_a_protocol_does_not() {
    assert_finds(
        "## Non-functional requirements\n### Security\nGates talk only over HTTPS.\n### Usability\nMore on this at https://example.org/gates\n",
        &["3 |  | NFR · security | Gates talk only over HTTPS."],
    );
}

#[test]
fn each_verb_after_a_modal_phrase_is_a_requirement() {
    for stem in ["Le guichetier doit pouvoir :", "El sistema debe permitir:", "O sistema deve permitir:"] {
        assert_finds(
            &format!("## Functional requirements\n{stem}\n- vendre un billet\n- annuler un billet\n"),
            &["3 |  | FR | vendre un billet", "4 |  | FR | annuler un billet"],
        );
    }
}

#[test]
fn a_cross_in_a_grid_of_qualities_is_no_requirement() {
    assert_finds(
        "## Qualitätsanforderungen\n| Merkmal | hoch | normal |\n|-|-|-|\n| Sicherheit | x | |\n| Effizienz | | x |\n\n- Öffnet in einer Sekunde\n",
        &["7 |  | NFR | Öffnet in einer Sekunde"],
    );
}

#[test]
fn what_anyone_should_be_able_to_do_is_left_to_the_model_outside_the_sections() {
    let found = read(
        "## Functional requirements\n- Sell passes\n- Refund passes\n- Count riders\n## Added in May\nDeckhands should be able to close a gate.\n",
    );
    let last = found.last().unwrap();
    assert_eq!((&*last.text.plain, last.certain), ("Deckhands should be able to close a gate.", false));
}

#[test]
fn lines_numbered_by_hand_are_entries_whatever_their_length() {
    assert_finds(
        "## Functional requirements\n1.Sell passes\n2.The gate shall refuse a pass that has been used on the same day\n\
         3.Refund passes\n\n(1) Count riders\n(2) Close gates\n\nMore later.\n",
        &[
            "2 |  | FR | Sell passes",
            "3 |  | FR | The gate shall refuse a pass that has been used on the same day",
            "4 |  | FR | Refund passes",
            "6 |  | FR | Count riders",
            "7 |  | FR | Close gates",
        ],
    );
}

#[test]
fn chapters_numbered_by_hand_are_no_entries() {
    assert_finds(
        "1、引言\n2、功能需求\n3、船票管理\n\n## 功能需求\n- 出售船票\n## 船票管理\n",
        &["6 |  | FR | 出售船票"],
    );
}

#[test]
fn arrows_and_glued_dashes_are_bullets() {
    for bullet in ["-> ", "=> ", "→ ", "➡️ ", "🔹 ", "-"] {
        assert_finds(
            &format!("## Functional requirements\n{bullet}sell day passes\n{bullet}count the riders\n"),
            &["2 |  | FR | sell day passes", "3 |  | FR | count the riders"],
        );
    }
}

#[test]
fn lines_that_all_start_with_a_capital_are_a_list() {
    assert_finds(
        "## Functional requirements\nRiders can top up\nClerks refund a pass that has not been used, in cash or by card\nPrint receipts\n",
        &[
            "2 |  | FR | Riders can top up",
            "3 |  | FR | Clerks refund a pass that has not been used, in cash or by card",
            "4 |  | FR | Print receipts",
        ],
    );
}
