use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use reqlens_runtime::file::FileError;
use reqlens_runtime::{Kind, Model, Prediction};

fn predict(text: &str) -> Prediction {
    Model::embedded().predict(&[text]).remove(0)
}

#[test]
fn it_classifies_in_seven_languages() {
    let pairs = [
        ("A gardener can book a plot for the season.", "The plot map shall load within two seconds."),
        ("Bahçıvan sezon için parsel ayırtabilmelidir.", "Parsel haritası iki saniye içinde yüklenmelidir."),
        ("Ein Gärtner kann eine Parzelle buchen.", "Die Karte muss innerhalb von zwei Sekunden laden."),
        ("El hortelano puede reservar una parcela.", "El mapa debe cargar en menos de dos segundos."),
        ("O horticultor pode reservar um canteiro.", "O mapa deve carregar em menos de dois segundos."),
        ("Un jardinier peut réserver une parcelle.", "La carte doit se charger en moins de deux secondes."),
        ("园丁可以预订一块菜地。", "菜地地图的加载时间不得超过两秒。"),
    ];
    for (feature, quality) in pairs {
        assert_eq!(predict(feature).class().to_string(), "FR · enablement", "{feature}");
        assert_eq!(predict(quality).class().to_string(), "NFR · performance", "{quality}");
    }
}

#[test]
fn it_is_unsure_of_other_languages_and_of_noise() {
    let texts = [
        "Карта участков должна загружаться за две секунды.",
        "De tuinier kan een perceel reserveren voor het hele seizoen.",
        "La mappa degli orti deve essere caricata entro due secondi.",
        "区画の地図は二秒以内に表示されること。",
        "qwrtz xkcdf plmnb",
        "0x7f 42 ::: {} 1999",
        "",
    ];
    for text in texts {
        assert!(predict(text).confidence < Prediction::UNSURE_BELOW, "{text}: {}", predict(text).confidence);
    }
}

#[test]
fn it_tells_background_from_a_requirement() {
    assert!(predict("This chapter was written after the workshop with the allotment committee.").none > 0.5);
    assert!(predict("The gate shall open when a member shows a card.").none < 0.1);
}

#[test]
fn a_text_longer_than_the_window_is_read_to_its_end() {
    let opening = "A gardener can book a plot and print the booking. ".repeat(12);
    let long = opening.clone() + &"All stored data shall be encrypted with AES-256. ".repeat(60);
    assert!(Model::embedded().tokenizer().windows(&opening).len() > 1);
    assert_eq!((predict(&opening).kind, predict(&long).kind), (Kind::Functional, Kind::NonFunctional));
}

#[test]
fn a_damaged_file_is_refused() {
    let file = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/weights/reqlens.model")).unwrap();
    let error = |bytes: &[u8]| Model::from_bytes(bytes).err();
    assert!(file.len() <= 30_000_000);
    assert_eq!(error(b"PK\x03\x04"), Some(FileError::NotAModel));
    assert_eq!(error(&[&file[..8], &[9, 0, 0, 0]].concat()), Some(FileError::Version(9)));
    for length in (8..200).chain([file.len() / 2, file.len() - 1]) {
        assert_eq!(error(&file[..length]), Some(FileError::Damaged));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_text_gets_the_same_answer_alone_and_in_a_batch(texts in prop::collection::vec("\\PC{0,60}|[a-z ]{0,400}", 1..8)) {
        let together = Model::embedded().predict(&texts);
        prop_assert!(together.iter().all(|prediction| (0.5..=1.0).contains(&prediction.confidence)));
        prop_assert_eq!(together, texts.iter().map(|text| predict(text)).collect::<Vec<_>>());
    }
}
