//! Battles, and what becomes of the units that lose them.

use super::{Cause, Resolver};
use crate::naval::board::Piece;
use crate::naval::card::Kind;
use crate::naval::effects::Trigger;
use crate::naval::event::Event;
use crate::naval::grid::{Space, Spaces};

/// Who is left after a battle.
struct Survivors {
    attacker: bool,
    defender: bool,
}

impl Resolver<'_> {
    /// A battle started from `from`. A ship that wins takes the space; craft and bases stay.
    pub(super) fn battle_on_board(&mut self, from: Space, to: Space) {
        let mut attacker = self.state.board[from];
        let survivors = self.exchange_fire(&mut attacker, from, to);
        self.state.board[from] = attacker;
        match survivors {
            Survivors { attacker: true, defender: true } => {}
            Survivors { attacker: true, defender: false } if self.setup[attacker.card].kind.is_ship() => {
                self.relocate(from, to);
                self.trigger(to, Trigger::Victory);
            }
            Survivors { attacker: true, defender: false } => self.trigger(from, Trigger::Victory),
            Survivors { attacker: false, defender } => {
                self.state.board.take(from);
                self.lose_attacker(attacker, to, defender);
            }
        }
    }

    pub(super) fn launch_attack(&mut self, mut attacker: Piece, to: Space, fallback: Option<Space>) {
        let survivors = self.exchange_fire(&mut attacker, to, to);
        match (survivors, fallback) {
            (Survivors { attacker: false, defender }, _) => self.lose_attacker(attacker, to, defender),
            (Survivors { defender: false, .. }, _) => {
                self.state.board.put(to, attacker);
                self.triggers(to, &[Trigger::Arrival, Trigger::Victory]);
            }
            (_, Some(fallback)) => {
                self.state.board.put(fallback, attacker);
                let seat = attacker.seat;
                let card = attacker.card;
                self.events.public(|| Event::Moved {
                    seat,
                    card: self.setup.id(card),
                    from: to.into(),
                    to: fallback.into(),
                });
                self.trigger(fallback, Trigger::Arrival);
            }
            (_, None) => self.send_back(attacker, to),
        }
    }

    /// Both units hit at once, with the numbers that they have before the battle. A beaten defender is
    /// destroyed here; the attacker is the caller's to move or remove.
    fn exchange_fire(&mut self, attacker: &mut Piece, from: Space, to: Space) -> Survivors {
        let ambushes = self.state.board[to].face_down;
        self.reveal(to);
        let setup = self.setup;
        let reader = self.reader();
        let ours = reader.numbers_of(attacker, from);
        let theirs = reader.numbers(to);
        let defender = &mut self.state.board[to];
        let our = setup[attacker.card].keywords();
        let their = setup[defender.card].keywords();
        let dealt = (ours.attack + our.ram).saturating_sub(their.armor);
        let taken = (theirs.attack + if ambushes { their.ambush } else { 0 }).saturating_sub(our.armor);
        attacker.damage = attacker.damage.saturating_add(taken);
        defender.damage = defender.damage.saturating_add(dealt);
        self.events.public(|| Event::Battle {
            seat: attacker.seat,
            attacker: setup.id(attacker.card),
            defender: setup.id(defender.card),
            from: from.into(),
            at: to.into(),
            dealt,
            taken,
        });
        let survivors = Survivors {
            attacker: attacker.damage < ours.defense,
            defender: defender.damage < theirs.defense,
        };
        if !survivors.defender {
            self.destroy(to);
        }
        survivors
    }

    fn lose_attacker(&mut self, attacker: Piece, at: Space, defender_survives: bool) {
        self.wreck(attacker, at);
        if defender_survives {
            self.trigger(at, Trigger::Victory);
        }
    }

    pub(super) fn destroy(&mut self, at: Space) {
        let piece = self.state.board.take(at);
        self.wreck(piece, at);
    }

    /// A craft needs no putting away: whatever is not in play is in the support deck.
    fn wreck(&mut self, piece: Piece, at: Space) {
        let Piece { card, seat, .. } = piece;
        self.events.public(|| Event::Destroyed { seat, card: self.setup.id(card), at: at.into() });
        if self.setup[card].kind.is_drawn() {
            self.state.player_mut(seat).discard.push(card);
        }
        if !piece.face_down && self.setup[card].triggers(Trigger::Destruction).next().is_some() {
            self.wrecks.push((at, piece));
        }
    }

    /// Returns a piece that has left the board to its owner's hand or support deck.
    pub(super) fn send_back(&mut self, piece: Piece, at: Space) {
        let Piece { card, seat, .. } = piece;
        let to_support_deck = self.setup[card].kind == Kind::SupportCraft;
        if !to_support_deck {
            self.state.player_mut(seat).add_to_hand(card);
        }
        self.events.secret(seat, |known| Event::Returned {
            seat,
            card: (known || !piece.face_down).then(|| self.setup.id(card)),
            at: at.into(),
            to_support_deck,
        });
    }

    /// Destroys the units whose damage has reached their defense, and plays out what follows. It ends,
    /// because each pass but the last removes a unit or a wreck and no step adds a unit.
    pub(super) fn settle(&mut self) {
        while !self.state.is_over() {
            let doomed = self.doomed();
            if !doomed.is_empty() {
                doomed.for_each(|at| self.destroy(at));
            } else if self.wrecks.is_empty() {
                return;
            } else {
                let (setup, (at, piece)) = (self.setup, self.wrecks.remove(0));
                for steps in setup[piece.card].triggers(Trigger::Destruction) {
                    self.run(steps, Cause::wreck(&piece, at));
                }
            }
        }
    }

    fn doomed(&self) -> Spaces {
        let board = &self.state.board;
        let damaged: Spaces = board.occupied().filter(|at| board[*at].damage > 0).collect();
        if damaged.is_empty() {
            return damaged;
        }
        let reader = self.reader();
        damaged.filter(|at| board[*at].damage >= reader.numbers(*at).defense).collect()
    }
}
