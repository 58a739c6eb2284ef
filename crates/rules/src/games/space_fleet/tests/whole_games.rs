//! The conformance suite, and games between bots.

use crate::engine::conformance::{self, Conformance};
use crate::engine::{Rulebook, Seat};
use crate::games::space_fleet::SpaceFleet;
use crate::games::space_fleet::board::Board;
use crate::games::space_fleet::setup::{DamageDie, Options, Setup};
use crate::games::space_fleet::state::State;
use crate::testing;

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
        let board = Board { setup, state };
        for unit in Seat::all(2).flat_map(|seat| board.fleet(seat)) {
            assert!(board.base(unit).is_on_table());
            assert_eq!(board.check_clear(unit, board.base(unit).pose), Ok(()));
            assert!(state[unit].shields.iter().all(|&shield| shield <= setup[unit].shields));
            assert!(state[unit].hulls.iter().all(|&hull| hull <= setup[unit].hull));
            if let Some(order) = &state.orders[setup.owner(unit)] {
                assert_ne!(order.contains(&unit), state[unit].deeds.activated);
            }
        }
    }
}

fn starters(ids: [&str; 2], options: Options) -> Setup {
    let table = testing::table("space-fleet", Some("space-fleet"), 2);
    SpaceFleet::prepare(&table, &options, &ids.map(|id| testing::starter("space-fleet", id))).unwrap()
}

#[test]
fn the_starter_fleets_conform() {
    conformance::run::<SpaceFleet>(&starters([CROWN, LEAGUE], Options::default()), 2, 0..4);
}

#[test]
fn a_mirror_match_with_other_options_conforms() {
    let options = Options { rounds: 6, damage_die: DamageDie::D3 };
    conformance::run::<SpaceFleet>(&starters([CROWN, CROWN], options), 2, 4..6);
}
