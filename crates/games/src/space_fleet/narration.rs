//! Events as sentences.

use std::fmt::Display;

use super::event::Event;
use super::geometry::Pose;
use super::movement::Inches;
use super::setup::{Setup, UnitId};
use super::view::Phase;
use super::volley::{Die, Roll};
use crate::engine::{Seat, SeatNames};

fn list(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

fn place(pose: Pose) -> String {
    let [x, y] = [pose.x, pose.y].map(|length| Inches(length.into()).number());
    format!("({x}, {y}), heading {}", pose.heading)
}

struct Narrator<'a> {
    setup: &'a Setup,
    names: &'a SeatNames,
}

pub(super) fn narrate(setup: &Setup, event: &Event, names: &SeatNames) -> String {
    Narrator { setup, names }.sentence(event) + "."
}

impl Narrator<'_> {
    fn name(&self, unit: UnitId) -> &str {
        &self.setup.units[unit.index()].name
    }

    fn unit(&self, unit: UnitId) -> String {
        format!("{}'s {}", self.names.of(self.setup.owner(unit)), self.name(unit))
    }

    fn by_seat(&self, numbers: &[impl Display]) -> String {
        list(Seat::all(2).zip(numbers).map(|(seat, number)| format!("{} {number}", self.names.of(seat))))
    }

    /// The faces, grouped by craft where the target has several.
    fn faces(&self, dice: &[Die], target: UnitId) -> String {
        let faces = |dice: &[Die]| list(dice.iter().map(|die| die.face));
        if !self.setup[target].class.is_squadron() {
            return faces(dice);
        }
        let groups = dice.chunk_by(|one, next| one.craft == next.craft);
        groups
            .map(|group| format!("{} at craft {}", faces(group), group[0].craft + 1))
            .collect::<Vec<_>>()
            .join(" and ")
    }

    fn sentence(&self, event: &Event) -> String {
        let the = |unit: &UnitId| self.unit(*unit);
        let who = |seat: &Seat| self.names.of(*seat);
        match event {
            Event::Placed { unit, at } => format!("{} is placed at {}", the(unit), place(*at)),
            Event::InitiativeRolled { rolls } => {
                format!("The rolls for initiative are {}", self.by_seat(rolls))
            }
            Event::InitiativeWon { seat, costs } => {
                format!("{} goes first (fleet costs: {})", who(seat), self.by_seat(costs))
            }
            Event::RoundStarted { round } => format!("Round {round} begins"),
            Event::OrderWritten { seat, units: None } => format!("{} writes an order", who(seat)),
            Event::OrderWritten { seat, units: Some(units) } => {
                format!("{} writes an order: {}", who(seat), list(units.iter().map(|&unit| self.name(unit))))
            }
            Event::Dived { unit, target, roll } => {
                format!("{} dives into {} and rolls {roll}", the(unit), the(target))
            }
            Event::SaveRolled { unit, roll, saved } => {
                format!(
                    "{} rolls {roll} and {} its commander",
                    the(unit),
                    if *saved { "keeps" } else { "loses" }
                )
            }
            Event::CardPlayed { seat, card, unit } => {
                let tactic = self.setup.tactics.iter().find(|tactic| tactic.card == *card);
                let name = tactic.map_or(card.as_str(), |tactic| &tactic.name);
                format!("{} plays {name} on {}", who(seat), self.name(*unit))
            }
            Event::Activated { unit } => format!("{} activates", the(unit)),
            Event::ActivationSkipped { unit } => format!("{} misses its activation", the(unit)),
            Event::Commanded { unit, squadron } => {
                format!("{} gives {} a die", the(unit), self.name(*squadron))
            }
            Event::Charged { unit, rolls } => {
                format!("{} charges, rolling {} for extra inches", the(unit), list(rolls))
            }
            Event::Moved { unit, cost: 0, .. } => format!("{} holds still", the(unit)),
            Event::Moved { unit, to, cost, .. } => {
                format!("{} spends {} to reach {}", the(unit), Inches(*cost), place(*to))
            }
            Event::Fired { battery, band, volley } => format!(
                "{} fires its {} battery at {}{} at {} range, rolling {}: {} of {} hit",
                the(&volley.unit),
                self.setup[volley.unit].batteries[usize::from(*battery)].arc.name(),
                volley.region.map_or(String::new(), |region| format!("the {} shield of ", region.name())),
                the(&volley.target),
                band.name(),
                self.faces(&volley.dice, volley.target),
                volley.hits().count(),
                volley.dice.len(),
            ),
            Event::DamageRolled { unit, target, dice, damage } => {
                format!("{} rolls {} for {damage} damage", the(unit), self.faces(dice, *target))
            }
            Event::Rerolled { unit, roll, from, to, .. } => {
                format!(
                    "{} rerolls a {} die from {from} to {to}",
                    the(unit),
                    if *roll == Roll::Hit { "hit" } else { "damage" }
                )
            }
            Event::ShieldDamaged { unit, region, damage, left } => {
                format!("{} takes {damage} damage on its {} shield, leaving {left}", the(unit), region.name())
            }
            Event::HullDamaged { unit, craft, damage, left } if self.setup[*unit].class.is_squadron() => {
                format!("{} takes {damage} damage on craft {}, leaving {left}", the(unit), craft + 1)
            }
            Event::HullDamaged { unit, damage, left, .. } => {
                format!("{} takes {damage} hull damage, leaving {left}", the(unit))
            }
            Event::Destroyed { unit } => format!("{} is destroyed", the(unit)),
            Event::DamageShifted { unit, from, to } => {
                format!(
                    "{} moves 1 damage from its {} shield to its {} shield",
                    the(unit),
                    from.name(),
                    to.name()
                )
            }
            Event::SupportCalled { unit } => {
                format!("{} calls for support: +1 command next round", the(unit))
            }
            Event::FireCoordinated { unit } => format!("{} coordinates fire: a reroll next round", the(unit)),
            Event::FullAheadOrdered { unit } => {
                format!("{} goes full ahead: double movement next round", the(unit))
            }
            Event::CameAbout { unit, heading } => format!("{} comes about to heading {heading}", the(unit)),
            Event::RepairRolled { unit, region, roll, restored } => {
                let result = if *restored { "restores" } else { "fails to restore" };
                format!("{} rolls {roll} and {result} its {} shield", the(unit), region.name())
            }
            Event::Regenerated { unit, region } => {
                format!("{} regains 1 on its {} shield", the(unit), region.name())
            }
            Event::Passed { seat, phase: Phase::Fire } => format!("{} holds fire", who(seat)),
            Event::Passed { seat, phase: Phase::Reroll } => format!("{} lets the dice stand", who(seat)),
            Event::Passed { seat, .. } => format!("{} passes", who(seat)),
            Event::BattleEnded { scores } => {
                format!("The battle ends (points destroyed: {})", self.by_seat(scores))
            }
        }
    }
}
