//! One system as a folder of files, the form of both the built-in data and `quarterdeck publish`:
//!
//! ```text
//! system.json          the system
//! sets.json            optional: {"core": "Core Set"}, the sets in order of release; see [`SetDetails`]
//! sets/<id>.*          a sheet for each set
//! formats/<id>.json    a format
//! decks/<id>.json      a starter deck
//! ```

mod cards;

use std::collections::BTreeMap;

pub use cards::CardsError;
use chrono::NaiveDate;
use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Charset;
use crate::syntax::encoding::decode;
use quarterdeck_cards::catalogue::{Catalogue, Playable, Set, System, Visibility};
use quarterdeck_cards::deck::{DeckList, FormatSpec};
use quarterdeck_cards::json;
use quarterdeck_cards::snapshot::{Format, Snapshot};

/// The files of one system, read but not yet checked against each other.
///
/// ```
/// use quarterdeck_files::bundle::Bundle;
///
/// let files = [
///     ("system.json", r#"{"name": "Tide", "zones": ["main"], "types": {"unit": "main"}}"#),
///     ("sets/core.csv", "name,type\nCrab,unit\nEel,unit"),
/// ];
/// let bundle = Bundle::read("tide", files.map(|(path, text)| (path.into(), text.into())))?;
/// assert_eq!(bundle.snapshot(None)?.catalogue().cards().count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Bundle {
    pub id: String,
    /// `None` in a folder of fan sets for someone else's system.
    pub system: Option<System>,
    /// In order of release.
    pub sets: Vec<SetFile>,
    /// Each after the one that it extends.
    pub formats: Vec<(String, FormatSpec)>,
    pub decks: BTreeMap<String, StarterDeck>,
}

#[derive(Debug, Clone)]
pub struct SetFile {
    pub id: String,
    pub name: String,
    pub sheet: Vec<u8>,
    pub charset: Charset,
    /// Its path within the system's folder.
    pub path: String,
    pub released_on: Option<NaiveDate>,
    /// The worksheet to read, or `*` for all.
    pub worksheet: Option<String>,
}

/// What `sets.json` says of a set. A text in its place is the name.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SetDetails {
    pub name: Option<String>,
    pub released_on: Option<NaiveDate>,
    pub worksheet: Option<String>,
}

fn parse_sets(file: &str, bytes: &[u8]) -> Result<IndexMap<String, SetDetails>, BundleError> {
    let entries: IndexMap<String, serde_json::Value> = parse(file, bytes)?;
    let details = |(id, value): (String, serde_json::Value)| {
        let details = match value {
            serde_json::Value::String(name) => SetDetails { name: Some(name), ..SetDetails::default() },
            other => serde_json::from_value(other)
                .map_err(|error| fault(file, format!("the set `{id}`: {error}")))?,
        };
        Ok((id, details))
    };
    entries.into_iter().map(details).collect()
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct StarterDeck {
    pub name: String,
    #[serde(default)]
    pub description: String,
    pub format: String,
    pub cards: DeckList,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{file}: {message}")]
pub struct BundleError {
    pub file: String,
    pub message: String,
}

fn fault(file: impl ToString, message: impl ToString) -> BundleError {
    BundleError { file: file.to_string(), message: message.to_string() }
}

/// JSON is UTF-8, or UTF-16 with its byte-order mark.
fn parse<T: DeserializeOwned>(file: &str, bytes: &[u8]) -> Result<T, BundleError> {
    let text = decode(bytes, Charset::default())
        .map_err(|error| fault(file, format!("line {} is not UTF-8; save the file as UTF-8", error.line)))?;
    json::from_slice(text.as_bytes()).map_err(|error| fault(file, error))
}

impl Bundle {
    /// Reads files given by their path within the system's folder, with `/` between its parts.
    pub fn read(id: &str, files: impl IntoIterator<Item = (String, Vec<u8>)>) -> Result<Self, BundleError> {
        let mut bundle = Self {
            id: id.to_owned(),
            system: None,
            sets: Vec::new(),
            formats: Vec::new(),
            decks: BTreeMap::new(),
        };
        let mut set_details = IndexMap::new();
        for (path, bytes) in files.into_iter().collect::<BTreeMap<_, _>>() {
            let (folder, name) = path.rsplit_once('/').unwrap_or(("", &path));
            let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
            let file = format!("{id}/{path}");
            match (folder, stem, extension) {
                ("", "system", "json") => bundle.system = Some(parse(&file, &bytes)?),
                ("", "sets", "json") => set_details = parse_sets(&file, &bytes)?,
                ("sets", ..) => bundle.sets.push(SetFile {
                    id: stem.to_owned(),
                    name: stem.to_owned(),
                    sheet: bytes,
                    charset: Charset::default(),
                    path: path.clone(),
                    released_on: None,
                    worksheet: None,
                }),
                ("formats", _, "json") => {
                    let spec: FormatSpec = parse(&file, &bytes)?;
                    bundle.formats.push((stem.to_owned(), spec.newly_written()));
                }
                ("decks", _, "json") => {
                    bundle.decks.insert(stem.to_owned(), parse(&file, &bytes)?);
                }
                ("", _, "md" | "txt" | "") => {}
                _ => {
                    return Err(fault(file, "a system's folder has no place for this file"));
                }
            }
        }
        bundle.sets.sort_by_key(|set| set_details.get_index_of(&set.id).unwrap_or(usize::MAX));
        for set in &mut bundle.sets {
            let SetDetails { name, released_on, worksheet } =
                set_details.swap_remove(&set.id).unwrap_or_default();
            set.name = name.unwrap_or_else(|| set.id.clone());
            set.released_on = released_on;
            set.worksheet = worksheet;
        }
        let parents: BTreeMap<_, _> = bundle
            .formats
            .iter()
            .map(|(id, spec)| (id.clone(), spec.extends.as_deref().map(str::to_owned)))
            .collect();
        bundle.formats.sort_by_key(|(id, _)| {
            std::iter::successors(Some(id), |id| parents.get(*id)?.as_ref())
                .take(FormatSpec::MAX_ANCESTRY + 1)
                .count()
        });
        Ok(bundle)
    }

    /// The system as a new installation holds it, for use without a database.
    pub fn snapshot(&self, game: Option<&'static dyn Playable>) -> Result<Snapshot, BundleError> {
        let id = &self.id;
        let system =
            self.system.clone().ok_or_else(|| fault(format!("{id}/system.json"), "the file is missing"))?;
        if let Some(error) = system.faults().first() {
            return Err(fault(format!("{id}/system.json"), error));
        }
        let cards = self.cards(&system, game).map_err(|error| match error {
            CardsError::Sheet { set, error } => fault(format!("{id}/sets/{set}"), error),
            CardsError::Disagreements(found) => fault(
                format!("{id}/sets"),
                found.join(
                    "
",
                ),
            ),
        })?;
        let sets = self
            .sets
            .iter()
            .map(|set| Set { released_on: set.released_on, ..Set::public(&set.id, &set.name) });
        let system = System { visibility: Visibility::Public, ..system };
        let catalogue =
            Catalogue::new(id.as_str().into(), system, sets.collect(), cards, |_| false).with_game(game);
        let formats = self.formats.iter().map(|(id, spec)| Format::new(id.as_str().into(), 1, spec.clone()));
        let snapshot = Snapshot::new(1, None, catalogue, formats.collect());
        for (format, spec) in &self.formats {
            if let Some(error) = snapshot.format_faults(format, spec).first() {
                return Err(fault(format!("{id}/formats/{format}.json"), error));
            }
        }
        Ok(snapshot)
    }
}
