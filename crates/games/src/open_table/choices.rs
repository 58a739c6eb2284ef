//! A sample of what a seat can do: an example of each kind of move, on the first card that it suits.

use super::action::Action;
use super::check::check;
use super::setup::{SeatPlaces, Setup};
use super::state::State;
use crate::engine::Seat;

pub(super) fn sample(setup: &Setup, state: &State, seat: Seat) -> impl Iterator<Item = Action> {
    let SeatPlaces { draw_pile, discard_pile, hand, table } = setup[seat];
    let moved = |handle, to, position, face_down| Action::Move {
        cards: vec![handle],
        to,
        position,
        at: Vec::new(),
        face_down,
    };
    let next = state.seat_after(seat);
    let mut actions = vec![
        Action::Draw { count: 1, from: None },
        Action::Mulligan { count: None },
        Action::Shuffle { place: draw_pile },
        Action::MoveFrom {
            from: draw_pile,
            count: 1,
            bottom: false,
            to: table,
            position: None,
            at: Vec::new(),
            face_down: Some(true),
        },
        Action::Look { pile: draw_pile, count: 3 },
        Action::Search { pile: draw_pile },
        Action::RevealFrom { from: hand, count: None, to: Some(next) },
    ];
    if let Some(top) = state[draw_pile].cards.first().filter(|card| card.seen_by.includes(Some(seat))) {
        actions.extend(top.handle.map(|handle| moved(handle, draw_pile, Some(-1), None)));
        actions.push(Action::StopLooking { place: draw_pile });
    }
    if let Some(handle) = state[hand].cards.first().and_then(|card| card.handle) {
        actions.extend([
            moved(handle, table, None, None),
            moved(handle, table, None, Some(true)),
            Action::Reveal { cards: vec![handle], to: None },
        ]);
    }
    let mut own = state.table.iter().filter(|(_, card)| card.place == table);
    if let Some((handle, card)) = own.next() {
        let cards = || vec![*handle];
        actions.extend([
            moved(*handle, discard_pile, None, None),
            Action::HandOver { cards: cards(), to: next },
            Action::Flip { cards: cards(), face_down: !card.is_face_down },
            Action::TurnOver { cards: cards(), back: !card.shows_back },
            Action::Rotate { cards: cards(), degrees: if card.degrees == 0 { 90 } else { 0 } },
            Action::ChangeCardCounter { cards: cards(), name: "counter".into(), amount: 1 },
        ]);
        actions.extend(card.is_face_down.then(|| Action::Peek { cards: cards() }));
        actions.extend(own.next().map(|(host, _)| Action::Attach { cards: cards(), to: Some(*host) }));
    }
    let counter = setup.counters.first().map_or("counter", |counter| &counter.name);
    actions.extend([
        Action::ChangeSeatCounter { seat, name: counter.into(), amount: 1 },
        Action::CreateToken { name: Some("Token".into()), card: None, count: 1, at: Vec::new() },
        Action::Roll { sides: 6, count: 1 },
        Action::TossCoin { count: 1 },
        Action::SetPhase { phase: state.turn.phase + 1 },
        Action::PassTurn { to: None },
        Action::Undo {},
        Action::ProposeResult { winners: Vec::new() },
        Action::Accept {},
        Action::Decline {},
    ]);
    actions.into_iter().filter(move |action| check(setup, state, seat, action).is_ok())
}
