#![no_main]

use quarterdeck_files::sheet::{self, Target};
use quarterdeck_fuzz::SYSTEMS;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let system = SYSTEMS[0].1.catalogue().system();
    // Once with the game's checks on effects, and once as a system that has no play.
    for system_id in ["naval", "plain"] {
        if let Ok(sheet) = sheet::read(
            file,
            Default::default(),
            Target::new(system_id, system, quarterdeck_games::playable(system_id)),
        ) {
            assert!(sheet.rows.iter().all(|row| quarterdeck_cards::text::is_slug(row.id.slug())));
        }
    }
    if let Ok(found) = sheet::inspect(file, Default::default()) {
        assert_eq!(found.system.faults(), []);
    }
});
