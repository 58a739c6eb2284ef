use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};
use serde::Deserialize;

use super::{Span, parse, plain};
use crate::catalogue::Symbols;

/// Each case is some text, and its spans as `{flags:text}`: `b` for bold, `i` for italic, `s` for a symbol.
#[derive(Deserialize)]
struct Cases {
    symbols: Symbols,
    cases: Vec<(String, String)>,
}

fn flags(span: &Span) -> String {
    let flags = [(span.is_bold, 'b'), (span.is_italic, 'i'), (span.symbol.is_some(), 's')];
    flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)).collect()
}

#[test]
fn markup_is_read_as_the_shared_cases_say() {
    let Cases { symbols, cases } = serde_json::from_str(include_str!("cases.json")).unwrap();
    for (text, expected) in cases {
        let spans = parse(&text, &symbols);
        let described = spans.chunk_by(|left, right| flags(left) == flags(right)).map(|alike| {
            let shown: String = alike.iter().map(Span::shown).collect();
            let flags = flags(&alike[0]);
            if flags.is_empty() { shown } else { format!("{{{flags}:{shown}}}") }
        });
        assert_eq!(described.collect::<String>(), expected);
    }
}

#[test]
fn any_mixture_of_marks_keeps_every_word_in_order() {
    const PIECES: [&str; 14] =
        ["*", "**", "_", "<b>", "</b>", "<em>", "</em>", "<", "\\", " ", "\n", "x", "é", "7"];
    let words = |text: &str| text.replace(|letter| !"xé7 \n".contains(letter), "");
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..5000 {
        let text: String = (0..12).map(|_| PIECES[random.next_u32() as usize % PIECES.len()]).collect();
        assert_eq!(words(&plain(&text)), words(&text), "{text:?}");
    }
}
