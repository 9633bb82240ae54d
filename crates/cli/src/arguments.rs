//! The command line: the options, and the scripts in their order.

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand};
use hidden_class_vm::{Caching, Jit, Limits, Options};

/// Runs JavaScript. The scripts run in the order given, in one global scope.
/// With no script, it starts a REPL on a terminal, and otherwise runs its standard input.
#[derive(Parser)]
#[command(name = "hcjs", version, verbatim_doc_comment)]
#[command(args_conflicts_with_subcommands = true, disable_help_subcommand = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,

    /// A script, or an assembly that ends with .hcm; `-` is standard input
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Run this code; may be repeated
    #[arg(short = 'e', long = "eval", value_name = "CODE", allow_hyphen_values = true)]
    code: Vec<String>,

    /// Inline caches: `on`, `off`, or `verify` to check every hit against a fresh look-up
    #[arg(long, value_name = "MODE", default_value = "on")]
    caches: Caching,

    /// When to compile functions to machine code: `auto` (once they are hot), `eager` (at their
    /// first call), `off`, or `stress` (soon, with guards that fail at random; very slow)
    #[arg(long, verbatim_doc_comment, value_name = "MODE", default_value = "auto")]
    jit: Jit,

    #[command(flatten)]
    memory: Memory,

    /// Collect garbage at every chance; very slow
    #[arg(long)]
    gc_stress: bool,
}

#[derive(Args)]
pub struct Memory {
    /// Stop a script that keeps more than this alive, such as 512M or 16G
    #[arg(long, value_name = "SIZE", default_value = "4G", value_parser = size)]
    max_heap: usize,

    /// The native stack, from 1M to 1G. The default is enough for 10,000 calls that each pass through a built-in
    #[arg(long, value_name = "SIZE", default_value = "64M", value_parser = stack_size)]
    max_stack: usize,
}

impl Memory {
    pub fn limits(&self) -> Limits {
        Limits { heap_bytes: Some(self.max_heap), ..Limits::default() }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Compile scripts, and all that they require, into an assembly
    Build(crate::assemble::Build),
    /// Run scripts, and then say which of their property accesses are slow, and why
    Explain(crate::explain::Explain),
    /// Show the manifest, metadata and bytecode of an assembly or a script
    Inspect {
        /// An assembly or a script
        file: PathBuf,
    },
}

/// Bytes, with the prefixes as powers of 1,024.
fn size(text: &str) -> Result<usize, parse_size::Error> {
    parse_size::Config::new().with_binary().parse_size(text).map(|bytes| bytes as usize)
}

fn stack_size(text: &str) -> Result<usize, String> {
    let bytes = size(text).map_err(|error| error.to_string())?;
    (1 << 20..=1 << 30).contains(&bytes).then_some(bytes).ok_or_else(|| "expected from 1M to 1G".into())
}

/// Where a script comes from.
pub enum Script {
    File(PathBuf),
    Code(String),
    StandardInput,
}

impl Script {
    /// `-` is standard input.
    pub fn at(path: PathBuf) -> Self {
        if path.as_os_str() == "-" { Self::StandardInput } else { Self::File(path) }
    }
}

/// What to do.
pub enum Task {
    Run(Options, Limits, Vec<Script>),
    Repl(Options, Limits),
    Other(Command),
}

/// Also gives the bytes of stack for the task. Exits if the command line is wrong, or asks for help or the version.
pub fn parse() -> (Task, usize) {
    let matches = Arguments::command().get_matches();
    let Arguments { command, files, code, caches, jit, memory, gc_stress } =
        Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Some(command) = command {
        let memory = if let Command::Explain(explain) = &command { &explain.memory } else { &memory };
        let stack_bytes = memory.max_stack;
        return (Task::Other(command), stack_bytes);
    }
    let positions = |id| matches.indices_of(id).into_iter().flatten();
    let files = files.into_iter().map(Script::at);
    let code = code.into_iter().map(Script::Code);
    let mut scripts: Vec<_> = positions("files").zip(files).chain(positions("code").zip(code)).collect();
    scripts.sort_by_key(|&(position, _)| position);
    let options = Options { caching: caches, gc_stress, jit };
    let limits = memory.limits();
    let task = match scripts.is_empty() {
        true if io::stdin().is_terminal() => Task::Repl(options, limits),
        true => Task::Run(options, limits, vec![Script::StandardInput]),
        false => Task::Run(options, limits, scripts.into_iter().map(|(_, script)| script).collect()),
    };
    (task, memory.max_stack)
}
