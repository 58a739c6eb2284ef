//! One system at one version: its catalogue and its formats.

mod edit;
mod legality;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use chrono::NaiveDate;
pub use legality::Legality;

use crate::catalogue::{CardIndex, CardSet, Catalogue, FormatId, Members, Viewer, author_of};
use crate::deck::{Compiled, FormatSpec, FormatWarning, Judge};
use crate::json::FieldError;
use crate::query::{Found, Search, SearchError};
use crate::text::{MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, check_name, check_prose};

/// One revision of a format.
#[derive(Debug, Clone)]
pub struct Format {
    pub id: FormatId,
    pub revision: u32,
    pub spec: Arc<FormatSpec>,
    /// Made on first use, since a popular system has many fan formats that nobody asks for. It depends on the
    /// system's definition, its owner's cards and the format's ancestry, and is kept while those are.
    compiled: Arc<OnceLock<Result<Compiled, String>>>,
}

impl Format {
    pub fn new(id: FormatId, revision: u32, spec: FormatSpec) -> Self {
        Self { id, revision, spec: Arc::new(spec), compiled: Arc::default() }
    }
}

/// All that search and validation need to know of a system. A clone is cheap, and shares everything.
///
/// ```
/// use quarterdeck_cards::catalogue::{Card, CardId, Catalogue, Face, Printing};
/// use quarterdeck_cards::query::Search;
/// use quarterdeck_cards::snapshot::Snapshot;
///
/// let system = serde_json::from_str(r#"{"name": "Tide", "zones": ["main"], "types": {"unit": "main"}}"#)?;
/// let crab = Card {
///     id: CardId::new("tide", "crab"),
///     revision: 1,
///     face: Face { name: "Crab".into(), kind: "unit".into(), ..Face::default() },
///     printings: vec![Printing::of("core")],
/// };
/// let catalogue = Catalogue::new("tide".into(), system, Vec::new(), vec![crab], |_| false);
/// let snapshot = Snapshot::new(1, None, catalogue, Vec::new());
///
/// let search = Search { query: "type:unit cra", limit: 10, ..Search::default() };
/// assert_eq!(snapshot.search(&search, "2026-06-15".parse()?)?.total, 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Snapshot {
    version: u64,
    catalogue: Catalogue,
    /// The system owner's formats: built-in ones simplest first, then the rest by id.
    official: Vec<Format>,
    fan: BTreeMap<FormatId, Format>,
}

impl Snapshot {
    /// `owner` is the username of the system's owner; `None` for a built-in system.
    pub fn new(version: u64, owner: Option<&str>, mut catalogue: Catalogue, formats: Vec<Format>) -> Self {
        catalogue.set_team(owner, Members::default());
        let mut snapshot = Self { version, catalogue, official: Vec::new(), fan: BTreeMap::new() };
        formats.into_iter().for_each(|format| snapshot.insert_format(format));
        snapshot
    }

    /// The version of the system owner's work. Fans' edits do not move it.
    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn owner(&self) -> Option<&str> {
        self.catalogue.owner()
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// See [`Catalogue::with_private_values`]. No rule reads such a value, so compiled formats are shared.
    pub fn with_private_values(&self, author: Option<&str>) -> Self {
        Self { catalogue: self.catalogue.with_private_values(author), ..self.clone() }
    }

    /// Whether the viewer can see the system at all.
    pub fn is_visible_to(&self, viewer: Viewer) -> bool {
        self.catalogue.system().visibility.is_shared() || self.catalogue.role_of(viewer).is_some()
    }

    /// Every format, private ones included, the system owner's first.
    pub fn formats(&self) -> impl Iterator<Item = &Format> {
        self.official.iter().chain(self.fan.values())
    }

    /// A format, whoever can see it.
    pub fn format(&self, id: &str) -> Option<&Format> {
        self.official.iter().find(|format| format.id == id).or_else(|| self.fan.get(id))
    }

    /// The format that a name stands for: `standard` may be short for `tidewater.standard`.
    pub fn format_named(&self, name: &str) -> Option<&Format> {
        self.format(name).or_else(|| self.format(&format!("{}.{name}", self.catalogue.id())))
    }

    /// Who made a set or format of this system; `None` for a built-in one.
    pub fn owner_of<'a>(&'a self, id: &'a str) -> Option<&'a str> {
        self.catalogue.owner_of(id)
    }

    pub fn can_see(&self, format: &Format, viewer: Viewer) -> bool {
        self.is_visible_to(viewer)
            && (format.spec.visibility.is_shared() || self.catalogue.sees_private_format(&format.id, viewer))
    }

    /// The system owner's formats that a viewer can see.
    pub fn official_formats(&self, viewer: Viewer) -> impl Iterator<Item = &Format> {
        self.official.iter().filter(move |format| self.can_see(format, viewer))
    }

    /// The fans whose formats or sets a format is made of: its own author, and those that it extends or names.
    pub fn fans_behind<'a>(&'a self, id: &'a str, spec: &'a FormatSpec) -> BTreeSet<&'a str> {
        let parent = |spec: &&'a FormatSpec| Some(&*self.format(spec.extends.as_ref()?)?.spec);
        let specs = std::iter::successors(Some(spec), parent).take(FormatSpec::MAX_ANCESTRY);
        let named =
            specs.flat_map(|spec| spec.sets.iter().map(|set| set.as_str()).chain(spec.extends.as_deref()));
        named.chain([id]).filter_map(author_of).collect()
    }

    /// The formats that extend one, directly or through others.
    pub fn descendants_of<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Format> {
        self.formats().filter(move |format| self.parents_of(format).any(|parent| parent == id))
    }

    /// The format that one extends, then the one that that extends, and so on.
    fn parents_of<'a>(&'a self, format: &'a Format) -> impl Iterator<Item = &'a FormatId> {
        let parent = |id: &&'a FormatId| self.format(id)?.spec.extends.as_ref();
        std::iter::successors(format.spec.extends.as_ref(), parent).take(FormatSpec::MAX_ANCESTRY)
    }

    /// The validator of a format that the viewer can see.
    pub fn judge<'a>(&'a self, format: &str, viewer: Viewer<'a>, date: NaiveDate) -> Option<Judge<'a>> {
        let format = self.format(format).filter(|format| self.can_see(format, viewer))?;
        Some(Judge { snapshot: self, format, viewer, date })
    }

    /// Whether a format allows a card in some deck on a date. No fan card's allowance counts here, so that a fan's
    /// edit never changes the `legal_in` of the system owner's cards.
    pub fn allows(&self, format: &Format, card: CardIndex, date: NaiveDate) -> bool {
        self.compiled(format).is_ok_and(|compiled| compiled.allows(card, &self.catalogue, date, &[]))
    }

    /// Those of the cards that `legal:` finds. The allowances of the format's fan cards count.
    pub(crate) fn allowed_among(
        &self,
        format: &Format,
        cards: impl Iterator<Item = CardIndex>,
        date: NaiveDate,
    ) -> CardSet {
        let mut allowed = self.catalogue.no_cards();
        if let Ok(compiled) = self.compiled(format) {
            let on_fan_cards = compiled.allowing_fan_cards(&self.catalogue);
            allowed.extend(cards.filter(|card| compiled.allows(*card, &self.catalogue, date, &on_fan_cards)));
        }
        allowed
    }

    pub fn search(&self, search: &Search, date: NaiveDate) -> Result<Found, SearchError> {
        self.search_among(search, None, date)
    }

    /// With `among`, only those cards are searched.
    pub fn search_among(
        &self,
        search: &Search,
        among: Option<&CardSet>,
        date: NaiveDate,
    ) -> Result<Found, SearchError> {
        search.run(&self.catalogue, among, date, |id| {
            let format = self.format_named(id).filter(|format| self.can_see(format, search.viewer))?;
            let pool = self
                .compiled(format)
                .map(|compiled| compiled.pool(&self.catalogue, date))
                .unwrap_or_default();
            Some(self.allowed_among(format, pool.iter(), date))
        })
    }

    /// The built-in format that a format is or extends, which makes it playable.
    pub fn playable_as(&self, format: &Format) -> Option<&'static str> {
        let built_in = self.catalogue.game()?.formats();
        let ancestry = self.ancestry(&format.id, &format.spec).ok()?;
        ancestry.iter().find_map(|(id, _)| built_in.iter().copied().find(|known| known == id))
    }

    /// Every fault of a format that is about to be saved under `id`.
    pub fn format_faults(&self, id: &str, spec: &FormatSpec) -> Vec<FieldError> {
        let author = Viewer::from(self.owner_of(id));
        let mut faults = Vec::new();
        let mut report = |pointer: &str, checked: Result<(), String>| {
            faults.extend(checked.err().map(|message| FieldError::new(pointer, message)));
        };
        let usable = |what: &str, is_visible: bool, is_shared: bool| match (is_visible, is_shared) {
            (false, _) => Err(format!("The system has no {what}.")),
            (true, false) if spec.visibility.is_shared() => {
                Err(format!("A shared format cannot use the private {what}."))
            }
            _ => Ok(()),
        };
        report("/name", check_name(&spec.name, MAX_NAME_LENGTH));
        report("/description", check_prose(&spec.description, MAX_DESCRIPTION_LENGTH));
        if spec.sets.len() > FormatSpec::MAX_SETS {
            return vec![FieldError::new(
                "/sets",
                format!("A format names at most {} sets.", FormatSpec::MAX_SETS),
            )];
        }
        for (index, named) in spec.sets.iter().enumerate() {
            let set = self.catalogue.visible_set(named, author);
            let is_shared = set.is_some_and(|set| set.visibility.is_shared());
            report(&format!("/sets/{index}"), usable(&format!("set `{named}`"), set.is_some(), is_shared));
        }
        if let Some(named) = spec.extends.as_ref().filter(|named| *named != id) {
            let parent = self.format(named).filter(|parent| self.can_see(parent, author));
            let is_shared = parent.is_some_and(|parent| parent.spec.visibility.is_shared());
            if let Err(message) = usable(&format!("format `{named}`"), parent.is_some(), is_shared) {
                faults.push(FieldError::new("/extends", message));
                return faults;
            }
        }
        faults.extend(self.compile(id, spec).err().unwrap_or_default());
        faults
    }

    /// What is doubtful in a format without faults that is saved under `id`, such as a card that does not exist.
    pub fn format_warnings(&self, id: &str, spec: &FormatSpec) -> Vec<FormatWarning> {
        let author = Viewer::from(self.owner_of(id));
        self.compile(id, spec)
            .map(|compiled| compiled.warnings(id, &self.catalogue, author))
            .unwrap_or_default()
    }

    /// Why a stored format no longer fits the system, if it does not.
    pub fn defect<'a>(&'a self, format: &'a Format) -> Option<&'a str> {
        self.compiled(format).err()
    }

    pub(crate) fn compiled<'a>(&self, format: &'a Format) -> Result<&'a Compiled, &'a str> {
        let first_fault =
            |faults: Vec<FieldError>| faults.first().map(ToString::to_string).unwrap_or_default();
        let compiled =
            format.compiled.get_or_init(|| self.compile(&format.id, &format.spec).map_err(first_fault));
        compiled.as_ref().map_err(String::as_str)
    }

    fn compile(&self, id: &str, spec: &FormatSpec) -> Result<Compiled, Vec<FieldError>> {
        let ancestry =
            self.ancestry(id, spec).map_err(|message| vec![FieldError::new("/extends", message)])?;
        Compiled::new(&ancestry, &self.catalogue)
    }

    /// A format, then the one that it extends, and so on.
    pub fn ancestry<'a>(
        &'a self,
        id: &'a str,
        spec: &'a FormatSpec,
    ) -> Result<Vec<(&'a str, &'a FormatSpec)>, String> {
        let mut ancestry = vec![(id, spec)];
        let mut current = spec;
        while let Some(parent) = &current.extends {
            if ancestry.iter().any(|(id, _)| parent == id) {
                return Err(format!("`extends` makes a cycle through `{parent}`."));
            }
            if ancestry.len() == FormatSpec::MAX_ANCESTRY {
                return Err(format!(
                    "A chain of `extends` holds at most {} formats.",
                    FormatSpec::MAX_ANCESTRY
                ));
            }
            current =
                &self.format(parent).ok_or_else(|| format!("The system has no format `{parent}`."))?.spec;
            ancestry.push((parent, current));
        }
        Ok(ancestry)
    }
}
