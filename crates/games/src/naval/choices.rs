//! Lists every legal move.

use super::action::Move;
use super::board::Readiness;
use super::card::Kind;
use super::effects::Order;
use super::grid::{Space, Spaces};
use super::reader::StateReader;
use super::setup::CardIndex;
use super::state::Phase;
use crate::engine::Seat;

/// Appends the moves of the seat that the game waits for.
pub(super) fn list(reader: StateReader, moves: &mut Vec<Move>) {
    let mut lister = Lister { reader, seat: reader.state.decider, moves };
    match reader.state.phase {
        Phase::Setup => lister.add(reader.pending_choices(), |to| Move::PlaceBase { to }),
        Phase::Environment => lister.add(reader.pending_choices(), |at| Move::Choose { at }),
        Phase::Launch => lister.launch_phase(),
        Phase::Move => lister.move_phase(),
    }
}

struct Lister<'a> {
    reader: StateReader<'a>,
    seat: Seat,
    moves: &'a mut Vec<Move>,
}

impl<'a> Lister<'a> {
    fn add(&mut self, spaces: Spaces, at: impl Fn(Space) -> Move) {
        spaces.for_each(|space| self.moves.push(at(space)));
    }

    /// A move for each target, or the one move that needs none.
    fn add_aimed(&mut self, targets: Option<Spaces>, at: impl Fn(Option<Space>) -> Move) {
        match targets {
            Some(targets) => self.add(targets, |target| at(Some(target))),
            None => self.moves.push(at(None)),
        }
    }

    /// The distinct cards in hand that the ready stars can pay for.
    fn affordable(&self) -> impl Iterator<Item = CardIndex> + use<'a> {
        let setup = self.reader.setup;
        let player = self.reader.state.player(self.seat);
        let distinct = player.hand.chunk_by(PartialEq::eq).map(|copies| copies[0]);
        distinct.filter(move |card| setup[*card].rank <= player.stars_ready)
    }

    fn launch_phase(&mut self) {
        for card in self.affordable() {
            match self.reader.setup[card].kind {
                Kind::Action => self.plays(card, None),
                Kind::Deploy => self.deployments(card, None),
                Kind::Fortification => {
                    for face_down in [false, true] {
                        let port = self.reader.open & Spaces::port(self.seat);
                        self.add(port, |to| Move::Launch { card, to, face_down, fallback: None });
                    }
                }
                Kind::Flagship if self.reader.find(self.seat, Kind::Flagship).is_some() => {}
                _ => self.launches(card),
            }
        }
        self.moves.push(Move::EndPhase);
    }

    fn launches(&mut self, card: CardIndex) {
        let cove = Spaces::cove(self.seat);
        let empty = cove & self.reader.open;
        let invaded = cove & self.reader.state.board.held_by(self.seat.opponent());
        self.add(empty | invaded, |to| Move::Launch { card, to, face_down: false, fallback: None });
        for to in invaded {
            self.add(empty, |fallback| Move::Launch { card, to, face_down: false, fallback: Some(fallback) });
        }
    }

    fn plays(&mut self, card: CardIndex, from: Option<Space>) {
        let reader = self.reader;
        let seat = self.seat;
        let action = &reader.setup[card];
        let wanted = action.play().and_then(|play| play.target.as_ref());
        let targets =
            wanted.map(|units| reader.select(units, seat, None) - reader.beyond_reach(action, seat));
        self.add_aimed(targets, |target| Move::Play { card, target, from });
    }

    fn deployments(&mut self, card: CardIndex, from: Option<Space>) {
        let reader = self.reader;
        let (berths, (max_rank, _)) = (reader.berths(self.seat, from), reader.setup[card].deployment());
        for (craft, _) in
            reader.support_deck(self.seat).filter(|(craft, _)| reader.setup[*craft].rank <= max_rank)
        {
            self.add(berths, |to| Move::Deploy { card, craft, to, from });
        }
    }

    fn move_phase(&mut self) {
        let reader = self.reader;
        for at in reader.state.board.held_by(self.seat) {
            let piece = &reader.state.board[at];
            let kind = reader.card_at(at).kind;
            if piece.face_down {
                self.moves.push(Move::Reveal { at });
            } else if piece.readiness == Readiness::Ready {
                if kind == Kind::Base { self.base_slots(at) } else { self.orders(at) }
            }
            if matches!(kind, Kind::Base | Kind::SupportCraft) && reader.is_crewed(at) {
                self.affordable()
                    .filter(|card| reader.setup[*card].swift)
                    .for_each(|card| self.plays(card, Some(at)));
            }
        }
        let any_phase = |card: &CardIndex| reader.setup[*card].play().is_some_and(|play| play.any_phase);
        self.affordable().filter(any_phase).for_each(|card| self.plays(card, None));
        self.moves.push(Move::EndPhase);
    }

    fn orders(&mut self, from: Space) {
        let reader = self.reader;
        let card = reader.card_at(from);
        self.add(reader.destinations(from), |to| Move::Sail { from, to });
        self.add(reader.adjacent_enemies(from), |to| Move::Attack { from, to });
        if card.obeys(Order::StrikePort) && Spaces::port(self.seat.opponent()).contains(from) {
            self.moves.push(Move::StrikePort { from });
        }
        let energy = card.energy - reader.state.board[from].energy_spent;
        for (ability, printed) in (0..).zip(card.abilities()).filter(|(_, printed)| printed.energy <= energy)
        {
            let targets = printed.target.as_ref().map(|units| reader.ability_targets(from, units));
            self.add_aimed(targets, |target| Move::UseAbility { from, ability, target });
        }
    }

    fn base_slots(&mut self, from: Space) {
        let reader = self.reader;
        if !reader.has_slot() {
            return;
        }
        for card in self.affordable() {
            match reader.setup[card].kind {
                Kind::Action if !reader.setup[card].swift => self.plays(card, Some(from)),
                Kind::Deploy => self.deployments(card, Some(from)),
                _ => {}
            }
        }
        if !reader.state.used.base_battle {
            self.add(reader.adjacent_enemies(from), |to| Move::Attack { from, to });
        }
        if !reader.state.used.base_draw && reader.can_draw(self.seat) {
            self.moves.push(Move::BaseDraw { from });
        }
    }
}
