//! The addresses of pictures, as files for Cockatrice and Tabletop Simulator give them.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Card, CardIndex, Catalogue, Viewer};
use quarterdeck_files::Environment;

use super::Choice;
use crate::api::PREFIX;
use crate::api::http::PublicUrl;
use crate::auth::Visitor;
use crate::error::{Error, Result};
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::service::picture_links::{self, Signer};

/// What an export of one system says of the world outside it.
pub struct ExportEnvironment {
    url: PublicUrl,
    system: Arc<LoadedSystem>,
    viewer: Option<String>,
    /// `None` where every picture is public.
    signer: Option<Signer>,
    other_built_in_games: Vec<Arc<LoadedSystem>>,
}

impl ExportEnvironment {
    /// `pictured` are the cards whose pictures the file will link to.
    pub async fn new(
        app: &AppState,
        visitor: &Visitor,
        url: PublicUrl,
        catalogue: &Catalogue,
        pictured: &[CardIndex],
    ) -> Result<Self> {
        let system = app.catalogues.get(catalogue.id()).await?.ok_or_else(|| Error::not_found("system"))?;
        let viewer = visitor.catalogue_viewer();
        let has_private_picture = |card: &CardIndex| {
            let card = catalogue.card(*card);
            let printed = card
                .printings
                .iter()
                .filter_map(|printing| Choice::in_set(&system, card, viewer, &printing.set));
            printed.chain([Choice::usual(&system, card, viewer)]).any(|choice| !choice.is_public())
        };
        let signer = match pictured.iter().any(has_private_picture) {
            true => Some(picture_links::signer(app, visitor.signed_in()?, catalogue.id()).await?),
            false => None,
        };
        let mut other_built_in_games = Vec::new();
        for referee in quarterdeck_games::referees().filter(|referee| *catalogue.id() != referee.system()) {
            other_built_in_games.extend(app.catalogues.get(referee.system()).await?);
        }
        Ok(Self { url, viewer: viewer.name().map(str::to_owned), system, signer, other_built_in_games })
    }

    /// `card` is `None` for the back that all cards share.
    fn link(&self, path: &str, mut query: Vec<String>, card: Option<&Card>, is_public: bool) -> String {
        let signer = self.signer.as_ref().filter(|_| !is_public);
        query.extend(signer.map(|signer| format!("key={}", signer.key(card))));
        let separator = if query.is_empty() { "" } else { "?" };
        format!("{}{PREFIX}{path}{separator}{}", self.url.0, query.join("&"))
    }
}

impl Environment for ExportEnvironment {
    /// The card with its uploaded art, or else the designer's `image_url`, or else the card as we draw it.
    fn picture_url(&self, card: &Card, set: Option<&str>) -> String {
        let choice = Choice::preferring(&self.system, card, self.viewer.as_deref().into(), set);
        // Both programs keep a picture for good by its address, so an erratum or new art has to change that.
        let (extension, query) = match choice.art().and_then(|_| choice.stamp().ok()) {
            Some(stamp) => ("jpg", vec![choice.query(), format!("stamp={stamp}")]),
            None => {
                if let Some(own) = choice.printing.and_then(|printing| printing.image_url.clone()) {
                    return own;
                }
                let printing =
                    (card.printings.len() > 1 && choice.printing.is_some()).then(|| choice.query());
                let version = (card.revision > 1).then(|| format!("v={}", card.revision));
                ("png", printing.into_iter().chain(version).collect())
            }
        };
        self.link(&format!("/cards/{}/image.{extension}", card.id), query, Some(card), choice.is_public())
    }

    fn card_back_url(&self) -> String {
        let path = format!("/systems/{}/back.png", self.system.row.id);
        self.link(&path, Vec::new(), None, self.system.is_visible_to(Viewer::Stranger))
    }

    fn is_name_taken(&self, card: &Card) -> bool {
        self.other_built_in_games.iter().any(|game| game.catalogue().named(&card.face.name).next().is_some())
    }
}
