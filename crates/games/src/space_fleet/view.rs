//! What a seat or a spectator sees: everything but another seat's written order.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::geometry::{Band, CLOSE, DEPLOYMENT, INCH, Pose, Sector, TABLE};
use super::handles::StateReader;
use super::movement::{TURN_COSTS, TurnCost};
use super::profile::{Class, Side};
use super::setup::{DamageDie, UnitId};
use super::state::{Boosts, Step};
use super::tactic::Timing;
use super::volley::Volley;
use crate::engine::Seat;
use quarterdeck_cards::catalogue::CardId;

/// The kind of decision that the battle waits for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    Placement,
    Orders,
    Dives,
    Preparation,
    Command,
    Movement,
    Fire,
    Reroll,
    Reroute,
    Action,
    Over,
}

impl Step {
    pub(super) fn phase(&self) -> Phase {
        match self {
            Self::Placement { .. } => Phase::Placement,
            Self::Orders => Phase::Orders,
            Self::Dives { .. } => Phase::Dives,
            Self::Preparation { .. } => Phase::Preparation,
            Self::Command { .. } => Phase::Command,
            Self::Movement { .. } => Phase::Movement,
            Self::Fire { .. } => Phase::Fire,
            Self::Reroll(_) => Phase::Reroll,
            Self::Reroute { .. } => Phase::Reroute,
            Self::Actions { .. } => Phase::Action,
            Self::Over => Phase::Over,
        }
    }
}

/// A space fleet battle. Lengths are in thousandths of an inch, and angles in whole degrees.
#[derive(Debug, Serialize, ToSchema)]
pub(super) struct View {
    /// 0 during placement.
    round: u8,
    /// The last round that will be played.
    rounds: u8,
    phase: Phase,
    /// Who goes first in each round; null during placement.
    starter: Option<Seat>,
    /// The unit whose activation this is.
    active_unit: Option<UnitId>,
    /// In the phase `command`, how many more squadrons the active ship may command.
    command_left: Option<u8>,
    /// In the phase `reroll`, the dice that may be rerolled.
    volley: Option<Volley>,
    /// In the phase `reroute`, the damage that the defender shares out.
    incoming: Option<Incoming>,
    damage_die: DamageDie,
    table: Measures,
    /// Every unit of both fleets, in order of id.
    units: Vec<Unit>,
    /// By seat.
    players: Vec<Player>,
}

/// Damage that has struck a shield region, and does not exceed it.
#[derive(Debug, Serialize, ToSchema)]
struct Incoming {
    target: UnitId,
    region: Sector,
    damage: u8,
}

/// The lengths that the rules use.
#[derive(Debug, Serialize, ToSchema)]
struct Measures {
    /// The length of one inch.
    inch: i32,
    /// The side of the square table.
    size: i32,
    /// The depth of the strips for placement: seat 0's at `y` 0, and seat 1's opposite.
    deployment: i32,
    /// The limit of short range, from edge to edge. Each limit belongs to its own band.
    short_range: i32,
    /// The limit of medium range, and of command.
    medium_range: i32,
    far_range: i32,
    /// The reach of a dive, and of an escort.
    close_range: i32,
    turn_costs: Vec<TurnCost>,
}

/// A ship or a squadron.
#[derive(Debug, Serialize, ToSchema)]
struct Unit {
    id: UnitId,
    seat: Seat,
    card: CardId,
    /// What the log calls it: the card's name, numbered where a fleet has several.
    name: String,
    class: Class,
    cost: u8,
    /// Null before it is placed and after it is destroyed.
    at: Option<Pose>,
    /// Of its round base.
    radius: i32,
    destroyed: bool,
    /// What is left of a ship's one hull, or of each craft of a squadron.
    hulls: Vec<u8>,
    /// What each of `hulls` started at.
    max_hull: u8,
    /// Four regions, one, or for a squadron none.
    shields: Vec<Shield>,
    /// The region that its owner has picked to regenerate in this round, in place of the weakest.
    regenerating: Option<Sector>,
    batteries: Vec<Battery>,
    /// What it can spend on a move, with its boosts and any charge.
    movement: i32,
    /// How many squadrons it can command, with its boosts.
    command: u8,
    boosts: Boosts,
    /// Whether its activation in this round has begun, or was skipped.
    activated: bool,
    /// Whether it has charged in this round.
    charged: bool,
    /// Whether it has moved or turned in this round.
    moved: bool,
    /// Whether this squadron holds a command die for its next volley.
    commanded: bool,
    /// Whether this squadron has an escort's die for its next volley.
    escorted: bool,
    commander_lost: bool,
    /// Whether it will miss its next activation.
    skips_activation: bool,
}

/// A shield region.
#[derive(Debug, Serialize, ToSchema)]
struct Shield {
    region: Sector,
    /// At 0 it is down, and does not regenerate.
    value: u8,
    max: u8,
}

/// A battery, with the dice that it has now at each band, before anything that depends on the target.
#[derive(Debug, Serialize, ToSchema)]
struct Battery {
    arc: Sector,
    short: u8,
    medium: u8,
    far: u8,
    /// Whether it has fired in this round.
    fired: bool,
}

/// One seat's fleet as a whole.
#[derive(Debug, Serialize, ToSchema)]
struct Player {
    side: Side,
    /// Of its units and tactics.
    cost: u16,
    /// The cost of the enemy units that are destroyed.
    score: u16,
    /// Its tactics, which are open to all.
    cards: Vec<Tactic>,
    /// Whether it has written this round's order.
    order_written: bool,
    /// The units still to activate, next first. Only their owner sees it.
    order: Option<Vec<UnitId>>,
}

/// A single-use card.
#[derive(Debug, Serialize, ToSchema)]
struct Tactic {
    card: CardId,
    phase: Timing,
    played: bool,
}

impl StateReader<'_> {
    pub(super) fn view(self, viewer: Option<Seat>) -> View {
        let state = self.state;
        let options = self.setup.options;
        let mut command_left = None;
        let mut volley = None;
        let mut incoming = None;
        match state.step {
            Step::Command { left, .. } => command_left = Some(left),
            Step::Reroll(ref rolled) => volley = Some(rolled.clone()),
            Step::Reroute { target, region, damage, .. } => {
                incoming = Some(Incoming { target, region, damage })
            }
            _ => {}
        }
        View {
            round: state.round,
            rounds: options.rounds,
            phase: state.step.phase(),
            starter: (state.round > 0).then_some(state.starter),
            active_unit: state.step.active_unit(),
            command_left,
            volley,
            incoming,
            damage_die: options.damage_die,
            table: Measures {
                inch: INCH,
                size: TABLE,
                deployment: DEPLOYMENT,
                short_range: Band::Short.limit(),
                medium_range: Band::Medium.limit(),
                far_range: Band::Far.limit(),
                close_range: CLOSE,
                turn_costs: TURN_COSTS.to_vec(),
            },
            units: self.setup.ids().map(|unit| self.unit_view(unit)).collect(),
            players: Seat::all(2).map(|seat| self.player_view(seat, viewer)).collect(),
        }
    }

    fn unit_view(self, id: UnitId) -> Unit {
        let bought = &self.setup.units[id.index()];
        let profile = &self.setup[id];
        let unit = &self.state[id];
        let shield = |&region: &Sector| Shield { region, value: unit.shield(region), max: profile.shields };
        let batteries = profile.batteries.iter().zip(0..).map(|(&battery, index)| {
            let [short, medium, far] = Band::NEAREST_FIRST.map(|band| self.firepower(id, battery, band));
            Battery { arc: battery.arc, short, medium, far, fired: unit.deeds.has_fired(index) }
        });
        Unit {
            id,
            seat: bought.seat,
            card: bought.card.clone(),
            name: bought.name.clone(),
            class: profile.class,
            cost: profile.cost,
            at: unit.pose,
            radius: profile.class.radius(),
            destroyed: unit.is_destroyed(),
            hulls: unit.hulls[..profile.craft.into()].to_vec(),
            max_hull: profile.hull,
            shields: profile.regions().iter().map(shield).collect(),
            regenerating: unit.deeds.favoured,
            batteries: batteries.collect(),
            movement: self.allowance(id),
            command: self.command(id),
            boosts: unit.boosts,
            activated: unit.deeds.activated,
            charged: unit.has_charged(),
            moved: unit.deeds.moved,
            commanded: unit.commanded,
            escorted: self.has_escort_die(id),
            commander_lost: unit.commander_lost,
            skips_activation: unit.skips_activation,
        }
    }

    fn player_view(self, seat: Seat, viewer: Option<Seat>) -> Player {
        let order = self.state.orders[seat].as_ref();
        let tactics =
            self.setup.tactics.iter().zip(self.state.played).filter(|(tactic, _)| tactic.seat == seat);
        Player {
            side: self.setup.side(seat),
            cost: self.setup.cost(seat),
            score: self.score(seat),
            cards: tactics
                .map(|(tactic, played)| Tactic {
                    card: tactic.card.clone(),
                    phase: tactic.rules.timing,
                    played,
                })
                .collect(),
            order_written: order.is_some(),
            order: order.filter(|_| viewer == Some(seat)).map(|units| units.to_vec()),
        }
    }
}
