//! The full state of a game, secrets included.

use std::mem;

use arrayvec::ArrayVec;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::cannon::{Cannon, Size};
use super::cards::Kind;
use super::effects::{Ability, EnemyDeck, EnemyEffect, Hindrance};
use super::options::Variant;
use super::setup::{Card, Setup};
use crate::engine::{Chance, Seat, Seats};

pub(super) const MAX_CANNON: usize = 6;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct State {
    /// Counts each seat's turn, from 1.
    pub turn: u16,
    pub active: Seat,
    pub phase: Phase,
    pub players: Vec<Player>,
    pub stacks: Vec<Stack>,
    pub player_deck: Deck,
    /// In the order of [`EnemyDeck::ALL`].
    pub enemy_decks: [Deck; 3],
    /// Sunk Hulls, and the prize crew.
    pub removed: Vec<Card>,
    pub attack: Attack,
    /// What handicaps this attack or, once it has ended, the next.
    pub hindrances: Vec<Hindrance>,
    /// The consequences still to resolve, in order.
    pub consequences: Vec<Consequence>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    #[default]
    Attack,
    /// The attack waits while `seat` decides whether to help with `card`.
    Asking {
        seat: Seat,
        card: Card,
    },
    /// The first consequence could silence either neighbour.
    Consequences,
    /// The active seat is over the hand limit.
    Discard,
    Over(Ending),
}

/// How a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Ending {
    ShipSunk,
    CannonLost,
    TurnLimit,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Player {
    /// Sorted, so that copies lie together.
    pub hand: Vec<Card>,
    /// Lightest first.
    pub cannon: ArrayVec<Cannon, MAX_CANNON>,
    /// How many of this seat's coming resupplies ignore the hand limit.
    pub unlimited_resupplies: u8,
}

impl Player {
    pub(super) fn take(&mut self, card: Card) {
        self.hand.insert(self.hand.partition_point(|held| *held < card), card);
    }

    pub(super) fn part_with(&mut self, card: Card) {
        if let Ok(place) = self.hand.binary_search(&card) {
            self.hand.remove(place);
        }
    }

    pub(super) fn distinct_cards(&self) -> impl Iterator<Item = Card> + Clone {
        self.hand.chunk_by(Card::eq).map(|copies| copies[0])
    }

    pub(super) fn mount(&mut self, cannon: Cannon) {
        self.cannon.insert(self.cannon.partition_point(|held| held.size <= cannon.size), cannon);
    }

    /// Whether a cannon of this size would replace one that is gone.
    pub(super) fn has_room_for(&self, setup: &Setup, size: Size) -> bool {
        if setup.options.has(Variant::DeckCrew) {
            return self.cannon.len() < Size::ALL.len();
        }
        self.cannon.iter().filter(|cannon| cannon.size == size).count() < setup.options.cannon_of_each_size()
    }
}

/// What has been done in the attack so far.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Attack {
    pub officer: bool,
    pub marine: bool,
    /// The one tactic of a seat without cannon.
    pub spare_tactic: bool,
    pub passed: bool,
    /// The seats that have passed a card. Revision 1 of the rules recorded only `passed`.
    #[serde(default)]
    pub passed_by: Seats,
    pub rolled: bool,
    pub declined: Seats,
    /// Cards stay on the table until the attack ends, so that none is drawn again within it.
    pub used: Vec<(Seat, Card)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Consequence {
    pub stack: u8,
    pub card: Card,
    pub deed: EnemyEffect,
}

/// Which of the enemy's vessels a stack belongs to.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Vessel {
    Ship,
    LongBoat,
    Reinforcement,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Stack {
    pub vessel: Vessel,
    /// From the bottom up.
    pub layers: Vec<Layer>,
    /// What will become of the top card when the attack ends.
    pub fate: Option<Fate>,
    /// Nothing here counterattacks this turn.
    pub silenced: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fate {
    Destroyed,
    /// Taken whole, and so without its consequences.
    Captured,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Layer {
    Up(Card),
    Down(Card),
}

impl Layer {
    pub(super) fn card(self) -> Card {
        let (Self::Up(card) | Self::Down(card)) = self;
        card
    }

    pub(super) fn seen(self) -> Option<Card> {
        matches!(self, Self::Up(_)).then(|| self.card())
    }
}

impl Stack {
    pub(super) fn new(vessel: Vessel, layers: Vec<Layer>) -> Self {
        Self { vessel, layers, fate: None, silenced: false }
    }

    /// The top card, if it is face up.
    pub(super) fn top(&self) -> Option<Card> {
        self.layers.last()?.seen()
    }

    pub(super) fn shows(&self, setup: &Setup, kind: Kind) -> bool {
        self.top().is_some_and(|card| setup[card].kind == kind)
    }

    pub(super) fn has_hull(&self, setup: &Setup) -> bool {
        self.layers.get(1).is_some_and(|layer| setup[layer.card()].kind == Kind::Hull)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Deck {
    /// The top card is last.
    pub cards: Vec<Card>,
    pub discard: Vec<Card>,
}

impl Deck {
    /// Reshuffles the discards if need be; `None` if there are none either.
    pub(super) fn draw(&mut self, chance: &mut dyn Chance) -> Option<Card> {
        if self.cards.is_empty() {
            mem::swap(&mut self.cards, &mut self.discard);
            chance.shuffle(&mut self.cards);
        }
        self.cards.pop()
    }
}

impl State {
    pub(super) fn player(&self, seat: Seat) -> &Player {
        &self.players[seat.index()]
    }

    pub(super) fn player_mut(&mut self, seat: Seat) -> &mut Player {
        &mut self.players[seat.index()]
    }

    pub(super) fn enemy_deck(&mut self, deck: EnemyDeck) -> &mut Deck {
        &mut self.enemy_decks[deck as usize]
    }

    /// Play passes clockwise, which is to the left.
    pub(super) fn left_of(&self, seat: Seat) -> Seat {
        Seat((seat.0 + 1) % self.players.len() as u8)
    }

    pub(super) fn places(&self) -> std::ops::Range<u8> {
        0..self.stacks.len() as u8
    }

    pub(super) fn stack(&self, place: u8) -> &Stack {
        &self.stacks[usize::from(place)]
    }

    pub(super) fn stack_mut(&mut self, place: u8) -> &mut Stack {
        &mut self.stacks[usize::from(place)]
    }

    /// The other stacks of the same vessel.
    pub(super) fn shipmates(&self, place: u8) -> impl Iterator<Item = u8> {
        let vessel = self.stack(place).vessel;
        self.places().filter(move |other| *other != place && self.stack(*other).vessel == vessel)
    }

    fn neighbours_showing(&self, setup: &Setup, place: u8, kind: Kind) -> impl Iterator<Item = u8> {
        self.shipmates(place).filter(move |it| it.abs_diff(place) == 1 && self.stack(*it).shows(setup, kind))
    }

    /// A gun that has been hit still guards, since all attacks land together.
    pub(super) fn is_guarded(&self, setup: &Setup, place: u8) -> bool {
        self.stack(place).top().is_some_and(|card| setup[card].abilities.contains(&Ability::Guarded {}))
            && self.neighbours_showing(setup, place, Kind::Gun).next().is_some()
    }

    /// The stacks that the first waiting consequence could silence.
    pub(super) fn silenceable(&self, setup: &Setup) -> ArrayVec<u8, 2> {
        let Some(&Consequence { stack, deed: EnemyEffect::Silence { target }, .. }) =
            self.consequences.first()
        else {
            return ArrayVec::new();
        };
        self.neighbours_showing(setup, stack, target).filter(|it| !self.stack(*it).silenced).collect()
    }

    pub(super) fn is_hindered(&self, hindrance: Hindrance) -> bool {
        self.hindrances.contains(&hindrance)
    }
}
