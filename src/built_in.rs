//! The systems compiled into the binary from `seed-data/`.

use include_dir::{Dir, include_dir};
use quarterdeck_files::bundle::{Bundle, BundleError};
use quarterdeck_games as games;

static SEED_DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/seed-data");

/// The system that a request means when it names none.
pub const DEFAULT_SYSTEM: &str = "naval";

/// One for each playable system.
pub fn bundles() -> Result<Vec<Bundle>, BundleError> {
    let folders = games::referees()
        .filter_map(|referee| Some((referee.system(), SEED_DATA.get_dir(referee.system())?)));
    folders.map(|(system, folder)| Bundle::read(system, files(folder))).collect()
}

fn files(folder: &Dir) -> Vec<(String, Vec<u8>)> {
    let own = folder.files().map(|file| {
        let within_system: Vec<_> = file.path().iter().skip(1).map(|part| part.to_string_lossy()).collect();
        (within_system.join("/"), file.contents().to_vec())
    });
    own.chain(folder.dirs().flat_map(files)).collect()
}
