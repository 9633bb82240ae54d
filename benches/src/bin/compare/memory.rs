//! Bytes per object, measured from outside.
//!
//! The slope of peak resident memory between two object counts leaves out what an engine needs to start.
//! Taking away the slope of the array that holds the objects leaves the objects themselves.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::engine::Engine;
use crate::error::{Error, Failure};
use crate::filter::Filter;
use crate::runner::{Runner, Sample};
use crate::scratch::Scratch;
use crate::stats::Better;
use crate::table::Table;
use crate::{kernels, process};

const HOLDER: &str = "mem-0";
const PROGRAMS: [&str; 2] = ["mem-2", "mem-4"];

/// Object counts large enough that the steps in which a heap grows hardly show in the slope.
const FEW: u32 = 2_000_000;
const MANY: u32 = 6_000_000;

/// The chosen programs, and the GNU time that reports their peak memory.
pub struct Suite {
    programs: Vec<&'static str>,
    /// `None` when no program is chosen.
    time: Option<PathBuf>,
}

impl Suite {
    /// Chooses programs, and finds GNU time if there are any.
    pub fn open(filter: &mut Filter) -> Result<Self, Error> {
        let programs = filter.select("memory", PROGRAMS);
        let time = if programs.is_empty() { None } else { Some(find_gnu_time().ok_or(Error::NoGnuTime)?) };
        Ok(Self { programs, time })
    }

    /// Runs the programs and prints their table.
    pub fn run(&self, runner: &mut Runner, scratch: &Scratch, out: &mut dyn Write) -> Result<(), Error> {
        let Some(time) = &self.time else { return Ok(()) };
        let mut table = Table::new("Memory, bytes per object", Better::Lower, runner.names());
        let holder = slopes(HOLDER, time, runner, scratch)?;
        for name in &self.programs {
            table.row(name, &less_holder(&slopes(name, time, runner, scratch)?, &holder));
        }
        Ok(table.print(out)?)
    }
}

fn find_gnu_time() -> Option<PathBuf> {
    ["time", "gtime"].into_iter().filter_map(process::find).find(|time| {
        process::run(Command::new(time).arg("--version"))
            .is_ok_and(|output| output.stdout.contains("GNU") || output.stderr.contains("GNU"))
    })
}

/// Each engine's growth in bytes per element of the script `name`.
fn slopes(
    name: &str,
    time: &Path,
    runner: &mut Runner,
    scratch: &Scratch,
) -> Result<Vec<Option<f64>>, Error> {
    let path = kernels::path(name);
    let source = fs::read_to_string(&path).map_err(Error::file(&path))?;
    let copy = |count| {
        let source = with_count(&source, count).ok_or_else(|| Error::NoObjectCount(name.to_owned()))?;
        scratch.write(&format!("{name}-{count}.js"), &source)
    };
    let (few, many) = (copy(FEW)?, copy(MANY)?);
    Ok(runner.measure(name, Better::Lower, |engine| {
        let (few, many) = (peak(name, &few, time, engine)?, peak(name, &many, time, engine)?);
        let checksum = format!("{}/{}", few.checksum, many.checksum);
        Ok(Sample { checksum, figure: slope(few.figure, many.figure) })
    }))
}

/// Runs `script` once. The figure is its peak resident memory in bytes.
fn peak(name: &str, script: &Path, time: &Path, engine: &Engine) -> Result<Sample, Failure> {
    let timed = engine.command(&[script]);
    let output = process::run(
        Command::new(time).args(["-f", r"\n%M"]).arg(timed.get_program()).args(timed.get_args()),
    )?;
    match kernels::parse(name, &output.stdout).zip(peak_bytes(&output.stderr)) {
        Some((Sample { checksum, .. }, figure)) => Ok(Sample { checksum, figure }),
        None => Err(Failure::NoResult(output.quote())),
    }
}

/// Reads the count of kibibytes that GNU time prints after the engine's own messages.
fn peak_bytes(stderr: &str) -> Option<f64> {
    let kibibytes: u32 = stderr.lines().last()?.parse().ok()?;
    Some(f64::from(kibibytes) * 1024.0)
}

fn with_count(source: &str, count: u32) -> Option<String> {
    let (before, rest) = source.split_once("\nvar N = ")?;
    let (_, after) = rest.split_once(';')?;
    Some(format!("{before}\nvar N = {count};{after}"))
}

fn slope(few_bytes: f64, many_bytes: f64) -> f64 {
    (many_bytes - few_bytes) / f64::from(MANY - FEW)
}

fn less_holder(totals: &[Option<f64>], holder: &[Option<f64>]) -> Vec<Option<f64>> {
    totals.iter().zip(holder).map(|(&total, &holder)| Some(total? - holder?)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_script_can_be_resized() {
        for name in PROGRAMS.into_iter().chain([HOLDER]) {
            let source = fs::read_to_string(kernels::path(name)).unwrap();
            assert_eq!(with_count(&source, MANY), Some(source.replace("= 2000000;", "= 6000000;")));
        }
        assert_eq!(with_count("\nvar M = 1;", MANY), None);
    }

    #[test]
    fn reads_the_peak_after_the_engines_messages() {
        assert_eq!(peak_bytes("warning 1\n7\n\n2048\n"), Some(2_097_152.0));
        assert_eq!(peak_bytes("warning\n"), None);
    }

    #[test]
    fn start_up_and_the_holder_cancel_out() {
        let growth = |bytes: f64| Some(slope(5e7 + bytes * f64::from(FEW), 5e7 + bytes * f64::from(MANY)));
        assert_eq!(less_holder(&[growth(32.0), growth(32.0)], &[growth(8.0), None]), [Some(24.0), None]);
    }
}
