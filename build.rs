//! Gives the build an id, `QUARTERDECK_BUILD_ID`, which is a hash of its inputs. ETags include it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::{env, fs, io};

/// Macros embed these folders, and Cargo would not otherwise notice a file added to one.
const EMBEDDED: [&str; 3] = ["migrations", "seed-data", "web/app"];
/// Hashed in release builds only: watching them would recompile the API tests after every edit.
const SOURCES: [&str; 4] = ["src", "crates", "assets", "Cargo.lock"];

fn main() -> io::Result<()> {
    let is_release = env::var("PROFILE").is_ok_and(|profile| profile == "release");
    let sources = SOURCES.iter().filter(|_| is_release);
    let mut hasher = DefaultHasher::new();
    // A published package has no `crates` folder.
    for input in EMBEDDED.iter().chain(sources).map(Path::new).filter(|input| input.exists()) {
        println!("cargo::rerun-if-changed={}", input.display());
        hash_tree(input, &mut hasher)?;
    }
    println!("cargo::rustc-env=QUARTERDECK_BUILD_ID={:016x}", hasher.finish());
    Ok(())
}

fn hash_tree(path: &Path, hasher: &mut impl Hasher) -> io::Result<()> {
    path.hash(hasher);
    if !path.is_dir() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}
