#![no_main]

use quarterdeck_cards::query::{Search, SearchError};
use quarterdeck_fuzz::SYSTEMS;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (query, sort) = text.split_once('\n').unwrap_or((text, ""));
    match SYSTEMS[0].1.search(&Search { query, sort, limit: 10, ..Search::default() }, Default::default()) {
        Ok(found) => assert_eq!(found.cards.len(), found.total.min(10)),
        Err(SearchError::Query(error)) => assert!(error.position <= query.chars().count()),
        Err(SearchError::Sort(_)) => assert!(!sort.is_empty()),
    }
});
