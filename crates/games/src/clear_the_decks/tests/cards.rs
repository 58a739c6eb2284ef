use super::*;

#[test]
fn an_advanced_tactic_needs_an_officer() {
    let game = Game::solo("cutting-out-attack", &["light-cannon", ""]);
    assert_eq!(game.refusal(0, cut_out(Some(0), 0, None)), "officer_needed");
}

#[test]
fn an_advanced_tactic_keeps_its_officer_in_hand_but_uses_him_for_the_turn() {
    let mut game = Game::solo("cutting-out-attack midshipman take-cover", &["light-cannon", ""]);
    game.act(0, cut_out(Some(0), 0, None));
    assert_eq!(game.refusal(0, play("midshipman")), "officer_limit");
    assert_eq!(game.refusal(0, play_on("take-cover", 0)), "tactic_limit");
    assert_eq!(game.end_turn().hand(0), "midshipman round-shot round-shot take-cover");
}

#[test]
fn cutting_out_removes_only_a_face_up_gun_and_spares_its_consequences() {
    let mut game = Game::solo("cutting-out-attack midshipman", &["heavy-cannon", "bulwark"]);
    assert_eq!(game.refusal(0, cut_out(Some(0), 1, None)), "no_target");
    game.act(0, cut_out(Some(0), 0, None)).end_turn();
    assert_eq!((&*game.tops(), &*game.battery(0)), ("bow-hull bulwark", "18 24 36"));
}

#[test]
fn cutting_out_restores_a_lost_cannon_loaded_but_unable_to_fire_that_turn() {
    let hand = "cutting-out-attack midshipman round-shot";
    let mut game = Game::solo(hand, &["light-cannon", "bulwark"]).armed(0, "18d");
    game.act(0, cut_out(Some(0), 0, Some("36")));
    assert_eq!(game.battery(0), "18d 36");
    assert_eq!(game.refusal(0, fire(1, "round", 1)), "cannon_inactive");
    assert!(game.end_turn().act(0, fire(1, "round", 1)).state.stacks[1].fate.is_some());
}

#[test]
fn cutting_out_never_gives_two_cannon_of_one_size() {
    let game = Game::solo("cutting-out-attack midshipman", &["light-cannon", ""]).armed(0, "18 24");
    assert_eq!(game.refusal(0, cut_out(Some(0), 0, Some("24"))), "wrong_regain");
    assert_eq!(game.refusal(0, cut_out(Some(0), 0, None)), "wrong_regain");
}

#[test]
fn cutting_out_rearms_a_player_who_has_no_cannon() {
    let mut game =
        Game::against(2, &["light-cannon", ""]).holding(0, "cutting-out-attack surgeon").armed(0, "");
    assert_eq!(game.act(0, cut_out(None, 0, Some("24"))).battery(0), "24");
}

#[test]
fn the_allied_cutter_is_a_bonus_attack_of_any_pair() {
    let mut game = Game::solo("allied-cutter", &["live-oak-hull", ""]).armed(0, "18r");
    assert_eq!(game.act(0, play_at("allied-cutter", 0)).end_turn().sizes(), [2, 2]);
}

#[test]
fn the_enemy_captain_cannot_be_attacked_beside_a_gun_even_one_that_is_hit() {
    let mut game = Game::solo("round-shot grape-shot sharpshooter", &["enemy-captain", "light-cannon"]);
    game.act(0, fire(0, "round", 1));
    assert_eq!(game.refusal(0, fire(1, "grape", 0)), "target_guarded");
    assert_eq!(game.refusal(0, play_at("sharpshooter", 0)), "target_guarded");
}

#[test]
fn a_gun_two_stacks_away_does_not_guard_the_enemy_captain() {
    let mut game = Game::solo("grape-shot", &["enemy-captain", "bulwark", "light-cannon"]);
    game.act(0, fire(0, "grape", 0)).end_turn();
    assert_eq!((game.sizes(), game.hand_size(0)), (vec![2, 3, 3], 2 + 2));
}

#[test]
fn a_measured_charge_changes_the_size_and_thru_and_thru_the_shot() {
    let mut game = Game::solo("measured-charge thru-and-thru round-shot grape-shot", &["live-oak-hull"; 2]);
    game.act(0, play_on("measured-charge", 0)).act(0, play_on("thru-and-thru", 2));
    assert_eq!(game.refusal(0, fire(0, "grape", 0)), "not_on_grid");
    assert_eq!(game.act(0, fire(0, "round", 0)).act(0, fire(2, "grape", 1)).end_turn().sizes(), [2, 2]);
}

#[test]
fn gun_drill_keeps_a_cannon_ready_but_never_readies_one_to_fire() {
    let mut game = Game::solo("gun-drill round-shot", &["bulwark", ""]).armed(0, "18 24r");
    assert_eq!(game.refusal(0, play_on("gun-drill", 1)), "no_effect");
    assert_eq!(
        game.act(0, play_on("gun-drill", 0)).act(0, fire(0, "round", 0)).end_turn().battery(0),
        "18 24"
    );
}

#[test]
fn taking_cover_stops_damage_for_a_turn_but_not_boarders() {
    let mut game = Game::solo("take-cover", &["light-cannon", "boarders"]).armed(0, "36");
    assert_eq!(game.act(0, play_on("take-cover", 0)).end_turn().battery(0), "36b");
    assert_eq!(game.end_turn().battery(0), "");
}

#[test]
fn repairs_remove_damage_only() {
    let mut game = Game::solo("jury-rig carpenter", &["", ""]).armed(0, "18dd 24db 36b");
    assert_eq!(game.refusal(0, play_on("jury-rig", 2)), "no_effect");
    assert_eq!(game.act(0, play_on("jury-rig", 0)).act(0, play_on("carpenter", 1)).battery(0), "18d 24b 36b");
}

#[test]
fn the_weather_gauge_silences_guns_and_nothing_else() {
    let mut game = Game::solo("weather-gauge", &["light-cannon", "heavy-cannon", "boarders"]);
    assert_eq!(game.act(0, play("weather-gauge")).end_turn().battery(0), "18b 24 36");
}

#[test]
fn a_sharpshooter_hits_people_only() {
    let mut game = Game::solo("sharpshooter", &["light-cannon", "boarders"]);
    assert_eq!(game.refusal(0, play_at("sharpshooter", 0)), "no_target");
    assert_eq!(game.act(0, play_at("sharpshooter", 1)).end_turn().sizes(), [3, 2]);
}
