//! A file that appears under its name only once it is whole.

use std::fs::File;
use std::io::{self, Seek};
use std::path::Path;

use tempfile::NamedTempFile;

/// It has no name while it is written, so the system removes it however the process ends.
pub struct PendingFile<'a> {
    pub file: File,
    path: &'a Path,
    folder: &'a Path,
}

impl<'a> PendingFile<'a> {
    /// Only its owner will be able to read it.
    pub fn create(path: &'a Path) -> io::Result<Self> {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        let file = tempfile::tempfile_in(folder)?;
        #[cfg(unix)]
        file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o600))?;
        Ok(Self { file, path, folder })
    }

    /// Gives it its name, durably. It never replaces another file.
    pub fn persist(mut self) -> io::Result<()> {
        self.file.sync_all()?;
        if self.link().is_err() {
            self.copy()?;
        }
        #[cfg(unix)]
        File::open(self.folder)?.sync_all()?;
        Ok(())
    }

    /// Names a file that was opened with `O_TMPFILE`, as open(2) describes.
    #[cfg(target_os = "linux")]
    fn link(&self) -> io::Result<()> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};
        let unnamed = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        Ok(linkat(CWD, unnamed, CWD, self.path, AtFlags::SYMLINK_FOLLOW)?)
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// For file systems that cannot name an unnamed file.
    fn copy(&mut self) -> io::Result<()> {
        let mut named = NamedTempFile::new_in(self.folder)?;
        self.file.rewind()?;
        io::copy(&mut self.file, named.as_file_mut())?;
        named.as_file().sync_all()?;
        named.persist_noclobber(self.path)?;
        Ok(())
    }
}
