//! An assembly that has been made, and writing it to the disk.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::Error;
use crate::format::MAGIC;

/// An assembly in memory.
#[derive(Debug)]
pub struct Built {
    /// The assembly itself.
    pub bytes: Vec<u8>,
    /// The name and bytes of each part.
    pub parts: Vec<(String, Vec<u8>)>,
    /// The paths that are required and do not exist. Requiring one throws, as it would from source.
    pub missing: Vec<Error>,
}

impl Built {
    /// Writes the parts beside `path`, and then the assembly. A reader sees the old one or the new, whole.
    /// A symbolic link stays, and the file that it leads to is written.
    ///
    /// # Errors
    /// [`Error::Write`], and [`Error::WouldOverwrite`] for a file that is neither empty nor an assembly.
    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let path = &*past_links(path)
            .map_err(|cause| Error::Write { name: path.to_string_lossy().into(), cause })?;
        let mut start = Vec::new();
        let is_read =
            fs::File::open(path).and_then(|old| old.take(MAGIC.len() as u64).read_to_end(&mut start)).is_ok();
        if (is_read && !MAGIC.starts_with(&start)) || path.metadata().is_ok_and(|old| !old.is_file()) {
            return Err(Error::WouldOverwrite(path.to_string_lossy().into()));
        }
        let parts = self.parts.iter().map(|(name, bytes)| (path.with_file_name(name), bytes));
        parts.chain([(path.into(), &self.bytes)]).try_for_each(|(path, bytes)| {
            replace(&path, bytes).map_err(|cause| Error::Write { name: path.to_string_lossy().into(), cause })
        })
    }
}

/// Where `path` leads, which need not exist yet.
fn past_links(path: &Path) -> io::Result<PathBuf> {
    /// As on Linux.
    const MAX_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref());
    // Made by hand, so that it has the permissions of any new file.
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    // It has the source, which the owner of the old one may have kept private.
    if let Ok(old) = path.metadata() {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    file.persist(path).map(drop).map_err(|failure| failure.error)
}
