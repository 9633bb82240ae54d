//! What a host is told when a script fails.

use std::fmt;

use hidden_class_ic::explain::{Printable, is_obeyed};
use unicode_width::UnicodeWidthStr;

use crate::source::Source;
use crate::{Location, Stop};

/// A syntax error, an uncaught exception, or a stop.
///
/// `Display` gives the whole report, with any control characters of the script's text escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// The error's type and message, such as `TypeError: f is not a function`.
    pub message: String,
    /// Where it was found or thrown.
    pub location: Option<Box<Location>>,
    /// The innermost functions that were running.
    pub stack: Vec<StackFrame>,
    /// Why the script was ended, if that was not its own doing.
    pub stop: Option<Stop>,
}

impl Error {
    /// An error that has happened nowhere in a script.
    pub(crate) fn new(message: String) -> Self {
        Self { message, location: None, stack: Vec::new(), stop: None }
    }
}

/// A syntax error comes with its place.
impl From<hidden_class_assembly::Error> for Error {
    fn from(error: hidden_class_assembly::Error) -> Self {
        let hidden_class_assembly::Error::Syntax { name, text, error } = error else {
            return Self::new(error.to_string());
        };
        let location = Some(Source::new(name.into(), text).location(error.position).into());
        Self { location, ..Self::new(format!("SyntaxError: {error}")) }
    }
}

/// A running function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    /// Its name; empty if it has none.
    pub function: String,
    /// Where it had got to.
    pub location: Location,
}

/// Appends a frame as it reads in a stack trace.
pub(crate) fn describe_frame(
    out: &mut String,
    function: impl Iterator<Item = char>,
    file: &str,
    (line, column): (u32, u32),
) {
    let start = out.len();
    out.extend(function);
    let (open, close) = if out.len() == start { ("", "") } else { (" (", ")") };
    let [mut line_digits, mut column_digits] = [itoa::Buffer::new(); 2];
    let escaped = file.contains(is_obeyed).then(|| Printable(file).to_string());
    out.extend([
        open,
        escaped.as_deref().unwrap_or(file),
        ":",
        line_digits.format(line),
        ":",
        column_digits.format(column),
        close,
    ]);
}

/// Text that a terminal will show and not obey. Line feeds, Unicode's separators and tabs stay.
pub(crate) fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if is_obeyed(character) && !matches!(character, '\n' | '\t' | '\u{2028}' | '\u{2029}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Location { file, line, column, before, after }) = self.location.as_deref() {
            let before = printable(before);
            let indent = Vec::from_iter(before.split('\t').map(|part| " ".repeat(part.width()))).join("\t");
            writeln!(f, "{}:{line}:{column}\n{before}{}\n{indent}^", Printable(file), printable(after))?;
        }
        f.write_str(&printable(&self.message))?;
        self.stack.iter().try_for_each(|StackFrame { function, location: at }| {
            let mut frame = String::new();
            describe_frame(&mut frame, function.chars(), &at.file, (at.line, at.column));
            write!(f, "\n    at {}", Printable(&frame))
        })
    }
}

impl std::error::Error for Error {}

#[cfg(test)]
mod tests {
    #[test]
    fn the_mark_is_below_its_place_whatever_the_width_of_the_characters() {
        let error = crate::engine::compile("a.js", "/*名e\u{301}\t*/ )").err().unwrap();
        assert_eq!(error.to_string().lines().nth(2), Some("     \t   ^"));
    }
}
