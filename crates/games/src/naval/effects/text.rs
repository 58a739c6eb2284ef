//! A card's rules text, derived from its effects so that the two cannot disagree.

use std::fmt;

use super::{
    Ability, Class, Effect, Flow, Modifier, Order, Side, Step, Subject, Trigger, Units, Waters, Who,
};
use crate::naval::card::{CardRules, Kind};

pub(in crate::naval) fn card_text(card: &CardRules) -> String {
    if card.effects.is_empty() {
        return String::new();
    }
    let keyword = match card.duration() {
        Some(rounds) => Some(format!("LASTING ({rounds} rounds).")),
        None if card.lasting => Some("LASTING.".to_owned()),
        None => card.swift.then(|| "Swift.".to_owned()),
    };
    let wording = Wording::of(card);
    sentences(keyword.into_iter().chain(card.effects.iter().map(|effect| wording.effect(effect))))
}

pub(in crate::naval) fn ability_text(card: &CardRules, ability: &Ability) -> String {
    Wording::of(card).ability(ability)
}

/// Such as "an enemy ship in your cove".
pub(in crate::naval) fn target_text(card: &CardRules, target: &Units) -> String {
    Wording::of(card).one(target)
}

fn sentences(parts: impl Iterator<Item = String>) -> String {
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

fn counted(count: u8, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

fn listed(items: &[impl AsRef<str>], conjunction: &str) -> String {
    match &items.iter().map(AsRef::as_ref).collect::<Vec<_>>()[..] {
        [rest @ .., last] if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        fewer => fewer.concat(),
    }
}

impl fmt::Display for Modifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let numbers = [(self.attack, "attack"), (self.defense, "defense"), (self.movement, "movement")];
        let changes = numbers.iter().filter(|(by, _)| *by != 0).map(|(by, name)| format!("{by:+} {name}"));
        formatter.write_str(&listed(&changes.collect::<Vec<_>>(), "and"))
    }
}

/// What the wording of one card's text depends on.
#[derive(Clone, Copy)]
struct Wording {
    kind: Kind,
    /// What distances are measured from.
    center: &'static str,
}

impl Wording {
    const ITSELF: &str = "this unit";

    fn of(card: &CardRules) -> Self {
        Self { kind: card.kind, center: Self::ITSELF }
    }

    fn effect(self, effect: &Effect) -> String {
        match effect {
            Effect::Play(play) => {
                let takes_sides = play.target.is_some() || play.steps.iter().any(is_one_sided);
                let lead =
                    if self.kind == Kind::Environment && takes_sides { "Priority player: " } else { "" };
                let timing = if play.any_phase { " You may also play this in your Move phase." } else { "" };
                format!("{lead}{}{timing}", self.aimed(play.target.as_ref(), &play.steps))
            }
            Effect::Ability(ability) => self.ability(ability),
            Effect::Trigger { when, steps } => format!("{}: {}", self.moment(*when), self.steps(steps)),
            Effect::Aura { units, by } => format!("Each {} has {by}.", self.noun(units)),
            Effect::Armor { amount } => format!("Armor {amount} (takes {amount} less damage from each hit)."),
            Effect::Ram { amount } => {
                format!("Ram {amount} (deals {amount} more damage in battles it starts).")
            }
            Effect::Siege { amount } => format!("Siege {amount} (strikes a port for {amount} more)."),
            Effect::Ambush { amount } => {
                format!("Ambush {amount} (deals {amount} more damage if attacked while face down).")
            }
            Effect::Orders { orders } if orders.is_empty() => "Cannot move, attack or strike a port.".into(),
            Effect::Orders { orders } => {
                let names = orders.iter().map(|order| match order {
                    Order::Move => "move",
                    Order::Attack => "attack",
                    Order::StrikePort => "strike the port",
                });
                format!("May {}.", listed(&names.collect::<Vec<_>>(), "or"))
            }
            Effect::Deploy { max_rank, steps } => {
                let craft = Units { class: Class::SupportCraft, max_rank: *max_rank, ..Units::default() };
                let afterwards = Wording { center: "it", ..self }.steps(steps);
                sentences([format!("Deploy {}.", self.one(&craft)), afterwards].into_iter())
            }
            Effect::Block {} => {
                "Priority player: Choose an empty space in the neutral row. Nothing can enter it.".into()
            }
            Effect::Current { toward } => format!(
                "At the start of each turn, each vessel in the neutral row drifts 1 space {}.",
                match toward {
                    Flow::East => "east, to the next higher column",
                    Flow::West => "west, to the next lower column",
                }
            ),
            // It is part of the keyword.
            Effect::Duration { .. } => String::new(),
        }
    }

    fn moment(self, when: Trigger) -> &'static str {
        match when {
            Trigger::Arrival if self.kind == Kind::SupportCraft => "When deployed",
            Trigger::Arrival if self.kind == Kind::Fortification => "When launched face up",
            Trigger::Arrival => "When launched",
            Trigger::TurnStart if self.kind == Kind::Environment => "Each player, at the start of their turn",
            Trigger::TurnStart => "At the start of your turn",
            Trigger::PortStrike => "After it strikes a port",
            Trigger::Victory => "After it wins a battle",
            Trigger::Destruction => "When destroyed",
        }
    }

    fn ability(self, ability: &Ability) -> String {
        let cost = if ability.energy == 0 { String::new() } else { format!(" ({} energy)", ability.energy) };
        format!("Ability{cost}: {}", self.aimed(ability.target.as_ref(), &ability.steps))
    }

    fn aimed(self, target: Option<&Units>, steps: &[Step]) -> String {
        match target {
            Some(target) => {
                format!("Choose {}. {}", self.one(target), Wording { center: "it", ..self }.steps(steps))
            }
            None => self.steps(steps),
        }
    }

    fn steps(self, steps: &[Step]) -> String {
        sentences(steps.iter().map(|step| self.step(step)))
    }

    fn step(self, step: &Step) -> String {
        let on = match step.subject() {
            Some(Subject::Each(units)) => format!("each {}", self.noun(units)),
            Some(Subject::Itself) => Self::ITSELF.to_owned(),
            Some(Subject::Target) | None => "it".to_owned(),
        };
        let (player, s, their, port) = match step.who() {
            Some(Who::Enemy) => ("Your opponent", "s", "their", "the enemy port"),
            Some(Who::Both) => ("Each player", "s", "their", "each port"),
            Some(Who::You) | None => ("You", "", "your", "your port"),
        };
        match *step {
            Step::Damage { amount, .. } => format!("Deal {amount} damage to {on}."),
            Step::Repair { amount, .. } => format!("Remove {amount} damage from {on}."),
            Step::Boost { by, .. } => format!("Give {on} {by} until the end of the turn."),
            Step::Refit { by, .. } => format!("Give {on} {by} while it stays in play."),
            Step::Destroy { .. } => format!("Destroy {on}."),
            Step::Recall { .. } => format!("Return {on} to its owner's hand."),
            Step::Push { spaces, .. } => {
                format!("Push {on} {} toward its own port.", counted(spaces, "space"))
            }
            Step::Tow { spaces, .. } => {
                format!("Tow {on} {} away from its own port.", counted(spaces, "space"))
            }
            Step::Stall { .. } => format!("Stall {on} (it cannot act in its owner's next turn)."),
            Step::Rally { .. } => format!("Rally {on} (if it has acted this turn, it may act again)."),
            Step::Reveal { .. } => format!("Turn {on} face up."),
            Step::Recharge { amount, .. } => format!("Restore {amount} energy to {on}."),
            Step::Draw { cards, .. } => format!("{player} draw{s} {}.", counted(cards, "card")),
            Step::Discard { cards, .. } => {
                format!("{player} discard{s} {} at random.", counted(cards, "card"))
            }
            Step::Salvage { .. } => {
                format!("{player} return{s} the newest ship in {their} discard pile to {their} hand.")
            }
            Step::DamagePort { amount, .. } => format!("Deal {amount} damage to {port}."),
            Step::RepairPort { amount, .. } => format!("Restore {amount} HP to {port}."),
            Step::ReadyStars { stars } => format!("Ready {}.", counted(stars, "star")),
        }
    }

    fn one(self, units: &Units) -> String {
        match self.noun(units) {
            noun if noun.starts_with("other") => format!("an{noun}"),
            noun if noun.starts_with("enemy") => format!("an {noun}"),
            noun => format!("a {noun}"),
        }
    }

    fn noun(self, units: &Units) -> String {
        let might_be_itself = self.kind.is_unit()
            && units.class.includes(self.kind)
            && units.side != Some(Side::Enemy)
            && (units.within.is_none() || self.center != Self::ITSELF);
        let words = [
            might_be_itself.then_some("other"),
            units.damaged.then_some("damaged"),
            units.side.map(|side| if side == Side::Friendly { "friendly" } else { "enemy" }),
            Some(class_name(units.class)),
        ];
        let rank = units.max_rank.map(|rank| format!("of rank {rank} or less"));
        let waters = units.waters.map(|waters| match waters {
            Waters::YourCove => "in your cove",
            Waters::EnemyCove => "in the enemy cove",
            Waters::Neutral => "in the neutral row",
            Waters::Ports => "in either port",
        });
        let distance = units.within.map(|spaces| match spaces {
            1 => format!("next to {}", self.center),
            _ => format!("within {spaces} spaces of {}", self.center),
        });
        let words = words.into_iter().chain([rank.as_deref(), waters, distance.as_deref()]);
        words.flatten().collect::<Vec<_>>().join(" ")
    }
}

fn class_name(class: Class) -> &'static str {
    match class {
        Class::Unit => "unit",
        Class::Vessel => "vessel",
        Class::Ship => "ship",
        Class::Flagship => "flagship",
        Class::SupportCraft => "support craft",
        Class::Structure => "structure",
        Class::Fortification => "fortification",
        Class::Base => "base",
    }
}

fn is_one_sided(step: &Step) -> bool {
    matches!(step.who(), Some(Who::You | Who::Enemy))
        || matches!(step.subject(), Some(Subject::Each(units)) if units.is_one_sided())
}
