//! `cargo chart`: redraws the README's chart from the tables of the performance page.

use std::fs;
use std::process::ExitCode;

use hidden_class_manual::{CHART, FIGURES, draw, panels, path};

fn redraw() -> Result<(), String> {
    let page =
        fs::read_to_string(path(FIGURES)).map_err(|error| format!("cannot read {FIGURES}: {error}"))?;
    let panels = panels(&page).map_err(|error| format!("{FIGURES}: {error}"))?;
    fs::write(path(CHART), draw(&panels)).map_err(|error| format!("cannot write {CHART}: {error}"))
}

fn main() -> ExitCode {
    redraw()
        .inspect_err(|error| eprintln!("error: {error}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
