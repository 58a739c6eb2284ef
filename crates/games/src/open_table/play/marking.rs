//! Changing cards where they lie on the table, and counting.

use super::Resolver;
use crate::engine::Seat;
use crate::open_table::event::{Cards, Event, Mention};
use crate::open_table::state::{Counter, Handle, TableCard};
use crate::open_table::viewers::Viewers;

impl Resolver<'_> {
    /// Changes each card, and gives it with those who saw it before or see it now.
    pub(super) fn change_cards(&mut self, cards: &[Handle], change: impl Fn(&mut TableCard)) -> Vec<Mention> {
        let now = self.state.moves;
        let change_one = |handle: &Handle| {
            let card = self.table_card_mut(*handle)?;
            let saw = card.seen_by;
            change(card);
            card.changed_at = now;
            let piece = card.piece.clone();
            let sees = card.seen_by;
            self.note_seen(&piece, saw, sees);
            Some((piece, saw | sees))
        };
        cards.iter().filter_map(change_one).collect()
    }

    pub(super) fn flip(&mut self, cards: &[Handle], face_down: bool) {
        let seat = self.seat;
        let setup = self.setup;
        let flipped = self.change_cards(cards, |card| {
            if !face_down {
                card.seen_by = Viewers::EVERYONE;
            } else if !card.is_face_down {
                card.seen_by = Viewers::only(seat) | Viewers::owner(setup[card.place].seat);
                card.shows_back = false;
            }
            card.is_face_down = face_down;
        });
        self.tell_of(&flipped, |cards| Event::Flipped { seat, cards, face_down });
    }

    /// Attachments are one deep: a card goes to its host's host, and takes its own attachments along.
    pub(super) fn attach(&mut self, cards: &[Handle], to: Option<Handle>) {
        let seat = self.seat;
        let setup = self.setup;
        let Some((to, target)) = to.and_then(|to| self.state.table.get_key_value(&to)) else {
            let detached = self.change_cards(cards, |card| card.host = None);
            return self.tell_of(&detached, |cards| Event::Detached { seat, cards });
        };
        let host = target.host.or(Some(*to));
        let target = [(target.piece.clone(), target.seen_by)];
        let carried = self.table_cards_where(|card| card.host.is_some_and(|host| cards.contains(&host)));
        self.change_cards(&carried, |card| card.host = host);
        let attached = self.change_cards(cards, |card| card.host = host);
        self.tell_each(&[&attached[..], &target].concat(), |viewer| Event::Attached {
            seat,
            cards: Cards::new(setup, &attached, viewer),
            to: Cards::new(setup, &target, viewer),
        });
    }

    /// Detaches the cards whose host has left the table, or is itself attached after an undo.
    pub(super) fn detach_orphans(&mut self) {
        let can_host = |host| self.state.table.get(&host).is_some_and(|host| host.host.is_none());
        let orphans = self.table_cards_where(|card| card.host.is_some_and(|host| !can_host(host)));
        self.change_cards(&orphans, |card| card.host = None);
    }

    fn table_cards_where(&self, is_wanted: impl Fn(&TableCard) -> bool) -> Vec<Handle> {
        self.state.table.iter().filter(|(_, card)| is_wanted(card)).map(|(handle, _)| *handle).collect()
    }

    pub(super) fn count_on_cards(&mut self, cards: &[Handle], name: &str, amount: i32) {
        let seat = self.seat;
        let count_on = |handle: &Handle| {
            let card = self.table_card_mut(*handle)?;
            add(&mut card.counters, name, amount, 0);
            Some((card.piece.clone(), card.seen_by))
        };
        let marked: Vec<_> = cards.iter().filter_map(count_on).collect();
        self.tell_of(&marked, |cards| Event::CardCounterChanged {
            seat,
            cards,
            name: name.trim().to_owned(),
            amount,
        });
    }

    pub(super) fn count_for_seat(&mut self, of: Seat, name: &str, amount: i32) {
        let seat = self.seat;
        let defined = self.setup.counters.len();
        let Counter { name, value } = add(self.counters_mut(of), name, amount, defined);
        self.events.public(|| Event::SeatCounterChanged { seat, of, name, amount, value });
    }

    pub(super) fn counters_mut(&mut self, seat: Seat) -> &mut Vec<Counter> {
        let counters = &mut self.state[seat].counters;
        self.before.counters = Some((seat, counters.clone()));
        counters
    }
}

/// Gives the counter as it then stands. One that reaches zero goes, unless it is among the first `kept`.
fn add(counters: &mut Vec<Counter>, name: &str, amount: i32, kept: usize) -> Counter {
    let index = counters.iter().position(|counter| counter.is_named(name)).unwrap_or_else(|| {
        counters.push(Counter { name: name.trim().to_owned(), value: 0 });
        counters.len() - 1
    });
    counters[index].value += amount;
    if counters[index].value == 0 && index >= kept { counters.remove(index) } else { counters[index].clone() }
}
