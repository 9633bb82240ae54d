//! `hcjs`: runs JavaScript from files, the command line or standard input.

mod arguments;
mod output;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;

use hidden_class_vm::Engine;

use crate::arguments::Script;
use crate::output::Output;

/// Enough for 10,000 calls that each pass through a built-in function. Only what is used costs memory.
const STACK_BYTES: usize = 64 << 20;

fn main() -> ExitCode {
    stacker::grow(STACK_BYTES, run_all)
}

fn run_all() -> ExitCode {
    let (options, limits, scripts) = arguments::parse();
    // The system takes the memory back faster than the engine can free it.
    let mut engine = ManuallyDrop::new(Engine::with_limits(options, limits, Output::new()));
    engine.send_warnings_to(io::stderr());
    let ran = scripts.iter().try_for_each(|script| run(&mut engine, script));
    let flushed = engine.flush().map_err(|error| format!("hcjs: cannot write the output: {error}"));
    let mut code = ExitCode::SUCCESS;
    for report in [ran, flushed].into_iter().filter_map(Result::err) {
        // If this fails too, only the exit code is left to tell.
        let _ = writeln!(io::stderr(), "{report}");
        code = ExitCode::FAILURE;
    }
    code
}

/// Returns the report of a failure.
fn run(engine: &mut Engine, script: &Script) -> Result<(), String> {
    let name = script.name();
    let source = script.read().map_err(|error| format!("hcjs: cannot read {name}: {error}"))?;
    engine.run(&name, &source).map_err(|error| error.to_string())
}
