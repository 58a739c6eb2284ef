//! Tests, and the staged battles that they play.

mod bots;
mod cards;
mod conformance;
mod instants;
mod interactions;
mod ongoing;
mod recount;
mod scoring;
mod secrets;
mod turns;

use serde_json::{Value as Json, json};

use super::board::{Placed, Spot};
use super::cards::Theater::{self, Air, Land, Sea};
use super::cards::{Card, Cards};
use super::state::InDeck;
use super::war::{BattleResult, Scoring};
use super::*;
use crate::engine::{Audience, Scripted};
use crate::testing;
use quarterdeck_cards::catalogue::CardId;

const FIRST: Seat = Seat(0);
const SECOND: Seat = Seat(1);

fn setup(scoring: Scoring) -> Setup {
    Setup::new(&testing::table(AirLandSea::SYSTEM, None, 2).pool, scoring).unwrap()
}

fn id(slug: &str) -> CardId {
    CardId::new(AirLandSea::SYSTEM, slug)
}

fn spot(seat: Seat, theater: Theater, index: u8) -> Spot {
    Spot { seat, theater, index }
}

fn deploy(slug: &str, theater: Theater) -> Action {
    Action::Deploy { card: id(slug), theater }
}

fn improvise(slug: &str, theater: Theater) -> Action {
    Action::Improvise { card: id(slug), theater }
}

fn flip(seat: Seat, theater: Theater, index: u8) -> Action {
    Action::Flip { at: spot(seat, theater, index) }
}

/// A battle over Air, Land and Sea, in that order, with [`FIRST`] the first player and to move. Cards are
/// written as slugs with spaces between, and a face-down one as `~slug`. Those not named are in the deck.
struct Battle {
    setup: Setup,
    state: State,
    log: Vec<(Audience, Event)>,
}

impl Battle {
    fn new(first_hand: &str, second_hand: &str) -> Self {
        let setup = setup(Scoring::Standard);
        let mut state = AirLandSea::start(&setup, &mut Scripted::default(), &mut Events::ignored());
        state.deck = Card::all().map(|card| InDeck { card, lost_by: None }).into();
        let mut battle = Self { setup, state, log: Vec::new() };
        battle.state.hands = [first_hand, second_hand]
            .map(|hand| hand.split_whitespace().map(|slug| battle.take(slug)).collect());
        battle
    }

    fn card(&self, slug: &str) -> Card {
        self.setup.find(&id(slug)).unwrap_or_else(|| panic!("there is no card {slug}"))
    }

    fn take(&mut self, slug: &str) -> Card {
        let card = self.card(slug);
        let place = self.state.deck.iter().position(|lying| lying.card == card);
        self.state.deck.remove(place.unwrap_or_else(|| panic!("{slug} is used twice"))).card
    }

    /// Lays cards on a pile, from the bottom up, without setting anything off.
    fn with(mut self, seat: Seat, theater: Theater, pile: &str) -> Self {
        for slug in pile.split_whitespace() {
            let card = self.take(slug.trim_start_matches('~'));
            self.state.board.cards.push(Placed { card, seat, theater, face_down: slug.starts_with('~') });
        }
        self
    }

    fn with_top_of_deck(mut self, slug: &str) -> Self {
        let card = self.take(slug);
        self.state.deck.push(InDeck { card, lost_by: None });
        self
    }

    fn with_row(mut self, row: [Theater; 3]) -> Self {
        self.state.board.row = row;
        self
    }

    #[track_caller]
    fn act(&mut self, seat: Seat, action: Action) -> &mut Self {
        assert!(self.offered(seat).contains(&action), "{action:?} is not among {:?}", self.offered(seat));
        let chosen = AirLandSea::check(&self.setup, &self.state, seat, &action).unwrap();
        let mut events = Events::recorded();
        AirLandSea::apply(&self.setup, &mut self.state, seat, &chosen, &mut Scripted::default(), &mut events);
        self.log.extend(events.into_vec());
        self
    }

    #[track_caller]
    fn refusal(&self, seat: Seat, action: Action) -> &'static str {
        assert!(!self.offered(seat).contains(&action), "{action:?} is offered");
        AirLandSea::check(&self.setup, &self.state, seat, &action).unwrap_err().code
    }

    fn offered(&self, seat: Seat) -> Vec<Action> {
        let mut moves = Vec::new();
        AirLandSea::choices(&self.setup, &self.state, seat, &mut moves);
        moves.iter().map(|chosen| AirLandSea::action(&self.setup, &self.state, seat, chosen)).collect()
    }

    fn view(&self, viewer: Option<Seat>) -> Json {
        json!(AirLandSea::view(&self.setup, &self.state, viewer))
    }

    /// The seat's totals in the view, from left to right.
    fn strengths(&self, seat: Seat) -> [u64; 3] {
        let view = self.view(None);
        [0, 1, 2].map(|place| view["theaters"][place]["sides"][seat.index()]["strength"].as_u64().unwrap())
    }

    fn slug(&self, card: Card) -> String {
        self.setup.id(card).slug().to_owned()
    }

    fn pile(&self, seat: Seat, theater: Theater) -> String {
        let cards = self.state.board.pile(seat, theater).map(|place| self.state.board.cards[place]);
        let cards = cards
            .map(|placed| format!("{}{}", if placed.face_down { "~" } else { "" }, self.slug(placed.card)));
        cards.collect::<Vec<_>>().join(" ")
    }

    fn bottom_of_deck(&self) -> String {
        self.slug(self.state.deck[0].card)
    }

    /// Asserts who must choose for which card's ability.
    #[track_caller]
    fn waits_for(&mut self, seat: Seat, source: &str) -> &mut Self {
        let pending = &self.view(None)["pending"];
        assert_eq!((&pending["seat"], &pending["source"]), (&json!(seat), &json!(id(source))));
        assert_eq!(AirLandSea::to_act(&self.setup, &self.state), Seats::only(seat));
        self
    }

    /// Asserts that nothing is left to resolve, and whose turn it is.
    #[track_caller]
    fn passes_to(&mut self, seat: Seat) -> &mut Self {
        assert_eq!((self.state.pending, self.state.queue.len()), (None, 0));
        assert_eq!(AirLandSea::to_act(&self.setup, &self.state), Seats::only(seat));
        self
    }

    /// The log as a seat or a spectator reads it.
    fn story(&self, viewer: Option<Seat>) -> Vec<String> {
        let names = SeatNames(vec!["Red".to_owned(), "Blue".to_owned()]);
        let told = self.log.iter().filter(|(audience, _)| audience.includes(viewer));
        told.map(|(_, event)| AirLandSea::narrate(&self.setup, event, &names)).collect()
    }
}
