//! The colours of frames: the designer's own, or else ones that tell a system's values apart.

use std::collections::{BTreeSet, HashMap, HashSet};

use quarterdeck_cards::catalogue::{Frame, System, Value, rgb};
use quarterdeck_cards::text::fold;
use serde::Serialize;

use super::art_rng::ArtRng;
use super::frame::{INK, PAPER};

/// Hues that the eye tells apart on a frame. Neighbours differ most.
const HUES: [f32; 8] = [0.0, 178.0, 28.0, 220.0, 52.0, 270.0, 110.0, 320.0];
/// For a card that has no value.
const NEUTRAL: Tint = Tint { hue: 215.0, saturation: 8.0, lightness: 38.0, lettering: PAPER };
/// A value that names a colour gets that colour.
const NAMED: [(&str, &str); 15] = [
    ("black", "#3a3639"),
    ("blue", "#2a69b8"),
    ("brown", "#8a5a30"),
    ("gold", "#d3a02c"),
    ("gray", "#75787d"),
    ("green", "#3f8236"),
    ("grey", "#75787d"),
    ("orange", "#ef8f2f"),
    ("pink", "#ec8fb5"),
    ("purple", "#6d479c"),
    ("red", "#bd2a24"),
    ("silver", "#bfc3c9"),
    ("teal", "#12858a"),
    ("white", "#efeadb"),
    ("yellow", "#f3cd55"),
];

/// A colour in HSL, with the colour of the writing on it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(super) struct Tint {
    pub(super) hue: f32,
    pub(super) saturation: f32,
    lightness: f32,
    pub(super) lettering: &'static str,
}

impl Tint {
    pub(super) fn of_hue(hue: f32) -> Self {
        Self { hue, saturation: 48.0, lightness: 36.0, lettering: PAPER }
    }

    fn parse(colour: &str) -> Option<Self> {
        let colour = rgb(colour)?;
        let [red, green, blue] = colour.map(|part| f32::from(part) / 255.0);
        let most = red.max(green).max(blue);
        let chroma = most - red.min(green).min(blue);
        let lightness = most - chroma / 2.0;
        let sixths = match most {
            _ if chroma == 0.0 => 0.0,
            _ if most == red => (green - blue) / chroma,
            _ if most == green => (blue - red) / chroma + 2.0,
            _ => (red - green) / chroma + 4.0,
        };
        let saturation = chroma / (1.0 - (2.0 * lightness - 1.0).abs()).max(f32::EPSILON);
        Some(Self {
            hue: 60.0 * sixths,
            saturation: 100.0 * saturation,
            lightness: 100.0 * lightness,
            lettering: lettering_on(colour),
        })
    }

    pub(super) fn css(self) -> String {
        self.shade(self.lightness)
    }

    /// For the foot of a frame. A light colour stays light enough for its lettering.
    pub(super) fn darker(self) -> String {
        self.shade(self.lightness * if self.lettering == INK { 0.88 } else { 0.61 })
    }

    /// The same hue at another lightness.
    pub(super) fn shade(self, lightness: f32) -> String {
        format!("hsl({:.1},{:.1}%,{lightness:.1}%)", self.hue.rem_euclid(360.0), self.saturation)
    }
}

/// Dark writing for a light colour, and light for a dark one.
pub(super) fn lettering_on(colour: [u8; 3]) -> &'static str {
    let [red, green, blue] = colour.map(u32::from);
    if 299 * red + 587 * green + 114 * blue > 140_000 { INK } else { PAPER }
}

/// A tint for each folded value of the attribute that colours a system's frames.
pub(super) struct Palette(HashMap<String, Tint>);

impl Palette {
    /// `values` are those that the system's cards have.
    pub(super) fn new<'a>(frame: &Frame, values: impl Iterator<Item = &'a Value>) -> Self {
        let named = NAMED.into_iter().map(|(name, colour)| (name.to_owned(), colour));
        let chosen = frame.colours.iter().map(|(value, colour)| (fold(value), colour.as_str()));
        let mut tints: HashMap<_, _> =
            named.chain(chosen).filter_map(|(value, colour)| Some((value, Tint::parse(colour)?))).collect();

        // Linear probing from each value's own hue: values differ, and a new one seldom recolours another.
        let values: BTreeSet<_> = BTreeSet::from_iter(values).into_iter().flat_map(items).collect();
        let mut taken = HashSet::new();
        for value in values.into_iter().filter(|value| rgb(value).is_none()) {
            let free = (0..HUES.len())
                .map(|step| (own_hue(&value) + step) % HUES.len())
                .find(|hue| !taken.contains(hue));
            let Some(hue) = free else { break };
            tints.entry(value).or_insert_with(|| {
                taken.insert(hue);
                Tint::of_hue(HUES[hue])
            });
        }
        Self(tints)
    }

    fn tint(&self, value: &str) -> Tint {
        let known = self.0.get(value).copied().or_else(|| Tint::parse(value));
        known.unwrap_or_else(|| Tint { lightness: 28.0, ..Tint::of_hue(HUES[own_hue(value)]) })
    }

    /// The tints at the top and at the foot of a card. They differ for a list of several values.
    pub(super) fn tints(
        palette: Option<&Self>,
        system: &System,
        kind: &str,
        value: Option<&Value>,
    ) -> [Tint; 2] {
        // Steps of the golden angle keep any number of types far apart in colour.
        let of_type = Tint::of_hue((system.types.get_index_of(kind).unwrap_or(0) * 137 + 205) as f32);
        let Some((palette, frame)) = palette.zip(system.frame.as_ref()) else { return [of_type; 2] };
        if frame.attribute == Frame::TYPE {
            return [palette.0.get(&fold(kind)).copied().unwrap_or(of_type); 2];
        }
        let values = value.map(items).unwrap_or_default();
        [values.first(), values.last()].map(|value| value.map_or(NEUTRAL, |value| palette.tint(value)))
    }
}

/// A value, or each item of a list, folded.
fn items(value: &Value) -> Vec<String> {
    match value {
        Value::List(items) => items.iter().map(|item| fold(item)).collect(),
        single => vec![fold(&single.to_string())],
    }
}

/// An index into `HUES`.
fn own_hue(value: &str) -> usize {
    ArtRng::new(value).between(0, HUES.len() as i32 - 1) as usize
}
