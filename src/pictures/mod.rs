//! Card pictures, drawn from a card's data and its uploaded art. A card's `image_url` plays no part.

mod art_rng;
mod canvas;
mod font;
mod frame;
mod general;
mod glyphs;
mod jpeg;
mod naval;
mod palette;
pub mod pdf;
mod runs;
mod subject;
mod system_fonts;
#[cfg(test)]
mod tests;
mod text;
pub mod upload;

use std::sync::Arc;

use quarterdeck_files::art::Fit;
use resvg::tiny_skia::{Color, Pixmap, Transform};
use resvg::usvg::{ImageHrefResolver, ImageKind, Options, Resolvers, Tree};
use serde::Deserialize;
use utoipa::ToSchema;

use self::canvas::{CARD, Canvas, Target};
pub use self::subject::{Artwork, Design, Subject};

/// 63 x 88 mm at 300 dots an inch.
const LARGE_PIXELS: (u32, u32) = (745, 1040);
const SMALL_PIXELS: (u32, u32) = (336, 469);
/// A page of 48 small pictures then leaves 200 kB of 1.5 MB for all else.
const SMALL_BYTES: usize = 27_000;

/// The bytes of uploaded art, as a JPEG.
pub type ArtBytes = Arc<Vec<u8>>;

/// An SVG is 63 x 88 mm, holds its own fonts and art, and refers to nothing outside itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Encoding {
    Svg,
    Png,
    Jpeg(Size),
}

/// `small` is for a grid of cards, and `large`, the default, for one card or for print.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Size {
    Small,
    #[default]
    Large,
}

/// `ink_saving` is text and outlines on white, without art.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PrintStyle {
    #[default]
    Colour,
    InkSaving,
}

/// Why a picture could not be made.
#[derive(Debug, thiserror::Error)]
#[error("the picture could not be rendered: {0}")]
pub struct RenderError(String);

impl RenderError {
    fn of(cause: impl ToString) -> Self {
        Self(cause.to_string())
    }
}

/// A card's face. All but an SVG keep a core busy, so call this off the request threads.
pub fn card(
    design: &Design,
    subject: &Subject,
    art: Option<&ArtBytes>,
    encoding: Encoding,
) -> Result<Vec<u8>, RenderError> {
    encode(card_markup(design, subject, art, encoding.target()), art, encoding)
}

/// The back that all of a system's cards share.
pub fn back(design: &Design, encoding: Encoding) -> Result<Vec<u8>, RenderError> {
    encode(back_markup(design, encoding.target()), None, encoding)
}

impl Encoding {
    fn target(self) -> Target {
        if self == Self::Svg { Target::Browser } else { Target::Raster }
    }

    /// The size of uploaded art that a picture needs.
    pub fn art_size(self) -> Size {
        if let Self::Jpeg(size) = self { size } else { Size::Large }
    }
}

/// Whether a width divided by a height is that of a card, with or without a printer's bleed.
fn is_card_shaped(shape: f32) -> bool {
    (shape * CARD.height as f32 / CARD.width as f32 - 1.0).abs() < 0.04
}

fn card_markup(design: &Design, subject: &Subject, art: Option<&ArtBytes>, target: Target) -> String {
    let mut canvas = Canvas::new(target, art.map(|art| art.as_slice()));
    match &subject.art {
        Some(art) if art.fit == Fit::Card && canvas.has_art() && !canvas.saves_ink() => {
            frame::whole_card(&mut canvas, subject, art);
        }
        _ if design.system_id == "naval" => naval::draw(&mut canvas, design, subject),
        _ => general::draw(&mut canvas, design, subject),
    }
    canvas.finish(&subject.face.name)
}

fn back_markup(design: &Design, target: Target) -> String {
    let mut canvas = Canvas::new(target, None);
    general::draw_back(&mut canvas, &design.system);
    canvas.finish(&design.system.name)
}

fn encode(svg: String, art: Option<&ArtBytes>, encoding: Encoding) -> Result<Vec<u8>, RenderError> {
    // A JPEG has no transparency, so its corners take the colour of the card's edge.
    let edge = Color::from_rgba8(0x22, 0x1a, 0x17, 0xff);
    let (pixels @ (width, height), max_bytes) = match encoding {
        Encoding::Svg => return Ok(svg.into_bytes()),
        Encoding::Png => {
            return render(&svg, art, LARGE_PIXELS, Color::TRANSPARENT)?
                .encode_png()
                .map_err(RenderError::of);
        }
        Encoding::Jpeg(Size::Small) => (SMALL_PIXELS, SMALL_BYTES),
        Encoding::Jpeg(Size::Large) => (LARGE_PIXELS, usize::MAX),
    };
    let pixmap = render(&svg, art, pixels, edge)?;
    jpeg::Pixels { data: pixmap.data(), layout: jpeg_encoder::ColorType::Rgba, width, height }
        .encode(max_bytes)
}

fn render(
    svg: &str,
    art: Option<&ArtBytes>,
    (width, height): (u32, u32),
    background: Color,
) -> Result<Pixmap, RenderError> {
    let tree = parse(svg, art)?;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| RenderError::of("it has no area"))?;
    pixmap.fill(background);
    let scale =
        Transform::from_scale(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    Ok(pixmap)
}

fn parse(svg: &str, art: Option<&ArtBytes>) -> Result<Tree, RenderError> {
    // The default resolver would read local files.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| art.cloned().map(ImageKind::JPEG)),
    };
    let resolvers = Resolvers { image_href, font: &font::Resolver };
    Tree::from_str(svg, &Options::default(), &resolvers).map_err(RenderError::of)
}
