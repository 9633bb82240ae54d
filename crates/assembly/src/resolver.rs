//! Finding what a script requires.

use std::path::is_separator;

use crate::{Error, Module};

/// Where `require` gets its modules.
pub trait Resolver {
    /// The name of the module that `specifier` means in the script or module `from`. An engine keeps one
    /// instance for each name.
    ///
    /// # Errors
    /// [`Error::NotFound`], as a rule.
    fn resolve(&self, from: &str, specifier: &str) -> Result<String, Error>;

    /// The module with a name that `resolve` has given.
    ///
    /// # Errors
    /// If it cannot be read or compiled.
    fn load(&self, name: &str) -> Result<Module, Error>;
}

/// The folder in which a file is, with slashes.
pub fn folder_of(name: &str) -> String {
    normalise(&format!("{name}/.."))
}

/// The names that a path may mean, in CommonJS's order. There are none for a bare name such as `fs`.
///
/// ```
/// let names = hidden_class_assembly::candidates("app/main.js", "../util");
/// assert_eq!(names, ["util", "util.js", "util.json", "util/index.js", "util/index.json"]);
/// ```
pub fn candidates(from: &str, specifier: &str) -> Vec<String> {
    let path = match specifier.split('/').next() {
        Some("." | "..") => format!("{}/{specifier}", folder_of(from)),
        Some("") if !specifier.is_empty() => specifier.into(),
        _ => return Vec::new(),
    };
    let is_folder = matches!(specifier.rsplit('/').next(), Some("" | "." | ".."));
    let endings =
        ["", ".js", ".json", "/index.js", "/index.json"].into_iter().skip(if is_folder { 3 } else { 0 });
    endings.map(|ending| normalise(&format!("{path}{ending}"))).collect()
}

/// A path with slashes, and without the dots that can be left out.
pub(crate) fn normalise(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(is_separator).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
            parts.push(part);
        }
    }
    match (path.starts_with(is_separator), parts.join("/")) {
        (true, joined) => format!("/{joined}"),
        (false, joined) if joined.is_empty() => ".".into(),
        (false, joined) => joined,
    }
}
