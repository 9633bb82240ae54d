//! Standard output, as scripts write to it.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, StdoutLock, Write};
use std::{env, process};

use hidden_class_vm::embed::Colours;

/// The size of a pipe's buffer on Linux.
const BUFFER_BYTES: usize = 1 << 16;

/// Buffered, unless it is a terminal. When the reader has gone it ends the process, since a script could
/// catch an error and go on for ever.
pub struct Output(BufWriter<StdoutLock<'static>>);

impl Output {
    pub fn new() -> Self {
        let stdout = io::stdout().lock();
        Self(BufWriter::with_capacity(if stdout.is_terminal() { 0 } else { BUFFER_BYTES }, stdout))
    }
}

/// Writes and flushes a text. Fails with a report.
pub fn print(text: &str) -> Result<(), String> {
    let mut output = Output::new();
    output.write_all(text.as_bytes()).and_then(|()| output.flush()).map_err(crate::report::of_output)
}

/// Colour goes only to a terminal, and not against `NO_COLOR` or `TERM=dumb`.
pub fn colours() -> Colours {
    let is_wanted = env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
        && env::var_os("TERM").is_none_or(|name| name != "dumb");
    Colours {
        output: is_wanted && io::stdout().is_terminal(),
        warnings: is_wanted && io::stderr().is_terminal(),
    }
}

fn exit_if_closed(error: &io::Error) {
    if error.kind() == ErrorKind::BrokenPipe {
        process::exit(0);
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect_err(exit_if_closed)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush().inspect_err(exit_if_closed)
    }
}
