//! No card that passes the load check can cause a panic, an overflow, a lost card or an endless turn.

use serde_json::{Value as Json, json};

use super::sea::*;
use crate::engine::{Chance, Events, Rulebook, Seat, SeatNames, Seeded};
use crate::naval::Naval;
use crate::naval::card::CardRules;
use crate::naval::setup::{CardIndex, Fleet, Options, Setup};
use crate::naval::state::State;

/// Ten stars' worth of Actions can each rally a board of 45 units.
const LONGEST_TURN: usize = 11 * 45 + 70;

/// Writes random cards that favor the ends of each range.
struct Designer(Seeded);

impl Designer {
    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.0.below(options.len() as u32) as usize].clone()
    }

    fn word(&mut self, words: &'static str) -> &'static str {
        self.pick(&words.split(' ').collect::<Vec<_>>())
    }

    fn units(&mut self) -> Json {
        let class = self.word("unit vessel ship flagship support_craft structure fortification base");
        let side = self.word("friendly enemy");
        let waters = self.word("your_cove enemy_cove neutral ports");
        let narrow = [
            json!({"class": class}),
            json!({"waters": waters}),
            json!({"damaged": true}),
            json!({"max_rank": 1}),
        ];
        let narrow = self.pick(&narrow);
        self.pick(&[json!({}), json!({"side": side}), json!({"within": 1}), json!({"within": 8}), narrow])
    }

    fn modifier(&mut self) -> Json {
        let sizes = [-50, 1, 50];
        json!({"attack": self.pick(&sizes), "defense": self.pick(&sizes), "movement": self.pick(&[-9, 0, 9])})
    }

    fn step(&mut self) -> Json {
        let each = json!({"each": self.units()});
        let on = self.pick(&[json!("target"), json!("self"), each]);
        let who = self.word("you enemy both");
        let steps = [
            json!({"kind": self.word("damage repair recharge"), "on": on, "amount": self.pick(&[1, 9, 99])}),
            json!({"kind": self.word("boost refit"), "on": on, "by": self.modifier()}),
            json!({"kind": self.word("destroy recall stall rally reveal"), "on": on}),
            json!({"kind": self.word("push tow"), "on": on, "spaces": self.pick(&[1, 4])}),
            json!({"kind": self.word("draw discard"), "who": who, "cards": self.pick(&[1, 5])}),
            json!({"kind": self.word("damage_port repair_port"), "who": who, "amount": self.pick(&[1, 2, 99])}),
            json!({"kind": "salvage", "who": who}),
            json!({"kind": "ready_stars", "stars": 5}),
        ];
        self.pick(&steps)
    }

    fn effect(&mut self) -> Json {
        let steps: Vec<_> = (0..self.pick(&[1, 2, 4])).map(|_| self.step()).collect();
        let target = self.pick(&[false, true]).then(|| self.units());
        match self.word("play ability trigger trigger aura keyword orders deploy block current duration") {
            "play" => {
                json!({"kind": "play", "target": target, "steps": steps, "any_phase": self.pick(&[false, true])})
            }
            "ability" => {
                json!({"kind": "ability", "energy": self.pick(&[0, 9]), "target": target, "steps": steps})
            }
            "trigger" => {
                let when = self.word("arrival turn_start port_strike victory destruction");
                json!({"kind": "trigger", "when": when, "steps": steps})
            }
            "aura" => json!({"kind": "aura", "units": self.units(), "by": self.modifier()}),
            "keyword" => json!({"kind": self.word("armor ram siege ambush"), "amount": 99}),
            "orders" => json!({"kind": "orders", "orders": [self.word("move attack strike_port")]}),
            "deploy" => json!({"kind": "deploy", "steps": steps}),
            "current" => json!({"kind": "current", "toward": self.word("east west")}),
            "duration" => json!({"kind": "duration", "rounds": self.pick(&[2, 20])}),
            kind => json!({"kind": kind}),
        }
    }

    /// Offers a blank card one attribute or effect after another, and keeps what the load check takes.
    fn card(&mut self, name: &str, kind: &str) -> Json {
        let mut row = json!({"name": name, "type": kind, "rank": self.pick(&[1, 1, 2, 5])});
        if ["ship", "flagship", "support_craft"].contains(&kind) {
            row = with(with(row, "attack", 0), "movement", self.pick(&[1, 9]));
        }
        let offers = [
            ("defense", json!(self.pick(&[1, 20, 999]))),
            ("attack", json!(self.pick(&[0, 5, 999]))),
            ("arrows", json!(["n", "ne", "w", "s"])),
            ("energy", json!(9)),
            ("swift", json!(self.pick(&[false, true]))),
            ("lasting", json!(self.pick(&[false, true]))),
        ];
        let mut offer = |field, value: Json| {
            let longer = with(row.clone(), field, value);
            CardRules::read(&face(&longer)).map(|_| row = longer).is_ok()
        };
        offers.into_iter().for_each(|(field, value)| _ = offer(field, value));
        let mut effects = Vec::new();
        for _ in 0..16 {
            effects.push(self.effect());
            if !offer("effects", json!(effects)) {
                effects.pop();
            }
        }
        row
    }

    fn setup(&mut self) -> Setup {
        let kinds = "ship ship ship ship ship flagship fortification fortification action action action deploy \
                     support_craft support_craft environment environment environment environment environment base";
        let names: Vec<_> = (0..20).map(|number| format!("fan-{number}")).collect();
        let mut table = table();
        table.pool.extend(
            names.iter().zip(kinds.split(' ')).map(|(name, kind)| card(face(&self.card(name, kind)))),
        );
        let options = Options {
            width: self.pick(&[3, 5, 9]),
            shared_deck: self.pick(&[false, true]),
            ..Options::default()
        };
        let mut setup = Setup::new(&table, &options, &[]).unwrap();
        let cards: Vec<_> = names.iter().map(|name| setup.find(&id(name)).unwrap()).collect();
        let support = cards[12..14].iter().map(|craft| (*craft, 3)).collect();
        let fleet = Fleet {
            main: cards[..12].repeat(5),
            environment: cards[14..19].to_vec(),
            support,
            base: Some(cards[19]),
        };
        setup.fleets = [fleet.clone(), fleet];
        if options.shared_deck {
            setup.fleets[1].main.clear();
        }
        setup
    }
}

fn drawn_cards(setup: &Setup, state: &State) -> Vec<CardIndex> {
    let piles =
        state.players.iter().flat_map(|player| [&player.hand, &player.deck, &player.discard]).flatten();
    let in_play = state.board.occupied().map(|at| state.board[at].card);
    let mut cards: Vec<_> =
        piles.copied().chain(in_play).filter(|card| setup[*card].kind.is_drawn()).collect();
    cards.sort();
    cards
}

fn play_at_random(setup: &Setup, chance: &mut dyn Chance) -> usize {
    let mut state = Naval::start(setup, chance, &mut Events::ignored());
    let cards = drawn_cards(setup, &state);
    let mut decisions = 0;
    let mut in_this_turn = 0;
    while let Some(seat) = Naval::to_act(setup, &state).first() {
        let mut moves = Vec::new();
        let mut events = Events::recorded();
        let turn = state.turn;
        Naval::choices(setup, &state, seat, &mut moves);
        let chosen = moves[chance.index(moves.len())];
        assert_eq!(Naval::check(setup, &state, seat, &chosen.action(setup)), Ok(chosen));
        Naval::apply(setup, &mut state, seat, &chosen, chance, &mut events);
        for (_, event) in events.into_vec() {
            assert!(event.narrate(setup, &SeatNames::default()).ends_with('.'));
        }
        assert_eq!(drawn_cards(setup, &state), cards);
        if decisions % 8 == 0 {
            let viewer = Seat(chance.below(2) as u8);
            let world = Naval::redeal(setup, &state, viewer, chance);
            assert_eq!(Naval::view(setup, &world, Some(viewer)), Naval::view(setup, &state, Some(viewer)));
        }
        (decisions, in_this_turn) = (decisions + 1, if state.turn == turn { in_this_turn + 1 } else { 0 });
        assert!(in_this_turn < LONGEST_TURN && state.turn <= 2 * 56);
    }
    decisions
}

#[test]
fn games_of_extreme_cards_end_with_every_card_accounted_for() {
    let mut decisions = 0;
    for seed in 0..40 {
        let mut designer = Designer(Seeded::new(seed));
        let setup = designer.setup();
        decisions += (0..10).map(|_| play_at_random(&setup, &mut designer.0)).sum::<usize>();
    }
    assert!(decisions > 10_000, "the games were too short to show much: {decisions} decisions");
}
