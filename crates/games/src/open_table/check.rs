//! Whether a move can be made, and if not why. The game's own rules are the players' business.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use quarterdeck_cards::catalogue::{CardId, System, TableDefinition};
use quarterdeck_cards::text::check_name;

use super::action::{Action, Point};
use super::setup::{MAX_CARDS, Place, PlaceId, PlaceKind, Setup};
use super::state::{Counter, Handle, LocatedCard, State};
use crate::engine::{Refusal, Seat};

const MAX_NAMED_CARDS: usize = 500;
/// Tokens included.
const MAX_ON_TABLE: usize = 500;
const MAX_TOKENS_AT_ONCE: u16 = 50;
const MAX_COUNTERS_ON_A_CARD: usize = 8;
const MAX_COUNTERS_OF_A_SEAT: usize = 16;
const MAX_DICE: u16 = 50;
const MAX_SIDES: u16 = 1000;
const MAX_MESSAGE_LENGTH: usize = 500;
/// Shared out evenly, so that no seat can run the game into the service's limit and so force a draw.
const MAX_MOVES: u32 = 18_000;

type Checked<T = ()> = Result<T, Refusal>;

pub(super) fn check(setup: &Setup, state: &State, seat: Seat, action: &Action) -> Checked {
    let checker = Checker { setup, state, seat };
    checker.may_act(action)?;
    checker.action(action)
}

struct Checker<'a> {
    setup: &'a Setup,
    state: &'a State,
    seat: Seat,
}

impl Checker<'_> {
    fn may_act(&self, action: &Action) -> Checked {
        let player = &self.state[self.seat];
        let most = MAX_MOVES / self.state.players.len() as u32;
        let is_answer = matches!(action, Action::Accept {} | Action::Decline {});
        require(!player.has_left || matches!(action, Action::Chat { .. }), "seat_has_left", || {
            "This seat has left the game, and can only chat.".into()
        })?;
        require(player.moves_made < most || is_answer, "too_many_moves", || {
            format!(
                "A seat at this table makes at most {most} moves. It can still answer a proposal, or resign."
            )
        })
    }

    fn action(&self, action: &Action) -> Checked {
        let own = &self.setup[self.seat];
        match action {
            Action::Draw { count, from } => {
                let from = from.unwrap_or(own.draw_pile);
                self.pile(from)?;
                self.take_from(from, *count).map(drop)
            }
            Action::Mulligan { count } => within("count", count.unwrap_or(0), 0..=MAX_CARDS as u16),
            Action::Shuffle { place } => self.own_stack(*place).map(drop),
            Action::Move { cards, to, at, .. } => self.move_cards(cards, *to, at),
            Action::MoveFrom { from, count, to, at, .. } => {
                let count = self.take_from(*from, *count)?;
                self.landing(*to, count, at)
            }
            Action::HandOver { cards, to } => {
                self.move_cards(cards, self.setup[self.playing(*to)?].table, &[])
            }
            Action::Flip { cards, .. } => self.each(cards, |card| {
                let is_token = card.on_table.ok_or_else(not_on_table)?.piece.is_token();
                require(!is_token, "is_token", || "A token is always face up.".into())?;
                self.may_handle(card)
            }),
            Action::TurnOver { cards, .. } => self.each(cards, |card| {
                let is_face_up = !card.on_table.ok_or_else(not_on_table)?.is_face_down;
                let has_back = is_face_up && card.card.is_some_and(|card| self.setup[card].has_back);
                require(has_back, "no_back_face", || "Only a face-up card with two faces turns over.".into())
            }),
            Action::Rotate { cards, degrees } => {
                require([0, 90, 180, 270].contains(degrees), "out_of_range", || {
                    "`degrees` is 0, 90, 180 or 270.".into()
                })?;
                self.each(cards, on_table)
            }
            Action::Attach { cards, to } => self.attach(cards, *to),
            Action::Look { pile, count } => {
                self.pile(*pile)?;
                self.take_from(*pile, *count).map(drop)
            }
            Action::Search { pile } => {
                self.pile(*pile)?;
                self.take_from(*pile, 1).map(drop)
            }
            Action::Peek { cards } => self.each(cards, |card| on_table(card).and(self.may_handle(card))),
            Action::StopLooking { place } => self.stack(*place).map(drop),
            Action::Reveal { cards, to } => {
                to.map(|seat| self.seat(seat)).transpose()?;
                self.each(cards, |card| {
                    require(card.seen_by.includes(Some(self.seat)), "not_seen", || {
                        "You can reveal only a card that you see.".into()
                    })
                })
            }
            Action::RevealFrom { from, count, to } => {
                to.map(|seat| self.seat(seat)).transpose()?;
                self.take_from(*from, count.unwrap_or(1)).map(drop)
            }
            Action::ChangeCardCounter { cards, name, amount } => self.each(cards, |card| {
                let counters = &card.on_table.ok_or_else(not_on_table)?.counters;
                counter(counters, name, *amount, MAX_COUNTERS_ON_A_CARD)
            }),
            Action::ChangeSeatCounter { seat, name, amount } => {
                counter(&self.state[self.seat(*seat)?].counters, name, *amount, MAX_COUNTERS_OF_A_SEAT)
            }
            Action::CreateToken { name, card, count, at } => {
                self.token(name.as_deref(), card.as_ref())?;
                within("count", *count, 1..=MAX_TOKENS_AT_ONCE)?;
                self.landing(own.table, usize::from(*count), at)
            }
            Action::Roll { sides, count } => {
                within("sides", *sides, 2..=MAX_SIDES).and(within("count", *count, 1..=MAX_DICE))
            }
            Action::TossCoin { count } => within("count", *count, 1..=MAX_DICE),
            Action::PassTurn { to } => to.map(|seat| self.playing(seat)).transpose().map(drop),
            Action::SetPhase { phase } => {
                require(usize::from(*phase) < self.setup.phases.len(), "unknown_phase", || {
                    format!("This game has {} phases, counted from 0.", self.setup.phases.len())
                })
            }
            Action::Chat { message } => text("message", message, MAX_MESSAGE_LENGTH),
            Action::Undo {} => self.undo(),
            Action::ProposeResult { winners } => {
                winners.iter().try_for_each(|seat| self.playing(*seat).map(drop))?;
                self.may_propose()
            }
            Action::ProposeRestart {} => self.may_propose(),
            Action::Accept {} => self.is_asked(false),
            Action::Decline {} => self.is_asked(true),
        }
    }

    fn seat(&self, seat: Seat) -> Checked<Seat> {
        require(seat.index() < self.state.players.len(), "unknown_seat", || {
            format!("There is no seat {seat}.")
        })?;
        Ok(seat)
    }

    fn playing(&self, seat: Seat) -> Checked<Seat> {
        let has_left = self.state[self.seat(seat)?].has_left;
        require(!has_left, "seat_has_left", || format!("Seat {seat} has left the game.")).map(|()| seat)
    }

    fn place(&self, id: PlaceId) -> Checked<&Place> {
        let unknown = || Refusal::new("unknown_place", format!("There is no place {}.", id.0));
        self.setup.places.get(usize::from(id.0)).ok_or_else(unknown)
    }

    fn pile(&self, id: PlaceId) -> Checked {
        require(self.place(id)?.kind == PlaceKind::Pile, "wrong_place", || "This needs a pile.".into())
    }

    fn stack(&self, id: PlaceId) -> Checked<&Place> {
        let place = self.place(id)?;
        require(place.kind != PlaceKind::Table, "wrong_place", || "This needs a pile or a hand.".into())?;
        Ok(place)
    }

    fn own_stack(&self, id: PlaceId) -> Checked<&Place> {
        let place = self.stack(id)?;
        if place.is_open_to(self.seat) || place.is_face_up { Ok(place) } else { Err(not_yours()) }
    }

    /// How many of `count` cards a pile or hand can give.
    fn take_from(&self, id: PlaceId, count: u16) -> Checked<usize> {
        let place = self.own_stack(id)?;
        within("count", count, 1..=MAX_CARDS as u16)?;
        let held = self.state[id].cards.len();
        require(held > 0, "empty_pile", || match place.kind {
            PlaceKind::Hand => "The hand is empty.".into(),
            _ => format!("The {} pile is empty.", place.name),
        })?;
        Ok(held.min(count.into()))
    }

    /// Checks that the seat can name each card, and then each of them.
    fn each(&self, cards: &[Handle], mut check: impl FnMut(LocatedCard) -> Checked) -> Checked {
        require((1..=MAX_NAMED_CARDS).contains(&cards.len()), "out_of_range", || {
            format!("Name from 1 to {MAX_NAMED_CARDS} cards.")
        })?;
        require(BTreeSet::from_iter(cards).len() == cards.len(), "repeated_card", || {
            "A card is named twice.".into()
        })?;
        cards.iter().try_for_each(|handle| check(self.card(*handle)?))
    }

    /// A hidden card is refused as one that does not exist.
    fn card(&self, handle: Handle) -> Checked<LocatedCard<'_>> {
        let unknown =
            || Refusal::new("unknown_card", format!("You see no card with the handle {}.", handle.0));
        self.state.find(self.setup, handle, self.seat).ok_or_else(unknown)
    }

    fn may_handle(&self, card: LocatedCard) -> Checked {
        let is_allowed =
            card.seen_by.includes(Some(self.seat)) || self.setup[card.place].is_open_to(self.seat);
        if is_allowed { Ok(()) } else { Err(not_yours()) }
    }

    fn move_cards(&self, cards: &[Handle], to: PlaceId, at: &[Point]) -> Checked {
        let mut arriving = 0;
        self.each(cards, |card| {
            arriving += usize::from(card.on_table.is_none());
            self.may_handle(card)
        })?;
        self.landing(to, arriving, at)
    }

    /// `arriving` counts the cards that are not on the table yet.
    fn landing(&self, to: PlaceId, arriving: usize, at: &[Point]) -> Checked {
        if self.place(to)?.kind == PlaceKind::Table {
            self.room_for(arriving)?;
        }
        within("at", at.len(), 0..=MAX_NAMED_CARDS)?;
        at.iter().try_for_each(|Point { x, y }| {
            within("x", *x, 0..=Point::MAX).and(within("y", *y, 0..=Point::MAX))
        })
    }

    fn attach(&self, cards: &[Handle], to: Option<Handle>) -> Checked {
        self.each(cards, |card| on_table(card).and(self.may_handle(card)))?;
        let Some(to) = to else { return Ok(()) };
        let host = self.card(to)?.on_table.ok_or_else(not_on_table)?.host;
        let is_circular = [Some(to), host].iter().flatten().any(|host| cards.contains(host));
        require(!is_circular, "circular_attachment", || {
            "A card cannot be attached to itself, or to what is attached to it.".into()
        })
    }

    fn token(&self, name: Option<&str>, card: Option<&CardId>) -> Checked {
        match (name, card) {
            (Some(name), None) => text("name", name, System::MAX_LABEL_LENGTH),
            (None, Some(card)) => {
                let known_to =
                    self.setup.find_card(card).map(|card| self.state.known_to[usize::from(card.0)]);
                require(
                    known_to.is_some_and(|viewers| viewers.includes(Some(self.seat))),
                    "unknown_card",
                    || "A token can copy only a card of this game that you know of.".into(),
                )
            }
            _ => Err(Refusal::new("invalid_token", "A token has either a `name` or a `card`.")),
        }
    }

    fn room_for(&self, arriving: usize) -> Checked {
        require(self.state.table.len() + arriving <= MAX_ON_TABLE || arriving == 0, "table_crowded", || {
            format!("The table holds at most {MAX_ON_TABLE} cards and tokens.")
        })
    }

    fn undo(&self) -> Checked {
        let nothing = || {
            let message = "You have no move to undo. Another player may have changed the same cards since.";
            Refusal::new("nothing_to_undo", message)
        };
        let last = self.state[self.seat].undoable.last().ok_or_else(nothing)?;
        let returning = last
            .table
            .iter()
            .filter(|(handle, card)| card.is_some() && !self.state.table.contains_key(handle))
            .count();
        self.room_for(returning)?;
        if self.state.must_consent(self.seat, last).is_empty() { Ok(()) } else { self.may_propose() }
    }

    fn may_propose(&self) -> Checked {
        require(self.state.proposal.is_none(), "proposal_pending", || {
            "Another proposal is waiting for its answer.".into()
        })
    }

    fn is_asked(&self, or_asking: bool) -> Checked {
        let is_asked = self.state.proposal.is_some_and(|proposal| {
            proposal.waiting_for.contains(self.seat) || (or_asking && proposal.seat == self.seat)
        });
        require(is_asked, "nothing_pending", || "No proposal is waiting for your answer.".into())
    }
}

fn require(holds: bool, code: &'static str, message: impl FnOnce() -> String) -> Checked {
    if holds { Ok(()) } else { Err(Refusal::new(code, message())) }
}

fn within<N: PartialOrd + std::fmt::Display>(field: &str, value: N, range: RangeInclusive<N>) -> Checked {
    require(range.contains(&value), "out_of_range", || {
        format!("`{field}` is from {} to {}, not {value}.", range.start(), range.end())
    })
}

fn text(field: &str, text: &str, max_length: usize) -> Checked {
    check_name(text, max_length).map_err(|fault| Refusal::new("invalid_text", format!("`{field}`: {fault}")))
}

fn counter(counters: &[Counter], name: &str, amount: i32, most_names: usize) -> Checked {
    text("name", name, System::MAX_LABEL_LENGTH)?;
    let current = counters.iter().find(|counter| counter.is_named(name));
    require(current.is_some() || counters.len() < most_names, "too_many_counters", || {
        format!("There is room here for {most_names} kinds of counter.")
    })?;
    let most = i64::from(TableDefinition::MAX_COUNT);
    let value = i64::from(current.map_or(0, |counter| counter.value)) + i64::from(amount);
    require(amount != 0 && value.abs() <= most, "out_of_range", || {
        format!("`amount` is not 0, and a counter stays from -{most} to {most}.")
    })
}

fn on_table(card: LocatedCard) -> Checked {
    card.on_table.map(drop).ok_or_else(not_on_table)
}

fn not_on_table() -> Refusal {
    Refusal::new("wrong_place", "This is only for cards on the table.")
}

fn not_yours() -> Refusal {
    Refusal::new("not_yours", "Only its own player can handle a hidden card. Ask that player to reveal it.")
}
