//! What never changes in a game: its options and its cards.

use std::iter::repeat_n;
use std::ops::Index;

use serde::{Deserialize, Serialize};

use super::cards::{Kind, Rules, Section, Weight};
use super::chart::Class;
use super::deal::{OPENING_HAND, PRIZE_CREW};
use super::options::{Options, Variant};
use crate::engine::{SetupError, TableSpec};
use quarterdeck_cards::catalogue::CardId;

/// A card, by its index among those that the game has pinned. Copies are not told apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Card(u8);

#[derive(Debug, Serialize, Deserialize)]
struct PinnedCard {
    id: CardId,
    name: String,
    rules: Rules,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    pub seats: usize,
    pub options: Options,
    cards: Vec<PinnedCard>,
}

impl Index<Card> for Setup {
    type Output = Rules;

    fn index(&self, card: Card) -> &Rules {
        &self.cards[usize::from(card.0)].rules
    }
}

impl Setup {
    pub(super) fn new(table: &TableSpec, options: &Options) -> Result<Self, SetupError> {
        if table.pool.len() > usize::from(u8::MAX) {
            return Err(SetupError::seats(format!("A game takes at most {} different cards.", u8::MAX)));
        }
        let cards = table.pool.iter().map(|card| {
            Ok(PinnedCard {
                id: card.id.clone(),
                name: card.face.name.clone(),
                rules: Rules::read(&card.face)?,
            })
        });
        let cards = cards.collect::<Result<_, SetupError>>()?;
        let setup = Self { seats: table.seats, options: options.clone(), cards };
        match setup.shortage() {
            Some(what) => Err(SetupError::seats(format!("The catalogue has too few {what} for this game."))),
            None => Ok(setup),
        }
    }

    fn shortage(&self) -> Option<&'static str> {
        let count = |kind| self.of_kind(kind).len();
        let late = self.options.has(Variant::Reinforcements).then_some(Class::Cutter);
        for class in [Some(self.options.ship), self.options.joined_class(), late].into_iter().flatten() {
            let [_, crew, events, structures] = class.line().assembly(self.seats);
            let needs = [
                ("guns", self.gun_deck(class).len(), class.line().gun_deck.iter().sum()),
                ("crew", count(Kind::Crew), crew),
                ("events", count(Kind::Event), events),
                ("structures", count(Kind::Structure), structures),
            ];
            if let Some((what, ..)) = needs.into_iter().find(|(_, held, needed)| held < needed) {
                return Some(what);
            }
        }
        let sections = [Section::Bow, Section::Waist, Section::Stern];
        // The last seat has to find ammunition, and a fresh hand, whatever the others were dealt.
        let dealt = OPENING_HAND * (self.seats - 1);
        let shortages = [
            ("hulls and leaks", sections.into_iter().any(|section| self.footing(section).count() < 2)),
            ("ammunition cards", count(Kind::Ammunition) <= dealt),
            ("player cards", self.player_cards().len() < dealt + 2 * OPENING_HAND + PRIZE_CREW),
        ];
        shortages.into_iter().find_map(|(what, short)| short.then_some(what))
    }

    fn distinct(&self) -> impl Iterator<Item = Card> {
        (0..self.cards.len() as u8).map(Card)
    }

    /// Every copy, in one box of the game, of the cards that match.
    fn copies(&self, matches: impl Fn(&Rules) -> bool) -> impl Iterator<Item = Card> {
        let cards = self.distinct().filter(move |card| matches(&self[*card]));
        cards.flat_map(|card| repeat_n(card, self[card].copies.into()))
    }

    pub(super) fn of_kind(&self, kind: Kind) -> Vec<Card> {
        self.copies(|rules| rules.kind == kind).collect()
    }

    pub(super) fn player_cards(&self) -> Vec<Card> {
        self.copies(|rules| rules.kind.is_players()).collect()
    }

    pub(super) fn gun_deck(&self, class: Class) -> Vec<Card> {
        let weights = [Weight::Light, Weight::Medium, Weight::Heavy].into_iter().zip(class.line().gun_deck);
        weights
            .flat_map(|(weight, count)| self.copies(move |it| it.weight == Some(weight)).take(count))
            .collect()
    }

    /// The Leak and the Hull at the foot of a stack, in that order.
    pub(super) fn footing(&self, section: Section) -> impl Iterator<Item = Card> {
        let leak = self.copies(|rules| rules.kind == Kind::Leak).take(1);
        leak.chain(self.copies(move |rules| rules.section == Some(section)).take(1))
    }

    pub(super) fn find(&self, id: &CardId) -> Option<Card> {
        self.distinct().zip(&self.cards).find_map(|(card, pinned)| (pinned.id == *id).then_some(card))
    }

    pub(super) fn id(&self, card: Card) -> CardId {
        self.cards[usize::from(card.0)].id.clone()
    }

    pub(super) fn ids(&self, cards: &[Card]) -> Vec<CardId> {
        cards.iter().map(|card| self.id(*card)).collect()
    }

    pub(super) fn name<'a>(&'a self, id: &'a CardId) -> &'a str {
        self.cards.iter().find(|pinned| pinned.id == *id).map_or(id.as_str(), |pinned| &pinned.name)
    }
}
