mod conformance;
mod consent;
mod moves;
mod secrets;

use quarterdeck_cards::deck::DeckList;
use quarterdeck_cards::json;
use quarterdeck_files::bundle::Bundle;
use serde_json::{Value as Json, json};

use super::*;
use crate::engine::{Audience, Seeded};
use crate::testing::judge;

/// The cards `a0` to `a9` are seat 0's, `b0` to `b9` seat 1's, and so on. Each seat also has a leader, such as `a-leader`.
fn setup(seats: usize, table: Json) -> Setup {
    let system = json!({
        "name": "Tide", "visibility": "public", "zones": ["main", "leader"], "table": table,
        "types": {"unit": "main", "leader": "leader", "Token": "main"},
    });
    let letters = || ('a'..='f').take(seats);
    let slugs =
        |letter| (0..10).map(move |number| format!("{letter}{number}")).chain([format!("{letter}-leader")]);
    let row = |slug: String| match slug.ends_with("leader") {
        true => json!({"name": slug, "type": "leader", "back_name": format!("{slug} risen")}),
        false => json!({"name": slug, "type": "unit"}),
    };
    let cards: Json =
        letters().flat_map(slugs).map(row).chain([json!({"name": "Gold", "type": "Token"})]).collect();
    let format = json!({"system": "tide", "name": "Open", "visibility": "public"});
    let files = [("system.json", system), ("sets/core.json", cards), ("formats/open.json", format)];
    let bundle = Bundle::read("tide", files.map(|(path, json)| (path.into(), json.to_string().into())));
    let snapshot = bundle.unwrap().snapshot(None).unwrap();
    let deck = |letter| {
        let list = DeckList::from_counts(slugs(letter).map(|slug| (CardId::new("tide", &slug), None, 1)));
        judge(&snapshot, "open").admit(&list.unwrap()).unwrap()
    };
    Setup::new(&TableSpec::open(&snapshot, seats), &Vec::from_iter(letters().map(deck))).unwrap()
}

/// A game that is played and read through JSON, as a client would.
struct Game {
    setup: Setup,
    state: State,
    chance: Seeded,
    /// Of the last move.
    events: Vec<(Audience, Event)>,
}

impl Game {
    /// The main piles are left in order, with card 0 on top.
    fn unshuffled(seats: usize) -> Self {
        Self::new(seats, json!({"piles": [{"name": "main", "shuffled": false}]}))
    }

    fn new(seats: usize, table: Json) -> Self {
        let setup = setup(seats, table);
        let mut chance = Seeded::new(1);
        let mut events = Events::recorded();
        let state = OpenTable::start(&setup, &mut chance, &mut events);
        Self { setup, state, chance, events: events.into_vec() }
    }

    fn try_play(&mut self, seat: u8, action: &Json) -> Result<(), &'static str> {
        let action = json::from_value(action).unwrap();
        OpenTable::check(&self.setup, &self.state, Seat(seat), &action).map_err(|refusal| refusal.code)?;
        let mut events = Events::recorded();
        OpenTable::apply(&self.setup, &mut self.state, Seat(seat), &action, &mut self.chance, &mut events);
        self.events = events.into_vec();
        Ok(())
    }

    #[track_caller]
    fn play(&mut self, seat: u8, action: Json) {
        assert_eq!(self.try_play(seat, &action), Ok(()), "{action}");
    }

    #[track_caller]
    fn refuse(&mut self, seat: u8, action: Json, code: &str) {
        assert_eq!(self.try_play(seat, &action), Err(code), "{action}");
    }

    /// Moves cards that the seat sees, by name.
    #[track_caller]
    fn put(&mut self, seat: u8, cards: &[&str], to: u8) {
        self.play(seat, json!({"type": "move", "cards": self.handles(seat, cards), "to": to}));
    }

    /// Draws cards, and plays them face up.
    fn lay_out(&mut self, seat: u8, count: usize) {
        let from = self.place(seat, "main");
        self.play(
            seat,
            json!({"type": "move_from", "from": from, "count": count, "to": self.place(seat, "table")}),
        );
    }

    fn view(&self, viewer: impl Into<Option<u8>>) -> Json {
        json!(OpenTable::view(&self.setup, &self.state, viewer.into().map(Seat)))
    }

    /// The id of a seat's place, or with `None` of a shared one.
    #[track_caller]
    fn place(&self, seat: impl Into<Option<u8>>, name: &str) -> u8 {
        let seat = seat.into().map(Seat);
        self.setup.places.iter().position(|place| place.seat == seat && place.name == name).unwrap() as u8
    }

    fn count(&self, place: u8) -> u64 {
        self.view(None)["places"][usize::from(place)]["count"].as_u64().unwrap()
    }

    /// What a viewer sees in a place: a name for each card, and `?` for a face-down one.
    fn names(&self, viewer: impl Into<Option<u8>>, place: u8) -> Vec<String> {
        let view = self.view(viewer);
        view["places"][usize::from(place)]["cards"].as_array().unwrap().iter().map(name).collect()
    }

    fn cards(&self, viewer: impl Into<Option<u8>>) -> Vec<Json> {
        let view = self.view(viewer);
        view["places"]
            .as_array()
            .unwrap()
            .iter()
            .flat_map(|place| place["cards"].as_array().unwrap().clone())
            .collect()
    }

    #[track_caller]
    fn card(&self, viewer: u8, wanted: &str) -> Json {
        self.cards(viewer).into_iter().find(|card| name(card) == wanted).expect("the seat sees the card")
    }

    #[track_caller]
    fn handles(&self, viewer: u8, names: &[&str]) -> Json {
        names.iter().map(|name| self.card(viewer, name)["handle"].clone()).collect()
    }

    /// What a viewer was told of the last move.
    fn log(&self, viewer: impl Into<Option<u8>>) -> String {
        let viewer = viewer.into().map(Seat);
        let names = SeatNames(["Ann", "Ben", "Cy", "Di"].map(String::from).to_vec());
        let told = self.events.iter().filter(|(audience, _)| audience.includes(viewer));
        Vec::from_iter(told.map(|(_, event)| OpenTable::narrate(&self.setup, event, &names))).join(" ")
    }

    fn is_fresh(&self, seat: u8, action: Json, missed: u32) -> bool {
        OpenTable::is_unaffected(
            &self.setup,
            &self.state,
            Seat(seat),
            &json::from_value(&action).unwrap(),
            missed,
        )
    }
}

fn name(card: &Json) -> String {
    card["card"].as_str().or(card["name"].as_str()).unwrap_or("?").trim_start_matches("tide.").to_owned()
}

fn draw(count: usize) -> Json {
    json!({"type": "draw", "count": count})
}

fn just(action: &str) -> Json {
    json!({"type": action})
}

fn sorted(mut names: Vec<String>) -> Vec<String> {
    names.sort();
    names
}
