//! Breaking an object's items into lines. The numbers are those of Node.js, so that lines break where its do.

use unicode_width::UnicodeWidthStr;

use super::text::uncoloured;

const LINE_WIDTH: usize = 80;
/// The most elements or entries to show of one object.
pub(super) const MAX_ITEMS: usize = 100;
/// An object with this many levels of others inside it is never on one line.
const MAX_LEVELS: usize = 3;
/// A list is set in columns only if it has more items than this.
const FEW_ITEMS: usize = 6;
const MAX_COLUMNS: usize = 12;
/// The width of the comma and the space after an item.
const GAP: usize = 2;

/// Where an item sits in its column.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alignment {
    Left,
    Right,
}

/// An object whose parts are text already.
pub(super) struct Block<'a> {
    /// What comes before the opener, if anything.
    pub(super) base: &'a str,
    /// It ends with a bracket or a brace.
    pub(super) opener: &'a str,
    pub(super) items: Vec<String>,
    /// How the items go in columns, if they may.
    pub(super) columns: Option<Alignment>,
    /// How far inside it the last object lay that was opened.
    pub(super) levels: usize,
    pub(super) indent: usize,
}

pub(super) fn closer(opener: &str) -> char {
    if opener.ends_with('[') { ']' } else { '}' }
}

/// Whether a string of this many units is broken after each line feed.
pub(super) fn is_too_long_a_string(units: usize, indent: usize) -> bool {
    units > 16 && units + indent + 4 > LINE_WIDTH
}

fn length(text: &str) -> usize {
    uncoloured(text).map(|part| part.encode_utf16().count()).sum()
}

fn width(text: &str) -> usize {
    uncoloured(text).flat_map(str::lines).map(UnicodeWidthStr::width).sum()
}

impl Block<'_> {
    pub(super) fn lay_out(self) -> String {
        let Self { base, opener, indent, .. } = self;
        let (space, closer) = (if base.is_empty() { "" } else { " " }, closer(opener));
        let rows = self.columns.and_then(|alignment| self.rows(alignment));
        if rows.is_none() && self.fits_on_a_line() {
            return format!("{base}{space}{opener} {} {closer}", self.items.join(", "));
        }
        let margin = format!("\n{:indent$}", "");
        let lines = rows.unwrap_or(self.items).join(&format!(",{margin}  "));
        format!("{base}{space}{opener}{margin}  {lines}{margin}{closer}")
    }

    fn fits_on_a_line(&self) -> bool {
        /// Left for a key in front.
        const SLACK: usize = 10;
        let parts = || self.items.iter().map(String::as_str).chain([self.base, self.opener]);
        let around = self.indent + SLACK + GAP * self.items.len();
        self.levels < MAX_LEVELS
            && around + self.items.len() <= LINE_WIDTH
            && parts().all(|part| !part.contains('\n'))
            && around + parts().map(length).sum::<usize>() <= LINE_WIDTH
    }

    /// The items several to a line, if they are many, short and alike in width.
    fn rows(&self, alignment: Alignment) -> Option<Vec<String>> {
        // The last of a long list says how many more there are, and has a line to itself.
        let (cells, rest) = self.items.split_at(self.items.len() - usize::from(self.items.len() > MAX_ITEMS));
        let widths: Vec<_> = cells.iter().map(|cell| width(cell) + GAP).collect();
        let count = self.column_count(&widths)?;
        let column = |first| widths.iter().skip(first).step_by(count).copied().max().unwrap_or(0);
        let columns: Vec<_> = (0..count).map(column).collect();
        let rows = cells.chunks(count).zip(widths.chunks(count)).map(|(cells, widths)| {
            let mut row = String::new();
            for (index, cell) in cells.iter().enumerate() {
                let padding = " ".repeat(columns[index] - widths[index]);
                row.extend(match (alignment, index + 1 == cells.len()) {
                    (Alignment::Left, false) => [cell, ", ", &padding],
                    (Alignment::Left, true) => [cell, "", ""],
                    (Alignment::Right, false) => [&padding, cell, ", "],
                    (Alignment::Right, true) => [&padding, cell, ""],
                });
            }
            row
        });
        Some(rows.chain(rest.iter().cloned()).collect())
    }

    /// Aims at a square, for characters that are 2.5 times as high as they are wide.
    fn column_count(&self, widths: &[usize]) -> Option<usize> {
        let (widest, total) = (*widths.iter().max()?, widths.iter().sum::<usize>());
        let is_even = total > 5 * widest || widest <= 6 + GAP;
        if self.items.len() <= FEW_ITEMS || 3 * widest + self.indent >= LINE_WIDTH || !is_even {
            return None;
        }
        let spread = (widest as f64 - total as f64 / self.items.len() as f64).sqrt();
        let cell = (widest as f64 - 3.0 - spread).max(1.0);
        let square = ((2.5 * cell * widths.len() as f64).sqrt() / cell).round() as usize;
        Some(square.min((LINE_WIDTH - self.indent) / widest).min(MAX_COLUMNS)).filter(|&count| count > 1)
    }
}
