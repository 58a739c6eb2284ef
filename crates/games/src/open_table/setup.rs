//! What never changes during a game: its places and its cards.

use std::collections::BTreeMap;
use std::ops::Index;

use quarterdeck_cards::catalogue::{CardId, CounterDefinition, PileDefinition, System};
use quarterdeck_cards::deck::LegalDeck;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::viewers::Viewers;
use crate::engine::{Seat, SetupError, TableSpec};

/// The most cards that the decks at one table may hold in all.
pub(super) const MAX_CARDS: usize = 3000;
const DISCARD: &str = "discard";

/// What the creator of a table may choose.
#[derive(Debug, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    /// How many seats, counted from seat 0, bring a deck. By default, all. Give 1 for a game with one common deck.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schema(nullable = false, minimum = 1, maximum = 6)]
    pub(super) decks: Option<u8>,
}

/// The `id` of one of the view's `places`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
pub(super) struct PlaceId(pub u8);

/// An index into [`Setup::cards`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct PinnedId(pub u16);

/// An index into [`Setup::copies`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct CopyId(pub u16);

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Setup {
    /// The shared ones first, and then each seat's.
    pub(super) places: Vec<Place>,
    pub(super) seats: Vec<SeatPlaces>,
    /// In order of id.
    pub(super) cards: Vec<PinnedCard>,
    pub(super) copies: Vec<CardCopy>,
    pub(super) opening_hand: u16,
    pub(super) counters: Vec<CounterDefinition>,
    pub(super) phases: Vec<String>,
}

/// Somewhere that cards can be.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Place {
    pub(super) kind: PlaceKind,
    /// `None` for a shared one.
    pub(super) seat: Option<Seat>,
    pub(super) name: String,
    pub(super) is_face_up: bool,
    pub(super) starts_shuffled: bool,
}

/// `table` is a part of the table, where each card has a position.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum PlaceKind {
    Pile,
    Hand,
    Table,
}

/// The places that a seat uses most. Its piles may be shared ones.
#[derive(Debug, Clone, Copy, Serialize, Deserialize, ToSchema)]
pub(super) struct SeatPlaces {
    /// The pile of the system's first zone.
    pub(super) draw_pile: PlaceId,
    pub(super) discard_pile: PlaceId,
    pub(super) hand: PlaceId,
    pub(super) table: PlaceId,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct PinnedCard {
    pub(super) id: CardId,
    pub(super) name: String,
    pub(super) has_back: bool,
    /// The seats that brought it, or everyone for one of the system's tokens.
    pub(super) known_to: Viewers,
}

/// One physical card of a deck.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(super) struct CardCopy {
    pub(super) card: PinnedId,
    pub(super) owner: Seat,
    /// Where it starts.
    pub(super) pile: PlaceId,
}

impl Setup {
    pub(super) fn new(table: &TableSpec, decks: &[LegalDeck]) -> Result<Self, SetupError> {
        let entries = || {
            let by_seat = Seat::all(decks.len()).zip(decks);
            by_seat.flat_map(|(seat, deck)| deck.entries().iter().map(move |entry| (seat, entry)))
        };
        let total: usize = entries().map(|(_, entry)| entry.count as usize).sum();
        if total > MAX_CARDS {
            return Err(SetupError::seats(format!(
                "The decks at a table hold at most {MAX_CARDS} cards in all, not {total}."
            )));
        }
        let mut cards = BTreeMap::new();
        let tokens = table.pool.iter().map(|card| (card, Viewers::EVERYONE));
        for (card, viewers) in tokens.chain(entries().map(|(seat, entry)| (&entry.card, Viewers::only(seat))))
        {
            let pinned = cards.entry(&card.id).or_insert_with(|| PinnedCard {
                id: card.id.clone(),
                name: card.face.name.clone(),
                has_back: card.face.back.is_some(),
                known_to: Viewers::NOBODY,
            });
            pinned.known_to |= viewers;
        }
        let definition = &table.system.table;
        let mut setup = Self {
            places: Vec::new(),
            seats: Vec::new(),
            cards: cards.into_values().collect(),
            copies: Vec::with_capacity(total),
            opening_hand: definition.opening_hand.or(table.system.opening_hand).unwrap_or(0) as u16,
            counters: definition.counters.clone(),
            phases: definition.phases.clone(),
        };
        setup.add_places(&table.system, table.seats);
        for (owner, entry) in entries() {
            let copy = setup.find_card(&entry.card.id).map(|card| CardCopy {
                card,
                owner,
                pile: setup.pile(owner, &entry.zone),
            });
            setup.copies.extend(copy.into_iter().cycle().take(entry.count as usize));
        }
        Ok(setup)
    }

    fn add_places(&mut self, system: &System, seats: usize) {
        let defined = &system.table.piles;
        let discard = system.zones.iter().chain(defined.iter().map(|pile| &pile.name));
        let discard = discard.map(String::as_str).find(|name| name.eq_ignore_ascii_case(DISCARD));
        let discard = discard.unwrap_or(DISCARD);
        let mut names: Vec<&str> = system.zones.iter().map(String::as_str).collect();
        for name in [discard].into_iter().chain(defined.iter().map(|pile| pile.name.as_str())) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        let piles_of = |seat: Option<Seat>| {
            names.iter().enumerate().filter_map(move |(index, name)| {
                let options = defined.iter().find(|pile| pile.name == *name);
                let option = |read: fn(&PileDefinition) -> Option<bool>| options.and_then(read);
                // A zone holds cards of a secret list, so it is face down even if it is the discard pile.
                let is_plain_discard = *name == discard && system.zone(name).is_none();
                (options.is_some_and(|pile| pile.shared) == seat.is_none()).then(|| Place {
                    kind: PlaceKind::Pile,
                    seat,
                    name: (*name).to_owned(),
                    is_face_up: option(|pile| pile.face_up).unwrap_or(is_plain_discard),
                    starts_shuffled: option(|pile| pile.shuffled).unwrap_or(index == 0),
                })
            })
        };
        self.places.extend(piles_of(None));
        if !self.places.is_empty() {
            self.add_place(PlaceKind::Table, None, "table");
        }
        for seat in Seat::all(seats) {
            self.places.extend(piles_of(Some(seat)));
            let places = SeatPlaces {
                draw_pile: self.pile(seat, names[0]),
                discard_pile: self.pile(seat, discard),
                hand: self.add_place(PlaceKind::Hand, Some(seat), "hand"),
                table: self.add_place(PlaceKind::Table, Some(seat), "table"),
            };
            self.seats.push(places);
        }
    }

    fn add_place(&mut self, kind: PlaceKind, seat: Option<Seat>, name: &str) -> PlaceId {
        let is_face_up = kind == PlaceKind::Table;
        self.places.push(Place { kind, seat, name: name.to_owned(), is_face_up, starts_shuffled: false });
        PlaceId(self.places.len() as u8 - 1)
    }

    /// A seat's pile of a name, or the shared one. Every zone has one of the two.
    fn pile(&self, seat: Seat, name: &str) -> PlaceId {
        let is_it =
            |place: &Place| place.kind == PlaceKind::Pile && place.name == name && place.is_open_to(seat);
        PlaceId(self.places.iter().position(is_it).unwrap_or_default() as u8)
    }

    pub(super) fn numbered_places(&self) -> impl Iterator<Item = (PlaceId, &Place)> {
        (0..=u8::MAX).map(PlaceId).zip(&self.places)
    }

    pub(super) fn find_card(&self, id: &CardId) -> Option<PinnedId> {
        self.cards.binary_search_by(|card| card.id.cmp(id)).ok().map(|index| PinnedId(index as u16))
    }
}

impl Place {
    /// Whether a seat may handle the cards here that it does not see.
    pub(super) fn is_open_to(&self, seat: Seat) -> bool {
        self.seat.is_none_or(|owner| owner == seat)
    }

    /// Who sees every card of a pile or a hand.
    pub(super) fn viewers(&self) -> Viewers {
        match self.kind {
            _ if self.is_face_up => Viewers::EVERYONE,
            PlaceKind::Hand => Viewers::owner(self.seat),
            PlaceKind::Pile | PlaceKind::Table => Viewers::NOBODY,
        }
    }
}

impl Index<PlaceId> for Setup {
    type Output = Place;

    fn index(&self, place: PlaceId) -> &Place {
        &self.places[usize::from(place.0)]
    }
}

impl Index<PinnedId> for Setup {
    type Output = PinnedCard;

    fn index(&self, card: PinnedId) -> &PinnedCard {
        &self.cards[usize::from(card.0)]
    }
}

impl Index<CopyId> for Setup {
    type Output = CardCopy;

    fn index(&self, copy: CopyId) -> &CardCopy {
        &self.copies[usize::from(copy.0)]
    }
}

impl Index<Seat> for Setup {
    type Output = SeatPlaces;

    fn index(&self, seat: Seat) -> &SeatPlaces {
        &self.seats[seat.index()]
    }
}
