//! Judges an action, and names the rule that it breaks.

mod cards;
mod units;

use super::action::{Action, Move};
use super::card::Blueprint;
use super::effects::{Units, target_text};
use super::grid::{Position, ROWS, Space, Spaces};
use super::scene::Scene;
use super::state::Phase;
use crate::engine::{Refusal, Seat};

type Judged<T = ()> = Result<T, Refusal>;

pub(super) fn check(scene: Scene, seat: Seat, action: &Action) -> Judged<Move> {
    if scene.state.is_over() {
        return Err(Refusal::game_over());
    }
    if seat != scene.state.decider {
        return Err(Refusal::not_your_turn());
    }
    let judge = Judge { scene, seat };
    match *action {
        Action::Launch { ref card, to, face_down, fallback } => judge.launch(card, to, face_down, fallback),
        Action::Play { ref card, target, from } => judge.play_action(card, target, from),
        Action::Deploy { ref card, ref craft, to, from } => judge.deploy(card, craft, to, from),
        Action::Move { from, to } => judge.sail(from, to),
        Action::Attack { from, to } => judge.attack(from, to),
        Action::StrikePort { from } => judge.strike_port(from),
        Action::UseAbility { from, ability, target } => judge.use_ability(from, ability, target),
        Action::Reveal { at } => judge.reveal(at),
        Action::BaseDraw { from } => judge.base_draw(from),
        Action::PlaceBase { to } => judge.place_base(to),
        Action::Choose { at } => judge.choose(at),
        Action::EndPhase {} => judge.in_turn().map(|()| Move::EndPhase),
    }
}

fn rule(holds: bool, code: &'static str, message: &str) -> Judged {
    if holds { Ok(()) } else { Err(Refusal::new(code, message)) }
}

#[derive(Clone, Copy)]
struct Judge<'a> {
    scene: Scene<'a>,
    seat: Seat,
}

impl Judge<'_> {
    fn in_turn(self) -> Judged {
        let phase = self.scene.state.phase;
        rule(phase != Phase::Setup, "wrong_phase", "Your base has to be placed first.")?;
        rule(phase != Phase::Environment, "wrong_phase", "The environment card's choice comes first.")
    }

    fn during(self, phase: Phase, message: &str) -> Judged {
        self.in_turn()?;
        rule(self.scene.state.phase == phase, "wrong_phase", message)
    }

    fn space(self, position: Position) -> Judged<Space> {
        let width = self.scene.setup.width;
        Space::at(position, width).ok_or_else(|| {
            let message = format!("The board has rows 0 to {} and columns 0 to {}.", ROWS - 1, width - 1);
            Refusal::new("off_board", message)
        })
    }

    fn enemies(self) -> Spaces {
        self.scene.state.board.held_by(self.seat.opponent())
    }

    fn vacant(self, at: Space) -> Judged {
        let occupied = self.scene.state.board.occupied().contains(at);
        rule(!occupied, "space_occupied", "A space holds one card, and that one is taken.")?;
        rule(self.scene.open.contains(at), "space_blocked", "An environment card has blocked that space.")
    }

    /// Checks the target given against the one that `card` asks for.
    fn target(
        self,
        card: &Blueprint,
        wanted: Option<&Units>,
        given: Option<Position>,
        candidates: impl FnOnce(&Units) -> Spaces,
    ) -> Judged<Option<Space>> {
        let Some(wanted) = wanted else {
            return rule(given.is_none(), "invalid_target", "This takes no target.").map(|()| None);
        };
        let refusal = |code| Refusal::new(code, format!("The target must be {}.", target_text(card, wanted)));
        let target = self.space(given.ok_or_else(|| refusal("target_required"))?)?;
        if candidates(wanted).contains(target) { Ok(Some(target)) } else { Err(refusal("invalid_target")) }
    }

    fn place_base(self, to: Position) -> Judged<Move> {
        rule(
            self.scene.state.phase == Phase::Setup,
            "wrong_phase",
            "A base is placed before the first turn.",
        )?;
        let to = self.space(to)?;
        rule(self.scene.pending_choices().contains(to), "outside_port", "A base stands in your port.")?;
        Ok(Move::PlaceBase { to })
    }

    fn choose(self, at: Position) -> Judged<Move> {
        let asked = self.scene.state.phase == Phase::Environment;
        rule(asked, "wrong_phase", "No environment card is asking for a choice.")?;
        let at = self.space(at)?;
        let offered = self.scene.pending_choices().contains(at);
        rule(offered, "invalid_target", "The environment card does not allow that space.")?;
        Ok(Move::Choose { at })
    }
}
