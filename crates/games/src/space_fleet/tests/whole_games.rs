//! The conformance suite, and games between bots.

use std::sync::Arc;

use super::*;
use crate::bots::Bot;
use crate::conformance::{self, Conformance};
use crate::engine::{Seats, Seeded};
use crate::referee::{GameSetup, GameState};
use crate::space_fleet::REFEREE;
use crate::space_fleet::setup::DamageDie;

const CROWN: &str = "space-fleet-crown-armada";
const LEAGUE: &str = "space-fleet-league-raiders";

impl Conformance for SpaceFleet {
    type Card = u8;

    /// A unit is in reserve, on the table or destroyed, and never two of those.
    fn cards(setup: &Setup, state: &State) -> Vec<u8> {
        let in_reserve = |unit| state.round == 0 && state[unit].pose.is_none();
        let reserve = setup.ids().filter(|&unit| in_reserve(unit));
        let on_table = setup.ids().filter(|&unit| state[unit].pose.is_some());
        let destroyed = setup.ids().filter(|&unit| state[unit].is_destroyed());
        reserve.chain(on_table).chain(destroyed).map(|unit| unit.0).collect()
    }

    fn secrets(_setup: &Setup, state: &State, seat: Seat) -> Vec<(&'static str, String)> {
        let order = state.orders[seat.opponent()].iter().filter(|order| order.len() > 1).flatten();
        order.map(|unit| ("written order", format!("{unit:?}"))).collect()
    }

    fn assert_invariants(setup: &Setup, state: &State) {
        let reader = StateReader { setup, state };
        for unit in Seat::all(2).flat_map(|seat| reader.fleet(seat)) {
            assert!(reader.base(unit).is_on_table());
            assert_eq!(reader.check_clear(unit, reader.base(unit).pose), Ok(()));
            assert!(state[unit].shields.iter().all(|&shield| shield <= setup[unit].shields));
            assert!(state[unit].hulls.iter().all(|&hull| hull <= setup[unit].hull));
            if let Some(order) = &state.orders[setup.owner(unit)] {
                assert_ne!(order.contains(&unit), state[unit].deeds.activated);
            }
        }
    }
}

fn starters(ids: [&str; 2], options: Options) -> Setup {
    let table = testing::table(SYSTEM, Some(SYSTEM), 2);
    SpaceFleet::prepare(&table, &options, &ids.map(|id| testing::starter(SYSTEM, id))).unwrap()
}

#[test]
fn the_starter_fleets_conform() {
    conformance::run::<SpaceFleet>(&starters([CROWN, LEAGUE], Options::default()), 2, 0..2);
}

#[test]
fn a_mirror_match_with_other_options_conforms() {
    let options = Options { rounds: 6, damage_die: DamageDie::D3 };
    conformance::run::<SpaceFleet>(&starters([CROWN, CROWN], options), 2, 2..4);
}

#[test]
fn the_most_extreme_cards_that_a_designer_can_make_conform() {
    let remade = |slug, attributes: Json, effects: Json| {
        let mut card = card(slug).clone();
        card.face.attributes = serde_json::from_value(attributes).unwrap();
        card.face.effects = Some(effects);
        card
    };
    let guns = json!({"type": "battery", "arc": "all", "far": 6, "medium": 6, "short": 6});
    let swarm = json!({"side": "crown", "cost": 8, "movement": 12, "hull": 30, "craft": 6});
    let giant = json!({"side": "crown", "cost": 24, "movement": 12, "hull": 30, "shields": 9, "large": true, "level": 2, "command": 6});
    let boost = |effect| remade("afterburn", json!({"cost": 0, "phase": "movement"}), json!(vec![effect; 3]));
    let fleets = [
        [(remade(FIGHTERS, swarm, json!([guns])), 12), (boost(json!({"type": "extra_dice", "dice": 4})), 3)],
        [
            (remade(FRIGATE, giant, json!(vec![guns; 8])), 4),
            (boost(json!({"type": "extra_movement", "inches": 4})), 3),
        ],
    ];
    let mut setup = Setup::new(Options { rounds: 3, damage_die: DamageDie::D3 });
    for (seat, fleet) in Seat::all(2).zip(&fleets) {
        setup.enlist(seat, fleet.iter().map(|(card, count)| (card, *count))).unwrap();
    }
    conformance::run::<SpaceFleet>(&setup, 2, 0..1);
}

fn setup(ids: [&str; 2]) -> Arc<dyn GameSetup> {
    let decks = ids.map(|id| testing::starter(SYSTEM, id));
    REFEREE.prepare(&testing::table(SYSTEM, Some(SYSTEM), 2), &Json::Null, &decks).unwrap()
}

fn listed(state: &dyn GameState, seat: Seat) -> Vec<Json> {
    serde_json::from_str(state.actions(seat).unwrap().get()).unwrap()
}

#[test]
fn a_client_that_always_posts_the_first_or_the_last_listed_action_finishes_the_game() {
    for takes_first in [true, false] {
        let chance = &mut Seeded::new(1);
        let mut state = setup([CROWN, LEAGUE]).start(chance).unwrap().state;
        for _ in 0..2000 {
            let Some(seat) = state.to_act().first() else { break };
            let actions = listed(&*state, seat);
            let action = if takes_first { actions.first() } else { actions.last() };
            state = state.play(seat, action.unwrap(), chance).unwrap().state;
        }
        assert!(state.outcome().is_some());
    }
}

#[test]
fn writing_an_order_is_the_only_move_that_leaves_the_other_seats_move_fresh() {
    let chance = &mut Seeded::new(1);
    let mut state = setup([CROWN, LEAGUE]).start(chance).unwrap().state;
    let mut orders_written = 0;
    while orders_written < 2 {
        let seat = state.to_act().first().unwrap();
        let both = state.to_act().iter().count() == 2;
        let played = state.play(seat, &listed(&*state, seat)[0], chance).unwrap();
        assert_eq!(played.still_choosing, if both { Seats::only(seat.opponent()) } else { Seats::NONE });
        orders_written += u8::from(both);
        state = played.state;
    }
}

fn wins(decks: [&str; 2], bots: [Bot; 2], seat: Seat, games: u64) -> usize {
    let game = setup(decks);
    (0..games).filter(|&seed| game.playout(&bots, seed).outcome.unwrap().winners.contains(seat)).count()
}

#[test]
fn greedy_beats_random_in_nine_games_of_ten_with_either_fleet() {
    assert!(wins([CROWN, LEAGUE], [Bot::Greedy, Bot::Random], Seat(0), 20) >= 18);
    assert!(wins([CROWN, LEAGUE], [Bot::Random, Bot::Greedy], Seat(1), 20) >= 18);
}

#[test]
fn greedy_turns_round_closes_on_an_enemy_that_holds_still_and_destroys_it() {
    let mut battle = Battle::new(&[FRIGATE], &[CORVETTE]).with(0, 30_000, 5000, 270);
    let chance = &mut Seeded::new(1);
    loop {
        battle.idle_until(|battle| battle.phase() == Phase::Over || battle.actor() == Seat(0));
        let Some(chosen) = Bot::Greedy.choose::<SpaceFleet>(&battle.setup, &battle.state, Seat(0), chance)
        else {
            break;
        };
        SpaceFleet::apply(&battle.setup, &mut battle.state, Seat(0), &chosen, chance, &mut Events::ignored());
    }
    assert_eq!(battle.result(), Some((vec![0], "fleet_destroyed")));
}
