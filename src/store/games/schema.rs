//! The tables of games.

use diesel::prelude::*;

use crate::store::accounts::users;

table! {
    games (id) {
        id -> Text,
        system_id -> Text,
        status -> Text,
        is_public -> Bool,
        has_open_seat -> Bool,
        rematch_of -> Nullable<Text>,
        version -> Integer,
        created_at -> BigInt,
        format_id -> Nullable<Text>,
    }
}

table! {
    game_tables (game_id) {
        game_id -> Text,
        content -> Text,
        setup -> Nullable<Binary>,
        cards -> Nullable<Text>,
        is_compressed -> Bool,
    }
}

table! {
    game_steps (game_id, version) {
        game_id -> Text,
        version -> Integer,
        rules_revision -> Integer,
        created_at -> BigInt,
        progress -> Text,
        action -> Nullable<Text>,
        draws -> Text,
        events -> Text,
        state -> Nullable<Binary>,
        keyframe_distance -> Nullable<Integer>,
    }
}

table! {
    game_members (game_id, user_id) {
        game_id -> Text,
        user_id -> Text,
        is_invited -> Bool,
        status -> Text,
        created_at -> BigInt,
    }
}

table! {
    deck_results (game_id, seat) {
        game_id -> Text,
        seat -> Integer,
        deck_id -> Text,
        revision -> Integer,
        is_shared -> Bool,
        outcome -> Text,
        by_owner -> Bool,
        against_bot -> Bool,
    }
}

joinable!(game_tables -> games (game_id));
joinable!(game_members -> games (game_id));
allow_tables_to_appear_in_same_query!(games, game_tables, game_steps, game_members, users);
