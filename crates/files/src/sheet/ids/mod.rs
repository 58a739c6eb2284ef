//! The ids of a sheet's cards. A stored card keeps its own, even under a new name.

mod fresh;
mod stored;

use std::collections::{HashMap, HashSet};

use quarterdeck_cards::catalogue::{Card, CardId, Face, Printing};
use quarterdeck_cards::text::{MAX_SLUG_LENGTH, identity, is_slug, slug};

use super::cells::{MAX_FORMER_NAMES, without_point};
use super::faults::{Faults, Place};
use super::{Row, Target};
use crate::syntax::quoted;

/// A row whose card has yet to be given its id.
pub(super) struct Claim {
    pub(super) place: Place,
    /// From the column `id`.
    pub(super) chosen: Option<CardId>,
    pub(super) face: Face,
    pub(super) printing: Printing,
}

impl<'a> Target<'a> {
    fn card_id(&self, slug: &str) -> CardId {
        match self.author {
            Some(author) => CardId::new(self.system_id, &format!("{author}~{slug}")),
            None => CardId::new(self.system_id, slug),
        }
    }

    /// Reads a cell of the column `id`, which may hold the card's full id, in any case.
    pub(super) fn chosen_id(&self, text: &str) -> Result<CardId, String> {
        let lower_case = without_point(text).to_ascii_lowercase();
        let chosen = without_prefix(&lower_case, Some(self.system_id), '.');
        let chosen = without_prefix(chosen, self.author, '~');
        if is_slug(chosen) {
            return Ok(self.card_id(chosen));
        }
        Err(format!(
            "{} is no id. Use up to {MAX_SLUG_LENGTH} of a-z, 0-9 and `-`, as in `{}`.",
            quoted(text),
            slug(chosen)
        ))
    }

    fn stored_card(&self, id: &CardId) -> Option<&'a Card> {
        let (catalogue, _) = self.stored?;
        Some(catalogue.card(catalogue.index_of(id.as_str())?))
    }
}

fn without_prefix<'a>(text: &'a str, prefix: Option<&str>, separator: char) -> &'a str {
    match text.split_once(separator) {
        Some((start, rest)) if Some(start) == prefix => rest,
        _ => text,
    }
}

/// The ids that the claims have so far.
struct Assignment {
    /// In the order of the claims.
    ids: Vec<Option<CardId>>,
    taken: HashSet<CardId>,
}

impl Assignment {
    /// The places of the claims that have no id yet.
    fn open(&self) -> Vec<usize> {
        (0..self.ids.len()).filter(|claim| self.ids[*claim].is_none()).collect()
    }

    fn give(&mut self, claim: usize, id: &CardId) {
        self.ids[claim] = Some(id.clone());
        self.taken.insert(id.clone());
    }
}

/// A row for each claim, in order. Rows that cannot be told apart are reported.
pub(super) fn assign(
    claims: Vec<Claim>,
    target: &Target,
    faults: &mut Faults,
    warnings: &mut Faults,
) -> Vec<Row> {
    let ids: Vec<_> = claims.iter().map(|claim| claim.chosen.clone()).collect();
    let mut assignment = Assignment { taken: ids.iter().flatten().cloned().collect(), ids };
    let refused =
        if target.system.sheet.allow_namesakes { HashSet::new() } else { report_namesakes(&claims, faults) };
    // A row with a bad cell would be matched by what is left of it.
    if faults.is_empty() {
        stored::match_rows(&claims, target, &mut assignment, faults, warnings);
    }
    fresh::name_new_cards(&claims, target, &mut assignment);

    let ids: Vec<_> = assignment.ids.into_iter().flatten().collect();
    let mut first_places = HashMap::new();
    for (_, (Claim { place, .. }, id)) in
        claims.iter().zip(&ids).enumerate().filter(|(index, _)| !refused.contains(index))
    {
        let first = *first_places.entry(id).or_insert(place);
        if first != place {
            faults.add(place, "id", || {
                format!("{first} also has the id `{}`. Give each card an id of its own.", id.slug())
            });
        }
    }
    let row = |(Claim { mut face, printing, .. }, id): (Claim, CardId)| {
        face.formerly = former_names(&face, target.stored_card(&id));
        Row { id, face, printing }
    };
    claims.into_iter().zip(ids).map(row).collect()
}

/// Reports each row that shares its name and has no id, and gives their places among the claims.
fn report_namesakes(claims: &[Claim], faults: &mut Faults) -> HashSet<usize> {
    let mut refused = HashSet::new();
    let mut firsts = HashMap::new();
    for (index, claim) in claims.iter().enumerate() {
        let first = *firsts.entry(identity(&claim.face.name)).or_insert(index);
        for (own, other) in [(first, index), (index, first)] {
            if own != other && claims[own].chosen.is_none() && refused.insert(own) {
                let name = quoted(&claim.face.name);
                let message = || format!("{} is also named {name}. Give each an id.", claims[other].place);
                faults.add(&claims[own].place, "id", message);
            }
        }
    }
    refused
}

/// The names that the stored card has had and those that the row gives, oldest first.
fn former_names(face: &Face, stored: Option<&Card>) -> Vec<String> {
    let stored = stored.map(|card| &card.face);
    let earlier = stored.into_iter().flat_map(|stored| &stored.formerly);
    let replaced = stored.map(|stored| &stored.name).filter(|name| **name != face.name);
    let mut names: Vec<_> = earlier.chain(&face.formerly).chain(replaced).cloned().collect();
    if !names.is_empty() {
        let mut seen = HashSet::from([identity(&face.name)]);
        names.retain(|name| seen.insert(identity(name)));
        names.drain(..names.len().saturating_sub(MAX_FORMER_NAMES));
    }
    names
}
