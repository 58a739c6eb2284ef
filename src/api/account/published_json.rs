//! What a user has published, as the account export gives it.

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::NaiveDate;
use quarterdeck_cards::catalogue::{CardId, Face, Printing, Ruling, System, Visibility};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_files::art::{Fit, Side};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::catalogue::pictures::PrintingJson;
use crate::service::catalogue::{Art, Place, Revision};
use crate::service::publishing;
use crate::time::Timestamp;

/// What a user has published, private and archived things included.
#[derive(Default, Serialize, ToSchema)]
pub(super) struct PublishedWork {
    systems: Vec<OwnSystem>,
    sets: Vec<OwnSet>,
    cards: Vec<OwnCard>,
    formats: Vec<OwnFormat>,
}

/// Declares the type of an earlier revision. The OpenAPI derive cannot flatten a generic field.
macro_rules! earlier_revision {
    ($name:ident, $content:ident) => {
        #[derive(Serialize, ToSchema)]
        struct $name {
            revision: i32,
            created_at: Timestamp,
            #[serde(flatten)]
            #[schema(inline)]
            content: $content,
        }

        impl From<Revision<$content>> for $name {
            fn from(Revision { number, content, created_at, .. }: Revision<$content>) -> Self {
                Self { revision: number, created_at, content }
            }
        }
    };
}

earlier_revision!(EarlierSystem, System);
earlier_revision!(EarlierCard, Face);
earlier_revision!(EarlierFormat, FormatSpec);

#[derive(Serialize, ToSchema)]
struct OwnSystem {
    id: String,
    #[serde(flatten)]
    #[schema(inline)]
    definition: System,
    archived: bool,
    /// Newest first.
    earlier_revisions: Vec<EarlierSystem>,
}

#[derive(Serialize, ToSchema)]
struct OwnSet {
    id: String,
    system: String,
    name: String,
    description: String,
    visibility: Visibility,
    released_on: Option<NaiveDate>,
    archived: bool,
}

#[derive(Serialize, ToSchema)]
struct OwnCard {
    id: CardId,
    #[serde(flatten)]
    #[schema(inline)]
    face: Face,
    revision: u32,
    #[schema(value_type = Vec<PrintingJson>)]
    printings: Vec<Printing>,
    rulings: Vec<Ruling>,
    /// Newest first.
    earlier_revisions: Vec<EarlierCard>,
}

#[derive(Serialize, ToSchema)]
struct OwnFormat {
    id: String,
    #[serde(flatten)]
    #[schema(inline)]
    definition: FormatSpec,
    archived: bool,
    /// Newest first.
    earlier_revisions: Vec<EarlierFormat>,
}

/// One picture that a user uploaded, as it is stored.
#[derive(Serialize, ToSchema)]
pub(super) struct OwnArt {
    card: CardId,
    set: String,
    face: Side,
    fit: Fit,
    /// The SHA-256 of the file that was uploaded.
    hash: String,
    /// In base64.
    jpeg: String,
}

impl OwnArt {
    pub(super) fn new(Place { card, set, side }: Place, Art { hash, fit, .. }: Art, jpeg: &[u8]) -> Self {
        Self { card, set: set.to_string(), face: side, fit, hash, jpeg: BASE64_STANDARD.encode(jpeg) }
    }
}

impl From<Vec<publishing::PublishedWork>> for PublishedWork {
    fn from(by_system: Vec<publishing::PublishedWork>) -> Self {
        let mut all = Self::default();
        by_system.into_iter().for_each(|work| all.add(work));
        all
    }
}

impl PublishedWork {
    fn add(&mut self, work: publishing::PublishedWork) {
        let mut definitions = work.definitions.into_iter();
        if let Some(newest) = definitions.next() {
            self.systems.push(OwnSystem {
                id: work.row.id.to_string(),
                definition: newest.content,
                archived: work.row.is_archived,
                earlier_revisions: definitions.map(Into::into).collect(),
            });
        }
        self.sets.extend(work.sets.into_iter().map(|(set, label)| OwnSet {
            id: set.id.to_string(),
            system: work.row.id.to_string(),
            name: set.name,
            description: label.description,
            visibility: set.visibility,
            released_on: set.released_on,
            archived: label.is_archived,
        }));
        self.cards.extend(work.cards.into_iter().map(|(card, earlier)| OwnCard {
            id: card.id.clone(),
            face: card.face.clone(),
            revision: card.revision,
            printings: card.printings.clone(),
            rulings: Ruling::of(&card.printings).into_iter().cloned().collect(),
            earlier_revisions: earlier.into_iter().map(Into::into).collect(),
        }));
        self.formats.extend(work.formats.into_iter().map(|(details, earlier)| OwnFormat {
            id: details.format.id.to_string(),
            definition: (*details.format.spec).clone(),
            archived: details.label.is_archived,
            earlier_revisions: earlier.into_iter().map(Into::into).collect(),
        }));
    }
}
