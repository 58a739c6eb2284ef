//! Checks what is to be played and with which decks, for a table or a simulation alike.

use std::sync::Arc;

use quarterdeck_cards::catalogue::{Viewer, Visibility};
use quarterdeck_cards::deck::{DeckList, Judge, LegalDeck, Verdict};
use quarterdeck_cards::json::FieldError;
use quarterdeck_games::engine::TableSpec;
use quarterdeck_games::referee::{GameSetup, Referee};
use quarterdeck_games::tuner::{Settings, Tuner};

use super::pinned_cards::{Pin, pins};
use super::spectators;
use super::table::{GameConfig, Occupant, SeatedDeck, Table};
use crate::auth::{Caller, Scope};
use crate::error::{Error, Evidence, Result};
use crate::ids::{DeckId, Username};
use crate::service::catalogue::{LoadedSystem, unknown_format};
use crate::service::{AppState, decks};
use crate::store;
use crate::store::decks::Filter;

const MAX_STARTERS: usize = 50;

/// The newest revision of a deck that the caller may see.
pub async fn open_deck(app: &AppState, caller: &Caller, deck: Option<DeckId>) -> Result<Option<SeatedDeck>> {
    let Some(id) = deck else { return Ok(None) };
    Ok(Some(decks::open(app, &caller.clone().into(), id, Scope::GamesPlay).await?.deck.into()))
}

/// A configuration that its referee has accepted, with the cards as they are now.
///
/// Judging a deck can take long, so the methods that do it belong on a worker pool.
pub struct TableRules {
    /// With every default filled in.
    pub config: GameConfig,
    system: Arc<LoadedSystem>,
    referee: &'static dyn Referee,
    spec: TableSpec,
    decks_needed: usize,
    /// A verdict quotes the format's rules, so it is only for a caller who can see them.
    shows_verdicts: bool,
    /// Empty until [`Self::load_starters`].
    starters: Vec<SeatedDeck>,
}

impl TableRules {
    /// For a configuration that the caller proposes, and so has to be able to see.
    pub async fn proposed(
        app: &AppState,
        caller: &Caller,
        config: &GameConfig,
        seats: usize,
    ) -> Result<Self> {
        Self::visible_to(app, caller.catalogue_viewer(), config, seats).await
    }

    pub async fn visible_to(
        app: &AppState,
        viewer: Viewer<'_>,
        config: &GameConfig,
        seats: usize,
    ) -> Result<Self> {
        let system = newest_system(app, config).await?.filter(|system| system.is_visible_to(viewer));
        let system =
            system.ok_or_else(|| Error::field("unknown_system", "/system", "There is no such system."))?;
        if let Some(format) = &config.format {
            system.judge(format, viewer)?;
        }
        Self::new(system, config, seats, viewer)
    }

    /// For the configuration of an existing table, whose format the caller need not be able to see.
    pub async fn existing(
        app: &AppState,
        caller: &Caller,
        config: &GameConfig,
        seats: usize,
    ) -> Result<Self> {
        let system = newest_system(app, config).await?.ok_or_else(|| Error::not_found("system"))?;
        spectators::check_sees_system(&system, Viewer::User(&caller.user))?;
        Self::new(system, config, seats, caller.catalogue_viewer())
    }

    /// Without a format, a system that has decks is played in its first, which for a built-in one is its simplest.
    fn new(system: Arc<LoadedSystem>, config: &GameConfig, seats: usize, viewer: Viewer) -> Result<Self> {
        let named = config.format.as_ref().map(|id| system.format(id).ok_or_else(|| unknown_format(id)));
        let format = named.transpose()?.or_else(|| system.official_formats(viewer).next());
        let not_playable = |why| Error::field("format_not_playable", "/format", why);
        let (referee, spec) = match quarterdeck_games::referee(&config.system) {
            Some(referee) => {
                let why = "A format can be played only if it is, or extends, a built-in one.";
                let tier = format.map(|format| system.playable_as(format).ok_or_else(|| not_playable(why)));
                (referee, TableSpec::new(&system, seats, tier.transpose()?))
            }
            None if format.is_none() => {
                return Err(not_playable("A game needs a format to judge its decks."));
            }
            None => (quarterdeck_games::OPEN_TABLE, TableSpec::open(&system, seats)),
        };
        let checked = referee.check_options(&spec, &config.options)?;
        Ok(Self {
            config: GameConfig {
                system: config.system.clone(),
                engine: Some(referee.engine().to_owned()),
                format: format.map(|format| format.id.to_string()),
                options: checked.options,
            },
            shows_verdicts: format.is_none_or(|format| system.can_see(format, viewer)),
            decks_needed: checked.decks_needed,
            starters: Vec::new(),
            system,
            referee,
            spec,
        })
    }

    /// `pointer` is where the request asked for a bot.
    pub fn require_bots(&self, pointer: &str) -> Result<()> {
        let why = "This game is played at an open table, where the players apply its rules themselves. \
                   Bots do not know those rules, so they cannot play, simulate or tune it.";
        self.referee.has_bots().then_some(()).ok_or_else(|| Error::field("format_not_playable", pointer, why))
    }

    /// A table's id and players are listed for all if it is public, and its guests are told what is played.
    pub fn check_audience(&self, table: &Table) -> Result<()> {
        if table.visibility == Visibility::Public && !self.system.is_visible_to(Viewer::Stranger) {
            let why = "A game in a private system cannot be listed. Its members can watch an `unlisted` one.";
            return Err(FieldError::new("/visibility", why).into());
        }
        for (number, seat) in table.numbered_seats() {
            if let Occupant::Invited(user) = &seat.occupant
                && !self.system.is_visible_to(Viewer::User(user))
            {
                let why = format!("This game is private. Its owner has to add {user} as a reader first.");
                return Err(Error::field("not_a_member", format!("/seats/{number}/invite"), why));
            }
        }
        Ok(())
    }

    /// Reads the starter decks of the built-in format that this one is or extends.
    pub async fn load_starters(&mut self, app: &AppState) -> Result<()> {
        let Some(format) = self.spec.format else { return Ok(()) };
        let filter = Filter { is_starter: Some(true), format: Some(format.to_owned()), ..Filter::default() };
        let found = app
            .database
            .read(move |connection| store::decks::search(connection, &filter, None, MAX_STARTERS));
        self.starters = found.await?.into_iter().map(SeatedDeck::from).collect();
        self.starters.sort_by(|left, right| left.id.cmp(&right.id));
        Ok(())
    }

    /// The legal deck that a seat plays, if it needs one. `pointer` is where the request named it.
    pub fn check_deck(
        &self,
        seat: usize,
        deck: Option<SeatedDeck>,
        pointer: &str,
    ) -> Result<Option<SeatedDeck>> {
        match deck {
            Some(_) if self.config.format.is_none() => {
                Err(FieldError::new(pointer, "This system has no decks.").into())
            }
            _ if seat >= self.decks_needed => Ok(None),
            Some(deck) => self.admit(&deck, pointer).map(|_| Some(deck)),
            None => Err(FieldError::new(pointer, "This seat needs a deck.").into()),
        }
    }

    /// As [`Self::check_deck`], but a seat that is given no deck takes a starter deck.
    pub fn deck_or_starter(
        &self,
        seat: usize,
        deck: Option<SeatedDeck>,
        pointer: &str,
    ) -> Result<Option<SeatedDeck>> {
        if deck.is_some() || seat >= self.decks_needed {
            return self.check_deck(seat, deck, pointer);
        }
        // Seats take different starter decks for as long as there are enough.
        let starter = self.legal_starters().cycle().nth(seat);
        let none = || {
            FieldError::new(
                pointer,
                "This seat needs a legal deck, and no starter deck is legal in this format.",
            )
        };
        Ok(Some(starter.ok_or_else(none)?.clone()))
    }

    pub fn legal_starters(&self) -> impl Iterator<Item = &SeatedDeck> + Clone {
        self.starters.iter().filter(|starter| self.is_legal(starter))
    }

    pub fn is_legal(&self, deck: &SeatedDeck) -> bool {
        self.admit(deck, "").is_ok()
    }

    /// Judges a deck by the table's format, whatever its own, with the cards that its owner can see.
    fn admit(&self, deck: &SeatedDeck, pointer: &str) -> Result<LegalDeck> {
        let judge = self.judge(deck.owner.as_deref().into())?;
        judge.admit(&deck.cards).map_err(|verdict| self.deck_illegal(*verdict, pointer))
    }

    fn judge<'a>(&'a self, viewer: Viewer<'a>) -> Result<Judge<'a>> {
        let format = self.config.format.as_ref().and_then(|format| self.system.format(format));
        let format = format.ok_or_else(|| Error::internal("a deck was seated without a format"))?;
        Ok(Judge { snapshot: &self.system, format, viewer, date: self.system.date })
    }

    /// Judges the decks, and lends a tuner that works with the cards that `user` can see.
    pub fn with_tuner<T>(
        &self,
        user: &Username,
        deck: &SeatedDeck,
        against: &[SeatedDeck],
        settings: &Settings,
        use_tuner: impl FnOnce(&Tuner) -> Result<T>,
    ) -> Result<T> {
        self.admit(deck, "/deck")?;
        let admit = |(index, deck)| self.admit(deck, &format!("/against/{index}"));
        use_tuner(&Tuner {
            judge: self.judge(Some(&**user).into())?,
            referee: self.referee,
            table: &self.spec,
            options: &self.config.options,
            deck: &deck.cards,
            opponents: &against.iter().enumerate().map(admit).collect::<Result<Vec<_>>>()?,
            settings,
        })
    }

    fn deck_illegal(&self, verdict: Verdict, pointer: &str) -> Error {
        if !self.shows_verdicts {
            let message = "The deck is not legal in this table's format, which is private. Ask its host why.";
            return Error::field("deck_illegal", pointer, message);
        }
        let first = verdict.violations.first().map_or("", |violation| &violation.message);
        let message = format!("The deck is not legal in {}. {first}", verdict.format);
        let error = Error::field("deck_illegal", pointer, message);
        let evidence = Evidence { verdict: Some(verdict), ..error.evidence.clone() };
        error.with(evidence)
    }

    /// Pins today's cards for these decks, which are in order of seat, and empties their lists.
    pub fn pin<'d>(
        &self,
        decks: impl IntoIterator<Item = &'d mut SeatedDeck>,
    ) -> Result<(Arc<dyn GameSetup>, Vec<Pin>)> {
        let mut legal = Vec::new();
        for deck in decks {
            legal.push(self.admit(deck, "/seats")?);
            deck.cards = DeckList::default();
        }
        Ok((self.referee.prepare(&self.spec, &self.config.options, &legal)?, pins(&self.spec, &legal)))
    }
}

/// The database is asked, since another node may have published an erratum or the format a moment ago.
async fn newest_system(app: &AppState, config: &GameConfig) -> Result<Option<Arc<LoadedSystem>>> {
    match &config.format {
        Some(format) => app.catalogues.refresh_for_format(&config.system, format).await,
        None => app.catalogues.refresh(&config.system).await,
    }
}
