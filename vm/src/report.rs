//! What a host is told when a script fails.

use std::cell::OnceCell;
use std::fmt;
use std::sync::Arc;

use hidden_class_ic::explain::is_obeyed;

use crate::Stop;

/// The most characters of a source line to show on each side of an error.
const CONTEXT: usize = 60;
const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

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

/// A place in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// The name that the script was run under.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The line's text before the place, cut short if it is long.
    pub before: String,
    /// The line's text from the place on, cut short if it is long.
    pub after: String,
}

/// A running function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StackFrame {
    /// Its name; empty if it has none.
    pub function: String,
    /// Where it had got to.
    pub location: Location,
}

/// The text of a script.
pub(crate) struct Source {
    pub(crate) name: Arc<str>,
    pub(crate) text: Arc<str>,
    /// The offset of each line's start, and of some places within long lines, with line and column.
    marks: OnceCell<Vec<(usize, u32, u32)>>,
}

impl Source {
    pub(crate) fn new(name: Arc<str>, text: Arc<str>) -> Self {
        Self { name, text, marks: OnceCell::new() }
    }

    /// The line and column of a byte offset, in time that does not grow with the line's length.
    pub(crate) fn line_and_column(&self, position: u32) -> (u32, u32) {
        let position = self.text.floor_char_boundary(position as usize);
        let marks = self.marks.get_or_init(|| {
            let (mut marks, mut line, mut column) = (vec![(0, 1, 1)], 1, 1);
            for (at, character) in self.text.char_indices() {
                let ends_line = LINE_ENDS.contains(&character) && !self.text[at..].starts_with("\r\n");
                (line, column) = if ends_line { (line + 1, 1) } else { (line, column + 1) };
                if column % 256 == 1 {
                    marks.push((at + character.len_utf8(), line, column));
                }
            }
            marks
        });
        let (start, line, column) = marks[marks.partition_point(|mark| mark.0 <= position) - 1];
        (line, column + self.text[start..position].chars().count() as u32)
    }

    pub(crate) fn location(&self, position: u32) -> Location {
        let (line, column) = self.line_and_column(position);
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(position as usize));
        let in_line = |character: &char| !LINE_ENDS.contains(character);
        let before: Vec<char> = before.chars().rev().take_while(in_line).take(CONTEXT).collect();
        let after = after.chars().take_while(in_line).take(CONTEXT).collect();
        Location { file: self.name.to_string(), line, column, before: before.iter().rev().collect(), after }
    }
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
    out.extend([open, file, ":", line_digits.format(line), ":", column_digits.format(column), close]);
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
            let indent: String = before.chars().map(|c| if c == '\t' { c } else { ' ' }).collect();
            writeln!(f, "{}:{line}:{column}\n{before}{}\n{indent}^", printable(file), printable(after))?;
        }
        f.write_str(&printable(&self.message))?;
        self.stack.iter().try_for_each(|StackFrame { function, location: at }| {
            let mut frame = String::new();
            describe_frame(&mut frame, function.chars(), &at.file, (at.line, at.column));
            write!(f, "\n    at {}", printable(&frame))
        })
    }
}

impl std::error::Error for Error {}
