//! The rules for what units do in the Move phase.

use super::{Checked, MoveChecker, rule};
use crate::engine::Refusal;
use crate::naval::action::Move;
use crate::naval::board::Readiness;
use crate::naval::card::Kind;
use crate::naval::effects::Order;
use crate::naval::grid::{Coordinates, Space, Spaces};
use crate::naval::state::Phase;

impl MoveChecker<'_> {
    pub(super) fn own_unit(self, at: Coordinates) -> Checked<Space> {
        self.during(Phase::Move, "Units act in the Move phase.")?;
        let at = self.space(at)?;
        let owned = self.reader.state.board.held_by(self.seat).contains(at);
        rule(owned, "not_your_unit", "You have no unit on that space.")?;
        Ok(at)
    }

    pub(super) fn ready(self, at: Space) -> Checked {
        let (code, message) = match self.reader.state.board[at].readiness {
            Readiness::Ready => return Ok(()),
            Readiness::Arrived => ("just_arrived", "A unit cannot act on the turn it comes into play."),
            Readiness::Acted => ("already_acted", "A unit has one action a turn, and this one has used it."),
            Readiness::Stalled => ("stalled", "A stalled unit cannot act this turn."),
        };
        Err(Refusal::new(code, message))
    }

    pub(super) fn slot(self) -> Checked {
        rule(self.reader.has_slot(), "no_slots_left", "A base has three slots a turn, and they are used.")
    }

    /// A unit of the seat's that has this option and its action.
    fn ordered(self, at: Space, order: Order) -> Checked {
        let card = self.reader.card_at(at);
        let (code, message) = match card.kind {
            _ if card.obeys(order) => return self.ready(at),
            Kind::SupportCraft => ("no_such_option", "A support craft has only the options printed on it."),
            Kind::Base => ("immobile", "A base never leaves its space."),
            Kind::Fortification => ("immobile", "A fortification never moves or starts a battle."),
            _ => ("no_such_option", "A ship attacks by moving onto the enemy."),
        };
        Err(Refusal::new(code, message))
    }

    pub(super) fn sail(self, from: Coordinates, to: Coordinates) -> Checked<Move> {
        let from = self.own_unit(from)?;
        let to = self.space(to)?;
        self.ordered(from, Order::Move)?;
        if self.enemies().contains(to) {
            let is_ship = self.reader.card_at(from).kind.is_ship();
            rule(is_ship, "space_occupied", "A support craft cannot travel and attack in one action.")?;
        } else {
            self.vacant(to)?;
        }
        let message = format!(
            "A vessel moves along its arrows, up to its movement of {}, and never through a card.",
            self.reader.numbers(from).movement
        );
        rule(self.reader.destinations(from).contains(to), "out_of_reach", &message)?;
        Ok(Move::Sail { from, to })
    }

    pub(super) fn attack(self, from: Coordinates, to: Coordinates) -> Checked<Move> {
        let from = self.own_unit(from)?;
        let to = self.space(to)?;
        let reach = if self.reader.card_at(from).kind == Kind::Base {
            self.ready(from).and(self.slot())?;
            rule(!self.reader.state.used.base_battle, "once_a_turn", "A base battles once a turn.")?;
            "A base battles an enemy next to it."
        } else {
            self.ordered(from, Order::Attack)?;
            "A support craft attacks an adjacent space along its arrows."
        };
        rule(self.enemies().contains(to), "invalid_target", "There is no enemy on that space.")?;
        rule(self.reader.adjacent_enemies(from).contains(to), "out_of_reach", reach)?;
        Ok(Move::Attack { from, to })
    }

    pub(super) fn strike_port(self, from: Coordinates) -> Checked<Move> {
        let from = self.own_unit(from)?;
        let in_port = Spaces::port(self.seat.opponent()).contains(from);
        rule(in_port, "not_in_enemy_port", "Only a vessel in the enemy port can strike it.")?;
        self.ordered(from, Order::StrikePort)?;
        Ok(Move::StrikePort { from })
    }

    pub(super) fn use_ability(
        self,
        from: Coordinates,
        ability: i64,
        target: Option<Coordinates>,
    ) -> Checked<Move> {
        let from = self.own_unit(from)?;
        let piece = &self.reader.state.board[from];
        let card = self.reader.card_at(from);
        rule(!piece.face_down, "face_down", "A fortification's text is off while it is face down.")?;
        let found = (0u8..).zip(card.abilities()).find(|(index, _)| i64::from(*index) == ability);
        let (ability, printed) =
            found.ok_or_else(|| Refusal::new("no_such_option", "The unit has no such ability."))?;
        self.ready(from)?;
        let energy = card.energy - piece.energy_spent;
        let message = format!("The ability takes {} energy, and the unit has {energy}.", printed.energy);
        rule(printed.energy <= energy, "not_enough_energy", &message)?;
        let target = self.target(card, printed.target.as_ref(), target, |units| {
            self.reader.ability_targets(from, units)
        })?;
        Ok(Move::UseAbility { from, ability, target })
    }

    pub(super) fn reveal(self, at: Coordinates) -> Checked<Move> {
        let at = self.own_unit(at)?;
        let face_down = self.reader.state.board[at].face_down;
        rule(face_down, "already_face_up", "Only a face-down fortification is turned over, and never back.")?;
        Ok(Move::Reveal { at })
    }

    pub(super) fn base_draw(self, from: Coordinates) -> Checked<Move> {
        let from = self.own_unit(from)?;
        rule(
            self.reader.card_at(from).kind == Kind::Base,
            "no_such_option",
            "Only a base draws with a slot.",
        )?;
        self.ready(from).and(self.slot())?;
        rule(!self.reader.state.used.base_draw, "once_a_turn", "A base draws once a turn.")?;
        rule(self.reader.can_draw(self.seat), "deck_empty", "A base cannot draw from an empty deck.")?;
        Ok(Move::BaseDraw { from })
    }
}
