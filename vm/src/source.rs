//! The text of a script, and the line and column of a place in it.

use std::cell::OnceCell;
use std::sync::Arc;

/// The most characters of a source line to show on each side of a place.
const CONTEXT: usize = 60;
const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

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
