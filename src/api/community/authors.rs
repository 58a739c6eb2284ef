//! An author's public record.

use actix_web::get;
use actix_web::web::{Data, Json, Path};
use serde::Serialize;
use utoipa::ToSchema;

use crate::api::http::{NoParams, Routes};
use crate::error::Result;
use crate::ids::Username;
use crate::service::{AppState, community};

pub fn routes(config: &mut Routes) {
    config.service(get_author);
}

/// What a user has made public. `GET /decks?author=` lists the decks.
#[derive(Serialize, ToSchema)]
struct Author {
    username: Username,
    /// How many public decks the user has.
    decks: i64,
    /// How many likes those have.
    likes: i64,
    /// Those decks by format, the most first.
    formats: Vec<AuthorFormat>,
}

#[derive(Serialize, ToSchema)]
struct AuthorFormat {
    format: String,
    decks: i64,
}

/// Read an author's totals
#[utoipa::path(tag = "community", params(("username" = String, Path, example = "carol")),
    responses((status = 200, description = "The totals.", body = Author)),
)]
#[get("/users/{username}")]
async fn get_author(app: Data<AppState>, username: Path<String>, _: NoParams) -> Result<Json<Author>> {
    let username = Username(username.to_ascii_lowercase());
    let totals = community::totals_of(&app, username.clone()).await?;
    Ok(Json(Author {
        username,
        decks: totals.iter().map(|total| total.decks).sum(),
        likes: totals.iter().map(|total| total.likes).sum(),
        formats: totals
            .into_iter()
            .map(|total| AuthorFormat { format: total.format, decks: total.decks })
            .collect(),
    }))
}
