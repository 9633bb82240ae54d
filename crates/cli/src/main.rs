//! `hcjs`: runs JavaScript from files, the command line, standard input or a REPL.

mod arguments;
mod assemble;
mod explain;
mod output;
mod program;
mod repl;
mod report;

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::process::ExitCode;
use std::sync::Arc;

use hidden_class_vm::{Engine, Interrupt, Limits, Options};

use crate::arguments::{Command, Task};
use crate::output::Output;
use crate::program::Program;

/// Compiling takes a quarter less time than with the system's, largely because it asks for huge pages.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let (task, stack_bytes) = arguments::parse();
    let mut code = ExitCode::SUCCESS;
    for report in stacker::grow(stack_bytes, || perform(task)).into_iter().filter_map(Result::err) {
        // If this fails too, only the exit code is left to tell.
        let _ = writeln!(io::stderr(), "{report}");
        code = ExitCode::FAILURE;
    }
    code
}

/// Returns the reports of the failures.
fn perform(task: Task) -> Vec<Result<(), String>> {
    match task {
        Task::Other(Command::Build(build)) => vec![assemble::build(build)],
        Task::Other(Command::Inspect { file }) => vec![assemble::inspect(&file)],
        Task::Other(Command::Explain(explain)) => explain.perform(),
        Task::Repl(options, limits) => vec![repl::run(options, limits)],
        Task::Run(options, limits, scripts) => {
            let mut engine = new_engine(options, limits);
            let files = Arc::default();
            let ran = scripts.iter().try_for_each(|script| Program::load(script)?.run(&mut engine, &files));
            vec![ran, engine.flush().map_err(report::of_output)]
        }
    }
}

/// An engine on the standard streams. It is never dropped: the system takes the memory back faster.
fn new_engine(options: Options, limits: Limits) -> ManuallyDrop<Engine> {
    let mut engine = ManuallyDrop::new(Engine::with_limits(options, limits, Output::new()));
    engine.send_warnings_to(io::stderr());
    engine.context().set_colours(output::colours());
    engine
}

/// What Ctrl-C requests from now on, instead of ending the process. Fails with a report.
fn catch_ctrl_c() -> Result<Interrupt, String> {
    let interrupt = Interrupt::new();
    let switch = interrupt.clone();
    ctrlc::set_handler(move || switch.request()).map_err(|error| format!("hcjs: {error}"))?;
    Ok(interrupt)
}
