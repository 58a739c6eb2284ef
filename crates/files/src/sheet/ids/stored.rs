//! Finds the stored cards that rows without an id stand for, so that decks keep their cards.

use std::collections::HashMap;

use indexmap::IndexMap;
use quarterdeck_cards::catalogue::{Card, Catalogue, Face, Printing};
use quarterdeck_cards::text::{fold, identity, join_prose, slug};
use serde_json::json;

use super::fresh::{contested_names, differ_in_accents};
use super::{Assignment, Claim};
use crate::sheet::Target;
use crate::sheet::faults::Faults;
use crate::syntax::quoted;

/// How many cards a message names.
const MOST_NAMED: usize = 5;

/// The steps go from the surest sign to the least sure, and each sees only what the earlier ones left.
pub(super) fn match_rows(
    claims: &[Claim],
    target: &Target,
    assignment: &mut Assignment,
    faults: &mut Faults,
    warnings: &mut Faults,
) {
    let Some((catalogue, set)) = target.stored else { return };
    if assignment.open().is_empty() {
        return;
    }
    let mut matcher = Matcher::new(claims, target, catalogue, set, assignment);
    matcher.by_formerly(faults);
    matcher.by_name(faults);
    matcher.refuse_outdated_names(faults);
    matcher.by_slug();
    matcher.by_content(warnings);
}

/// How near a stored card is to the set, the nearest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    InSet,
    InOtherSets,
    Withdrawn,
}

struct Matcher<'a> {
    claims: &'a [Claim],
    target: &'a Target<'a>,
    catalogue: &'a Catalogue,
    set: &'a str,
    assignment: &'a mut Assignment,
    /// The author's cards by the identity of each former name.
    renamed: HashMap<String, Vec<&'a Card>>,
    /// The same, by that and the identity of the present name. Any number of cards may share a former one.
    renamed_to: HashMap<(String, String), Vec<&'a Card>>,
}

impl<'a> Matcher<'a> {
    fn new(
        claims: &'a [Claim],
        target: &'a Target<'a>,
        catalogue: &'a Catalogue,
        set: &'a str,
        assignment: &'a mut Assignment,
    ) -> Self {
        let mut renamed = HashMap::<_, Vec<_>>::new();
        let mut renamed_to = HashMap::<_, Vec<_>>::new();
        for card in catalogue.cards_of(target.author).map(|card| &**catalogue.card(card)) {
            for former in &card.face.formerly {
                renamed.entry(identity(former)).or_default().push(card);
                renamed_to.entry((identity(former), identity(&card.face.name))).or_default().push(card);
            }
        }
        Self { claims, target, catalogue, set, assignment, renamed, renamed_to }
    }

    fn nearness(&self, card: &Card) -> Nearness {
        match card.is_in(self.set) {
            true => Nearness::InSet,
            false if card.is_withdrawn() => Nearness::Withdrawn,
            false => Nearness::InOtherSets,
        }
    }

    fn is_free(&self, card: &Card) -> bool {
        !self.assignment.taken.contains(&card.id)
    }

    /// The author's cards of a name that no row has yet, with `gold-9` before `gold-10`.
    fn named(&self, name: &str) -> Vec<&'a Card> {
        let catalogue = self.catalogue;
        let wanted = identity(name);
        let cards =
            catalogue.named_by(self.target.author, name).filter(|card| catalogue.identity(*card) == wanted);
        let mut cards: Vec<_> =
            cards.map(|card| &**catalogue.card(card)).filter(|card| self.is_free(card)).collect();
        cards.sort_by_key(|card| card.id.as_str().len());
        cards
    }

    fn once_named(&self, name: &str) -> Vec<&'a Card> {
        self.renamed
            .get(&identity(name))
            .into_iter()
            .flatten()
            .copied()
            .filter(|card| self.is_free(card))
            .collect()
    }

    fn nearest(&self, mut cards: Vec<&'a Card>) -> Vec<&'a Card> {
        let nearest = cards.iter().map(|card| self.nearness(card)).min();
        cards.retain(|card| Some(self.nearness(card)) == nearest);
        cards
    }

    fn by_formerly(&mut self, faults: &mut Faults) {
        for index in self.assignment.open() {
            let Claim { face, place, .. } = &self.claims[index];
            // Each row of a sheet with many namesakes would go through them all.
            if face.formerly.is_empty() || faults.is_full() {
                continue;
            }
            let own_name = identity(&face.name);
            let names = || face.formerly.iter().rev().filter(|name| identity(name) != own_name);
            // The column stays in the sheet after the rename is done.
            let done = names().filter_map(|name| self.renamed_to.get(&(identity(name), own_name.clone())));
            let done: Vec<_> = done.flatten().take(2).copied().collect();
            match done[..] {
                [] => {}
                [card] if card.is_in(self.set) && self.is_free(card) => {
                    self.assignment.give(index, &card.id);
                    continue;
                }
                _ => continue,
            }
            let mut found =
                names().map(|name| self.named(name)).chain(names().map(|name| self.once_named(name)));
            match self.nearest(found.find(|cards| !cards.is_empty()).unwrap_or_default())[..] {
                [] => {}
                [card] => self.assignment.give(index, &card.id),
                ref several => faults.add(place, "formerly", || ambiguity(several)),
            }
        }
    }

    fn by_name(&mut self, faults: &mut Faults) {
        let mut groups = IndexMap::<_, Vec<_>>::new();
        for index in self.assignment.open() {
            groups.entry(identity(&self.claims[index].face.name)).or_default().push(index);
        }
        for rows in groups.into_values() {
            let cards = self.named(&self.claims[rows[0]].face.name);
            match (&rows[..], &cards[..]) {
                (_, []) => {}
                ([row], [card]) => self.assignment.give(*row, &card.id),
                _ => self.pair_namesakes(rows, self.nearest(cards), faults),
            }
        }
    }

    /// Rows and cards that all have one name.
    fn pair_namesakes(&mut self, mut rows: Vec<usize>, mut cards: Vec<&'a Card>, faults: &mut Faults) {
        let is_in_set = cards.iter().all(|card| card.is_in(self.set));
        let keys: [Key; 3] =
            [whole_row, |face, _| Some(content(face).to_string()), |_, printing| printing?.number.clone()];
        for key in keys {
            for (rows, cards) in self.grouped(&rows, &cards, key) {
                rows.into_iter().zip(cards).for_each(|(row, card)| self.assignment.give(row, &card.id));
            }
            rows.retain(|row| self.assignment.ids[*row].is_none());
            cards.retain(|card| self.is_free(card));
        }
        let Some(first) = rows.first().map(|row| &self.claims[*row]) else { return };
        let own_id = self.target.card_id(&slug(&first.face.name));
        match cards.iter().find(|card| card.id == own_id) {
            _ if cards.is_empty() => {}
            // Their ids were numbered in the order of the rows.
            _ if rows.len() == cards.len() && (is_in_set || rows.len() == 1) => {
                rows.into_iter().zip(cards).for_each(|(row, card)| self.assignment.give(row, &card.id))
            }
            _ if !is_in_set && self.target.system.sheet.allow_namesakes => {}
            Some(card) if !self.target.system.sheet.allow_namesakes => {
                self.assignment.give(rows[0], &card.id)
            }
            _ => rows.iter().for_each(|row| faults.add(&self.claims[*row].place, "id", || ambiguity(&cards))),
        }
    }

    /// The rows and the cards that share each key, where there are both.
    fn grouped(&self, rows: &[usize], cards: &[&'a Card], key: Key) -> Vec<(Vec<usize>, Vec<&'a Card>)> {
        let mut groups = IndexMap::<String, (Vec<_>, Vec<_>)>::new();
        for card in cards {
            if let Some(key) = key(&card.face, card.printing(self.set)) {
                groups.entry(key).or_default().1.push(*card);
            }
        }
        for row in rows {
            let Claim { face, printing, .. } = &self.claims[*row];
            if let Some(group) = key(face, Some(printing)).and_then(|key| groups.get_mut(&key)) {
                group.0.push(*row);
            }
        }
        groups.into_values().filter(|(rows, _)| !rows.is_empty()).collect()
    }

    /// A reprint's sheet that still has a card's old name would rename it back each time that it is published.
    fn refuse_outdated_names(&mut self, faults: &mut Faults) {
        if self.renamed.is_empty() {
            return;
        }
        for index in self.assignment.open() {
            let Claim { face, place, .. } = &self.claims[index];
            let is_same = |card: &Card| card.is_in(self.set) || content(&card.face) == content(face);
            let outdated = self.once_named(&face.name).into_iter().find_map(|card| {
                let other = card.printings.iter().find(|printing| printing.set != self.set)?;
                is_same(card).then_some((card, &other.set))
            });
            if let Some((card, other_set)) = outdated {
                let old = quoted(&face.name);
                let new = quoted(&card.face.name);
                faults.add(place, "name", || {
                    format!(
                        "The set `{}` calls this card {old}, but in the set `{other_set}` it has been renamed {new}. \
                         Rename it here too. To rename it back, write {new} under `formerly`.",
                        self.set
                    )
                });
                self.assignment.give(index, &card.id);
            }
        }
    }

    /// A name that makes a stored card's id, as `Fire?` does for `Fire!`, corrects that card.
    fn by_slug(&mut self) {
        let contested = contested_names(self.claims);
        for index in self.assignment.open() {
            let name = &self.claims[index].face.name;
            let wanted = slug(name);
            let Some(card) = self.target.stored_card(&self.target.card_id(&wanted)) else { continue };
            let is_same = match self.nearness(card) {
                Nearness::InSet => true,
                _ => slug(&card.face.name) == wanted && !differ_in_accents(&card.face.name, name),
            };
            if is_same && self.is_free(card) && !contested.contains(&fold(name)) {
                self.assignment.give(index, &card.id);
            }
        }
    }

    /// A row that differs only in its name from a card that would leave the set renames that card.
    fn by_content(&mut self, warnings: &mut Faults) {
        let mut rows = self.assignment.open();
        let catalogue = self.catalogue;
        let cards = catalogue.cards_of(self.target.author).map(|card| &**catalogue.card(card));
        let mut cards: Vec<_> = cards.filter(|card| card.is_in(self.set) && self.is_free(card)).collect();
        let mut doubtful = Vec::new();
        for key in [whole_row, whole_row_without_own_name] {
            if rows.is_empty() || cards.is_empty() {
                return;
            }
            doubtful.clear();
            for (rows, cards) in self.grouped(&rows, &cards, key) {
                match (&rows[..], &cards[..]) {
                    ([row], [card]) => self.assignment.give(*row, &card.id),
                    _ => doubtful.push((rows, cards)),
                }
            }
            rows.retain(|row| self.assignment.ids[*row].is_none());
            cards.retain(|card| self.is_free(card));
        }
        for (rows, cards) in doubtful {
            let names = listed(cards.iter().map(|card| &*card.face.name));
            let message = || {
                format!("This is taken for a new card. If it renames {names}, say so in a column `formerly`.")
            };
            rows.iter().for_each(|row| warnings.add(&self.claims[*row].place, "name", message));
        }
    }
}

/// What a row and a card must share to be paired. A card that the set lacks has no printing.
type Key = fn(&Face, Option<&Printing>) -> Option<String>;

/// All that a face says but its names.
fn content(face: &Face) -> serde_json::Value {
    let back = face.back.as_ref().map(|back| {
        (Some(&back.name).filter(|name| **name != face.name), &back.kind, &back.text, &back.attributes)
    });
    json!([face.kind, face.text, face.attributes, face.effects, face.deck_rules, back])
}

fn whole_row(face: &Face, printing: Option<&Printing>) -> Option<String> {
    let Printing { number, attributes, image_url, .. } = printing?;
    Some(json!([content(face), number, attributes, image_url]).to_string())
}

/// A card's text often has its name in it, and then changes with it.
fn whole_row_without_own_name(face: &Face, printing: Option<&Printing>) -> Option<String> {
    whole_row(&Face { text: face.text.replace(&face.name, "\0"), ..face.clone() }, printing)
}

fn listed<'a>(texts: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = (texts.len() > MOST_NAMED).then(|| "another".to_owned());
    join_prose(&Vec::from_iter(texts.take(MOST_NAMED).map(quoted).chain(more)), "or")
}

fn ambiguity(cards: &[&Card]) -> String {
    format!("This could be the card {}. Give the row an id.", listed(cards.iter().map(|card| card.id.slug())))
}
