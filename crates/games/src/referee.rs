//! The one adapter between the typed games and a service that knows only JSON and bytes.

use std::marker::PhantomData;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use serde_json::value::{RawValue, to_raw_value};
use utoipa::ToSchema;
use utoipa::openapi::{RefOr, Schema};

use crate::bots::{self, Bot, Playout, Strategy};
use crate::engine::{
    Audience, Chance, EffectTypes, Events, Outcome, Refusal, Rulebook, Seat, SeatNames, Seats, SetupError,
    TableSpec,
};
use quarterdeck_cards::catalogue::{CardFault, CardId, Face, Playable};
use quarterdeck_cards::deck::LegalDeck;
use quarterdeck_cards::json::{self, FieldError};

/// A playable system.
///
/// ```
/// use quarterdeck_games::engine::{Seeded, TableSpec};
/// use quarterdeck_games::referee::Rejection;
/// use serde_json::{Value, json};
/// # use quarterdeck_files::bundle::Bundle;
/// # let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../seed-data/air-land-sea");
/// # let files = ["system.json", "sets.json", "sets/core.json"].map(|name| (name.to_owned(), std::fs::read(folder.join(name)).unwrap()));
/// # let snapshot = Bundle::read("air-land-sea", files)?.snapshot(quarterdeck_games::playable("air-land-sea"))?;
///
/// // `snapshot` holds the system's cards. This game has two seats, default options and no decks.
/// let referee = quarterdeck_games::referee("air-land-sea").unwrap();
/// let setup = referee.prepare(&TableSpec::new(&snapshot, 2, None), &Value::Null, &[])?;
/// let chance = &mut Seeded::new(1);
/// let state = setup.start(chance)?.state;
///
/// // A move gives a new state, and leaves the old one as it was.
/// let seat = state.to_act().first().unwrap();
/// let actions: Vec<Value> = serde_json::from_str(state.actions(seat)?.get())?;
/// let next = state.play(seat, &actions[0], chance)?;
/// assert!(!next.events.is_empty());
///
/// let refused = state.play(seat, &json!({"type": "decline"}), chance);
/// assert!(matches!(refused, Err(Rejection::Refused(refusal)) if refusal.code == "nothing_pending"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Referee: Playable {
    /// The name under which games store their rules. It never changes.
    fn engine(&self) -> &'static str;
    /// The built-in system whose cards it plays, or `open-table`.
    fn system(&self) -> &'static str;
    /// The revision of the rules, to be stored with each move.
    fn revision(&self) -> u32;
    fn seats(&self) -> RangeInclusive<usize>;
    /// Whether the seats win and lose together.
    fn is_cooperative(&self) -> bool;
    fn has_bots(&self) -> bool;
    /// Checks a table whose seats may still be empty. `null` stands for the default options.
    fn check_options(&self, table: &TableSpec, options: &Json) -> Result<CheckedOptions, SetupError>;
    /// Pins the cards of a full table. `decks` is by seat; those beyond the number needed are not used.
    fn prepare(
        &self,
        table: &TableSpec,
        options: &Json,
        decks: &[LegalDeck],
    ) -> Result<Arc<dyn GameSetup>, SetupError>;
    /// Reads what [`GameSetup::save`] wrote.
    fn load(&self, setup: &[u8]) -> Result<Arc<dyn GameSetup>, CorruptData>;
    fn schemas(&self) -> Schemas;
}

/// A game's options and pinned cards, from which any number of games can start.
pub trait GameSetup: Send + Sync {
    fn save(&self) -> Result<Vec<u8>, CorruptData>;
    fn start(self: Arc<Self>, chance: &mut dyn Chance) -> Result<Transition, CorruptData>;
    /// Reads what [`GameState::save`] wrote.
    fn resume(self: Arc<Self>, state: &[u8]) -> Result<Box<dyn GameState>, CorruptData>;
    /// A stored event as a sentence for the log.
    fn narrate(&self, event: &RawValue, names: &SeatNames) -> Result<String, CorruptData>;
    /// Plays a whole game between bots, one for each seat. The seed fixes the result.
    fn playout(&self, bots: &[Bot], seed: u64) -> Playout;
    /// The distinct cards that `seat` brought and that can make a difference to a game, in order of id.
    fn deck_cards(&self, seat: Seat) -> Vec<CardId>;
    /// The same table for playouts, with `seat`'s copies of a card replaced by cards that do nothing. `None`
    /// if the seat would have nothing to play with.
    fn with_blanks(&self, seat: Seat, card: &CardId) -> Option<Box<dyn GameSetup>>;
}

/// A game at one moment. It holds the true state, and gives out only what a seat may see.
pub trait GameState: Send + Sync {
    fn save(&self) -> Result<Vec<u8>, CorruptData>;
    fn to_act(&self) -> Seats;
    fn outcome(&self) -> Option<Outcome>;
    /// What a seat, or a spectator (`None`), sees: an object tagged with `system`.
    fn view(&self, viewer: Option<Seat>) -> Result<Box<RawValue>, CorruptData>;
    /// An array of the actions that `seat` can post as they are.
    fn actions(&self, seat: Seat) -> Result<Box<RawValue>, CorruptData>;
    /// An array of the ranges of continuous moves; `None` in a game whose moves are all listed.
    fn templates(&self, seat: Seat) -> Result<Option<Box<RawValue>>, CorruptData>;
    fn play(&self, seat: Seat, action: &Json, chance: &mut dyn Chance) -> Result<Transition, Rejection>;
    /// Whether an action that was chosen before the last `missed` moves still means what it did.
    fn is_unaffected(&self, seat: Seat, action: &Json, missed: u32) -> bool;
    /// The game after some seats have given up, if it can go on without them. It may still be over.
    fn forfeit(&self, seats: Seats) -> Result<Option<Transition>, CorruptData>;
    /// The seats that have given up a game that went on.
    fn forfeited(&self) -> Seats;
    /// The cards that a viewer brought or has been shown so far, in order of id, if the game keeps track of that.
    fn known_cards(&self, viewer: Option<Seat>) -> Option<Vec<CardId>>;
    /// What a bot does in `seat`; `None` if the seat has no choice.
    fn bot_action(&self, bot: Bot, seat: Seat, chance: &mut dyn Chance) -> Result<Option<Json>, CorruptData>;
}

/// What a checked table asks of its seats.
#[derive(Debug, Clone)]
pub struct CheckedOptions {
    /// The options, with every default filled in.
    pub options: Json,
    /// How many seats, counted from seat 0, bring a deck.
    pub decks_needed: usize,
}

/// The result of starting a game or making a move.
pub struct Transition {
    pub state: Box<dyn GameState>,
    pub events: Vec<RecordedEvent>,
    /// Seats for which a move made on the earlier view is not stale.
    pub still_choosing: Seats,
}

/// An event, with who may know of it.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct RecordedEvent {
    pub audience: Audience,
    pub event: Box<RawValue>,
}

/// Why an action was not played.
#[derive(Debug, thiserror::Error)]
pub enum Rejection {
    /// It is no action of this game. The pointer starts at the action.
    #[error(transparent)]
    Malformed(FieldError),
    #[error(transparent)]
    Refused(Refusal),
    #[error(transparent)]
    CorruptData(#[from] CorruptData),
}

/// A stored game that cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("a game's stored data is unreadable: {0}")]
pub struct CorruptData(String);

fn corrupt(cause: impl ToString) -> CorruptData {
    CorruptData(cause.to_string())
}

/// A game's types for the OpenAPI document, under the names that they have in its own module.
pub struct Schemas {
    pub options: RefOr<Schema>,
    pub view: RefOr<Schema>,
    pub action: RefOr<Schema>,
    pub event: RefOr<Schema>,
    pub template: Option<RefOr<Schema>>,
    /// The types of a card's effects, by name.
    pub effects: Vec<(String, RefOr<Schema>)>,
    /// What those refer to.
    pub components: Vec<(String, RefOr<Schema>)>,
}

pub(crate) struct Adapter<G>(PhantomData<fn() -> G>);

impl<G: Rulebook> Adapter<G> {
    pub(crate) const NEW: Self = Self(PhantomData);

    fn checked_options(table: &TableSpec, options: &Json) -> Result<G::Options, SetupError> {
        if !G::SEATS.contains(&table.seats) {
            let system = G::SYSTEM;
            let min = *G::SEATS.start();
            let max = *G::SEATS.end();
            let range = if min == max { min.to_string() } else { format!("{min} to {max}") };
            return Err(SetupError::seats(format!(
                "A game of {system} has {range} seats, not {}.",
                table.seats
            )));
        }
        let options = match options {
            Json::Null => G::Options::default(),
            given => json::from_value(given).map_err(|error| SetupError {
                pointer: format!("/options{}", error.pointer),
                message: error.message,
            })?,
        };
        G::check_options(table, &options)?;
        Ok(options)
    }
}

impl<G: Rulebook> Playable for Adapter<G> {
    fn formats(&self) -> &'static [&'static str] {
        G::FORMATS
    }

    fn card_text(&self, face: &Face) -> Result<String, CardFault> {
        G::card_text(face)
    }
}

impl<G: Strategy> Referee for Adapter<G> {
    fn engine(&self) -> &'static str {
        G::SYSTEM
    }

    fn system(&self) -> &'static str {
        G::SYSTEM
    }

    fn revision(&self) -> u32 {
        G::REVISION
    }

    fn seats(&self) -> RangeInclusive<usize> {
        G::SEATS
    }

    fn is_cooperative(&self) -> bool {
        G::COOPERATIVE
    }

    fn has_bots(&self) -> bool {
        G::HAS_BOTS
    }

    fn check_options(&self, table: &TableSpec, options: &Json) -> Result<CheckedOptions, SetupError> {
        let options = Self::checked_options(table, options)?;
        let decks_needed = G::decks_needed(table, &options);
        Ok(CheckedOptions { options: serde_json::to_value(options).unwrap_or_default(), decks_needed })
    }

    fn prepare(
        &self,
        table: &TableSpec,
        options: &Json,
        decks: &[LegalDeck],
    ) -> Result<Arc<dyn GameSetup>, SetupError> {
        let options = Self::checked_options(table, options)?;
        let needed = G::decks_needed(table, &options);
        let too_few = || SetupError::seats(format!("This game needs {needed} decks, not {}.", decks.len()));
        let setup = G::prepare(table, &options, decks.get(..needed).ok_or_else(too_few)?)?;
        Ok(Arc::new(TypedSetup::<G>(setup)))
    }

    fn load(&self, setup: &[u8]) -> Result<Arc<dyn GameSetup>, CorruptData> {
        Ok(Arc::new(TypedSetup::<G>(decode(setup)?)))
    }

    fn schemas(&self) -> Schemas {
        fn root<T: ToSchema>(components: &mut Vec<(String, RefOr<Schema>)>) -> RefOr<Schema> {
            T::schemas(components);
            T::schema()
        }
        let mut types = EffectTypes::default();
        G::effect_types(&mut types);
        let EffectTypes { roots: effects, mut components } = types;
        Schemas {
            effects,
            options: root::<G::Options>(&mut components),
            view: root::<G::View>(&mut components),
            action: root::<G::Action>(&mut components),
            event: root::<G::Event>(&mut components),
            template: G::CONTINUOUS.then(|| root::<G::Template>(&mut components)),
            components,
        }
    }
}

/// MessagePack with field names: compact, and still readable after a field is added.
pub(super) fn encode(value: &impl Serialize) -> Result<Vec<u8>, CorruptData> {
    rmp_serde::to_vec_named(value).map_err(corrupt)
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, CorruptData> {
    rmp_serde::from_slice(bytes).map_err(corrupt)
}

fn raw(value: &impl Serialize) -> Result<Box<RawValue>, CorruptData> {
    to_raw_value(value).map_err(corrupt)
}

struct TypedSetup<G: Rulebook>(G::Setup);

impl<G: Strategy> GameSetup for TypedSetup<G> {
    fn save(&self) -> Result<Vec<u8>, CorruptData> {
        encode(&self.0)
    }

    fn start(self: Arc<Self>, chance: &mut dyn Chance) -> Result<Transition, CorruptData> {
        let mut events = Events::recorded();
        let state = G::start(&self.0, chance, &mut events);
        TypedState { setup: self, state }.into_transition(events, Seats::NONE)
    }

    fn resume(self: Arc<Self>, state: &[u8]) -> Result<Box<dyn GameState>, CorruptData> {
        Ok(Box::new(TypedState { setup: self, state: decode(state)? }))
    }

    fn narrate(&self, event: &RawValue, names: &SeatNames) -> Result<String, CorruptData> {
        Ok(G::narrate(&self.0, &serde_json::from_str(event.get()).map_err(corrupt)?, names))
    }

    fn playout(&self, bots: &[Bot], seed: u64) -> Playout {
        bots::playout::<G>(&self.0, bots, seed)
    }

    fn deck_cards(&self, seat: Seat) -> Vec<CardId> {
        G::deck_cards(&self.0, seat)
    }

    fn with_blanks(&self, seat: Seat, card: &CardId) -> Option<Box<dyn GameSetup>> {
        Some(Box::new(Self(G::with_blanks(&self.0, seat, card)?)))
    }
}

struct TypedState<G: Rulebook> {
    setup: Arc<TypedSetup<G>>,
    state: G::State,
}

impl<G: Strategy> TypedState<G> {
    fn setup(&self) -> &G::Setup {
        &self.setup.0
    }

    fn into_transition(
        self,
        events: Events<G::Event>,
        still_choosing: Seats,
    ) -> Result<Transition, CorruptData> {
        let events = events
            .into_vec()
            .into_iter()
            .map(|(audience, event)| Ok(RecordedEvent { audience, event: raw(&event)? }));
        Ok(Transition { events: events.collect::<Result<_, _>>()?, state: Box::new(self), still_choosing })
    }
}

impl<G: Strategy> GameState for TypedState<G> {
    fn save(&self) -> Result<Vec<u8>, CorruptData> {
        encode(&self.state)
    }

    fn to_act(&self) -> Seats {
        G::to_act(self.setup(), &self.state)
    }

    fn outcome(&self) -> Option<Outcome> {
        G::outcome(self.setup(), &self.state)
    }

    fn view(&self, viewer: Option<Seat>) -> Result<Box<RawValue>, CorruptData> {
        #[derive(Serialize)]
        struct Tagged<V> {
            system: &'static str,
            #[serde(flatten)]
            view: V,
        }
        raw(&Tagged { system: G::SYSTEM, view: G::view(self.setup(), &self.state, viewer) })
    }

    fn actions(&self, seat: Seat) -> Result<Box<RawValue>, CorruptData> {
        let mut moves = Vec::new();
        if self.outcome().is_none() {
            G::choices(self.setup(), &self.state, seat, &mut moves);
        }
        raw(&moves
            .iter()
            .map(|chosen| G::action(self.setup(), &self.state, seat, chosen))
            .collect::<Vec<_>>())
    }

    fn templates(&self, seat: Seat) -> Result<Option<Box<RawValue>>, CorruptData> {
        G::CONTINUOUS.then(|| raw(&G::templates(self.setup(), &self.state, seat))).transpose()
    }

    fn play(&self, seat: Seat, action: &Json, chance: &mut dyn Chance) -> Result<Transition, Rejection> {
        let action = json::from_value(action).map_err(Rejection::Malformed)?;
        if self.outcome().is_some() {
            return Err(Rejection::Refused(Refusal::game_over()));
        }
        let chosen = G::check(self.setup(), &self.state, seat, &action).map_err(Rejection::Refused)?;
        let mut next = TypedState { setup: Arc::clone(&self.setup), state: self.state.clone() };
        let mut events = Events::recorded();
        G::apply(self.setup(), &mut next.state, seat, &chosen, chance, &mut events);
        let still_writing =
            |other: &Seat| G::is_simultaneous(&chosen) && *other != seat && next.to_act().contains(*other);
        let still_choosing = self.to_act().iter().filter(still_writing).collect();
        Ok(next.into_transition(events, still_choosing)?)
    }

    fn is_unaffected(&self, seat: Seat, action: &Json, missed: u32) -> bool {
        json::from_value(action)
            .is_ok_and(|action| G::is_unaffected(self.setup(), &self.state, seat, &action, missed))
    }

    fn forfeit(&self, seats: Seats) -> Result<Option<Transition>, CorruptData> {
        let mut events = Events::recorded();
        let state = G::forfeit(self.setup(), &self.state, seats, &mut events);
        let next = state.map(|state| TypedState { setup: Arc::clone(&self.setup), state });
        next.map(|next| next.into_transition(events, Seats::NONE)).transpose()
    }

    fn forfeited(&self) -> Seats {
        G::forfeited(&self.state)
    }

    fn known_cards(&self, viewer: Option<Seat>) -> Option<Vec<CardId>> {
        G::known_cards(self.setup(), &self.state, viewer)
    }

    fn bot_action(&self, bot: Bot, seat: Seat, chance: &mut dyn Chance) -> Result<Option<Json>, CorruptData> {
        let chosen = bot.choose::<G>(self.setup(), &self.state, seat, chance);
        let action = chosen.map(|chosen| G::action(self.setup(), &self.state, seat, &chosen));
        action.map(serde_json::to_value).transpose().map_err(corrupt)
    }
}
