//! The small readers of text: markup, what is typed to complete a name, and the names of picture files.
#![no_main]

use std::sync::LazyLock;

use quarterdeck_cards::autocomplete::Names;
use quarterdeck_cards::catalogue::{CardId, Symbols};
use quarterdeck_cards::markup;
use quarterdeck_files::art;
use quarterdeck_fuzz::SYSTEMS;

static NAMES: LazyLock<Names> = LazyLock::new(|| Names::new(SYSTEMS[0].1.catalogue()));
static SYMBOLS: LazyLock<Symbols> = LazyLock::new(|| {
    serde_json::from_str(
        r#"{"[coin]": {"label": "coin", "text": "¢"}, "{*}": {"label": "star", "text": "★"}}"#,
    )
    .unwrap()
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Markup only drops marks, so the spans are parts of the text, in order.
    let mut rest = text;
    for span in markup::parse(text, &SYMBOLS) {
        rest = rest.split_once(span.text).unwrap().1;
    }

    assert!(NAMES.complete(text, 10).len() <= 10);

    let (name, paths) = text.split_once('\n').unwrap_or(("Crab", text));
    let paths = Vec::from_iter(paths.lines());
    let card =
        art::Names { id: &CardId::new("tide", "crab"), name, back_name: Some("Shell"), number: Some("7") };
    assert_eq!(art::assign("core", &[card], &paths).len(), paths.len());
});
