//! A format's definition. One that is accepted has to judge, count and repair lists.
#![no_main]

use std::sync::LazyLock;

use quarterdeck_cards::catalogue::Viewer;
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_cards::snapshot::{Format, Snapshot};
use quarterdeck_cards::{advice, example, json};

static TIDE: LazyLock<Snapshot> = LazyLock::new(example::snapshot);

libfuzzer_sys::fuzz_target!(|definition: &[u8]| {
    let Ok(spec) = json::from_slice::<FormatSpec>(definition) else { return };
    if !TIDE.format_faults("fuzzed", &spec).is_empty() {
        return;
    }
    TIDE.format_warnings("fuzzed", &spec);
    let mut snapshot = TIDE.clone();
    snapshot.put_format(Format::new("fuzzed".into(), 1, spec));
    let Some(judge) = snapshot.judge("fuzzed", Viewer::Stranger, Default::default()) else { return };
    let list = example::list(&[("admiral", 1), ("crab", 4), ("eel", 999), ("kraken", 1)]);
    assert_eq!(judge.verdict(&list).legal, judge.admit(&list).is_ok());
    judge.candidate_cards(&list, None);
    advice::stats(&judge, &list, &Default::default()).unwrap();
    let repair = advice::repair(&judge, &list, &[]);
    assert_eq!(repair.verdict.legal, judge.verdict(&repair.cards).legal);
});
