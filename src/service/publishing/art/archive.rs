//! Reads uploaded pictures from a temporary file, one at a time.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use quarterdeck_files::art::MAX_PICTURE_BYTES;
use zip::ZipArchive;

use crate::error::{Error, Kind, Result};

pub const MAX_ARCHIVE_BYTES: usize = 1 << 30;
const MAX_FILES: usize = 20_000;
/// The list of files is held in memory, so reading it stops here.
const MAX_DIRECTORY_BYTES: usize = 8 << 20;

pub(super) enum Archive {
    Zip(ZipArchive<LimitedReader>),
    /// One picture, which the request named.
    Single(File),
}

/// A file that fails once more than its allowance has been read.
pub(super) struct LimitedReader {
    file: BufReader<File>,
    allowance: Arc<AtomicUsize>,
}

impl Read for LimitedReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.file.read(buffer)?;
        let left = self.allowance.load(Ordering::Relaxed).checked_sub(read);
        self.allowance.store(left.unwrap_or(0), Ordering::Relaxed);
        left.map(|_| read).ok_or_else(|| io::Error::other("its list of files is missing or too long"))
    }
}

impl Seek for LimitedReader {
    fn seek(&mut self, position: SeekFrom) -> io::Result<u64> {
        self.file.seek(position)
    }

    fn stream_position(&mut self) -> io::Result<u64> {
        self.file.stream_position()
    }
}

impl Archive {
    /// The archive, and the path of each of its files. With a `name` that is no ZIP's, the file is one picture.
    pub(super) fn open(mut file: File, name: Option<String>) -> Result<(Self, Vec<String>)> {
        let mut start = Vec::new();
        file.rewind()
            .and_then(|()| file.by_ref().take(2).read_to_end(&mut start))
            .map_err(Error::internal)?;
        if start != b"PK" {
            let name =
                name.ok_or_else(|| invalid("The file is no ZIP. To send one picture, give its `name`."))?;
            return Ok((Self::Single(file), vec![name]));
        }
        let damaged = |cause| invalid(format!("The ZIP is damaged or cut short: {cause}."));
        let allowance = Arc::new(AtomicUsize::new(MAX_DIRECTORY_BYTES));
        let reader = LimitedReader { file: BufReader::new(file), allowance: Arc::clone(&allowance) };
        let mut zip = ZipArchive::new(reader).map_err(damaged)?;
        allowance.store(usize::MAX, Ordering::Relaxed);
        if zip.len() > MAX_FILES {
            return Err(invalid(format!("A ZIP holds at most {MAX_FILES} files, not {}.", zip.len())));
        }
        let mut paths = Vec::with_capacity(zip.len());
        for index in 0..zip.len() {
            let entry = zip.by_index_raw(index).map_err(damaged)?;
            // macOS writes UTF-8 without saying so.
            let path = str::from_utf8(entry.name_raw()).map(str::to_owned);
            paths.push(path.or_else(|_| entry.name().map(|name| name.into_owned())).map_err(damaged)?);
        }
        Ok((Self::Zip(zip), paths))
    }

    pub(super) fn read(&mut self, index: usize) -> Result<Vec<u8>> {
        let mut picture = Vec::new();
        let limit = MAX_PICTURE_BYTES as u64 + 1;
        let read = match self {
            Self::Zip(zip) => zip
                .by_index(index)
                .map_err(io::Error::other)
                .and_then(|entry| entry.take(limit).read_to_end(&mut picture)),
            Self::Single(file) => file.rewind().and_then(|()| file.take(limit).read_to_end(&mut picture)),
        };
        match read {
            Ok(length) if length <= MAX_PICTURE_BYTES => Ok(picture),
            Ok(_) => Err(invalid(format!("A picture's file has at most {} MiB.", MAX_PICTURE_BYTES >> 20))),
            Err(cause) => Err(invalid(format!("It cannot be unpacked: {cause}."))),
        }
    }
}

pub(super) fn invalid(detail: impl Into<String>) -> Error {
    Error::new(Kind::Invalid, "invalid_archive", detail)
}
