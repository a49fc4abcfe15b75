//! The quick fix that moves a misfiled requirement.

mod common;

use std::cell::RefCell;
use std::collections::BTreeSet;

use common::lsp::{Client, apply_edits, range};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use reqlens::document::{Format, Options, Requirement};
use serde_json::Value;

const URI: &str = "file:///requirements.md";
/// In a document, `@` and a letter stand for one of these. The one to move is `@M`.
const SENTENCES: [(&str, &str); 6] = [
    ("@M", "Users shall be able to add a station to their list of favourites."),
    ("@f", "A rider shall be able to reserve a bike."),
    ("@g", "A clerk shall be able to print an invoice."),
    ("@n", "All card data shall be encrypted at rest."),
    ("@o", "The service shall be available 99.9% of the time."),
    ("@H", "| ID | Requirement |\n|---|---|"),
];

fn document([functional, others]: [&str; 2]) -> String {
    let text =
        format!("## Functional requirements\n\n{functional}\n\n## Non-functional requirements\n\n{others}\n");
    SENTENCES.iter().fold(text, |text, (key, sentence)| text.replace(key, sentence))
}

fn read(text: &str) -> Vec<Requirement> {
    Format::Markdown.reader().read(text, &Options::default()).unwrap().requirements
}

fn misfiled(client: &mut Client, text: &str) -> Vec<Value> {
    client.open(URI, text);
    client.diagnostics(URI).into_iter().filter(|found| found["code"] == "misfiled").collect()
}

/// The title and the result of each move on offer.
fn moves(client: &mut Client, text: &str) -> Vec<(String, String)> {
    let starts = misfiled(client, text).into_iter().map(|found| {
        ["line", "character"].map(|key| found["range"]["start"][key].as_u64().unwrap() as usize)
    });
    let actions = starts.flat_map(|[line, at]| client.actions(URI, range(line, at + 1, line, at + 1)));
    let titled = actions.map(|action| (action["title"].as_str().unwrap().to_owned(), action));
    let moves = titled.filter(|(title, _)| title.starts_with("Move"));
    moves.map(|(title, action)| (title, apply_edits(text, &action["edit"]["changes"][URI]))).collect()
}

#[test]
fn items_rows_and_paragraphs_move_in_the_style_of_their_new_place() {
    let cases = [
        (["1. @f\n2. @g", "1. @M\n2. @n\n3. @o"], ["1. @f\n2. @g\n3. @M", "1. @n\n2. @o"], " and renumber"),
        (["1) @f\n1) @g", "1. @n\n1. @M\n1. @o"], ["1) @f\n1) @g\n1) @M", "1. @n\n1. @o"], ""),
        (["9. @f", "- @n\n- @M\n  - Priority: high"], ["9. @f\n10. @M\n    - Priority: high", "- @n"], ""),
        (["* @f\n\n* @g", "- @M\n- @n"], ["* @f\n\n* @g\n\n* @M", "- @n"], ""),
        (["- @f", "- @n\n\t- @M\n\t- @o"], ["- @f\n- @M", "- @n\n\t- @o"], ""),
        (["- @f\n  - @g", "- @n\n  - @M\n- @o"], ["- @f\n  - @g\n- @M", "- @n\n- @o"], ""),
        (["- @f\n\n### Billing\n\n- @g", "- @M\n- @n"], ["- @f\n- @M\n\n### Billing\n\n- @g", "- @n"], ""),
        (["- [ ] @f", "- [ ] @n\n- [x] @M"], ["- [ ] @f\n- [x] @M", "- [ ] @n"], ""),
        (
            ["@H\n| R-1 | @f |\n\nSee the tender.", "@H\n| R-2 | @M |\n| R-3 | @n |"],
            ["@H\n| R-1 | @f |\n| R-2 | @M |\n\nSee the tender.", "@H\n| R-3 | @n |"],
            "",
        ),
        (["@f\n\n---", "@M\n\n@n"], ["@f\n\n@M\n\n---", "@n"], ""),
    ];
    let mut client = Client::start();
    for (before, after, ending) in cases {
        for (mark, line_end) in [("", "\n"), ("\u{feff}", "\r\n"), ("", "\r")] {
            let [before, after] =
                [before, after].map(|sections| mark.to_owned() + &document(sections).replace('\n', line_end));
            let title = format!("Move it to \"Functional requirements\"{ending}");
            assert_eq!(moves(&mut client, &before), [(title, after)]);
        }
    }
}

#[test]
fn nothing_moves_that_would_lose_its_meaning_or_change_the_page() {
    let cases = [
        ["- @f", "1. @n\n5. @M\n9. @o"],
        ["- @f", "1. @n\n2. @M\n- Priority: high"],
        ["- @f", "> - @n\n> - @M"],
        ["- @f", "@H\n| R-2 | @M |\n| R-3 | @n |"],
        ["| Requirement | Owner |\n|-|-|\n| @f | Ops |", "@H\n| R-2 | @M |\n| R-3 | @n |"],
        ["@H\n| 1 | @f |", "@H\n| 2 | @M |\n| 3 | @n |"],
        ["@f", "@n @M"],
        ["@f", "@n\n\n@M\n\nRationale: it saves time."],
        ["@f\n\n![The form](form.png)", "@n\n\n@M"],
        ["@f", "1. @n\n\n@M\n\n1. @o"],
        ["2.1 @f", "3.1 @n\n\n3.2 @M"],
    ];
    let mut client = Client::start();
    for text in cases.map(document) {
        assert_eq!(
            (misfiled(&mut client, &text).len(), moves(&mut client, &text)),
            (1, Vec::new()),
            "{text}"
        );
    }
}

/// Runs of blocks in one form each. `#` is a number, and `_` a sentence.
fn section() -> impl Strategy<Value = String> {
    let forms = select(vec![
        ("", "- _\n"),
        ("", "* _\n\n"),
        ("", "#. _\n"),
        ("", "#. _\n   - Priority: high\n"),
        ("- @f\n", "  - _ <!-- a note -->\n"),
        ("1. @n\n", "\t- _\n"),
        ("", "- _\nlazy words\n"),
        ("", "- _\n\n  ```\n  code\n  ```\n"),
        ("", "> - _\n"),
        ("@H\n", "| R-# | _ |\n"),
        ("@H\n", "| R-# | _ |  \n"),
        ("", "_\n\n"),
        ("", "_ It matters.\n\n"),
    ]);
    let sentences = prop::collection::vec(select(vec!["@M", "@g", "@n", "@o"]), 1..4);
    prop::collection::vec((forms, sentences), 1..4).prop_map(|runs| {
        let runs = runs.into_iter().map(|((opening, form), sentences)| {
            let block =
                |(number, sentence): (u32, _)| form.replace('#', &number.to_string()).replace('_', sentence);
            opening.to_owned() + &String::from_iter((8..).zip(sentences).map(block)) + "\n"
        });
        runs.collect()
    })
}

#[test]
fn a_move_clears_its_finding_and_keeps_every_word_and_the_other_requirements() {
    let (client, forms) = (RefCell::new(Client::start()), RefCell::new(BTreeSet::new()));
    let config =
        Config { cases: 64, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Config::default() };
    proptest!(config, |(functional in section(), others in section())| {
        let (client, text) = (&mut *client.borrow_mut(), document([&functional, &others]));
        let requirements = |text: &str| Vec::from_iter(read(text).into_iter().map(|found| {
            (found.text.plain, found.id.map(|id| id.name), found.declared.map(|declared| declared.class.kind))
        }));
        let words = |text: &str| {
            let words = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
            let mut words = Vec::from_iter(words.map(str::to_owned));
            words.sort();
            words
        };
        let (before, findings) = (requirements(&text), misfiled(client, &text).len());
        for (_, result) in moves(client, &text) {
            prop_assert_eq!(words(&result), words(&text));
            prop_assert_eq!(misfiled(client, &result).len(), findings - 1);
            let after = requirements(&result);
            let pairs = (0..before.len()).flat_map(|from| (0..after.len()).map(move |to| (from, to)));
            let moved = pairs.into_iter().find(|&(from, to)| {
                let (mut before, mut after) = (before.clone(), after.clone());
                let (old, new) = (before.remove(from), after.remove(to));
                before == after && (old.0, old.1) == (new.0, new.1) && old.2 != new.2
            });
            prop_assert!(moved.is_some(), "{result}");
            let start = read(&text)[moved.unwrap().0].span.start;
            forms.borrow_mut().extend(text[text[..start].rfind('\n').unwrap() + 1..=start].chars().next());
        }
    });
    let forms = forms.into_inner();
    assert!("-8 \t|A".chars().all(|first| forms.contains(&first)), "some form never moved: {forms:?}");
}
