//! Moving cards between places: they are lifted from where they lie, and then landed.

use std::collections::BTreeSet;

use super::Resolver;
use crate::open_table::action::Point;
use crate::open_table::event::{Event, Mention, Picked};
use crate::open_table::setup::{PlaceId, PlaceKind};
use crate::open_table::state::{Handle, Piece, StackCard, TableCard};
use crate::open_table::viewers::Viewers;

/// The grid of spots for cards that are given no point.
const COLUMNS: u16 = 8;
/// The middle row first, then the one nearest to the player.
const ROWS: [u16; 3] = [500, 1000, 0];

/// Where cards go. The fields are those of the action `move`.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub(super) place: PlaceId,
    pub(super) position: Option<i16>,
    pub(super) at: &'a [Point],
    pub(super) face_down: Option<bool>,
}

impl Target<'_> {
    pub(super) fn plain(place: PlaceId) -> Self {
        Self { place, position: None, at: &[], face_down: None }
    }
}

/// A card between two places.
struct Lifted {
    piece: Piece,
    from: PlaceId,
    seen_by: Viewers,
    /// Who may know that it is this card which moves.
    followed_by: Viewers,
    /// `None` if keeping it would let anyone else follow the card.
    handle: Option<Handle>,
    on_table: Option<TableCard>,
}

/// A card that has been moved.
struct Landed {
    from: PlaceId,
    mention: Mention,
    is_face_down: bool,
    /// Whether it was on the table, and has been turned face up or down.
    is_flipped: bool,
}

impl Resolver<'_> {
    pub(super) fn draw(&mut self, from: PlaceId, count: usize) {
        let seat = self.seat;
        let lifted = self.lift_from(from, count, Picked::Top);
        let drawn = mentions(&self.land(lifted, Target::plain(self.setup[seat].hand)));
        if !drawn.is_empty() {
            self.tell_of(&drawn, |cards| Event::Drew { seat, from, cards });
        }
    }

    pub(super) fn mulligan(&mut self, count: Option<u16>) {
        let seat = self.seat;
        let own = self.setup[seat];
        let lifted = self.lift_from(own.hand, usize::MAX, Picked::Top);
        let returned = self.land(lifted, Target::plain(own.draw_pile)).len();
        self.shuffle(own.draw_pile);
        self.events.public(|| Event::Mulliganed { seat, returned });
        let usual = Some(self.setup.opening_hand).filter(|count| *count > 0);
        self.draw(own.draw_pile, count.or(usual).map_or(returned, usize::from));
    }

    pub(super) fn shuffle(&mut self, place: PlaceId) {
        let mut cards = std::mem::take(self.restack(place));
        self.chance.shuffle(&mut cards);
        let seen_by = self.setup[place].viewers();
        for card in &mut cards {
            *card = StackCard { handle: (!seen_by.is_empty()).then(|| self.new_handle()), seen_by, ..*card };
        }
        self.state[place].cards = cards;
        // An undo would bring back an order that the player may know.
        self.shown_to |= Viewers::only(self.seat);
    }

    pub(super) fn move_named(&mut self, cards: &[Handle], target: Target) {
        let lifted: Vec<_> = cards.iter().filter_map(|handle| self.lift(*handle)).collect();
        for place in BTreeSet::from_iter(lifted.iter().map(|card| card.from)) {
            self.hide_rest(place);
        }
        let landed = self.land(lifted, target);
        self.tell_moved(landed, None, target);
    }

    pub(super) fn move_from(&mut self, from: PlaceId, count: usize, bottom: bool, target: Target) {
        let picked = match self.setup[from].kind {
            _ if count >= self.state[from].cards.len() => None,
            PlaceKind::Hand => Some(Picked::AtRandom),
            _ => Some(if bottom { Picked::Bottom } else { Picked::Top }),
        };
        let lifted = self.lift_from(from, count, picked.unwrap_or(Picked::Top));
        let landed = self.land(lifted, target);
        self.tell_moved(landed, picked, target);
    }

    pub(super) fn create_tokens(&mut self, piece: &Piece, count: usize, at: &[Point]) {
        let seat = self.seat;
        let place = self.setup[seat].table;
        let token = |_| Lifted {
            piece: piece.clone(),
            from: place,
            seen_by: Viewers::EVERYONE,
            followed_by: Viewers::EVERYONE,
            handle: None,
            on_table: None,
        };
        let made = self.land((0..count).map(token).collect(), Target { at, ..Target::plain(place) });
        self.tell_of(&mentions(&made), |cards| Event::TokensCreated { seat, cards });
    }

    fn lift(&mut self, handle: Handle) -> Option<Lifted> {
        if self.state.table.contains_key(&handle) {
            let card = self.replace_on_table(handle, None)?;
            return Some(Lifted {
                piece: card.piece.clone(),
                from: card.place,
                seen_by: card.seen_by,
                followed_by: card.seen_by,
                handle: Some(handle),
                on_table: Some(card),
            });
        }
        let (place, index) = self.state.find_in_stacks(handle)?;
        let card = self.restack(place).remove(index);
        Some(self.lifted_from(place, card))
    }

    fn lift_from(&mut self, place: PlaceId, count: usize, picked: Picked) -> Vec<Lifted> {
        let mut cards = std::mem::take(self.restack(place));
        let count = count.min(cards.len());
        let taken: Vec<_> = match picked {
            Picked::Top => cards.drain(..count).collect(),
            Picked::Bottom => cards.split_off(cards.len() - count),
            Picked::AtRandom => {
                self.shown_to |= Viewers::only(self.seat);
                (0..count).map(|_| cards.remove(self.chance.index(cards.len()))).collect()
            }
        };
        self.state[place].cards = cards;
        self.hide_rest(place);
        taken.into_iter().map(|card| self.lifted_from(place, card)).collect()
    }

    fn lifted_from(&self, from: PlaceId, StackCard { copy, handle, seen_by }: StackCard) -> Lifted {
        let followed_by = seen_by & self.insiders(from);
        let handle = handle.filter(|_| followed_by == seen_by);
        Lifted { piece: Piece::Copy(copy), from, seen_by, followed_by, handle, on_table: None }
    }

    /// Who may see which cards the mover takes from a pile or hand.
    fn insiders(&self, place: PlaceId) -> Viewers {
        self.setup[place].viewers() | Viewers::only(self.seat)
    }

    /// Anyone else who saw the cards that stay could tell which had left.
    fn hide_rest(&mut self, place: PlaceId) {
        self.hide_from(place, Viewers::EVERYONE - self.insiders(place));
    }

    fn land(&mut self, lifted: Vec<Lifted>, target: Target) -> Vec<Landed> {
        let landed = if self.setup[target.place].kind == PlaceKind::Table {
            let moving: BTreeSet<_> = lifted.iter().filter_map(|card| card.handle).collect();
            let points =
                target.at.iter().map(|point| Some((point.x, point.y))).chain(std::iter::repeat(None));
            lifted
                .into_iter()
                .zip(points)
                .map(|(card, at)| self.land_on_table(card, at, target, &moving))
                .collect()
        } else {
            self.land_in_stack(lifted, target)
        };
        self.detach_orphans();
        landed
    }

    fn land_on_table(
        &mut self,
        lifted: Lifted,
        at: Option<(u16, u16)>,
        Target { place, face_down, .. }: Target,
        moving: &BTreeSet<Handle>,
    ) -> Landed {
        let Lifted { piece, from, seen_by: saw, followed_by, handle, on_table } = lifted;
        let was_face_down = on_table.as_ref().map(|card| card.is_face_down);
        let is_face_down = face_down.or(was_face_down) == Some(true) && !piece.is_token();
        let seen_by = match was_face_down {
            _ if !is_face_down => Viewers::EVERYONE,
            Some(true) => saw,
            _ => followed_by & (Viewers::only(self.seat) | Viewers::owner(self.setup[place].seat)),
        };
        self.note_seen(&piece, saw, seen_by);
        // Everyone gets the handle of a card on the table, so one that comes face down needs a new one.
        let handle =
            handle.filter(|_| on_table.is_some() || !is_face_down).unwrap_or_else(|| self.new_handle());
        let unmoved = on_table.as_ref().filter(|_| from == place).map(|card| card.at);
        let at = at.or(unmoved).unwrap_or_else(|| self.free_spot(place));
        let mention = (piece.clone(), followed_by | seen_by);
        let card = match on_table {
            Some(card) => TableCard {
                place,
                at,
                seen_by,
                is_face_down,
                shows_back: card.shows_back && !is_face_down,
                host: card.host.filter(|host| moving.contains(host)),
                ..card
            },
            None => TableCard {
                piece,
                place,
                at,
                seen_by,
                changed_at: 0,
                is_face_down,
                shows_back: false,
                degrees: 0,
                host: None,
                counters: Vec::new(),
            },
        };
        self.replace_on_table(handle, Some(card));
        Landed {
            from,
            mention,
            is_face_down,
            is_flipped: was_face_down.is_some_and(|was| was != is_face_down),
        }
    }

    /// The first spot of the grid among those with the fewest cards near them.
    fn free_spot(&self, place: PlaceId) -> (u16, u16) {
        let step = Point::MAX / (COLUMNS - 1);
        let mut crowds = [[0; COLUMNS as usize]; ROWS.len()];
        for (x, y) in self.state.table.values().filter(|card| card.place == place).map(|card| card.at) {
            let row = (0..ROWS.len()).min_by_key(|row| ROWS[*row].abs_diff(y)).unwrap_or(0);
            crowds[row][usize::from((x + step / 2) / step)] += 1;
        }
        let spots = ROWS
            .iter()
            .zip(crowds)
            .flat_map(|(y, row)| (0..).zip(row).map(move |(column, crowd)| (crowd, (column * step, *y))));
        spots.min_by_key(|(crowd, _)| *crowd).map_or((0, 0), |(_, spot)| spot)
    }

    fn land_in_stack(&mut self, lifted: Vec<Lifted>, target: Target) -> Vec<Landed> {
        let place = target.place;
        let mut cards = Vec::new();
        let mut landed = Vec::new();
        for Lifted { piece, from, seen_by: saw, followed_by, handle, .. } in lifted {
            let mut told = followed_by;
            if let Piece::Copy(copy) = piece {
                // Whoever is reordering a pile goes on seeing its cards.
                let stays = from == place;
                let seen_by = self.setup[place].viewers() | if stays { followed_by } else { Viewers::NOBODY };
                let handle =
                    handle.filter(|_| stays).or_else(|| (!seen_by.is_empty()).then(|| self.new_handle()));
                self.note_seen(&piece, saw, seen_by);
                told |= seen_by;
                cards.push(StackCard { copy, handle, seen_by });
            }
            landed.push(Landed { from, mention: (piece, told), is_face_down: false, is_flipped: false });
        }
        if !cards.is_empty() {
            let position = self.position_in(target).unwrap_or(target.position.unwrap_or(-1));
            let stack = self.restack(place);
            let offset = usize::from(position.unsigned_abs());
            let index =
                if position < 0 { stack.len().saturating_sub(offset - 1) } else { offset.min(stack.len()) };
            stack.splice(index..index, cards);
        }
        landed
    }

    /// `None` unless the target is a pile, since only there is the position public.
    fn position_in(&self, target: Target) -> Option<i16> {
        (self.setup[target.place].kind == PlaceKind::Pile).then_some(target.position.unwrap_or(0))
    }

    /// One event for each place that the cards came from.
    fn tell_moved(&mut self, landed: Vec<Landed>, picked: Option<Picked>, target: Target) {
        let seat = self.seat;
        let to = target.place;
        let position = self.position_in(target);
        let leaves_table = self.setup[to].kind != PlaceKind::Table;
        let (gone, mut moved): (Vec<_>, Vec<_>) =
            landed.into_iter().partition(|card| leaves_table && card.mention.0.is_token());
        if !gone.is_empty() {
            self.tell_of(&mentions(&gone), |cards| Event::TokensRemoved { seat, cards });
        }
        moved.retain(|card| card.from != to || position.is_some() || card.is_flipped);
        moved.sort_by_key(|card| (card.from, card.is_face_down));
        for group in
            moved.chunk_by(|left, right| (left.from, left.is_face_down) == (right.from, right.is_face_down))
        {
            let Landed { from, is_face_down: face_down, .. } = group[0];
            self.tell_of(&mentions(group), |cards| match position {
                None if from == to => Event::Flipped { seat, cards, face_down },
                _ => Event::Moved { seat, from, to, cards, picked, position, face_down },
            });
        }
    }
}

fn mentions(landed: &[Landed]) -> Vec<Mention> {
    landed.iter().map(|card| card.mention.clone()).collect()
}
