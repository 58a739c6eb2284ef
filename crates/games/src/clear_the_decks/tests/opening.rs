use super::super::cards::Kind;
use super::*;

/// Class, stacks, light, medium and heavy guns, then guns, crew, events and structures for 1 to 4 seats.
type Row = (&'static str, usize, [usize; 3], [[usize; 4]; 4]);

const PRINTED: [Row; 5] = [
    ("cutter", 2, [15, 0, 0], [[5, 2, 2, 3], [7, 3, 2, 4], [9, 3, 2, 6], [11, 3, 2, 8]]),
    ("ketch", 2, [10, 10, 0], [[7, 4, 2, 3], [9, 4, 2, 5], [10, 4, 3, 7], [12, 4, 4, 8]]),
    ("sloop", 3, [10, 10, 0], [[6, 3, 2, 4], [9, 4, 3, 5], [14, 5, 3, 8], [15, 6, 4, 8]]),
    ("schooner", 3, [15, 10, 0], [[7, 4, 3, 4], [10, 6, 3, 5], [15, 6, 3, 9], [16, 6, 4, 10]]),
    ("brig", 3, [10, 10, 10], [[11, 5, 3, 5], [13, 6, 3, 8], [18, 6, 4, 11], [18, 6, 5, 13]]),
];

impl Game {
    fn stacked(&self) -> impl Iterator<Item = Card> {
        self.state.stacks.iter().flat_map(|stack| &stack.layers).map(|layer| layer.card())
    }

    pub(super) fn assembly(&self) -> [usize; 4] {
        [Kind::Gun, Kind::Crew, Kind::Event, Kind::Structure]
            .map(|kind| self.stacked().filter(|card| self.setup[*card].kind == kind).count())
    }

    fn guns_in_play(&self) -> [usize; 3] {
        let all: Vec<_> = self.stacked().chain(self.state.enemy_decks[0].cards.clone()).collect();
        ["light-cannon", "medium-cannon", "heavy-cannon"].map(|gun| self.slugs(&all).matches(gun).count())
    }
}

fn assert_dealt_by((ship, stacks, gun_deck, assemblies): Row) {
    for (seats, assembly) in (1..).zip(assemblies) {
        let game = Game::dealt(seats, json!({"ship": ship}), seats as u64);
        let size = assembly.iter().sum::<usize>() / stacks + 2;
        assert_eq!(game.assembly(), assembly, "{ship} for {seats}");
        assert_eq!(game.guns_in_play(), gun_deck, "{ship} for {seats}");
        assert_eq!(game.sizes(), vec![size as u64; stacks], "{ship} for {seats}");
    }
}

#[test]
fn all_twenty_printed_rows_of_the_chart_are_dealt_exactly() {
    PRINTED.into_iter().for_each(assert_dealt_by);
}

#[test]
fn our_corvette_has_four_stacks() {
    let assemblies = [[12, 5, 4, 7], [16, 6, 4, 10], [20, 6, 5, 13], [22, 6, 5, 15]];
    assert_dealt_by(("corvette", 4, [10, 15, 10], assemblies));
}

#[test]
fn the_worked_example_gives_three_players_a_schooner_of_thirteen_cards_a_stack() {
    let game = Game::dealt(3, json!({"ship": "schooner"}), 7);
    assert_eq!(game.sizes(), [13, 13, 13]);
    assert_eq!(game.assembly(), [15, 6, 3, 9]);
    assert_eq!(game.guns_in_play(), [15, 10, 0]);
}

#[test]
fn the_default_enemy_is_a_cutter_and_seat_zero_starts() {
    let game = Game::dealt(2, json!({}), 0);
    assert_eq!((&game.view(None)["ship"], game.to_act()), (&json!("cutter"), vec![0]));
}

#[test]
fn one_to_four_players_cooperate() {
    let referee = super::super::REFEREE;
    let is_seated = |seats| referee.check_options(&testing::table(SYSTEM, None, seats), &Json::Null).is_ok();
    assert_eq!([0, 1, 4, 5].map(is_seated), [false, true, true, false]);
    assert!(referee.is_cooperative());
}

#[test]
fn each_stack_stands_on_a_leak_under_its_matching_hull() {
    let game = Game::dealt(1, json!({"ship": "corvette"}), 0);
    let feet = game.state.stacks.iter().map(|it| game.slugs(&[it.layers[0].card(), it.layers[1].card()]));
    assert!(feet.eq(["leak bow-hull", "leak waist-hull", "leak waist-hull", "leak stern-hull"]));
    let view = game.view(None);
    assert!(
        (0..4).map(|place| &view["stacks"][place]["section"]).eq(["bow", "waist", "waist", "stern"].iter())
    );
}

#[test]
fn only_top_cards_start_face_up_and_none_is_an_event() {
    let setup = setup(1, json!({"ship": "schooner"}));
    for seed in 0..500 {
        for stack in ClearTheDecks::start(&setup, &mut Seeded::new(seed), &mut Events::ignored()).stacks {
            assert_ne!(setup[stack.top().unwrap()].kind, Kind::Event);
            assert_eq!(stack.layers.iter().filter_map(|layer| layer.seen()).count(), 1);
        }
    }
}

#[test]
fn an_event_on_top_swaps_with_the_nearest_card_that_is_no_event() {
    // Unshuffled, the waist of a solo Schooner ends in one event, and that of a Brig for three in two.
    let kinds = |seats, ship, place: usize| {
        let setup = setup(seats, json!({"ship": ship}));
        let state =
            ClearTheDecks::start(&setup, &mut crate::engine::Scripted::default(), &mut Events::ignored());
        state.stacks[place].layers.iter().rev().take(3).map(|it| setup[it.card()].kind).collect::<Vec<_>>()
    };
    assert_eq!(kinds(1, "schooner", 1), [Kind::Crew, Kind::Event, Kind::Crew]);
    assert_eq!(kinds(3, "brig", 1), [Kind::Crew, Kind::Event, Kind::Event]);
}

#[test]
fn leftovers_form_the_ship_crew_and_boarders_decks() {
    let view = Game::dealt(1, json!({}), 0).view(None);
    let sizes = ["ship_deck", "crew_deck", "boarders_deck"].map(|deck| view[deck]["size"].as_u64().unwrap());
    assert_eq!(sizes, [(15 - 5) + (20 - 3) + (10 - 2), 12 - 2, 12]);
}

#[test]
fn each_player_starts_with_three_ready_cannon() {
    let game = Game::dealt(4, json!({}), 0);
    assert!((0..4).all(|seat| game.battery(seat) == "18 24 36"));
}

#[test]
fn a_hand_without_ammunition_is_redealt_until_it_has_some() {
    // Unshuffled, the deck's top hands hold no ammunition at all.
    let setup = setup(4, json!({}));
    let unshuffled =
        ClearTheDecks::start(&setup, &mut crate::engine::Scripted::default(), &mut Events::ignored());
    let shuffled =
        (0..300).map(|seed| ClearTheDecks::start(&setup, &mut Seeded::new(seed), &mut Events::ignored()));
    for state in shuffled.chain([unshuffled]) {
        assert_eq!(state.player_deck.cards.len(), 100 - 4 * 6);
        for hand in state.players.iter().map(|player| &player.hand) {
            assert!(hand.len() == 6 && hand.iter().any(|card| setup[*card].kind == Kind::Ammunition));
        }
    }
}

#[test]
fn teammates_see_each_others_hands_and_spectators_see_none() {
    let game = Game::dealt(2, json!({}), 0);
    assert_eq!(game.view(Some(0))["players"][1]["hand"].as_array().unwrap().len(), 6);
    assert_eq!(game.view(None)["players"][1].get("hand"), None);
    let draws = |viewer| {
        let told = game.log.iter().filter(|(audience, _)| audience.includes(viewer));
        told.filter(|(_, event)| matches!(event, Event::Drew { cards: Some(_), .. })).count()
    };
    assert_eq!((draws(Some(Seat(1))), draws(None)), (2, 0));
}
