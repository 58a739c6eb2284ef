//! A position to try rules in, and short ways to write actions.

use std::sync::{Arc, LazyLock};

use serde_json::{Value as Json, json};

use crate::engine::{Audience, Events, Rulebook, Scripted, Seat, Seeded, TableSpec};
use crate::naval::Naval;
use crate::naval::board::{Piece, Readiness};
use crate::naval::event::Event;
use crate::naval::grid::{Coordinates, Space};
use crate::naval::setup::{CardIndex, Options, Setup};
use crate::naval::state::{Phase, Player, State};
use crate::naval::view::{Unit, View};
use crate::testing;
use quarterdeck_cards::catalogue::{Card, CardId, Face};
use quarterdeck_cards::deck::LegalDeck;
use quarterdeck_cards::text;

/// Seat 0, whose port is row 0.
pub const US: Seat = Seat(0);
pub const THEM: Seat = Seat(1);
pub const NO_CARDS: [&str; 0] = [];

/// A row and a column.
pub type At = (i64, i64);

/// Reads a card from a flat object, as in a set's sheet.
pub fn face(row: &Json) -> Face {
    let mut attributes = row.as_object().unwrap().clone();
    let mut text = |name| attributes.remove(name).map(|text| text.as_str().unwrap().to_owned());
    let name = text("name").unwrap_or_default();
    let kind = text("type").unwrap();
    let effects = attributes.remove("effects");
    Face {
        name,
        kind,
        effects,
        attributes: serde_json::from_value(attributes.into()).unwrap(),
        ..Face::default()
    }
}

pub fn card(face: Face) -> Arc<Card> {
    Arc::new(Card { id: id(&text::slug(&face.name)), revision: 1, face, printings: Vec::new() })
}

pub fn id(slug: &str) -> CardId {
    CardId::new("naval", slug)
}

/// A Captain table whose pool also holds the fixtures.
pub fn table() -> TableSpec {
    static FIXTURES: LazyLock<Vec<Arc<Card>>> = LazyLock::new(|| {
        let rows: Vec<Json> = serde_json::from_str(include_str!("fixtures.json")).unwrap();
        rows.iter().map(face).map(card).collect()
    });
    let mut table = testing::table("naval", Some("captain"), 2);
    table.pool.extend(FIXTURES.iter().cloned());
    table
}

/// A table with starter decks, at the tier that the first deck's id names.
pub fn starters(decks: &[&str], options: Json) -> Setup {
    let format = Naval::FORMATS.iter().copied().find(|format| decks[0].starts_with(format));
    let decks: Vec<_> = decks.iter().map(|id| testing::starter("naval", id)).collect();
    table_with(&decks, format, options)
}

/// An Ensign table whose decks have the least that the rulebook allows: 40 cards, and the stars.
pub fn forty_card_decks(decks: usize, options: Json) -> Setup {
    let ships = testing::catalogue("naval").cards().filter(|card| card.face.kind == "ship");
    let cards =
        ships.take(13).map(|ship| (ship.id.slug(), 3)).chain([("iron-duchess", 1), ("guiding-star", 5)]);
    let deck = testing::legal_deck("naval", "ensign", &testing::list("naval", &Vec::from_iter(cards)));
    table_with(&vec![deck; decks], Some("ensign"), options)
}

fn table_with(decks: &[LegalDeck], format: Option<&'static str>, options: Json) -> Setup {
    let table = testing::table("naval", format, 2);
    let options = serde_json::from_value(options).unwrap();
    Naval::check_options(&table, &options).unwrap();
    Naval::prepare(&table, &options, decks).unwrap()
}

pub fn at((row, column): At) -> Json {
    json!({"row": row, "column": column})
}

/// The same action with one more field.
pub fn with(mut action: Json, field: &str, value: impl Into<Json>) -> Json {
    action[field] = value.into();
    action
}

pub fn launch(card: &str, to: At) -> Json {
    json!({"type": "launch", "card": id(card), "to": at(to)})
}

pub fn play(card: &str) -> Json {
    json!({"type": "play", "card": id(card)})
}

pub fn play_on(card: &str, target: At) -> Json {
    with(play(card), "target", at(target))
}

pub fn deploy(card: &str, craft: &str, to: At) -> Json {
    json!({"type": "deploy", "card": id(card), "craft": id(craft), "to": at(to)})
}

pub fn sail(from: At, to: At) -> Json {
    json!({"type": "move", "from": at(from), "to": at(to)})
}

pub fn attack(from: At, to: At) -> Json {
    json!({"type": "attack", "from": at(from), "to": at(to)})
}

pub fn strike(from: At) -> Json {
    json!({"type": "strike_port", "from": at(from)})
}

pub fn ability(from: At) -> Json {
    json!({"type": "use_ability", "from": at(from), "ability": 0})
}

pub fn ability_on(from: At, target: At) -> Json {
    with(ability(from), "target", at(target))
}

pub fn reveal(space: At) -> Json {
    json!({"type": "reveal", "at": at(space)})
}

pub fn choose(space: At) -> Json {
    json!({"type": "choose", "at": at(space)})
}

pub fn end_phase() -> Json {
    json!({"type": "end_phase"})
}

pub struct Sea {
    pub setup: Setup,
    pub state: State,
    /// The events of the last move.
    pub told: Vec<(Audience, Event)>,
}

impl Sea {
    /// Our Launch phase in round 5, in which we have priority. Each seat has five stars, no hand and a
    /// deck of skiffs. Units are `(card, space)`.
    pub fn launching(ours: &[(&str, At)], theirs: &[(&str, At)]) -> Self {
        let setup = Setup::new(&table(), &Options::default(), &[]).unwrap();
        let deck = [setup.find(&id("skiff")).unwrap(); 20].into_iter().collect();
        let player = Player { port_hp: 100, stars_face_up: 5, stars_ready: 5, deck, ..Player::default() };
        let players = [player.clone(), player];
        let state = State { turn: 9, phase: Phase::Launch, players, ..State::default() };
        let mut sea = Self { setup, state, told: Vec::new() };
        ours.iter().for_each(|(card, at)| sea.put(US, card, *at));
        theirs.iter().for_each(|(card, at)| sea.put(THEM, card, *at));
        sea
    }

    /// As `launching`, in our Move phase.
    pub fn moving(ours: &[(&str, At)], theirs: &[(&str, At)]) -> Self {
        let mut sea = Self::launching(ours, theirs);
        sea.does(end_phase());
        sea
    }

    /// A game from its real start, with a shuffle that changes nothing and `first` to begin.
    pub fn dealt(setup: Setup, first: Seat) -> Self {
        let state = Naval::start(&setup, &mut Scripted::new([first.0.into()]), &mut Events::ignored());
        Self { setup, state, told: Vec::new() }
    }

    pub fn index(&self, card: &str) -> CardIndex {
        self.setup.find(&id(card)).unwrap_or_else(|| panic!("there is no card {card}"))
    }

    fn space(&self, (row, column): At) -> Space {
        Space::at(Coordinates { row, column }, self.setup.width).unwrap()
    }

    pub fn put(&mut self, seat: Seat, card: &str, at: At) {
        let piece = Piece { readiness: Readiness::Ready, ..Piece::new(self.index(card), seat) };
        self.state.board.put(self.space(at), piece);
    }

    pub fn piece(&mut self, at: At) -> &mut Piece {
        let at = self.space(at);
        &mut self.state.board[at]
    }

    pub fn give(&mut self, seat: Seat, card: &str) {
        let card = self.index(card);
        self.state.player_mut(seat).add_to_hand(card);
    }

    pub fn bury(&mut self, seat: Seat, cards: &[&str]) {
        self.state.player_mut(seat).discard = cards.iter().map(|card| self.index(card)).collect();
    }

    /// Gives us a support deck with one copy of each craft.
    pub fn support(&mut self, craft: &[&str]) {
        self.setup.fleets[0].support = craft.iter().map(|craft| (self.index(craft), 1)).collect();
    }

    /// Stacks the environment deck, top first, and plays on to the next round, where priority is theirs.
    pub fn weather(&mut self, cards: &[&str]) {
        self.state.environment.deck = cards.iter().rev().map(|card| self.index(card)).collect();
        self.pass_turns(2);
    }

    /// The seat to act makes a move, which must also be among its listed choices.
    pub fn does(&mut self, action: Json) {
        let setup = &self.setup;
        let seat = self.state.decider;
        let checked =
            Naval::check(setup, &self.state, seat, &serde_json::from_value(action.clone()).unwrap());
        let chosen = checked.unwrap_or_else(|refusal| panic!("{action} was refused: {refusal}"));
        assert!(self.offers().contains(&action), "{action} was not listed");
        let mut events = Events::recorded();
        Naval::apply(setup, &mut self.state, seat, &chosen, &mut Seeded::new(1), &mut events);
        self.told = events.into_vec();
    }

    /// Hands the seat to act the card that `action` plays.
    fn supply(&mut self, action: &Json) {
        self.give(self.state.decider, CardId::from(action["card"].as_str().unwrap()).slug());
    }

    /// As `does`, with the card put in hand first.
    pub fn plays(&mut self, action: Json) {
        self.supply(&action);
        self.does(action);
    }

    #[track_caller]
    pub fn refuses(&self, action: Json, code: &str) {
        assert!(!self.offers().contains(&action), "{action} was listed");
        let action = serde_json::from_value(action).unwrap();
        let checked = Naval::check(&self.setup, &self.state, self.state.decider, &action);
        assert_eq!(checked.map_err(|refusal| refusal.code), Err(code));
    }

    /// As `refuses`, with the card in hand for the while.
    #[track_caller]
    pub fn refuses_to_play(&mut self, action: Json, code: &str) {
        let before = self.state.clone();
        self.supply(&action);
        self.refuses(action, code);
        self.state = before;
    }

    pub fn pass_turns(&mut self, turns: u16) {
        let until = self.state.turn + turns;
        while self.state.turn < until {
            self.does(end_phase());
        }
    }

    /// Plays on to the Move phase of the same seat's next turn.
    pub fn next_move_phase(&mut self) {
        self.pass_turns(2);
        self.does(end_phase());
    }

    pub fn offers(&self) -> Vec<Json> {
        let mut moves = Vec::new();
        Naval::choices(&self.setup, &self.state, self.state.decider, &mut moves);
        moves.iter().map(|chosen| json!(chosen.action(&self.setup))).collect()
    }

    /// Where the listed moves of the unit at `from` end.
    pub fn reach(&self, from: At) -> Vec<At> {
        let moves =
            self.offers().into_iter().filter(|offer| offer["type"] == "move" && offer["from"] == at(from));
        moves
            .map(|offer| (offer["to"]["row"].as_i64().unwrap(), offer["to"]["column"].as_i64().unwrap()))
            .collect()
    }

    pub fn view(&self, viewer: Option<Seat>) -> View {
        Naval::view(&self.setup, &self.state, viewer)
    }

    /// The unit as its owner sees it.
    fn find_unit(&self, (row, column): At) -> Option<Unit> {
        let units = Seat::all(2).flat_map(|seat| self.view(Some(seat)).board.units);
        units.into_iter().find(|unit| unit.at == Coordinates { row, column } && unit.card.is_some())
    }

    #[track_caller]
    pub fn unit(&self, at: At) -> Unit {
        self.find_unit(at).expect("a unit stands there")
    }

    /// The slug of the card on a space; empty if there is none.
    pub fn on(&self, at: At) -> String {
        self.find_unit(at).and_then(|unit| unit.card).map_or(String::new(), |card| card.slug().to_owned())
    }

    /// How far a unit's attack, defense and movement are from the printed ones.
    pub fn change(&self, at: At) -> [i32; 3] {
        let unit = self.unit(at);
        let card = &self.setup[self.state.board[self.space(at)].card];
        let pairs = [
            (unit.attack, card.attack),
            (unit.defense, card.defense),
            (Some(unit.movement), card.movement.into()),
        ];
        pairs.map(|(now, printed)| i32::from(now.unwrap()) - i32::from(printed))
    }

    pub fn attack_of(&self, card: &str) -> u16 {
        self.setup[self.index(card)].attack
    }

    pub fn hp(&self) -> [u16; 2] {
        self.state.players.each_ref().map(|player| player.port_hp.into())
    }

    fn slugs(&self, cards: &[CardIndex]) -> Vec<String> {
        cards.iter().map(|card| self.setup.id(*card).slug().to_owned()).collect()
    }

    pub fn hand(&self, seat: Seat) -> Vec<String> {
        self.slugs(&self.state.player(seat).hand)
    }

    pub fn discard(&self, seat: Seat) -> Vec<String> {
        self.slugs(&self.state.player(seat).discard)
    }

    pub fn conditions(&self) -> Vec<String> {
        self.slugs(&self.state.environment.in_play.iter().map(|played| played.card).collect::<Vec<_>>())
    }

    /// The winners and the reason.
    pub fn result(&self) -> Option<(Vec<Seat>, &'static str)> {
        self.state.outcome().map(|outcome| (outcome.winners.into(), outcome.reason))
    }
}
