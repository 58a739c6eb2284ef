use super::*;
use crate::import::MAX_SUGGESTED_LINES;

#[test]
fn a_count_reads_in_any_plain_spelling() {
    let spellings = [
        "3 @",
        "3x @",
        "3X @",
        "3 x @",
        "3× @",
        "3 × @",
        "x3 @",
        "x 3 @",
        "(3) @",
        "[3] @",
        "(3x) @",
        "3x@",
        "3* @",
        "@ x3",
        "@ X3",
        "@ x 3",
        "@ ×3",
        "@ (x3)",
        "@ [x3]",
        "@ (3)",
        "@ 3x",
        "@ *3",
        "@ * 3",
        "@ 3",
        "@: 3",
        "@ - 3",
        "@ — x3",
        "@ = 3",
        "@ (3 copies)",
        "3 copies of @",
        "Three @",
        "3 - @",
        "3: @",
        "03 @",
        "3.0 @",
        "３ @",
        "3\t@",
        "@\t3",
        "3,@",
        "@,3",
        "3;@",
        "@; 3",
        "\"3\",\"@\"",
        "3\t@\tgood one",
        "| 3 | @ |",
        "@\t\t3\t",
        "- 3 @",
        "* 3 @",
        "• @ x3",
        "+ 3 @",
        "– 3x @",
        "> 3 @",
        "- [x] 3 @",
        "1. 3x @",
        "1) @ x3",
        "\t3\u{a0}@ \u{a0}",
        "3 **@**",
        "**3x** @",
        "3 [[@]]",
        "[[@]] x3",
        "3 \"@\"",
        "3x [@](https://cards.example/1)",
        "3 @,",
        "3 @ x3",
    ];
    let lines = spellings.map(|spelling| spelling.replace('@', "Harbor Sloop"));
    assert_reads(lines.iter().map(|line| (line.as_str(), "3 harbor-sloop")));
}

#[test]
fn printings_and_notes_do_not_change_the_card() {
    let notes = [
        "3 @ (CORE) 12",
        "3x @ (Core Set)",
        "3 [CORE] @",
        "3 [CORE:12] @",
        "3 @ *F*",
        "3 @ [Tag]",
        "3 @ #tag #more",
        "3 @ ●●",
        "3 @ •••",
        "3 @ (M21) 12a *F* [Ramp{top}] #!x",
        "3 @ // my best",
        "3 @ # best",
        "3 @ CORE 12",
        "@ (Core Set) x3",
        "@ x3 (CORE) 12",
        "@ (CORE) 12 x3",
        "3 @ - Core Set",
        "3 @ (2)",
        "3 @ (CORE) #12",
    ];
    let lines = notes.map(|note| note.replace('@', "Harbor Sloop"));
    assert_reads(lines.iter().map(|line| (line.as_str(), "3 harbor-sloop")));
}

#[test]
fn names_read_in_any_case_accent_quote_and_dash() {
    assert_reads([
        ("HARBOR  sloop", "1 harbor-sloop"),
        ("2 bosun’s cafe", "2 bosuns-cafe"),
        ("2 Bosun&#039;s Cafe\u{301}", "2 bosuns-cafe"),
        ("2 Bosun&amp;#39;s Caf&eacute;", "2 bosuns-cafe"),
        ("2 R&amp;R", "2 r-r"),
        ("Fore-Aft\nFore—Aft\nFore--Aft", "3 fore-aft"),
        ("2 “Ace” Pilot", "2 ace-pilot"),
        ("2 tide.harbor-sloop\nharbor-sloop x1", "3 harbor-sloop"),
    ]);
}

#[test]
fn the_whole_line_is_tried_as_a_name_first() {
    assert_reads([
        ("12 Pounder", "1 12-pounder"),
        ("3 12 Pounder", "3 12-pounder"),
        ("12 Pounder x2", "2 12-pounder"),
        ("- 12 Pounder (CORE) 1", "1 12-pounder"),
        ("12x Pounder", "12 pounder"),
        ("12\tPounder", "12 pounder"),
        ("Pier 9", "1 pier-9"),
        ("2 Pier 9", "2 pier-9"),
        ("Pier x9", "9 pier"),
        ("Pier\t9", "9 pier"),
        ("Pier,9", "9 pier"),
        ("2 Signal (Red)", "2 signal-red"),
        ("2 Signal (Red) (CORE) 1", "2 signal-red"),
        ("2 Signal (CORE)", "2 signal"),
        ("Signal (2)", "2 signal"),
        ("2 Cut // Run", "2 cut-run"),
        ("Mk 1.0", "1 mk-1-0"),
        ("3 Xebec\n3 X Marks", "3 xebec, 3 x-marks"),
        ("#1 Fan\n2 #1 Fan", "3 1-fan"),
        ("Order: Fire!", "1 order-fire"),
        ("Two Decker\ntwo Two Decker", "3 two-decker"),
        ("1805\n2 1805\n1805,4", "7 1805"),
        ("[Classified]", "1 classified"),
        ("2 Nelson, Hero of the Nile\n\"Nelson, Hero of the Nile\",1", "3 nelson-hero-of-the-nile"),
        ("2 Nelson, 3 Cutter", "2 nelson, 3 cutter"),
    ]);
}

#[test]
fn a_near_miss_is_never_a_match() {
    let misses = [
        ("3 Harbor Slop", "Harbor Sloop"),
        ("Habror Sloop x3 (CORE)", "Harbor Sloop"),
        ("3 Harbor Sloops", "Harbor Sloop"),
        ("3 Sloop", "Harbor Sloop"),
        ("3 tide.harbor-slop", "Harbor Sloop"),
        ("3 Harbor Sloop II", "Harbor Sloop"),
        ("Pier 8", "Pier 9"),
        ("2 Pier 8", "Pier 9"),
        ("2 Signal (Rde)", "Signal (Red)"),
        ("2 Cut // Rnu", "Cut // Run"),
        ("2 Nelson, Heor of the Nile", "Nelson, Hero of the Nile"),
    ];
    for (line, meant) in misses {
        let imported = read(format!("1 Star\n\n{line}"));
        assert_eq!(brief(&imported), "1 star, 3:unknown_card", "{line}");
        assert_eq!(imported.problems[0].text, line);
        assert!(imported.problems[0].suggestions.iter().any(|name| name == meant), "{:?}", imported.problems);
    }
}

#[test]
fn a_count_out_of_range_or_unclear_is_reported() {
    let lines = [
        "0 Cutter",
        "1000 Cutter",
        "-1 Cutter",
        "2.5 Cutter",
        "99999999999999999999 Cutter",
        "Cutter x0",
        "3 Cutter x2",
        "3. Cutter",
        "Cutter\t2\t7",
    ];
    assert_reads(lines.map(|line| (line, "1:invalid_count")));
    assert_reads([("1. Cutter\n2. Xebec\n3) Star", "1 cutter, 1 xebec, 1 star")]);
}

#[test]
fn cards_of_one_name_need_the_set_or_the_id() {
    assert_reads([
        ("2 Scout (CORE)", "2 scout-a"),
        ("2 [core] Scout", "2 scout-a"),
        ("2 Scout (Gale & Storm) 7", "2 scout-c"),
        ("2 Scout (GALE) 006", "2 scout-b"),
        ("2 Scout [tide.scout-b]", "2 scout-b"),
        ("2 Scout (scout-c)", "2 scout-c"),
        ("2\tScout\tCORE", "2 scout-a"),
        ("2 Scout (GALE)", "1:ambiguous_card"),
        ("2 Scout [tide.scout-z]", "1:unknown_card"),
    ]);
    let suggestions = &read("2 Scout").problems[0].suggestions;
    assert_eq!(brief(&read(suggestions.join("\n"))), "1 scout-a, 1 scout-b, 1 scout-c");
}

#[test]
fn the_pool_comes_first_and_a_withdrawn_card_is_still_found() {
    assert_reads([("Cutter\nHulk", "1 cutter, 1 hulk")]);
}

#[test]
fn fan_cards_outside_the_pool_are_found_by_id_alone() {
    assert_reads([
        ("2 Xebec", "2 xebec"),
        ("2 tide.alice~kraken\n1 Xebec [tide.alice~xebec]", "2 alice~kraken, 1 alice~xebec"),
        ("2 Kraken [tide.alice~kraken]", "2 alice~kraken"),
    ]);
    for line in ["2 Kraken", "2 Krakn", "2 Secret", "2 tide.bob~secret"] {
        assert_eq!(read(line).problems[0].suggestions, [""; 0], "{line}");
    }
    let in_reef =
        import(b"2 Kraken\n1 Xebec\n1 Xebec (Reef)", Charset::default(), &judge(&TIDE, "reef")).unwrap();
    assert_eq!(brief(&in_reef), "2 alice~kraken, 1 alice~xebec, 2:ambiguous_card");
    let as_bob = import(
        b"2 tide.bob~secret",
        Charset::default(),
        &Judge { viewer: Viewer::User("bob"), ..standard() },
    )
    .unwrap();
    assert_eq!(brief(&as_bob), "2 bob~secret");
}

#[test]
fn only_the_first_unknown_names_cost_a_search() {
    let imported = read("3 Harbor Slop\n".repeat(MAX_SUGGESTED_LINES + 50));
    let suggested = imported.problems.iter().filter(|problem| !problem.suggestions.is_empty());
    assert_eq!((imported.problems.len(), suggested.count()), (MAX_SUGGESTED_LINES + 50, MAX_SUGGESTED_LINES));
}
