//! Judges an action, and names the rule that it breaks.

mod cards;
mod units;

use super::action::{Action, Move};
use super::card::CardRules;
use super::effects::{Units, target_text};
use super::grid::{Coordinates, ROWS, Space, Spaces};
use super::reader::StateReader;
use super::state::Phase;
use crate::engine::{Refusal, Seat};

type Checked<T = ()> = Result<T, Refusal>;

pub(super) fn check(reader: StateReader, seat: Seat, action: &Action) -> Checked<Move> {
    if reader.state.is_over() {
        return Err(Refusal::game_over());
    }
    if seat != reader.state.decider {
        return Err(Refusal::not_your_turn());
    }
    let checker = MoveChecker { reader, seat };
    match *action {
        Action::Launch { ref card, to, face_down, fallback } => checker.launch(card, to, face_down, fallback),
        Action::Play { ref card, target, from } => checker.play_action(card, target, from),
        Action::Deploy { ref card, ref craft, to, from } => checker.deploy(card, craft, to, from),
        Action::Move { from, to } => checker.sail(from, to),
        Action::Attack { from, to } => checker.attack(from, to),
        Action::StrikePort { from } => checker.strike_port(from),
        Action::UseAbility { from, ability, target } => checker.use_ability(from, ability, target),
        Action::Reveal { at } => checker.reveal(at),
        Action::BaseDraw { from } => checker.base_draw(from),
        Action::PlaceBase { to } => checker.place_base(to),
        Action::Choose { at } => checker.choose(at),
        Action::EndPhase {} => checker.in_turn().map(|()| Move::EndPhase),
    }
}

fn rule(holds: bool, code: &'static str, message: &str) -> Checked {
    if holds { Ok(()) } else { Err(Refusal::new(code, message)) }
}

#[derive(Clone, Copy)]
struct MoveChecker<'a> {
    reader: StateReader<'a>,
    seat: Seat,
}

impl MoveChecker<'_> {
    fn in_turn(self) -> Checked {
        let phase = self.reader.state.phase;
        rule(phase != Phase::Setup, "wrong_phase", "Your base has to be placed first.")?;
        rule(phase != Phase::Environment, "wrong_phase", "The environment card's choice comes first.")
    }

    fn during(self, phase: Phase, message: &str) -> Checked {
        self.in_turn()?;
        rule(self.reader.state.phase == phase, "wrong_phase", message)
    }

    fn space(self, position: Coordinates) -> Checked<Space> {
        let width = self.reader.setup.width;
        Space::at(position, width).ok_or_else(|| {
            let message = format!("The board has rows 0 to {} and columns 0 to {}.", ROWS - 1, width - 1);
            Refusal::new("off_board", message)
        })
    }

    fn enemies(self) -> Spaces {
        self.reader.state.board.held_by(self.seat.opponent())
    }

    fn vacant(self, at: Space) -> Checked {
        let occupied = self.reader.state.board.occupied().contains(at);
        rule(!occupied, "space_occupied", "A space holds one card, and that one is taken.")?;
        rule(self.reader.open.contains(at), "space_blocked", "An environment card has blocked that space.")
    }

    /// Checks the target given against the one that `card` asks for.
    fn target(
        self,
        card: &CardRules,
        wanted: Option<&Units>,
        given: Option<Coordinates>,
        candidates: impl FnOnce(&Units) -> Spaces,
    ) -> Checked<Option<Space>> {
        let Some(wanted) = wanted else {
            return rule(given.is_none(), "invalid_target", "This takes no target.").map(|()| None);
        };
        let refusal = |code| Refusal::new(code, format!("The target must be {}.", target_text(card, wanted)));
        let target = self.space(given.ok_or_else(|| refusal("target_required"))?)?;
        if candidates(wanted).contains(target) { Ok(Some(target)) } else { Err(refusal("invalid_target")) }
    }

    fn place_base(self, to: Coordinates) -> Checked<Move> {
        rule(
            self.reader.state.phase == Phase::Setup,
            "wrong_phase",
            "A base is placed before the first turn.",
        )?;
        let to = self.space(to)?;
        rule(self.reader.pending_choices().contains(to), "outside_port", "A base stands in your port.")?;
        Ok(Move::PlaceBase { to })
    }

    fn choose(self, at: Coordinates) -> Checked<Move> {
        let asked = self.reader.state.phase == Phase::Environment;
        rule(asked, "wrong_phase", "No environment card is asking for a choice.")?;
        let at = self.space(at)?;
        let offered = self.reader.pending_choices().contains(at);
        rule(offered, "invalid_target", "The environment card does not allow that space.")?;
        Ok(Move::Choose { at })
    }
}
