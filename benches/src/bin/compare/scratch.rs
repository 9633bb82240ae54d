//! A temporary directory for generated scripts.

use std::path::PathBuf;
use std::{env, fs};

use tempfile::{Builder, TempDir};

use crate::error::Error;

/// A fresh directory, removed on drop.
pub struct Scratch(TempDir);

impl Scratch {
    /// Creates the directory. Its files get run, so it is private.
    pub fn new() -> Result<Self, Error> {
        let builder = &mut Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder.prefix("hcjs-compare-").tempdir().map(Self).map_err(Error::file(&env::temp_dir()))
    }

    /// Writes the file `name` and returns its path.
    pub fn write(&self, name: &str, contents: &str) -> Result<PathBuf, Error> {
        let path = self.0.path().join(name);
        fs::write(&path, contents).map_err(Error::file(&path))?;
        Ok(path)
    }
}
