//! Carries out checked moves.

mod battle;
mod steps;
mod turn;

use steps::Cause;

use super::action::Move;
use super::board::{Piece, Readiness};
use super::card::Kind;
use super::effects::Trigger;
use super::event::Event;
use super::grid::{Coordinates, Space, Spaces};
use super::reader::StateReader;
use super::setup::{CardIndex, Setup};
use super::state::{Phase, State};
use crate::engine::{Chance, Events, Seat};

/// Applies one move to a state.
pub(super) struct Resolver<'a> {
    setup: &'a Setup,
    state: &'a mut State,
    chance: &'a mut dyn Chance,
    events: &'a mut Events<Event>,
    /// Destroyed units whose last effect has yet to happen. It is empty between moves.
    wrecks: Vec<(Space, Piece)>,
    /// Units whose start-of-turn effect has yet to happen. It is empty between moves.
    yet_to_act: Spaces,
}

impl<'a> Resolver<'a> {
    pub fn new(
        setup: &'a Setup,
        state: &'a mut State,
        chance: &'a mut dyn Chance,
        events: &'a mut Events<Event>,
    ) -> Self {
        Self { setup, state, chance, events, wrecks: Vec::new(), yet_to_act: Spaces::NONE }
    }

    fn reader(&self) -> StateReader<'_> {
        StateReader::new(self.setup, self.state)
    }

    pub fn apply(&mut self, seat: Seat, chosen: Move) {
        match chosen {
            Move::Launch { card, to, face_down, fallback } => {
                self.launch(Piece { face_down, ..Piece::new(card, seat) }, to, fallback);
            }
            Move::Play { card, target, from } => self.play_action(seat, card, target, from),
            Move::Deploy { card, craft, to, from } => self.deploy(card, Piece::new(craft, seat), to, from),
            Move::Sail { from, to } => self.sail(from, to),
            Move::Attack { from, to } => self.attack(from, to),
            Move::StrikePort { from } => self.strike_port(from),
            Move::UseAbility { from, ability, target } => self.use_ability(from, ability, target),
            Move::Reveal { at } => self.reveal(at),
            Move::BaseDraw { .. } => {
                self.state.used.base_slots += 1;
                self.state.used.base_draw = true;
                self.draw(seat);
            }
            Move::PlaceBase { to } => self.place_base(seat, to),
            Move::Choose { at } => self.resolve_environment(Some(at)),
            Move::EndPhase if self.state.phase == Phase::Launch => {
                self.state.phase = Phase::Move;
                self.events.public(|| Event::MovePhaseBegan { seat });
                return;
            }
            Move::EndPhase => self.end_turn(),
        }
        self.settle();
    }

    fn pay(&mut self, seat: Seat, card: CardIndex, from: Option<Space>) {
        let player = self.state.player_mut(seat);
        player.remove_from_hand(card);
        player.stars_ready -= self.setup[card].rank;
        // Craft play only swift cards, so any other card played by a unit is a base's.
        if from.is_some() && !self.setup[card].swift {
            self.state.used.base_slots += 1;
        }
    }

    fn launch(&mut self, piece: Piece, to: Space, fallback: Option<Space>) {
        let Piece { card, seat, face_down, .. } = piece;
        self.pay(seat, card, None);
        let launched = |known: bool| Event::Launched {
            seat,
            card: known.then(|| self.setup.id(card)),
            rank: self.setup[card].rank,
            at: to.into(),
            face_down,
        };
        if face_down {
            self.events.secret(seat, launched)
        } else {
            self.events.public(|| launched(true))
        }
        if self.state.board.occupied().contains(to) {
            self.launch_attack(piece, to, fallback);
        } else {
            self.state.board.put(to, piece);
            self.trigger(to, Trigger::Arrival);
        }
    }

    fn play_action(&mut self, seat: Seat, card: CardIndex, target: Option<Space>, from: Option<Space>) {
        let setup = self.setup;
        self.pay(seat, card, from);
        self.state.player_mut(seat).discard.push(card);
        self.events.public(|| Event::ActionPlayed {
            seat,
            card: setup.id(card),
            target: target.map(Coordinates::from),
            from: from.map(Coordinates::from),
        });
        if let Some(play) = setup[card].play() {
            self.run(&play.steps, Cause::card(card, seat).aimed_at(target));
        }
    }

    fn deploy(&mut self, card: CardIndex, craft: Piece, to: Space, from: Option<Space>) {
        let setup = self.setup;
        let seat = craft.seat;
        self.pay(seat, card, from);
        self.state.player_mut(seat).discard.push(card);
        self.state.board.put(to, craft);
        self.events.public(|| Event::Deployed {
            seat,
            card: setup.id(card),
            craft: setup.id(craft.card),
            at: to.into(),
        });
        let (_, steps) = setup[card].deployment();
        if let Some(at) = self.run(steps, Cause::card(card, seat).aimed_at(Some(to))).target {
            self.trigger(at, Trigger::Arrival);
        }
    }

    fn sail(&mut self, from: Space, to: Space) {
        self.state.board[from].readiness = Readiness::Acted;
        if self.state.board.occupied().contains(to) {
            self.battle_on_board(from, to);
        } else {
            self.relocate(from, to);
        }
    }

    fn attack(&mut self, from: Space, to: Space) {
        if self.setup[self.state.board[from].card].kind == Kind::Base {
            self.state.used.base_slots += 1;
            self.state.used.base_battle = true;
        } else {
            self.state.board[from].readiness = Readiness::Acted;
        }
        self.battle_on_board(from, to);
    }

    fn strike_port(&mut self, from: Space) {
        self.state.board[from].readiness = Readiness::Acted;
        let Piece { card, seat, .. } = self.state.board[from];
        let amount = self.reader().numbers(from).attack + self.setup[card].keywords().siege;
        self.damage_port(seat.opponent(), amount, card);
        self.trigger(from, Trigger::PortStrike);
    }

    fn use_ability(&mut self, from: Space, ability: u8, target: Option<Space>) {
        let setup = self.setup;
        let piece = &mut self.state.board[from];
        let Some(printed) = setup[piece.card].abilities().nth(ability.into()) else { return };
        piece.readiness = Readiness::Acted;
        piece.energy_spent += printed.energy;
        let cause = Cause::unit(piece, from).aimed_at(target);
        self.events.public(|| Event::AbilityUsed {
            seat: piece.seat,
            card: setup.id(piece.card),
            at: from.into(),
            ability,
            target: target.map(Coordinates::from),
        });
        self.run(&printed.steps, cause);
    }

    fn reveal(&mut self, at: Space) {
        let piece = &mut self.state.board[at];
        if std::mem::take(&mut piece.face_down) {
            self.events.public(|| Event::Revealed {
                seat: piece.seat,
                card: self.setup.id(piece.card),
                at: at.into(),
            });
        }
    }

    fn relocate(&mut self, from: Space, to: Space) {
        let piece = self.state.board.take(from);
        self.state.board.put(to, piece);
        let stays_due = self.yet_to_act.contains(from).then_some(to);
        self.yet_to_act = (self.yet_to_act - from - to) | stays_due;
        self.events.public(|| Event::Moved {
            seat: piece.seat,
            card: self.setup.id(piece.card),
            from: from.into(),
            to: to.into(),
        });
    }

    /// Draws a card if the deck holds one, and says whether it did.
    fn draw(&mut self, seat: Seat) -> bool {
        let Some(card) = self.state.player_mut(self.setup.deck_holder(seat)).deck.pop() else { return false };
        self.state.player_mut(seat).add_to_hand(card);
        self.events.secret(seat, |known| Event::Drew { seat, card: known.then(|| self.setup.id(card)) });
        true
    }

    fn damage_port(&mut self, seat: Seat, amount: u16, source: CardIndex) {
        let player = self.state.player_mut(seat);
        player.port_hp = player.port_hp.saturating_sub(u8::try_from(amount).unwrap_or(u8::MAX));
        let port_hp = player.port_hp;
        self.events.public(|| Event::PortDamaged { seat, source: self.setup.id(source), amount, port_hp });
    }
}
