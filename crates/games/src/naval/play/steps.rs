//! Carries out the steps that cards print.

use super::Resolver;
use crate::engine::Seat;
use crate::naval::board::{Piece, Readiness};
use crate::naval::card::Kind;
use crate::naval::effects::{Step, Subject, Trigger, Who};
use crate::naval::event::{Change, Event};
use crate::naval::grid::{Arrows, Space, Spaces};
use crate::naval::setup::CardIndex;
use crate::naval::state::{PORT_HP, STARS};

/// The card that causes a list of steps. Its spaces follow the units as steps move or remove them.
#[derive(Debug, Clone, Copy)]
pub(super) struct Cause {
    card: CardIndex,
    seat: Seat,
    itself: Option<Space>,
    pub target: Option<Space>,
    /// What distances are measured from.
    center: Option<Space>,
}

impl Cause {
    pub fn card(card: CardIndex, seat: Seat) -> Self {
        Self { card, seat, itself: None, target: None, center: None }
    }

    pub fn unit(piece: &Piece, at: Space) -> Self {
        Self { itself: Some(at), ..Self::wreck(piece, at) }
    }

    pub fn wreck(piece: &Piece, at: Space) -> Self {
        Self { center: Some(at), ..Self::card(piece.card, piece.seat) }
    }

    pub fn aimed_at(self, target: Option<Space>) -> Self {
        Self { target, center: target.or(self.center), ..self }
    }

    fn follow(&mut self, from: Space, to: Space) {
        for space in [&mut self.itself, &mut self.target, &mut self.center] {
            if *space == Some(from) {
                *space = Some(to);
            }
        }
    }
}

impl Resolver<'_> {
    pub(super) fn trigger(&mut self, at: Space, moment: Trigger) {
        self.triggers(at, &[moment]);
    }

    /// Runs what the unit at `at` does at these moments, for as long as it stays in play.
    pub(super) fn triggers(&mut self, mut at: Space, moments: &[Trigger]) {
        let setup = self.setup;
        let piece = self.state.board[at];
        if piece.face_down {
            return;
        }
        for steps in moments.iter().flat_map(|moment| setup[piece.card].triggers(*moment)) {
            let Some(now) = self.run(steps, Cause::unit(&piece, at)).itself else { return };
            at = now;
        }
    }

    /// Runs steps in order, until a port falls. Damage destroys nothing before the next `settle`.
    pub(super) fn run(&mut self, steps: &[Step], mut cause: Cause) -> Cause {
        for step in steps {
            if self.state.is_over() {
                break;
            }
            let units = step.subject().map_or(Spaces::NONE, |subject| self.subjects(subject, cause));
            match (step, step.who()) {
                (Step::Push { spaces, .. }, _) => self.shove(units, *spaces, |_| Arrows::SOUTH, &mut cause),
                (Step::Tow { spaces, .. }, _) => self.shove(units, *spaces, |_| Arrows::NORTH, &mut cause),
                (_, None) => units.for_each(|at| self.affect_unit(step, at)),
                (_, Some(who)) => {
                    if who != Who::Enemy {
                        self.affect_player(step, cause.seat, cause.card);
                    }
                    if who != Who::You {
                        self.affect_player(step, cause.seat.opponent(), cause.card);
                    }
                }
            }
            let occupied = self.state.board.occupied();
            cause.itself = cause.itself.filter(|at| occupied.contains(*at));
            cause.target = cause.target.filter(|at| occupied.contains(*at));
        }
        cause
    }

    fn subjects(&self, subject: &Subject, cause: Cause) -> Spaces {
        match subject {
            Subject::Target => cause.target.into(),
            Subject::Itself => cause.itself.into(),
            Subject::Each(units) => {
                let reader = self.reader();
                let spared = reader.beyond_reach(&self.setup[cause.card], cause.seat) | cause.itself;
                reader.select(units, cause.seat, cause.center) - spared
            }
        }
    }

    /// Slides the vessels among `units` along their owner's `heading`, as far as there is room.
    pub(super) fn shove(
        &mut self,
        units: Spaces,
        spaces: u8,
        heading: impl Fn(Seat) -> Arrows,
        cause: &mut Cause,
    ) {
        let mut moved: Spaces =
            units.filter(|at| self.setup[self.state.board[*at].card].kind.is_vessel()).collect();
        for _ in 0..spaces {
            let mut waiting = std::mem::take(&mut moved);
            // One that makes way frees the one behind it, so look again after each.
            while let Some((from, to)) = self.next_with_room(waiting, &heading) {
                self.relocate(from, to);
                cause.follow(from, to);
                (waiting, moved) = (waiting - from, moved | to);
            }
        }
    }

    fn next_with_room(&self, mut units: Spaces, heading: impl Fn(Seat) -> Arrows) -> Option<(Space, Space)> {
        let open = self.reader().open;
        units.find_map(|from| {
            let seat = self.state.board[from].seat;
            (Spaces::from(from).step(heading(seat), seat) & open).next().map(|to| (from, to))
        })
    }

    fn affect_unit(&mut self, step: &Step, at: Space) {
        if matches!(step, Step::Damage { .. } | Step::Reveal { .. }) {
            self.reveal(at);
        }
        let piece = &mut self.state.board[at];
        let card = &self.setup[piece.card];
        let change = match *step {
            Step::Damage { amount, .. } => {
                let amount = u16::from(amount).saturating_sub(card.keywords().armor);
                piece.damage = piece.damage.saturating_add(amount);
                Change::Damaged { amount }
            }
            Step::Repair { amount, .. } if piece.damage > 0 => {
                let amount = piece.damage.min(amount.into());
                piece.damage -= amount;
                Change::Repaired { amount }
            }
            Step::Recharge { amount, .. } if piece.energy_spent > 0 => {
                let amount = piece.energy_spent.min(amount);
                piece.energy_spent -= amount;
                Change::Recharged { amount }
            }
            Step::Boost { by, .. } => {
                piece.boost = piece.boost.plus(by);
                Change::Boosted { by }
            }
            Step::Refit { by, .. } => {
                piece.refit = piece.refit.plus(by);
                Change::Refitted { by }
            }
            Step::Stall { .. } => {
                piece.stalls = true;
                Change::Stalled
            }
            Step::Rally { .. } if piece.readiness == Readiness::Acted => {
                piece.readiness = Readiness::Ready;
                Change::Rallied
            }
            Step::Destroy { .. } => return self.destroy(at),
            Step::Recall { .. } if card.kind != Kind::Base => {
                let piece = self.state.board.take(at);
                return self.send_back(piece, at);
            }
            _ => return,
        };
        self.events.secret(piece.seat, |known| Event::UnitChanged {
            seat: piece.seat,
            card: (known || !piece.face_down).then(|| self.setup.id(piece.card)),
            at: at.into(),
            change,
        });
    }

    fn affect_player(&mut self, step: &Step, seat: Seat, source: CardIndex) {
        let setup = self.setup;
        let player = &mut self.state.players[seat.index()];
        match *step {
            Step::Draw { cards, .. } => (0..cards).for_each(|_| _ = self.draw(seat)),
            Step::Discard { cards, .. } => {
                for _ in 0..player.hand.len().min(cards.into()) {
                    let card = player.hand.remove(self.chance.index(player.hand.len()));
                    player.discard.push(card);
                    self.events.public(|| Event::Discarded { seat, card: setup.id(card) });
                }
            }
            Step::Salvage { .. } => {
                if let Some(place) = player.discard.iter().rposition(|card| setup[*card].kind.is_ship()) {
                    let card = player.discard.remove(place);
                    player.add_to_hand(card);
                    self.events.public(|| Event::Salvaged { seat, card: setup.id(card) });
                }
            }
            Step::DamagePort { amount, .. } => self.damage_port(seat, amount.into(), source),
            Step::RepairPort { amount, .. } if player.port_hp < PORT_HP => {
                let amount = amount.min(PORT_HP - player.port_hp);
                player.port_hp += amount;
                self.events.public(|| Event::PortRepaired { seat, amount, port_hp: player.port_hp });
            }
            Step::ReadyStars { stars } => {
                // The cap for each turn stops a card that pays for itself from being played without end.
                let readied = &mut self.state.used.stars_readied;
                let stars = stars.min(player.stars_face_up - player.stars_ready).min(STARS - *readied);
                player.stars_ready += stars;
                *readied += stars;
                self.events.public(|| Event::StarsReadied { seat, stars });
            }
            _ => {}
        }
    }
}
