use super::*;

#[test]
fn a_problem_gives_the_count_and_zone_that_its_line_asks_for() {
    let cases = [
        ("Harbr Sloop 3", Some(3), None),
        ("Harbr Sloop x3 (CORE)", Some(3), None),
        ("Harbr Sloop", Some(1), None),
        ("- 2x Harbr Sloop (CORE) 12", Some(2), None),
        ("Harbr Sloop\t4", Some(4), None),
        ("2 Scout", Some(2), None),
        ("0 Cutter", None, None),
        ("Sideboard\n2 Harbr Sloop", Some(2), Some("side")),
        ("SB: 2 Harbr Sloop", Some(2), Some("side")),
        ("2 Harbr Sloop [zone: stars]", Some(2), Some("stars")),
        ("name,zone,count\nHarbr Sloop,side,5", Some(5), Some("side")),
        (r#"[{"card": "tide.gone", "count": 6, "zone": "side"}]"#, Some(6), Some("side")),
        (r#"{"sideboard": {"Harbr Sloop": 7}}"#, Some(7), Some("side")),
    ];
    for (file, count, zone) in cases {
        let [problem] = &read(file).problems[..] else { panic!("{file}") };
        assert_eq!((problem.count, problem.zone.as_deref()), (count, zone), "{file}");
    }
}

#[test]
fn one_misspelt_name_among_several_on_a_line_loses_no_other() {
    let imported = read("3 Cutter, 2 Harbr Sloop, 1 Xebec");
    assert_eq!(brief(&imported), "3 cutter, 1 xebec, 1:unknown_card");
    let problem = &imported.problems[0];
    assert_eq!((&*problem.text, problem.count), ("2 Harbr Sloop", Some(2)));
    assert_eq!(problem.suggestions, ["Harbor Sloop"]);
}

#[test]
fn a_json_export_comes_back_whole() {
    let cards = list("tide", &[("cutter", 2)]);
    let file = write("Raid", &cards, ExportKind::Json, &judge(&TIDE, "reef")).unwrap();
    let expected = Imported {
        meta: None,
        name: Some("Raid".into()),
        format: Some("reef".into()),
        description: Some("Maybeboard\n3 Cutter & <more>".into()),
        tags: vec!["fast".into()],
        cards,
        problems: Vec::new(),
    };
    assert_eq!(read(file), expected);
}
