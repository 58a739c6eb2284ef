//! Making a move, and resolving the abilities that it sets off.

use super::action::Move;
use super::board::{BoardIndex, Placed};
use super::cards::{Ability, Card, Reach, Theater};
use super::event::{Event, Lapse};
use super::setup::Setup;
use super::state::{InDeck, Pending, State, Step};
use super::war::BattleEnd;
use crate::engine::{Events, Seat};
use quarterdeck_cards::catalogue::CardId;

pub(super) struct Resolver<'a> {
    pub(super) setup: &'a Setup,
    pub(super) state: &'a mut State,
    pub(super) events: &'a mut Events<Event>,
}

impl Resolver<'_> {
    /// Makes a legal move and runs on to the next decision, or to the end of the battle.
    pub(super) fn make(&mut self, seat: Seat, chosen: Move) -> Option<BattleEnd> {
        match (chosen, self.state.pending.take()) {
            (Move::Withdraw, _) => return Some(BattleEnd::Withdrawal(seat)),
            (Move::Play { card, theater, face_down }, _) => {
                if face_down {
                    // Any card of the hand might be the one, so the opponent no longer knows where any of them is.
                    self.state.exposed = self.state.exposed.without(self.state.hands[seat]);
                }
                self.state.hands[seat].remove(card);
                self.play(Placed { card, seat, theater, face_down });
            }
            (answer, Some(pending)) => self.answer(pending, answer),
            (_, None) => {}
        }
        while self.state.pending.is_none() {
            let Some(source) = self.state.queue.pop_at(0) else { return self.end_turn() };
            self.begin(source);
        }
        None
    }

    fn end_turn(&mut self) -> Option<BattleEnd> {
        self.state.active = self.state.active.opponent();
        self.state.hands.iter().all(|hand| hand.count() == 0).then_some(BattleEnd::PlayedOut)
    }

    fn answer(&mut self, pending: Pending, answer: Move) {
        let Pending { seat, source, step } = pending;
        match (answer, step) {
            (Move::Flip(place), _) => {
                self.flip(seat, place);
                if step == (Step::FlipOwn { opponent_follows: true }) {
                    let step = Step::FlipOwn { opponent_follows: false };
                    self.ask(Pending { seat: seat.opponent(), source, step });
                }
            }
            (Move::Reinforce(theater), Step::Reinforce { drawn, .. }) => {
                self.play(Placed { card: drawn, seat, theater, face_down: true });
            }
            (Move::Transport(place, theater), _) => self.transport(place, theater),
            (Move::Redeploy(place), _) => {
                self.take_back(place);
                self.state.pending = Some(Pending { step: Step::Play, ..pending });
            }
            _ => self.lapse(seat, source, Lapse::Declined),
        }
    }

    /// Starts the instant ability of a card on the table. It is its owner's, whoever turned it up.
    fn begin(&mut self, source: Card) {
        let Some(&Placed { seat, theater, .. }) =
            self.state.board.cards.iter().find(|placed| placed.card == source)
        else {
            return;
        };
        let setup = self.setup;
        let step = match setup[source].ability {
            Some(Ability::Flip { reach }) => {
                Step::Flip { next_to: (reach == Reach::Adjacent).then_some(theater) }
            }
            Some(Ability::EachFlipsOwn {}) => Step::FlipOwn { opponent_follows: true },
            Some(Ability::MoveOwn {}) => Step::Transport,
            Some(Ability::ReturnAndPlay {}) => Step::Redeploy,
            Some(Ability::PlayFromDeck {}) => {
                let Some(InDeck { card: drawn, .. }) = self.state.deck.pop() else {
                    return self.lapse(seat, source, Lapse::Impossible);
                };
                self.events.secret(seat, |shown| Event::Drew { seat, card: shown.then(|| setup.id(drawn)) });
                self.state.pending =
                    Some(Pending { seat, source, step: Step::Reinforce { drawn, next_to: theater } });
                return;
            }
            Some(Ability::DeployNextAnywhere {}) => {
                self.state.air_drops[seat] = true;
                return self.events.public(|| Event::AirDropReadied { seat });
            }
            _ => return,
        };
        self.ask(Pending { seat, source, step });
    }

    /// Waits for a card on the table to be chosen, if any can be.
    fn ask(&mut self, pending: Pending) {
        if pending.targets(&self.state.board).next().is_some() {
            self.state.pending = Some(pending);
        } else {
            self.lapse(pending.seat, pending.source, Lapse::Impossible);
        }
    }

    fn lapse(&mut self, seat: Seat, source: Card, reason: Lapse) {
        self.events.public(|| Event::AbilityLapsed { seat, card: self.setup.id(source), reason });
    }

    fn play(&mut self, placed: Placed) {
        let Placed { card, seat, theater, face_down } = placed;
        self.state.air_drops[seat] = false;
        if !face_down {
            self.state.exposed.insert(card);
        }
        self.tell_of(placed, |card| Event::Played { seat, card, theater, face_down });
        if let Some(destroyer) = self.state.board.destroyer(self.setup, theater, face_down) {
            self.state.deck.insert(0, InDeck { card, lost_by: Some(seat) });
            let setup = self.setup;
            return self.tell_of(placed, |card| Event::Destroyed { seat, card, by: setup.id(destroyer) });
        }
        self.state.board.cards.push(placed);
        if !face_down {
            self.trigger(card);
        }
    }

    fn trigger(&mut self, card: Card) {
        if self.setup[card].ability.is_some_and(Ability::is_instant) {
            self.state.queue.push(card);
        }
    }

    fn flip(&mut self, seat: Seat, place: BoardIndex) {
        self.state.board.cards[place].face_down ^= true;
        let Placed { card, seat: owner, face_down, .. } = self.state.board.cards[place];
        self.state.exposed.insert(card);
        self.events.public(|| Event::Flipped {
            seat,
            card: self.setup.id(card),
            at: self.state.board.spot(place),
            face_down,
        });
        if !face_down {
            self.trigger(card);
        } else if let Some(waiting) = self.state.queue.iter().position(|queued| *queued == card) {
            self.state.queue.remove(waiting);
            self.lapse(owner, card, Lapse::Cancelled);
        }
    }

    fn transport(&mut self, place: BoardIndex, theater: Theater) {
        let at = self.state.board.spot(place);
        let placed = Placed { theater, ..self.state.board.cards.remove(place) };
        self.state.board.cards.push(placed);
        self.tell_of(placed, |card| Event::Transported { seat: at.seat, card, at, theater });
    }

    fn take_back(&mut self, place: BoardIndex) {
        let at = self.state.board.spot(place);
        let placed = self.state.board.cards.remove(place);
        self.state.hands[placed.seat].insert(placed.card);
        self.tell_of(placed, |card| Event::Returned { seat: at.seat, card, at });
    }

    /// Tells everyone of an event, but only its owner which card a face-down one is.
    fn tell_of(&mut self, placed: Placed, event: impl Fn(Option<CardId>) -> Event) {
        let told = |shown: bool| event(shown.then(|| self.setup.id(placed.card)));
        if placed.face_down {
            self.events.secret(placed.seat, told);
        } else {
            self.events.public(|| told(true));
        }
    }
}
