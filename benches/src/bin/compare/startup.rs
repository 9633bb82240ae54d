//! Whole commands, timed from outside: starting, and loading a program of which little runs.
//!
//! The peers have no assemblies, so in every row they load the program's source.

use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::bundle::{self, SIZES};
use crate::engine::Engine;
use crate::error::{Error, Failure};
use crate::filter::Filter;
use crate::process;
use crate::runner::{Runner, Sample};
use crate::scratch::Scratch;
use crate::stats::Better;
use crate::table::Table;

/// A command is repeated for this long, and its shortest time counts.
const REPEAT_FOR: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Start,
    Source,
    Build,
    Assembly,
}

impl AsRef<str> for Job {
    fn as_ref(&self) -> &str {
        match self {
            Self::Start => "empty-script",
            Self::Source => "load-source",
            Self::Build => "build-assembly",
            Self::Assembly => "load-assembly",
        }
    }
}

impl Job {
    fn time(self, engine: &Engine, source: &Path) -> Result<Sample, Failure> {
        if matches!(self, Self::Start | Self::Source) || !engine.is_hcjs() {
            return shortest(&mut engine.command(&[source]));
        }
        let assembly = source.with_extension("hcm");
        let (mut build, mut run) = (Command::new(engine.binary()), engine.command(&[&assembly]));
        build.arg("build").arg(source).arg("-o").arg(&assembly);
        if self == Self::Build {
            return Ok(Sample {
                figure: shortest(&mut build)?.figure,
                checksum: process::run(&mut run)?.stdout,
            });
        }
        process::run(&mut build)?;
        shortest(&mut run)
    }
}

/// The chosen commands.
pub struct Suite(Vec<Job>);

impl Suite {
    pub fn open(filter: &mut Filter) -> Self {
        Self(filter.select("startup", [Job::Start, Job::Source, Job::Build, Job::Assembly]))
    }

    /// Times the commands and prints their tables.
    pub fn run(&self, runner: &mut Runner, scratch: &Scratch, out: &mut dyn Write) -> Result<(), Error> {
        let mut empty = Table::new("Start-up, ms", Better::Lower, runner.names());
        let mut sized = Table::new("Loading a program of so many classes, ms", Better::Lower, runner.names());
        for &job in &self.0 {
            let name = job.as_ref();
            if job == Job::Start {
                let source = scratch.write("empty.js", "")?;
                empty.row(name, &runner.measure(name, Better::Lower, |engine| job.time(engine, &source)));
                continue;
            }
            let mut figures = [const { Vec::new() }; 3];
            for (size, figures) in SIZES.into_iter().zip(&mut figures) {
                let source = scratch.write("program.js", &bundle::source(size))?;
                *figures = runner.measure(name, Better::Lower, |engine| job.time(engine, &source));
            }
            sized.sized_row(name, SIZES, &figures);
        }
        empty.print(out)?;
        Ok(sized.print(out)?)
    }
}

/// The shortest time of `command` in ms, with its output as the checksum.
fn shortest(command: &mut Command) -> Result<Sample, Failure> {
    let (began, mut best) = (Instant::now(), Duration::MAX);
    loop {
        let start = Instant::now();
        let checksum = process::run(command)?.stdout;
        best = best.min(start.elapsed());
        if began.elapsed() >= REPEAT_FOR {
            return Ok(Sample { checksum, figure: best.as_secs_f64() * 1000.0 });
        }
    }
}
