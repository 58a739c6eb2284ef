//! Carrying out the players' moves.

use super::Resolver;
use super::action::{Firing, Move, Targets};
use super::cannon::{Cannon, CannonTurn};
use super::cards::Kind;
use super::effects::{Hindrance, Power};
use super::event::Event;
use super::setup::Card;
use super::state::{Fate, Phase};
use crate::engine::{Audience, Seat};

impl Resolver<'_> {
    pub(super) fn make(&mut self, seat: Seat, chosen: Move) {
        let setup = self.setup;
        let active = self.state.active;
        if matches!(self.state.phase, Phase::Asking { .. }) {
            self.state.phase = Phase::Attack;
        }
        match chosen {
            Move::Fire(firing) => self.fire(seat, firing),
            Move::Play(card, targets) => self.play(card, targets),
            Move::Roll { cannon, to } => {
                let cannon = self.state.player_mut(seat).cannon.remove(cannon.into());
                self.state.player_mut(to).mount(cannon);
                self.state.attack.rolled = true;
                self.events.public(|| Event::Rolled { seat, to, size: cannon.size });
            }
            Move::Ask { seat: teammate, card } => {
                self.state.phase = Phase::Asking { seat: teammate, card };
                self.events.public(|| Event::Asked { seat, teammate, card: setup.id(card) });
            }
            Move::Decline => {
                self.state.attack.declined = self.state.attack.declined.iter().chain([seat]).collect();
                self.events.public(|| Event::Declined { seat });
            }
            Move::Give(card) => {
                self.state.player_mut(seat).part_with(card);
                self.state.player_mut(active).take(card);
                self.state.attack.passed = true;
                self.state.attack.passed_by = self.state.attack.passed_by.iter().chain([seat]).collect();
                self.events.public(|| Event::Gave { seat, to: active, card: setup.id(card) });
            }
            Move::Chase(card, firing) => {
                self.lay_down(seat, card);
                self.events.public(|| Event::Played { seat, card: setup.id(card), size: None });
                self.fire(seat, firing);
                self.state.player_mut(seat).cannon[usize::from(firing.cannon)].ready = false;
            }
            Move::Recover { card, used } => self.recover(seat, card, used),
            Move::EndTurn => self.end_attack(),
            Move::Silence(stack) => {
                self.state.consequences.remove(0);
                self.silence(stack);
                self.resolve_consequences();
            }
            Move::Discard(card) => {
                self.discard(&[card]);
                self.enforce_hand_limit();
            }
        }
    }

    fn lay_down(&mut self, seat: Seat, card: Card) {
        self.state.player_mut(seat).part_with(card);
        self.state.attack.used.push((seat, card));
    }

    fn fire(&mut self, seat: Seat, Firing { cannon, ammunition, stack }: Firing) {
        self.lay_down(seat, ammunition);
        self.state.stack_mut(stack).fate = Some(Fate::Destroyed);
        let cannon = &mut self.state.player_mut(seat).cannon[usize::from(cannon)];
        cannon.this_turn.shots += 1;
        self.events.public(|| Event::Fired {
            seat,
            size: cannon.size,
            ammunition: self.setup.id(ammunition),
            stack,
        });
    }

    fn play(&mut self, card: Card, targets: Targets) {
        let setup = self.setup;
        let seat = self.state.active;
        let rules = &setup[card];
        self.lay_down(seat, card);
        let attack = &mut self.state.attack;
        attack.officer |= matches!(rules.kind, Kind::Officer | Kind::AdvancedTactic);
        attack.marine |= rules.kind == Kind::Marine;
        attack.spare_tactic |= rules.kind.is_tactic() && targets.cannon.is_none();

        let cannon = targets.cannon.map(|place| &mut self.state.player_mut(seat).cannon[usize::from(place)]);
        let size = cannon.as_ref().map(|cannon| cannon.size);
        self.events.public(|| Event::Played { seat, card: setup.id(card), size });
        if let Some(cannon) = cannon {
            cannon.this_turn.tactic |= rules.kind.is_tactic();
            rules.powers.iter().for_each(|power| improve(cannon, power));
        }
        if let Some(stack) = targets.stack {
            let fate = if rules.has(&Power::Capture {}) { Fate::Captured } else { Fate::Destroyed };
            self.state.stack_mut(stack).fate = Some(fate);
        }
        if let Some(size) = targets.regain {
            let this_turn = CannonTurn { inactive: true, ..CannonTurn::default() };
            self.state.player_mut(seat).mount(Cannon { this_turn, ..Cannon::new(size) });
            self.events.public(|| Event::CannonRegained { seat, size });
        }
        for power in &rules.powers {
            match power {
                Power::Draw { cards } if !self.state.is_hindered(Hindrance::Smoke) => {
                    self.draw(cards.0.into())
                }
                Power::LiftHandLimit {} => self.state.player_mut(seat).unlimited_resupplies = 2,
                Power::Evade {} => {
                    for place in self.state.places() {
                        if self.state.stack(place).shows(setup, Kind::Gun) {
                            self.silence(place);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    fn recover(&mut self, seat: Seat, card: Card, used: Card) {
        let setup = self.setup;
        let table = &mut self.state.attack.used;
        let Some(place) = table.iter().position(|&(owner, it)| owner != seat && it == used) else { return };
        let (owner, _) = table.remove(place);
        self.state.player_mut(owner).take(used);
        // Straight to the discards, or two surgeons could recover each other for ever.
        self.state.player_mut(seat).part_with(card);
        self.state.player_deck.discard.push(card);
        self.state.attack.officer |= seat == self.state.active;
        self.events.public(|| Event::Played { seat, card: setup.id(card), size: None });
        self.events.public(|| Event::Recovered { seat: owner, card: setup.id(used) });
    }

    /// The active seat draws.
    pub(super) fn draw(&mut self, count: usize) {
        let seat = self.state.active;
        let cards: Vec<_> = (0..count).map_while(|_| self.state.player_deck.draw(self.chance)).collect();
        cards.iter().for_each(|card| self.state.player_mut(seat).take(*card));
        self.tell_drawn(seat, &cards);
    }

    pub(super) fn tell_drawn(&mut self, seat: Seat, cards: &[Card]) {
        let drew =
            |seen: bool| Event::Drew { seat, count: cards.len(), cards: seen.then(|| self.setup.ids(cards)) };
        self.events.tell(Audience::Players, || drew(true));
        self.events.tell(Audience::Spectators, || drew(false));
    }

    /// The active seat discards.
    pub(super) fn discard(&mut self, cards: &[Card]) {
        let seat = self.state.active;
        cards.iter().for_each(|card| self.state.player_mut(seat).part_with(*card));
        self.state.player_deck.discard.extend(cards);
        self.events.public(|| Event::Discarded { seat, cards: self.setup.ids(cards) });
    }
}

fn improve(cannon: &mut Cannon, power: &Power) {
    match power {
        Power::Repel { tokens } => cannon.boarders = cannon.boarders.saturating_sub(tokens.0),
        Power::Repair { tokens } => cannon.damage = cannon.damage.saturating_sub(tokens.0),
        Power::DoubleShot {} => cannon.this_turn.double_shot = true,
        Power::AnySize {} => cannon.this_turn.any_size = true,
        Power::AnyShot {} => cannon.this_turn.any_shot = true,
        Power::FastReload {} => cannon.this_turn.fast_reload = true,
        Power::Brace {} => cannon.this_turn.braced = true,
        _ => {}
    }
}
