//! All that a picture is drawn from: one system's design, and one side of one printing of a card.

use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Face, Printing, System, SystemId};
use quarterdeck_files::art::{Fit, Side};
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::frame::caption;
use super::palette::{Palette, Tint};

/// What the pictures of one system share.
pub struct Design {
    pub(super) system_id: SystemId,
    pub(super) system: System,
    palette: Option<Palette>,
    digest: [u8; 32],
}

impl Design {
    pub fn new(catalogue: &Catalogue) -> Self {
        let system = catalogue.system().clone();
        let palette = system.frame.as_ref().map(|frame| {
            let cards = catalogue.official().iter().map(|card| catalogue.card(card));
            Palette::new(frame, cards.flat_map(|card| card.values(&frame.attribute)))
        });
        let drawn = (&system.name, &system.attributes, &system.fields, &system.symbols);
        Self { system_id: catalogue.id().clone(), digest: digest(&drawn), palette, system }
    }

    /// What a card's face calls an attribute.
    pub(super) fn label(&self, attribute: &str) -> String {
        self.system.field(attribute).label.clone().unwrap_or_else(|| caption(attribute))
    }

    /// Changes whenever a picture would. `None` is for the back that all the cards share.
    pub fn fingerprint(&self, subject: Option<&Subject>) -> [u8; 32] {
        digest(&(self.digest, subject))
    }
}

fn digest(inputs: &impl Serialize) -> [u8; 32] {
    // Only a map whose keys are not text would fail, and there is none.
    Sha256::digest(serde_json::to_vec(inputs).unwrap_or_default()).into()
}

/// Uploaded art, without its bytes.
#[derive(Debug, Clone, Serialize)]
pub struct Artwork {
    pub hash: String,
    pub fit: Fit,
    pub width: u32,
    pub height: u32,
}

/// What one picture shows. It holds no attribute that is private, or that the designer keeps off the face.
#[derive(Debug, Clone, Serialize)]
pub struct Subject {
    pub(super) id: CardId,
    pub(super) revision: u32,
    pub(super) face: Face,
    /// The set and the number.
    pub(super) imprint: String,
    pub(super) tints: [Tint; 2],
    pub art: Option<Artwork>,
}

impl Subject {
    /// `printing` is `None` for a withdrawn card. There is no subject for the back of a card that has one face.
    pub fn new(
        design: &Design,
        card: &Card,
        printing: Option<&Printing>,
        side: Side,
        art: Option<Artwork>,
    ) -> Option<Self> {
        let system = &design.system;
        let Face { name, kind, text, mut attributes, .. } = match side {
            Side::Front => card.face.clone(),
            Side::Back => card.face.turned_over()?,
        };
        let mut front = card.face.attributes.clone();
        front.extend(printing.into_iter().flat_map(|printing| printing.attributes.clone()));
        // A back face that has no colour of its own has the front's.
        let coloured = system
            .frame
            .as_ref()
            .and_then(|frame| attributes.get(&frame.attribute).or(front.get(&frame.attribute)));
        let tints = Palette::tints(design.palette.as_ref(), system, &kind, coloured);
        if side == Side::Front {
            attributes = front;
        }
        let mut face = Face { name, kind, text, attributes, ..Face::default() };
        face.attributes.retain(|name, _| system.field(name).on_face && !system.field(name).private);
        let imprint = printing.map_or("withdrawn".to_owned(), |printing| match &printing.number {
            Some(number) => format!("{} · {number}", printing.set),
            None => printing.set.to_string(),
        });
        Some(Self { id: card.id.clone(), revision: card.revision, face, imprint, tints, art })
    }
}
