//! Runs one program on every engine and checks that they agree.
//!
//! One process runs at a time, and the engines take turns within each round, so that a change in the
//! machine's speed falls on all alike. A failure costs its own figure only: the other programs still run.

use std::array;
use std::io::{self, IsTerminal};
use std::num::NonZeroU32;

use crate::engine::Engine;
use crate::error::{Error, Failure};
use crate::process;
use crate::stats::Better;

/// The position of hcjs among the engines, and so among the figures.
pub const HCJS: usize = 0;

/// A figure for each engine that did not fail.
pub type Figures = Vec<Option<f64>>;

/// Makes one figure of those of several runs.
pub type Summary = fn(Vec<f64>, Better) -> Option<f64>;

/// The outcome of one run.
#[derive(Debug, PartialEq)]
pub struct Sample {
    /// The same on every correct engine. Empty for a program that checks itself.
    pub checksum: String,
    pub figure: f64,
}

/// The engines, and the problems that will fail the comparison.
pub struct Runner {
    engines: Vec<Engine>,
    runs: NonZeroU32,
    summary: Summary,
    problems: Vec<String>,
}

impl Runner {
    /// `engines` starts with hcjs.
    pub fn new(engines: Vec<Engine>, runs: NonZeroU32, summary: Summary) -> Self {
        Self { engines, runs, summary, problems: Vec::new() }
    }

    /// The engines' names, in the order of their figures.
    pub fn names(&self) -> Vec<&'static str> {
        self.engines.iter().map(Engine::name).collect()
    }

    /// Returns each engine's figure: none for an engine that fails, and none at all if the
    /// checksums differ.
    pub fn measure(
        &mut self,
        program: &str,
        better: Better,
        mut run: impl FnMut(&Engine) -> Result<Sample, Failure>,
    ) -> Figures {
        let [figures] = self.measure_sizes(program, better, |engine| Ok([run(engine)?]));
        figures
    }

    /// As [`Self::measure`], for a program that gives a sample for each of `N` sizes.
    pub fn measure_sizes<const N: usize>(
        &mut self,
        program: &str,
        better: Better,
        mut run: impl FnMut(&Engine) -> Result<[Sample; N], Failure>,
    ) -> [Figures; N] {
        if io::stderr().is_terminal() {
            eprintln!("timing {program}");
        }
        let mut runs = vec![Some(Vec::new()); self.engines.len()];
        let mut checksums = Vec::new();
        for _ in 0..self.runs.get() {
            for (index, engine) in self.engines.iter().enumerate() {
                let Some(so_far) = &mut runs[index] else { continue };
                match run(engine) {
                    Ok(samples) => {
                        so_far.push(samples.each_ref().map(|sample| sample.figure));
                        let printed = (engine.name(), samples.map(|sample| sample.checksum).join("/"));
                        if !checksums.contains(&printed) {
                            checksums.push(printed);
                        }
                    }
                    Err(failure) => {
                        runs[index] = None;
                        let problem = format!("{program}: {} {failure}", engine.name());
                        if index == HCJS || matches!(failure, Failure::Check(_)) {
                            report(&mut self.problems, problem);
                        } else {
                            eprintln!("warning: {problem}");
                        }
                    }
                }
            }
        }
        if let Some(mismatch) = mismatch(&checksums) {
            report(&mut self.problems, format!("{program}: checksums differ: {mismatch}"));
            runs.fill(None);
        }
        array::from_fn(|size| {
            runs.iter()
                .map(|runs| (self.summary)(runs.as_ref()?.iter().map(|run| run[size]).collect(), better))
                .collect()
        })
    }

    /// Fails if hcjs failed, or if any engine computed a wrong result.
    pub fn finish(self) -> Result<(), Error> {
        if self.problems.is_empty() { Ok(()) } else { Err(Error::Invalid(self.problems)) }
    }
}

/// Shows a problem's first line at once, and keeps the whole for the end, clear of the tables.
fn report(problems: &mut Vec<String>, problem: String) {
    eprintln!("error: {}", problem.lines().next().unwrap_or_default());
    problems.push(problem);
}

/// Says which engine printed which checksum, unless all are the same.
fn mismatch(checksums: &[(&str, String)]) -> Option<String> {
    let (_, first) = checksums.first()?;
    if checksums.iter().all(|(_, checksum)| checksum == first) {
        return None;
    }
    let printed: Vec<_> = checksums.iter().map(|(engine, checksum)| format!("{engine} {checksum}")).collect();
    Some(process::escape(&printed.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats;

    fn sample(checksum: &str, figure: f64) -> Result<Sample, Failure> {
        Ok(Sample { checksum: checksum.into(), figure })
    }

    fn silence() -> Result<Sample, Failure> {
        Err(Failure::NoResult(String::new()))
    }

    fn runner(runs: u32, summary: Summary) -> Runner {
        let engines = ["ours", "peer"].map(|name| Engine::hcjs(name.into(), crate::engine::Tier::Baseline));
        Runner::new(engines.into(), NonZeroU32::new(runs).unwrap(), summary)
    }

    /// Measures two engines whose successive runs give `outcomes`.
    fn measure(runs: u32, outcomes: Vec<Result<Sample, Failure>>) -> (Vec<Option<f64>>, Vec<String>) {
        let mut runner = runner(runs, |figures, _| stats::median(figures));
        let mut outcomes = outcomes.into_iter();
        let figures = runner.measure("getter", Better::Lower, |_| outcomes.next().unwrap());
        (figures, runner.problems)
    }

    #[test]
    fn engines_take_turns() {
        let outcomes = [3.0, 30.0, 1.0, 10.0, 2.0, 20.0].map(|figure| sample("7", figure));
        assert_eq!(measure(3, outcomes.into()), (vec![Some(2.0), Some(20.0)], vec![]));
    }

    #[test]
    fn the_best_is_the_least_time_and_the_greatest_score() {
        let mut figures = [3.0, 30.0, 1.0, 10.0, 2.0, 20.0].into_iter().cycle();
        let (mut runner, mut run) =
            (runner(3, stats::best), |_: &Engine| sample("7", figures.next().unwrap()));
        assert_eq!(runner.measure("getter", Better::Lower, &mut run), [Some(1.0), Some(10.0)]);
        assert_eq!(runner.measure("splay", Better::Higher, &mut run), [Some(3.0), Some(30.0)]);
    }

    #[test]
    fn a_wrong_checksum_in_any_run_voids_the_figures() {
        let (figures, problems) = measure(2, ["7", "7", "8", "7"].map(|sum| sample(sum, 1.0)).into());
        assert_eq!(figures, [None, None]);
        assert!(problems[0].starts_with("getter: checksums differ"));
    }

    #[test]
    fn a_failure_of_hcjs_is_a_problem_and_is_not_repeated() {
        let (figures, problems) = measure(2, vec![silence(), sample("7", 1.0), sample("7", 3.0)]);
        assert_eq!(figures, [None, Some(2.0)]);
        assert_eq!(problems, ["getter: hcjs printed no result"]);
    }

    #[test]
    fn a_peer_may_fail_to_run_but_not_fail_a_check() {
        assert_eq!(measure(1, vec![sample("", 1.0), silence()]), (vec![Some(1.0), None], vec![]));
        let (_, problems) = measure(1, vec![sample("", 1.0), Err(Failure::Check("wrong".into()))]);
        assert_eq!(problems.len(), 1);
    }
}
