//! Random battles against a naive recount, which rebuilds the piles from the log and knows the cards by
//! name. It shares no code with the board.

use std::collections::BTreeSet;

use super::*;
use crate::engine::Seeded;

/// From strength 1 to 6.
const BY_STRENGTH: [&str; 6] = [
    "support reinforce transport",
    "air-drop ambush escalation",
    "air-maneuver land-maneuver sea-maneuver",
    "aerodrome cover-fire redeploy",
    "containment disrupt blockade",
    "heavy-bombers heavy-tanks super-battleship",
];

#[derive(Default)]
struct Recount {
    row: Vec<Theater>,
    first_player: Seat,
    /// By seat and place in the row, each card's slug and whether it is face up.
    piles: [[Vec<(String, bool)>; 3]; 2],
    /// The pile of the latest play, and whether the rules doom it.
    latest: (usize, bool),
    battles: usize,
    /// The abilities that have changed a final count, or destroyed a card.
    mattered: BTreeSet<&'static str>,
}

impl Recount {
    fn column(&self, theater: Theater) -> usize {
        self.row.iter().position(|other| *other == theater).unwrap()
    }

    fn pile(&mut self, seat: Seat, theater: Theater) -> &mut Vec<(String, bool)> {
        let column = self.column(theater);
        &mut self.piles[seat][column]
    }

    /// The place in the row where a seat has a card face up.
    fn showing(&self, seat: Seat, slug: &str) -> Option<usize> {
        self.piles[seat].iter().position(|pile| pile.contains(&(slug.to_owned(), true)))
    }

    fn is_doomed(&mut self, column: usize, face_down: bool) -> bool {
        let anywhere = |slug| self.showing(FIRST, slug).or(self.showing(SECOND, slug));
        let is_crowded = self.piles[0][column].len() + self.piles[1][column].len() >= 3;
        let contained = face_down && anywhere("containment").is_some();
        let blockaded = is_crowded && anywhere("blockade").is_some_and(|at| at.abs_diff(column) == 1);
        self.mattered
            .extend(contained.then_some("containment").into_iter().chain(blockaded.then_some("blockade")));
        contained || blockaded
    }

    fn strength(&mut self, seat: Seat, column: usize) -> u8 {
        let pile = self.piles[seat][column].clone();
        let mut total = 0;
        for (height, (slug, face_up)) in pile.iter().enumerate() {
            total += if pile[height + 1..].contains(&("cover-fire".to_owned(), true)) {
                self.mattered.insert("cover-fire");
                4
            } else if *face_up {
                BY_STRENGTH.iter().position(|slugs| slugs.split(' ').any(|other| other == slug)).unwrap()
                    as u8
                    + 1
            } else if self.showing(seat, "escalation").is_some() {
                self.mattered.insert("escalation");
                4
            } else {
                2
            };
        }
        if self.showing(seat, "support").is_some_and(|at| at.abs_diff(column) == 1) {
            self.mattered.insert("support");
            total += 3;
        }
        total
    }

    fn check(&mut self, result: BattleResult) {
        let counted = [0, 1, 2].map(|column| [FIRST, SECOND].map(|seat| self.strength(seat, column)));
        assert_eq!(result.theaters.map(|theater| theater.strengths), counted, "{:?}", self.piles);
        let first = self.first_player;
        let second = self.first_player.opponent();
        let held_by_first = counted.iter().filter(|sides| sides[first] >= sides[second]).count();
        assert_eq!(result.winner, if held_by_first >= 2 { first } else { second });
        self.battles += 1;
    }

    fn follow(&mut self, event: Event) {
        let is_destruction = matches!(event, Event::Destroyed { .. });
        assert_eq!(std::mem::take(&mut self.latest.1), is_destruction, "{:?}", self.piles);
        match event {
            Event::BattleStarted { theaters, first_player, .. } => {
                (self.row, self.first_player, self.piles) =
                    (theaters.into(), first_player, Default::default());
            }
            Event::Played { seat, card, theater, face_down } => {
                let column = self.column(theater);
                self.latest = (column, self.is_doomed(column, face_down));
                self.pile(seat, theater).push((card.unwrap().slug().to_owned(), !face_down));
            }
            Event::Destroyed { seat, .. } => _ = self.piles[seat][self.latest.0].pop(),
            Event::Flipped { at, .. } => self.pile(at.seat, at.theater).last_mut().unwrap().1 ^= true,
            Event::Transported { at, theater, .. } => {
                let card = self.pile(at.seat, at.theater).remove(at.index.into());
                self.pile(at.seat, theater).push(card);
            }
            Event::Returned { at, .. } => _ = self.pile(at.seat, at.theater).remove(at.index.into()),
            Event::BattleEnded { result } => self.check(result),
            _ => {}
        }
    }
}

#[test]
fn final_strengths_and_winners_match_a_naive_recount() {
    let setup = setup(Scoring::Standard);
    let mut recount = Recount::default();
    let chance: &mut dyn Chance = &mut Seeded::new(1);
    while recount.battles < 10_000 {
        let mut events = Events::recorded();
        let mut state = AirLandSea::start(&setup, chance, &mut events);
        while let Some(seat) = state.decider() {
            let mut moves = Vec::new();
            AirLandSea::choices(&setup, &state, seat, &mut moves);
            // Most plays on offer are face down, and those do the least.
            let spares_face_down = chance.below(3) == 0;
            moves.retain(|chosen| match chosen {
                Move::Play { face_down, .. } => spares_face_down || !face_down,
                other => *other != Move::Withdraw,
            });
            AirLandSea::apply(
                &setup,
                &mut state,
                seat,
                &moves[chance.index(moves.len())],
                chance,
                &mut events,
            );
        }
        let in_full =
            events.into_vec().into_iter().filter(|(audience, _)| !matches!(audience, Audience::AllBut(_)));
        in_full.for_each(|(_, event)| recount.follow(event));
    }
    assert_eq!(recount.mattered, ["blockade", "containment", "cover-fire", "escalation", "support"].into());
}
