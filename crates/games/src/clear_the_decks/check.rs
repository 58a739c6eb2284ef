//! What a seat may do. Listed moves are candidates that passed the same check as a client's.

use super::action::{Firing, Move, Targets};
use super::cannon::{Cannon, Size};
use super::cards::{Kind, Rules};
use super::effects::{Hindrance, Power, Side, TargetKind};
use super::illegal_move::IllegalMove;
use super::options::Variant;
use super::setup::{Card, Setup};
use super::state::{Phase, Player, State};
use crate::engine::Seat;

#[derive(Clone, Copy)]
pub(super) struct MoveChecker<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
    pub seat: Seat,
}

impl<'a> MoveChecker<'a> {
    pub(super) fn choices(self, moves: &mut Vec<Move>) {
        let mut offer = |candidate| {
            if self.allows(candidate).is_ok() {
                moves.push(candidate);
            }
        };
        let hand = self.player().distinct_cards();
        match self.state.phase {
            Phase::Attack if self.is_active() => self.orders(&mut offer),
            Phase::Attack | Phase::Asking { .. } => {
                hand.flat_map(|card| self.help_with(card)).chain([Move::Decline]).for_each(offer);
            }
            Phase::Consequences => self.state.places().map(Move::Silence).for_each(offer),
            Phase::Discard => hand.map(Move::Discard).for_each(offer),
            Phase::Over(_) => {}
        }
    }

    fn orders(self, offer: &mut impl FnMut(Move)) {
        self.firings().map(Move::Fire).for_each(&mut *offer);
        for card in self.player().distinct_cards() {
            self.targets(card).for_each(|targets| offer(Move::Play(card, targets)));
            self.recoveries(card).for_each(&mut *offer);
        }
        for seat in Seat::all(self.setup.seats).filter(|seat| *seat != self.seat) {
            self.state.player(seat).distinct_cards().for_each(|card| offer(Move::Ask { seat, card }));
            self.cannon_places().for_each(|cannon| offer(Move::Roll { cannon, to: seat }));
        }
        offer(Move::EndTurn);
    }

    /// Candidate shots, which [`Self::allows`] still has to check.
    pub(super) fn firings(self) -> impl Iterator<Item = Firing> {
        let shots = self.player().distinct_cards().filter(move |card| self.setup[*card].shot.is_some());
        let loaded =
            self.cannon_places().filter(move |place| self.cannon(*place).is_ok_and(Cannon::can_fire));
        loaded.flat_map(move |cannon| {
            shots.clone().flat_map(move |ammunition| {
                self.state.places().map(move |stack| Firing { cannon, ammunition, stack })
            })
        })
    }

    fn targets(self, card: Card) -> impl Iterator<Item = Targets> {
        fn none_or<T>(wanted: bool, values: impl Iterator<Item = T>) -> impl Iterator<Item = Option<T>> {
            [None].into_iter().chain(values.take_while(move |_| wanted).map(Some))
        }
        let rules = &self.setup[card];
        none_or(rules.kind.is_tactic() || rules.aims_at(TargetKind::Cannon), self.cannon_places()).flat_map(
            move |cannon| {
                none_or(rules.aims_at(TargetKind::Stack), self.state.places()).flat_map(move |stack| {
                    none_or(rules.has(&Power::Capture {}), Size::ALL.into_iter()).map(move |regain| Targets {
                        cannon,
                        stack,
                        regain,
                    })
                })
            },
        )
    }

    /// Candidate ways to help the active seat with a card: its own use first, then passing it.
    pub(super) fn help_with(self, card: Card) -> impl Iterator<Item = Move> {
        let is_chaser = matches!(self.setup[card].powers[..], [Power::Chaser { .. }]);
        let chases = is_chaser.then(|| self.firings()).into_iter().flatten();
        chases
            .map(move |firing| Move::Chase(card, firing))
            .chain(self.recoveries(card))
            .chain([Move::Give(card)])
    }

    fn recoveries(self, card: Card) -> impl Iterator<Item = Move> {
        let table = if self.setup[card].has(&Power::Recover {}) { &self.state.attack.used[..] } else { &[] };
        let others = table.iter().filter(move |(owner, _)| *owner != self.seat).map(|(_, used)| *used);
        let is_first = {
            let others = others.clone();
            move |(place, used): &(usize, Card)| !others.clone().take(*place).any(|earlier| earlier == *used)
        };
        others.enumerate().filter(is_first).map(move |(_, used)| Move::Recover { card, used })
    }

    pub(super) fn allows(self, chosen: Move) -> Result<(), IllegalMove> {
        self.in_turn(chosen)?;
        match chosen {
            Move::Fire(firing) => self.fire(firing),
            Move::Play(card, targets) => self.play(card, targets),
            Move::Roll { cannon, to } => self.roll(cannon, to),
            Move::Ask { seat, card } => self.ask(seat, card),
            Move::Give(card) => self.give(card),
            Move::Chase(card, firing) => self.chase(card, firing),
            Move::Recover { card, used } => self.recover(card, used),
            Move::Silence(stack) => {
                IllegalMove::NoTarget.unless(self.state.silenceable(self.setup).contains(&stack))
            }
            Move::Discard(card) => self.held(card).map(drop),
            Move::Decline | Move::EndTurn => Ok(()),
        }
    }

    fn in_turn(self, chosen: Move) -> Result<(), IllegalMove> {
        match (self.state.phase, chosen) {
            (Phase::Asking { seat, card }, _) => {
                IllegalMove::NotYourTurn.unless(seat == self.seat)?;
                IllegalMove::WrongPhase.unless(chosen == Move::Decline || chosen.help() == Some(card))
            }
            (Phase::Attack, Move::Recover { .. }) => Ok(()),
            (Phase::Attack, Move::Give(_) | Move::Chase(..)) => {
                IllegalMove::WrongPhase.unless(!self.is_active())
            }
            _ if !self.is_active() => Err(IllegalMove::NotYourTurn),
            (Phase::Attack, Move::Decline | Move::Silence(_) | Move::Discard(_)) => {
                Err(IllegalMove::WrongPhase)
            }
            (Phase::Attack, _)
            | (Phase::Consequences, Move::Silence(_))
            | (Phase::Discard, Move::Discard(_)) => Ok(()),
            _ => Err(IllegalMove::WrongPhase),
        }
    }

    fn fire(self, firing: Firing) -> Result<(), IllegalMove> {
        let shot = self.held(firing.ammunition)?.shot.ok_or(IllegalMove::WrongCard)?;
        let cannon = self.cannon(firing.cannon)?;
        IllegalMove::CannonOverrun.unless(!cannon.is_overrun())?;
        IllegalMove::CannonReloading.unless(cannon.ready)?;
        IllegalMove::CannonInactive.unless(!cannon.this_turn.inactive)?;
        IllegalMove::AlreadyFired.unless(cannon.can_fire())?;
        IllegalMove::NotOnGrid.unless(self.target(firing.stack)?.grid.meets(cannon.reach(shot)))
    }

    fn target(self, place: u8) -> Result<&'a Rules, IllegalMove> {
        let stack = self.state.stacks.get(usize::from(place)).ok_or(IllegalMove::NoTarget)?;
        let top = stack.top().map(|card| &self.setup[card]).filter(|rules| !rules.grid.is_empty());
        IllegalMove::AlreadyHit.unless(stack.fate.is_none())?;
        IllegalMove::TargetGuarded.unless(!self.state.is_guarded(self.setup, place))?;
        top.ok_or(IllegalMove::NoTarget)
    }

    fn play(self, card: Card, targets: Targets) -> Result<(), IllegalMove> {
        let rules = self.held(card)?;
        IllegalMove::WrongCard.unless(!rules.powers.is_empty() && !rules.aims_at(TargetKind::OwnMoment))?;
        let cannon = targets.cannon.map(|place| self.cannon(place)).transpose()?;
        self.within_limits(rules.kind, cannon)?;
        IllegalMove::WrongTargets.unless(targets.stack.is_some() == rules.aims_at(TargetKind::Stack))?;
        let target = targets.stack.map(|place| self.target(place)).transpose()?.map(|rules| rules.kind);

        let mut acts = false;
        let mut acts_on_cannon = false;
        for power in &rules.powers {
            match power {
                Power::Destroy { targets } => {
                    IllegalMove::NoTarget.unless(targets.iter().any(|it| Some(*it) == target))?
                }
                Power::Capture {} => IllegalMove::NoTarget.unless(target == Some(Kind::Gun))?,
                _ => {}
            }
            acts |= power.aim() != TargetKind::Cannon;
            acts_on_cannon |= cannon.is_some_and(|cannon| helps(power, cannon));
        }
        IllegalMove::WrongTargets.unless(acts || cannon.is_some())?;
        IllegalMove::NoEffect
            .unless(acts_on_cannon || acts && (cannon.is_none() || rules.kind.is_tactic()))?;

        let regainable = |size| rules.has(&Power::Capture {}) && self.may_regain(size);
        IllegalMove::WrongRegain
            .unless(targets.regain.map_or_else(|| !Size::ALL.into_iter().any(regainable), regainable))
    }

    fn may_regain(self, size: Size) -> bool {
        let is_own = !self.setup.options.has(Variant::DeckCrew) || Size::ALL[self.seat] == size;
        is_own && self.player().has_room_for(self.setup, size)
    }

    /// The active seat's allowance of officers, marines and tactics.
    fn within_limits(self, kind: Kind, cannon: Option<&Cannon>) -> Result<(), IllegalMove> {
        let attack = &self.state.attack;
        let player = self.player();
        let free_of = |hindrance| IllegalMove::Hindered.unless(!self.state.is_hindered(hindrance));
        if kind == Kind::Marine {
            free_of(Hindrance::NoMarines)?;
            IllegalMove::MarineLimit.unless(!attack.marine)?;
        }
        if matches!(kind, Kind::Officer | Kind::AdvancedTactic) {
            free_of(Hindrance::NoOfficers)?;
            IllegalMove::OfficerLimit.unless(!attack.officer)?;
            IllegalMove::OfficerNeeded
                .unless(player.hand.iter().any(|card| self.setup[*card].kind == Kind::Officer))?;
        }
        if kind.is_tactic() {
            free_of(Hindrance::NoTactics)?;
            IllegalMove::WrongTargets.unless(cannon.is_some() || player.cannon.is_empty())?;
            IllegalMove::TacticLimit
                .unless(!cannon.map_or(attack.spare_tactic, |cannon| cannon.this_turn.tactic))?;
        }
        Ok(())
    }

    fn roll(self, cannon: u8, to: Seat) -> Result<(), IllegalMove> {
        let cannon = self.cannon(cannon)?;
        let teammate = self.teammate(to)?;
        IllegalMove::RollLimit.unless(!self.state.attack.rolled)?;
        IllegalMove::LastCannon.unless(self.player().cannon.len() > 1)?;
        IllegalMove::AlreadyFired.unless(cannon.this_turn.shots == 0)?;
        IllegalMove::NoRoom.unless(teammate.player().has_room_for(self.setup, cannon.size))
    }

    fn ask(self, seat: Seat, card: Card) -> Result<(), IllegalMove> {
        let teammate = self.teammate(seat)?;
        IllegalMove::AlreadyDeclined.unless(!self.state.attack.declined.contains(seat))?;
        teammate.give(card).or_else(|illegal| {
            illegal.unless(teammate.help_with(card).any(|help| teammate.allows(help).is_ok()))
        })
    }

    fn give(self, card: Card) -> Result<(), IllegalMove> {
        self.held(card)?;
        IllegalMove::Hindered.unless(!self.state.is_hindered(Hindrance::Smoke))?;
        IllegalMove::PassLimit.unless(!self.state.attack.passed_by.contains(self.seat))
    }

    fn chase(self, card: Card, firing: Firing) -> Result<(), IllegalMove> {
        let [Power::Chaser { neighbour }] = self.held(card)?.powers[..] else {
            return Err(IllegalMove::WrongCard);
        };
        IllegalMove::WrongNeighbour.unless(match neighbour {
            Side::Left => self.state.left_of(self.seat) == self.state.active,
            Side::Right => self.state.left_of(self.state.active) == self.seat,
        })?;
        self.fire(firing)
    }

    fn recover(self, card: Card, used: Card) -> Result<(), IllegalMove> {
        IllegalMove::WrongCard.unless(self.held(card)?.has(&Power::Recover {}))?;
        if self.is_active() {
            self.within_limits(Kind::Officer, None)?;
        }
        let kind = self.setup[used].kind;
        let is_on_table = self.state.attack.used.iter().any(|&(owner, it)| owner != self.seat && it == used);
        IllegalMove::NothingToRecover.unless(is_on_table && (kind == Kind::Officer || kind.is_tactic()))
    }

    fn is_active(self) -> bool {
        self.seat == self.state.active
    }

    fn player(self) -> &'a Player {
        self.state.player(self.seat)
    }

    fn teammate(self, seat: Seat) -> Result<Self, IllegalMove> {
        IllegalMove::NoSuchTeammate.unless(seat != self.seat && seat.index() < self.setup.seats)?;
        Ok(Self { seat, ..self })
    }

    fn held(self, card: Card) -> Result<&'a Rules, IllegalMove> {
        IllegalMove::NotInHand.unless(self.player().hand.contains(&card))?;
        Ok(&self.setup[card])
    }

    fn cannon_places(self) -> std::ops::Range<u8> {
        0..self.player().cannon.len() as u8
    }

    fn cannon(self, place: u8) -> Result<&'a Cannon, IllegalMove> {
        self.player().cannon.get(usize::from(place)).ok_or(IllegalMove::NoSuchCannon)
    }
}

/// Whether a power would change anything for a cannon.
fn helps(power: &Power, cannon: &Cannon) -> bool {
    let drill = cannon.this_turn;
    match power {
        Power::Repel { .. } => cannon.boarders > 0,
        Power::Repair { .. } => cannon.damage > 0,
        Power::DoubleShot {} => cannon.is_in_action() && !drill.double_shot,
        Power::AnySize {} => cannon.can_fire() && !drill.any_size,
        Power::AnyShot {} => cannon.can_fire() && !drill.any_shot,
        Power::FastReload {} => cannon.is_in_action() && !drill.fast_reload,
        Power::Brace {} => !drill.braced,
        _ => false,
    }
}
