//! Checks what is to be played and with which decks, for a table or a simulation alike.

use std::sync::Arc;

use quarterdeck_cards::deck::{DeckList, Judge, LegalDeck};
use quarterdeck_cards::json::FieldError;
use quarterdeck_cards::snapshot::Format;
use quarterdeck_games::engine::Table;
use quarterdeck_games::referee;
use quarterdeck_games::referee::{Prepared, Referee, Terms};

pub(in crate::service) use super::moment::referee_of;
use crate::auth::{Caller, Scope};
use crate::error::{Error, Evidence, Result};
use crate::ids::DeckId;
use crate::service::catalogue::{LoadedSystem, unknown_format};
use crate::service::{AppState, decks};
use crate::store::Connection;
use crate::store::decks::{Deck, Filter, search};
use crate::store::games::{Brought, Contest};

const MOST_STARTERS: usize = 50;

/// The cards of a contest that the caller proposes.
pub async fn edition_for(app: &AppState, caller: &Caller, contest: &Contest) -> Result<Arc<LoadedSystem>> {
    let viewer = caller.catalogue_viewer();
    let edition = app.catalogues.get(&contest.system).await?.filter(|edition| edition.is_visible_to(viewer));
    let edition =
        edition.ok_or_else(|| Error::field("unknown_system", "/system", "There is no such system."))?;
    let Some(format) = &contest.format else { return Ok(edition) };
    if edition.judge(format, viewer).is_ok() {
        return Ok(edition);
    }
    // Another node may have published the format a moment ago.
    let newest = app.catalogues.refresh(&contest.system).await?.unwrap_or(edition);
    newest.judge(format, viewer)?;
    Ok(newest)
}

/// The newest revision of a deck that the caller may see.
pub async fn bring(app: &AppState, caller: &Caller, deck: Option<DeckId>) -> Result<Option<Brought>> {
    let Some(id) = deck else { return Ok(None) };
    Ok(Some(brought(decks::open(app, &caller.clone().into(), id, Scope::GamesPlay).await?.deck)))
}

fn brought(Deck { id, owner, revision, content, .. }: Deck) -> Brought {
    let is_shared = content.visibility.is_shared();
    Brought { id, revision, name: content.name, owner, is_shared, cards: content.cards }
}

/// A contest that its referee has accepted.
pub struct Venue<'a> {
    edition: &'a LoadedSystem,
    referee: &'static dyn Referee,
    format: Option<&'a Format>,
    table: Table,
    terms: Terms,
}

impl<'a> Venue<'a> {
    /// Without a format, a system that has decks is played in its simplest.
    pub fn new(edition: &'a LoadedSystem, contest: &Contest, seats: usize) -> Result<Self> {
        let not_playable = |pointer, why| Error::field("format_not_playable", pointer, why);
        let referee = referee(&contest.system)
            .ok_or_else(|| not_playable("/system", "Only the built-in systems can be played."))?;
        let id = contest.format.as_deref().or(referee.formats().first().copied());
        let format = id.map(|id| edition.format(id).ok_or_else(|| unknown_format(id))).transpose()?;
        let tier = format.map(|format| {
            let why = "A format can be played only if it is, or extends, a built-in one.";
            edition.playable_as(format).ok_or_else(|| not_playable("/format", why))
        });
        let table = quarterdeck_games::engine::Table::new(edition, seats, tier.transpose()?);
        let terms = referee.terms(&table, &contest.options)?;
        Ok(Self { edition, referee, format, table, terms })
    }

    /// The contest, with every default filled in.
    pub fn contest(&self) -> Contest {
        Contest {
            system: self.referee.system().to_owned(),
            format: self.format.map(|format| format.id.to_string()),
            options: self.terms.options.clone(),
        }
    }

    /// The legal deck that a user plays in a seat, if that seat needs one. `pointer` is where it was named.
    pub fn deck_for_user(
        &self,
        seat: usize,
        deck: Option<Brought>,
        pointer: &str,
    ) -> Result<Option<Brought>> {
        match deck {
            Some(_) if self.format.is_none() => {
                Err(FieldError::new(pointer, "This system has no decks.").into())
            }
            _ if seat >= self.terms.decks_needed => Ok(None),
            Some(deck) => self.admit(&deck, pointer).map(|_| Some(deck)),
            None => Err(FieldError::new(pointer, "This seat needs a deck.").into()),
        }
    }

    /// As for a user, but a bot that is given no deck takes a starter deck.
    pub fn deck_for_bot(
        &self,
        connection: &mut Connection,
        seat: usize,
        deck: Option<Brought>,
        pointer: &str,
    ) -> Result<Option<Brought>> {
        if deck.is_some() || seat >= self.terms.decks_needed {
            return self.deck_for_user(seat, deck, pointer);
        }
        let filter = Filter {
            is_starter: Some(true),
            format: self.table.format.map(str::to_owned),
            ..Filter::default()
        };
        let starters = search(connection, &filter, None, MOST_STARTERS)?.into_iter().map(brought);
        let mut legal: Vec<_> = starters.filter(|starter| self.admit(starter, pointer).is_ok()).collect();
        legal.sort_by(|left, right| left.id.cmp(&right.id));
        let none =
            || FieldError::new(pointer, "No starter deck is legal in this format, so the bot needs a deck.");
        Ok(Some(legal.into_iter().cycle().nth(seat).ok_or_else(none)?))
    }

    /// Judges a deck by the contest's format, whatever its own, with the cards that its owner can see.
    fn admit(&self, deck: &Brought, pointer: &str) -> Result<LegalDeck> {
        let format = self.format.ok_or_else(|| Error::internal("a deck was seated without a format"))?;
        let judge = Judge {
            snapshot: self.edition,
            format,
            viewer: deck.owner.as_deref().into(),
            date: self.edition.date,
        };
        judge.admit(&deck.cards).map_err(|verdict| {
            let first = verdict.violations.first().map_or("", |violation| &violation.message);
            let error = Error::field(
                "deck_illegal",
                pointer,
                format!("The deck is not legal in {}. {first}", format.id),
            );
            let evidence = Evidence { verdict: Some(*verdict), ..error.evidence.clone() };
            error.with(evidence)
        })
    }

    /// Pins today's cards for these decks, in order of seat, and empties their lists.
    pub fn prepare<'d>(&self, decks: impl IntoIterator<Item = &'d mut Brought>) -> Result<Arc<dyn Prepared>> {
        let pin = |deck: &mut Brought| {
            let legal = self.admit(deck, "/seats");
            deck.cards = DeckList::default();
            legal
        };
        let decks: Vec<_> = decks.into_iter().map(pin).collect::<Result<_>>()?;
        Ok(self.referee.prepare(&self.table, &self.terms.options, &decks)?)
    }
}
