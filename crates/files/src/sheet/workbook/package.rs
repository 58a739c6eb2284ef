//! The ZIP archive of a workbook, and the links between its parts.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use super::damaged;
use crate::sheet::{MAX_UNPACKED_BYTES, SheetError};
use crate::syntax::quoted;
use crate::syntax::xml::Xml;

/// How many of a part's links are read.
const MAX_LINKS: usize = 1000;

pub(super) struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    /// How much more may be unpacked.
    budget: usize,
}

struct Link {
    id: String,
    kind: String,
    path: String,
}

pub(super) struct Links(Vec<Link>);

impl Links {
    pub(super) fn of_kind(&self, kind: &str) -> Option<&str> {
        self.0.iter().find(|link| link.kind.rsplit('/').next() == Some(kind)).map(|link| link.path.as_str())
    }

    pub(super) fn of_id(&self, id: &str) -> Option<&str> {
        self.0.iter().find(|link| link.id == id).map(|link| link.path.as_str())
    }
}

fn too_large() -> SheetError {
    SheetError::TooLarge(format!("A workbook unpacks to at most {} MiB.", MAX_UNPACKED_BYTES >> 20))
}

impl<'a> Package<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, SheetError> {
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let sizes = (0..archive.len()).filter_map(|index| Some(archive.by_index_data(index).ok()?.size()));
        if sizes.fold(0, u64::saturating_add) > MAX_UNPACKED_BYTES as u64 {
            return Err(too_large());
        }
        Ok(Self { archive, budget: MAX_UNPACKED_BYTES })
    }

    pub(super) fn part(&mut self, path: &str) -> Result<String, SheetError> {
        let missing = |_| damaged(format!("it has no readable part {}", quoted(path)));
        let file = self.archive.by_name(path).map_err(missing)?;
        let size = usize::try_from(file.size()).map_err(|_| too_large())?;
        self.budget = self.budget.checked_sub(size).ok_or_else(too_large)?;
        let mut text = String::with_capacity(size + 1);
        // The size is only the archive's claim.
        file.take(size as u64 + 1).read_to_string(&mut text).map_err(damaged)?;
        if text.len() > size {
            return Err(damaged("a part is larger than it claims"));
        }
        Ok(text)
    }

    /// The links of a part, or with an empty path those of the whole package.
    pub(super) fn links(&mut self, path: &str) -> Result<Links, SheetError> {
        let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        let text = self.part(&format!("{folder}_rels/{file}.rels"))?;
        let (mut xml, mut links) = (Xml::new(&text), Vec::new());
        while links.len() < MAX_LINKS
            && let Some(element) = xml.element()?
        {
            let [id, kind, target] =
                ["Id", "Type", "Target"].map(|name| element.attribute(name).unwrap_or_default().into_owned());
            let path = target.strip_prefix('/').map_or_else(|| format!("{folder}{target}"), str::to_owned);
            links.push(Link { id, kind, path });
        }
        Ok(Links(links))
    }
}
