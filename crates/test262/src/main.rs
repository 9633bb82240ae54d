//! Runs the tests of tc39/test262 that are in scope, and compares the failures with the known ones.

mod case;
mod front_matter;
mod lists;
mod pool;
mod report;
mod worker;

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use hidden_class_vm::{Caching, Jit};
use walkdir::WalkDir;

use crate::lists::Scope;
use crate::report::Report;

const DEFAULT_FOLDERS: [&str; 2] = ["built-ins", "language"];

/// Runs test262 on hcjs. Fails if a test fails that is not a known failure, or if a known failure passes.
#[derive(Parser)]
#[command(name = "test262", bin_name = "cargo test262")]
struct Options {
    /// A checkout of tc39/test262
    #[arg(value_name = "PATH")]
    checkout: PathBuf,

    /// Folders or files under test/, such as built-ins/Array
    #[arg(value_name = "FOLDER", default_values = DEFAULT_FOLDERS)]
    folders: Vec<PathBuf>,

    /// How to use the inline caches, as in hcjs
    #[arg(long, value_name = "MODE", default_value = "on")]
    caches: Caching,

    /// When to compile functions to machine code, as in hcjs
    #[arg(long, value_name = "MODE", default_value = "auto")]
    jit: Jit,

    /// Collect garbage at every chance; very slow
    #[arg(long)]
    gc_stress: bool,

    /// Run this many tests at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,

    /// Fail a test that takes longer than this
    #[arg(long, value_name = "SECONDS", default_value = "30")]
    timeout: u64,

    /// Group the failures by their message, and name up to N tests for each
    #[arg(long, value_name = "N", num_args = 0..=1, require_equals = true, default_missing_value = "2")]
    group: Option<usize>,

    /// Give pass rates for folders this many levels under test/
    #[arg(long, value_name = "N", default_value = "2")]
    depth: usize,

    /// Run the tests named on standard input
    #[arg(long, hide = true)]
    worker: bool,
}

/// What became of a test.
#[derive(Clone, Debug, PartialEq, Eq)]
enum Outcome {
    OutOfScope,
    Passed,
    /// With one line that says why.
    Failed(String),
}

fn main() -> ExitCode {
    let options = Options::parse();
    match if options.worker { worker::serve(options).map(|()| true) } else { run(&options) } {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Returns whether the failures are the known ones.
fn run(options: &Options) -> io::Result<bool> {
    if !options.checkout.join("harness/assert.js").is_file() {
        let checkout = options.checkout.display();
        return Err(io::Error::other(format!("{checkout} is no checkout of test262: it has no harness")));
    }
    let tests = find_tests(&options.checkout.join("test"), &options.folders)?;
    let jobs = options.jobs.map_or_else(std::thread::available_parallelism, Ok)?;
    let outcomes = pool::run(&tests, jobs)?;
    let report = Report::new(tests.iter().map(String::as_str).zip(&outcomes), lists::known_failures());
    report.write(&mut io::stdout().lock(), &Scope::new(), options.group, options.depth)?;
    Ok(report.is_as_known())
}

/// The names of the tests in `folders`, in order. A name is a path under `root`, with slashes.
fn find_tests(root: &Path, folders: &[PathBuf]) -> io::Result<Vec<String>> {
    let mut tests = Vec::new();
    for folder in folders {
        for entry in WalkDir::new(root.join(folder.strip_prefix("test").unwrap_or(folder))) {
            let path = entry?.into_path();
            let name = path.strip_prefix(root).map_err(|_| {
                io::Error::other(format!("{} is not under {}", folder.display(), root.display()))
            })?;
            let name = name.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            if name.ends_with(".js") && !name.contains("_FIXTURE") {
                tests.push(name);
            }
        }
    }
    tests.sort();
    tests.dedup();
    Ok(tests)
}
