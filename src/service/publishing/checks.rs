//! What the database must be asked before an edit is written: quotas, take-downs and dependants.

use std::collections::HashSet;

use quarterdeck_cards::catalogue::{Set, Visibility};

use super::dependants::Removal;
use super::disagreements;
use crate::error::{Error, Kind, Result};
use crate::service::quotas::{Quota, Quotas};
use crate::settings::Settings;
use crate::store::catalogue::members::{self, TeamChange};
use crate::store::catalogue::{CardChanges, Edit, StoredSystem, take_downs, usage};
use crate::store::{Connection, accounts, to_json};

const SYSTEMS: Quota = Quota { of: "systems for each user", most: 50 };
const MEMBERS: Quota = Quota { of: "members of a system", most: 500 };
const SETS: Quota = Quota { of: "sets for each user", most: 2000 };
const FORMATS: Quota = Quota { of: "formats for each user", most: 200 };
const CARDS: Quota = Quota { of: "cards in a system, withdrawn ones included", most: 200_000 };
const FAN_CARDS: Quota = Quota { of: "fan cards for each user, withdrawn ones included", most: 10_000 };

#[derive(Clone, Copy)]
pub(super) struct Checks {
    quotas: Quotas,
}

impl Checks {
    pub(super) fn new(settings: &Settings) -> Self {
        Self { quotas: Quotas::of(settings) }
    }

    pub(super) fn of_new_system(
        self,
        connection: &mut Connection,
        owner: &crate::ids::Username,
    ) -> Result<()> {
        self.quotas.check(SYSTEMS, || usage::count_systems(connection, owner))?;
        self.quotas.check_storage(connection, owner, 0)
    }

    /// `is_staged` says that the edit's cards are in the database already.
    pub(super) fn run(
        self,
        connection: &mut Connection,
        before: &StoredSystem,
        edit: &Edit,
        is_staged: bool,
    ) -> Result<()> {
        let layer = before.layer_id(edit.fan());
        let Some(author) = layer.author(&before.row) else { return Ok(()) };
        let catalogue = before.catalogue();
        let is_hidden = match edit {
            Edit::DeleteSystem => return Removal::check_system_deletion(connection, before),
            Edit::Team(change) => return self.of_team(connection, before, change),
            Edit::DeleteSet(cards) => return Removal::Delete.check_set(connection, before, &cards.set),
            Edit::DeleteFormat(id) => return Removal::Delete.check_format(connection, before, id),
            Edit::Art(changes) => {
                let growth = usize::try_from(changes.growth(before)).ok().filter(|growth| *growth > 0);
                return growth.map_or(Ok(()), |growth| self.quotas.check_storage(connection, author, growth));
            }
            Edit::PutSystem { definition, .. } => {
                refuse_sharing("system", before.row.is_taken_down, definition.visibility)?;
                hides(Some(catalogue.system().visibility), definition.visibility)
            }
            Edit::PutSet { set, cards, .. } => {
                refuse_sharing("set", before.is_set_taken_down(&set.id), set.visibility)?;
                refuse_reprinting(connection, before, set, cards)?;
                disagreements::check(connection, before, cards)?;
                let current = catalogue.set(&set.id);
                if current.is_none() {
                    self.quotas.check(SETS, || usage::count_sets(connection, author))?;
                }
                self.check_new_cards(connection, before, edit, is_staged)?;
                let is_hidden = hides(current.map(|set| set.visibility), set.visibility);
                is_hidden.then(|| Removal::Hide.check_set(connection, before, &set.id)).transpose()?.is_some()
            }
            Edit::PutFormat { id, spec, .. } => {
                refuse_sharing("format", before.is_format_taken_down(id), spec.visibility)?;
                let current = before.format(id);
                if current.is_none() {
                    self.quotas.check(FORMATS, || usage::count_formats(connection, author))?;
                }
                let is_hidden = hides(current.map(|format| format.spec.visibility), spec.visibility);
                is_hidden.then(|| Removal::Hide.check_format(connection, before, id)).transpose()?.is_some()
            }
        };
        // A user who is out of room can still make things private.
        let bytes = edit.cards().map_or(0, |cards| cards.bytes() + amended_bytes(cards));
        if is_hidden && bytes == 0 { Ok(()) } else { self.quotas.check_storage(connection, author, bytes) }
    }

    fn of_team(self, connection: &mut Connection, before: &StoredSystem, change: &TeamChange) -> Result<()> {
        let system = &before.row.id;
        match change {
            TeamChange::Put(user, _) => {
                accounts::user(connection, user)?.ok_or_else(|| Error::not_found("user"))?;
                if before.catalogue().team().any(|member| member == &**user) {
                    return Ok(());
                } else if before.row.is_taken_down {
                    return Err(Error::taken_down("system"));
                }
                self.quotas.check(MEMBERS, || Ok(before.catalogue().team().count() as i64 - 1))?;
                before
                    .row
                    .owner_id
                    .iter()
                    .try_for_each(|owner| self.quotas.check_storage(connection, owner, 0))
            }
            TeamChange::HandOver { to, .. } => {
                accounts::user(connection, to)?.ok_or_else(|| Error::not_found("user"))?;
                self.quotas.check(SYSTEMS, || usage::count_systems(connection, to))?;
                let bytes = members::owned_bytes(connection, system)?;
                self.quotas.check_storage(connection, to, bytes as usize)
            }
            TeamChange::Remove(_) | TeamChange::Offer(_) => Ok(()),
        }
    }

    fn check_new_cards(
        self,
        connection: &mut Connection,
        before: &StoredSystem,
        edit: &Edit,
        is_staged: bool,
    ) -> Result<()> {
        let changes = edit.cards().into_iter().flat_map(|cards| &cards.changes);
        let new_cards = changes.filter(|change| change.is_new_card()).count() as i64;
        // There has to be room for the last new card once the others are in.
        match edit.fan() {
            _ if new_cards == 0 => Ok(()),
            None => {
                self.quotas.check(CARDS, || Ok(before.catalogue().owner_card_count() as i64 + new_cards - 1))
            }
            Some(fan) => {
                let uncounted = if is_staged { 0 } else { new_cards };
                self.quotas.check(FAN_CARDS, || Ok(usage::count_fan_cards(connection, fan)? + uncounted - 1))
            }
        }
    }
}

/// At most how much the amendments add.
fn amended_bytes(cards: &CardChanges) -> usize {
    let faces = cards.amendments.iter().filter_map(|amendment| to_json(&amendment.face).ok());
    faces.map(|json| json.len()).sum()
}

fn hides(before: Option<Visibility>, after: Visibility) -> bool {
    before.is_some_and(Visibility::is_shared) && !after.is_shared()
}

fn refuse_sharing(what: &str, is_taken_down: bool, visibility: Visibility) -> Result<()> {
    if is_taken_down && visibility.is_shared() { Err(Error::taken_down(what)) } else { Ok(()) }
}

/// A card that went out of view with its set does not come back through another.
fn refuse_reprinting(
    connection: &mut Connection,
    before: &StoredSystem,
    set: &Set,
    cards: &CardChanges,
) -> Result<()> {
    let fan = quarterdeck_cards::catalogue::author_of(&set.id);
    if !set.visibility.is_shared() || !before.has_taken_down_sets(fan) {
        return Ok(());
    }
    let catalogue = before.catalogue();
    let taken_down = HashSet::<_>::from_iter(take_downs::cards(connection, before, fan)?);
    let is_hidden = |card: &&str| {
        taken_down.contains(*card) && catalogue.index_of(card).is_some_and(|card| catalogue.is_private(card))
    };
    let held = fan
        .map(|fan| usage::cards_ever_in(connection, before, fan, &set.id))
        .transpose()?
        .unwrap_or_default();
    let mut shown =
        cards.changes.iter().map(|change| change.card.as_str()).chain(held.iter().map(String::as_str));
    shown.find(is_hidden).map_or(Ok(()), |card| {
        let detail =
            format!("An admin took down the card {card} with its set, so no shared set can hold it.");
        Err(Error::new(Kind::Forbidden, "taken_down", detail))
    })
}
