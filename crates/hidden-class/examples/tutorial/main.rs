//! A small class-based language that runs on hash maps or on hidden classes.
//!
//! Only `hash_maps.rs` and `hidden_classes.rs` differ between the two; `docs/tutorial.md` compares them.
//!
//! ```sh
//! cargo run --release -p hidden-class --example tutorial -- hash-maps
//! cargo run --release -p hidden-class --example tutorial -- hidden-classes
//! cargo run --release -p hidden-class --example tutorial -- explain
//! ```

mod code;
mod compiler;
mod explain;
mod hash_maps;
mod hidden_classes;
mod interpreter;
mod objects;
#[cfg(test)]
mod tests;
mod tokens;

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;
use std::{env, fs};

use hash_maps::HashMaps;
use hidden_classes::HiddenClasses;
use objects::Objects;

const USAGE: &str = "usage: tutorial (hash-maps | hidden-classes | explain) [PROGRAM]";
const SAMPLE: &str = include_str!("programs/arena.toy");

fn execute<O: Objects>(source: &str, output: &mut dyn Write) -> code::Result<()> {
    interpreter::run(&compiler::compile(source, O::default())?, output, |_| ())
}

fn command() -> Result<(), String> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let execute = match arguments.first().and_then(|objects| objects.to_str()) {
        Some("hash-maps") => execute::<HashMaps>,
        Some("hidden-classes") => execute::<HiddenClasses>,
        Some("explain") => explain::explain,
        _ => return Err(USAGE.into()),
    };
    let source = match &arguments[1..] {
        [] => SAMPLE.into(),
        [path] => fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.to_string_lossy()))?,
        _ => return Err(USAGE.into()),
    };
    let start = Instant::now();
    execute(&source, &mut io::stdout()).map_err(|error| error.to_string())?;
    eprintln!("{} ms", start.elapsed().as_millis());
    Ok(())
}

fn main() -> ExitCode {
    let Err(message) = command() else { return ExitCode::SUCCESS };
    eprintln!("{message}");
    ExitCode::FAILURE
}
