//! Embeds our own font in a PDF, so that its text is sharp and can be searched.

use std::collections::BTreeMap;

use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Finish, Name, Rect, Ref, Str};

use super::file::{File, deflate};
use crate::pictures::RenderError;
use crate::pictures::font::Style;

/// Vollkorn's units in an em, which are also those of a PDF's font metrics.
pub(super) const UNITS: f32 = 1000.0;
/// Characters are given as glyph ids.
const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The styles in use, each with its object.
#[derive(Default)]
pub(super) struct Fonts(BTreeMap<Style, Ref>);

impl Fonts {
    pub(super) fn id(&mut self, file: &mut File, style: Style) -> Ref {
        *self.0.entry(style).or_insert_with(|| file.reserve())
    }

    pub(super) fn write(&self, file: &mut File) -> Result<(), RenderError> {
        self.0.iter().try_for_each(|(style, id)| write_font(file, *style, *id))
    }
}

fn write_font(file: &mut File, style: Style, id: Ref) -> Result<(), RenderError> {
    let name = format!("Vollkorn-{style:?}");
    let name = Name(name.as_bytes());
    let letters = style.letters_by_glyph();
    let is_italic = style.with(false, true) == style;

    let packed = deflate(style.ttf())?;
    let font_file = file.add(|chunk, id| {
        chunk
            .stream(id, &packed)
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), style.ttf().len() as i32);
    });
    let descriptor = file.add(|chunk, id| {
        let mut descriptor = chunk.font_descriptor(id);
        descriptor.name(name).flags(FontFlags::SERIF | FontFlags::SYMBOLIC).font_file2(font_file);
        descriptor.bbox(Rect::new(-500.0, -300.0, 1600.0, 1100.0)).ascent(952.0).descent(-441.0);
        descriptor.cap_height(676.0).stem_v(90.0).italic_angle(if is_italic { -11.0 } else { 0.0 });
    });
    let glyphs = file.add(|chunk, id| {
        let mut font = chunk.cid_font(id);
        font.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY).font_descriptor(descriptor);
        font.default_width(0.0).cid_to_gid_map_predefined(Name(b"Identity"));
        let mut widths = font.widths();
        for (glyph, letter) in &letters {
            widths.consecutive(*glyph, style.advance(*letter).map(|advance| advance * UNITS));
        }
    });
    let mut text = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
    letters.iter().for_each(|(glyph, letter)| text.pair(*glyph, *letter));
    let text = deflate(&text.finish())?;
    let text = file.add(|chunk, id| chunk.stream(id, &text).filter(Filter::FlateDecode).finish());
    file.put(id, |chunk, id| {
        let mut font = chunk.type0_font(id);
        font.base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs)
            .to_unicode(text);
    });
    Ok(())
}
