//! Lists every legal move.

use super::action::Move;
use super::board::Readiness;
use super::card::Kind;
use super::effects::Order;
use super::grid::{Space, Spaces};
use super::scene::Scene;
use super::setup::CardIndex;
use super::state::Phase;
use crate::engine::Seat;

/// Appends the moves of the seat that the game waits for.
pub(super) fn list(scene: Scene, moves: &mut Vec<Move>) {
    let mut lister = Lister { scene, seat: scene.state.decider, moves };
    match scene.state.phase {
        Phase::Setup => lister.add(scene.pending_choices(), |to| Move::PlaceBase { to }),
        Phase::Environment => lister.add(scene.pending_choices(), |at| Move::Choose { at }),
        Phase::Launch => lister.launch_phase(),
        Phase::Move => lister.move_phase(),
    }
}

struct Lister<'a> {
    scene: Scene<'a>,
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
        let (setup, player) = (self.scene.setup, self.scene.state.player(self.seat));
        let distinct = player.hand.chunk_by(PartialEq::eq).map(|copies| copies[0]);
        distinct.filter(move |card| setup[*card].rank <= player.stars_ready)
    }

    fn launch_phase(&mut self) {
        for card in self.affordable() {
            match self.scene.setup[card].kind {
                Kind::Action => self.plays(card, None),
                Kind::Deploy => self.deployments(card, None),
                Kind::Fortification => {
                    for face_down in [false, true] {
                        let port = self.scene.open & Spaces::port(self.seat);
                        self.add(port, |to| Move::Launch { card, to, face_down, fallback: None });
                    }
                }
                Kind::Flagship if self.scene.find(self.seat, Kind::Flagship).is_some() => {}
                _ => self.launches(card),
            }
        }
        self.moves.push(Move::EndPhase);
    }

    fn launches(&mut self, card: CardIndex) {
        let cove = Spaces::cove(self.seat);
        let (empty, invaded) =
            (cove & self.scene.open, cove & self.scene.state.board.held_by(self.seat.opponent()));
        self.add(empty | invaded, |to| Move::Launch { card, to, face_down: false, fallback: None });
        for to in invaded {
            self.add(empty, |fallback| Move::Launch { card, to, face_down: false, fallback: Some(fallback) });
        }
    }

    fn plays(&mut self, card: CardIndex, from: Option<Space>) {
        let (scene, seat) = (self.scene, self.seat);
        let action = &scene.setup[card];
        let wanted = action.play().and_then(|play| play.target.as_ref());
        let targets = wanted.map(|units| scene.select(units, seat, None) - scene.beyond_reach(action, seat));
        self.add_aimed(targets, |target| Move::Play { card, target, from });
    }

    fn deployments(&mut self, card: CardIndex, from: Option<Space>) {
        let scene = self.scene;
        let (berths, (max_rank, _)) = (scene.berths(self.seat, from), scene.setup[card].deployment());
        for (craft, _) in
            scene.support_deck(self.seat).filter(|(craft, _)| scene.setup[*craft].rank <= max_rank)
        {
            self.add(berths, |to| Move::Deploy { card, craft, to, from });
        }
    }

    fn move_phase(&mut self) {
        let scene = self.scene;
        for at in scene.state.board.held_by(self.seat) {
            let (piece, kind) = (&scene.state.board[at], scene.card_at(at).kind);
            if piece.face_down {
                self.moves.push(Move::Reveal { at });
            } else if piece.readiness == Readiness::Ready {
                if kind == Kind::Base { self.base_slots(at) } else { self.orders(at) }
            }
            if matches!(kind, Kind::Base | Kind::SupportCraft) && scene.is_crewed(at) {
                self.affordable()
                    .filter(|card| scene.setup[*card].swift)
                    .for_each(|card| self.plays(card, Some(at)));
            }
        }
        let any_phase = |card: &CardIndex| scene.setup[*card].play().is_some_and(|play| play.any_phase);
        self.affordable().filter(any_phase).for_each(|card| self.plays(card, None));
        self.moves.push(Move::EndPhase);
    }

    fn orders(&mut self, from: Space) {
        let scene = self.scene;
        let card = scene.card_at(from);
        self.add(scene.destinations(from), |to| Move::Sail { from, to });
        self.add(scene.adjacent_enemies(from), |to| Move::Attack { from, to });
        if card.obeys(Order::StrikePort) && Spaces::port(self.seat.opponent()).contains(from) {
            self.moves.push(Move::StrikePort { from });
        }
        let energy = card.energy - scene.state.board[from].energy_spent;
        for (ability, printed) in (0..).zip(card.abilities()).filter(|(_, printed)| printed.energy <= energy)
        {
            let targets = printed.target.as_ref().map(|units| scene.ability_targets(from, units));
            self.add_aimed(targets, |target| Move::UseAbility { from, ability, target });
        }
    }

    fn base_slots(&mut self, from: Space) {
        let scene = self.scene;
        if !scene.has_slot() {
            return;
        }
        for card in self.affordable() {
            match scene.setup[card].kind {
                Kind::Action if !scene.setup[card].swift => self.plays(card, Some(from)),
                Kind::Deploy => self.deployments(card, Some(from)),
                _ => {}
            }
        }
        if !scene.state.used.base_battle {
            self.add(scene.adjacent_enemies(from), |to| Move::Attack { from, to });
        }
        if !scene.state.used.base_draw && scene.can_draw(self.seat) {
            self.moves.push(Move::BaseDraw { from });
        }
    }
}
