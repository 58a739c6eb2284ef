//! All that is kept about a user, as one JSON file. What has no small bound is streamed.

use actix_web::http::header::{CacheControl, CacheDirective, ContentDisposition, ContentType};
use actix_web::web::Data;
use actix_web::{HttpResponse, get};
use quarterdeck_cards::catalogue::Visibility;
use quarterdeck_cards::deck::{DeckList, Meta};
use serde::Serialize;
use utoipa::ToSchema;

use super::grants::{App, PersonalToken};
use super::me::Account;
use super::picture_links::PictureLinks;
use super::published_json::{self, OwnArt, PublishedWork};
use crate::api::catalogue::members::Member;
use crate::api::collections::Collection;
use crate::api::community::CommunityExport;
use crate::api::games::GamesExport;
use crate::api::http::{JsonStream, NoParams, Routes};
use crate::auth::Caller;
use crate::error::Result;
use crate::ids::DeckId;
use crate::service::AppState;
use crate::service::accounts::{export, grants};
use crate::service::decks::{Content, Deck};
use crate::time::Timestamp;

pub fn routes(config: &mut Routes) {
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
    community: CommunityExport,
    // From the games on, each list is streamed, in this order.
    #[serde(flatten)]
    #[schema(inline)]
    played: GamesExport,
    collections: Vec<Collection>,
    decks: Vec<ExportedDeck>,
    published: PublishedWork,
    art: Vec<OwnArt>,
}

/// Games and chat, collections, decks, the four lists of published work, and art.
const STREAMED_LISTS: usize = 9;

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
    let outline = AccountExport {
        exported_at: Timestamp::now(),
        account: Account::of(&app, &caller).await?,
        tokens: grants::tokens(&app, &caller).await?.into_iter().map(Into::into).collect(),
        apps: grants::apps(&app, &caller).await?.into_iter().map(Into::into).collect(),
        picture_links: PictureLinks::all_of(&app, &caller).await?,
        memberships: Member::all_of(&app, &caller).await?,
        community: CommunityExport::of(&app, &caller).await?,
        played: GamesExport::outline(&app, &caller).await?,
        collections: Vec::new(),
        decks: Vec::new(),
        published: PublishedWork::default(),
        art: Vec::new(),
    };
    let file_name = format!("quarterdeck-{}.json", caller.user);
    let body = JsonStream::body(async move |json| {
        json.outline(&outline, STREAMED_LISTS)?;
        GamesExport::write_lists(&app, &caller, json).await?;
        Collection::write_list(&app, &caller, json).await?;
        for id in decks {
            write_deck(&app, id, json).await?;
        }
        json.end_list();
        published_json::write_lists(&app, &caller.user, json).await
    });
    Ok(HttpResponse::Ok()
        .insert_header(ContentType::json())
        .insert_header(ContentDisposition::attachment(file_name))
        .insert_header(CacheControl(vec![CacheDirective::NoStore]))
        .streaming(body))
}

async fn write_deck(app: &AppState, id: DeckId, json: &mut JsonStream) -> Result<()> {
    let mut page = export::revisions(app, id.clone(), i32::MAX).await?;
    // It may have been deleted meanwhile.
    let Some(newest) = page.first().cloned() else { return Ok(()) };
    let deck = ExportedDeck {
        id: id.clone(),
        created_at: newest.created_at,
        parent: newest.parent.clone(),
        taken_down: newest.is_taken_down,
        comments_closed: newest.reactions.comments_closed,
        newest: newest.into(),
        revisions: Vec::new(),
    };
    json.outline(&deck, 1)?;
    while let Some(oldest) = page.last().map(|deck| deck.revision) {
        for revision in page.drain(..) {
            json.item(&ExportedRevision::from(revision)).await?;
        }
        if oldest > 1 {
            page = export::revisions(app, id.clone(), oldest - 1).await?;
        }
    }
    json.end_list();
    Ok(())
}
