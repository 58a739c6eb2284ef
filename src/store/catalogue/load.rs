//! Reads a system into memory, and brings it up to date by reading only what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Deref;
use std::sync::{Arc, LazyLock};

use quarterdeck_cards::catalogue::{Catalogue, Entry, Members, Set, author_of};
use quarterdeck_cards::snapshot::{Format, Snapshot};

use super::layer::Layer;
use super::{FormatDetails, LayerId, SetLabel, SystemRow, amendments, cards, formats, members, versions};
use crate::error::Result;
use crate::ids::Username;
use crate::store::{Connection, from_name};

/// Which fans' layers to bring up to date, besides the owner's.
#[derive(Debug, Clone)]
pub enum Fans {
    All,
    Only(BTreeSet<Username>),
}

/// A system with each of its layers at some version. A clone shares the cards and formats.
#[derive(Debug, Clone)]
pub struct StoredSystem {
    pub row: SystemRow,
    pub snapshot: Arc<Snapshot>,
    owner_layer: Arc<Layer>,
    fan_layers: BTreeMap<Arc<str>, Arc<Layer>>,
}

impl Deref for StoredSystem {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

impl StoredSystem {
    /// A system's definition at a version, with nothing in it yet.
    pub(super) fn empty(connection: &mut Connection, row: SystemRow, version: i64) -> Result<Self> {
        let mut definition = versions::definition(connection, &row.id, version)?;
        definition.visibility = from_name(&row.visibility)?;
        if version != row.version {
            // What is private today is private in the past too.
            let today = versions::definition(connection, &row.id, row.version)?;
            definition.also_private.extend(today.private_attributes().into_iter().map(str::to_owned));
        }
        let game = quarterdeck_games::playable(&row.id).filter(|_| row.owner_id.is_none());
        let catalogue = Catalogue::empty(row.id.clone(), definition).with_game(game);
        let snapshot = Snapshot::new(version as u64, row.owner_id.as_deref(), catalogue, Vec::new());
        Ok(Self {
            row,
            snapshot: Arc::new(snapshot),
            owner_layer: Arc::default(),
            fan_layers: BTreeMap::new(),
        })
    }

    /// All of a system. What the rows of a version say in public never changes, so it needs no transaction.
    pub fn load(connection: &mut Connection, id: &str) -> Result<Option<Self>> {
        let Some(row) = super::system(connection, id)? else { return Ok(None) };
        let version = row.version;
        let mut system = Self::empty(connection, row, version)?;
        system.advance(connection, None, version)?;
        for (fan, version) in versions::of_fans(connection, id)? {
            system.advance(connection, Some(&fan), version)?;
        }
        Ok(Some(system))
    }

    /// Whether the owner's layer and these fans' are at their newest versions.
    pub fn is_current(&self, connection: &mut Connection, fans: &Fans) -> Result<bool> {
        let row = super::system(connection, &self.row.id)?;
        Ok(row.as_ref() == Some(&self.row) && self.outdated_fans(connection, fans)?.is_empty())
    }

    /// The system with the owner's layer and these fans' at their newest versions; `None` if it is deleted.
    pub fn caught_up(&self, connection: &mut Connection, fans: &Fans) -> Result<Option<Self>> {
        let Some(row) = super::system(connection, &self.row.id)? else { return Ok(None) };
        let mut system = self.clone();
        if row != self.row {
            let published_at = versions::published_at(connection, &self.layer_id(None), self.row.version)?;
            if published_at != Some(self.row.updated_at) {
                // The system was deleted, and a new one has its id.
                return Self::load(connection, &row.id);
            }
            let definition = versions::definition(connection, &row.id, row.version)?;
            if !definition.per_printing().eq(self.catalogue().system().per_printing()) {
                // Values move between faces and printings as the cards are read.
                return Self::load(connection, &row.id);
            }
            let snapshot = Arc::make_mut(&mut system.snapshot);
            snapshot.redefine(definition);
            snapshot.set_version(row.version as u64);
            system.row = row;
            system.advance(connection, None, system.row.version)?;
        }
        for (fan, version) in self.outdated_fans(connection, fans)? {
            system.advance(connection, Some(&fan), version)?;
        }
        Ok(Some(system))
    }

    fn outdated_fans(&self, connection: &mut Connection, fans: &Fans) -> Result<Vec<(Username, i64)>> {
        let mut newest = match fans {
            Fans::All => versions::of_fans(connection, &self.row.id)?,
            Fans::Only(fans) => fans
                .iter()
                .map(|fan| Ok((fan.clone(), versions::of_fan(connection, &self.row.id, fan)?)))
                .collect::<Result<_>>()?,
        };
        newest.retain(|(fan, version)| *version > self.layer_version(Some(fan)));
        Ok(newest)
    }

    /// Moves a layer to a later version.
    fn advance(&mut self, connection: &mut Connection, fan: Option<&str>, version: i64) -> Result<()> {
        let id = self.layer_id(fan);
        let earlier = self.layer(fan);
        let (mut layer, sets) = Layer::read(connection, &self.row, &id, version)?;
        layer.art = earlier.art.caught_up(connection, &id, earlier.version)?;
        let definition = self.snapshot.catalogue().system();
        let cards = if self.snapshot.catalogue().cards_of(fan).next().is_none() {
            cards::all(connection, &id, &layer, definition)?
        } else {
            let mut changed = cards::changed(connection, &id, earlier.version, version)?;
            changed.extend(amendments::since(connection, &id, earlier.version)?);
            changed.extend(cards::ever_in(connection, &id, &layer.sets_reshared_since(earlier), 0)?);
            cards::named(
                connection,
                &id,
                &layer,
                definition,
                &Vec::from_iter(changed.iter().map(String::as_str)),
            )?
        };
        self.put_layer(connection, fan, layer, sets, cards)
    }

    /// Takes in a layer with its changed cards, and reads its changed formats.
    pub(super) fn put_layer(
        &mut self,
        connection: &mut Connection,
        fan: Option<&str>,
        layer: Layer,
        sets: Vec<Set>,
        cards: Vec<Entry>,
    ) -> Result<()> {
        let earlier_version = self.layer_version(fan);
        let mut formats = Vec::with_capacity(layer.formats.len());
        for (id, label) in &layer.formats {
            match self.snapshot.format(id).filter(|_| label.version <= earlier_version) {
                Some(unchanged) => formats.push(unchanged.clone()),
                None => formats.extend(formats::at(connection, id, layer.version)?),
            }
        }
        let snapshot = Arc::make_mut(&mut self.snapshot);
        snapshot.replace_sets(fan, sets);
        snapshot.put_cards(fan, cards);
        snapshot.replace_formats(fan, formats);
        match fan {
            None => {
                snapshot.set_team(self.row.owner_id.as_deref(), read_members(connection, &self.row, &layer)?);
                self.owner_layer = Arc::new(layer);
            }
            Some(fan) => drop(self.fan_layers.insert(fan.into(), Arc::new(layer))),
        }
        Ok(())
    }

    /// With the private values of a fan's cards, or for `None` of the system owner's.
    pub fn with_private_values(&self, fan: Option<&str>) -> Self {
        Self { snapshot: Arc::new(self.snapshot.with_private_values(fan)), ..self.clone() }
    }

    pub fn layer_id(&self, fan: Option<&str>) -> LayerId {
        LayerId::new(&self.row.id, fan)
    }

    pub(super) fn layer(&self, fan: Option<&str>) -> &Layer {
        static EMPTY: LazyLock<Layer> = LazyLock::new(Layer::default);
        match fan {
            None => &self.owner_layer,
            Some(fan) => self.fan_layers.get(fan).map_or(&EMPTY, |layer| layer),
        }
    }

    /// The version of a fan's work, or with `None` of the system owner's.
    pub fn layer_version(&self, fan: Option<&str>) -> i64 {
        self.layer(fan).version
    }

    /// Roughly how many bytes it takes to know which art each printing has.
    pub fn art_memory(&self) -> usize {
        self.fan_layers.values().chain([&self.owner_layer]).map(|layer| layer.art.memory()).sum()
    }

    /// The fans whose layers it holds.
    pub fn fans(&self) -> BTreeSet<Username> {
        self.fan_layers.keys().map(|fan| Username(fan.to_string())).collect()
    }

    pub fn set_label(&self, set: &str) -> SetLabel {
        self.layer(author_of(set)).sets.get(set).map(|set| set.label.clone()).unwrap_or_default()
    }

    pub fn is_set_archived(&self, set: &str) -> bool {
        self.layer(author_of(set)).sets.get(set).is_some_and(|set| set.label.is_archived)
    }

    /// The version of its layer at which a set last changed.
    pub fn version_of_set(&self, set: &str) -> Option<i64> {
        self.layer(author_of(set)).sets.get(set).map(|set| set.version)
    }

    /// The version of its layer at which a set's release date last changed; 0 if it never had one.
    pub fn release_version_of_set(&self, set: &str) -> i64 {
        self.layer(author_of(set)).sets.get(set).map_or(0, |set| set.release_version)
    }

    pub fn is_set_taken_down(&self, set: &str) -> bool {
        self.layer(author_of(set)).taken_down_sets.contains(set)
    }

    pub fn has_taken_down_sets(&self, fan: Option<&str>) -> bool {
        !self.layer(fan).taken_down_sets.is_empty()
    }

    pub fn is_format_taken_down(&self, format: &str) -> bool {
        self.layer(author_of(format)).taken_down_formats.contains(format)
    }

    /// Whether an admin has taken down a format or its system.
    pub fn is_moderated(&self, format: &str) -> bool {
        self.row.is_taken_down || self.is_format_taken_down(format)
    }

    pub fn format_label(&self, format: &str) -> Option<super::FormatLabel> {
        self.layer(author_of(format)).formats.get(format).copied()
    }

    pub fn format_details(&self, format: &Format) -> FormatDetails {
        FormatDetails {
            format: format.clone(),
            owner: self.snapshot.owner_of(&format.id).map(|owner| Username(owner.to_owned())),
            label: self.format_label(&format.id).unwrap_or_default(),
            is_taken_down: self.is_format_taken_down(&format.id),
            playable_as: self.snapshot.playable_as(format),
        }
    }
}

/// Members are always today's, whatever the layer's version.
fn read_members(connection: &mut Connection, row: &SystemRow, layer: &Layer) -> Result<Members> {
    let members = members::of_system(connection, &row.id)?;
    Ok(Members {
        roles: members.into_iter().map(|member| (member.user.0, member.role)).collect(),
        is_taken_down: row.is_taken_down,
        taken_down_formats: layer.taken_down_formats.iter().cloned().collect(),
    })
}
