//! A deck's description and comments as HTML, with links to the cards that the reader can see.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Card, CardIndex, Viewer};
use quarterdeck_cards::deck::DeckList;

use super::markdown::{self, Markup, Rendered};
use crate::auth::Visitor;
use crate::error::Result;
use crate::service::catalogue::LoadedSystem;
use crate::service::decks::Opened;

/// How many cards of one name a link chooses among. An id names any of the rest.
const MOST_NAMESAKES: usize = 20;

/// All that rendering needs, owned, so that it can move to a worker thread.
pub struct Renderer {
    system: Arc<LoadedSystem>,
    format: String,
    list: DeckList,
    reader: Option<String>,
}

impl Renderer {
    pub fn new(system: Arc<LoadedSystem>, format: &str, list: DeckList, reader: Viewer) -> Self {
        Self { system, format: format.to_owned(), list, reader: reader.name().map(str::to_owned) }
    }

    pub fn for_deck(Opened { deck, system, .. }: Opened, visitor: &Visitor) -> Self {
        Self::new(system, &deck.content.format, deck.content.cards, visitor.catalogue_viewer())
    }

    pub fn render(&self, text: &str) -> Result<Rendered> {
        markdown::render(text, Markup::WriteUp, |name| self.card(name))
    }

    pub(super) fn render_comment(&self, text: &str) -> Result<String> {
        markdown::render(text, Markup::Comment, |name| self.card(name)).map(|rendered| rendered.html)
    }

    /// The card that a link names by its name or id. A name is that of one of the deck's own cards, or else of the
    /// system owner's, or else of a fan card in the format, so that no unlisted card can be found by guessing.
    fn card(&self, name: &str) -> Option<&Card> {
        let reader = Viewer::from(self.reader.as_deref());
        if !self.system.is_visible_to(reader) {
            return None;
        }
        let catalogue = self.system.catalogue();
        let is_held =
            |card: &CardIndex| self.list.entries().iter().any(|entry| entry.card == catalogue.card(*card).id);
        let format = self.system.format(&self.format).filter(|format| self.system.can_see(format, reader));
        let is_allowed = |card: &CardIndex| {
            format.is_some_and(|format| self.system.allows(format, *card, self.system.date))
        };
        let of_fans = catalogue
            .all_named(name)
            .filter(|card| catalogue.is_fan_card(*card) && (is_held(card) || is_allowed(card)));
        let namesakes =
            catalogue.named(name).chain(of_fans).filter(|card| catalogue.is_visible(*card, reader));
        let named =
            namesakes.take(MOST_NAMESAKES).min_by_key(|card| (!is_held(card), !catalogue.is_official(*card)));
        let card = named.or_else(|| catalogue.find(name.trim(), reader))?;
        Some(catalogue.card(card))
    }
}
