//! Card pictures, drawn from a card's data alone. A card's `image_url` plays no part.

mod art_rng;
mod canvas;
mod font;
mod frame;
mod general;
mod naval;
mod runs;
mod system_fonts;
#[cfg(test)]
mod tests;
mod text;

use quarterdeck_cards::catalogue::{Card, System};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{ImageHrefResolver, Options, Resolvers, Tree};

use self::canvas::Canvas;

/// 63 x 88 mm at 300 dots an inch.
const PNG_SIZE: (u32, u32) = (745, 1040);

/// An SVG is 63 x 88 mm, holds its own fonts, and refers to nothing outside itself.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Svg,
    Png,
}

/// Why a picture could not be made.
#[derive(Debug, thiserror::Error)]
#[error("the picture could not be rendered: {0}")]
pub struct RenderError(String);

/// A card's face. A PNG keeps a core busy, so call this off the request threads.
pub fn card(
    system_id: &str,
    system: &System,
    card: &Card,
    encoding: Encoding,
) -> Result<Vec<u8>, RenderError> {
    encode(card_markup(system_id, system, card, encoding), encoding)
}

/// The back that all of a system's cards share.
pub fn back(system: &System, encoding: Encoding) -> Result<Vec<u8>, RenderError> {
    encode(back_markup(system, encoding), encoding)
}

fn card_markup(system_id: &str, system: &System, card: &Card, encoding: Encoding) -> String {
    let mut canvas = Canvas::new(encoding);
    if system_id == "naval" {
        naval::draw(&mut canvas, card);
    } else {
        general::draw(&mut canvas, system, card);
    }
    canvas.finish(&card.face.name)
}

fn back_markup(system: &System, encoding: Encoding) -> String {
    let mut canvas = Canvas::new(encoding);
    general::draw_back(&mut canvas, system);
    canvas.finish(&system.name)
}

fn encode(svg: String, encoding: Encoding) -> Result<Vec<u8>, RenderError> {
    match encoding {
        Encoding::Svg => Ok(svg.into_bytes()),
        Encoding::Png => render(&svg)?.encode_png().map_err(|error| RenderError(error.to_string())),
    }
}

fn render(svg: &str) -> Result<Pixmap, RenderError> {
    let tree = parse(svg)?;
    let (width, height) = PNG_SIZE;
    let mut pixmap = Pixmap::new(width, height).ok_or_else(|| RenderError("it has no area".to_owned()))?;
    let scale =
        Transform::from_scale(width as f32 / tree.size().width(), height as f32 / tree.size().height());
    resvg::render(&tree, scale, &mut pixmap.as_mut());
    Ok(pixmap)
}

fn parse(svg: &str) -> Result<Tree, RenderError> {
    // The default resolver would read local files.
    let image_href = ImageHrefResolver {
        resolve_data: Box::new(|_, _, _, _| None),
        resolve_string: Box::new(|_, _, _| None),
    };
    let resolvers = Resolvers { image_href, font: &font::Resolver };
    Tree::from_str(svg, &Options::default(), &resolvers).map_err(|error| RenderError(error.to_string()))
}
