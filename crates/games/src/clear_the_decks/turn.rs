//! The steps that follow an attack, in order. Each runs on into the next unless it has to wait for a choice.

use std::mem;

use super::Resolver;
use super::cannon::{Cannon, CannonTurn};
use super::cards::Kind;
use super::effects::{Ability, EnemyDeck, EnemyEffect, Hindrance, Power};
use super::enemy::Volleys;
use super::event::Event;
use super::state::{Consequence, Ending, Fate, Layer, Phase};
use crate::engine::Seat;

pub(super) const HAND_LIMIT: usize = 8;
pub(super) const TURN_LIMIT: u16 = 300;
const RESUPPLY: usize = 2;

impl Resolver<'_> {
    pub(super) fn begin_turn(&mut self, seat: Seat) {
        let state = &mut *self.state;
        state.turn += 1;
        state.active = seat;
        state.phase = Phase::Attack;
        state.stacks.iter_mut().for_each(|stack| stack.silenced = false);
        for cannon in state.players.iter_mut().flat_map(|player| &mut player.cannon) {
            cannon.this_turn = CannonTurn::default();
        }
        let misfires = state.hindrances.iter().filter(|it| **it == Hindrance::Misfire).count();
        let heaviest_first = state.player_mut(seat).cannon.iter_mut().rev();
        heaviest_first.filter(|it| it.can_fire()).take(misfires).for_each(|it| it.this_turn.inactive = true);
        self.events.public(|| Event::TurnBegan { seat, turn: state.turn });
    }

    pub(super) fn end_attack(&mut self) {
        let setup = self.setup;
        let state = &mut *self.state;
        state.player_mut(state.active).cannon.iter_mut().for_each(Cannon::reload);
        let used = mem::take(&mut state.attack).used;
        state.player_deck.discard.extend(used.into_iter().map(|(_, card)| card));
        state.hindrances.clear();

        let is_tight = |battle: &Self| battle.state.stacks.iter().all(|stack| stack.has_hull(setup));
        let was_tight = is_tight(self);
        for place in self.state.places() {
            self.remove_if_hit(place);
        }
        if was_tight && !is_tight(self) {
            self.answer_first_leak();
        }
        self.resolve_consequences();
    }

    fn remove_if_hit(&mut self, place: u8) {
        let stack = self.state.stack_mut(place);
        let fate = stack.fate.take();
        let Some(card) = stack.layers.pop_if(|_| fate.is_some()).map(Layer::card) else { return };
        // What it uncovers waits for the next turn, even if it lies face up.
        stack.silenced = true;
        match self.setup[card].kind.deck() {
            Some(deck) => self.state.enemy_deck(deck).discard.push(card),
            None => self.state.removed.push(card),
        }
        if fate == Some(Fate::Captured) {
            return self.events.public(|| Event::Captured { stack: place, card: self.setup.id(card) });
        }
        self.events.public(|| Event::Destroyed { stack: place, card: self.setup.id(card) });
        for ability in &self.setup[card].abilities {
            if let Ability::Consequence { then } = *ability {
                self.state.consequences.push(Consequence { stack: place, card, deed: then });
            }
        }
    }

    pub(super) fn resolve_consequences(&mut self) {
        while let Some(&Consequence { stack, card, deed }) = self.state.consequences.first() {
            match (deed, &self.state.silenceable(self.setup)[..]) {
                (EnemyEffect::Silence { .. }, []) => {}
                (EnemyEffect::Silence { .. }, [only]) => self.silence(*only),
                (EnemyEffect::Silence { .. }, _) => return self.state.phase = Phase::Consequences,
                _ => self.volley(|resolver, volleys| resolver.perform(card, stack, deed, volleys)),
            }
            self.state.consequences.remove(0);
            if self.is_defeated() {
                return self.end(Ending::CannonLost);
            }
        }
        if !self.state.stacks.iter().any(|stack| stack.has_hull(self.setup)) {
            return self.end(Ending::ShipSunk);
        }
        self.volley(Self::counterattack);
        if self.is_defeated() {
            return self.end(Ending::CannonLost);
        }
        self.resupply();
    }

    fn counterattack(&mut self, volleys: &mut Volleys) {
        let setup = self.setup;
        let wave_of = |kind| [Kind::Gun, Kind::Boarder].iter().take_while(|early| **early != kind).count();
        for wave in 0..3 {
            let mut further_shots = Vec::new();
            for place in self.state.places() {
                let stack = self.state.stack(place);
                let attacker =
                    stack.top().filter(|card| !stack.silenced && wave_of(setup[*card].kind) == wave);
                let Some(card) = attacker else { continue };
                let mut has_fired = false;
                for effect in setup[card].counterattacks() {
                    match effect {
                        EnemyEffect::Fire { damage } if has_fired => {
                            further_shots.push((card, place, damage.0))
                        }
                        _ => self.perform(card, place, effect, volleys),
                    }
                    has_fired |= matches!(effect, EnemyEffect::Fire { .. });
                }
            }
            for (card, place, damage) in further_shots {
                self.fire_again(card, place, damage, volleys);
            }
        }
    }

    fn resupply(&mut self) {
        self.draw(RESUPPLY);
        let setup = self.setup;
        let seat = self.state.active;
        while let Some(&jinx) =
            self.state.player(seat).hand.iter().find(|it| setup[**it].has(&Power::Jinx {}))
        {
            self.discard(&[jinx]);
            let hand = &self.state.player(seat).hand;
            if !hand.is_empty() {
                let unlucky = hand[self.chance.index(hand.len())];
                self.discard(&[unlucky]);
            }
        }
        self.enforce_hand_limit();
    }

    pub(super) fn enforce_hand_limit(&mut self) {
        let player = self.state.player_mut(self.state.active);
        if player.unlimited_resupplies > 0 {
            player.unlimited_resupplies -= 1;
        } else if player.hand.len() > HAND_LIMIT {
            return self.state.phase = Phase::Discard;
        }
        self.find_new_targets();
        if self.is_defeated() {
            self.end(Ending::CannonLost);
        } else if self.state.turn >= TURN_LIMIT {
            self.end(Ending::TurnLimit);
        } else {
            self.begin_turn(self.state.left_of(self.state.active));
        }
    }

    fn find_new_targets(&mut self) {
        let setup = self.setup;
        // Kept out of the discards for now, so that a reshuffle cannot bring them round again.
        let mut resolved = Vec::new();
        while !self.is_defeated()
            && let Some((place, card)) =
                self.state.places().find_map(|place| Some((place, self.turn_up(place)?)))
        {
            if setup[card].kind != Kind::Event {
                continue;
            }
            self.state.stack_mut(place).layers.pop();
            resolved.push(card);
            self.volley(|battle, volleys| {
                for ability in &setup[card].abilities {
                    if let Ability::Revealed { then } = *ability {
                        battle.perform(card, place, then, volleys);
                    }
                }
            });
            self.add_card(EnemyDeck::Ship, place);
        }
        self.state.enemy_deck(EnemyDeck::Ship).discard.extend(resolved);
    }

    fn is_defeated(&self) -> bool {
        self.state.players.iter().flat_map(|player| &player.cannon).all(Cannon::is_overrun)
    }

    fn end(&mut self, ending: Ending) {
        self.state.consequences.clear();
        self.state.phase = Phase::Over(ending);
        self.events.public(|| Event::Ended { ending });
    }
}
