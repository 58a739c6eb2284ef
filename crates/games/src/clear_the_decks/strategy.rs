//! How the bots judge a battle.

use super::action::Move;
use super::cannon::{Cannon, TOKEN_LIMIT};
use super::cards::{Kind, Rules};
use super::check::MoveChecker;
use super::effects::{EnemyEffect, Power};
use super::setup::Setup;
use super::state::{Attack, Ending, Phase, Player, Stack, State};
use super::{ClearTheDecks, Resolver};
use crate::bots::{Effort, Strategy};
use crate::engine::{Chance, Events, Rulebook, Seat, Seeded};

// Worths are counted in tokens on a cannon.
const CANNON: f32 = 1.5;
const READY: f32 = 0.35;
const OVERRUN: f32 = 1.0;
const ENEMY_CARD: f32 = 1.8;
/// What each turn adds to that, or a team could shelter behind harmless cards until the turn limit.
const IMPATIENCE: f32 = 0.02;
/// A card that is showing and will counterattack unless the next seat deals with it.
const THREAT: f32 = 0.9;
const HINDRANCE: f32 = 0.3;
/// Each further copy of a card in one hand is worth this share of the one before.
const COPY: f32 = 0.7;
/// A small cost for asking, so that a bot asks only for help that gains something.
const FAVOUR: f32 = 0.05;
/// The lead at which a win is about three times as likely as a loss.
const SCALE: f32 = 20.0;

impl Strategy for ClearTheDecks {
    const EFFORT: Effort = Effort { work: 8_000, breadth: 6, ..Effort::DEFAULT };

    /// A turn that has begun is first played out by the rollout policy. A card that only prepares a shot then shows
    /// its worth, and ending the turn looks no worse than putting off the counterattack.
    fn evaluate(setup: &Setup, state: &State, _seat: Seat) -> f32 {
        if state.phase == Phase::Attack && state.attack == Attack::default() {
            return odds(setup, state, 0.0);
        }
        let mut world = state.clone();
        let chance = &mut Seeded::new(0);
        let events = &mut Events::ignored();
        while world.turn == state.turn
            && let Some(seat) = Self::to_act(setup, &world).first()
        {
            let chosen = habit(MoveChecker { setup, state: &world, seat });
            Resolver { setup, state: &mut world, chance, events }.make(seat, chosen);
        }
        let is_asking = matches!(state.phase, Phase::Asking { .. });
        odds(setup, &world, if is_asking { FAVOUR } else { 0.0 })
    }

    fn first_player(_setup: &Setup, _state: &State) -> Seat {
        Seat(0)
    }

    fn turn(_setup: &Setup, state: &State) -> u32 {
        state.turn.into()
    }

    fn rollout_move(
        setup: &Setup,
        state: &State,
        seat: Seat,
        moves: &[Move],
        _chance: &mut dyn Chance,
    ) -> Option<usize> {
        let chosen = habit(MoveChecker { setup, state, seat });
        moves.iter().position(|listed| *listed == chosen)
    }
}

/// Fires at the worst threat until nothing can be hit, helps when asked, and keeps the better cards.
fn habit(judge: MoveChecker) -> Move {
    let MoveChecker { setup, state, seat } = judge;
    let is_allowed = |chosen: &Move| judge.allows(*chosen).is_ok();
    let most_dangerous = |places: &mut dyn Iterator<Item = (u8, Move)>| {
        places.max_by_key(|(place, _)| menace(setup, state.stack(*place))).map(|(_, chosen)| chosen)
    };
    let chosen = match state.phase {
        Phase::Asking { card, .. } => judge.help_with(card).find(is_allowed),
        Phase::Consequences => most_dangerous(
            &mut state.silenceable(setup).into_iter().map(|place| (place, Move::Silence(place))),
        ),
        Phase::Discard => {
            let cards = worths(setup, state.player(seat)).zip(&state.player(seat).hand);
            cards.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, card)| Move::Discard(*card))
        }
        Phase::Attack | Phase::Over(_) => most_dangerous(
            &mut judge.firings().map(|it| (it.stack, Move::Fire(it))).filter(|(_, it)| is_allowed(it)),
        ),
    };
    chosen.unwrap_or(Move::EndTurn)
}

/// Roughly the tokens that a stack's top card costs each turn.
fn menace(setup: &Setup, stack: &Stack) -> u8 {
    let harm = |deed| match deed {
        EnemyEffect::Fire { damage: tokens } | EnemyEffect::Board { tokens } => tokens.0,
        _ => 1,
    };
    stack.top().filter(|_| !stack.silenced).map_or(0, |card| setup[card].counterattacks().map(harm).sum())
}

fn odds(setup: &Setup, state: &State, handicap: f32) -> f32 {
    if let Phase::Over(ending) = state.phase {
        return if ending == Ending::ShipSunk { 1.0 } else { 0.0 };
    }
    let crew = |player: &Player| player.cannon.iter().map(strength).chain(worths(setup, player)).sum::<f32>();
    let per_card = ENEMY_CARD + IMPATIENCE * f32::from(state.turn);
    let enemy = |stack: &Stack| {
        let left = if stack.has_hull(setup) { stack.layers.len() - 1 } else { 0 };
        per_card * left as f32 + THREAT * f32::from(menace(setup, stack))
    };
    let lead = state.players.iter().map(crew).sum::<f32>()
        - state.stacks.iter().map(enemy).sum::<f32>()
        - HINDRANCE * state.hindrances.len() as f32
        - handicap;
    1.0 / (1.0 + (-lead / SCALE).exp())
}

fn strength(cannon: &Cannon) -> f32 {
    let tokens_left = f32::from(TOKEN_LIMIT - cannon.damage - cannon.boarders);
    let state = match (cannon.is_overrun(), cannon.ready) {
        (true, _) => -OVERRUN,
        (false, true) => READY,
        (false, false) => 0.0,
    };
    CANNON + tokens_left + state
}

/// The worth of each card in a hand, in order.
fn worths(setup: &Setup, player: &Player) -> impl Iterator<Item = f32> {
    player.hand.chunk_by(PartialEq::eq).flat_map(|copies| {
        std::iter::successors(Some(worth(&setup[copies[0]])), |worth| Some(worth * COPY)).take(copies.len())
    })
}

/// Somewhat less than the card gains when it is used well.
fn worth(rules: &Rules) -> f32 {
    let of_power = |power: &Power| match power {
        Power::Capture {} => 1.8,
        Power::Destroy { .. } | Power::Evade {} => 0.9,
        Power::Repair { tokens } => 0.6 * f32::from(tokens.0),
        Power::Repel { tokens } => 0.2 * f32::from(tokens.0),
        Power::AnySize {} | Power::AnyShot {} | Power::DoubleShot {} | Power::Brace {} => 0.4,
        Power::Jinx {} => -0.4,
        _ => 0.1,
    };
    if rules.kind == Kind::Ammunition { 0.5 } else { rules.powers.iter().map(of_power).sum() }
}
