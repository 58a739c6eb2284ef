//! Reads a designer's files.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use quarterdeck_files::Charset;
use quarterdeck_files::bundle::{Bundle, CardsError};
use quarterdeck_files::sheet::SheetError;

use super::indented;

/// What a folder holds, but for hidden files and the lock files of open workbooks.
pub(super) fn entries(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let listed = fs::read_dir(folder).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let listed = listed.with_context(|| format!("cannot read {}", folder.display()))?.into_iter();
    let named = listed.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()));
    let mut entries: Vec<_> = named.filter(|(name, _)| !name.starts_with(['.', '~'])).collect();
    entries.sort();
    Ok(entries)
}

pub(super) fn system_folders(root: &Path) -> Result<Vec<PathBuf>> {
    let is_system =
        |folder: &Path| ["system.json", "sets", "formats"].iter().any(|part| folder.join(part).exists());
    if is_system(root) {
        return Ok(vec![root.canonicalize()?]);
    }
    let folders: Vec<_> =
        entries(root)?.into_iter().map(|(_, path)| path).filter(|path| is_system(path)).collect();
    ensure!(
        !folders.is_empty(),
        "{} has no system.json, sets/ or formats/, nor has any folder in it",
        root.display()
    );
    Ok(folders)
}

pub(super) struct Folder {
    pub(super) bundle: Bundle,
    /// Definitions are sent as they were written, so that a field that they omit keeps its value.
    pub(super) files: BTreeMap<String, Vec<u8>>,
}

impl Folder {
    pub(super) fn read(path: &Path, charset: Charset) -> Result<Self> {
        let mut paths =
            Vec::from(["system.json", "sets.json"].map(|name| (name.to_owned(), path.join(name))));
        for part in ["sets", "formats"].into_iter().filter(|part| path.join(part).is_dir()) {
            paths.extend(
                entries(&path.join(part))?.into_iter().map(|(name, file)| (format!("{part}/{name}"), file)),
            );
        }
        let files = paths.into_iter().filter(|(_, file)| file.is_file()).map(|(name, file)| {
            Ok((name, fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?))
        });
        let mut files = files.collect::<Result<BTreeMap<_, _>>>()?;
        let mut bundle =
            Bundle::read(&path.file_name().unwrap_or_default().to_string_lossy(), files.clone())?;
        bundle.sets.iter_mut().for_each(|set| set.charset = charset);
        files.retain(|name, _| !name.starts_with("sets/"));
        check(&bundle)?;
        Ok(Self { bundle, files })
    }
}

/// Finds whatever can be found without the server.
fn check(bundle: &Bundle) -> Result<()> {
    let id = &bundle.id;
    for (index, set) in bundle.sets.iter().enumerate() {
        ensure!(
            bundle.sets[..index].iter().all(|other| other.id != set.id),
            "{id}/sets/{} has two sheets",
            set.id
        );
    }
    if let Some((format, spec)) = bundle.formats.iter().find(|(_, spec)| spec.system != **id) {
        bail!(
            "{id}/formats/{format}.json is of the system `{}`; name the folder for its system",
            spec.system
        );
    }
    let Some(system) = &bundle.system else { return Ok(()) };
    let faults = system.faults();
    ensure!(faults.is_empty(), "{id}/system.json is at fault:{}", indented(&faults));
    match bundle.cards(system, quarterdeck_games::playable(id)) {
        Ok(_) => Ok(()),
        Err(CardsError::Sheet { set, error: SheetError::Cells(cells) }) => {
            bail!("{id}/sets/{set} has bad cells:{}", indented(&cells))
        }
        Err(CardsError::Sheet { set, error }) => Err(error).context(format!("{id}/sets/{set}")),
        Err(CardsError::Disagreements(found)) => Err(disagreement(id, &found)),
    }
}

pub(super) fn disagreement(system: &str, found: &[String]) -> anyhow::Error {
    anyhow!(
        "{system} has sheets that disagree about a card:{}
Make the rows alike, or give different cards different ids. \
         An attribute that differs by set, such as the artist, needs `per_printing` in the system's `fields`.",
        indented(found)
    )
}
