use super::*;
use crate::import::{MAX_IMPORT_LINES, MAX_LINE_LENGTH};

#[test]
fn headings_comments_and_totals_add_nothing() {
    let lines = [
        "Deck",
        "Ships (24)",
        "Stars:",
        "// Environment (5 cards)",
        "## Support",
        "Ships\n-----",
        "=====",
        "Ships",
        "Total cards: 45",
        "Total: 45",
        "**Ships**",
        "[Main]",
        "Main Deck (40 cards)",
        "2 Ships",
        "Ships - 2",
        "Actions: 7",
        "// 3 Cutter",
        "# 3 Cutter",
        "#",
        "Format: standard",
        "https://decks.example/1",
        "Base:",
        "Base (2)",
        "SHIPS [2]",
        ",,,",
        "Ships x2",
    ];
    let files = lines.map(|line| format!("1 Star\n\n{line}\n2 Cutter"));
    assert_reads(files.iter().map(|file| (file.as_str(), "1 star, 2 cutter")));
    assert_reads([("1 Star\n2 Cutter\n\n3 cards", "1 star, 2 cutter")]);
}

#[test]
fn an_unknown_heading_is_reported_with_where_its_cards_went() {
    let headings = ["Raiders", "== Raiders ==", "Raiders:", "Raiders (8)", "Raiders\n======="];
    let files = headings.map(|heading| format!("1 Star\n\n{heading}\n2 Cutter"));
    assert_reads(files.iter().map(|file| (file.as_str(), "1 star, 2 cutter, 3:unknown_heading")));
    assert_eq!(
        read("Sideboard\n1 Xebec\n\nRaiders\n2 Cutter").problems[0].message,
        "`Raiders` is an unknown heading. The cards below it were added to side."
    );
}

#[test]
fn a_file_without_cards_says_so() {
    let files = ["", " \n", "# 2x Cutter\n// 1 Star", "Deck\n\nSideboard", "count,name", "[]", "<deck/>"];
    assert_reads(files.map(|file| (file, "1:nothing_read")));
}

#[test]
fn a_card_that_looks_like_a_heading_is_not_dropped() {
    assert_reads([
        ("Cutter\nBase\nStar", "1 cutter, 1 base, 1 star"),
        ("Base (1)\nCutter (2)", "1 base, 2 cutter"),
        ("1 Cutter\n5 Stars\n2 Xebec", "1 cutter, 2 xebec, 2:unknown_card"),
        ("1 Cutter\nStars x5", "1 cutter, 2:unknown_card"),
        ("1 Cutter\nHarbor Slop (2)\n2 Xebec", "1 cutter, 2 xebec, 2:unknown_card"),
        ("1 Cutter\nHarbor Slop\n---\n2 Xebec", "1 cutter, 2 xebec, 2:unknown_card"),
        ("1 Cutter\nSloop (3)\n2 Xebec", "1 cutter, 2 xebec, 2:unknown_card"),
        ("1 Cutter\nStars: 5", "1 cutter, 2:unknown_card"),
        ("Leviathan\nCutter", "1 cutter, 1:unknown_card"),
        ("1 Cutter\nnonsense here", "1 cutter, 2:unknown_card"),
    ]);
}

#[test]
fn the_first_line_may_be_a_title() {
    let titles = [
        "Night Raid",
        "# Night Raid",
        "Night Raid\n==========",
        "Name: Night Raid",
        "// NAME: Night Raid",
        "Deck: Night Raid",
        "\n**Night Raid**\n",
        "About\nName Night Raid\n\nDeck",
        "Night Raid,,",
        "About\nName\u{a0}Night Raid\n\nDeck",
        "# 3 Cutter\n# Night Raid",
        "# 2x (1) Cutter\n# Night Raid",
    ];
    for title in titles {
        let imported = read(format!("{title}\n2 Cutter"));
        assert_eq!(
            (imported.name.as_deref(), &*brief(&imported)),
            (Some("Night Raid"), "2 cutter"),
            "{title}"
        );
    }
    assert_eq!(read("2024 Finals\n2 Cutter").name.as_deref(), Some("2024 Finals"));
    assert_reads([
        ("Harbor Slop\n2 Cutter", "2 cutter, 1:unknown_card"),
        ("3 Leviathan\n2 Cutter", "2 cutter, 1:unknown_card"),
        ("Leviathan x3\n2 Cutter", "2 cutter, 1:unknown_card"),
        ("Leviathan", "1:unknown_card"),
    ]);
}

#[test]
fn a_heading_puts_cards_in_its_zone_where_their_type_allows() {
    assert_reads([
        ("Stars:\n5 Star\n1 Base\n2 Cutter", "5 star, 1 base@stars, 2 cutter"),
        ("2 Cutter\nSideboard\nShips\n1 Cutter\n1 Star\nDeck\n1 Cutter", "3 cutter, 1 cutter@side, 1 star"),
        ("SB: 2 Cutter\n1 Cutter", "2 cutter@side, 1 cutter"),
        ("Star: Star x5", "5 star"),
        ("Sideboard\n2 Volley", "2 volley, 2:wrong_zone"),
        ("2 Volley [zone: stars]", "2 volley@stars"),
    ]);
}

#[test]
fn a_maybeboard_is_reported_and_not_added() {
    assert_reads([
        ("2 Cutter\nMaybeboard\n1 Xebec\nStars:\n1 Star", "2 cutter, 3:maybeboard, 5:maybeboard"),
        ("// Maybeboard (1)\n1 Xebec\nSideboard\n1 Cutter", "1 cutter@side, 2:maybeboard"),
    ]);
}

#[test]
fn lines_of_one_card_add_up() {
    assert_reads([
        ("2 Star (CORE)\nStar (CORE)\nstar x4", "7 star"),
        // Each printing of a reprinted card is an entry of its own.
        ("2 Volley (CORE)\nVolley (GALE)\nVolley (CORE)\nvolley x4", "3 volley, 1 volley, 4 volley"),
        ("999 Star\n2 Star", "999 star, 2 star"),
    ]);
}

#[test]
fn a_list_past_a_limit_is_refused() {
    let too_large = [
        " ".repeat(MAX_IMPORT_BYTES + 1),
        "x\n".repeat(MAX_IMPORT_LINES + 1),
        format!("[{}0]", "{},".repeat(MAX_IMPORT_LINES)),
        format!("<deck>{}</deck>", "<a/>".repeat(100_000)),
        format!("<deck{}/>", (0..201).map(|name| format!(" a{name}=''")).collect::<String>()),
        "999 Star\n".repeat(DeckList::MAX_ENTRIES + 1),
    ];
    for file in too_large {
        assert!(
            matches!(import(file.as_bytes(), Charset::default(), &standard()), Err(ImportError::TooLarge(_))),
            "{}",
            &file[..20]
        );
    }
    assert_eq!(brief(&read("(".repeat(MAX_LINE_LENGTH + 1))), "1:unreadable_line");
}
