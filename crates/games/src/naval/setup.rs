//! What is fixed before the first shuffle: the options, the cards and each seat's list.

use std::collections::{BTreeMap, BTreeSet};
use std::iter::repeat_n;
use std::ops::{Index, RangeInclusive};

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::card::{CardRules, Kind, RANKS};
use super::grid::MAX_WIDTH;
use super::state::{MAX_DECK, MAX_ENVIRONMENTS};
use crate::engine::{Seat, SetupError, TableSpec};
use quarterdeck_cards::catalogue::{Card, CardId};
use quarterdeck_cards::deck::LegalDeck;

const WIDTHS: RangeInclusive<u8> = 3..=MAX_WIDTH;
const MAX_ALTERNATE_RULES: usize = 5;

/// What the creator of a naval game may choose.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Options {
    /// The number of columns.
    #[schema(minimum = 3, maximum = 9)]
    pub width: u8,
    /// Whether both seats draw from seat 0's deck. Seat 1 then brings none.
    pub shared_deck: bool,
    /// LASTING environment cards that start in play, in place of the environment deck. Not at Ensign.
    #[schema(max_items = 5)]
    pub alternate_rules: Vec<CardId>,
}

impl Default for Options {
    fn default() -> Self {
        Self { width: 5, shared_deck: false, alternate_rules: Vec::new() }
    }
}

impl Options {
    pub fn check(&self, table: &TableSpec) -> Result<(), SetupError> {
        if !WIDTHS.contains(&self.width) {
            let message = format!("The board is {} to {MAX_WIDTH} columns wide.", WIDTHS.start());
            return Err(SetupError::option("width", message));
        }
        if !self.alternate_rules.is_empty() && Tier::of(table) == Tier::Ensign {
            return Err(SetupError::option("alternate_rules", "Alternate Rules need Commander or Captain."));
        }
        if self.alternate_rules.len() > MAX_ALTERNATE_RULES {
            let message = format!("A game has at most {MAX_ALTERNATE_RULES} Alternate Rules.");
            return Err(SetupError::option("alternate_rules", message));
        }
        let is_lasting =
            |id: &CardId| table.pool.iter().any(|card| card.id == *id && card.face.flag("lasting"));
        match self.alternate_rules.iter().position(|id| !is_lasting(id)) {
            Some(index) => Err(SetupError::option(
                &format!("alternate_rules/{index}"),
                "An Alternate Rule is one of the system's own LASTING environment cards.",
            )),
            None => Ok(()),
        }
    }
}

/// The level of the rules.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Tier {
    Ensign,
    Commander,
    Captain,
}

impl Tier {
    fn of(table: &TableSpec) -> Tier {
        match table.format {
            Some("captain") => Self::Captain,
            Some("commander") => Self::Commander,
            _ => Self::Ensign,
        }
    }

    /// Whether a card of this kind can be hidden from a player at this tier.
    fn conceals(self, kind: Kind) -> bool {
        match kind {
            Kind::Deploy | Kind::Environment => self != Self::Ensign,
            _ => kind.is_drawn(),
        }
    }
}

/// A card's index among those that the game has pinned.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct CardIndex(u16);

#[derive(Debug, Clone, Serialize, Deserialize)]
struct PinnedCard {
    id: CardId,
    name: String,
    blueprint: CardRules,
}

/// What one seat brought. The support deck and the base are public.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Fleet {
    pub main: Vec<CardIndex>,
    pub environment: Vec<CardIndex>,
    /// Each craft with its number of copies.
    pub support: Vec<(CardIndex, u32)>,
    pub base: Option<CardIndex>,
}

/// The system's own cards, from which a seat guesses at what it cannot see. No list is empty, but for
/// `environments` at Ensign.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct GuessPool {
    /// All that is drawn but flagships.
    pub main: Vec<CardIndex>,
    pub flagships: Vec<CardIndex>,
    /// By rank, lowest first.
    pub fortifications: Vec<Vec<CardIndex>>,
    pub environments: Vec<CardIndex>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Setup {
    pub tier: Tier,
    pub width: u8,
    pub shared_deck: bool,
    pub alternate_rules: Vec<CardIndex>,
    pub fleets: [Fleet; 2],
    pub prior: GuessPool,
    /// In order of id.
    cards: Vec<PinnedCard>,
}

impl Setup {
    pub fn new(table: &TableSpec, options: &Options, decks: &[LegalDeck]) -> Result<Self, SetupError> {
        let tier = Tier::of(table);
        let brought = decks.iter().flat_map(LegalDeck::entries).map(|entry| &entry.card);
        let cards = table.pool.iter().chain(brought).map(|card| (&card.id, &**card));
        let cards = pin(cards.collect::<BTreeMap<_, _>>().into_values())?;
        let find = |id: &CardId| find(&cards, id);
        let blueprint = |card: CardIndex| &cards[usize::from(card.0)].blueprint;

        let mut fleets = [Fleet::default(), Fleet::default()];
        for (fleet, deck) in fleets.iter_mut().zip(decks) {
            for entry in deck.entries() {
                let Some(card) = find(&entry.card.id) else { continue };
                fleet.add(card, blueprint(card).kind, entry.count)?;
            }
        }
        if options.shared_deck {
            fleets[1] =
                Fleet { support: fleets[0].support.clone(), base: fleets[0].base, ..Fleet::default() };
        }

        let pool = table.pool.iter().filter_map(|card| find(&card.id));
        let pool: Vec<_> = pool.filter(|card| tier.conceals(blueprint(*card).kind)).collect();
        let those = |fits: &dyn Fn(&CardRules) -> bool| -> Vec<CardIndex> {
            pool.iter().copied().filter(|card| fits(blueprint(*card))).collect()
        };
        let prior = GuessPool {
            main: those(&|card| card.kind.is_drawn() && card.kind != Kind::Flagship),
            flagships: those(&|card| card.kind == Kind::Flagship),
            fortifications: RANKS
                .map(|rank| those(&|card| card.kind == Kind::Fortification && card.rank == rank))
                .collect(),
            environments: those(&|card| card.kind == Kind::Environment),
        };
        if prior.flagships.is_empty()
            || prior.fortifications.iter().any(Vec::is_empty)
            || (prior.environments.is_empty() && tier != Tier::Ensign)
        {
            return Err(SetupError::seats(
                "The system needs a flagship, an environment card and a fortification of each rank in print.",
            ));
        }

        let alternate_rules = options.alternate_rules.iter().filter_map(find).collect();
        Ok(Self {
            tier,
            width: options.width,
            shared_deck: options.shared_deck,
            alternate_rules,
            fleets,
            prior,
            cards,
        })
    }

    pub fn id(&self, card: CardIndex) -> CardId {
        self.cards[usize::from(card.0)].id.clone()
    }

    /// Whether a card is pinned depends on the secret lists, so a refusal must not reveal this.
    pub fn find(&self, id: &CardId) -> Option<CardIndex> {
        find(&self.cards, id)
    }

    pub fn name<'a>(&'a self, id: &'a CardId) -> &'a str {
        self.find(id).map_or(id.as_str(), |card| &self.cards[usize::from(card.0)].name)
    }

    pub fn deck_cards(&self, seat: Seat) -> Vec<CardId> {
        let cards: BTreeSet<_> = self.fleets[seat.index()].clone().cards_mut().map(|card| *card).collect();
        cards.into_iter().map(|card| self.id(card)).collect()
    }

    /// The blank is pinned right after its card. Hands and piles then sort and shuffle as before, so a game
    /// in which the card was never played goes exactly the same way.
    pub fn with_blanks(&self, seat: Seat, id: &CardId) -> Option<Self> {
        let card = self.find(id)?;
        let blank = CardIndex(card.0 + 1);
        let mut setup = self.clone();
        let pinned = PinnedCard { id: id.clone(), name: String::new(), blueprint: self[card].blank() };
        setup.cards.insert(blank.0.into(), pinned);
        let GuessPool { main, flagships, fortifications, environments } = &mut setup.prior;
        let lists =
            [main, flagships, environments, &mut setup.alternate_rules].into_iter().chain(fortifications);
        for index in lists.flatten().chain(setup.fleets.iter_mut().flat_map(Fleet::cards_mut)) {
            index.0 += u16::from(*index > card);
        }
        let fleet = &mut setup.fleets[seat.index()];
        fleet.support.retain(|(craft, _)| *craft != card);
        fleet.base.take_if(|base| *base == card);
        fleet.cards_mut().filter(|index| **index == card).for_each(|index| *index = blank);
        Some(setup)
    }

    /// The seat whose deck `seat` draws from.
    pub fn deck_holder(&self, seat: Seat) -> Seat {
        if self.shared_deck { Seat(0) } else { seat }
    }
}

impl Index<CardIndex> for Setup {
    type Output = CardRules;

    fn index(&self, card: CardIndex) -> &CardRules {
        &self.cards[usize::from(card.0)].blueprint
    }
}

impl Fleet {
    fn cards_mut(&mut self) -> impl Iterator<Item = &mut CardIndex> {
        let craft = self.support.iter_mut().map(|(craft, _)| craft);
        self.main.iter_mut().chain(&mut self.environment).chain(craft).chain(&mut self.base)
    }

    fn add(&mut self, card: CardIndex, kind: Kind, count: u32) -> Result<(), SetupError> {
        let (pile, room) = match kind {
            Kind::Star => return Ok(()),
            Kind::Base => {
                self.base = Some(card);
                return Ok(());
            }
            Kind::SupportCraft => {
                self.support.push((card, count));
                return Ok(());
            }
            Kind::Environment => (&mut self.environment, MAX_ENVIRONMENTS / 2),
            _ => (&mut self.main, MAX_DECK),
        };
        if count as usize > room - pile.len() {
            return Err(SetupError::seats("A deck holds more cards than any tier allows."));
        }
        pile.extend(repeat_n(card, count as usize));
        Ok(())
    }
}

fn pin<'a>(cards: impl ExactSizeIterator<Item = &'a Card>) -> Result<Vec<PinnedCard>, SetupError> {
    if cards.len() > usize::from(u16::MAX) {
        return Err(SetupError::seats(format!("A game can pin at most {} cards.", u16::MAX)));
    }
    let pin = |card: &Card| {
        Ok(PinnedCard {
            id: card.id.clone(),
            name: card.face.name.clone(),
            blueprint: CardRules::read(&card.face)?,
        })
    };
    cards.map(pin).collect()
}

fn find(cards: &[PinnedCard], id: &CardId) -> Option<CardIndex> {
    cards.binary_search_by(|card| card.id.cmp(id)).ok().map(|index| CardIndex(index as u16))
}
