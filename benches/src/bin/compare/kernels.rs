//! The kernels: scripts that time one operation and print `name checksum ns-per-operation`.

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::error::{Error, Failure};
use crate::process::{self, Output};
use crate::runner::{HCJS, Runner, Sample};
use crate::stats::{self, Better};
use crate::table::Table;

const DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/kernels");

const IRREGULAR: [&str; 7] = [
    "delete-readd",
    "dict-churn",
    "keyed-string",
    "load-mega1024",
    "load-mega32",
    "method-mega32",
    "store-mega32",
];

/// The file of the script `name`.
pub fn path(name: &str) -> PathBuf {
    Path::new(DIR).join(format!("{name}.js"))
}

/// The names of the timed kernels, sorted.
pub fn list() -> Result<Vec<String>, Error> {
    let dir = Path::new(DIR);
    let mut names = Vec::new();
    for entry in fs::read_dir(dir).map_err(Error::file(dir))? {
        let file = entry.map_err(Error::file(dir))?.file_name();
        if let Some(name) = file.to_string_lossy().strip_suffix(".js")
            && name != "loop-overhead"
            && !name.starts_with("mem-")
        {
            names.push(name.to_owned());
        }
    }
    names.sort();
    Ok(names)
}

/// Times the kernels `names` and prints their table.
pub fn run(names: &[String], runner: &mut Runner, out: &mut dyn Write) -> Result<(), Error> {
    let mut table = Table::new("Kernels, ns per operation", Better::Lower, runner.names());
    let mut ours = HashMap::new();
    for name in names {
        let script = path(name);
        let figures = runner.measure(name, Better::Lower, |engine| {
            timing(name, &process::run(&mut engine.command(&[&script]))?)
        });
        table.row(name, &figures);
        ours.extend(figures[HCJS].map(|figure| (name.as_str(), figure)));
    }
    table.print(out)?;
    table.summarize(out, "Kernels", &list()?)?;
    table.summarize(out, "Those with irregular objects", &IRREGULAR)?;
    if let Some((mega, mono)) = ours.get("load-mega1024").zip(ours.get("load-mono")) {
        writeln!(out, "\nload-mega1024 / load-mono on hcjs: {:.2}.", mega / mono)?;
    }
    Ok(())
}

/// Reads the result line of the script `name`. Other lines are ignored, as some shells echo values.
pub fn parse(name: &str, stdout: &str) -> Option<Sample> {
    stdout.lines().find_map(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [printed, checksum, figure] if printed == name => {
            Some(Sample { checksum: checksum.to_owned(), figure: figure.parse().ok()? })
        }
        _ => None,
    })
}

/// Reads the result line of the script `name`, which must give a time.
pub fn timing(name: &str, output: &Output) -> Result<Sample, Failure> {
    parse(name, &output.stdout)
        .filter(|sample| stats::is_positive(sample.figure))
        .ok_or_else(|| Failure::NoResult(output.quote()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(stdout: &str) -> Option<Sample> {
        timing("getter", &Output { stdout: stdout.into(), ..Output::default() }).ok()
    }

    #[test]
    fn there_are_nineteen_kernels() {
        assert_eq!(list().unwrap().len(), 19);
    }

    #[test]
    fn reads_the_result_among_other_lines() {
        let sample = Sample { checksum: "-42".into(), figure: 7.5 };
        assert_eq!(read("hello\ngetter -42 7.500\r\nundefined\n"), Some(sample));
    }

    #[test]
    fn rejects_what_is_not_a_timing() {
        let lines =
            ["", "literal 1 2", "getter 1", "getter 1 x", "getter 1 0", "getter 1 NaN", "getter 1 inf"];
        for line in lines {
            assert_eq!(read(line), None, "{line}");
        }
    }
}
