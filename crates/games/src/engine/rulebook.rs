//! The trait that each game implements.

use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::sync::Arc;

use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::ToSchema;
use utoipa::openapi::{RefOr, Schema};

use super::{Chance, Events, Seat, SeatNames, Seats};
use quarterdeck_cards::catalogue::{Card, CardFault, CardId, CardIndex, Face, System};
use quarterdeck_cards::deck::LegalDeck;
use quarterdeck_cards::snapshot::Snapshot;

/// The rules of one game.
///
/// Rules use no floats, no hash order and no chance but the one passed in. `Setup`, `State` and `Event`
/// are stored, so a field added to them needs a default. Actions and events are enums tagged by `type`.
pub(crate) trait Rulebook: Sized + 'static {
    /// The id of the system that holds the game's cards, which tags its views. The open table has a name
    /// here, since it plays any system's.
    const SYSTEM: &'static str;
    /// Raised by each rules fix, and stored with every move.
    const REVISION: u32 = 1;
    const SEATS: RangeInclusive<usize>;
    /// The built-in formats, simplest first. A game without decks has none.
    const FORMATS: &'static [&'static str] = &[];
    /// Whether the seats win and lose together, so that a forfeit leaves no winner.
    const COOPERATIVE: bool = false;
    /// Whether `choices` is only a sample, with the ranges in `templates`.
    const CONTINUOUS: bool = false;

    /// What the creator of a game may choose. Every field has a default.
    type Options: Default + Serialize + DeserializeOwned + ToSchema;
    /// What never changes during a game: its options and the cards it has pinned.
    type Setup: Serialize + DeserializeOwned + Send + Sync;
    /// The full state, secrets included. Bots copy it often.
    type State: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + Sync;
    /// A move as clients write it, unchecked.
    type Action: Serialize + DeserializeOwned + ToSchema;
    /// A move that passed `check`, in a cheap form that means the same in every redealt world.
    type Move: Clone + Debug + PartialEq;
    /// The ranges of a continuous move; `()` where every move is listed.
    type Template: Serialize + ToSchema;
    /// What one seat or a spectator sees, built by listing what is visible.
    type View: Serialize + ToSchema;
    type Event: Serialize + DeserializeOwned + ToSchema;

    /// Lists the types that the items of a card's `effects` have, for the OpenAPI document.
    fn effect_types(_: &mut EffectTypes) {}

    /// Checks a card against the game's vocabulary, and derives its text from its effects.
    fn card_text(face: &Face) -> Result<String, CardFault>;

    /// Checks the options while seats may still be empty.
    fn check_options(_table: &TableSpec, _options: &Self::Options) -> Result<(), SetupError> {
        Ok(())
    }

    /// How many seats, counted from seat 0, bring a deck.
    fn decks_needed(table: &TableSpec, _options: &Self::Options) -> usize {
        if Self::FORMATS.is_empty() { 0 } else { table.seats }
    }

    /// Pins the cards. The options have passed `check_options`, and `decks` holds `decks_needed` decks.
    fn prepare(
        table: &TableSpec,
        options: &Self::Options,
        decks: &[LegalDeck],
    ) -> Result<Self::Setup, SetupError>;

    /// Shuffles, deals and runs up to the first decision.
    fn start(setup: &Self::Setup, chance: &mut dyn Chance, events: &mut Events<Self::Event>) -> Self::State;

    /// The seats that the game waits for; none once it is over.
    fn to_act(setup: &Self::Setup, state: &Self::State) -> Seats;

    fn outcome(setup: &Self::Setup, state: &Self::State) -> Option<Outcome>;

    /// Appends what `seat` may do, each move once. A seat that is waited for always has a choice;
    /// another may have out-of-turn ones.
    fn choices(setup: &Self::Setup, state: &Self::State, seat: Seat, moves: &mut Vec<Self::Move>);

    fn templates(_setup: &Self::Setup, _state: &Self::State, _seat: Seat) -> Vec<Self::Template> {
        Vec::new()
    }

    /// The action that `check` turns back into `chosen`.
    fn action(setup: &Self::Setup, state: &Self::State, seat: Seat, chosen: &Self::Move) -> Self::Action;

    /// The authority on what is legal, for any action by any seat at the table, in or out of turn.
    /// A refusal depends only on what `seat` can see.
    fn check(
        setup: &Self::Setup,
        state: &Self::State,
        seat: Seat,
        action: &Self::Action,
    ) -> Result<Self::Move, Refusal>;

    /// Makes a move from `choices` or `check`, and runs on to the next decision.
    fn apply(
        setup: &Self::Setup,
        state: &mut Self::State,
        seat: Seat,
        chosen: &Self::Move,
        chance: &mut dyn Chance,
        events: &mut Events<Self::Event>,
    );

    /// Whether the move is written in secret while others write theirs, and so makes none of them stale.
    fn is_simultaneous(_chosen: &Self::Move) -> bool {
        false
    }

    /// Whether an action that was chosen before the last `missed` moves still means what it did.
    fn is_unaffected(
        _setup: &Self::Setup,
        _state: &Self::State,
        _seat: Seat,
        _action: &Self::Action,
        _missed: u32,
    ) -> bool {
        false
    }

    /// The state after some seats have given up, in a game that can go on without them. With `None` it ends.
    fn forfeit(
        _setup: &Self::Setup,
        _state: &Self::State,
        _seats: Seats,
        _events: &mut Events<Self::Event>,
    ) -> Option<Self::State> {
        None
    }

    /// The seats that [`Self::forfeit`] has taken out of the game.
    fn forfeited(_state: &Self::State) -> Seats {
        Seats::NONE
    }

    /// The cards that a viewer brought or has been shown so far, if the game keeps track of that.
    fn known_cards(_setup: &Self::Setup, _state: &Self::State, _viewer: Option<Seat>) -> Option<Vec<CardId>> {
        None
    }

    /// What a seat, or a spectator (`None`), sees.
    fn view(setup: &Self::Setup, state: &Self::State, viewer: Option<Seat>) -> Self::View;

    /// A random state that `seat` cannot tell from `state`, and that does not depend on what `seat` cannot see.
    fn redeal(setup: &Self::Setup, state: &Self::State, seat: Seat, chance: &mut dyn Chance) -> Self::State;

    /// One sentence for the log, which says no more than the event does.
    fn narrate(setup: &Self::Setup, event: &Self::Event, names: &SeatNames) -> String;
}

/// What is known of a game before its seats fill.
#[derive(Debug, Clone)]
pub struct TableSpec {
    pub seats: usize,
    /// The built-in format that the game's format is or extends.
    pub format: Option<&'static str>,
    /// The system's own cards that the game may use, in order of id. Others arrive only in decks.
    pub pool: Vec<Arc<Card>>,
    pub system: System,
}

impl TableSpec {
    /// `format` is from [`Snapshot::playable_as`].
    pub fn new(snapshot: &Snapshot, seats: usize, format: Option<&'static str>) -> Self {
        Self::with_pool(snapshot, seats, format, snapshot.catalogue().official().iter())
    }

    /// An open table's pool is only the system's tokens, so that it costs the same however many cards there are.
    pub fn open(snapshot: &Snapshot, seats: usize) -> Self {
        const MAX_TOKENS: usize = 500;
        let catalogue = snapshot.catalogue();
        let kind = catalogue.system().types.keys().find(|kind| kind.eq_ignore_ascii_case("token"));
        let tokens = kind.map(|kind| catalogue.of_type_among(kind, catalogue.official())).unwrap_or_default();
        Self::with_pool(snapshot, seats, None, tokens.iter().take(MAX_TOKENS))
    }

    fn with_pool(
        snapshot: &Snapshot,
        seats: usize,
        format: Option<&'static str>,
        cards: impl Iterator<Item = CardIndex>,
    ) -> Self {
        let catalogue = snapshot.catalogue();
        let mut pool: Vec<_> = cards.map(|card| Arc::clone(catalogue.card(card))).collect();
        pool.sort_by(|left, right| left.id.cmp(&right.id));
        Self { seats, format, pool, system: catalogue.system().clone() }
    }
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Outcome {
    /// Empty for a draw, or for a cooperative game that was lost.
    pub winners: Seats,
    /// A stable `snake_case` code.
    pub reason: &'static str,
}

/// Why a move breaks the rules.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    /// A stable `snake_case` code.
    pub code: &'static str,
    /// The rule, in a sentence for the player.
    pub message: String,
}

impl Refusal {
    pub(crate) fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub(crate) fn not_your_turn() -> Self {
        Self::new("not_your_turn", "The game is waiting for another seat.")
    }

    pub fn game_over() -> Self {
        Self::new("game_over", "The game is over.")
    }
}

/// Why a game cannot start.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct SetupError {
    /// A JSON pointer into the request that creates a game, such as `/options/width`.
    pub pointer: String,
    pub message: String,
}

impl SetupError {
    pub(crate) fn option(name: &str, message: impl Into<String>) -> Self {
        Self { pointer: format!("/options/{name}"), message: message.into() }
    }

    pub(crate) fn seats(message: impl Into<String>) -> Self {
        Self { pointer: "/seats".to_owned(), message: message.into() }
    }
}

impl From<CardFault> for SetupError {
    fn from(fault: CardFault) -> Self {
        Self::seats(format!("A card cannot be played: {fault}"))
    }
}

/// The schemas of a game's effects, each with its name.
#[derive(Default)]
pub struct EffectTypes {
    pub(crate) roots: Vec<(String, RefOr<Schema>)>,
    /// What those refer to.
    pub(crate) components: Vec<(String, RefOr<Schema>)>,
}

impl EffectTypes {
    pub(crate) fn add<T: ToSchema>(&mut self) {
        self.roots.push((T::name().into(), T::schema()));
        T::schemas(&mut self.components);
    }
}
