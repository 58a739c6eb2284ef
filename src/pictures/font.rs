//! The embedded font, Vollkorn: its metrics, and its files for browsers and for the PNG renderer.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver, FontStyle};
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, MetadataProvider};

use super::system_fonts::SYSTEM_FONTS;

/// With a number, the family name by which a picture asks for a system font.
const SYSTEM_FAMILY: &str = "system-";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Style {
    Regular,
    Bold,
    Italic,
    BoldItalic,
}

struct Files {
    ttf: &'static [u8],
    woff2: &'static [u8],
    /// A quarter of the size, and enough for most cards.
    basic_woff2: &'static [u8],
}

macro_rules! files {
    ($style:literal) => {
        Files {
            ttf: include_bytes!(concat!("../../assets/fonts/", $style, ".ttf")),
            woff2: include_bytes!(concat!("../../assets/fonts/", $style, ".woff2")),
            basic_woff2: include_bytes!(concat!("../../assets/fonts/", $style, "-basic.woff2")),
        }
    };
}

/// In the order of the styles.
static FILES: [Files; 4] = [files!("regular"), files!("bold"), files!("italic"), files!("bold-italic")];
static ADVANCES: LazyLock<[HashMap<char, f32>; 4]> = LazyLock::new(|| FILES.each_ref().map(advances));

fn advances(files: &Files) -> HashMap<char, f32> {
    let Ok(font) = FontRef::new(files.ttf) else { return HashMap::new() };
    let size = Size::unscaled();
    let location = LocationRef::default();
    let metrics = font.glyph_metrics(size, location);
    let em = f32::from(font.metrics(size, location).units_per_em);
    let advance = |(letter, glyph)| Some((char::from_u32(letter)?, metrics.advance_width(glyph)? / em));
    font.charmap().mappings().filter_map(advance).collect()
}

impl Style {
    const ALL: [Self; 4] = [Self::Regular, Self::Bold, Self::Italic, Self::BoldItalic];

    /// This style with more emphasis.
    pub(super) fn with(self, is_bold: bool, is_italic: bool) -> Self {
        Self::ALL[self as usize | usize::from(is_bold) | (usize::from(is_italic) << 1)]
    }

    /// The style that the renderer knows by a key; `None` for a system font.
    pub(super) fn of_key(FontKey(key): FontKey) -> Option<Self> {
        Self::ALL.get(key as usize).copied()
    }

    pub(super) fn ttf(self) -> &'static [u8] {
        FILES[self as usize].ttf
    }

    /// For each glyph's id, the first letter that it stands for.
    pub(super) fn letters_by_glyph(self) -> BTreeMap<u16, char> {
        let mut letters = BTreeMap::new();
        for (letter, glyph) in FontRef::new(self.ttf()).iter().flat_map(|font| font.charmap().mappings()) {
            letters.entry(glyph.to_u32() as u16).or_insert(char::from_u32(letter).unwrap_or_default());
        }
        letters
    }

    /// A letter's width as a part of the font size; `None` if the font lacks the letter.
    pub(super) fn advance(self, letter: char) -> Option<f32> {
        ADVANCES[self as usize].get(&letter).copied()
    }

    /// Whether only the full font file has this letter.
    pub(super) fn needs_full_font(self, letter: char) -> bool {
        !is_basic(letter) && self.advance(letter).is_some()
    }

    /// The attributes that select this style on a `<text>`.
    pub(super) fn attributes(self) -> &'static str {
        match self {
            Self::Regular => "",
            Self::Bold => r#" font-weight="700""#,
            Self::Italic => r#" font-style="italic""#,
            Self::BoldItalic => r#" font-weight="700" font-style="italic""#,
        }
    }

    /// The CSS that carries this style's font within a picture, since an `<img>` loads no other file.
    pub(super) fn font_face(self, is_full: bool) -> String {
        let files = &FILES[self as usize];
        let data = STANDARD.encode(if is_full { files.woff2 } else { files.basic_woff2 });
        let descriptor = ["", "font-weight:700;", "font-style:italic;", "font-weight:700;font-style:italic;"]
            [self as usize];
        format!("@font-face{{font-family:Vollkorn;{descriptor}src:url(data:font/woff2;base64,{data})}}")
    }
}

/// The characters that `assets/fonts/subset.py` puts in the basic files.
fn is_basic(letter: char) -> bool {
    letter.is_ascii() || "·–—‘’“”…".contains(letter)
}

/// The attribute that selects a system font on a `<text>`.
pub(super) fn system_font_attribute(face: usize) -> String {
    format!(r#" font-family="{SYSTEM_FAMILY}{face}""#)
}

/// Gives the renderer the font that each `<text>` names. System fonts' keys follow the embedded ones'.
pub(super) struct Resolver;

impl FontResolver for Resolver {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        let system_face = font.families().iter().find_map(|family| match family {
            FontFamily::Named(name) => name.strip_prefix(SYSTEM_FAMILY)?.parse::<usize>().ok(),
            _ => None,
        });
        let style = Style::Regular.with(font.weight() >= 700, font.style() != FontStyle::Normal);
        Some(FontKey(system_face.map_or(style as usize, |face| FILES.len() + face) as u64))
    }

    /// The canvas has already given each run of text a font that has all its letters.
    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, FontKey(key): FontKey) -> Option<FontData> {
        match FILES.get(key as usize) {
            Some(files) => Some(FontData::new(files.ttf, 0)),
            None => SYSTEM_FONTS.load(key as usize - FILES.len()),
        }
    }
}
