//! Real work for packages from npm, which are read unmodified from the user's copy.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::filter::Filter;
use crate::runner::Runner;
use crate::stats::Better;
use crate::table::Table;
use crate::{engine, kernels, process};

const WORKLOADS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/workloads");

/// A package's name, and its scripts that need no module loader.
struct Package(&'static str, &'static [&'static str]);

impl AsRef<str> for Package {
    fn as_ref(&self) -> &str {
        self.0
    }
}

const PACKAGES: [Package; 19] = [
    Package("acorn", &["dist/acorn.js"]),
    Package("decimal.js", &["decimal.js"]),
    Package("diff", &["dist/diff.js"]),
    Package("esprima", &["dist/esprima.js"]),
    Package("fuse.js", &["dist/fuse.js"]),
    Package("handlebars", &["dist/handlebars.js"]),
    Package("immer", &["dist/immer.umd.production.min.js"]),
    Package("immutable", &["dist/immutable.js"]),
    Package("js-yaml", &["dist/js-yaml.js"]),
    Package("katex", &["dist/katex.js"]),
    Package("lodash", &["lodash.js"]),
    Package("marked", &["lib/marked.umd.js"]),
    Package("mobx", &["dist/mobx.umd.production.min.js"]),
    Package("moment", &["moment.js"]),
    Package("papaparse", &["papaparse.js"]),
    Package("ramda", &["dist/ramda.js"]),
    Package("rxjs", &["dist/bundles/rxjs.umd.js"]),
    Package("typescript", &["lib/typescript.js"]),
    Package(
        "uglify-js",
        &[
            "lib/utils.js",
            "lib/ast.js",
            "lib/transform.js",
            "lib/parse.js",
            "lib/scope.js",
            "lib/compress.js",
            "lib/output.js",
            "lib/minify.js",
        ],
    ),
];

/// The chosen packages, each with its scripts.
pub struct Suite(Vec<(&'static str, Vec<PathBuf>)>);

impl Suite {
    /// Chooses packages, and checks that the `node_modules` folder `dir` has them.
    pub fn open(dir: &Path, filter: &mut Filter) -> Result<Self, Error> {
        let locate = |Package(name, files)| Ok((name, engine::locate(&dir.join(name), files)?));
        filter.select("packages", PACKAGES).into_iter().map(locate).collect::<Result<_, _>>().map(Self)
    }

    /// Runs the workloads and prints their table.
    pub fn run(self, runner: &mut Runner, out: &mut dyn Write) -> Result<(), Error> {
        let mut table = Table::new("Packages, ms per call", Better::Lower, runner.names());
        for (name, mut scripts) in self.0 {
            scripts.extend([name, "time"].map(|file| Path::new(WORKLOADS).join(format!("{file}.js"))));
            let figures = runner.measure(name, Better::Lower, |engine| {
                kernels::timing("work", &process::run(&mut engine.command(&scripts))?)
            });
            table.row(name, &figures);
        }
        table.print(out)?;
        Ok(table.summarize(out, "Packages", &PACKAGES)?)
    }
}
