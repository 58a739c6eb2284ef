//! When the bots withdraw, and how they fare.

use super::*;
use crate::bots::{Bot, playout};
use crate::engine::Seeded;

/// What greedy and search do for [`FIRST`].
fn decisions(battle: &Battle) -> [Move; 2] {
    let decide =
        |bot: Bot| bot.choose::<AirLandSea>(&battle.setup, &battle.state, FIRST, &mut Seeded::new(1));
    [Bot::Greedy, Bot::Search].map(|bot| decide(bot).unwrap())
}

/// A position in which `leader` is far ahead everywhere, with two cards each to play.
fn rout(leader: Seat) -> Battle {
    Battle::new("air-drop transport", "escalation aerodrome")
        .with(leader, Air, "containment heavy-bombers")
        .with(leader, Land, "disrupt heavy-tanks")
        .with(leader, Sea, "redeploy super-battleship")
}

#[test]
fn bots_withdraw_from_a_hopeless_battle() {
    assert_eq!(decisions(&rout(SECOND)), [Move::Withdraw; 2]);
}

#[test]
fn bots_play_on_when_ahead() {
    assert!(!decisions(&rout(FIRST)).contains(&Move::Withdraw));
}

#[test]
fn bots_play_on_when_a_withdrawal_would_lose_the_war() {
    let mut battle = rout(SECOND);
    battle.state.scores = [0, 9];
    assert!(!decisions(&battle).contains(&Move::Withdraw));
}

#[test]
fn search_finds_the_one_chain_of_flips_that_saves_the_battle() {
    let mut battle = Battle::new("air-maneuver", "")
        .with(FIRST, Land, "~ambush")
        .with(SECOND, Land, "heavy-tanks disrupt")
        .with(SECOND, Air, "air-drop")
        .with(FIRST, Sea, "redeploy")
        .with(SECOND, Sea, "super-battleship");
    while battle.state.battle == 1 {
        let chosen =
            Bot::Search.choose::<AirLandSea>(&battle.setup, &battle.state, FIRST, &mut Seeded::new(1));
        battle.act(FIRST, chosen.unwrap().action(&battle.setup, &battle.state.board));
    }
    assert_eq!(battle.state.scores, [6, 0]);
}

#[test]
fn greedy_wins_most_wars_against_random() {
    let setup = setup(Scoring::Standard);
    let wars = (0..100).map(|seed| playout::<AirLandSea>(&setup, &[Bot::Greedy, Bot::Random], seed));
    assert!(wars.filter(|war| war.outcome.unwrap().winners.contains(FIRST)).count() >= 85);
}
