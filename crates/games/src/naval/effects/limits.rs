//! Which cards may bear which effects, and how large their numbers may be.

use std::fmt::Display;
use std::mem::discriminant;
use std::ops::RangeInclusive;

use super::{Effect, Modifier, Step, Subject, Trigger, Units};
use crate::naval::card::{CardRules, Kind, RANKS};
use quarterdeck_cards::catalogue::CardFault;

const MAX_EFFECTS: usize = 4;
const STEPS: RangeInclusive<usize> = 1..=4;
const AMOUNTS: RangeInclusive<u8> = 1..=99;

type Checked = Result<(), String>;

pub(in crate::naval) fn check(card: &CardRules) -> Result<(), CardFault> {
    let fault = |message| CardFault::new("effects", message);
    between("The number of effects", card.effects.len(), 0..=MAX_EFFECTS).map_err(fault)?;
    card.effects.iter().enumerate().try_for_each(|(index, effect)| {
        let earlier = &card.effects[..index];
        require(!earlier.iter().any(|other| clashes(effect, other)), "It clashes with an earlier effect.")
            .and_then(|()| check_effect(card, effect))
            .map_err(|message| fault(format!("[{index}]: {message}")))
    })
}

fn require(holds: bool, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(message.to_owned()) }
}

fn between<N: PartialOrd + Display>(name: &str, number: N, range: RangeInclusive<N>) -> Checked {
    if range.contains(&number) {
        return Ok(());
    }
    Err(format!("{name} must be from {} to {}, not {number}.", range.start(), range.end()))
}

/// Most kinds of effect stand once on a card, and a card asks for one choice at most.
fn clashes(effect: &Effect, other: &Effect) -> bool {
    match (effect, other) {
        (Effect::Ability(_) | Effect::Trigger { .. } | Effect::Aura { .. }, _) => false,
        (Effect::Play(_), Effect::Block {}) | (Effect::Block {}, Effect::Play(_)) => true,
        _ => discriminant(effect) == discriminant(other),
    }
}

fn suits(effect: &Effect, kind: Kind) -> bool {
    match effect {
        Effect::Play(_) => matches!(kind, Kind::Action | Kind::Environment),
        Effect::Ability(_) | Effect::Trigger { when: Trigger::Arrival, .. } => {
            kind.is_unit() && kind != Kind::Base
        }
        Effect::Trigger { when: Trigger::TurnStart, .. } | Effect::Aura { .. } => {
            kind.is_unit() || kind == Kind::Environment
        }
        Effect::Trigger { when: Trigger::PortStrike, .. } | Effect::Siege { .. } | Effect::Ram { .. } => {
            kind.is_vessel()
        }
        Effect::Trigger { .. } | Effect::Armor { .. } => kind.is_unit(),
        Effect::Ambush { .. } => kind == Kind::Fortification,
        Effect::Orders { .. } => kind == Kind::SupportCraft,
        Effect::Deploy { .. } => kind == Kind::Deploy,
        Effect::Block {} | Effect::Current { .. } | Effect::Duration { .. } => kind == Kind::Environment,
    }
}

fn check_effect(card: &CardRules, effect: &Effect) -> Checked {
    if !suits(effect, card.kind) {
        return Err(format!("A card of type {} cannot have this effect.", card.kind.name()));
    }
    let on_board = card.kind.is_unit();
    let scope = Scope { kind: card.kind, has_target: false, has_self: on_board, has_center: on_board };
    match effect {
        Effect::Play(play) => {
            require(!play.any_phase || card.kind == Kind::Action, "Only an Action has any_phase.")?;
            scope.aimed(play.target.as_ref())?.steps(&play.steps)
        }
        Effect::Ability(ability) => {
            between("energy", ability.energy, 0..=card.energy)?;
            scope.aimed(ability.target.as_ref())?.steps(&ability.steps)
        }
        Effect::Trigger { when, steps } => {
            Scope { has_self: on_board && *when != Trigger::Destruction, ..scope }.steps(steps)
        }
        Effect::Aura { units, by } => {
            require(on_board || !units.is_one_sided(), "An environment's aura treats both players alike.")?;
            scope.units(units).and(check_modifier(*by))
        }
        Effect::Armor { amount }
        | Effect::Ram { amount }
        | Effect::Siege { amount }
        | Effect::Ambush { amount } => between("amount", *amount, AMOUNTS),
        Effect::Orders { orders } => {
            let repeats = orders.iter().enumerate().any(|(index, order)| orders[..index].contains(order));
            require(!repeats, "Each order is listed once.")
        }
        Effect::Deploy { max_rank, steps } => {
            max_rank.map_or(Ok(()), |rank| between("max_rank", rank, RANKS))?;
            if steps.is_empty() { Ok(()) } else { scope.aimed(Some(&Units::default()))?.steps(steps) }
        }
        Effect::Duration { rounds } => {
            require(card.lasting, "Only a lasting card has a duration.")?;
            between("rounds", *rounds, 2..=20)
        }
        Effect::Block {} | Effect::Current { .. } => Ok(()),
    }
}

fn check_modifier(by: Modifier) -> Checked {
    require(by != Modifier::default(), "A modifier changes attack, defense or movement.")?;
    between("attack", by.attack, -50..=50)?;
    between("defense", by.defense, -50..=50)?;
    between("movement", by.movement, -9..=9)
}

/// What the steps of one effect can refer to.
#[derive(Clone, Copy)]
struct Scope {
    kind: Kind,
    has_target: bool,
    has_self: bool,
    has_center: bool,
}

impl Scope {
    fn aimed(self, target: Option<&Units>) -> Result<Scope, String> {
        let Some(target) = target else { return Ok(self) };
        self.units(target)?;
        Ok(Scope { has_target: true, has_center: true, ..self })
    }

    fn units(self, units: &Units) -> Checked {
        units.max_rank.map_or(Ok(()), |rank| between("max_rank", rank, RANKS))?;
        units.within.map_or(Ok(()), |spaces| {
            require(self.has_center, "within needs a target or a unit to measure from.")?;
            between("within", spaces, 1..=8)
        })
    }

    fn steps(self, steps: &[Step]) -> Checked {
        between("The number of steps", steps.len(), STEPS)?;
        steps.iter().try_for_each(|step| self.step(step))
    }

    fn step(self, step: &Step) -> Checked {
        match step.subject() {
            Some(Subject::Target) => require(self.has_target, "No target is chosen here.")?,
            Some(Subject::Itself) => require(self.has_self, "The card itself is not on the board here.")?,
            Some(Subject::Each(units)) => self.units(units)?,
            None => {}
        }
        match *step {
            Step::Damage { amount, .. }
            | Step::Repair { amount, .. }
            | Step::DamagePort { amount, .. }
            | Step::RepairPort { amount, .. } => between("amount", amount, AMOUNTS),
            Step::Recharge { amount, .. } => between("amount", amount, 1..=9),
            Step::Boost { by, .. } | Step::Refit { by, .. } => check_modifier(by),
            Step::Push { spaces, .. } | Step::Tow { spaces, .. } => between("spaces", spaces, 1..=4),
            Step::Draw { cards, .. } | Step::Discard { cards, .. } => between("cards", cards, 1..=5),
            Step::ReadyStars { stars } => between("stars", stars, 1..=5),
            // Actions cost stars, which run out; units that rallied each other would never stop.
            Step::Rally { .. } => require(self.kind == Kind::Action, "Only an Action may rally."),
            Step::Destroy { .. }
            | Step::Recall { .. }
            | Step::Stall { .. }
            | Step::Reveal { .. }
            | Step::Salvage { .. } => Ok(()),
        }
    }
}
