//! Turns an uploaded picture into the two JPEGs that are stored. Nothing of the file is kept but its pixels.

use std::io::Cursor;

use image::imageops::FilterType;
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, RgbImage, RgbaImage};
use quarterdeck_files::art::Fit;

use super::{RenderError, is_card_shaped, jpeg};

/// A card at 1,200 dots an inch has 12 million.
const MAX_PIXELS: u64 = 40_000_000;
const MAX_SIDE: u32 = 12_000;
/// Of the decoded picture. At 16 bits for each of four channels, that is 20 million pixels.
const MAX_DECODED_BYTES: u64 = 4 * MAX_PIXELS;
/// The longer side of each stored size. The large one is a card at 400 dots an inch.
const LARGE_SIDE: u32 = 1400;
const SMALL_SIDE: u32 = 480;
const LARGE_BYTES: usize = 1 << 20;
const SMALL_BYTES: usize = 27_000;

/// Why an upload cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum UploadError {
    #[error("{0} Send a PNG, JPEG or WebP.")]
    Unsupported(String),
    #[error("The picture is damaged or cut short: {0}")]
    Damaged(String),
    #[error("{0} A picture has at most 40 million pixels (half that at 16 bits), and {MAX_SIDE} on a side.")]
    TooLarge(String),
    #[error(transparent)]
    Encoding(#[from] RenderError),
}

impl From<ImageError> for UploadError {
    fn from(error: ImageError) -> Self {
        match error {
            ImageError::Limits(_) => Self::TooLarge("The picture is too large to decode.".to_owned()),
            error => Self::Damaged(error.to_string()),
        }
    }
}

/// A picture as it is stored.
#[derive(Debug)]
pub struct Prepared {
    /// Of the large size.
    pub width: u32,
    pub height: u32,
    pub small: Vec<u8>,
    pub large: Vec<u8>,
}

/// An upright picture with the shape of a card is taken for a whole card.
pub fn likely_fit(width: u32, height: u32) -> Fit {
    if is_card_shaped(width as f32 / height as f32) { Fit::Card } else { Fit::Window }
}

/// This keeps a core busy, so call it off the request threads.
pub fn prepare(file: &[u8]) -> Result<Prepared, UploadError> {
    // A decoder that panics has met a file that it cannot read, which is no fault of the server's.
    let decoded = std::panic::catch_unwind(|| decode(file));
    let large = decoded.map_err(|_| UploadError::Damaged("it cannot be decoded.".to_owned()))??;
    let small = shrink(large.clone().into(), SMALL_SIDE).into_rgb8();
    let encode = |image: &RgbImage, max_bytes| {
        let (width, height) = image.dimensions();
        jpeg::Pixels { data: image, layout: jpeg_encoder::ColorType::Rgb, width, height }.encode(max_bytes)
    };
    Ok(Prepared {
        width: large.width(),
        height: large.height(),
        small: encode(&small, SMALL_BYTES)?,
        large: encode(&large, LARGE_BYTES)?,
    })
}

/// Upright, opaque, and no larger than the large size.
fn decode(file: &[u8]) -> Result<RgbImage, UploadError> {
    let format = format_of(file)?;
    if format == ImageFormat::Jpeg && !has_end_of_image(file) {
        return Err(UploadError::Damaged("the JPEG has no end.".to_owned()));
    }
    let mut reader = ImageReader::with_format(Cursor::new(file), format);
    let mut limits = Limits::default();
    limits.max_alloc = Some(MAX_DECODED_BYTES);
    reader.limits(limits);
    let mut decoder = reader.into_decoder()?;
    let (width, height) = decoder.dimensions();
    let pixels = u64::from(width) * u64::from(height);
    if pixels > MAX_PIXELS || width.max(height) > MAX_SIDE || decoder.total_bytes() > MAX_DECODED_BYTES {
        return Err(UploadError::TooLarge(format!("The picture is {width} x {height} pixels.")));
    }
    if pixels == 0 {
        return Err(UploadError::Damaged("it has no pixels.".to_owned()));
    }
    let orientation = decoder.orientation()?;
    let image = match DynamicImage::from_decoder(decoder)? {
        transparent if transparent.has_alpha() => flatten(transparent.into_rgba8()).into(),
        opaque => opaque,
    };
    let mut image = shrink(image, LARGE_SIDE);
    image.apply_orientation(orientation);
    Ok(image.into_rgb8())
}

fn format_of(file: &[u8]) -> Result<ImageFormat, UploadError> {
    let cause = match image::guess_format(file) {
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => return Ok(format),
        Ok(other) => format!("The file is {}.", other.to_mime_type()),
        Err(_) if file.is_empty() => "The file is empty.".to_owned(),
        Err(_) => "The file is no picture that can be read here.".to_owned(),
    };
    Err(UploadError::Unsupported(cause))
}

/// The decoder fills what a JPEG lacks with grey, and reports nothing.
fn has_end_of_image(jpeg: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    // The segments before the pixels are passed over, since a thumbnail among them has an end of its own.
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xff, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        // A marker may be padded with more 0xff.
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    memchr::memmem::find(rest, &[0xff, 0xd9]).is_some()
}

/// Puts the picture on white, or on near black if it is white itself, as many icons are.
fn flatten(image: RgbaImage) -> RgbImage {
    let is_white = image.pixels().all(|pixel| pixel[3] < 128 || pixel.0[..3].iter().all(|part| *part > 230));
    let background: u32 = if is_white { 34 } else { 255 };
    let mut flat = RgbImage::new(image.width(), image.height());
    for (target, source) in flat.chunks_exact_mut(3).zip(image.chunks_exact(4)) {
        let alpha = u32::from(source[3]);
        for (target, part) in target.iter_mut().zip(source) {
            *target = ((u32::from(*part) * alpha + background * (255 - alpha)) / 255) as u8;
        }
    }
    flat
}

fn shrink(image: DynamicImage, side: u32) -> DynamicImage {
    match image.width().max(image.height()) {
        longer if longer <= side => image,
        // Averaging is quick and takes little memory, but is smooth only when it merges several pixels.
        longer if longer >= 2 * side => image.thumbnail(side, side),
        _ => image.resize(side, side, FilterType::CatmullRom),
    }
}

#[cfg(test)]
mod tests {
    use image::{Rgb, Rgba};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn file(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
        let mut file = Cursor::new(Vec::new());
        image.into().write_to(&mut file, format).unwrap();
        file.into_inner()
    }

    /// Red on the left, and blue on the right.
    fn halves(width: u32, height: u32) -> RgbImage {
        RgbImage::from_fn(
            width,
            height,
            |x, _| if x < width / 2 { Rgb([255, 0, 0]) } else { Rgb([0, 0, 255]) },
        )
    }

    fn stored(file: &[u8]) -> RgbImage {
        image::load_from_memory_with_format(&prepare(file).unwrap().large, ImageFormat::Jpeg)
            .unwrap()
            .into_rgb8()
    }

    #[test]
    fn each_format_and_depth_gives_the_same_picture_and_a_large_one_shrinks() {
        let deep = DynamicImage::from(halves(40, 20)).into_rgba16();
        let files = [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP]
            .map(|format| file(halves(40, 20), format));
        for file in files.into_iter().chain([file(deep, ImageFormat::Png)]) {
            let picture = stored(&file);
            assert_eq!(picture.dimensions(), (40, 20));
            assert!(picture[(5, 10)][0] > 240 && picture[(35, 10)][2] > 240);
        }
        for width in [2000, 4000] {
            assert_eq!(stored(&file(halves(width, 1), ImageFormat::Png)).dimensions(), (1400, 1));
        }
    }

    #[test]
    fn a_photograph_is_turned_upright_and_loses_its_metadata() {
        // One tag: the orientation is 6, a quarter turn clockwise.
        let exif = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0Taken at home";
        let mut photograph = Vec::new();
        let mut encoder = jpeg_encoder::Encoder::new(&mut photograph, 90);
        encoder.add_exif_metadata(exif).unwrap();
        encoder.encode(&halves(40, 20), 40, 20, jpeg_encoder::ColorType::Rgb).unwrap();
        // A phone may append a video, whose bytes can look like any marker.
        photograph.extend([0xff, 0xda, 0, 0]);
        let picture = stored(&photograph);
        assert!(picture.dimensions() == (20, 40) && picture[(10, 5)][0] > 240);
        assert!(memchr::memmem::find(&prepare(&photograph).unwrap().large, b"home").is_none());
    }

    #[test]
    fn an_icon_shows_whether_it_is_black_or_white() {
        for (ink, background) in [(0, 250..=255), (255, 28..=40)] {
            let icon = RgbaImage::from_fn(32, 16, |x, _| Rgba([ink, ink, ink, if x < 16 { 255 } else { 0 }]));
            assert!(background.contains(&stored(&file(icon, ImageFormat::Png))[(28, 8)][1]));
        }
    }

    #[test]
    fn a_file_that_is_cut_short_or_too_large_is_refused() {
        for format in [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP] {
            let whole =
                file(RgbImage::from_fn(64, 64, |x, y| Rgb([(x * y) as u8, (x * 37) as u8, y as u8])), format);
            assert!(
                matches!(prepare(&whole[..whole.len() * 3 / 4]), Err(UploadError::Damaged(_))),
                "{format:?}"
            );
        }
        let mut huge = file(halves(8, 8), ImageFormat::Jpeg);
        let frame = memchr::memmem::find(&huge, &[0xff, 0xc0]).unwrap();
        huge[frame + 5..frame + 9].copy_from_slice(&[8000_u16.to_be_bytes(); 2].concat());
        assert!(prepare(&huge).unwrap_err().to_string().starts_with("The picture is 8000 x 8000 pixels."));
        assert!(prepare(b"GIF89a").unwrap_err().to_string().starts_with("The file is image/gif."));
    }

    #[test]
    fn a_cards_shape_is_known_with_or_without_bleed() {
        let fits = [(745, 1040), (750, 1050), (825, 1125), (300, 419), (1040, 745), (512, 512), (600, 900)];
        let expected = [Fit::Card, Fit::Card, Fit::Card, Fit::Card, Fit::Window, Fit::Window, Fit::Window];
        assert_eq!(fits.map(|(width, height)| likely_fit(width, height)), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 150, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_damaged_file_is_stored_or_refused_for_its_own_fault(format in 0..3_usize, place: usize, byte: u8) {
            let mut file = file(halves(16, 16), [ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::WebP][format]);
            let place = place % file.len();
            file[place] = byte;
            prop_assert!(!matches!(prepare(&file), Err(UploadError::Encoding(_))));
        }
    }
}
