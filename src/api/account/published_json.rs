//! What a user has published, as the account export gives it.

use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::NaiveDate;
use quarterdeck_cards::catalogue::{CardId, Face, Printing, Ruling, System, Visibility};
use quarterdeck_cards::deck::FormatSpec;
use quarterdeck_files::art::{Fit, Side};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::catalogue::pictures::PrintingJson;
use crate::api::http::JsonStream;
use crate::error::Result;
use crate::ids::Username;
use crate::pictures::Size;
use crate::service::AppState;
use crate::service::catalogue::{Art, Place, Revision, art_file};
use crate::service::publishing::export::{OwnLayer, each_layer};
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

/// Fills the lists of [`PublishedWork`], and then that of art.
pub(super) async fn write_lists(app: &AppState, user: &Username, json: &mut JsonStream) -> Result<()> {
    each_layer(app, user, async |layer| write_system(app, &layer, json).await).await?;
    json.end_list();
    each_layer(app, user, async |layer| write_sets(&layer, json).await).await?;
    json.end_list();
    each_layer(app, user, async |layer| write_cards(app, &layer, json).await).await?;
    json.end_list();
    each_layer(app, user, async |layer| write_formats(app, &layer, json).await).await?;
    json.end_list();
    each_layer(app, user, async |layer| write_art(app, &layer, json).await).await?;
    json.end_list();
    Ok(())
}

async fn write_system(app: &AppState, layer: &OwnLayer, json: &mut JsonStream) -> Result<()> {
    let mut definitions = layer.definitions(app).await?.into_iter();
    let Some(newest) = definitions.next() else { return Ok(()) };
    let system = OwnSystem {
        id: layer.system.row.id.to_string(),
        definition: newest.content,
        archived: layer.system.row.is_archived,
        earlier_revisions: definitions.map(Into::into).collect(),
    };
    json.item(&system).await
}

async fn write_sets(layer: &OwnLayer, json: &mut JsonStream) -> Result<()> {
    for set in layer.sets() {
        let label = layer.system.set_label(&set.id);
        let set = OwnSet {
            id: set.id.to_string(),
            system: layer.system.row.id.to_string(),
            name: set.name.clone(),
            description: label.description,
            visibility: set.visibility,
            released_on: set.released_on,
            archived: label.is_archived,
        };
        json.item(&set).await?;
    }
    Ok(())
}

async fn write_cards(app: &AppState, layer: &OwnLayer, json: &mut JsonStream) -> Result<()> {
    for card in layer.cards() {
        let card = OwnCard {
            id: card.id.clone(),
            face: card.face.clone(),
            revision: card.revision,
            printings: card.printings.clone(),
            rulings: Ruling::of(&card.printings).into_iter().cloned().collect(),
            earlier_revisions: layer.card_before(app, card).await?.into_iter().map(Into::into).collect(),
        };
        json.item(&card).await?;
    }
    Ok(())
}

async fn write_formats(app: &AppState, layer: &OwnLayer, json: &mut JsonStream) -> Result<()> {
    for format in layer.formats() {
        let format = OwnFormat {
            id: format.id.to_string(),
            definition: (*format.spec).clone(),
            archived: layer.system.format_details(format).label.is_archived,
            earlier_revisions: layer.format_before(app, format).await?.into_iter().map(Into::into).collect(),
        };
        json.item(&format).await?;
    }
    Ok(())
}

async fn write_art(app: &AppState, layer: &OwnLayer, json: &mut JsonStream) -> Result<()> {
    for (Place { card, set, side }, Art { hash, fit, .. }) in layer.art() {
        let Some(jpeg) = art_file(app, &card, &hash, Size::Large).await? else { continue };
        let jpeg = BASE64_STANDARD.encode(jpeg);
        json.item(&OwnArt { card, set: set.to_string(), face: side, fit, hash, jpeg }).await?;
    }
    Ok(())
}
