use super::super::cards::{Kind, Section};
use super::super::chart::Class;
use super::super::options::Variant;
use super::super::state::Vessel;
use super::*;
use crate::bots::{self, Bot};
use crate::conformance::{self, Conformance};

impl Conformance for ClearTheDecks {
    type Card = Card;

    fn cards(setup: &Setup, state: &State) -> Vec<Card> {
        let mut cards = state.removed.clone();
        for deck in state.enemy_decks.iter().chain([&state.player_deck]) {
            cards.extend(deck.cards.iter().chain(&deck.discard));
        }
        cards.extend(state.players.iter().flat_map(|player| &player.hand));
        cards.extend(state.attack.used.iter().map(|(_, card)| card));
        cards.extend(state.stacks.iter().flat_map(|stack| &stack.layers).map(|layer| layer.card()));
        // The second box stays shut until the reinforcements come, and must then add just this.
        let has_arrived = state.stacks.iter().any(|stack| stack.vessel == Vessel::Reinforcement);
        if setup.options.has(Variant::Reinforcements) && !has_arrived {
            cards.extend(setup.gun_deck(Class::Cutter));
            cards.extend(
                [Kind::Crew, Kind::Event, Kind::Structure, Kind::Boarder]
                    .map(|it| setup.of_kind(it))
                    .concat(),
            );
            cards.extend(setup.footing(Section::Bow).chain(setup.footing(Section::Stern)));
        }
        cards
    }

    fn secrets(_setup: &Setup, state: &State, _seat: Seat) -> Vec<(&'static str, String)> {
        let layers = state.stacks.iter().flat_map(|stack| stack.layers.iter().skip(2));
        let stacked: Vec<_> =
            layers.filter(|layer| layer.seen().is_none()).map(|layer| layer.card()).collect();
        let [ship, crew, boarders] = &state.enemy_decks;
        let piles = [
            ("stacks", &stacked),
            ("player deck", &state.player_deck.cards),
            ("ship deck", &ship.cards),
            ("crew deck", &crew.cards),
            ("boarders deck", &boarders.cards),
        ];
        piles
            .into_iter()
            .filter(|(_, pile)| pile.len() > 1)
            .map(|(name, pile)| (name, format!("{pile:?}")))
            .collect()
    }

    fn assert_invariants(setup: &Setup, state: &State) {
        for player in &state.players {
            assert!(player.hand.is_sorted() && player.cannon.is_sorted_by_key(|cannon| cannon.size));
            assert!(player.cannon.iter().all(|cannon| cannon.damage + cannon.boarders < 3));
            assert!(player.cannon.len() <= 3 * setup.options.cannon_of_each_size());
        }
        for stack in state.stacks.iter().filter(|stack| !stack.has_hull(setup)) {
            assert!(
                stack.layers.iter().all(|it| matches!(setup[it.card()].kind, Kind::Leak | Kind::Boarder))
            );
        }
        for (name, deck) in EnemyDeck::ALL.into_iter().zip(&state.enemy_decks) {
            assert!(
                deck.cards.iter().chain(&deck.discard).all(|card| setup[*card].kind.deck() == Some(name))
            );
        }
    }
}

fn conforms(seats: usize, options: Json) {
    conformance::run::<ClearTheDecks>(&setup(seats, options), seats, 0..2);
}

#[test]
fn each_class_and_number_of_seats_conforms() {
    for (seats, ship) in
        [(1, "cutter"), (2, "ketch"), (3, "sloop"), (1, "schooner"), (4, "brig"), (2, "corvette")]
    {
        conforms(seats, json!({"ship": ship}));
    }
}

#[test]
fn each_alternate_format_conforms() {
    conforms(3, json!({"variants": ["deck_crew", "prize_crew"]}));
    conforms(2, json!({"variants": ["second_rate"]}));
    conforms(1, json!({"variants": ["first_rate"]}));
    conforms(4, json!({"ship": "sloop", "variants": ["long_boat"]}));
    conforms(4, json!({"ship": "sloop", "variants": ["reinforcements"]}));
}

#[test]
fn a_client_that_always_posts_the_first_or_the_last_action_finishes() {
    for (seats, seed) in (1..=4).flat_map(|seats| (0..6).map(move |seed| (seats, seed))) {
        let mut game = Game::dealt(seats, json!({}), seed);
        let mut posts = 0;
        while let [seat] = game.to_act()[..] {
            let mut moves = Vec::new();
            ClearTheDecks::choices(&game.setup, &game.state, Seat(seat), &mut moves);
            let chosen = moves[if seed % 2 == 0 { 0 } else { moves.len() - 1 }];
            game.act(seat, json!(chosen.written(&game.setup)));
            posts += 1;
            assert!(posts < 1000, "{seats} seats, seed {seed}");
        }
        assert!(game.result().is_some());
    }
}

#[test]
fn greedy_bots_sink_a_cutter_and_random_ones_seldom_a_brig() {
    let wins = |ship, bot| {
        let setup = setup(2, json!({"ship": ship}));
        let outcomes = (0..40).map(|seed| bots::playout::<ClearTheDecks>(&setup, &[bot; 2], seed).outcome);
        outcomes.filter(|outcome| !outcome.unwrap().winners.is_empty()).count()
    };
    assert!(wins("cutter", Bot::Greedy) >= 36);
    assert!(wins("brig", Bot::Random) <= 2);
}
