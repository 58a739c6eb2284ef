//! Changing who sees cards that stay where they are.

use std::collections::BTreeMap;

use super::Resolver;
use crate::engine::Seat;
use crate::open_table::event::{Event, Mention};
use crate::open_table::setup::PlaceId;
use crate::open_table::state::{Handle, Piece, StackCard};
use crate::open_table::viewers::Viewers;

impl Resolver<'_> {
    /// Shows up to `count` cards of a pile or hand, and gives each with those who now see it.
    pub(super) fn show_top(&mut self, place: PlaceId, count: usize, to: Viewers) -> Vec<Mention> {
        let count = if to.is_empty() { 0 } else { count.min(self.state[place].cards.len()) };
        (0..count).map(|index| self.show_in_stack(place, index, to)).collect()
    }

    fn show_in_stack(&mut self, place: PlaceId, index: usize, to: Viewers) -> Mention {
        let card = self.state[place].cards[index];
        let seen_by = card.seen_by | to;
        let piece = Piece::Copy(card.copy);
        if seen_by != card.seen_by {
            let handle = card.handle.or_else(|| Some(self.new_handle()));
            self.stack_mut(place)[index] = StackCard { handle, seen_by, ..card };
            self.note_seen(&piece, card.seen_by, seen_by);
        }
        (piece, seen_by)
    }

    fn show(&mut self, handle: Handle, to: Viewers) -> Option<(PlaceId, Mention)> {
        let Some(card) = self.table_card_mut(handle) else {
            let (place, index) = self.state.find_in_stacks(handle)?;
            return Some((place, self.show_in_stack(place, index, to)));
        };
        let saw = card.seen_by;
        card.seen_by |= to;
        let place = card.place;
        let piece = card.piece.clone();
        self.note_seen(&piece, saw, saw | to);
        Some((place, (piece, saw | to)))
    }

    /// A card that anyone loses sight of gets a new handle, so that the old one tells them nothing later.
    pub(super) fn hide_from(&mut self, place: PlaceId, viewers: Viewers) {
        for index in 0..self.state[place].cards.len() {
            let card = self.state[place].cards[index];
            let seen_by = card.seen_by - viewers;
            if seen_by != card.seen_by {
                let handle = (!seen_by.is_empty()).then(|| self.new_handle());
                self.stack_mut(place)[index] = StackCard { handle, seen_by, ..card };
            }
        }
    }

    pub(super) fn stop_looking(&mut self, id: PlaceId) {
        let seat = self.seat;
        let place = &self.setup[id];
        let stopping = if place.seat == Some(seat) { Viewers::EVERYONE } else { Viewers::only(seat) };
        self.hide_from(id, stopping - place.viewers());
        self.events.public(|| Event::StoppedLooking { seat, place: id });
    }

    pub(super) fn peek(&mut self, cards: &[Handle]) {
        let seat = self.seat;
        let count = cards.iter().filter_map(|handle| self.show(*handle, Viewers::only(seat))).count();
        self.events.public(|| Event::Peeked { seat, count });
    }

    pub(super) fn reveal(&mut self, cards: &[Handle], to: Option<Seat>) {
        let mut by_place = BTreeMap::<_, Vec<_>>::new();
        for (place, mention) in cards.iter().filter_map(|handle| self.show(*handle, audience(to))) {
            by_place.entry(place).or_default().push(mention);
        }
        for (from, shown) in by_place {
            self.tell_revealed(from, shown, to);
        }
    }

    pub(super) fn reveal_from(&mut self, from: PlaceId, count: Option<u16>, to: Option<Seat>) {
        let shown = self.show_top(from, count.map_or(usize::MAX, usize::from), audience(to));
        self.tell_revealed(from, shown, to);
    }

    /// A third player who sees the same cards is still not told which of them were shown.
    fn tell_revealed(&mut self, from: PlaceId, mut shown: Vec<Mention>, to: Option<Seat>) {
        let seat = self.seat;
        for (_, told) in &mut shown {
            *told = *told & (audience(to) | Viewers::only(seat));
        }
        self.tell_of(&shown, |cards| Event::Revealed { seat, from, cards, to });
    }
}

fn audience(to: Option<Seat>) -> Viewers {
    to.map_or(Viewers::EVERYONE, Viewers::only)
}
