//! One system at one version: its catalogue and its formats.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use chrono::NaiveDate;

use crate::catalogue::{Catalogue, author_of};
use crate::deck::{Compiled, FormatSpec, Judge};
use crate::json::FieldError;
use crate::query::{Found, Search, SearchError};
use crate::text::{MAX_DESCRIPTION_LENGTH, MAX_NAME_LENGTH, check_name, check_prose};

/// One revision of a format.
#[derive(Debug)]
pub struct Format {
    /// A slug, or `<author>~<slug>` for one made in someone else's system.
    pub id: String,
    pub revision: u32,
    pub spec: FormatSpec,
    /// Made on first use, since a popular system has many fan formats that nobody asks for.
    compiled: OnceLock<Result<Compiled, String>>,
}

impl Format {
    pub fn new(id: String, revision: u32, spec: FormatSpec) -> Self {
        Self { id, revision, spec, compiled: OnceLock::new() }
    }
}

/// All that search and validation need to know of a system.
#[derive(Debug)]
pub struct Snapshot {
    version: u64,
    /// The username of the system's owner; `None` for a built-in system.
    owner: Option<String>,
    catalogue: Catalogue,
    /// The system owner's formats: built-in ones simplest first, then the rest by id.
    official: Vec<Format>,
    fan: BTreeMap<String, Format>,
}

impl Snapshot {
    pub fn new(version: u64, owner: Option<String>, catalogue: Catalogue, formats: Vec<Format>) -> Self {
        let (mut official, fan): (Vec<_>, Vec<_>) =
            formats.into_iter().partition(|format| author_of(&format.id).is_none());
        let built_in = catalogue.game().map(|game| game.formats()).unwrap_or_default();
        official.sort_by_key(|format| {
            (built_in.iter().position(|id| *id == format.id).unwrap_or(usize::MAX), format.id.clone())
        });
        let fan = fan.into_iter().map(|format| (format.id.clone(), format)).collect();
        Self { version, owner, catalogue, official, fan }
    }

    pub fn version(&self) -> u64 {
        self.version
    }

    pub fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    pub fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    /// Whether the user of this name, or a stranger (`None`), can see the system at all.
    pub fn is_visible_to(&self, viewer: Option<&str>) -> bool {
        self.catalogue.system().visibility.is_shared() || (viewer.is_some() && self.owner() == viewer)
    }

    /// Every format, private ones included, the system owner's first.
    pub fn formats(&self) -> impl Iterator<Item = &Format> {
        self.official.iter().chain(self.fan.values())
    }

    /// A format, whoever can see it.
    pub fn format(&self, id: &str) -> Option<&Format> {
        self.official.iter().find(|format| format.id == id).or_else(|| self.fan.get(id))
    }

    /// Who made a set or format of this system; `None` for a built-in one.
    pub fn owner_of<'a>(&'a self, id: &'a str) -> Option<&'a str> {
        author_of(id).or(self.owner())
    }

    pub fn can_see(&self, format: &Format, viewer: Option<&str>) -> bool {
        self.is_visible_to(viewer)
            && (format.spec.visibility.is_shared() || self.owner_of(&format.id) == viewer)
    }

    /// The system owner's formats that a viewer can see.
    pub fn official_formats(&self, viewer: Option<&str>) -> impl Iterator<Item = &Format> {
        self.official.iter().filter(move |format| self.can_see(format, viewer))
    }

    /// The validator of a format that the viewer can see.
    pub fn judge<'a>(&'a self, format: &str, viewer: Option<&'a str>, date: NaiveDate) -> Option<Judge<'a>> {
        let format = self.format(format).filter(|format| self.can_see(format, viewer))?;
        Some(Judge { snapshot: self, format, viewer, date })
    }

    /// Whether a format allows the card at a position in some deck on a date.
    pub fn allows(&self, format: &Format, position: usize, date: NaiveDate) -> bool {
        self.compiled(format).is_ok_and(|compiled| compiled.allows(position, &self.catalogue, date))
    }

    pub fn search(&self, search: &Search, date: NaiveDate) -> Result<Found, SearchError> {
        search.run(&self.catalogue, |id| {
            let format = self.format(id).filter(|format| self.can_see(format, search.viewer))?;
            let mut allowed = self.catalogue.no_cards();
            allowed.extend((0..allowed.len()).filter(|position| self.allows(format, *position, date)));
            Some(allowed)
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
        let author = self.owner_of(id);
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
            let set = self.catalogue.set(named).filter(|set| set.is_visible_to(author));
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
        Compiled::new(&ancestry.into_iter().map(|(_, spec)| spec).collect::<Vec<_>>(), &self.catalogue)
    }

    /// A format, then the one that it extends, and so on.
    pub fn ancestry<'a>(
        &'a self,
        id: &'a str,
        spec: &'a FormatSpec,
    ) -> Result<Vec<(&'a str, &'a FormatSpec)>, String> {
        let (mut ancestry, mut youngest) = (vec![(id, spec)], spec);
        while let Some(parent) = &youngest.extends {
            if ancestry.iter().any(|(id, _)| id == parent) {
                return Err(format!("`extends` makes a cycle through `{parent}`."));
            }
            if ancestry.len() == FormatSpec::MAX_ANCESTRY {
                return Err(format!(
                    "A chain of `extends` holds at most {} formats.",
                    FormatSpec::MAX_ANCESTRY
                ));
            }
            youngest =
                &self.format(parent).ok_or_else(|| format!("The system has no format `{parent}`."))?.spec;
            ancestry.push((parent, youngest));
        }
        Ok(ancestry)
    }
}
