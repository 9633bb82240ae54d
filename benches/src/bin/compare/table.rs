//! Prints a Markdown table row by row, and sums up its ratios.

use std::io::{self, Write};

use crate::runner::HCJS;
use crate::stats::{self, Better};

/// Column widths are fixed because rows are printed before the later ones are known.
const NAME_WIDTH: usize = 15;
const CELL_WIDTH: usize = 9;

/// A table with a row per program and a column per engine.
pub struct Table<'a> {
    out: &'a mut dyn Write,
    engines: Vec<&'static str>,
    better: Better,
    ratios: Vec<(String, f64)>,
}

impl<'a> Table<'a> {
    /// Prints the title and the header.
    pub fn start(
        out: &'a mut dyn Write,
        title: &str,
        better: Better,
        engines: Vec<&'static str>,
    ) -> io::Result<Self> {
        let direction = match better {
            Better::Lower => "lower",
            Better::Higher => "higher",
        };
        writeln!(out, "\n## {title} ({direction} is better)\n")?;
        let mut header = engines.clone();
        if engines.len() > 1 {
            header.extend(["Best peer", "Ratio"]);
        }
        let mut table = Self { out, engines, better, ratios: Vec::new() };
        table.line("Program", &header)?;
        let rule = "-".repeat(CELL_WIDTH - 1) + ":";
        table.line(&"-".repeat(NAME_WIDTH), &vec![rule; header.len()])?;
        Ok(table)
    }

    /// Prints one program's figures, its best peer, and the ratio of hcjs to that peer.
    pub fn row(&mut self, program: &str, figures: &[Option<f64>]) -> io::Result<()> {
        let mut cells: Vec<_> = figures.iter().map(|cell| cell.map_or("failed".into(), number)).collect();
        if self.engines.len() > 1 {
            let peers = self.engines.iter().zip(figures).skip(HCJS + 1);
            let best = self.better.best(peers.filter_map(|(&name, &figure)| Some((name, figure?))));
            let ratio = figures[HCJS]
                .zip(best)
                .map(|(ours, (_, theirs))| self.better.ratio(ours, theirs))
                .filter(|&ratio| stats::is_positive(ratio));
            cells.push(best.map_or("-", |(name, _)| name).into());
            cells.push(ratio.map_or("-".into(), |ratio| format!("{ratio:.2}")));
            self.ratios.extend(ratio.map(|ratio| (program.to_owned(), ratio)));
        }
        self.line(program, &cells)
    }

    /// Prints the geometric mean and the lowest of the ratios of `group`, saying how many it has.
    pub fn summarize(&mut self, label: &str, group: &[impl AsRef<str>]) -> io::Result<()> {
        let in_group = |name: &str| group.iter().any(|member| member.as_ref() == name);
        let members = self.ratios.iter().filter(|(name, _)| in_group(name));
        let ratios: Vec<_> = members.clone().map(|&(_, ratio)| ratio).collect();
        let lowest = members.min_by(|a, b| a.1.total_cmp(&b.1));
        let Some((mean, (name, lowest))) = stats::geometric_mean(&ratios).zip(lowest) else { return Ok(()) };
        writeln!(
            self.out,
            "\n{label} ({} of {}): geometric mean {mean:.2}, lowest ratio {lowest:.2} ({name}).",
            ratios.len(),
            group.len()
        )
    }

    fn line(&mut self, name: &str, cells: &[impl AsRef<str>]) -> io::Result<()> {
        write!(self.out, "| {name:NAME_WIDTH$} |")?;
        for cell in cells {
            write!(self.out, " {:>CELL_WIDTH$} |", cell.as_ref())?;
        }
        writeln!(self.out)?;
        self.out.flush()
    }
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

    #[test]
    fn rates_each_program_against_its_own_best_peer() -> io::Result<()> {
        let mut out = Vec::new();
        let mut table = Table::start(&mut out, "Time", Better::Lower, vec!["hcjs", "node", "qjs"])?;
        table.row("a", &[Some(2.0), Some(16.0), Some(300.0)])?;
        table.row("b", &[Some(8.0), None, Some(4.0)])?;
        table.row("c", &[None, Some(2.0), Some(1.0)])?;
        table.row("outside", &[Some(10.0), Some(1.0), Some(2.0)])?;
        table.summarize("Letters", &["a", "b", "c"])?;
        let expected = "
## Time (lower is better)

| Program         |      hcjs |      node |       qjs | Best peer |     Ratio |
| --------------- | --------: | --------: | --------: | --------: | --------: |
| a               |      2.00 |      16.0 |       300 |      node |      8.00 |
| b               |      8.00 |    failed |      4.00 |       qjs |      0.50 |
| c               |    failed |      2.00 |      1.00 |       qjs |         - |
| outside         |      10.0 |      1.00 |      2.00 |      node |      0.10 |

Letters (2 of 3): geometric mean 2.00, lowest ratio 0.50 (b).
";
        assert_eq!(String::from_utf8_lossy(&out), expected);
        Ok(())
    }

    #[test]
    fn the_best_score_is_the_highest() -> io::Result<()> {
        let mut out = Vec::new();
        let mut table = Table::start(&mut out, "Score", Better::Higher, vec!["hcjs", "node", "qjs"])?;
        table.row("a", &[Some(600.0), Some(100.0), Some(200.0)])?;
        assert_eq!(table.ratios, [("a".to_owned(), 3.0)]);
        Ok(())
    }

    #[test]
    fn hcjs_alone_has_no_ratios() -> io::Result<()> {
        let mut out = Vec::new();
        let mut table = Table::start(&mut out, "Time", Better::Lower, vec!["hcjs"])?;
        table.row("a", &[Some(2.0)])?;
        table.summarize("Letters", &["a"])?;
        assert!(out.ends_with(b"| a               |      2.00 |\n"));
        Ok(())
    }
}
