//! Questions about a state: current numbers, and where things may go. Listing moves and checking
//! them both ask here, so they agree.

use super::board::{Piece, Readiness};
use super::card::{CardRules, Kind};
use super::effects::{Modifier, Order, Side, Units, Waters};
use super::grid::{Space, Spaces};
use super::setup::{CardIndex, Setup};
use super::state::{BASE_SLOTS, State};
use crate::engine::Seat;

/// A unit's numbers after every modifier.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Numbers {
    pub attack: u16,
    pub defense: u16,
    pub movement: u16,
}

#[derive(Clone, Copy)]
pub(super) struct StateReader<'a> {
    pub setup: &'a Setup,
    pub state: &'a State,
    /// The spaces that can be entered without a battle.
    pub open: Spaces,
    /// The face-up units that have an aura.
    auras: Spaces,
}

impl<'a> StateReader<'a> {
    pub fn new(setup: &'a Setup, state: &'a State) -> Self {
        let board = &state.board;
        let blocked: Spaces = state.environment.in_play.iter().filter_map(|card| card.blocked).collect();
        let has_aura = |at: &Space| setup[board[*at].card].auras().next().is_some() && !board[*at].face_down;
        Self {
            setup,
            state,
            open: Spaces::board(setup.width) - board.occupied() - blocked,
            auras: board.occupied().filter(has_aura).collect(),
        }
    }

    pub fn card_at(&self, at: Space) -> &'a CardRules {
        &self.setup[self.state.board[at].card]
    }

    /// Where `seat`'s unit of this kind stands, for kinds of which it has at most one.
    pub fn find(&self, seat: Seat, kind: Kind) -> Option<Space> {
        self.state.board.held_by(seat).find(|at| self.card_at(*at).kind == kind)
    }

    pub fn numbers(&self, at: Space) -> Numbers {
        self.numbers_of(&self.state.board[at], at)
    }

    /// The numbers that `piece` has, or would have, at a space.
    pub fn numbers_of(&self, piece: &Piece, at: Space) -> Numbers {
        let card = &self.setup[piece.card];
        let mut sums = [i32::from(card.attack), i32::from(card.defense), i32::from(card.movement)];
        let mut add = |by: Modifier| {
            sums[0] += i32::from(by.attack);
            sums[1] += i32::from(by.defense);
            sums[2] += i32::from(by.movement);
        };
        add(piece.boost);
        add(piece.refit);
        let mut radiate = |source: &CardRules, seat, center| {
            let felt = source.auras().filter(|(units, _)| self.fits(units, seat, center, piece, at));
            felt.for_each(|(_, by)| add(by));
        };
        for source in self.auras {
            let seat = self.state.board[source].seat;
            // A ship launched onto an enemy shares its space, and still feels its aura.
            if source != at || seat != piece.seat {
                radiate(self.card_at(source), seat, Some(source));
            }
        }
        for condition in &self.state.environment.in_play {
            radiate(&self.setup[condition.card], piece.seat, None);
        }
        let [attack, defense, movement] = sums.map(|sum| sum.clamp(0, i16::MAX.into()) as u16);
        Numbers { attack, defense, movement: if card.kind.is_vessel() { movement } else { 0 } }
    }

    /// Whether `piece` is one of `units`, as `seat` reads the description.
    fn fits(&self, units: &Units, seat: Seat, center: Option<Space>, piece: &Piece, at: Space) -> bool {
        let card = &self.setup[piece.card];
        let waters = |waters| match waters {
            Waters::YourCove => Spaces::cove(seat),
            Waters::EnemyCove => Spaces::cove(seat.opponent()),
            Waters::Neutral => Spaces::NEUTRAL,
            Waters::Ports => Spaces::port(seat) | Spaces::port(seat.opponent()),
        };
        let is_within = |spaces| center.is_some_and(|center| (1..=spaces).contains(&center.distance(at)));
        units.side.is_none_or(|side| (side == Side::Friendly) == (piece.seat == seat))
            && units.class.includes(card.kind)
            && units.max_rank.is_none_or(|rank| card.rank <= rank)
            && units.waters.is_none_or(|named| waters(named).contains(at))
            && units.within.is_none_or(is_within)
            && (!units.damaged || piece.damage > 0)
    }

    pub fn select(&self, units: &Units, seat: Seat, center: Option<Space>) -> Spaces {
        let board = &self.state.board;
        board.occupied().filter(|at| self.fits(units, seat, center, &board[*at], *at)).collect()
    }

    /// The units that `seat`'s `card` cannot touch: its own craft, if the card is an Action and not swift.
    pub fn beyond_reach(&self, card: &CardRules, seat: Seat) -> Spaces {
        if card.kind != Kind::Action || card.swift {
            return Spaces::NONE;
        }
        self.state.board.held_by(seat).filter(|at| self.card_at(*at).kind == Kind::SupportCraft).collect()
    }

    /// What the unit at `from` may choose for an ability.
    pub fn ability_targets(&self, from: Space, units: &Units) -> Spaces {
        self.select(units, self.state.board[from].seat, Some(from)) - from
    }

    /// Where the unit at `from` may end a move. Only a ship may end it on an enemy.
    pub fn destinations(&self, from: Space) -> Spaces {
        let card = self.card_at(from);
        let seat = self.state.board[from].seat;
        if !card.obeys(Order::Move) {
            return Spaces::NONE;
        }
        let mut reached = Spaces::NONE;
        let mut frontier = Spaces::from(from);
        for _ in 0..self.numbers(from).movement {
            let next = frontier.step(card.arrows, seat) - reached;
            reached = reached | next;
            frontier = next & self.open;
            if frontier.is_empty() {
                break;
            }
        }
        let enemies = self.state.board.held_by(seat.opponent());
        reached & if card.kind.is_ship() { self.open | enemies } else { self.open }
    }

    /// The enemies that the craft or base at `from` can battle without moving.
    pub fn adjacent_enemies(&self, from: Space) -> Spaces {
        let card = self.card_at(from);
        let seat = self.state.board[from].seat;
        let covered = match card.kind {
            Kind::Base => Spaces::from(from).neighbors(),
            _ if card.obeys(Order::Attack) => Spaces::from(from).step(card.arrows, seat),
            _ => Spaces::NONE,
        };
        covered & self.state.board.held_by(seat.opponent())
    }

    /// Where `seat` may put a craft, deploying it from a base or else from the port.
    pub fn berths(&self, seat: Seat, base: Option<Space>) -> Spaces {
        self.open
            & match base {
                Some(base) => Spaces::from(base).neighbors(),
                None => Spaces::cove(seat) | Spaces::from(self.find(seat, Kind::Flagship)).neighbors(),
            }
    }

    /// Each craft in `seat`'s support deck with its copies: those that the seat brought, less those in play.
    pub fn support_deck(&self, seat: Seat) -> impl Iterator<Item = (CardIndex, u32)> {
        let board = &self.state.board;
        let left = move |&(craft, copies): &(CardIndex, u32)| {
            let in_play = board.held_by(seat).filter(|at| board[*at].card == craft).count();
            (craft, copies.saturating_sub(in_play as u32))
        };
        self.setup.fleets[seat.index()].support.iter().map(left).filter(|(_, copies)| *copies > 0)
    }

    /// Whether the base or craft at `at` takes orders this turn. Using up a craft's action does not matter.
    pub fn is_crewed(&self, at: Space) -> bool {
        matches!(self.state.board[at].readiness, Readiness::Ready | Readiness::Acted)
    }

    pub fn has_slot(&self) -> bool {
        self.state.used.base_slots < BASE_SLOTS
    }

    pub fn can_draw(&self, seat: Seat) -> bool {
        !self.state.player(self.setup.deck_holder(seat)).deck.is_empty()
    }

    /// What the priority player may choose for an environment card; nothing if it asks no choice.
    pub fn environment_choices(&self, card: CardIndex) -> Spaces {
        match self.setup[card].play().and_then(|play| play.target.as_ref()) {
            Some(units) => self.select(units, self.state.priority(), None),
            None if self.setup[card].blocks() => self.open & Spaces::NEUTRAL,
            None => Spaces::NONE,
        }
    }

    /// The spaces on offer during setup, or for a pending environment card.
    pub fn pending_choices(&self) -> Spaces {
        let environment = &self.state.environment;
        match environment.pending() {
            Some(place) => self.environment_choices(environment.in_play[place].card),
            None => self.open & Spaces::port(self.state.decider),
        }
    }
}
