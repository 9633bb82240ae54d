//! Modules on the disk.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use crate::resolver::normalise;
use crate::{Error, Module, Resolver, candidates};

/// Finds modules by their paths. It lets scripts read any file that parses as JavaScript or JSON.
#[derive(Debug, Default)]
pub struct Files {
    /// By real path, the name under which a file was first found.
    names: Mutex<HashMap<PathBuf, String>>,
}

impl Files {
    /// Reads and compiles a script.
    ///
    /// # Errors
    /// [`Error::Read`] and [`Error::Syntax`].
    pub fn script(path: &Path) -> Result<Module, Error> {
        Module::script(&path.to_string_lossy(), &read(path)?)
    }
}

fn read(path: &Path) -> Result<String, Error> {
    fs::read_to_string(path).map_err(|cause| Error::Read { name: path.to_string_lossy().into(), cause })
}

impl Resolver for Files {
    fn resolve(&self, from: &str, specifier: &str) -> Result<String, Error> {
        // As in Node.js, a link to a file requires what is beside that file.
        let real_from =
            fs::canonicalize(from).map_or(from.into(), |real| real.to_string_lossy().into_owned());
        let mut pairs = candidates(from, specifier).into_iter().zip(candidates(&real_from, specifier));
        let found = pairs.find_map(|(name, path)| {
            Some((name, fs::canonicalize(path).ok().filter(|real| real.is_file())?))
        });
        let (name, real) =
            found.ok_or_else(|| Error::NotFound { specifier: specifier.into(), from: from.into() })?;
        // The name must not depend on which of two links is followed first.
        let here = fs::canonicalize(".").unwrap_or_default();
        let name = match real.strip_prefix(&here) {
            _ if Path::new(&normalise(&here.join(&name).to_string_lossy())) == real => name,
            Ok(within) if Path::new(&name).is_relative() => normalise(&within.to_string_lossy()),
            _ => real.to_string_lossy().into(),
        };
        Ok(self.names.lock().unwrap_or_else(PoisonError::into_inner).entry(real).or_insert(name).clone())
    }

    fn load(&self, name: &str) -> Result<Module, Error> {
        Module::required(name, &read(name.as_ref())?)
    }
}
