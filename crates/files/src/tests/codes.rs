use super::*;

/// Worked out from the layout in the documentation, by a separate program.
const VECTOR: &str = "QD1BHRpZGUAA8gBTLtcPcrrBpizd3HuagMRdGlkZS5hbGljZX5rcmFrZW4Ec2lkZQEE9WJaj1vuJTas1w";

fn code(list: &str) -> String {
    write("Any name", &read(list).cards, ExportKind::Code, &standard()).unwrap()
}

#[test]
fn one_deck_has_one_code() {
    assert_eq!(code("3 Harbor Sloop\n100 Star\n1 tide.alice~kraken\nSideboard\n2 Cutter"), VECTOR);
    assert_eq!(code("SB: 2 Cutter\nalice~kraken\n99 Star\n3 Harbor Sloop [zone: main]\nStar"), VECTOR);
}

#[test]
fn a_code_reads_when_wrapped_or_commented() {
    let (start, end) = VECTOR.split_at(30);
    let expected = "2 cutter@side, 3 harbor-sloop, 1 alice~kraken, 100 star";
    assert_reads([(VECTOR, expected), (&format!("# Mine\n {start}\r\n{end}\n"), expected)]);
}

#[test]
fn any_changed_letter_or_cut_is_refused() {
    for place in 10..VECTOR.len() {
        let letter = if &VECTOR[place..=place] == "A" { "B" } else { "A" };
        for damaged in [&[&VECTOR[..place], letter, &VECTOR[place + 1..]].concat(), &VECTOR[..place]] {
            let refusal = import(damaged.as_bytes(), Charset::default(), &standard()).unwrap_err();
            assert!(refusal.to_string().contains("damaged"), "{damaged}");
        }
    }
    assert!(
        import(VECTOR.replace("QD1", "QD2").as_bytes(), Charset::default(), &standard())
            .unwrap_err()
            .to_string()
            .contains("version")
    );
}

#[test]
fn a_code_holds_on_a_server_with_other_cards() {
    let cards =
        vec![card("anchor", "Anchor", "ship", &[]), card("star", "Renamed", "star", &[("gale", "9")])];
    let elsewhere = tide(["main", "stars", "side"], cards);
    let imported =
        import(code("5 Star\n2 Cutter").as_bytes(), Charset::default(), &judge(&elsewhere, "standard"))
            .unwrap();
    assert_eq!(brief(&imported), "5 star, 1:unknown_card");
}
