//! Setting up: the enemy's vessels, the cannon and the opening hands.

use super::Resolver;
use super::cannon::{Cannon, Size};
use super::cards::{Kind, Rank, Rules, Section};
use super::chart::Class;
use super::effects::EnemyDeck;
use super::event::Event;
use super::options::Variant;
use super::setup::Card;
use super::state::{Layer, Player, Stack, Vessel};
use crate::engine::Seat;

pub(super) const OPENING_HAND: usize = 6;
const PRIZE_CREW_TACTICS: usize = 4;
/// Those tactics, a lieutenant and a midshipman.
pub(super) const PRIZE_CREW: usize = PRIZE_CREW_TACTICS + 2;
const LONG_BOAT_STACKS: usize = 2;
const LONG_BOAT_BOARDERS: usize = 2;

impl Resolver<'_> {
    pub(super) fn deal(&mut self) {
        let options = &self.setup.options;
        let classes = [Some(options.ship), options.joined_class()].into_iter().flatten();
        let piles = classes.flat_map(|class| self.assemble(class)).collect();
        self.launch(Vessel::Ship, piles);

        self.state.player_deck.cards = self.setup.player_cards();
        self.chance.shuffle(&mut self.state.player_deck.cards);
        if options.has(Variant::PrizeCrew) {
            self.send_prize_crew();
        }
        for seat in Seat::all(self.setup.seats) {
            let sizes = if options.has(Variant::DeckCrew) { [Size::ALL[seat]; 3] } else { Size::ALL };
            let mut player = Player { hand: self.opening_hand(), ..Player::default() };
            for size in sizes.repeat(options.cannon_of_each_size()) {
                player.mount(Cannon::new(size));
            }
            self.tell_drawn(seat, &player.hand);
            self.state.players.push(player);
        }
        self.begin_turn(Seat(0));
    }

    /// Deals a class's piles from a box of enemy cards of its own, whose rest joins the enemy's decks.
    fn assemble(&mut self, class: Class) -> Vec<Vec<Card>> {
        let setup = self.setup;
        let line = class.line();
        let sources = [
            (setup.gun_deck(class), EnemyDeck::Ship),
            (setup.of_kind(Kind::Crew), EnemyDeck::Crew),
            (setup.of_kind(Kind::Event), EnemyDeck::Ship),
            (setup.of_kind(Kind::Structure), EnemyDeck::Ship),
        ];
        let mut assembly = Vec::new();
        for ((mut cards, deck), count) in sources.into_iter().zip(line.assembly(setup.seats)) {
            self.chance.shuffle(&mut cards);
            assembly.extend(cards.drain(..count));
            self.state.enemy_deck(deck).cards.extend(cards);
        }
        self.state.enemy_deck(EnemyDeck::Boarders).cards.extend(setup.of_kind(Kind::Boarder));
        for deck in &mut self.state.enemy_decks {
            self.chance.shuffle(&mut deck.cards);
        }
        self.chance.shuffle(&mut assembly);
        assembly.chunks(assembly.len() / line.stacks).map(<[Card]>::to_vec).collect()
    }

    fn launch(&mut self, vessel: Vessel, piles: Vec<Vec<Card>>) {
        let setup = self.setup;
        let count = piles.len();
        self.events.public(|| Event::VesselArrived { vessel, stacks: count as u8 });
        for (place, mut pile) in piles.into_iter().enumerate() {
            let top = pile.len() - 1;
            if let Some(highest) = pile.iter().rposition(|card| setup[*card].kind != Kind::Event) {
                pile.swap(highest, top);
            }
            let layers = setup.footing(Section::at(place, count)).chain(pile).map(Layer::Down);
            self.state.stacks.push(Stack::new(vessel, layers.collect()));
            self.turn_up(self.state.places().end - 1);
        }
    }

    /// Brings in the vessel, if any, that answers the first leak. It holds its fire for this turn.
    pub(super) fn answer_first_leak(&mut self) {
        let first = self.state.stacks.len();
        if self.setup.options.has(Variant::Reinforcements) {
            let piles = self.assemble(Class::Cutter);
            self.launch(Vessel::Reinforcement, piles);
        } else if self.setup.options.has(Variant::LongBoat) {
            let vessel = Vessel::LongBoat;
            self.events.public(|| Event::VesselArrived { vessel, stacks: LONG_BOAT_STACKS as u8 });
            for _ in 0..LONG_BOAT_STACKS {
                self.state.stacks.push(Stack::new(vessel, Vec::new()));
                for _ in 0..LONG_BOAT_BOARDERS {
                    self.add_card(EnemyDeck::Boarders, self.state.places().end - 1);
                }
            }
        }
        self.state.stacks[first..].iter_mut().for_each(|stack| stack.silenced = true);
    }

    fn send_prize_crew(&mut self) {
        for _ in 0..PRIZE_CREW_TACTICS {
            self.leave_out(|rules| rules.kind == Kind::Tactic);
        }
        self.leave_out(|rules| rules.rank == Some(Rank::Lieutenant));
        self.leave_out(|rules| rules.rank == Some(Rank::Midshipman));
        // Taking the first matches biases one end of the deck, so it is shuffled again.
        self.chance.shuffle(&mut self.state.player_deck.cards);
        self.state.removed.sort_unstable();
        self.events.public(|| Event::PrizeCrewLeft { cards: self.setup.ids(&self.state.removed) });
    }

    fn leave_out(&mut self, matches: impl Fn(&Rules) -> bool) {
        let deck = &mut self.state.player_deck.cards;
        if let Some(place) = deck.iter().position(|card| matches(&self.setup[*card])) {
            self.state.removed.push(deck.remove(place));
        }
    }

    fn opening_hand(&mut self) -> Vec<Card> {
        let deck = &mut self.state.player_deck.cards;
        let mut hand = deck.split_off(deck.len() - OPENING_HAND);
        while !hand.iter().any(|card| self.setup[*card].kind == Kind::Ammunition) {
            let fresh = deck.split_off(deck.len() - OPENING_HAND);
            deck.splice(..0, std::mem::replace(&mut hand, fresh));
            self.chance.shuffle(deck);
        }
        hand.sort_unstable();
        hand
    }
}
