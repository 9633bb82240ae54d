//! What ends the comparison ([`Error`]), and what spoils only one figure ([`Failure`]).

use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;

/// Why the comparison exits with a failing status.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("cannot write the report: {0}")]
    Report(#[from] io::Error),
    #[error("no program matches `{0}` (some need --octane DIR or --packages DIR)")]
    UnmatchedFilter(String),
    #[error("cannot build hcjs: {0}")]
    Build(String),
    #[error("{} is not an executable file", .0.display())]
    NotExecutable(PathBuf),
    #[error("the memory suite needs GNU time on PATH, as `time` or `gtime`; install it or name other suites")]
    NoGnuTime,
    #[error("{0} has no line `var N = ...;` to set its object count")]
    NoObjectCount(String),
    #[error("the comparison is not valid:\n{}", .0.join("\n"))]
    Invalid(Vec<String>),
}

impl Error {
    /// Attaches `path` to an I/O error, for `map_err`.
    pub fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { path: path.to_owned(), source }
    }
}

/// Why one run of one engine gave no figure. Text from the engine is already escaped.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("did not start: {0}")]
    Start(io::Error),
    #[error("ended with {status}{output}")]
    Exit { status: ExitStatus, output: String },
    #[error("printed no result{0}")]
    NoResult(String),
    #[error("failed the program's own check: {0}")]
    Check(String),
}
