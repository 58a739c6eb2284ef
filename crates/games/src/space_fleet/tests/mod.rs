//! A test for each rule and ruling. Actions are posted as JSON, and every die is scripted. The cards are
//! those of `fixtures.json`, so that balancing the core set never changes a test of a rule.

mod action_phase;
mod cards;
mod damage;
mod firing;
mod fleets;
mod moving;
mod rounds;
mod sight;
mod squadrons;
mod whole_games;

use std::sync::LazyLock;

use serde_json::{Value as Json, json};

use super::SpaceFleet;
use super::event::Event;
use super::geometry::Pose;
use super::handles::StateReader;
use super::setup::{Options, Setup, UnitId};
use super::state::{State, Step, Unit};
use super::view::Phase;
use crate::engine::{Audience, Events, Recording, Rulebook, Scripted, Seat, SeatNames};
use crate::testing;
use quarterdeck_cards::catalogue::Card;
use quarterdeck_cards::snapshot::Snapshot;

const SYSTEM: &str = "space-fleet";
/// Cost 45, movement 4, hull 14, shields 4 x 4, command 2, front 2/2/2 and sides 1/1/2.
const DREADNOUGHT: &str = "regent-dreadnought";
/// The dreadnought's equal, but with two front batteries of 1/1/1.
const BATTLESHIP: &str = "freehold-battleship";
/// Cost 28, movement 5, hull 9, shields 4 x 3, command 1, front and sides 1/1/1.
const FRIGATE: &str = "marshal-frigate";
/// Cost 21, front 1/1/2 and sides 0/1/1.
const CRUISER: &str = "bastion-cruiser";
/// Cost 15, movement 8, hull 5, shield 3, front 1/1/1.
const CORVETTE: &str = "herald-corvette";
/// Cost 11, movement 8, three craft of hull 2 and 0/0/2.
const BOMBERS: &str = "mace-wing";
/// Cost 8, movement 10, three craft of hull 2 and 0/0/1.
const FIGHTERS: &str = "lancer-flight";
/// The verdict on an action that breaks no rule.
const LEGAL: &str = "legal";

fn card(slug: &str) -> &'static Card {
    static FIXTURES: LazyLock<Snapshot> =
        LazyLock::new(|| testing::with_core_set(SYSTEM, include_bytes!("fixtures.json")));
    FIXTURES.catalogue().cards().find(|card| card.id.slug() == slug).unwrap()
}

fn pass() -> Json {
    json!({"type": "pass"})
}

fn path(legs: &[(i32, i32)]) -> Json {
    let legs: Vec<_> =
        legs.iter().map(|(turn, distance)| json!({"turn": turn, "distance": distance})).collect();
    json!({"type": "move", "legs": legs})
}

fn fire(battery: u8, target: u8, region: &str) -> Json {
    json!({"type": "fire", "battery": battery, "target": target, "region": region})
}

fn strafe(target: u8, split: &[u8]) -> Json {
    json!({"type": "fire", "battery": 0, "target": target, "split": split})
}

fn order(units: &[u8]) -> Json {
    json!({"type": "write_order", "units": units})
}

#[derive(Clone)]
struct Battle {
    setup: Setup,
    state: State,
    log: Vec<(Audience, Event)>,
}

impl Battle {
    /// At the start of placement. With each fleet listed dearest first, units are numbered as listed.
    fn unplaced(first: &[&str], second: &[&str]) -> Self {
        let mut setup = Setup::new(Options::default());
        for (seat, fleet) in Seat::all(2).zip([first, second]) {
            setup.enlist(seat, fleet.iter().map(|slug| (card(slug), 1))).unwrap();
        }
        Self { state: State::new(&setup), setup, log: Vec::new() }
    }

    /// At the first round's orders, with seat 0 as starter and the fleets out of each other's range.
    fn new(first: &[&str], second: &[&str]) -> Self {
        let mut battle = Self::unplaced(first, second);
        for unit in battle.setup.ids() {
            let (y, heading) = if battle.setup.owner(unit) == Seat(0) { (2000, 90) } else { (34_000, 270) };
            battle = battle.with(unit.0, 2000 + 4000 * i32::from(unit.0), y, heading);
        }
        battle.state = State { round: 1, starter: Seat(0), step: Step::Orders, ..battle.state };
        battle
    }

    /// Unit 0 is about to fire, nose to nose with unit 1 and `gap` from it.
    fn duel(firer: &str, target: &str, gap: i32) -> Self {
        let battle = Self::new(&[firer], &[target]);
        let radii: i32 = battle.setup.units.iter().map(|unit| unit.rules.class.radius()).sum();
        battle.with(0, 18_000, 18_000, 90).with(1, 18_000, 18_000 + radii + gap, 270).firing(0)
    }

    fn with(mut self, unit: u8, x: i32, y: i32, heading: i32) -> Self {
        self.unit(unit).pose = Some(Pose { x, y, heading });
        self
    }

    /// Jumps to a step, with every unit but the active one still to activate.
    fn during(mut self, step: Step) -> Self {
        let waiting =
            |seat| self.reader().fleet(seat).filter(|&unit| step.active_unit() != Some(unit)).collect();
        self.state.orders = [Some(waiting(Seat(0))), Some(waiting(Seat(1)))];
        self.state.step = step;
        self
    }

    fn moving(self, unit: u8) -> Self {
        self.during(Step::Movement { unit: UnitId(unit) })
    }

    fn firing(self, unit: u8) -> Self {
        self.during(Step::Fire { unit: UnitId(unit) })
    }

    fn acting(self) -> Self {
        self.during(Step::Actions { seat: Seat(0) })
    }

    fn reader(&self) -> StateReader<'_> {
        StateReader { setup: &self.setup, state: &self.state }
    }

    fn unit(&mut self, unit: u8) -> &mut Unit {
        &mut self.state[UnitId(unit)]
    }

    fn phase(&self) -> Phase {
        self.state.step.phase()
    }

    fn actor(&self) -> Seat {
        self.reader().to_act().first().unwrap()
    }

    fn active(&self) -> Option<u8> {
        self.state.step.active_unit().map(|unit| unit.0)
    }

    fn verdict_for(&self, seat: Seat, action: &Json) -> &'static str {
        let action = quarterdeck_cards::json::from_value(action).unwrap();
        SpaceFleet::check(&self.setup, &self.state, seat, &action)
            .map_or_else(|refusal| refusal.code, |_| LEGAL)
    }

    fn verdict(&self, action: Json) -> &'static str {
        self.verdict_for(self.actor(), &action)
    }

    /// Plays a legal action, which must roll exactly these dice.
    #[track_caller]
    fn play_as(&mut self, seat: Seat, action: &Json, faces: &[u32]) {
        let action = quarterdeck_cards::json::from_value(action).unwrap();
        let chosen = SpaceFleet::check(&self.setup, &self.state, seat, &action).unwrap();
        let mut script = Scripted::dice(faces.iter().copied());
        let mut events = Events::recorded();
        let mut dice = Recording::new(&mut script);
        SpaceFleet::apply(&self.setup, &mut self.state, seat, &chosen, &mut dice, &mut events);
        assert_eq!(dice.into_draws().len(), faces.len(), "the number of dice rolled");
        self.log.extend(events.into_vec());
    }

    #[track_caller]
    fn play(&mut self, action: Json, faces: &[u32]) {
        self.play_as(self.actor(), &action, faces);
    }

    /// Writes orders by id, holds still and passes until `is_there`.
    fn idle_until(&mut self, is_there: impl Fn(&Battle) -> bool) {
        while !is_there(self) {
            let action = match self.phase() {
                Phase::Orders => {
                    order(&self.reader().fleet(self.actor()).map(|unit| unit.0).collect::<Vec<_>>())
                }
                Phase::Movement => path(&[]),
                _ => pass(),
            };
            self.play(action, &[]);
        }
    }

    fn reach(&mut self, phase: Phase) {
        self.idle_until(|battle| battle.phase() == phase);
    }

    fn next_round(&mut self) {
        let round = self.state.round;
        self.idle_until(|battle| battle.state.round > round);
    }

    /// The dice that a battery would roll at a target; 0 if it cannot fire.
    fn dice(&self, unit: u8, battery: u8, target: u8) -> u8 {
        self.reader().aim(UnitId(unit), battery, UnitId(target)).map_or(0, |shot| shot.dice)
    }

    fn view(&self, viewer: Option<Seat>) -> Json {
        json!(self.reader().view(viewer))
    }

    fn templates(&self) -> Json {
        json!(self.reader().templates(self.actor()))
    }

    fn sentences(&self, viewer: Option<Seat>) -> Vec<String> {
        let names = SeatNames(vec!["North".to_owned(), "South".to_owned()]);
        let heard = self.log.iter().filter(|(audience, _)| audience.includes(viewer));
        heard.map(|(_, event)| SpaceFleet::narrate(&self.setup, event, &names)).collect()
    }

    /// The winning seats and the reason.
    fn result(&self) -> Option<(Vec<u8>, &'static str)> {
        self.reader()
            .outcome()
            .map(|outcome| (outcome.winners.iter().map(|seat| seat.0).collect(), outcome.reason))
    }
}
