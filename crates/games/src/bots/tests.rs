use super::*;
use crate::conformance::tricks::{Fault, State, Tricks};
use crate::engine::{Events, Rulebook, Scripted, Seeded};

type Opposed = Tricks<false>;
type Together = Tricks<true>;

fn position(hands: [&[u8]; 2], played: &[u8], tricks: [u8; 2]) -> State {
    let unseen = (0..10).filter(|card| ![hands[0], hands[1], played].concat().contains(card)).collect();
    State { hands: hands.map(Vec::from), unseen, played: played.to_vec(), tricks, unsaved: false }
}

/// Seat 1's move, under each of twenty seeds.
fn answers<G: Strategy<Setup = Fault, State = State, Move = u8>>(bot: Bot, state: &State) -> Vec<u8> {
    let answer = |seed| bot.choose::<G>(&Fault::None, state, Seat(1), &mut Seeded::new(seed)).unwrap();
    let mut answers: Vec<_> = (0..20).map(answer).collect();
    answers.sort();
    answers.dedup();
    answers
}

#[test]
fn random_tries_everything_and_greedy_takes_the_trick_with_any_card() {
    let state = position([&[1, 7, 8], &[0, 3, 4, 9]], &[2], [0, 0]);
    assert_eq!(answers::<Opposed>(Bot::Random, &state), [0, 3, 4, 9]);
    assert_eq!(answers::<Opposed>(Bot::Greedy, &state), [3, 4, 9]);
}

#[test]
fn search_keeps_its_high_card_for_the_deciding_trick() {
    let state = position([&[7], &[3, 9]], &[1, 4, 5, 0, 2], [1, 1]);
    assert_eq!(answers::<Opposed>(Bot::Greedy, &state), [3, 9]);
    assert_eq!(answers::<Opposed>(Bot::Search, &state), [3]);
}

#[test]
fn search_plays_for_the_table_in_a_cooperative_game() {
    // The table needs one more trick for each seat. Taking this one with the 9 leaves the 3, which is
    // sure to lose the last; taking it with the 3 would take both.
    let state = position([&[7], &[3, 9]], &[1, 4, 5, 0, 2], [1, 1]);
    assert_eq!(answers::<Together>(Bot::Search, &state), [9]);
}

#[test]
fn a_bot_decides_alike_whatever_is_hidden() {
    for seed in 0..30 {
        let chance = &mut Seeded::new(seed);
        let state = Opposed::start(&Fault::None, chance, &mut Events::ignored());
        let twin = Opposed::redeal(&Fault::None, &state, Seat(0), chance);
        for bot in Bot::ALL {
            let [a, b] = [&state, &twin].map(|true_state| {
                bot.choose::<Opposed>(&Fault::None, true_state, Seat(0), &mut chance.clone())
            });
            assert_eq!(a, b, "{bot} with seed {seed}");
        }
    }
}

#[test]
fn a_forced_move_takes_no_thought_and_no_choice_gives_no_move() {
    let state = position([&[], &[9]], &[1, 4, 5, 0, 2, 3, 7], [1, 2]);
    for bot in Bot::ALL {
        let mut chance = Scripted::new([0]);
        assert_eq!(bot.choose::<Opposed>(&Fault::None, &state, Seat(1), &mut chance), Some(9));
        assert!(!chance.is_spent());
        assert_eq!(bot.choose::<Opposed>(&Fault::None, &state, Seat(0), &mut chance), None);
    }
}

#[test]
fn each_bot_beats_the_one_before_on_the_same_deals() {
    let wins = Bot::ALL.map(|bot| {
        let games = (0..300).map(|seed| playout::<Opposed>(&Fault::None, &[Bot::Random, bot], seed));
        games.filter(|game| game.outcome.unwrap().winners.contains(Seat(1))).count()
    });
    assert!(wins[0] + 15 < wins[1] && wins[1] + 15 < wins[2], "{wins:?}");
}

#[test]
fn bots_are_named_as_in_json() {
    for bot in Bot::ALL {
        assert_eq!(serde_json::to_value(bot).unwrap(), bot.to_string());
        assert_eq!(bot.name().parse(), Ok(bot));
    }
    assert!("clever".parse::<Bot>().unwrap_err().to_string().contains("\"clever\""));
}
