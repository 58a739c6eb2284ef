//! Turns a parsed SVG into a PDF form. It knows only what our own pictures use: paths, clips, two-colour
//! gradients, opacity, text and images.

use std::collections::BTreeSet;

use pdf_writer::types::{FunctionShadingType, LineCapStyle, LineJoinStyle};
use pdf_writer::writers::ExtGraphicsState;
use pdf_writer::{Content, Filter, Finish, Name, Rect, Ref, Str};
use resvg::tiny_skia::{self, PathSegment, Point, Transform};
use resvg::usvg::{self, Color, FillRule, Group, Image, ImageKind, LinearGradient, Node, Paint, Text, Tree};

use super::file::{File, deflate};
use super::fonts::{Fonts, UNITS};
use crate::pictures::RenderError;
use crate::pictures::font::Style;

pub(super) struct Painter<'a> {
    file: &'a mut File,
    fonts: &'a mut Fonts,
    content: Content,
    used: Resources,
}

/// What the content refers to by name.
#[derive(Default)]
struct Resources {
    fonts: BTreeSet<Ref>,
    images: BTreeSet<Ref>,
    shadings: BTreeSet<Ref>,
    /// In hundredths.
    opacities: BTreeSet<u8>,
}

fn name_of(id: Ref) -> String {
    format!("R{}", id.get())
}

fn matrix(Transform { sx, ky, kx, sy, tx, ty }: Transform) -> [f32; 6] {
    [sx, ky, kx, sy, tx, ty]
}

fn parts(Color { red, green, blue }: Color) -> [f32; 3] {
    [red, green, blue].map(|part| f32::from(part) / 255.0)
}

impl<'a> Painter<'a> {
    pub(super) fn new(file: &'a mut File, fonts: &'a mut Fonts) -> Self {
        Self { file, fonts, content: Content::new(), used: Resources::default() }
    }

    /// Writes the picture as a form that fills the unit square, with y running down.
    pub(super) fn form(mut self, tree: &Tree) -> Result<Ref, RenderError> {
        self.group(tree.root(), 1.0)?;
        let content = deflate(&self.content.finish())?;
        let size = tree.size();
        let used = self.used;
        Ok(self.file.add(|chunk, id| {
            let mut form = chunk.form_xobject(id, &content);
            form.filter(Filter::FlateDecode);
            form.bbox(Rect::new(0.0, 0.0, size.width(), size.height()));
            form.matrix([1.0 / size.width(), 0.0, 0.0, 1.0 / size.height(), 0.0, 0.0]);
            let mut resources = form.resources();
            for (kind, ids) in [("Font", used.fonts), ("XObject", used.images), ("Shading", used.shadings)] {
                let mut named = resources.insert(Name(kind.as_bytes())).dict();
                for id in ids {
                    named.pair(Name(name_of(id).as_bytes()), id);
                }
            }
            let mut states = resources.ext_g_states();
            for hundredths in used.opacities {
                let opacity = f32::from(hundredths) / 100.0;
                let mut state =
                    states.insert(Name(format!("O{hundredths}").as_bytes())).start::<ExtGraphicsState>();
                state.non_stroking_alpha(opacity).stroking_alpha(opacity);
            }
        }))
    }

    /// A group's opacity is given to each of its shapes.
    fn group(&mut self, group: &Group, opacity: f32) -> Result<(), RenderError> {
        let opacity = opacity * group.opacity().get();
        self.content.save_state().transform(matrix(group.transform()));
        if let Some(clip) = group.clip_path() {
            self.trace_all(clip.root(), clip.transform());
            self.content.clip_nonzero().end_path();
        }
        for node in group.children() {
            match node {
                Node::Group(inner) => self.group(inner, opacity)?,
                Node::Path(path) => self.path(path, opacity),
                Node::Text(text) => self.text(text, opacity)?,
                Node::Image(image) => self.image(image)?,
            }
        }
        self.content.restore_state();
        Ok(())
    }

    fn trace_all(&mut self, group: &Group, transform: Transform) {
        for node in group.children() {
            match node {
                Node::Group(inner) => self.trace_all(inner, transform.pre_concat(inner.transform())),
                Node::Path(path) => {
                    path.data().clone().transform(transform).iter().for_each(|path| self.trace(path))
                }
                Node::Text(_) | Node::Image(_) => {}
            }
        }
    }

    fn trace(&mut self, path: &tiny_skia::Path) {
        let mut pen = Point::zero();
        let mut start = pen;
        for segment in path.segments() {
            pen = match segment {
                PathSegment::MoveTo(to) => {
                    self.content.move_to(to.x, to.y);
                    start = to;
                    to
                }
                PathSegment::LineTo(to) => {
                    self.content.line_to(to.x, to.y);
                    to
                }
                PathSegment::QuadTo(control, to) => {
                    // PDF has only cubic curves. This one's control points are two thirds of the way from each end.
                    let toward =
                        |end: Point| ((end.x + 2.0 * control.x) / 3.0, (end.y + 2.0 * control.y) / 3.0);
                    let [(x1, y1), (x2, y2)] = [pen, to].map(toward);
                    self.content.cubic_to(x1, y1, x2, y2, to.x, to.y);
                    to
                }
                PathSegment::CubicTo(first, second, to) => {
                    self.content.cubic_to(first.x, first.y, second.x, second.y, to.x, to.y);
                    to
                }
                PathSegment::Close => {
                    self.content.close_path();
                    start
                }
            };
        }
    }

    /// Saves the graphics state, which the caller restores.
    fn begin(&mut self, opacity: f32) {
        self.content.save_state();
        let hundredths = (opacity * 100.0).round() as u8;
        if hundredths < 100 {
            self.used.opacities.insert(hundredths);
            self.content.set_parameters(Name(format!("O{hundredths}").as_bytes()));
        }
    }

    fn path(&mut self, path: &usvg::Path, opacity: f32) {
        if let Some(fill) = path.fill() {
            self.begin(opacity * fill.opacity().get());
            if let Paint::LinearGradient(gradient) = fill.paint() {
                self.trace(path.data());
                self.content.clip_nonzero().end_path();
                self.shade(gradient);
            } else {
                let [red, green, blue] = solid(fill.paint());
                self.content.set_fill_rgb(red, green, blue);
                self.trace(path.data());
                match fill.rule() {
                    FillRule::NonZero => self.content.fill_nonzero(),
                    FillRule::EvenOdd => self.content.fill_even_odd(),
                };
            }
            self.content.restore_state();
        }
        if let Some(stroke) = path.stroke() {
            self.begin(opacity * stroke.opacity().get());
            let [red, green, blue] = solid(stroke.paint());
            self.content.set_stroke_rgb(red, green, blue).set_line_width(stroke.width().get());
            self.content.set_miter_limit(stroke.miterlimit().get());
            if stroke.linecap() == usvg::LineCap::Round {
                self.content.set_line_cap(LineCapStyle::RoundCap);
            }
            if stroke.linejoin() == usvg::LineJoin::Round {
                self.content.set_line_join(LineJoinStyle::RoundJoin);
            }
            if let Some(dashes) = stroke.dasharray() {
                self.content.set_dash_pattern(dashes.iter().copied(), stroke.dashoffset());
            }
            self.trace(path.data());
            self.content.stroke().restore_state();
        }
    }

    fn shade(&mut self, gradient: &LinearGradient) {
        let Some((first, last)) = gradient.stops().first().zip(gradient.stops().last()) else { return };
        let blend = self.file.add(|chunk, id| {
            chunk
                .exponential_function(id)
                .domain([0.0, 1.0])
                .c0(parts(first.color()))
                .c1(parts(last.color()))
                .n(1.0);
        });
        let shading = self.file.add(|chunk, id| {
            let mut shading = chunk.function_shading(id);
            shading.shading_type(FunctionShadingType::Axial).color_space().device_rgb();
            shading.function(blend).extend([true, true]);
            shading.coords([gradient.x1(), gradient.y1(), gradient.x2(), gradient.y2()]);
        });
        self.used.shadings.insert(shading);
        self.content.transform(matrix(gradient.transform())).shading(Name(name_of(shading).as_bytes()));
    }

    /// Each element has one font. The machine's own fonts are drawn as outlines, so that none has to be embedded.
    fn text(&mut self, text: &Text, opacity: f32) -> Result<(), RenderError> {
        for span in text.layouted() {
            let Some(style) = span.positioned_glyphs.first().and_then(|glyph| Style::of_key(glyph.font))
            else {
                return self.group(text.flattened(), opacity);
            };
            let font = self.fonts.id(self.file, style);
            self.used.fonts.insert(font);
            let [red, green, blue] = span.fill.as_ref().map(|fill| solid(fill.paint())).unwrap_or_default();
            self.content
                .set_fill_rgb(red, green, blue)
                .begin_text()
                .set_font(Name(name_of(font).as_bytes()), UNITS);
            // The font has no kerning, so only an accent is anywhere but at the end of the letter before it.
            let follows = |left: &usvg::layout::PositionedGlyph, right: &usvg::layout::PositionedGlyph| {
                left.text.is_ascii() && right.text.is_ascii()
            };
            for glyphs in span.positioned_glyphs.chunk_by(follows) {
                let ids: Vec<_> = glyphs.iter().flat_map(|glyph| (glyph.id.0 as u16).to_be_bytes()).collect();
                self.content.set_text_matrix(matrix(glyphs[0].outline_transform())).show(Str(&ids));
            }
            self.content.end_text();
        }
        Ok(())
    }

    fn image(&mut self, image: &Image) -> Result<(), RenderError> {
        let size = image.size();
        let pixels = (size.width() as i32, size.height() as i32);
        let id = match image.kind() {
            // Uploaded art, which is stored in a form that PDF takes as it is.
            ImageKind::JPEG(jpeg) => self.add_image(jpeg, Filter::DctDecode, pixels, "DeviceRGB", None),
            // A colour emoji.
            ImageKind::PNG(png) => {
                let rgba = image::load_from_memory(png).map_err(RenderError::of)?.into_rgba8();
                let alpha: Vec<_> = rgba.pixels().map(|pixel| pixel[3]).collect();
                let rgb: Vec<_> = rgba.pixels().flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
                let mask = self.add_image(&deflate(&alpha)?, Filter::FlateDecode, pixels, "DeviceGray", None);
                self.add_image(&deflate(&rgb)?, Filter::FlateDecode, pixels, "DeviceRGB", Some(mask))
            }
            _ => return Ok(()),
        };
        self.used.images.insert(id);
        self.content.save_state().transform([size.width(), 0.0, 0.0, -size.height(), 0.0, size.height()]);
        self.content.x_object(Name(name_of(id).as_bytes())).restore_state();
        Ok(())
    }

    fn add_image(
        &mut self,
        data: &[u8],
        filter: Filter,
        (width, height): (i32, i32),
        colours: &str,
        mask: Option<Ref>,
    ) -> Ref {
        self.file.add(|chunk, id| {
            let mut image = chunk.image_xobject(id, data);
            image.filter(filter);
            image
                .width(width)
                .height(height)
                .bits_per_component(8)
                .color_space_name(Name(colours.as_bytes()));
            if let Some(mask) = mask {
                image.s_mask(mask);
            }
            image.finish();
        })
    }
}

/// Only a colour font would use a paint that is not plain here, and that is drawn in grey.
fn solid(paint: &Paint) -> [f32; 3] {
    if let Paint::Color(colour) = paint { parts(*colour) } else { [0.5; 3] }
}
