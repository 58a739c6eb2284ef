//! What enemy cards do, and whom they pick to do it to.

use std::cmp::Reverse;

use arrayvec::ArrayVec;

use super::Resolver;
use super::cannon::{Cannon, TOKEN_LIMIT};
use super::effects::{EnemyDeck, EnemyEffect};
use super::event::{Event, Token};
use super::options::Variant;
use super::setup::Card;
use super::state::{Layer, MAX_CANNON};

/// Whom a series of attacks strikes.
#[derive(Default)]
pub(super) struct Volleys {
    /// For Damage and for Boarders: the active seat's cannon, next victim first. Each list is fixed by the
    /// first attack of its kind.
    victims: [Option<Victims>; 2],
    /// Each shot so far: the stack that fired, and the cannon that it hit.
    shots: Vec<(u8, usize)>,
}

type Victims = ArrayVec<usize, MAX_CANNON>;

fn priority(cannon: &[Cannon], token: Token, spreads: bool) -> Victims {
    let mut victims: Victims = (0..cannon.len()).collect();
    let load = |tokens| if spreads { tokens } else { 0 };
    match token {
        Token::Damage => {
            victims
                .sort_by_key(|&at| (load(cannon[at].damage), Reverse((cannon[at].ready, cannon[at].size))));
        }
        Token::Boarder => {
            victims.sort_by_key(|&at| (load(cannon[at].boarders), cannon[at].ready, cannon[at].size))
        }
    }
    victims
}

impl Resolver<'_> {
    /// Runs attacks that share their lists of victims. Wrecks keep their places until it ends.
    pub(super) fn volley(&mut self, attacks: impl FnOnce(&mut Self, &mut Volleys)) {
        attacks(self, &mut Volleys::default());
        self.state.player_mut(self.state.active).cannon.retain(|cannon| !cannon.is_wrecked());
    }

    pub(super) fn perform(&mut self, card: Card, place: u8, deed: EnemyEffect, volleys: &mut Volleys) {
        match deed {
            EnemyEffect::Fire { damage } => self.strike(card, place, Token::Damage, damage.0, volleys),
            EnemyEffect::Board { tokens } => self.strike(card, place, Token::Boarder, tokens.0, volleys),
            EnemyEffect::Add { deck } => {
                let state = &*self.state;
                let may_take = |it: &u8| deck == EnemyDeck::Boarders || state.stack(*it).has_hull(self.setup);
                let smallest =
                    state.shipmates(place).filter(may_take).min_by_key(|it| state.stack(*it).layers.len());
                if let Some(smallest) = smallest {
                    self.add_card(deck, smallest);
                }
            }
            EnemyEffect::Draw { cards } => self.draw(cards.0.into()),
            EnemyEffect::RedrawHand {} => {
                let hand = self.state.player(self.state.active).hand.clone();
                self.discard(&hand);
                self.draw(hand.len());
            }
            EnemyEffect::Hinder { with } => {
                self.state.hindrances.push(with);
                self.events.public(|| Event::Hindered { card: self.setup.id(card), hindrance: with });
            }
            // Only consequences silence, and they are resolved where the player can be asked.
            EnemyEffect::Silence { .. } => {}
        }
    }

    fn strike(&mut self, card: Card, stack: u8, token: Token, count: u8, volleys: &mut Volleys) {
        let setup = self.setup;
        let seat = self.state.active;
        let battery = &mut self.state.player_mut(seat).cannon;
        let victims = volleys.victims[token as usize]
            .get_or_insert_with(|| priority(battery, token, setup.options.has(Variant::DeckCrew)));
        victims.retain(|at| !battery[*at].is_wrecked());
        let Some(&next) = victims.first() else { return };
        victims.rotate_left(1);
        if token == Token::Damage {
            volleys.shots.push((stack, next));
        }
        self.hit(card, stack, token, count, next);
    }

    /// A gun's further shot, once every gun has had its first. Two guns may not share a cannon while another
    /// is left, so it takes one that no gun has hit, or else its own again.
    pub(super) fn fire_again(&mut self, card: Card, stack: u8, damage: u8, volleys: &mut Volleys) {
        let battery = &self.state.player(self.state.active).cannon;
        let is_standing = |at: &usize| !battery[*at].is_wrecked();
        let is_unhit = |at: &usize| volleys.shots.iter().all(|(_, victim)| victim != at);
        let own = volleys.shots.iter().find(|(shooter, _)| *shooter == stack).map(|(_, victim)| *victim);
        if (0..battery.len()).any(|at| is_unhit(&at)) {
            self.strike(card, stack, Token::Damage, damage, volleys);
        } else if let Some(own) = own.filter(is_standing) {
            self.hit(card, stack, Token::Damage, damage, own);
        }
    }

    fn hit(&mut self, card: Card, stack: u8, token: Token, count: u8, victim: usize) {
        let setup = self.setup;
        let seat = self.state.active;
        let cannon = &mut self.state.player_mut(seat).cannon[victim];
        let is_spared = token == Token::Damage && cannon.this_turn.braced;
        let count = if is_spared { 0 } else { count.min(TOKEN_LIMIT - cannon.damage - cannon.boarders) };
        match token {
            Token::Damage => cannon.damage += count,
            Token::Boarder => cannon.boarders += count,
        }
        let size = cannon.size;
        self.events.public(|| Event::CannonStruck { card: setup.id(card), stack, seat, size, token, count });
        if cannon.is_wrecked() {
            self.events.public(|| Event::CannonLost { seat, size });
        }
    }

    /// Ship cards go face down, since one may be an event. The new card does not act this turn.
    pub(super) fn add_card(&mut self, deck: EnemyDeck, place: u8) {
        let Some(card) = self.state.enemy_deck(deck).draw(self.chance) else { return };
        let layer = if deck == EnemyDeck::Ship { Layer::Down(card) } else { Layer::Up(card) };
        let stack = self.state.stack_mut(place);
        stack.layers.push(layer);
        stack.silenced = true;
        self.events.public(|| Event::Added {
            stack: place,
            deck,
            card: layer.seen().map(|it| self.setup.id(it)),
        });
    }

    /// Turns up a stack's top card, if it is face down.
    pub(super) fn turn_up(&mut self, place: u8) -> Option<Card> {
        let top = self.state.stack_mut(place).layers.last_mut()?;
        let Layer::Down(card) = *top else { return None };
        *top = Layer::Up(card);
        self.events.public(|| Event::Revealed { stack: place, card: self.setup.id(card) });
        Some(card)
    }

    pub(super) fn silence(&mut self, place: u8) {
        let stack = self.state.stack_mut(place);
        stack.silenced = true;
        if let Some(card) = stack.top() {
            self.events.public(|| Event::Silenced { stack: place, card: self.setup.id(card) });
        }
    }
}
