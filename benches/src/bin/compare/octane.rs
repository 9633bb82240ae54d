//! The object-heavy programs of Octane, read from the user's copy. Each checks its own result and gives a score.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::engine;
use crate::error::{Error, Failure};
use crate::filter::Filter;
use crate::process::{self, Output};
use crate::runner::{Runner, Sample};
use crate::scratch::Scratch;
use crate::stats::{self, Better};
use crate::table::Table;

/// A program's name as Octane reports it, and its files.
struct Program(&'static str, &'static [&'static str]);

impl AsRef<str> for Program {
    fn as_ref(&self) -> &str {
        self.0
    }
}

/// The others need typed arrays, or are about arithmetic and not objects.
const PROGRAMS: [Program; 7] = [
    Program("Richards", &["richards.js"]),
    Program("DeltaBlue", &["deltablue.js"]),
    Program("RayTrace", &["raytrace.js"]),
    Program("Splay", &["splay.js"]),
    Program("EarleyBoyer", &["earley-boyer.js"]),
    Program("Box2D", &["box2d.js"]),
    Program("Typescript", &["typescript.js", "typescript-input.js", "typescript-compiler.js"]),
];

/// The programs that are also summed up on their own.
const CLASSIC: [&str; 4] = ["Richards", "DeltaBlue", "RayTrace", "Splay"];

/// The chosen programs, each with the harness and its files.
pub struct Suite(Vec<(&'static str, Vec<PathBuf>)>);

impl Suite {
    /// Chooses programs, and checks that `dir` has their files.
    pub fn open(dir: &Path, filter: &mut Filter) -> Result<Self, Error> {
        let locate = |Program(name, files)| Ok((name, engine::locate(dir, &[&["base.js"], files].concat())?));
        filter.select("octane", PROGRAMS).into_iter().map(locate).collect::<Result<_, _>>().map(Self)
    }

    /// Runs the programs and prints their table.
    pub fn run(self, runner: &mut Runner, scratch: &Scratch, out: &mut dyn Write) -> Result<(), Error> {
        let driver = scratch.write("octane_driver.js", include_str!("octane_driver.js"))?;
        let mut table = Table::new("Octane, score", Better::Higher, runner.names());
        for (name, mut scripts) in self.0 {
            scripts.push(driver.clone());
            let figures = runner.measure(name, Better::Higher, |engine| {
                score(name, &process::run(&mut engine.command(&scripts))?)
            });
            table.row(name, &figures);
        }
        table.print(out)?;
        table.summarize(out, "Octane", &PROGRAMS)?;
        Ok(table.summarize(out, &CLASSIC.join(", "), &CLASSIC)?)
    }
}

/// Reads the driver's report on the program `name`.
fn score(name: &str, output: &Output) -> Result<Sample, Failure> {
    if let Some(error) = output.stdout.lines().find_map(|line| line.strip_prefix("error ")) {
        return Err(Failure::Check(process::escape(error)));
    }
    let prefix = format!("score {name} ");
    let figure = output.stdout.lines().find_map(|line| line.strip_prefix(&prefix)?.parse().ok());
    match figure {
        Some(figure) if stats::is_positive(figure) => Ok(Sample { checksum: String::new(), figure }),
        _ => Err(Failure::NoResult(output.quote())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(stdout: &str) -> Result<f64, Failure> {
        score("Splay", &Output { stdout: stdout.into(), ..Output::default() }).map(|sample| sample.figure)
    }

    #[test]
    fn reads_the_score_and_not_the_latency() {
        assert_eq!(read("score SplayLatency 900\nscore Splay 4278\n").unwrap(), 4278.0);
    }

    #[test]
    fn an_error_outweighs_a_score() {
        let failure = read("score Splay 4278\nerror Error: \x1bwrong size\n");
        assert!(matches!(failure, Err(Failure::Check(cause)) if cause == r"Error: \u{1b}wrong size"));
    }

    #[test]
    fn rejects_what_is_not_a_score() {
        for stdout in ["", "score Splay NaN", "score Splay Infinity", "score Richards 10"] {
            assert!(matches!(read(stdout), Err(Failure::NoResult(_))), "{stdout}");
        }
    }
}
