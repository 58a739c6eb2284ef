//! Sorting and paging.

use serde_json::json;

use super::{TIDE, everything, naive, slugs};
use crate::catalogue::Viewer;
use crate::deck::tests::random::Dice;
use crate::query::Search;
use crate::testing::{TODAY, tide};

#[test]
fn cards_without_a_value_come_last_in_either_direction_and_ties_go_by_name() {
    let cases = [
        ("name", "bosuns-call crab crab-king deja-vu pearl"),
        ("-name", "pearl deja-vu crab-king crab bosuns-call"),
        ("-id", "pearl deja-vu crab-king crab bosuns-call"),
        ("cost", "bosuns-call crab crab-king deja-vu pearl"),
        ("-cost", "crab-king crab bosuns-call deja-vu pearl"),
        ("faction", "deja-vu crab crab-king bosuns-call pearl"),
        ("-unique", "crab-king pearl bosuns-call crab deja-vu"),
        ("Type, -cost", "pearl bosuns-call deja-vu crab-king crab"),
    ];
    for (sort, expected) in cases {
        assert_eq!(slugs(&TIDE, &Search { sort, ..everything("") }).unwrap().join(" "), expected, "{sort}");
    }
}

#[test]
fn pages_of_any_size_add_up_to_the_whole_for_each_sort() {
    let snapshot = tide(&json!(naive::cards(&mut Dice::new(3))), &json!([]));
    assert!(
        snapshot.catalogue().named("ka").count() > 1,
        "one query has to be a name, which is listed first"
    );
    let sorts = ["", "name", "-name", "id", "-type", "cost", "-cost", "traits", "-unique,faction,-cost"];
    for (query, sort) in ["", "cost>3", "ka"].into_iter().flat_map(|query| sorts.map(|sort| (query, sort))) {
        let whole = snapshot.search(&Search { sort, ..everything(query) }, TODAY).unwrap();
        assert_eq!((whole.total, whole.has_more), (whole.cards.len(), false));
        for limit in [1, 7, whole.total - 1, whole.total, whole.total + 1] {
            let mut after = None;
            for expected in whole.cards.chunks(limit) {
                let page = snapshot
                    .search(&Search { query, sort, after, limit, viewer: Viewer::Stranger }, TODAY)
                    .unwrap();
                assert_eq!((page.cards.as_slice(), page.total), (expected, whole.total), "{query} by {sort}");
                after = expected.last().copied();
                assert_eq!(page.has_more, after != whole.cards.last().copied());
            }
        }
    }
}
