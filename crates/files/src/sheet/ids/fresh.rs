//! Ids for new cards, made from their names. Only namesakes' ids depend on the order of the rows.

use std::collections::{HashMap, HashSet};

use quarterdeck_cards::catalogue::CardId;
use quarterdeck_cards::text::{MAX_SLUG_LENGTH, crc32, fold, identity, slug};

use super::{Assignment, Claim};
use crate::sheet::Target;

pub(super) fn differ_in_accents(left: &str, right: &str) -> bool {
    left != right && fold(left) == fold(right) && identity(left) != identity(right)
}

fn with_suffix(slug: &str, suffix: &str) -> String {
    format!("{}-{suffix}", &slug[..slug.len().min(MAX_SLUG_LENGTH - suffix.len() - 1)])
}

/// A slug that tells `Má` from `Mã`. Stored ids depend on it, so it never changes.
fn slug_with_accents(name: &str) -> String {
    with_suffix(&slug(name), &format!("{:08x}", crc32(identity(name).as_bytes())))
}

/// The folded names that the rows spell with different accents.
pub(super) fn contested_names(claims: &[Claim]) -> HashSet<String> {
    if claims.iter().all(|claim| claim.face.name.is_ascii()) {
        return HashSet::new();
    }
    let mut firsts = HashMap::new();
    let mut contested = HashSet::new();
    for name in claims.iter().map(|claim| &claim.face.name) {
        if differ_in_accents(firsts.entry(fold(name)).or_insert(name), name) {
            contested.insert(fold(name));
        }
    }
    contested
}

/// Gives an id to each claim that still has none. Two rows may get the same one, unless the system allows namesakes.
pub(super) fn name_new_cards(claims: &[Claim], target: &Target, assignment: &mut Assignment) {
    let contested = contested_names(claims);
    let mut clashing = Vec::new();
    for claim in assignment.open() {
        let name = &claims[claim].face.name;
        let mut wanted = slug(name);
        let holder = target.stored_card(&target.card_id(&wanted));
        if holder.is_some_and(|card| differ_in_accents(&card.face.name, name))
            || (!contested.is_empty() && contested.contains(&fold(name)))
        {
            wanted = slug_with_accents(name);
        }
        let id = target.card_id(&wanted);
        let is_taken = target.system.sheet.allow_namesakes && assignment.taken.contains(&id);
        if is_taken || target.stored_card(&id).is_some() {
            clashing.push((claim, wanted));
        } else {
            assignment.give(claim, &id);
        }
    }
    // These come last, so that `Gold 2` has `gold-2` before a second `Gold` can.
    let mut last_numbers = HashMap::new();
    for (claim, wanted) in clashing {
        let number = last_numbers.entry(wanted.clone()).or_insert(1);
        let is_free = |id: &CardId| !assignment.taken.contains(id) && target.stored_card(id).is_none();
        let id = loop {
            *number += 1;
            let id = target.card_id(&with_suffix(&wanted, &number.to_string()));
            if is_free(&id) {
                break id;
            }
        };
        assignment.give(claim, &id);
    }
}
