//! Finds and runs child processes, and makes their output safe to show on a terminal.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Failure;

/// Enough of a stream's end for an exception and the top of its stack trace.
const QUOTED_LINES: usize = 20;

/// What a child printed, unescaped.
#[derive(Default)]
pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    /// The end of both streams, escaped, with each line indented after a line break.
    pub fn quote(&self) -> String {
        let mut quoted = String::new();
        for stream in [&self.stdout, &self.stderr] {
            let skipped = stream.lines().count().saturating_sub(QUOTED_LINES);
            for line in stream.lines().skip(skipped) {
                quoted.push_str("\n    ");
                quoted.push_str(&escape(line));
            }
        }
        quoted
    }
}

/// Runs `command` to its end, which must be a successful exit.
pub fn run(command: &mut Command) -> Result<Output, Failure> {
    let raw = command.output().map_err(Failure::Start)?;
    let output = Output {
        stdout: String::from_utf8_lossy(&raw.stdout).into_owned(),
        stderr: String::from_utf8_lossy(&raw.stderr).into_owned(),
    };
    if !raw.status.success() {
        return Err(Failure::Exit { status: raw.status, output: output.quote() });
    }
    Ok(output)
}

/// Replaces each control character with its escape sequence.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Looks for the program `name` on PATH.
pub fn find(name: &str) -> Option<PathBuf> {
    let file = format!("{name}{}", env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|dir| dir.join(&file)).find(|path| is_executable(path))
}

/// Whether `path` is a file that may be run.
pub fn is_executable(path: &Path) -> bool {
    let Ok(metadata) = path.metadata() else { return false };
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 == 0 {
        return false;
    }
    metadata.is_file()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escapes_control_characters_only() {
        assert_eq!(escape("\x1b[2J\r\u{9b}\x7f é \"a\""), r#"\u{1b}[2J\r\u{9b}\u{7f} é "a""#);
    }

    #[test]
    fn quotes_the_end_of_each_stream() {
        let quoted = Output { stdout: "line\n".repeat(100), stderr: "bell\x07\n".into() }.quote();
        assert_eq!(quoted.matches("line").count(), QUOTED_LINES);
        assert!(quoted.ends_with("\n    bell\\u{7}"));
    }
}
