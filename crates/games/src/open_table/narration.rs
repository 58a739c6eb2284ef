//! Events as sentences for the log.

use quarterdeck_cards::text::join_prose;

use super::event::{Cards, Event, Picked};
use super::setup::{PlaceId, PlaceKind, Setup};
use crate::engine::{Seat, SeatNames, Seats};

/// A sentence names at most this many different cards, and counts the rest.
const MAX_NAMES: usize = 12;

pub(super) fn sentence(setup: &Setup, event: &Event, names: &SeatNames) -> String {
    let words = Words { setup, names };
    let cards = |cards| words.cards(cards);
    let (seat, did) = match event {
        Event::TurnBegan { seat, number, passed_by } => {
            let passed =
                passed_by.map(|by| format!("{} passes the turn. ", names.of(by))).unwrap_or_default();
            return format!("{passed}Turn {number}: {}.", names.of(*seat));
        }
        Event::Said { seat, message } => return format!("{}: {message}", names.of(*seat)),
        Event::ProposalLapsed => return "The proposal lapses, since the game has changed.".to_owned(),
        Event::PhaseSet { seat, phase } => (
            seat,
            format!("goes to the phase {}", setup.phases.get(usize::from(*phase)).map_or("", String::as_str)),
        ),
        Event::Drew { seat, from, cards: drawn } if *from == setup[*seat].draw_pile => {
            (seat, format!("draws {}", cards(drawn)))
        }
        Event::Drew { seat, from, cards: drawn } => {
            (seat, format!("draws {} from {}", cards(drawn), words.place(*from, *seat)))
        }
        Event::Mulliganed { seat, returned } => {
            (seat, format!("takes a mulligan, and shuffles {} back", counted(*returned, "card")))
        }
        Event::Shuffled { seat, place } => (seat, format!("shuffles {}", words.place(*place, *seat))),
        Event::Moved { seat, from, to, cards: moved, picked, position, face_down } => {
            let what = format!("{}{}", cards(moved), if *face_down { " face down" } else { "" });
            (seat, words.movement(*seat, &what, (*from, *picked), (*to, *position)))
        }
        Event::Flipped { seat, cards: flipped, face_down } => {
            (seat, format!("turns {} face {}", cards(flipped), if *face_down { "down" } else { "up" }))
        }
        Event::TurnedOver { seat, cards: turned, back } => {
            (seat, format!("turns {} to the {} face", cards(turned), if *back { "back" } else { "front" }))
        }
        Event::Rotated { seat, cards: turned, degrees: 0 } => {
            (seat, format!("straightens {}", cards(turned)))
        }
        Event::Rotated { seat, cards: turned, degrees: 180 } => {
            (seat, format!("turns {} upside down", cards(turned)))
        }
        Event::Rotated { seat, cards: turned, .. } => (seat, format!("turns {} sideways", cards(turned))),
        Event::Attached { seat, cards: attached, to } => {
            (seat, format!("attaches {} to {}", cards(attached), cards(to)))
        }
        Event::Detached { seat, cards: detached } => (seat, format!("detaches {}", cards(detached))),
        Event::Looked { seat, pile, count } => {
            let top = if *count == 1 { "card".to_owned() } else { counted(*count, "card") };
            (seat, format!("looks at the top {top} of {}", words.place(*pile, *seat)))
        }
        Event::Searched { seat, pile } => (seat, format!("searches {}", words.place(*pile, *seat))),
        Event::Peeked { seat, count } => (seat, format!("looks at {}", counted(*count, "face-down card"))),
        Event::StoppedLooking { seat, place } if *place == setup[*seat].hand => {
            (seat, "hides their hand".to_owned())
        }
        Event::StoppedLooking { seat, place } => {
            (seat, format!("stops looking at {}", words.place(*place, *seat)))
        }
        Event::Revealed { seat, from, cards: shown, to } => {
            let to = to.map_or("everyone".to_owned(), |to| names.of(to));
            (seat, format!("reveals {} from {} to {to}", cards(shown), words.place(*from, *seat)))
        }
        Event::CardCounterChanged { seat, cards: marked, name, amount } => {
            let (verb, joint) = if *amount > 0 { ("puts", "on") } else { ("takes", "off") };
            (seat, format!("{verb} {} × {name} {joint} {}", amount.unsigned_abs(), cards(marked)))
        }
        Event::SeatCounterChanged { seat, of, name, amount, value } => {
            (seat, format!("sets {} {name} to {value} ({amount:+})", words.whose(Some(*of), *seat)))
        }
        Event::TokensCreated { seat, cards: tokens } => (seat, format!("makes {}", words.tokens(tokens))),
        Event::TokensRemoved { seat, cards: tokens } => (seat, format!("removes {}", words.tokens(tokens))),
        Event::Rolled { seat, sides, results } => {
            let total: u32 = results.iter().copied().map(u32::from).sum();
            let each = Vec::from_iter(results.iter().map(u16::to_string)).join(" + ");
            let sum = if results.len() > 1 { format!(" = {total}") } else { String::new() };
            (seat, format!("rolls {}d{sides}: {each}{sum}", results.len()))
        }
        Event::CoinsTossed { seat, heads } => {
            let sides =
                Vec::from_iter(heads.iter().map(|is_heads| if *is_heads { "heads" } else { "tails" }));
            (seat, format!("tosses {}: {}", counted(heads.len(), "coin"), sides.join(", ")))
        }
        Event::UndoProposed { seat } => (seat, "asks to take back a move".to_owned()),
        Event::Undone { seat } => (seat, "takes back a move".to_owned()),
        Event::ResultProposed { seat, winners } => (seat, words.result(*winners)),
        Event::RestartProposed { seat } => (seat, "calls for a new game with the latest cards".to_owned()),
        Event::Accepted { seat } => (seat, "agrees".to_owned()),
        Event::Declined { seat } => (seat, "calls the proposal off".to_owned()),
    };
    format!("{} {did}.", names.of(*seat))
}

struct Words<'a> {
    setup: &'a Setup,
    names: &'a SeatNames,
}

impl Words<'_> {
    /// As `2 × Anvil, Owl and a card`.
    fn cards(&self, cards: &Cards) -> String {
        let name = |id| self.setup.find_card(id).map_or(id.as_str(), |card| &self.setup[card].name);
        let known: Vec<&str> =
            cards.ids.iter().map(name).chain(cards.tokens.iter().map(String::as_str)).collect();
        let mut unnamed = cards.count;
        let mut parts = Vec::new();
        for copies in known.chunk_by(|left, right| left == right).take(MAX_NAMES) {
            unnamed = unnamed.saturating_sub(copies.len());
            parts.push(if copies.len() == 1 {
                copies[0].to_owned()
            } else {
                format!("{} × {}", copies.len(), copies[0])
            });
        }
        if unnamed > 0 || parts.is_empty() {
            parts.push(counted(unnamed, "card"));
        }
        join_prose(&parts, "and")
    }

    fn tokens(&self, tokens: &Cards) -> String {
        format!("{}: {}", if tokens.count == 1 { "a token" } else { "tokens" }, self.cards(tokens))
    }

    fn whose(&self, owner: Option<Seat>, actor: Seat) -> String {
        match owner {
            None => "the shared".to_owned(),
            Some(owner) if owner == actor => "their".to_owned(),
            Some(owner) => format!("{}'s", self.names.of(owner)),
        }
    }

    fn place(&self, id: PlaceId, actor: Seat) -> String {
        let place = &self.setup[id];
        let whose = self.whose(place.seat, actor);
        match place.kind {
            PlaceKind::Pile => format!("{whose} {} pile", place.name),
            PlaceKind::Hand => format!("{whose} hand"),
            PlaceKind::Table if place.seat == Some(actor) => "the table".to_owned(),
            PlaceKind::Table => format!("{whose} part of the table"),
        }
    }

    fn movement(
        &self,
        actor: Seat,
        what: &str,
        (from, picked): (PlaceId, Option<Picked>),
        (to, position): (PlaceId, Option<i16>),
    ) -> String {
        let own = &self.setup[actor];
        let source = self.place(from, actor);
        let source = match picked {
            None => format!("from {source}"),
            Some(Picked::Top) => format!("from the top of {source}"),
            Some(Picked::Bottom) => format!("from the bottom of {source}"),
            Some(Picked::AtRandom) => format!("at random from {source}"),
        };
        let is_on_table = |place: PlaceId| self.setup[place].kind == PlaceKind::Table;
        let target = self.place(to, actor);
        match (self.setup[to].seat, position) {
            (Some(owner), _) if is_on_table(from) && is_on_table(to) && owner != actor => {
                format!("hands {what} over to {}", self.names.of(owner))
            }
            _ if to == own.table && is_on_table(from) => format!("takes control of {what}"),
            _ if to == own.table => format!("plays {what} {source}"),
            (_, Some(0)) if to == own.discard_pile => format!("discards {what} {source}"),
            (_, None) => format!("moves {what} {source} to {target}"),
            (_, Some(position)) => {
                let spot = match position {
                    0 => "on top".to_owned(),
                    -1 => "on the bottom".to_owned(),
                    1.. => format!("{} down from the top", counted(position.unsigned_abs().into(), "card")),
                    _ => format!(
                        "{} up from the bottom",
                        counted((position + 1).unsigned_abs().into(), "card")
                    ),
                };
                if from == to && picked.is_none() {
                    format!("puts {what} {spot} of {target}")
                } else {
                    format!("puts {what} {source} {spot} of {target}")
                }
            }
        }
    }

    fn result(&self, winners: Seats) -> String {
        let winners = Vec::from_iter(winners.iter().map(|seat| self.names.of(seat)));
        if winners.is_empty() {
            return "calls the game a draw".to_owned();
        }
        format!("calls the game a win for {}", join_prose(&winners, "and"))
    }
}

fn counted(count: usize, noun: &str) -> String {
    if count == 1 { format!("a {noun}") } else { format!("{count} {noun}s") }
}
