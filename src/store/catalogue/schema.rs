use diesel::prelude::*;

table! {
    systems (id) {
        id -> Text,
        owner_id -> Nullable<Text>,
        visibility -> Text,
        is_archived -> Bool,
        version -> BigInt,
        updated_at -> BigInt,
        is_deleted -> Bool,
        is_taken_down -> Bool,
        stored_bytes -> BigInt,
        hidden_at -> Nullable<BigInt>,
    }
}

table! {
    system_members (system_id, user_id) {
        system_id -> Text,
        user_id -> Text,
        role -> Text,
        is_offered_ownership -> Bool,
        left_at -> Nullable<BigInt>,
    }
}

table! {
    retired_systems (id) {
        id -> Text,
    }
}

table! {
    system_versions (system_id, version) {
        system_id -> Text,
        version -> BigInt,
        definition -> Text,
        created_at -> BigInt,
    }
}

table! {
    fan_versions (system_id, author_id, version) {
        system_id -> Text,
        author_id -> Text,
        version -> BigInt,
        created_at -> BigInt,
    }
}

table! {
    staged_edits (system_id, fan) {
        system_id -> Text,
        fan -> Text,
        token -> Text,
        expires_at -> BigInt,
    }
}

table! {
    take_downs (system_id, kind, id) {
        system_id -> Text,
        kind -> Text,
        id -> Text,
    }
}

table! {
    sets (system_id, id) {
        system_id -> Text,
        id -> Text,
        owner_id -> Nullable<Text>,
        name -> Text,
        description -> Text,
        visibility -> Text,
        is_archived -> Bool,
        since_version -> BigInt,
        version -> BigInt,
        released_on -> Nullable<Text>,
        release_version -> BigInt,
    }
}

table! {
    card_revisions (card_id, revision) {
        card_id -> Text,
        revision -> Integer,
        system_id -> Text,
        author_id -> Nullable<Text>,
        face -> Text,
        since_version -> BigInt,
        until_version -> Nullable<BigInt>,
        set_id -> Nullable<Text>,
        amended_version -> Nullable<BigInt>,
    }
}

table! {
    printings (card_id, set_id, since_version) {
        card_id -> Text,
        set_id -> Text,
        system_id -> Text,
        author_id -> Nullable<Text>,
        number -> Nullable<Text>,
        details -> Nullable<Text>,
        since_version -> BigInt,
        until_version -> Nullable<BigInt>,
    }
}

table! {
    formats (id) {
        id -> Text,
        system_id -> Text,
        owner_id -> Nullable<Text>,
        visibility -> Text,
        is_archived -> Bool,
        version -> BigInt,
        revision -> Integer,
    }
}

table! {
    format_revisions (format_id, revision) {
        format_id -> Text,
        revision -> Integer,
        definition -> Text,
        since_version -> BigInt,
    }
}

joinable!(formats -> systems (system_id));
joinable!(format_revisions -> formats (format_id));
allow_tables_to_appear_in_same_query!(
    systems,
    system_members,
    take_downs,
    system_versions,
    fan_versions,
    card_revisions,
    printings,
    formats,
    format_revisions
);
