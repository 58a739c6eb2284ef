//! Cargo does not know that macros embed these folders, so it would miss a file added to one.

fn main() {
    for folder in ["migrations", "seed-data", "web/app"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
