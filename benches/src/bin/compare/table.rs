//! Markdown tables, ranked with the lowest ratio first.

use std::io::{self, Write};

use crate::engine::Peer;
use crate::runner::{Figures, HCJS};
use crate::stats::{self, Better};

/// A table with a row per program and a column per engine.
pub struct Table {
    title: &'static str,
    engines: Vec<&'static str>,
    better: Better,
    rows: Vec<Row>,
}

struct Row {
    program: String,
    /// The cells after the name, each with its heading.
    cells: Vec<(&'static str, String)>,
    ratio: Option<f64>,
}

impl Table {
    pub fn new(title: &'static str, better: Better, engines: Vec<&'static str>) -> Self {
        Self { title, engines, better, rows: Vec::new() }
    }

    /// Adds one program's figures, and the ratio of hcjs to its best peer.
    pub fn row(&mut self, program: &str, figures: &[Option<f64>]) {
        let row = self.rate(program, figures);
        self.rows.push(row);
    }

    /// Adds a program that ran at `sizes`. It shows the size with the lowest ratio, the lowest ratio to QuickJS
    /// at any size, and by what factor the figure grew from the first size to the last.
    pub fn sized_row(&mut self, program: &str, sizes: [u32; 3], figures: &[Figures; 3]) {
        let ratio_at = |size: usize| self.ratio(&figures[size]).unwrap_or(f64::INFINITY);
        let worst = (0..3).rev().min_by(|&a, &b| ratio_at(a).total_cmp(&ratio_at(b))).unwrap_or_default();
        let mut row = self.rate(program, &figures[worst]);
        row.cells.insert(0, ("Size", sizes[worst].to_string()));
        if let Some(qjs) = self.engines.iter().position(|&name| name == Peer::Qjs.name()) {
            let ratios = figures.iter().filter_map(|at| Some(self.better.ratio(at[HCJS]?, at[qjs]?)));
            row.cells.push(("To qjs", factor(ratios.min_by(f64::total_cmp))));
        }
        let growth = |engine: usize| Some(figures[2][engine]? / figures[0][engine]?);
        row.cells.push(("Growth", factor(growth(HCJS))));
        if self.engines.len() > 1 {
            let least = (HCJS + 1..self.engines.len()).filter_map(growth).min_by(f64::total_cmp);
            row.cells.push(("Peers' least", factor(least)));
        }
        self.rows.push(row);
    }

    /// Prints the title and the rows, if there are any.
    pub fn print(&mut self, out: &mut dyn Write) -> io::Result<()> {
        self.rows.sort_by(|a, b| a.ratio.unwrap_or(0.0).total_cmp(&b.ratio.unwrap_or(0.0)));
        let Some(first) = self.rows.first() else { return Ok(()) };
        let direction = match self.better {
            Better::Lower => "lower",
            Better::Higher => "higher",
        };
        writeln!(out, "\n## {} ({direction} is better)\n", self.title)?;
        let names = self.rows.iter().map(|row| row.program.len()).fold("Program".len(), usize::max);
        let widths: Vec<_> = (first.cells.iter().enumerate())
            .map(|(at, (heading, _))| {
                self.rows.iter().map(|row| row.cells[at].1.len()).fold(heading.len(), usize::max)
            })
            .collect();
        let mut line = |name: &str, cells: Vec<String>| {
            write!(out, "| {name:names$} |")?;
            cells.iter().zip(&widths).try_for_each(|(cell, &width)| write!(out, " {cell:>width$} |"))?;
            writeln!(out)
        };
        line("Program", first.cells.iter().map(|&(heading, _)| heading.to_owned()).collect())?;
        line(&"-".repeat(names), widths.iter().map(|width| "-".repeat(width - 1) + ":").collect())?;
        self.rows
            .iter()
            .try_for_each(|row| line(&row.program, row.cells.iter().map(|(_, cell)| cell.clone()).collect()))
    }

    /// Prints the geometric mean and the lowest of the ratios of `group`, saying how many it has.
    pub fn summarize(&self, out: &mut dyn Write, label: &str, group: &[impl AsRef<str>]) -> io::Result<()> {
        let in_group = |row: &&Row| group.iter().any(|member| member.as_ref() == row.program);
        let members = self.rows.iter().filter(in_group).filter_map(|row| Some((&row.program, row.ratio?)));
        let ratios: Vec<_> = members.clone().map(|(_, ratio)| ratio).collect();
        let lowest = members.min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((mean, (name, lowest))) = stats::geometric_mean(&ratios).zip(lowest) else { return Ok(()) };
        writeln!(
            out,
            "\n{label} ({} of {}): geometric mean {mean:.2}, lowest ratio {lowest:.2} ({name}).",
            ratios.len(),
            group.len()
        )
    }

    fn rate(&self, program: &str, figures: &[Option<f64>]) -> Row {
        let texts = figures.iter().map(|figure| figure.map_or("failed".into(), number));
        let mut cells: Vec<_> = self.engines.iter().copied().zip(texts).collect();
        let ratio = self.ratio(figures);
        if self.engines.len() > 1 {
            cells.push(("Ratio", factor(ratio)));
        }
        Row { program: program.to_owned(), cells, ratio }
    }

    /// How many times better hcjs is than its best peer.
    fn ratio(&self, figures: &[Option<f64>]) -> Option<f64> {
        let ours = figures[HCJS]?;
        let ratios = figures[HCJS + 1..].iter().flatten().map(|&theirs| self.better.ratio(ours, theirs));
        ratios.min_by(f64::total_cmp).filter(|&ratio| stats::is_positive(ratio))
    }
}

fn factor(factor: Option<f64>) -> String {
    factor.map_or("-".into(), |factor| format!("{factor:.2}"))
}

/// Formats a figure with about three significant digits, keeping every whole one.
fn number(figure: f64) -> String {
    let decimals = match figure {
        100.0.. => 0,
        10.0.. => 1,
        _ => 2,
    };
    format!("{figure:.decimals$}")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(table: &mut Table, group: &[&str]) -> String {
        let mut out = Vec::new();
        table.print(&mut out).unwrap();
        table.summarize(&mut out, "Letters", group).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn ranks_each_program_against_its_own_best_peer() {
        let mut table = Table::new("Time", Better::Lower, vec!["hcjs", "node", "qjs"]);
        table.row("a", &[Some(2.0), Some(16.0), Some(300.0)]);
        table.row("b", &[Some(8.0), None, Some(4.0)]);
        table.row("c", &[None, Some(2.0), Some(1.0)]);
        table.row("outside", &[Some(10.0), Some(1.0), Some(2.0)]);
        let expected = "
## Time (lower is better)

| Program |   hcjs |   node |  qjs | Ratio |
| ------- | -----: | -----: | ---: | ----: |
| c       | failed |   2.00 | 1.00 |     - |
| outside |   10.0 |   1.00 | 2.00 |  0.10 |
| b       |   8.00 | failed | 4.00 |  0.50 |
| a       |   2.00 |   16.0 |  300 |  8.00 |

Letters (2 of 3): geometric mean 2.00, lowest ratio 0.50 (b).
";
        assert_eq!(printed(&mut table, &["a", "b", "c"]), expected);
    }

    #[test]
    fn shows_the_worst_size_and_the_growth() {
        let mut table = Table::new("Time", Better::Lower, vec!["hcjs", "node", "qjs"]);
        let figures = [[1.0, 2.0, 3.0], [4.0, 2.0, 16.0], [5.0, 4.0, 30.0]];
        table.sized_row("a", [1, 10, 100], &figures.map(|size| size.map(Some).into()));
        let expected = "\
| Program | Size | hcjs | node |  qjs | Ratio | To qjs | Growth | Peers' least |
| ------- | ---: | ---: | ---: | ---: | ----: | -----: | -----: | -----------: |
| a       |   10 | 4.00 | 2.00 | 16.0 |  0.50 |   3.00 |   5.00 |         2.00 |
";
        assert!(printed(&mut table, &[]).ends_with(expected));
    }

    #[test]
    fn the_best_score_is_the_highest() {
        let table = Table::new("Score", Better::Higher, vec!["hcjs", "node", "qjs"]);
        assert_eq!(table.ratio(&[Some(600.0), Some(100.0), Some(200.0)]), Some(3.0));
    }

    #[test]
    fn hcjs_alone_has_no_ratios() {
        let mut table = Table::new("Time", Better::Lower, vec!["hcjs"]);
        assert_eq!(printed(&mut table, &["a"]), "");
        table.row("a", &[Some(2.0)]);
        assert!(printed(&mut table, &["a"]).ends_with("| a       | 2.00 |\n"));
    }
}
