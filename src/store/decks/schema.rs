use diesel::prelude::*;

table! {
    decks (id) {
        id -> Text,
        owner_id -> Nullable<Text>,
        system_id -> Text,
        format_id -> Text,
        folded_name -> Text,
        is_public -> Bool,
        revision -> Integer,
        parent_id -> Nullable<Text>,
        created_at -> BigInt,
        updated_at -> BigInt,
        is_taken_down -> Bool,
        likes -> Integer,
        comments -> Integer,
        comments_closed -> Bool,
    }
}

table! {
    deck_likes (deck_id, user_id) {
        deck_id -> Text,
        user_id -> Text,
        created_at -> BigInt,
    }
}

table! {
    deck_comments (id) {
        id -> Text,
        deck_id -> Text,
        author_id -> Text,
        body -> Text,
        created_at -> BigInt,
    }
}

table! {
    deck_revisions (deck_id, revision) {
        deck_id -> Text,
        revision -> Integer,
        format_id -> Text,
        is_shared -> Bool,
        content -> Text,
        created_at -> BigInt,
    }
}

table! {
    deck_terms (term, is_public, updated_at, deck_id) {
        deck_id -> Text,
        term -> Text,
        is_public -> Bool,
        updated_at -> BigInt,
    }
}

table! {
    deck_fan_cards (deck_id, card_id) {
        deck_id -> Text,
        card_id -> Text,
    }
}

table! {
    deck_name_suffixes (suffix, deck_id) {
        deck_id -> Text,
        suffix -> Text,
    }
}

table! {
    deck_feeds (owner_id) {
        owner_id -> Text,
        newest -> BigInt,
        horizon -> BigInt,
    }
}

table! {
    deck_changes (deck_id) {
        deck_id -> Text,
        owner_id -> Text,
        stamp -> BigInt,
        is_deleted -> Bool,
    }
}

joinable!(deck_fan_cards -> decks (deck_id));
joinable!(deck_revisions -> decks (deck_id));
joinable!(deck_terms -> decks (deck_id));
allow_tables_to_appear_in_same_query!(decks, deck_revisions, deck_terms, deck_fan_cards, deck_likes);
