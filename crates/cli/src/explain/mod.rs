//! `hcjs explain`.
//!
//! Compiled code counts no accesses, so the scripts run twice: interpreted, to record their sites, and then
//! with the JIT, to record where its code is left. A script's only effect is what it prints, and the second
//! run prints nowhere.

mod json;
mod page;
mod text;

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, ValueEnum};
use hidden_class_vm::explain::{Departure, Explanation};
use hidden_class_vm::{Engine, Jit, Limits, Options};

use crate::arguments::{Memory, Script};
use crate::output::{self, Output};
use crate::program::Program;

#[derive(Args)]
pub struct Explain {
    /// A script, or an assembly that ends with .hcm; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    /// Print everything as JSON; what the scripts print goes to standard error
    #[arg(long, conflicts_with = "dot")]
    json: bool,

    /// Print the shape tree for Graphviz; what the scripts print goes to standard error
    #[arg(long)]
    dot: bool,

    /// Also write a page with the source beside the shape tree
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,

    /// How many entries each part of the text report has
    #[arg(long, value_name = "N", default_value = "10")]
    top: usize,

    /// What to rank the sites by
    #[arg(long, value_enum, value_name = "MEASURE", default_value = "cost")]
    sort: Measure,

    /// The JIT's mode in a second, silent run, which finds where compiled code is left; `off` skips that run
    #[arg(long, value_name = "MODE", default_value = "auto")]
    jit: Jit,

    #[command(flatten)]
    pub memory: Memory,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Measure {
    /// The work beyond that of a site with one shape
    Cost,
    /// The number of shapes
    Shapes,
}

/// What the runs have found.
struct Findings {
    explanation: Explanation,
    /// `None` if there was no second run.
    departures: Option<Vec<Departure>>,
    /// The report of what ended the scripts early.
    error: Option<String>,
}

impl Explain {
    /// Returns the reports of the failures.
    pub fn perform(&self) -> Vec<Result<(), String>> {
        let findings = match self.html.as_deref().map_or(Ok(()), page::check).and_then(|()| self.find()) {
            Ok(findings) => findings,
            Err(report) => return vec![Err(report)],
        };
        // The page comes first, since the process ends if the reader of its output has gone.
        let written = self.html.as_deref().map_or(Ok(()), |path| page::write(path, &findings));
        let text = if self.json {
            json::render(&findings) + "\n"
        } else if self.dot {
            findings.explanation.report.dot()
        } else {
            text::Text { findings: &findings, top: self.top }.to_string()
        };
        vec![findings.error.map_or(Ok(()), Err), written, output::print(&text)]
    }

    fn find(&self) -> Result<Findings, String> {
        let programs = self.files.iter().map(|path| Program::load(&Script::at(path.clone())));
        let programs = programs.collect::<Result<Vec<_>, _>>()?;
        let interrupt = crate::catch_ctrl_c()?;
        let new_engine = |jit, output: Box<dyn Write>| {
            let limits = Limits { interrupt: Some(interrupt.clone()), ..self.memory.limits() };
            Engine::with_limits(Options { jit, ..Options::default() }, limits, output)
        };
        let run = |engine: &mut Engine| {
            let files = Arc::default();
            programs.iter().try_for_each(|program| program.run(engine, &files))
        };

        let output: Box<dyn Write> =
            if self.json || self.dot { Box::new(io::stderr()) } else { Box::new(Output::new()) };
        let mut engine = new_engine(Jit::Off, output);
        engine.send_warnings_to(io::stderr());
        engine.explain_sites();
        let mut error = run(&mut engine).err();
        engine.flush().map_err(crate::report::of_output)?;
        let mut explanation = engine.explanation();
        drop(engine);
        if self.sort == Measure::Shapes {
            explanation
                .report
                .sites
                .sort_by_key(|site| (site.causes.is_empty(), Reverse(site.counters.shapes)));
        }

        let is_shown = !self.dot || self.html.is_some();
        let departures = (is_shown && self.jit != Jit::Off && !interrupt.is_requested()).then(|| {
            let mut engine = new_engine(self.jit, Box::new(io::sink()));
            engine.explain_departures();
            // The first run has reported any other error.
            let stopped = run(&mut engine).err().filter(|_| interrupt.is_requested());
            error = error.take().or(stopped);
            engine.departures()
        });
        Ok(Findings { explanation, departures, error })
    }
}
