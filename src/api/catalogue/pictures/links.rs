//! The addresses of pictures, as files for Cockatrice and Tabletop Simulator give them.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Card, CardIndex, Catalogue};
use quarterdeck_files::Environment;

use crate::api::PREFIX;
use crate::api::http::PublicUrl;
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::AppState;
use crate::service::catalogue::LoadedSystem;
use crate::service::picture_links::{self, Signer};

/// What an export of one system says of the world outside it.
pub struct ExportEnvironment {
    url: PublicUrl,
    catalogue: Catalogue,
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
        let signer = match pictured.iter().any(|card| is_private(catalogue, Some(*card))) {
            true => Some(picture_links::signer(app, visitor.signed_in()?, catalogue.id()).await?),
            false => None,
        };
        let mut other_built_in_games = Vec::new();
        for referee in quarterdeck_games::referees().filter(|referee| *catalogue.id() != referee.system()) {
            other_built_in_games.extend(app.catalogues.get(referee.system()).await?);
        }
        Ok(Self { url, catalogue: catalogue.clone(), signer, other_built_in_games })
    }

    fn link(&self, path: &str, card: Option<&Card>) -> String {
        let index = card.and_then(|card| self.catalogue.index_of(card.id.as_str()));
        let signer = self.signer.as_ref().filter(|_| is_private(&self.catalogue, index));
        // Both programs keep a picture for good by its address, so an erratum has to change that.
        let version = card.filter(|card| card.revision > 1).map(|card| format!("v={}", card.revision));
        let key = signer.map(|signer| format!("key={}", signer.key(card)));
        let query = version.into_iter().chain(key).collect::<Vec<_>>().join("&");
        let separator = if query.is_empty() { "" } else { "?" };
        format!("{}{PREFIX}{path}{separator}{query}", self.url.0)
    }
}

/// Whether a stranger is refused a card's picture, or with `None` the back.
fn is_private(catalogue: &Catalogue, card: Option<CardIndex>) -> bool {
    !catalogue.system().visibility.is_shared() || card.is_some_and(|card| catalogue.is_private(card))
}

impl Environment for ExportEnvironment {
    /// The designer's own picture if there is one, else ours.
    fn picture_url(&self, card: &Card) -> String {
        card.face
            .image_url
            .clone()
            .unwrap_or_else(|| self.link(&format!("/cards/{}/image.png", card.id), Some(card)))
    }

    fn card_back_url(&self) -> String {
        self.link(&format!("/systems/{}/back.png", self.catalogue.id()), None)
    }

    fn is_name_taken(&self, card: &Card) -> bool {
        self.other_built_in_games.iter().any(|game| game.catalogue().named(&card.face.name).next().is_some())
    }
}
