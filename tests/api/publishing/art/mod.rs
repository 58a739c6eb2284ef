//! Uploaded art, the look of cards, and PDFs.

mod appearance;
mod archives;
mod back_faces;
mod keeping;
mod printing;
mod single;

use std::io::{Cursor, Write};

use image::{ImageFormat, Rgb, RgbImage};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::*;
use crate::harness::Server;

const KRAKEN_ART: &str = "/cards/tidewater.kraken/art";
const CORE_ART: &str = "/systems/tidewater/sets/core/art";
const RED: [u8; 3] = [250, 0, 0];
const GREEN: [u8; 3] = [0, 250, 0];
const BLUE: [u8; 3] = [0, 0, 250];

fn encoded(image: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    image.write_to(&mut file, format).unwrap();
    file.into_inner()
}

/// An illustration of one colour.
fn png(colour: [u8; 3]) -> Vec<u8> {
    encoded(&RgbImage::from_pixel(60, 40, Rgb(colour)), ImageFormat::Png)
}

/// A picture of one colour, with a card's shape.
fn whole_card(colour: [u8; 3]) -> Vec<u8> {
    encoded(&RgbImage::from_pixel(63, 88, Rgb(colour)), ImageFormat::WebP)
}

/// A square that does not compress.
fn noise(side: u32, seed: u32) -> Vec<u8> {
    let mut state = seed + 1;
    let mut next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 24) as u8
    };
    encoded(&RgbImage::from_fn(side, side, |_, _| Rgb([next(); 3])), ImageFormat::Png)
}

fn zip(files: &[(&str, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, file) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(file).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Whether a picture has a colour, halfway across and at some hundredths of its height.
#[track_caller]
fn shows(picture: &Reply, hundredths: u32, colour: [u8; 3]) -> bool {
    assert_eq!(picture.status, 200, "{}", picture.text());
    let image = image::load_from_memory(&picture.bytes).unwrap().into_rgb8();
    let pixel = image[(image.width() / 2, image.height() * hundredths / 100)];
    pixel.0.into_iter().zip(colour).all(|(shown, wanted)| shown.abs_diff(wanted) < 12)
}

/// The art of a card's first printing; null if it has none.
fn art_of(user: &Client, slug: &str) -> Value {
    user.get(&format!("/cards/tidewater.{slug}")).expect(200)["printings"][0]["art"].clone()
}

/// An address that the API gave, as a path below its prefix.
fn path_of(url: &Value) -> &str {
    url.as_str().unwrap().strip_prefix("/api/v1").unwrap()
}

fn start() -> (Server, Client) {
    let server = Server::start();
    let alice = server.user("alice");
    publish_tidewater(&alice);
    (server, alice)
}
