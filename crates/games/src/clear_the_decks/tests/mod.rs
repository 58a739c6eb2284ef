//! Each test sets out a small position and plays it through the same check as a client's move.

mod attack;
mod cards;
mod conformance;
mod counterattack;
mod data;
mod ending;
mod opening;
mod resupply;
mod teamwork;
mod variants;

use serde_json::{Value as Json, json};

use super::ClearTheDecks;
use super::effects::EnemyDeck;
use super::event::Event;
use super::setup::{Card, Setup};
use super::state::{Layer, Player, State};
use crate::engine::{Audience, Events, Rulebook, Seat, Seeded};
use crate::testing;
use quarterdeck_cards::catalogue::CardId;

const SYSTEM: &str = ClearTheDecks::SYSTEM;

fn id(slug: &str) -> CardId {
    CardId::new(SYSTEM, slug)
}

fn setup(seats: usize, options: Json) -> Setup {
    let table = testing::table(SYSTEM, None, seats);
    let options = serde_json::from_value(options).unwrap();
    ClearTheDecks::check_options(&table, &options).unwrap();
    Setup::new(&table, &options).unwrap()
}

fn fire(cannon: u8, shot: &str, stack: u8) -> Json {
    json!({"type": "fire", "cannon": cannon, "ammunition": id(&format!("{shot}-shot")), "stack": stack})
}

fn play(card: &str) -> Json {
    json!({"type": "play", "card": id(card)})
}

fn play_on(card: &str, cannon: u8) -> Json {
    json!({"type": "play", "card": id(card), "cannon": cannon})
}

fn play_at(card: &str, stack: u8) -> Json {
    json!({"type": "play", "card": id(card), "stack": stack})
}

fn give(card: &str) -> Json {
    json!({"type": "give", "card": id(card)})
}

fn roll(cannon: u8, to: u8) -> Json {
    json!({"type": "roll", "cannon": cannon, "to": to})
}

fn cut_out(cannon: Option<u8>, stack: u8, regain: Option<&str>) -> Json {
    json!({"type": "play", "card": id("cutting-out-attack"), "cannon": cannon, "stack": stack, "regain": regain})
}

struct Game {
    setup: Setup,
    state: State,
    chance: Seeded,
    log: Vec<(Audience, Event)>,
}

impl Game {
    fn dealt(seats: usize, options: Json, seed: u64) -> Self {
        let setup = setup(seats, options);
        let mut chance = Seeded::new(seed);
        let mut events = Events::recorded();
        let state = ClearTheDecks::start(&setup, &mut chance, &mut events);
        Self { setup, state, chance, log: events.into_vec() }
    }

    /// Empty hands, a player deck of round shot, and a Ship deck of bulwarks. Each stack is given from
    /// the top down, and lies on its Hull and Leak; `""` is a stack that shows its Hull.
    fn staged(seats: usize, options: Json, stacks: &[&str]) -> Self {
        let mut game = Self::dealt(seats, options, 0);
        assert_eq!(game.state.stacks.len(), stacks.len());
        for (place, slugs) in (0..).zip(stacks) {
            let cards = game.cards(slugs);
            let layers = &mut game.state.stack_mut(place).layers;
            layers.truncate(2);
            layers.extend(cards.into_iter().rev().map(Layer::Down));
            let top = layers.last_mut().unwrap();
            *top = Layer::Up(top.card());
        }
        game.state.players.iter_mut().for_each(|player| player.hand.clear());
        game.state.player_deck.cards = game.cards(&"round-shot ".repeat(30));
        game.ship_deck(&"bulwark ".repeat(10));
        game.log.clear();
        game
    }

    fn against(seats: usize, stacks: &[&str]) -> Self {
        let ship = ["cutter", "sloop", "corvette"][stacks.len() - 2];
        Self::staged(seats, json!({"ship": ship}), stacks)
    }

    /// One seat, with this hand.
    fn solo(hand: &str, stacks: &[&str]) -> Self {
        Self::against(1, stacks).holding(0, hand)
    }

    fn cards(&self, slugs: &str) -> Vec<Card> {
        slugs.split_whitespace().map(|slug| self.setup.find(&id(slug)).expect(slug)).collect()
    }

    fn slugs(&self, cards: &[Card]) -> String {
        self.setup.ids(cards).iter().map(CardId::slug).collect::<Vec<_>>().join(" ")
    }

    fn holding(mut self, seat: u8, slugs: &str) -> Self {
        self.cards(slugs).into_iter().for_each(|card| self.player(seat).take(card));
        self
    }

    /// Cannon as `18`, with `r` for Reloading and a `d` or `b` for each token.
    fn armed(mut self, seat: u8, battery: &str) -> Self {
        let cannon = battery.split_whitespace().map(|text| {
            let damage = text.matches('d').count();
            let boarders = text.matches('b').count();
            let cannon =
                json!({"size": text[..2], "ready": !text.contains('r'), "damage": damage, "boarders": boarders});
            serde_json::from_value(cannon).unwrap()
        });
        self.player(seat).cannon = cannon.collect();
        self
    }

    /// From the top down.
    fn ship_deck(&mut self, slugs: &str) {
        self.state.enemy_deck(EnemyDeck::Ship).cards = self.cards(slugs).into_iter().rev().collect();
    }

    fn player(&mut self, seat: u8) -> &mut Player {
        self.state.player_mut(Seat(seat))
    }

    fn hand(&self, seat: u8) -> String {
        self.slugs(&self.state.player(Seat(seat)).hand)
    }

    fn hand_size(&self, seat: u8) -> usize {
        self.state.player(Seat(seat)).hand.len()
    }

    /// In the notation of [`Self::armed`].
    fn battery(&self, seat: u8) -> String {
        let cannon = self.state.player(Seat(seat)).cannon.iter().map(|cannon| {
            let damage = "d".repeat(cannon.damage.into());
            let boarders = "b".repeat(cannon.boarders.into());
            format!("{}{}{damage}{boarders}", cannon.size, if cannon.ready { "" } else { "r" })
        });
        cannon.collect::<Vec<_>>().join(" ")
    }

    fn tops(&self) -> String {
        self.slugs(&self.state.stacks.iter().filter_map(|stack| stack.top()).collect::<Vec<_>>())
    }

    fn sizes(&self) -> Vec<u64> {
        let view = self.view(Some(0));
        view["stacks"].as_array().unwrap().iter().map(|stack| stack["size"].as_u64().unwrap()).collect()
    }

    fn view(&self, viewer: Option<u8>) -> Json {
        json!(ClearTheDecks::view(&self.setup, &self.state, viewer.map(Seat)))
    }

    fn to_act(&self) -> Vec<u8> {
        ClearTheDecks::to_act(&self.setup, &self.state).iter().map(|seat| seat.0).collect()
    }

    fn result(&self) -> Option<(Vec<u8>, &'static str)> {
        let outcome = ClearTheDecks::outcome(&self.setup, &self.state)?;
        Some((outcome.winners.iter().map(|seat| seat.0).collect(), outcome.reason))
    }

    #[track_caller]
    fn refusal(&self, seat: u8, action: Json) -> &'static str {
        let action = serde_json::from_value(action).unwrap();
        ClearTheDecks::check(&self.setup, &self.state, Seat(seat), &action).unwrap_err().code
    }

    #[track_caller]
    fn act(&mut self, seat: u8, action: Json) -> &mut Self {
        let (Self { setup, state, chance, log }, seat) = (&mut *self, Seat(seat));
        let chosen =
            ClearTheDecks::check(setup, state, seat, &serde_json::from_value(action).unwrap()).unwrap();
        let mut listed = Vec::new();
        let mut events = Events::recorded();
        ClearTheDecks::choices(setup, state, seat, &mut listed);
        assert!(listed.contains(&chosen), "{chosen:?} is legal but not listed");
        ClearTheDecks::apply(setup, state, seat, &chosen, chance, &mut events);
        log.extend(events.into_vec());
        self
    }

    #[track_caller]
    fn end_turn(&mut self) -> &mut Self {
        self.act(self.state.active.0, json!({"type": "end_turn"}))
    }
}
