//! Real work for three packages from npm, which are read unmodified from the user's copy.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::filter::Filter;
use crate::runner::Runner;
use crate::stats::Better;
use crate::table::Table;
use crate::{kernels, process};

const WORKLOADS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/workloads");

/// A package's name, and its script that needs no module loader.
struct Package(&'static str, &'static str);

impl AsRef<str> for Package {
    fn as_ref(&self) -> &str {
        self.0
    }
}

const PACKAGES: [Package; 3] = [
    Package("lodash", "lodash.js"),
    Package("acorn", "dist/acorn.js"),
    Package("marked", "lib/marked.umd.js"),
];

/// The chosen packages, each with its script.
pub struct Suite(Vec<(&'static str, PathBuf)>);

impl Suite {
    /// Chooses packages, and checks that the `node_modules` folder `dir` has them.
    pub fn open(dir: &Path, filter: &mut Filter) -> Result<Self, Error> {
        let locate = |Package(name, file)| {
            let path = dir.join(name).join(file);
            Ok((name, path.canonicalize().map_err(Error::file(&path))?))
        };
        filter.select("packages", PACKAGES).into_iter().map(locate).collect::<Result<_, _>>().map(Self)
    }

    /// Runs the workloads and prints their table.
    pub fn run(&self, runner: &mut Runner, out: &mut dyn Write) -> Result<(), Error> {
        if self.0.is_empty() {
            return Ok(());
        }
        let mut table = Table::start(out, "Packages, ms per call", Better::Lower, runner.names())?;
        for (name, package) in &self.0 {
            let [workload, timer] =
                [name, &"time"].map(|file| Path::new(WORKLOADS).join(format!("{file}.js")));
            let figures = runner.measure(name, |engine| {
                kernels::timing("work", &process::run(&mut engine.command(&[package, &workload, &timer]))?)
            });
            table.row(name, &figures)?;
        }
        Ok(table.summarize("Packages", &PACKAGES)?)
    }
}
