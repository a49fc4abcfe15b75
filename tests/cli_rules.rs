mod common;

use std::path::Path;

use common::{Project, column};
use serde_json::{Value, json};

fn bullets(heading: &str, sentences: &[&str]) -> String {
    let bullets: String = sentences.iter().map(|sentence| format!("- {sentence}\n")).collect();
    format!("# Requirements\n\n## {heading}\n\n{bullets}")
}

fn findings(rule: &str, spec: &str) -> Vec<Value> {
    Project::with(&[("requirements.md", spec)]).findings(rule, &[])
}

/// What the rule underlines in each sentence, or nothing.
fn assert_marks(rule: &str, heading: &str, cases: &[(&str, &str)]) {
    let spec = bullets(heading, &cases.iter().map(|(sentence, _)| *sentence).collect::<Vec<_>>());
    let project = Project::with(&[("requirements.md", &spec)]);
    assert_eq!(project.json(&["classify"]).len(), cases.len());
    let found = project.findings(rule, &[]);
    for (line, (sentence, expected)) in (5..).zip(cases) {
        let marked = found.iter().find(|finding| finding["line"] == line).map(|finding| {
            let [start, end] =
                ["column", "end_column"].map(|end| finding[end].as_u64().unwrap() as usize - 3);
            sentence.chars().take(end).skip(start).collect::<String>()
        });
        assert_eq!(
            marked.unwrap_or_default(),
            if *expected == "*" { sentence } else { expected }.to_owned(),
            "{sentence}"
        );
    }
}

#[test]
fn vague_words_are_found_in_seven_languages() {
    assert_marks(
        "vague",
        "Non-functional requirements",
        &[
            ("The kiosk shall be **user-friendly**.", "user-friendly"),
            ("Der Kiosk muss Fehler angemessen melden.", "angemessen"),
            ("El quiosco debe ser fácil de usar.", "fácil"),
            ("O quiosque deve ter uma tela amigável.", "amigável"),
            ("La borne doit être conviviale.", "conviviale"),
            ("Sistem hızlı çalışmalıdır.", "hızlı"),
            ("系统界面应当美观。", "美观"),
        ],
    );
}

#[test]
fn quoted_coded_named_or_measured_words_are_not_vague() {
    assert_marks(
        "vague",
        "Functional requirements",
        &[
            ("The kiosk shall offer the plans \"fast\" and 'easy'.", ""),
            ("`fast` shall be the default of the flag `very quick`.", ""),
            ("The rider's app shall open the Easy Ride screen.", ""),
            ("The dock shall support fast charging.", ""),
            ("The dock shall open quickly, within 2 s.", ""),
            ("As a rider, I want to save a station so that I can find it easily.", ""),
            ("The rider's app shall quickly show the `dock`'s state.", "quickly"),
        ],
    );
    let spec = bullets("Functional requirements", &["The app shall sell a flexible pass."]);
    assert_eq!(findings("vague", &spec).len(), 1);
    let project = Project::with(&[("requirements.md", &spec), ("reqlens.toml", "terms = ['Flexible pass']")]);
    assert!(project.findings("vague", &[]).is_empty());
}

#[test]
fn scales_checks_spelt_quantities_and_parts_of_other_words_are_not_vague() {
    let sentences = [
        "A rider shall rate a trip as poor, fair, good or excellent.",
        "Sistem rotaları kolay, orta ve zor olarak göstermelidir.",
        "The app shall check that there is enough credit.",
        "Die App muss prüfen, ob ausreichend Guthaben vorhanden ist.",
        "系统应检查余额是否足够。",
        "The dock shall open quickly, within two seconds.",
        "La borne doit être rapide, en moins de deux secondes.",
        "系统应快速响应，不超过２秒。",
        "系统应记录交易用户。",
    ];
    assert_marks("vague", "Functional requirements", &sentences.map(|sentence| (sentence, "")));
    let spec = bullets("Usability", &["The kiosk shall be easy to find, easy to use and have enough light."]);
    assert_eq!(
        column(&findings("vague", &spec), "/message"),
        json!(["\"easy\", \"enough\" cannot be verified; say what would be observed"])
    );
}

#[test]
fn open_lists_are_found() {
    assert_marks(
        "open-ended",
        "Functional requirements",
        &[
            ("The kiosk shall accept cards, coins, etc.", "etc"),
            ("The app shall list trips, fees, ...", "..."),
            ("The app shall export trips, fees and more.", "and more"),
            ("Der Kiosk muss Karten, Münzen usw. annehmen.", "usw"),
            ("系统应支持图片、视频等。", "等"),
            ("系统应保存照片、票据等资料。", "等"),
            ("系统应显示位置、等级和等待时间。", ""),
            ("The dock shall read /etc/hosts at start.", ""),
            ("The app shall offer two passes and more bikes on Sundays.", ""),
            ("The app shall number the docks 1, ..., 9.", ""),
        ],
    );
}

#[test]
fn placeholders_are_found() {
    assert_marks(
        "placeholder",
        "Functional requirements",
        &[
            ("The dock shall lock after TBD seconds.", "TBD"),
            ("The app shall sign riders in [NEEDS CLARIFICATION: how?]", "NEEDS CLARIFICATION"),
            ("The app shall keep trips for a period (to be defined).", "to be defined"),
            ("The app shall charge a fee. TODO: ask finance", "TODO"),
            ("El sistema debe cobrar una tarifa por definir.", "por definir"),
            ("The app shall keep trips for XXX days.", "XXX"),
            ("The app shall charge ??? for a lost bike.", "???"),
            ("The app shall show a phone number as (XXX) XXX-XXXX.", ""),
            ("El sistema debe mostrar todo.", ""),
            ("The app shall show a TODO list with the states TODO, DOING and DONE.", ""),
            ("The app shall allow tariffs to be defined.", ""),
        ],
    );
}

#[test]
fn a_quality_without_a_measure_is_unmeasurable() {
    assert_marks(
        "unmeasurable",
        "Performance requirements",
        &[
            ("The search shall be fast.", "*"),
            ("The map shall load quickly, within two seconds.", ""),
            ("The response time shall be under 300 ms.", ""),
            ("El sistema debe ser rápido.", "*"),
            ("Die Suche muss eine hohe Performance haben.", "*"),
            ("Thumbnails shall be cached.", ""),
            ("The app shall be fast on Windows 11.", "*"),
            ("The map shall load quickly on iOS 17 and Android 13 and 14 phones.", "*"),
            ("The app shall be fast on Windows 11 with 500 trips.", ""),
            ("Serve 500 sessions with high performance.", ""),
            ("The site shall be fast, with LCP 2.5.", ""),
            ("Die Suche muss schnell sein, wenn der Server 500 Anfragen hat.", ""),
        ],
    );
    let found = findings(
        "unmeasurable",
        &bullets("Availability requirements", &["The service shall be highly available."]),
    );
    assert_eq!(
        found[0]["message"],
        "This availability requirement has no measure; give one, such as \"up 99.9% of each month\""
    );
    let table = "## Performance requirements\n\n| ID | Requirement | Target |\n|-|-|-|\n| NFR-1 | The map shall be fast. | |\n| NFR-2 | The search shall be fast. | 2 s |\n";
    assert_eq!(column(&findings("unmeasurable", table), "/id"), json!(["NFR-1"]));
}

#[test]
fn a_function_with_a_time_limit_is_mixed() {
    assert_marks(
        "mixed",
        "Functional requirements",
        &[
            ("The app shall export the trips as PDF and the export shall finish within 5 seconds.", "*"),
            ("A rider shall be able to search stations by name in under 500 ms.", "*"),
            ("The dock shall respond to lock and unlock commands within 2 s.", ""),
            ("Queries for docks, bikes and stations shall answer within 2 s.", ""),
            ("The kiosk shall print the receipt within 3 seconds.", "*"),
            ("Der Kiosk muss den Beleg innerhalb von 3 Sekunden drucken.", "*"),
            ("Der Kiosk muss innerhalb von 2 Sekunden antworten.", ""),
            ("Sistem 2 saniye içinde yanıt vermelidir.", ""),
            ("系统应在2秒内响应。", ""),
            ("A rider can cancel a booking within 15 minutes.", ""),
            ("A rider can skip back 10 seconds in a video.", ""),
        ],
    );
}

#[test]
fn near_copies_and_conflicts_are_told_from_parallel_requirements() {
    let sentences = [
        "The app shall send a confirmation email to the rider.",
        "The app must send riders' invoices from Paris to Lyon.",
        "The app shall lock an account after 3 failed logins.",
        "Valve 1 shall close when the tank is full.",
        "A clerk shall be able to create a station record.",
        "The app must send an email confirmation to each rider",
        "The app must send riders' invoices from Lyon to Paris.",
        "The app shall lock an account after 5 failed logins.",
        "Valve 2 shall close when the tank is full.",
        "A clerk shall be able to delete a station record.",
        "A clerk shall not be able to create a station record.",
    ];
    let found = findings("near-duplicate", &bullets("Functional requirements", &sentences));
    assert_eq!(column(&found, "/line"), json!([10, 12]));
    assert_eq!(
        column(&found, "/message"),
        json!([
            "Says the same as the requirement on line 5",
            "In conflict with the requirement on line 7: 5 here, 3 there"
        ])
    );
}

#[test]
fn amounts_are_compared_with_their_units() {
    let pairs = [
        ("The office shall refund a fare within {}.", ["2 days", "2 weeks"], "2 weeks here, 2 days there"),
        ("The office shall refund a fare within {}.", ["36 hours", "2 days"], "2 days here, 36 hours there"),
        ("The app shall keep a map of {}.", ["5 MB", "5 GB"], "5 GB here, 5 MB there"),
        ("The dock shall lock after {}.", ["120 s", "2 minutes"], "Says the same"),
        ("The dock shall keep {} of video.", ["5 GB", "5 days"], ""),
        ("The server shall handle {} at once.", ["100 users", "100 requests"], ""),
        ("Sistem {} yanıt vermelidir.", ["3 saniyede", "5 saniyede"], "5 saniyede here, 3 saniyede there"),
        ("Sistem {} raporu hazırlamalıdır.", ["3 günde", "3 haftada"], "3 haftada here, 3 günde there"),
        ("Sistem {} isteği aynı anda işlemelidir.", ["100", "200"], "200 here, 100 there"),
        ("Vana {} depo dolunca kapanmalıdır.", ["1", "2"], ""),
    ];
    for (sentence, amounts, expected) in pairs {
        let sentences = amounts.map(|amount| sentence.replace("{}", amount));
        let spec = bullets("Functional requirements", &sentences.each_ref().map(String::as_str));
        let found = findings("near-duplicate", &spec);
        let message = found.first().map_or("", |finding| finding["message"].as_str().unwrap());
        assert!(message.contains(expected) && message.is_empty() == expected.is_empty(), "{spec}{message}");
    }
}

#[test]
fn thousands_may_be_set_off_by_spaces() {
    let sentences = ["1 000", "1000", "2\u{202f}500"]
        .map(|amount| format!("La borne doit garder {amount} trajets en mémoire."));
    let found = findings("near-duplicate", &bullets("Exigences", &sentences.each_ref().map(String::as_str)));
    assert_eq!(
        column(&found, "/message"),
        json!([
            "Says the same as the requirement on line 5",
            "In conflict with the requirement on line 5: 2 500 here, 1 000 there"
        ])
    );
}

#[test]
fn a_series_of_amounts_is_no_conflict() {
    let sentences: Vec<_> =
        (1..=9).map(|days| format!("The kiosk shall sell a pass for {days} days.")).collect();
    let spec = bullets("Functional requirements", &sentences.iter().map(String::as_str).collect::<Vec<_>>());
    assert!(findings("near-duplicate", &spec).is_empty());
}

#[test]
fn a_rule_is_silenced_in_place_or_given_another_severity() {
    let spec = bullets(
        "Functional requirements",
        &[
            "The dock shall lock after TBD seconds. <!-- reqlens: ignore placeholder -->",
            "The kiosk shall print TBD copies, etc.",
        ],
    );
    let settings = "[rules]\nplaceholder = 'error'\nopen-ended = 'off'\nmisfiled = 'off'\n";
    let project = Project::with(&[("requirements.md", &spec), ("reqlens.toml", settings)]);
    let found = project.json(&["check"]);
    assert_eq!((column(&found, "/line"), column(&found, "/severity")), (json!([6]), json!(["error"])));
}

/// `UPDATE_DOCS=1 cargo test --test cli_rules` writes the page.
#[test]
fn the_manual_holds_each_rules_explanation() {
    const MARK: &str = "<!-- The rest is generated: UPDATE_DOCS=1 cargo test --test cli_rules -->\n";
    let project = Project::with(&[]);
    let listing = project.run(&["explain"]).stdout;
    let names = listing.lines().filter_map(|line| line.split(' ').next());
    let explanations: String =
        names.map(|name| format!("\n#{}", project.run(&["explain", name]).stdout)).collect();
    assert!(explanations.contains("### vague\n"));
    assert_eq!(project.run(&["explain", "vaguely"]).code, 2);

    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules.md");
    let page = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    let (written, generated) = page.split_once(MARK).unwrap();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(path, format!("{written}{MARK}{explanations}")).unwrap();
    } else {
        assert_eq!(generated, explanations);
    }
}

#[test]
fn a_word_in_a_stem_is_reported_once_and_hides_none_in_its_items() {
    let texts =
        [(1, "The lift shall give adequate notice of:"), (2, "a fault"), (2, "a jam"), (2, "a fast stop")];
    let export = texts.iter().fold(common::reqif::Export::default(), |export, (depth, text)| {
        export.object(*depth, "Requirement", &[("X:ReqIF.Text", text)])
    });
    let found = Project::with(&[("lift.reqif", &export.xml())]).findings("vague", &[]);
    let words = found.iter().map(|finding| finding["message"].as_str().unwrap().split('"').nth(1).unwrap());
    assert_eq!(words.collect::<Vec<_>>(), ["adequate", "fast"]);
}
