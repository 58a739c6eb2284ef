//! Makes moves. Every change goes through [`Resolver`], which keeps what it was before, for undo.

mod consent;
mod marking;
mod moving;
mod showing;

use std::collections::BTreeSet;

pub(super) use consent::forfeit;

use self::moving::Target;
use super::action::Action;
use super::event::{Cards, Event, Mention};
use super::setup::{CopyId, PlaceId, Setup};
use super::state::{
    Before, Counter, Ending, Handle, Piece, Player, Request, Stack, StackCard, State, TableCard, Turn,
};
use super::viewers::Viewers;
use crate::engine::{Audience, Chance, Events, Seat};

pub(super) fn start(setup: &Setup, chance: &mut dyn Chance, events: &mut Events<Event>) -> State {
    let counters =
        setup.counters.iter().map(|counter| Counter { name: counter.name.clone(), value: counter.start });
    let mut state = State {
        moves: 0,
        stacks: vec![Stack::default(); setup.places.len()],
        table: Default::default(),
        players: vec![Player { counters: counters.collect(), ..Player::default() }; setup.seats.len()],
        turn: Turn { number: 1, seat: Seat(0), phase: 0, changed_at: 0 },
        known_to: setup.cards.iter().map(|card| card.known_to).collect(),
        proposal: None,
        ending: None,
    };
    for (index, copy) in (0..).zip(&setup.copies) {
        state[copy.pile].cards.push(StackCard::unseen(CopyId(index)));
    }
    let mut dealer = Resolver::new(setup, &mut state, Seat(0), chance, events);
    for (id, place) in setup.numbered_places() {
        if place.starts_shuffled {
            dealer.chance.shuffle(&mut dealer.state[id].cards);
        }
        dealer.show_top(id, usize::MAX, place.viewers());
    }
    for seat in Seat::all(setup.seats.len()) {
        dealer.seat = seat;
        dealer.draw(setup[seat].draw_pile, setup.opening_hand.into());
    }
    events.public(|| Event::TurnBegan { seat: Seat(0), number: 1, passed_by: None });
    state
}

pub(super) fn apply(
    setup: &Setup,
    state: &mut State,
    seat: Seat,
    action: &Action,
    chance: &mut dyn Chance,
    events: &mut Events<Event>,
) {
    state.moves += 1;
    state[seat].moves_made += 1;
    let mut resolver = Resolver::new(setup, state, seat, chance, events);
    resolver.resolve(action);
    resolver.finish();
}

struct Resolver<'a> {
    setup: &'a Setup,
    state: &'a mut State,
    seat: Seat,
    chance: &'a mut dyn Chance,
    events: &'a mut Events<Event>,
    before: Before,
    /// Who has learned something hidden in this move.
    shown_to: Viewers,
    /// Those that must not be given out. Collected on first use, since many moves need none.
    handles: Option<BTreeSet<Handle>>,
}

impl<'a> Resolver<'a> {
    fn new(
        setup: &'a Setup,
        state: &'a mut State,
        seat: Seat,
        chance: &'a mut dyn Chance,
        events: &'a mut Events<Event>,
    ) -> Self {
        let before = Before { made_at: state.moves, ..Before::default() };
        Self { setup, state, seat, chance, events, before, shown_to: Viewers::NOBODY, handles: None }
    }

    fn resolve(&mut self, action: &Action) {
        let seat = self.seat;
        match action {
            Action::Draw { count, from } => {
                self.draw(from.unwrap_or(self.setup[seat].draw_pile), (*count).into())
            }
            Action::Mulligan { count } => self.mulligan(*count),
            Action::Shuffle { place } => {
                self.shuffle(*place);
                self.events.public(|| Event::Shuffled { seat, place: *place });
            }
            Action::Move { cards, to, position, at, face_down } => {
                self.move_named(cards, Target { place: *to, position: *position, at, face_down: *face_down });
            }
            Action::MoveFrom { from, count, bottom, to, position, at, face_down } => {
                let target = Target { place: *to, position: *position, at, face_down: *face_down };
                self.move_from(*from, (*count).into(), *bottom, target);
            }
            Action::HandOver { cards, to } => self.move_named(cards, Target::plain(self.setup[*to].table)),
            Action::Flip { cards, face_down } => self.flip(cards, *face_down),
            Action::TurnOver { cards, back } => {
                let turned = self.change_cards(cards, |card| card.shows_back = *back);
                self.tell_of(&turned, |cards| Event::TurnedOver { seat, cards, back: *back });
            }
            Action::Rotate { cards, degrees } => {
                let turned = self.change_cards(cards, |card| card.degrees = *degrees);
                self.tell_of(&turned, |cards| Event::Rotated { seat, cards, degrees: *degrees });
            }
            Action::Attach { cards, to } => self.attach(cards, *to),
            Action::Look { pile, count } => {
                let count = self.show_top(*pile, (*count).into(), Viewers::only(seat)).len();
                self.events.public(|| Event::Looked { seat, pile: *pile, count });
            }
            Action::Search { pile } => {
                self.show_top(*pile, usize::MAX, Viewers::only(seat));
                self.events.public(|| Event::Searched { seat, pile: *pile });
            }
            Action::Peek { cards } => self.peek(cards),
            Action::StopLooking { place } => self.stop_looking(*place),
            Action::Reveal { cards, to } => self.reveal(cards, *to),
            Action::RevealFrom { from, count, to } => self.reveal_from(*from, *count, *to),
            Action::ChangeCardCounter { cards, name, amount } => self.count_on_cards(cards, name, *amount),
            Action::ChangeSeatCounter { seat, name, amount } => self.count_for_seat(*seat, name, *amount),
            Action::CreateToken { name, card, count, at } => {
                let copied = card.as_ref().and_then(|card| self.setup.find_card(card)).map(Piece::CardToken);
                let named = || Piece::NamedToken(name.as_deref().unwrap_or_default().trim().to_owned());
                self.create_tokens(&copied.unwrap_or_else(named), (*count).into(), at);
            }
            Action::Roll { sides, count } => {
                let results = self.roll(*sides, *count);
                self.events.public(|| Event::Rolled { seat, sides: *sides, results });
            }
            Action::TossCoin { count } => {
                let heads = self.roll(2, *count).into_iter().map(|side| side == 1).collect();
                self.events.public(|| Event::CoinsTossed { seat, heads });
            }
            Action::PassTurn { to } => self.pass_turn(*to),
            Action::SetPhase { phase } => {
                self.turn_mut().phase = *phase;
                self.events.public(|| Event::PhaseSet { seat, phase: *phase });
            }
            Action::Chat { message } => self.events.public(|| Event::Said { seat, message: message.clone() }),
            Action::Undo {} => self.ask_to_undo(),
            Action::ProposeResult { winners } => {
                let winners = winners.iter().copied().collect();
                self.events.public(|| Event::ResultProposed { seat, winners });
                self.propose(Request::End(Ending::Agreed { winners }));
            }
            Action::ProposeRestart {} => {
                self.events.public(|| Event::RestartProposed { seat });
                self.propose(Request::End(Ending::Restarted));
            }
            Action::Accept {} => self.accept(),
            Action::Decline {} => {
                self.state.proposal = None;
                self.events.public(|| Event::Declined { seat });
            }
        }
    }

    fn roll(&mut self, sides: u16, count: u16) -> Vec<u16> {
        self.shown_to = Viewers::EVERYONE;
        (0..count).map(|_| self.chance.below(sides.into()) as u16 + 1).collect()
    }

    fn pass_turn(&mut self, to: Option<Seat>) {
        let seat = to.unwrap_or(self.state.seat_after(self.state.turn.seat));
        let number = self.state.turn.number + 1;
        let turn = self.turn_mut();
        *turn = Turn { number, seat, phase: 0, ..*turn };
        let passed_by = Some(self.seat);
        self.events.public(|| Event::TurnBegan { seat, number, passed_by });
    }

    fn turn_mut(&mut self) -> &mut Turn {
        self.before.turn.get_or_insert(self.state.turn);
        self.state.turn.changed_at = self.state.moves;
        &mut self.state.turn
    }

    /// For a change to who sees its cards, which makes no other move stale.
    fn stack_mut(&mut self, place: PlaceId) -> &mut Vec<StackCard> {
        let cards = &mut self.state[place].cards;
        self.before.stacks.entry(place).or_insert_with(|| cards.clone());
        cards
    }

    /// For a change to which cards it holds, or to their order.
    fn restack(&mut self, place: PlaceId) -> &mut Vec<StackCard> {
        self.state[place].changed_at = self.state.moves;
        self.stack_mut(place)
    }

    /// Puts a card on the table, or with `None` takes it off, and gives what was there.
    fn replace_on_table(&mut self, handle: Handle, card: Option<TableCard>) -> Option<TableCard> {
        let old = match card {
            Some(card) => self.state.table.insert(handle, TableCard { changed_at: self.state.moves, ..card }),
            None => self.state.table.remove(&handle),
        };
        self.before.table.entry(handle).or_insert_with(|| old.clone());
        old
    }

    /// For a change that makes no other move stale.
    fn table_card_mut(&mut self, handle: Handle) -> Option<&mut TableCard> {
        let card = self.state.table.get_mut(&handle)?;
        self.before.table.entry(handle).or_insert_with(|| Some(card.clone()));
        Some(card)
    }

    /// One that no card has, or would get back by an undo.
    fn new_handle(&mut self) -> Handle {
        let taken = self.handles.get_or_insert_with(|| {
            let undoable = self.state.players.iter().flat_map(|player| &player.undoable);
            let earlier = undoable.map(|before| &**before).chain([&self.before]);
            let stacks = self.state.stacks.iter().map(|stack| &stack.cards);
            let stacked = stacks.chain(earlier.clone().flat_map(|before| before.stacks.values())).flatten();
            let on_table = self.state.table.keys().chain(earlier.flat_map(|before| before.table.keys()));
            stacked.filter_map(|card| card.handle).chain(on_table.copied()).collect()
        });
        let mut handle = Handle::random(self.chance);
        while !taken.insert(handle) {
            handle.0 += 1;
        }
        handle
    }

    /// Notes that a card which `before` saw is now seen by `after`.
    fn note_seen(&mut self, piece: &Piece, before: Viewers, after: Viewers) {
        self.shown_to |= after - before;
        if let Some(card) = piece.card(self.setup) {
            self.state.known_to[usize::from(card.0)] |= after;
        }
    }

    /// Logs an event about some cards, and names to each reader only those that it may know.
    fn tell_of(&mut self, mentions: &[Mention], event: impl Fn(Cards) -> Event) {
        let setup = self.setup;
        self.tell_each(mentions, |viewer| event(Cards::new(setup, mentions, viewer)));
    }

    fn tell_each(&mut self, mentions: &[Mention], event: impl Fn(Option<Seat>) -> Event) {
        let knows_more =
            |seat: &Seat| mentions.iter().any(|(_, told)| told.includes(Some(*seat)) != told.includes(None));
        let seats = Seat::all(self.setup.seats.len());
        match Vec::from_iter(seats.clone().filter(knows_more))[..] {
            [] => self.events.public(|| event(None)),
            [only] => self.events.secret(only, |is_whole| event(is_whole.then_some(only))),
            _ => {
                seats.for_each(|seat| self.events.tell(Audience::Only(seat), || event(Some(seat))));
                self.events.tell(Audience::Spectators, || event(None));
            }
        }
    }
}
