//! A temporary directory for generated scripts.

use std::fs::{self, DirBuilder};
use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use crate::error::Error;

/// A fresh directory, removed on drop.
pub struct Scratch(PathBuf);

impl Scratch {
    /// Creates the directory. Its files get run, so it is private and never one that already exists.
    pub fn new() -> Result<Self, Error> {
        let unique = RandomState::new().hash_one(std::process::id());
        let dir = std::env::temp_dir().join(format!("hcjs-compare-{unique:016x}"));
        let builder = &mut DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
        builder.create(&dir).map_err(Error::file(&dir))?;
        Ok(Self(dir))
    }

    /// Writes the file `name` and returns its path.
    pub fn write(&self, name: &str, contents: &str) -> Result<PathBuf, Error> {
        let path = self.0.join(name);
        fs::write(&path, contents).map_err(Error::file(&path))?;
        Ok(path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // A few leftover scripts are no reason to fail a finished comparison.
        let _ = fs::remove_dir_all(&self.0);
    }
}
