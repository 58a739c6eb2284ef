//! Finds the cards that a list may name, and chooses among those that share a name.

use std::cell::OnceCell;
use std::collections::HashMap;

use quarterdeck_cards::catalogue::{Card, CardIndex, CardSet, Catalogue, SetId, Viewer};
use quarterdeck_cards::deck::Judge;
use quarterdeck_cards::text::{FACE_SEPARATOR, fold};
use unicode_normalization::UnicodeNormalization;

use super::entry::{Fault, is_too_long};
use super::sections::Headings;

/// Past this many cards of one name only an id tells them apart, which bounds the work of a line.
const MAX_NAMESAKES: usize = 500;

pub(crate) struct CardLookup<'a> {
    pub(crate) catalogue: &'a Catalogue,
    pub(super) viewer: Viewer<'a>,
    pool: CardSet,
    /// The pool's cards and the system owner's, in order of name.
    pub(super) known: Vec<CardIndex>,
    /// Built on first use, since most lists spell every name exactly.
    loose_names: OnceCell<LooseNames>,
    /// Set ids, by folded id and name.
    sets: HashMap<String, &'a str>,
    pub(crate) headings: Headings,
}

/// Cards by the [`without_punctuation`] form of their names, of each of their faces, and of their former names.
#[derive(Default)]
struct LooseNames {
    whole: HashMap<String, Vec<CardIndex>>,
    faces: HashMap<String, Vec<CardIndex>>,
    former: HashMap<String, Vec<CardIndex>>,
}

/// `bosuns cafe` for `bosun's cafe`, and `ebb flow` for `ebb/flow` or `ebb // flow`.
fn without_punctuation(folded: &str) -> String {
    let is_punctuation = |letter: char| letter == ' ' || letter.is_ascii_punctuation();
    let joined = folded.replace('\'', "");
    joined.split(is_punctuation).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

impl<'a> CardLookup<'a> {
    pub(crate) fn new(judge: &Judge<'a>) -> Self {
        let catalogue = judge.catalogue();
        let viewer = judge.viewer;
        let pool = judge.pool();
        let fan_cards = pool.iter().filter(|card| catalogue.is_fan_card(*card));
        let cards = catalogue.cards_of(None).chain(fan_cards);
        let mut known: Vec<_> = cards.filter(|card| catalogue.is_visible(*card, viewer)).collect();
        known.sort_by(|left, right| catalogue.compare(*left, *right));

        let ancestry = judge.snapshot.ancestry(&judge.format.id, &judge.format.spec).unwrap_or_default();
        let is_named =
            |id: &SetId| !id.contains('~') || ancestry.iter().any(|(_, spec)| spec.sets.contains(id));
        let sets = catalogue.sets().rev().filter(|set| is_named(&set.id));
        let by_name = sets.clone().map(|set| (fold(&set.name), set.id.as_str()));
        let by_id = sets.map(|set| (set.id.to_string(), set.id.as_str()));
        Self {
            catalogue,
            viewer,
            pool,
            known,
            loose_names: OnceCell::new(),
            sets: by_name.chain(by_id).collect(),
            headings: Headings::new(catalogue.system()),
        }
    }

    pub(crate) fn card(&self, card: CardIndex) -> &'a Card {
        self.catalogue.card(card)
    }

    pub(super) fn is_in_pool(&self, card: CardIndex) -> bool {
        self.pool.contains(card)
    }

    /// The known cards from this folded name on.
    fn known_from(&self, name: &str) -> &[CardIndex] {
        &self.known[self.known.partition_point(|card| self.catalogue.folded_name(*card) < name)..]
    }

    /// The known cards of this folded name.
    pub(super) fn named(&self, name: &str) -> &[CardIndex] {
        let later = self.known_from(name);
        &later[..later.partition_point(|card| self.catalogue.folded_name(*card) == name)]
    }

    /// The known cards that have this folded name but for its punctuation, or else have a face that does, or
    /// else once had it.
    pub(super) fn loosely_named(&self, name: &str) -> &[CardIndex] {
        let name = without_punctuation(name);
        let index = self.loose_names.get_or_init(|| self.index_loose_names());
        match self.named(&name) {
            [] => [&index.whole, &index.faces, &index.former]
                .into_iter()
                .find_map(|names| names.get(&name))
                .map_or(&[], Vec::as_slice),
            cards => cards,
        }
    }

    fn index_loose_names(&self) -> LooseNames {
        let mut index = LooseNames::default();
        for card in &self.known {
            let name = self.catalogue.folded_name(*card);
            if name.contains(|letter: char| letter.is_ascii_punctuation()) {
                index.whole.entry(without_punctuation(name)).or_default().push(*card);
            }
            let add = |names: &mut HashMap<_, Vec<_>>, name: &str| {
                let cards = names.entry(without_punctuation(name)).or_default();
                if cards.last() != Some(card) {
                    cards.push(*card);
                }
            };
            name.split(FACE_SEPARATOR)
                .filter(|face| *face != name)
                .for_each(|face| add(&mut index.faces, face));
            let face = &self.card(*card).face;
            if let Some(back) = face.back.as_ref().map(|back| fold(&back.name)) {
                add(&mut index.faces, &back);
                add(&mut index.faces, &format!("{name}{FACE_SEPARATOR}{back}"));
            }
            face.formerly.iter().for_each(|former| add(&mut index.former, &fold(former)));
        }
        index.whole.remove("");
        index.faces.remove("");
        index.former.remove("");
        index
    }

    /// The first folded name that does not sort before `start`.
    pub(super) fn first_name_from(&self, start: &str) -> &str {
        self.known_from(start).first().map_or("", |card| self.catalogue.folded_name(*card))
    }

    pub(super) fn is_name(&self, line: &str) -> bool {
        !is_too_long(line) && !self.named(&fold(line)).is_empty()
    }

    /// Whether a folded word has the form of this system's card ids.
    pub(super) fn is_full_id(&self, word: &str) -> bool {
        word.strip_prefix(self.catalogue.id().as_str())
            .is_some_and(|rest| rest.starts_with('.') && !rest.contains(' '))
    }

    /// Any visible card, by its id with or without the system.
    pub(super) fn by_id(&self, id: &str) -> Option<CardIndex> {
        if id.contains(' ') {
            return None;
        }
        let find = |id: &str| self.catalogue.find(id, self.viewer);
        find(id).or_else(|| find(&format!("{}.{id}", self.catalogue.id())))
    }

    /// The set of this folded id or name.
    pub(super) fn set(&self, name: &str) -> Option<&'a str> {
        self.sets.get(name).copied()
    }

    /// The printing that a list chooses by a folded set's id or name. A card that is in one set offers no choice.
    pub(super) fn chosen_printing(&self, card: CardIndex, set: &str) -> Option<SetId> {
        let set = self.set(set)?;
        let sets = self.card(card).printings.iter().map(|printing| &printing.set);
        let visible = sets.filter(|set| self.catalogue.visible_set(set, self.viewer).is_some());
        let visible = Vec::from_iter(visible);
        visible.iter().find(|held| visible.len() > 1 && ***held == set).map(|held| (*held).clone())
    }

    /// One of several cards of a name, by the folded labels beside the name and by how it was `typed`.
    pub(super) fn choose(
        &self,
        namesakes: &[CardIndex],
        labels: &[&str],
        typed: &str,
    ) -> Result<CardIndex, Fault> {
        if let Some(id) = labels.iter().find(|label| self.is_full_id(label)) {
            return self.by_id(id).ok_or_else(|| Fault::unknown(id));
        }
        if let [only] = namesakes {
            return Ok(*only);
        }
        if namesakes.len() > MAX_NAMESAKES {
            return Err(Fault::ambiguous(namesakes));
        }
        let sets: Vec<_> = labels.iter().filter_map(|label| self.set(label)).collect();
        let printings = |card: CardIndex| {
            let all = self.card(card).printings.iter();
            all.filter(|printing| sets.is_empty() || sets.contains(&printing.set.as_str()))
        };
        let is_given = |number: &String| {
            let number = number.trim_start_matches('0');
            labels.iter().any(|label| label.trim_start_matches('0').eq_ignore_ascii_case(number))
        };
        let typed = typed.nfc().collect::<String>();
        let lower_case = typed.to_lowercase();
        // Each narrows the choice, unless it would leave none.
        let preferences: [&dyn Fn(CardIndex) -> bool; 6] = [
            &|card| labels.contains(&self.card(card).id.slug()),
            &|card| sets.is_empty() || printings(card).next().is_some(),
            &|card| printings(card).any(|printing| printing.number.as_ref().is_some_and(is_given)),
            &|card| lower_case.contains(&self.card(card).face.name.to_lowercase()),
            &|card| self.is_in_pool(card),
            &|card| typed.contains(&self.card(card).face.name),
        ];
        let mut left = namesakes.to_vec();
        for is_preferred in preferences {
            if left.iter().any(|card| is_preferred(*card)) {
                left.retain(|card| is_preferred(*card));
            }
        }
        if let [only] = left[..] { Ok(only) } else { Err(Fault::ambiguous(&left)) }
    }

    /// Whether a name alone could mean another card, here or in another format.
    pub(crate) fn needs_id(&self, card: CardIndex) -> bool {
        self.card(card).id.author().is_some() || self.named(self.catalogue.folded_name(card)) != [card]
    }
}
