//! What happens by itself: the deal, the start and end of each turn, and the environment.

use super::{Cause, Resolver};
use crate::engine::Seat;
use crate::naval::board::{Piece, Readiness};
use crate::naval::effects::{Flow, Modifier, Trigger};
use crate::naval::event::Event;
use crate::naval::grid::{Arrows, Space, Spaces};
use crate::naval::setup::CardIndex;
use crate::naval::state::{Allowances, Condition, PORT_HP, Phase, STARS};

const OPENING_HAND: usize = 5;

impl Resolver<'_> {
    /// Sets up a game on a blank state.
    pub fn deal(&mut self) {
        let first = Seat(self.chance.below(2) as u8);
        self.state.first = first;
        self.events.public(|| Event::Started { first });
        for (player, fleet) in self.state.players.iter_mut().zip(&self.setup.fleets) {
            player.port_hp = PORT_HP;
            player.deck.extend(fleet.main.iter().copied());
            self.chance.shuffle(&mut player.deck);
            if self.setup.alternate_rules.is_empty() {
                self.state.environment.deck.extend(fleet.environment.iter().copied());
            }
        }
        self.chance.shuffle(&mut self.state.environment.deck);
        for seat in [first, first.opponent()] {
            (0..OPENING_HAND).for_each(|_| _ = self.draw(seat));
        }
        self.ask_for_bases();
        self.settle();
    }

    fn ask_for_bases(&mut self) {
        let order = [self.state.first.opponent(), self.state.first];
        let has_to_place = |seat: &Seat| {
            self.setup.fleets[seat.index()].base.is_some() && self.state.board.held_by(*seat).is_empty()
        };
        if let Some(seat) = order.into_iter().find(has_to_place) {
            self.state.decider = seat;
            return;
        }
        self.state.turn = 1;
        self.setup.alternate_rules.iter().for_each(|card| self.play_environment(*card));
        self.begin_round();
    }

    pub(super) fn place_base(&mut self, seat: Seat, at: Space) {
        if let Some(card) = self.setup.fleets[seat.index()].base {
            self.state.board.put(at, Piece::new(card, seat));
            self.events.public(|| Event::BasePlaced { seat, card: self.setup.id(card), at: at.into() });
        }
        self.ask_for_bases();
    }

    fn begin_round(&mut self) {
        if let Some(card) = self.state.environment.deck.pop() {
            self.play_environment(card);
        }
        self.resolve_environment(None);
    }

    fn play_environment(&mut self, card: CardIndex) {
        let rounds_left = if self.setup[card].lasting { self.setup[card].duration() } else { Some(1) };
        self.state.environment.in_play.push(Condition { card, rounds_left, blocked: None, pending: true });
        self.events
            .public(|| Event::EnvironmentPlayed { seat: self.state.priority(), card: self.setup.id(card) });
    }

    /// Gives effect to the environment cards just played, stopping at one that needs a choice other than
    /// `chosen`, and then begins the turn.
    pub(super) fn resolve_environment(&mut self, mut chosen: Option<Space>) {
        let setup = self.setup;
        let seat = self.state.priority();
        // A new card's aura may sink units, which must not be offered as its target.
        self.settle();
        while let Some(place) = self.state.environment.pending() {
            let card = self.state.environment.in_play[place].card;
            let choice = chosen.take();
            if choice.is_none() && !self.reader().environment_choices(card).is_empty() {
                (self.state.phase, self.state.decider) = (Phase::Environment, seat);
                return;
            }
            self.state.environment.in_play[place].pending = false;
            match (setup[card].play(), choice) {
                (Some(play), _) if play.target.is_some() == choice.is_some() => {
                    self.run(&play.steps, Cause::card(card, seat).aimed_at(choice));
                }
                (None, Some(at)) => {
                    self.state.environment.in_play[place].blocked = choice;
                    self.events.public(|| Event::SpaceBlocked { seat, card: setup.id(card), at: at.into() });
                }
                _ => {}
            }
            self.settle();
        }
        self.begin_turn();
    }

    fn begin_turn(&mut self) {
        if self.state.is_over() {
            return;
        }
        let turn = self.state.turn;
        let seat = self.state.active();
        (self.state.phase, self.state.decider) = (Phase::Launch, seat);
        self.state.used = Allowances::default();
        let player = self.state.player_mut(seat);
        let stars = STARS.min(player.stars_face_up + 1);
        (player.stars_face_up, player.stars_ready) = (stars, stars);
        for at in self.state.board.held_by(seat) {
            let piece = &mut self.state.board[at];
            piece.readiness =
                if std::mem::take(&mut piece.stalls) { Readiness::Stalled } else { Readiness::Ready };
        }
        self.events.public(|| Event::TurnBegan { turn, seat, stars });
        if self.draw(seat) {
            self.environment_acts(seat);
            self.units_act(seat);
        } else {
            self.state.decked_out = true;
            self.events.public(|| Event::DeckOut { seat });
        }
    }

    fn environment_acts(&mut self, seat: Seat) {
        let setup = self.setup;
        let in_play = self.state.environment.in_play.clone();
        let newest_current =
            in_play.iter().rev().find_map(|played| Some((played.card, setup[played.card].current()?)));
        if let Some((card, flow)) = newest_current {
            // A current is the same for both seats, so seat 1 sees it run the other way.
            let heading =
                |owner| if (flow == Flow::East) == (owner == Seat(0)) { Arrows::EAST } else { Arrows::WEST };
            self.shove(
                self.state.board.occupied() & Spaces::NEUTRAL,
                1,
                heading,
                &mut Cause::card(card, seat),
            );
        }
        for Condition { card, .. } in in_play {
            for steps in setup[card].triggers(Trigger::TurnStart) {
                self.run(steps, Cause::card(card, seat));
            }
        }
    }

    /// Runs the start-of-turn effects of `seat`'s units, once each even if one moves another.
    fn units_act(&mut self, seat: Seat) {
        let setup = self.setup;
        let board = &self.state.board;
        let acts = |at: &Space| setup[board[*at].card].triggers(Trigger::TurnStart).next().is_some();
        self.yet_to_act = board.held_by(seat).filter(acts).collect();
        while let Some(at) = self.yet_to_act.next() {
            self.trigger(at, Trigger::TurnStart);
            self.yet_to_act = self.yet_to_act & self.state.board.held_by(seat);
        }
    }

    pub(super) fn end_turn(&mut self) {
        for at in self.state.board.occupied() {
            let piece = &mut self.state.board[at];
            piece.boost = Modifier::default();
            if !self.setup[piece.card].kind.has_hull() {
                piece.damage = 0;
            }
        }
        let ends_round = self.state.turn.is_multiple_of(2);
        if ends_round {
            self.age_environment();
        }
        self.settle();
        if !self.state.is_over() {
            self.state.turn += 1;
            if ends_round { self.begin_round() } else { self.begin_turn() }
        }
    }

    fn age_environment(&mut self) {
        let environment = &mut self.state.environment;
        environment.in_play.retain(|condition| {
            condition.rounds_left = condition.rounds_left.map(|rounds| rounds - 1);
            let ends = condition.rounds_left == Some(0);
            if ends {
                environment.discard.push(condition.card);
                self.events.public(|| Event::EnvironmentEnded { card: self.setup.id(condition.card) });
            }
            !ends
        });
    }
}
