//! The ids of a sheet's cards. They never depend on the order of the rows, and a stored card keeps its own.

use std::collections::HashMap;

use quarterdeck_cards::catalogue::{Card, CardId};
use quarterdeck_cards::text::{MAX_SLUG_LENGTH, fold, identity, is_slug, slug};

use super::Target;
use super::cells::without_point;
use super::faults::Faults;
use crate::syntax::quoted;

/// What one row says about its card's id.
pub(super) struct Claim {
    pub(super) row: usize,
    pub(super) name: String,
    /// From the column `id`.
    pub(super) chosen: Option<CardId>,
}

impl Target<'_> {
    fn card_id(&self, slug: &str) -> CardId {
        match self.author {
            Some(author) => CardId::new(self.system_id, &format!("{author}~{slug}")),
            None => CardId::new(self.system_id, slug),
        }
    }

    /// Reads a cell of the column `id`, which may hold the card's full id.
    pub(super) fn chosen_id(&self, text: &str) -> Result<CardId, String> {
        let chosen = without_point(text);
        let chosen = without_prefix(chosen, Some(self.system_id), '.');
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

    fn stored_card(&self, id: &CardId) -> Option<&Card> {
        let (catalogue, _) = self.stored?;
        Some(catalogue.card(catalogue.index_of(id.as_str())?))
    }

    fn holds(&self, card: &Card) -> bool {
        self.stored.is_some_and(|(_, set)| card.printings.iter().any(|printing| printing.set == set))
    }

    /// The id of a row that chose none. `plain` is the name's slug, which leaves accents out, and
    /// `has_rival` says whether another row wants it for a name with other accents.
    fn derived_id(&self, name: &str, plain: &CardId, has_rival: bool) -> CardId {
        let holder = self.stored_card(plain);
        if holder.is_some_and(|card| card.face.name == name || identity(&card.face.name) == identity(name)) {
            return plain.clone();
        }
        let marked = self.card_id(&slug_with_accents(name));
        // Within the set that holds the card, a change of accents alone is a correction.
        let is_taken =
            holder.is_some_and(|card| !self.holds(card) && differ_in_accents(&card.face.name, name));
        if has_rival || is_taken || self.stored_card(&marked).is_some() { marked } else { plain.clone() }
    }
}

fn without_prefix<'a>(text: &'a str, prefix: Option<&str>, separator: char) -> &'a str {
    match text.split_once(separator) {
        Some((start, rest)) if Some(start) == prefix => rest,
        _ => text,
    }
}

fn differ_in_accents(left: &str, right: &str) -> bool {
    fold(left) == fold(right) && identity(left) != identity(right)
}

/// A slug that tells `Má` from `Mã`. Stored ids depend on it, so it never changes.
fn slug_with_accents(name: &str) -> String {
    let suffix = format!("-{:08x}", crc32fast::hash(identity(name).as_bytes()));
    let mut slug = slug(name);
    slug.truncate(MAX_SLUG_LENGTH - suffix.len());
    slug + &suffix
}

/// An id for each claim, in order. Rows that cannot be told apart are reported.
pub(super) fn assign(claims: &[Claim], target: &Target, faults: &mut Faults) -> Vec<CardId> {
    let wanted: Vec<_> = claims
        .iter()
        .map(|claim| claim.chosen.clone().unwrap_or_else(|| target.card_id(&slug(&claim.name))))
        .collect();
    // For each id, the first name that wants it, and whether a later one differs from that in accents.
    let mut rivalries = HashMap::<&CardId, (&str, bool)>::new();
    for (claim, id) in claims.iter().zip(&wanted) {
        rivalries
            .entry(id)
            .and_modify(|(first, has_rival)| *has_rival |= differ_in_accents(first, &claim.name))
            .or_insert((&claim.name, false));
    }
    let ids: Vec<_> = claims
        .iter()
        .zip(&wanted)
        .map(|(claim, id)| match claim.chosen {
            Some(_) => id.clone(),
            None => target.derived_id(&claim.name, id, rivalries[id].1),
        })
        .collect();
    report_clashes(claims, &ids, faults);
    ids
}

/// The first row of a name.
struct Namesake {
    row: usize,
    /// Whether it has no id, and has not been told so.
    needs_id: bool,
}

fn report_clashes(claims: &[Claim], ids: &[CardId], faults: &mut Faults) {
    let mut names = HashMap::new();
    let mut first_rows = HashMap::new();
    for (Claim { row, name, chosen }, id) in claims.iter().zip(ids) {
        let first = names.entry(identity(name)).or_insert(Namesake { row: *row, needs_id: chosen.is_none() });
        if first.row != *row {
            let message = |other| format!("Row {other} is also named {}. Give each an id.", quoted(name));
            if std::mem::take(&mut first.needs_id) {
                faults.add(first.row, "id", || message(*row));
            }
            if chosen.is_none() {
                faults.add(*row, "id", || message(first.row));
                continue;
            }
        }
        let first = *first_rows.entry(id).or_insert(*row);
        if first != *row {
            let message =
                || format!("Row {first} also has the id `{}`. Give each card an id of its own.", id.slug());
            faults.add(*row, "id", message);
        }
    }
}
