use diesel::prelude::*;

table! {
    art (card_id, set_id, is_back) {
        card_id -> Text,
        set_id -> Text,
        is_back -> Bool,
        system_id -> Text,
        fan -> Text,
        version -> BigInt,
        hash -> Nullable<Text>,
        fit -> Text,
        width -> Integer,
        height -> Integer,
        bytes -> Integer,
    }
}

table! {
    art_files (system_id, fan, hash) {
        system_id -> Text,
        fan -> Text,
        hash -> Text,
        small -> Binary,
        large -> Binary,
    }
}

allow_tables_to_appear_in_same_query!(art, art_files);
