//! Times hcjs beside its peers, and prints the figures as Markdown tables.
//!
//! Figures from different runs or machines do not compare, so the result is a ratio against the fastest
//! peer on each program. Tables go to standard output and diagnostics to standard error.

mod bundle;
mod cargo;
mod cases;
mod engine;
mod error;
mod filter;
mod kernels;
mod memory;
mod octane;
mod packages;
mod process;
mod runner;
mod scratch;
mod startup;
mod stats;
mod table;

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};

use crate::engine::{Engine, Peer, Tier};
use crate::error::Error;
use crate::filter::Filter;
use crate::runner::{Runner, Summary};
use crate::scratch::Scratch;

/// Times hcjs beside the peers on PATH.
#[derive(Parser)]
#[command(name = "compare", bin_name = "cargo compare")]
struct Options {
    /// Run only the programs whose name contains a filter, or a whole suite: kernels, irregular,
    /// features, startup, octane, packages, memory
    filters: Vec<String>,

    /// Time this binary instead of building hcjs in release mode
    #[arg(long, value_name = "PATH")]
    hcjs: Option<PathBuf>,

    /// Also run Octane's object-heavy programs from this directory
    #[arg(long, value_name = "DIR")]
    octane: Option<PathBuf>,

    /// Also run the packages of benches/workloads from this node_modules directory
    #[arg(long, value_name = "DIR")]
    packages: Option<PathBuf>,

    /// Report the median of this many runs
    #[arg(long, value_name = "N", default_value = "3")]
    runs: NonZeroU32,

    /// Report the best run instead, for a machine whose speed comes and goes
    #[arg(long)]
    best: bool,

    /// Compare with these peers only, separated by commas; one that lacks the tier runs as an interpreter
    #[arg(long, value_delimiter = ',')]
    peers: Vec<Peer>,

    /// The highest tier that the peers may use; beside interpreters, hcjs runs with --jit=off
    #[arg(long, value_enum, default_value = "interpreter")]
    tier: Tier,

    /// Time hcjs alone
    #[arg(long, conflicts_with = "peers")]
    no_peers: bool,
}

impl Options {
    fn wants(&self, peer: Peer) -> bool {
        if self.peers.is_empty() {
            !self.no_peers && peer.flags(self.tier).is_some()
        } else {
            self.peers.contains(&peer)
        }
    }
}

fn main() -> ExitCode {
    match compare(&Options::parse(), &mut io::stdout()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn compare(options: &Options, out: &mut dyn Write) -> Result<(), Error> {
    // Whatever can be wrong with the options is found before the minutes of building and timing.
    let mut filter = Filter::new(&options.filters);
    let kernels = filter.select("kernels", kernels::list()?);
    let irregular = cases::Suite::open("irregular", &mut filter)?;
    let features = cases::Suite::open("features", &mut filter)?;
    let startup = startup::Suite::open(&mut filter);
    let octane = options.octane.as_deref().map(|dir| octane::Suite::open(dir, &mut filter)).transpose()?;
    let packages =
        options.packages.as_deref().map(|dir| packages::Suite::open(dir, &mut filter)).transpose()?;
    let memory = memory::Suite::open(&mut filter)?;
    filter.finish()?;

    let scratch = Scratch::new()?;
    let (name, summary): (_, Summary) =
        if options.best { ("best", stats::best) } else { ("median", |figures, _| stats::median(figures)) };
    let mut runner = Runner::new(find_engines(options, &scratch, out)?, options.runs, summary);
    writeln!(
        out,
        "\nRuns per figure ({name}): {}. A ratio above 1 means hcjs beats every peer.",
        options.runs
    )?;

    kernels::run(&kernels, &mut runner, out)?;
    irregular.run_kernels(&mut runner, &scratch, out)?;
    features.run_features(&mut runner, &scratch, out)?;
    startup.run(&mut runner, &scratch, out)?;
    if let Some(octane) = octane {
        octane.run(&mut runner, &scratch, out)?;
    }
    if let Some(packages) = packages {
        packages.run(&mut runner, out)?;
    }
    memory.run(&mut runner, &scratch, out)?;
    runner.finish()
}

/// Returns hcjs followed by the peers that are installed, and lists them.
fn find_engines(options: &Options, scratch: &Scratch, out: &mut dyn Write) -> Result<Vec<Engine>, Error> {
    let hcjs = match &options.hcjs {
        Some(path) => std::path::absolute(path).map_err(Error::file(path))?,
        None => cargo::build_hcjs()?,
    };
    if !process::is_executable(&hcjs) {
        return Err(Error::NotExecutable(hcjs));
    }
    let mut engines = vec![Engine::hcjs(hcjs, options.tier)];
    let mut missing = Vec::new();
    for &peer in Peer::value_variants().iter().filter(|&&peer| options.wants(peer)) {
        match Engine::find(peer, options.tier, scratch)? {
            Some(engine) => engines.push(engine),
            None => missing.push(peer.name()),
        }
    }
    for engine in &engines {
        writeln!(out, "- `{}`: {}", engine.invocation(), engine.version())?;
    }
    if !missing.is_empty() {
        writeln!(out, "- Skipped, not on PATH: {}", missing.join(", "))?;
    }
    Ok(engines)
}
