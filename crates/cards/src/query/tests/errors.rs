//! Queries that cannot be read.

use super::{TIDE, everything, slugs};
use crate::deck::tests::random::Dice;
use crate::query::{MAX_DEPTH, MAX_FORMATS, MAX_SEARCH_LENGTH, MAX_WORDS, QueryError, Search, SearchError};

fn error(query: &str) -> Option<QueryError> {
    match slugs(&TIDE, &everything(query)).err()? {
        SearchError::Query(error) => Some(error),
        SearchError::Sort(error) => panic!("{error}"),
    }
}

#[test]
fn an_error_gives_its_cause_and_its_position_in_characters() {
    let cases = [
        ("é 龍 colour:red", 4, "no field `colour`"),
        ("crab \"king", 5, "quote is never closed"),
        ("a (b (c)", 2, "bracket is never closed"),
        ("a b)", 3, "never opened"),
        ("a ()", 3, "missing"),
        ("a or", 4, "missing"),
        ("or a", 0, "missing"),
        ("cost <2", 5, "needs a field"),
        ("a type: unit", 7, "needs a value"),
        ("cost:two", 5, "whole number"),
        ("cost:99999999999999999999", 5, "whole number"),
        ("unique:maybe", 7, "`true` or `false`"),
        ("a faction<reef", 2, "Only numbers"),
        ("cost>X", 0, "Only numbers"),
        ("legal:modern", 6, "no format `modern`"),
        ("type:unit and", 13, "missing"),
        ("faction:reef|", 13, "missing"),
        ("text:/dra(w|g)/", 5, "Regular expressions"),
        ("a /draw/", 2, "Regular expressions"),
        ("name:cra*", 5, "Wildcards"),
        ("type:unit && cost:1", 10, "write `and`"),
        ("crab not type:unit", 5, "Put `-`"),
        ("!crab", 0, "`name=`"),
        ("faction==reef", 8, "The operators are"),
        ("-faction:reef,deep", 9, "write `a|b`"),
        ("name:'crab king'", 5, "double quotes"),
        ("faction:$leader", 8, "Only a format's rules"),
        ("traits<=$leader", 8, "Only a format's rules"),
    ];
    for (query, position, cause) in cases {
        let error = error(query).unwrap();
        assert!(error.position == position && error.message.contains(cause), "{query}: {error}");
    }
}

#[test]
fn a_misspelt_field_gets_the_nearest_one() {
    for (query, nearest) in [("cots>1", Some("cost")), ("tpye:unit", Some("type")), ("artist:me", None)] {
        assert_eq!(error(query).unwrap().suggestion.as_deref(), nearest);
    }
}

#[test]
fn a_bad_sort_is_told_from_a_bad_query() {
    for (sort, nearest) in
        [("-cots", Some("cost")), ("zone", None), ("cost,", None), ("cost,type,id,name", None)]
    {
        let result = slugs(&TIDE, &Search { sort, ..everything("") });
        assert!(
            matches!(&result, Err(SearchError::Sort(error)) if error.suggestion.as_deref() == nearest),
            "{result:?}"
        );
    }
}

#[test]
fn length_depth_and_words_have_limits() {
    type Maker = fn(usize) -> String;
    let makers: [(Maker, usize); 4] = [
        (|length| "é".repeat(length), MAX_SEARCH_LENGTH),
        (|depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth)), MAX_DEPTH),
        (|depth| format!("{}a", "-".repeat(depth)), MAX_DEPTH),
        (|words| "a ".repeat(words), MAX_WORDS),
    ];
    for (make, limit) in makers {
        assert_eq!(error(&make(limit)), None);
        assert!(error(&make(limit + 1)).unwrap().message.contains(&format!("at most {limit}")));
    }
}

#[test]
fn only_different_formats_count_toward_their_limit() {
    assert_eq!(error(&"legal:standard ".repeat(MAX_FORMATS + 1)), None);
    let query: String = (0..=MAX_FORMATS).map(|format| format!("legal:f{format} ")).collect();
    assert!(error(&query).unwrap().message.contains("at most 8 formats"));
}

#[test]
fn arbitrary_text_gets_an_answer_or_an_error_within_it() {
    let pieces = [
        " ",
        " ",
        "(",
        ")",
        "-",
        "\"",
        "\\",
        ":",
        "=",
        "!",
        "<",
        ">",
        "or",
        "and",
        "|",
        "$",
        "/",
        "cost",
        "name",
        "text",
        "id",
        "set",
        "zone",
        "legal",
        "traits",
        "unique",
        "1",
        "X",
        "~",
        ".",
        ",",
        "é",
        "\u{301}",
        "\u{200b}",
        "\0",
        "“",
        "—",
        "龍",
        "\u{1f30a}",
        "ﷺ",
        "İ",
    ];
    let dice = &mut Dice::new(1);
    let mut answers = 0;
    let mut errors = 0;
    for _ in 0..20_000 {
        let text: String = (0..dice.below(9)).map(|_| dice.pick(&pieces)).collect();
        match error(&text) {
            Some(error) => {
                assert!(error.position <= text.chars().count(), "{text:?}");
                errors += 1;
            }
            None => answers += 1,
        }
        let sorted = slugs(&TIDE, &Search { sort: &text, ..everything("") });
        assert!(sorted.is_err() || sorted.is_ok_and(|cards| cards.len() == 5), "{text:?}");
    }
    assert!(answers > 2000 && errors > 2000, "{answers} answers and {errors} errors");
}
