//! The REPL: reads an entry, runs it in the one global scope, and shows its value.

mod entry;
mod terminal;

use std::io::{self, Write};
use std::sync::Arc;

use hidden_class_vm::embed::{Context, Exception, Value};
use hidden_class_vm::modules::{Files, Module};
use hidden_class_vm::{Limits, Options};

use self::entry::Entry;
use self::terminal::{Input, Terminal};
use crate::output;

const HELP: &str = "\
.shape EXPR  Show the shape of an object: its keys, slots, attributes and prototype
.help        Show this
.exit        Leave, as Ctrl-D does

Ctrl-C stops the running code, or drops what has been typed. `_` is the last value.";

/// Fails with a report, if the terminal does.
pub fn run(options: Options, limits: Limits) -> Result<(), String> {
    let interrupt = crate::catch_ctrl_c()?;
    let mut engine = crate::new_engine(options, Limits { interrupt: Some(interrupt.clone()), ..limits });
    let (mut terminal, mut session) = (Terminal::open()?, Session::default());
    say(concat!("hcjs ", env!("CARGO_PKG_VERSION"), ". Type .help for help."))?;
    while let Some(entry) = read(&mut terminal)? {
        interrupt.reset();
        let answers = match entry {
            Entry::Exit => break,
            Entry::Empty => continue,
            Entry::Help => vec![HELP.into()],
            Entry::Invalid(report) => vec![report],
            Entry::Run(script) => session.answer(&mut engine.context(), &script, Session::remember),
            Entry::Shape(script) => {
                session.answer(&mut engine.context(), &script, |_, cx, value| cx.describe_shape(value))
            }
        };
        engine.flush().map_err(crate::report::of_output)?;
        // The terminal has echoed `^C`.
        let start = if interrupt.is_requested() { "\n" } else { "" };
        say(&format!("{start}{}", answers.join("\n")))?;
    }
    Ok(())
}

fn say(text: &str) -> Result<(), String> {
    output::print(&format!("{text}\n"))
}

fn warn(text: &str) {
    let _ = writeln!(io::stderr(), "hcjs: warning: {text}");
}

/// Reads lines until they make an entry. There is none at the end of the input.
fn read(terminal: &mut Terminal) -> Result<Option<Entry>, String> {
    let mut text = String::new();
    loop {
        match terminal.read(if text.is_empty() { "> " } else { "| " })? {
            Input::Line(line) if line.trim() == ".exit" => return Ok(Some(Entry::Exit)),
            Input::Line(line) => text += &line,
            Input::Cancelled => return Ok(Some(Entry::Empty)),
            Input::End => return Ok(None),
        }
        if let Some(entry) = Entry::parse(&text) {
            terminal.remember(&text);
            return Ok(Some(entry));
        }
        text.push('\n');
    }
}

type Show = fn(&mut Session, &mut Context<'_>, &Value) -> Result<String, Exception>;

#[derive(Default)]
struct Session {
    files: Arc<Files>,
    /// What `_` was set to last.
    last: Value,
}

impl Session {
    /// What to say of a script: its value, or what went wrong.
    fn answer(&mut self, cx: &mut Context<'_>, script: &Module, show: Show) -> Vec<String> {
        match cx.eval_with(script, self.files.clone()).and_then(|value| show(self, cx, &value)) {
            Ok(text) => vec![text],
            Err(exception) => {
                // The jobs that it queued before it threw run now, and not after the next entry.
                let jobs = if exception.stop().is_none() { cx.eval::<Value>("", "").err() } else { None };
                [exception].into_iter().chain(jobs).map(|exception| exception.to_string()).collect()
            }
        }
    }

    /// Shows a value, and puts it in `_` unless a script has taken that name.
    fn remember(&mut self, cx: &mut Context<'_>, value: &Value) -> Result<String, Exception> {
        let current = cx.global("_").unwrap_or_else(|_| self.last.clone());
        if cx.same(&current, &self.last)? && cx.set_global("_", value.clone()).is_ok() {
            self.last = value.clone();
        }
        cx.inspect(value)
    }
}
