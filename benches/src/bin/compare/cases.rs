//! The cases that `harness.js` times: features, each at three sizes, and kernels with irregular objects.
//!
//! A script may hold several cases. Each gets a process of its own, so that none inherits another's heap.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Error, Failure};
use crate::filter::Filter;
use crate::kernels;
use crate::process::{self, Output};
use crate::runner::{Figures, Runner, Sample};
use crate::scratch::Scratch;
use crate::stats::Better;
use crate::table::Table;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The functions of the harness that declare a case.
const DECLARERS: [&str; 3] = ["feature", "pauses", "kernel"];

#[derive(Clone)]
struct Case {
    name: String,
    smallest: u32,
    script: PathBuf,
}

impl AsRef<str> for Case {
    fn as_ref(&self) -> &str {
        &self.name
    }
}

impl Case {
    /// Reads a line that starts like `feature("name", 1000,`.
    fn declared(line: &str, script: &Path) -> Option<Self> {
        let (_, rest) = line.split_once("(\"").filter(|(declarer, _)| DECLARERS.contains(declarer))?;
        let (name, rest) = rest.split_once("\", ")?;
        Some(Self {
            name: name.to_owned(),
            smallest: rest.split_once(',')?.0.parse().ok()?,
            script: script.to_owned(),
        })
    }

    fn measure<const N: usize>(
        &self,
        sizes: [u32; N],
        runner: &mut Runner,
        scratch: &Scratch,
    ) -> Result<[Figures; N], Error> {
        let choice = scratch.write("only.js", &format!("var ONLY = {:?};", self.name))?;
        let scripts = [&choice, &Path::new(ROOT).join("harness.js"), &self.script];
        Ok(runner.measure_sizes(&self.name, Better::Lower, |engine| {
            self.samples(sizes, &process::run(&mut engine.command(&scripts))?)
        }))
    }

    fn samples<const N: usize>(&self, sizes: [u32; N], output: &Output) -> Result<[Sample; N], Failure> {
        let samples = sizes.iter().map(|size| kernels::timing(&format!("{}/{size}", self.name), output));
        samples.collect::<Result<Vec<_>, _>>()?.try_into().map_err(|_| Failure::NoResult(output.quote()))
    }
}

/// The cases of one folder.
pub struct Suite {
    all: Vec<Case>,
    chosen: Vec<Case>,
}

impl Suite {
    /// Chooses among the cases that the scripts in `folder` declare.
    pub fn open(folder: &str, filter: &mut Filter) -> Result<Self, Error> {
        let dir = Path::new(ROOT).join(folder);
        let mut all = Vec::new();
        for entry in fs::read_dir(&dir).map_err(Error::file(&dir))? {
            let script = entry.map_err(Error::file(&dir))?.path();
            let source = fs::read_to_string(&script).map_err(Error::file(&script))?;
            all.extend(source.lines().filter_map(|line| Case::declared(line, &script)));
        }
        all.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(Self { chosen: filter.select(folder, all.clone()), all })
    }

    /// Times each case at its one size, and prints their table.
    pub fn run_kernels(
        &self,
        runner: &mut Runner,
        scratch: &Scratch,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut table = Table::new("Irregular objects, ns per operation", Better::Lower, runner.names());
        for case in &self.chosen {
            let [figures] = case.measure([case.smallest], runner, scratch)?;
            table.row(&case.name, &figures);
        }
        table.print(out)?;
        Ok(table.summarize(out, "Irregular objects", &self.all)?)
    }

    /// Times each case at three sizes, and prints their table.
    pub fn run_features(
        &self,
        runner: &mut Runner,
        scratch: &Scratch,
        out: &mut dyn Write,
    ) -> Result<(), Error> {
        let mut table = Table::new("Features, ns per operation", Better::Lower, runner.names());
        for case in &self.chosen {
            let sizes = [1, 10, 100].map(|factor| case.smallest * factor);
            table.sized_row(&case.name, sizes, &case.measure(sizes, runner, scratch)?);
        }
        table.print(out)?;
        Ok(table.summarize(out, "Features, each at its worst size", &self.all)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declaration_is_found_and_has_its_own_name() {
        for folder in ["features", "irregular"] {
            let cases = Suite::open(folder, &mut Filter::new(&[])).unwrap().all;
            let sources = fs::read_dir(Path::new(ROOT).join(folder)).unwrap();
            let text: String =
                sources.map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap()).collect();
            let calls: usize = DECLARERS.iter().map(|name| text.matches(&format!("{name}(")).count()).sum();
            assert_eq!(cases.len(), calls);
            assert!(cases.windows(2).all(|pair| pair[0].name != pair[1].name));
        }
    }

    #[test]
    fn every_size_must_be_reported() {
        let case = Case::declared(r#"feature("sort", 5, (n) => {"#, Path::new("a.js")).unwrap();
        let output = Output {
            stdout: "sort/5 7 1.5\nsort/50 8 2.5\nerror sort: RangeError\n".into(),
            ..Output::default()
        };
        assert_eq!(case.samples([5, 50], &output).unwrap().map(|sample| sample.figure), [1.5, 2.5]);
        assert!(case.samples([5, 50, 500], &output).unwrap_err().to_string().contains("RangeError"));
    }
}
