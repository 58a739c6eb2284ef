//! Where fan cards, private cards and withdrawn cards appear.

use serde_json::json;

use super::{everything, slugs};
use crate::deck::tests::with_fans;
use crate::query::Search;

fn found(query: &str, viewer: Option<&str>) -> Result<String, String> {
    let snapshot = with_fans(&[
        ("alice~open", json!({"sets": ["alice~reef"]})),
        ("alice~draft", json!({"sets": ["alice~vault"], "visibility": "private"})),
    ]);
    let found = slugs(&snapshot, &Search { viewer: viewer.into(), ..everything(query) });
    found.map(|slugs| slugs.join(" ")).map_err(|error| error.to_string())
}

#[test]
fn a_plain_search_finds_only_cards_in_the_owners_sets() {
    for query in ["Coral", "Ghost", "Eel", "-set:core", "name:o -name:minnow"] {
        assert_eq!(found(query, Some("alice")).unwrap(), "", "{query}");
    }
}

#[test]
fn fan_and_withdrawn_cards_are_found_by_id_set_or_format() {
    for query in ["id:alice~coral", "id:tide.alice~coral", "set:alice~reef", "legal:alice~open coral"] {
        assert_eq!(found(query, None).unwrap(), "alice~coral", "{query}");
    }
    assert_eq!(found("id:eel or set:second", None).unwrap(), "crab eel");
}

#[test]
fn a_private_card_is_found_only_by_its_author() {
    for query in ["id:alice~ghost", "set:alice~vault ghost"] {
        assert_eq!(found(query, Some("alice")).unwrap(), "alice~ghost");
        assert_eq!(found(query, Some("bob")).unwrap(), "");
        assert_eq!(found(query, None).unwrap(), "");
    }
}

#[test]
fn to_others_a_private_set_or_format_is_like_one_that_does_not_exist() {
    assert_eq!(found("set:alice~reef set:alice~vault", Some("alice")).unwrap(), "alice~coral");
    assert_eq!(found("set:alice~reef set:alice~vault", Some("bob")).unwrap(), "");
    assert_eq!(found("set:alice~reef -set:alice~vault", Some("bob")).unwrap(), "alice~coral");
    assert_eq!(found("legal:alice~draft ghost", Some("alice")).unwrap(), "alice~ghost");
    assert!(found("legal:alice~draft", Some("bob")).unwrap_err().contains("has no format"));
}
