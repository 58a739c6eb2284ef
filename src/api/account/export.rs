//! All that is kept about a user, as one JSON file. Decks and art are streamed, since they have no small bound.

use actix_web::http::header::{CacheControl, CacheDirective, ContentDisposition, ContentType};
use actix_web::web::{Bytes, Data};
use actix_web::{HttpResponse, get};
use futures_util::stream;
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::{DeckList, Meta};
use serde::Serialize;
use tokio::sync::mpsc::{self, Sender};
use utoipa::ToSchema;
use utoipa_actix_web::service_config::ServiceConfig;

use super::grants::{App, PersonalToken};
use super::me::Account;
use super::picture_links::PictureLinks;
use super::published_json::{OwnArt, PublishedWork};
use crate::api::catalogue::members::Member;
use crate::api::collections::Collection;
use crate::api::community::CommunityExport;
use crate::api::games::GamesExport;
use crate::api::http::NoParams;
use crate::auth::Caller;
use crate::error::{Error, Result};
use crate::ids::DeckId;
use crate::pictures::Size;
use crate::service::AppState;
use crate::service::accounts::{export, grants};
use crate::service::catalogue::{Art, Place, art_file};
use crate::service::decks::{Content, Deck};
use crate::service::publishing;
use crate::time::Timestamp;

/// Ends an object whose last field is a list.
const CLOSING: &[u8] = b"]}";
/// Ends the export's list of decks, and starts that of art.
const BEFORE_ART: &[u8] = br#"],"art":["#;

pub fn routes(config: &mut ServiceConfig) {
    config.service(export_account);
}

#[derive(Serialize, ToSchema)]
struct AccountExport {
    exported_at: Timestamp,
    account: Account,
    tokens: Vec<PersonalToken>,
    apps: Vec<App>,
    picture_links: Vec<PictureLinks>,
    memberships: Vec<Member>,
    #[serde(flatten)]
    #[schema(inline)]
    played: GamesExport,
    #[serde(flatten)]
    #[schema(inline)]
    community: CommunityExport,
    collections: Vec<Collection>,
    published: PublishedWork,
    // Last, because they are streamed.
    decks: Vec<ExportedDeck>,
    art: Vec<OwnArt>,
}

/// A deck as it stands, with its history.
#[derive(Serialize, ToSchema)]
struct ExportedDeck {
    id: DeckId,
    created_at: Timestamp,
    /// The deck that it was forked from.
    parent: Option<DeckId>,
    taken_down: bool,
    comments_closed: bool,
    #[serde(flatten)]
    #[schema(inline)]
    newest: ExportedRevision,
    /// All of them, newest first.
    // Last, because it is streamed.
    revisions: Vec<ExportedRevision>,
}

#[derive(Serialize, ToSchema)]
struct ExportedRevision {
    revision: i32,
    updated_at: Timestamp,
    name: String,
    description: String,
    tags: Vec<String>,
    visibility: Visibility,
    system: String,
    format: String,
    cards: DeckList,
    #[schema(inline)]
    meta: Meta,
}

impl From<Deck> for ExportedRevision {
    fn from(Deck { revision, updated_at, content, .. }: Deck) -> Self {
        let Content { name, description, tags, visibility, system, format, cards, meta } = content;
        Self {
            revision,
            updated_at,
            name,
            description,
            tags,
            visibility,
            system: system.to_string(),
            format: format.to_string(),
            cards,
            meta,
        }
    }
}

/// Export the account
///
/// Every deck with all its revisions, the user's games and what they have published with its art, their likes,
/// comments, reports and collections, and their tokens and apps without any secret.
#[utoipa::path(tag = "accounts", security(("password" = [])), responses(
    (status = 200, description = "The export.", body = AccountExport),
    (status = 403, description = "`password_sign_in_required`"),
))]
#[get("/me/export")]
async fn export_account(app: Data<AppState>, caller: Caller, _: NoParams) -> Result<HttpResponse> {
    let decks = export::begin(&app, &caller).await?;
    let mut published = publishing::published_by(&app, &caller.user).await?;
    let art: Vec<_> = published.iter_mut().flat_map(|work| std::mem::take(&mut work.art)).collect();
    let mut opening = left_open(&AccountExport {
        exported_at: Timestamp::now(),
        account: Account::of(&app, &caller).await?,
        tokens: grants::tokens(&app, &caller).await?.into_iter().map(Into::into).collect(),
        apps: grants::apps(&app, &caller).await?.into_iter().map(Into::into).collect(),
        played: GamesExport::of(&app, &caller).await?,
        picture_links: PictureLinks::all_of(&app, &caller).await?,
        memberships: Member::all_of(&app, &caller).await?,
        community: CommunityExport::of(&app, &caller).await?,
        collections: Collection::all_of(&app, &caller).await?,
        published: published.into(),
        decks: Vec::new(),
        art: Vec::new(),
    })?;
    opening.truncate(opening.len() - BEFORE_ART.len());
    let (sender, mut parts) = mpsc::channel(1);
    actix_web::rt::spawn(async move {
        // A failure breaks the connection, so that half a file cannot pass for a whole one.
        if let Err(error) = write(&app, opening, decks, art, &sender).await {
            sender.send(Err(error)).await.ok();
        }
    });
    Ok(HttpResponse::Ok()
        .insert_header(ContentType::json())
        .insert_header(ContentDisposition::attachment(format!("quarterdeck-{}.json", caller.user)))
        .insert_header(CacheControl(vec![CacheDirective::NoStore]))
        .streaming(stream::poll_fn(move |context| parts.poll_recv(context))))
}

/// The JSON of an object whose last field is an empty list, up to where that list's items go.
fn left_open(object: &impl Serialize) -> Result<Vec<u8>> {
    let mut json = serde_json::to_vec(object).map_err(Error::internal)?;
    json.truncate(json.len() - CLOSING.len());
    Ok(json)
}

async fn write(
    app: &AppState,
    mut json: Vec<u8>,
    decks: Vec<DeckId>,
    art: Vec<(Place, Art)>,
    sender: &Sender<Result<Bytes>>,
) -> Result<()> {
    let send = async |json: Vec<u8>| sender.send(Ok(json.into())).await.map_err(Error::internal);
    let mut before_deck = "";
    for id in decks {
        let mut page = export::revisions(app, id.clone(), i32::MAX).await?;
        // It may have been deleted meanwhile.
        let Some(newest) = page.first().cloned() else { continue };
        let deck = ExportedDeck {
            id: id.clone(),
            created_at: newest.created_at,
            parent: newest.parent.clone(),
            taken_down: newest.is_taken_down,
            comments_closed: newest.reactions.comments_closed,
            newest: newest.into(),
            revisions: vec![],
        };
        json.extend(std::mem::replace(&mut before_deck, ",").bytes().chain(left_open(&deck)?));
        let mut before_revision = "";
        while let Some(oldest) = page.last().map(|deck| deck.revision) {
            for revision in page.drain(..) {
                json.extend(std::mem::replace(&mut before_revision, ",").bytes());
                serde_json::to_writer(&mut json, &ExportedRevision::from(revision))
                    .map_err(Error::internal)?;
            }
            send(std::mem::take(&mut json)).await?;
            if oldest > 1 {
                page = export::revisions(app, id.clone(), oldest - 1).await?;
            }
        }
        json.extend(CLOSING);
    }
    json.extend(BEFORE_ART);
    let mut before_picture = "";
    for (place, art) in art {
        let Some(jpeg) = art_file(app, &place.card, &art.hash, Size::Large).await? else { continue };
        json.extend(std::mem::replace(&mut before_picture, ",").bytes());
        serde_json::to_writer(&mut json, &OwnArt::new(place, art, &jpeg)).map_err(Error::internal)?;
        send(std::mem::take(&mut json)).await?;
    }
    json.extend(CLOSING);
    send(json).await
}
