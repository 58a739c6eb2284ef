//! Lists as other programs and sites write them, in a game that has a sideboard and a commander.

use super::*;

static GROVE: LazyLock<Snapshot> = LazyLock::new(|| {
    let system = json!({
        "name": "Grove", "zones": ["main", "sideboard", "commander"],
        "types": {"beast": ["main", "sideboard", "commander"], "rite": ["main", "sideboard"]},
    });
    let cards = "id,name,type\nelder,Elder Yew,beast\nfox,Fox,beast\nowl,Hermit's Owl,beast\n\
                 moth,Grub // Moth,beast\nrain,Rain,rite\nrise,Rise // Fall,rite";
    let files = [
        ("system.json", system.to_string()),
        ("sets/core.csv", cards.to_owned()),
        ("formats/open.json", json!({"system": "grove", "name": "Open", "visibility": "public"}).to_string()),
    ];
    let files = files.map(|(path, text)| (path.to_owned(), text.into_bytes()));
    bundle::Bundle::read("grove", files).unwrap().snapshot(None).unwrap()
});

fn read(file: &str) -> Imported {
    import(file.as_bytes(), Charset::default(), &judge(&GROVE, "open")).unwrap()
}

#[track_caller]
fn assert_reads<'a>(cases: impl IntoIterator<Item = (&'a str, &'a str)>) {
    assert_reads_in(&judge(&GROVE, "open"), cases);
}

#[test]
fn a_commander_heading_ends_at_a_blank_line_or_at_any_heading() {
    let files = [
        "Commander\n1 Elder Yew\n\n4 Fox",
        "Commander\n\n1 Elder Yew\n\n4 Fox",
        "// Commander (1)\n1 Elder Yew\n// Beasts (4)\n4 Fox",
        "// Commander\n1 Elder Yew\n// Early game\n4 Fox",
        "Leader:\n1 Elder Yew\nBeasts: 4\n4 Fox",
        "Commander: Elder Yew\n4 Fox",
    ];
    assert_reads(files.map(|file| (file, "1 elder@commander, 4 fox")));
    assert_reads([
        ("Commander\n1 Elder Yew\nEarly game:\n4 Fox", "1 elder@commander, 4 fox, 3:unknown_heading"),
        ("Commander\n1 Rain", "1 rain, 2:wrong_zone"),
    ]);
}

#[test]
fn the_last_block_is_the_sideboard() {
    assert_reads([
        ("4 Fox\n4 Rain\n\n2 Fox\n1 Elder Yew\n\n", "4 fox, 4 rain, 2 fox@sideboard, 1 elder@sideboard"),
        ("Deck\n4 Fox\n\n2 Rain", "4 fox, 2 rain@sideboard"),
        ("Commander\n1 Elder Yew\n\n4 Fox\n\n2 Rain", "1 elder@commander, 4 fox, 2 rain@sideboard"),
        ("My Foxes\n\n4 Fox", "4 fox"),
        ("4 Fox\n\nRites\n2 Rain", "4 fox, 2 rain"),
        ("4 Fox\n\n1 Elder Yew\n\n2 Rain", "4 fox, 1 elder, 2 rain"),
    ]);
}

#[test]
fn a_doubtful_last_block_is_reported() {
    assert_reads([
        (
            "4 Fox\n1 Elder Yew\n\n1 Moth\n\n2 Rain",
            "4 fox, 1 elder, 1 moth, 2 rain@sideboard, 6:assumed_zone",
        ),
        ("1 Elder Yew\n\n4 Fox\n4 Rain", "1 elder, 4 fox, 4 rain, 3:assumed_zone"),
        (
            "4 Fox\n\nSIDEBOARD:\n2 Rain\n\n1 Elder Yew",
            "4 fox, 2 rain@sideboard, 1 elder@commander, 6:assumed_zone",
        ),
    ]);
}

#[test]
fn a_companion_is_in_the_sideboard_once() {
    let listed_twice = "Companion\n1 Elder Yew\n\nDeck\n4 Fox\n\nSideboard\n1 Elder Yew";
    let files = [listed_twice, "Companion\n1 Elder Yew\n\n4 Fox"];
    assert_reads(files.map(|file| (file, "4 fox, 1 elder@sideboard")));
    assert_eq!(read(listed_twice).name, None);
}

#[test]
fn a_tag_or_a_label_names_a_lines_zone() {
    assert_reads([
        ("1x Elder Yew (core) 1 [Commander{top}]", "1 elder@commander"),
        ("1x Elder Yew *CMDR*\n1 Fox # !Commander", "1 elder@commander, 1 fox@commander"),
        ("1 Fox #!Commander", "1 fox@commander"),
        ("2x Fox (core) [Ramp,Sideboard]", "2 fox@sideboard"),
        ("2x Fox [Maybeboard{noDeck}{noPrice}]\n1 Rain [Cuts{noDeck}]", "1:maybeboard, 2:maybeboard"),
        ("2x Fox [Tokens]\n1 Rain #Side Quest", "2 fox, 1 rain"),
        ("4 Fox\nSideboard: 2 Rain, 1 Fox", "4 fox, 2 rain@sideboard, 1 fox@sideboard"),
        ("4 Fox\n\nTokens\n1 Moth", "4 fox, 4:token"),
    ]);
}

#[test]
fn a_yes_or_no_column_names_a_rows_zone() {
    assert_reads([
        ("Card Name,Quantity,Sideboarded\nFox,4,No\nRain,2,Yes", "4 fox, 2 rain@sideboard"),
        (
            "Name,Count,Maybeboard,Is Commander\nFox,1,false,true\nRain,1,true,false",
            "1 fox@commander, 3:maybeboard",
        ),
        ("Name,Count,Sideboard\nFox,4,0\nRain,2,3", "4 fox, 3:unreadable_line"),
        ("Name,Count,Side\nFox,4,forest", "4 fox"),
        (
            r#"[{"name": "Fox", "qty": 4, "sideboard": false}, {"name": "Rain", "qty": 2, "sideboard": true}]"#,
            "4 fox, 2 rain@sideboard",
        ),
    ]);
}

#[test]
fn tags_foil_marks_and_unknown_sets_do_not_hide_a_card() {
    let lines = [
        "3 Fox #Early Game",
        "3 Fox (CORE) 10 #!Line Holder #Cheap",
        "3 Fox (core) 2 [Cheap] ^Have it,#00aa00^",
        "3 Fox|ZZZ",
        "3 Fox|10E|2",
        "3 Fox+|CORE",
        "3 Fox PR-ZZ 27",
        "3 Fox CORE 10 PH",
    ];
    assert_reads(lines.map(|line| (line, "3 fox")));
    assert_reads([("3 Fox #cheap, 2 Rain", "3 fox, 2 rain"), ("3 Fox Cub 2", "1:unknown_card")]);
}

#[test]
fn a_name_is_found_by_one_face_or_without_its_punctuation() {
    assert_reads([
        ("2 Grub\n1 Moth (CORE) 4", "3 moth"),
        ("1 Rise/Fall\n1 Rise / Fall\n1 Rise /// Fall\n1 Rise // Fall", "4 rise"),
        ("2 Hermits Owl", "2 owl"),
        ("count,name\n2,Grub", "2 moth"),
        ("2 Grub // Mtoh", "1:unknown_card"),
    ]);
}

#[test]
fn a_stated_name_beats_a_title() {
    assert_eq!(read("Report\n\ncount,name,deck_name\n3,Fox,Den").name.as_deref(), Some("Den"));
    assert_eq!(read("# Format: Open\n3 Fox").name, None);
}

#[test]
fn each_programs_own_file_reads_alike() {
    let files = [
        "About\nName Den\n\nCommander\n1 Elder Yew (ZZZ) 1\n\nDeck\n4 Fox (CORE) 2\n\nSideboard\n2 Rain (CORE) 5",
        "[duel]\n[metadata]\nName=Den\nDeck Type=constructed\n[Commander]\n1 Elder Yew|ZZZ|1\n[Main]\n4 Fox+|CORE\n\
         [Sideboard]\n2 Rain\n[Planes]\n",
        r#"<deck game="1"><section name="Command Zone"><card qty="1" id="2">Elder Yew</card></section>
           <section name="Main"><card qty="4">Fox</card></section><section name="Planes"/>
           <section name="Sideboard"><card qty="2">Rain</card></section></deck>"#,
        r#"{"name": "Den", "commander": {"name": "Elder Yew", "cost": 3},
            "boards": {"mainboard": {"count": 4, "cards": {"a": {"quantity": 4, "card": {"name": "Fox"}}}},
                       "sideboard": {"Rain": 2}}}"#,
    ];
    assert_reads(files.map(|file| (file, "1 elder@commander, 4 fox, 2 rain@sideboard")));
    assert_eq!(
        files.map(|file| read(file).name.is_some_and(|name| name == "Den")),
        [true, true, false, true]
    );
    assert_reads([
        (
            r#"<?xml version="1.0"?><Deck xmlns:xsd="x"><NetDeckID>0</NetDeckID>
               <Cards CatID="7" Quantity="4" Sideboard="false" Name="Fox"/>
               <Cards CatID="8" Quantity="2" Sideboard="true" Name="Rise/Fall"/></Deck>"#,
            "4 fox, 2 rise@sideboard",
        ),
        (
            r#"<cockatrice_deck><zone name="tokens"><card number="1" name="Moth"/></zone>
               <zone name="spares"><card number="2" name="Fox"/></zone></cockatrice_deck>"#,
            "2 fox, 1:token, 2:unknown_heading",
        ),
        ("[metadata]\n[Schemes]\n1 Fox", "1 fox, 2:unknown_heading"),
    ]);
}
