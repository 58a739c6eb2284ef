//! What a seat or a spectator sees.

use serde::Serialize;
use utoipa::ToSchema;

use super::cannon::{Cannon, OVERRUN, TOKEN_LIMIT};
use super::cards::Section;
use super::chart::Class;
use super::effects::Hindrance;
use super::options::Variant;
use super::setup::Setup;
use super::state::{self, State, Vessel};
use super::turn::{HAND_LIMIT, TURN_LIMIT};
use crate::engine::{Seat, Seats};
use quarterdeck_cards::catalogue::CardId;

/// The table. Teammates see each other's hands; nobody sees into stacks or decks.
#[derive(Debug, Serialize, ToSchema)]
pub(super) struct View {
    ship: Class,
    /// The class that fills the after stacks of a Second or First Rate.
    second_ship: Option<Class>,
    variants: Vec<Variant>,
    /// Counts each seat's turn, from 1.
    turn: u16,
    /// The game is lost if the enemy outlasts this turn.
    turn_limit: u16,
    /// The tokens that remove a cannon.
    token_limit: u8,
    /// The Boarder tokens that stop a cannon from firing and reloading.
    boarder_limit: u8,
    phase: Phase,
    active_seat: Seat,
    /// In the `asking` phase, who has been asked to help and with which card.
    asked: Option<HeldCard>,
    /// In the `consequences` phase, the choice to be made.
    silencing: Option<Silencing>,
    /// From bow to stern, followed by those of a vessel that came later.
    stacks: Vec<Stack>,
    /// By seat.
    players: Vec<Player>,
    attack: Attack,
    /// What handicaps this attack or, once it has ended, the next.
    hindrances: Vec<Hindrance>,
    player_deck: Deck,
    ship_deck: Deck,
    crew_deck: Deck,
    boarders_deck: Deck,
    /// Cards that are out of the game: sunk Hulls and the prize crew.
    removed: Vec<CardId>,
}

/// What the game is waiting for.
#[derive(Debug, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum Phase {
    /// The active seat plans and fires. Teammates may help unasked.
    Attack,
    /// A teammate helps or declines.
    Asking,
    /// The active seat picks a card to silence.
    Consequences,
    /// The active seat discards to the hand limit.
    Discard,
    Over,
}

/// A card, and whose it is.
#[derive(Debug, Serialize, ToSchema)]
struct HeldCard {
    seat: Seat,
    card: CardId,
}

/// A destroyed card's choice of neighbours.
#[derive(Debug, Serialize, ToSchema)]
struct Silencing {
    card: CardId,
    stacks: Vec<u8>,
}

/// One section of an enemy vessel.
#[derive(Debug, Serialize, ToSchema)]
struct Stack {
    vessel: Vessel,
    section: Section,
    /// All its cards, Hull and Leak included.
    size: usize,
    /// The top card; null while that is face down, and in an emptied long boat.
    top: Option<CardId>,
    /// The cards under the top one, downwards; null for each that is face down.
    beneath: Vec<Option<CardId>>,
    /// Whether it still has a Hull. The game is won when no stack has.
    hull: bool,
    /// The top card will be destroyed or captured when the attack ends.
    hit: bool,
    /// The top card does not counterattack this turn.
    silenced: bool,
    /// A gun beside the top card keeps it from being attacked.
    guarded: bool,
}

/// One seat's command.
#[derive(Debug, Serialize, ToSchema)]
struct Player {
    /// Lightest first. Actions name a cannon by its place here.
    cannon: Vec<Cannon>,
    hand_size: usize,
    /// Left out for spectators.
    #[serde(skip_serializing_if = "Option::is_none")]
    hand: Option<Vec<CardId>>,
    /// The limit at this seat's next resupply; null while it is lifted.
    hand_limit: Option<usize>,
}

/// What has been used up in this attack.
#[derive(Debug, Serialize, ToSchema)]
struct Attack {
    officer_used: bool,
    marine_used: bool,
    /// The one tactic of a seat without cannon.
    spare_tactic_used: bool,
    card_passed: bool,
    /// The seats that have passed their one card.
    passed_by: Seats,
    cannon_rolled: bool,
    /// The seats that cannot be asked again.
    declined: Seats,
    /// The cards to be discarded when the attack ends.
    used: Vec<HeldCard>,
}

/// A draw pile and its discards.
#[derive(Debug, Serialize, ToSchema)]
struct Deck {
    size: usize,
    /// Oldest first.
    discard: Vec<CardId>,
}

impl View {
    pub(super) fn new(setup: &Setup, state: &State, viewer: Option<Seat>) -> Self {
        let deck = |deck: &state::Deck| Deck { size: deck.cards.len(), discard: setup.ids(&deck.discard) };
        let held = |seat, card| HeldCard { seat, card: setup.id(card) };
        let player = |player: &state::Player| Player {
            cannon: player.cannon.to_vec(),
            hand_size: player.hand.len(),
            hand: viewer.map(|_| setup.ids(&player.hand)),
            hand_limit: (player.unlimited_resupplies == 0).then_some(HAND_LIMIT),
        };
        let (phase, asked) = match state.phase {
            state::Phase::Attack => (Phase::Attack, None),
            state::Phase::Asking { seat, card } => (Phase::Asking, Some(held(seat, card))),
            state::Phase::Consequences => (Phase::Consequences, None),
            state::Phase::Discard => (Phase::Discard, None),
            state::Phase::Over(_) => (Phase::Over, None),
        };
        let [ship_deck, crew_deck, boarders_deck] = state.enemy_decks.each_ref().map(deck);
        Self {
            ship: setup.options.ship,
            second_ship: setup.options.joined_class(),
            variants: setup.options.variants.clone(),
            turn: state.turn,
            turn_limit: TURN_LIMIT,
            token_limit: TOKEN_LIMIT,
            boarder_limit: OVERRUN,
            phase,
            active_seat: state.active,
            asked,
            silencing: state.consequences.first().map(|consequence| Silencing {
                card: setup.id(consequence.card),
                stacks: state.silenceable(setup).to_vec(),
            }),
            stacks: state.places().map(|place| Stack::new(setup, state, place)).collect(),
            players: state.players.iter().map(player).collect(),
            attack: Attack {
                officer_used: state.attack.officer,
                marine_used: state.attack.marine,
                spare_tactic_used: state.attack.spare_tactic,
                card_passed: state.attack.passed,
                passed_by: state.attack.passed_by,
                cannon_rolled: state.attack.rolled,
                declined: state.attack.declined,
                used: state.attack.used.iter().map(|&(seat, card)| held(seat, card)).collect(),
            },
            hindrances: state.hindrances.clone(),
            player_deck: deck(&state.player_deck),
            ship_deck,
            crew_deck,
            boarders_deck,
            removed: setup.ids(&state.removed),
        }
    }
}

impl Stack {
    fn new(setup: &Setup, state: &State, place: u8) -> Self {
        let stack = state.stack(place);
        let mut downwards = stack.layers.iter().rev().map(|layer| layer.seen().map(|card| setup.id(card)));
        let forward = state.shipmates(place).filter(|other| *other < place).count();
        Self {
            vessel: stack.vessel,
            section: Section::at(forward, state.shipmates(place).count() + 1),
            size: stack.layers.len(),
            top: downwards.next().flatten(),
            beneath: downwards.collect(),
            hull: stack.has_hull(setup),
            hit: stack.fate.is_some(),
            silenced: stack.silenced,
            guarded: state.is_guarded(setup, place),
        }
    }
}
