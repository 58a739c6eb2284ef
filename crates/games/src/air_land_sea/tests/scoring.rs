//! Dealing, scoring, and the course of a war.

use std::collections::BTreeSet;

use super::*;
use crate::bots::Strategy;
use crate::engine::Seeded;

fn fresh(scoring: Scoring, seed: u64) -> Battle {
    let setup = setup(scoring);
    let state = AirLandSea::start(&setup, &mut Seeded::new(seed), &mut Events::ignored());
    Battle { setup, state, log: Vec::new() }
}

/// A battle whose last card wins it for [`FIRST`].
fn about_to_win(scoring: Scoring, scores: [u8; 2]) -> Battle {
    let mut battle = Battle::new("heavy-tanks", "");
    (battle.setup.scoring, battle.state.scores) = (scoring, scores);
    battle.act(FIRST, deploy("heavy-tanks", Land));
    battle
}

fn winners(battle: &Battle) -> Option<Seats> {
    AirLandSea::outcome(&battle.setup, &battle.state).map(|outcome| outcome.winners)
}

#[test]
fn a_war_opens_with_six_cards_each_and_six_in_the_deck() {
    let Battle { state, .. } = fresh(Scoring::Standard, 1);
    assert_eq!((state.hands.map(Cards::count), state.deck.len(), state.scores), ([6, 6], 6, [0, 0]));
    assert_eq!(state.decider(), Some(state.first_player));
}

#[test]
fn the_row_and_the_first_player_are_drawn_at_random() {
    let openings = (0..150).map(|seed| fresh(Scoring::Standard, seed).state);
    let openings: BTreeSet<_> =
        openings.map(|state| (state.board.row.map(|theater| theater as u8), state.first_player)).collect();
    assert_eq!(openings.len(), 6 * 2);
}

#[test]
fn a_battle_played_out_lasts_twelve_turns_and_scores_six() {
    let mut battle = fresh(Scoring::Standard, 1);
    let first = battle.state.first_player;
    for _ in 0..12 {
        assert_eq!(battle.state.scores, [0, 0]);
        let seat = battle.state.active;
        let card = battle.slug(battle.state.hands[seat].iter().next().unwrap());
        battle.act(seat, improvise(&card, Air));
    }
    assert_eq!((battle.state.scores[first], battle.state.scores[first.opponent()]), (6, 0));
}

/// What the opponent scores when `seat` withdraws holding six cards, then five, and so on to none.
fn withdrawal_table(seat: Seat, scoring: Scoring) -> [u8; 7] {
    let cards = ["support", "ambush", "disrupt", "transport", "blockade", "redeploy"];
    [6, 5, 4, 3, 2, 1, 0].map(|held| {
        let mut hands = ["heavy-tanks".to_owned(), "heavy-tanks".to_owned()];
        hands[seat] = cards[..held].join(" ");
        let mut battle = Battle::new(&hands[0], &hands[1]).with(seat, Air, "heavy-bombers");
        (battle.setup.scoring, battle.state.active) = (scoring, seat);
        let announced = battle.view(None)["players"][seat.index()]["withdrawal_points"].clone();
        let scores = battle.act(seat, Action::Withdraw {}).state.scores;
        assert_eq!((scores[seat], json!(scores[seat.opponent()])), (0, announced));
        scores[seat.opponent()]
    })
}

#[test]
fn the_first_players_withdrawal_scores_by_cards_left() {
    assert_eq!(withdrawal_table(FIRST, Scoring::Standard), [2, 2, 2, 3, 3, 4, 6]);
}

#[test]
fn the_second_players_withdrawal_scores_by_cards_left() {
    assert_eq!(withdrawal_table(SECOND, Scoring::Standard), [2, 2, 3, 3, 4, 6, 6]);
}

#[test]
fn the_withdrawal_table_follows_the_commander_and_not_the_seat() {
    let mut battle = Battle::new("support", "");
    battle.state.first_player = SECOND;
    assert_eq!(battle.act(FIRST, Action::Withdraw {}).state.scores, [0, 6]);
}

#[test]
fn between_battles_theaters_rotate_commanders_swap_and_all_is_dealt_again() {
    let mut battle = Battle::new("air-drop support", "ambush").with(SECOND, Sea, "~blockade");
    battle.act(FIRST, deploy("air-drop", Air)).act(SECOND, Action::Withdraw {}).passes_to(SECOND);
    let state = &battle.state;
    assert_eq!((state.battle, state.board.row, state.first_player), (2, [Sea, Air, Land], SECOND));
    assert_eq!((state.hands.map(Cards::count), state.deck.len(), state.board.cards.len()), ([6, 6], 6, 0));
    assert_eq!(AirLandSea::first_player(&battle.setup, state), FIRST);
    let state = &battle.act(SECOND, Action::Withdraw {}).state;
    assert_eq!((state.board.row, state.first_player, state.scores), ([Land, Sea, Air], FIRST, [8, 0]));
}

#[test]
fn twelve_points_or_more_win_the_war() {
    assert_eq!(winners(&about_to_win(Scoring::Standard, [5, 11])), None);
    assert_eq!(winners(&about_to_win(Scoring::Standard, [6, 11])), Some(Seats::only(FIRST)));
    let over = about_to_win(Scoring::Standard, [11, 4]);
    assert_eq!(
        (&over.view(None)["scores"], over.pile(FIRST, Land).as_str()),
        (&json!([17, 4]), "heavy-tanks")
    );
    assert_eq!(over.story(None).last().unwrap(), "Red wins the war, 17 to 4.");
    assert_eq!(over.refusal(SECOND, Action::Withdraw {}), "game_over");
}

#[test]
fn points_win_the_war_and_not_the_number_of_battles() {
    let mut battle = fresh(Scoring::Standard, 2);
    let loser = battle.state.first_player;
    let mut battles_won = [0; 2];
    // One seat takes three early withdrawals, and the other two battles that were all but played out.
    for (withdrawer, held) in
        [(loser.opponent(), 6), (loser.opponent(), 6), (loser.opponent(), 6), (loser, 0), (loser, 0)]
    {
        battle.state.active = withdrawer;
        battle.state.hands[withdrawer] = battle.state.hands[withdrawer].iter().take(held).collect();
        battles_won[battle.act(withdrawer, Action::Withdraw {}).state.last_battle.unwrap().winner] += 1;
    }
    assert_eq!((battles_won[loser], winners(&battle)), (3, Some(Seats::only(loser.opponent()))));
}

#[test]
fn an_extended_war_goes_to_eighteen() {
    assert_eq!(winners(&about_to_win(Scoring::Extended, [11, 0])), None);
    assert_eq!(winners(&about_to_win(Scoring::Extended, [12, 17])), Some(Seats::only(FIRST)));
}

#[test]
fn beginners_score_one_a_battle_and_play_to_three() {
    assert_eq!([FIRST, SECOND].map(|seat| withdrawal_table(seat, Scoring::Beginner)), [[1; 7]; 2]);
    let going_on = about_to_win(Scoring::Beginner, [1, 2]);
    assert_eq!((going_on.state.scores, winners(&going_on)), ([2, 2], None));
    assert_eq!(winners(&about_to_win(Scoring::Beginner, [2, 2])), Some(Seats::only(FIRST)));
}

#[test]
fn a_table_takes_two_seats_a_scoring_option_and_no_decks() {
    let terms =
        |seats, options| REFEREE.check_options(&testing::table(AirLandSea::SYSTEM, None, seats), &options);
    let plain = terms(2, Json::Null).unwrap();
    assert_eq!((plain.options, plain.decks_needed), (json!({"scoring": "standard"}), 0));
    assert_eq!(terms(2, json!({"scoring": "beginner"})).unwrap().options["scoring"], "beginner");
    assert_eq!(terms(2, json!({"scoring": "endless"})).unwrap_err().pointer, "/options/scoring");
    assert_eq!(terms(3, Json::Null).unwrap_err().pointer, "/seats");
}
