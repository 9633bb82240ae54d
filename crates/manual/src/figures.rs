//! Reading the times of the load kernels from a page's tables.

use std::mem::take;

use pulldown_cmark::{Event, Options, Parser, TagEnd};

/// Each kernel, and the number of shapes at its sites.
pub(crate) const KERNELS: [(&str, u32); 4] =
    [("load-mono", 1), ("load-poly4", 4), ("load-mega32", 32), ("load-mega1024", 1024)];

/// An engine's name, and the other that its column may start with.
pub(crate) const ENGINES: [[&str; 2]; 4] =
    [["hcjs", "hcjs"], ["V8", "node"], ["JSC", "jsc"], ["QuickJS", "qjs"]];

/// The figures of one table.
#[derive(Debug)]
pub struct Panel {
    pub(crate) title: &'static str,
    /// Each engine that it has, by its place in `ENGINES`, with its time for each of `KERNELS`.
    pub(crate) lines: Vec<(usize, Vec<f64>)>,
}

type Table = Vec<Vec<String>>;

/// Each table, with the heading that it is under.
fn tables(page: &str) -> Vec<(String, Table)> {
    let (mut tables, mut heading) = (Vec::new(), String::new());
    let (mut table, mut row, mut text) = (Vec::new(), Vec::new(), String::new());
    for event in Parser::new_ext(page.trim_start_matches('\u{feff}'), Options::ENABLE_TABLES) {
        match event {
            Event::Text(part) | Event::Code(part) => text += &part,
            Event::End(TagEnd::Heading(_)) => heading = take(&mut text),
            Event::End(TagEnd::TableCell) => row.push(take(&mut text)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => table.push(take(&mut row)),
            Event::End(TagEnd::Table) => tables.push((heading.clone(), take(&mut table))),
            Event::End(TagEnd::Paragraph | TagEnd::CodeBlock | TagEnd::Item) => text.clear(),
            _ => {}
        }
    }
    tables
}

fn first_word(cell: &str) -> &str {
    cell.split([' ', ',']).next().unwrap_or_default()
}

/// A panel for each table that has all the load kernels.
///
/// # Errors
/// If there is no such table, or one of its figures is no time.
pub fn panels(page: &str) -> Result<Vec<Panel>, String> {
    let mut panels = Vec::new();
    for (heading, table) in tables(page) {
        let row = |&(kernel, _)| table.iter().find(|row| first_word(&row[0]) == kernel);
        let Some(rows) = KERNELS.iter().map(row).collect::<Option<Vec<_>>>() else { continue };
        let time = |row: &Vec<String>, column: usize| {
            let time = row[column].parse().ok().filter(|time: &f64| time.is_finite() && *time > 0.0);
            time.ok_or_else(|| format!("{:?} for {} is no time", row[column], row[0]))
        };
        let mut lines = Vec::new();
        for (engine, names) in ENGINES.iter().enumerate() {
            if let Some(column) = table[0].iter().position(|cell| names.contains(&first_word(cell))) {
                lines.push((engine, rows.iter().map(|row| time(row, column)).collect::<Result<_, _>>()?));
            }
        }
        let title = match table[0].concat() + &heading {
            words if words.contains("baseline") => "Beside baseline JITs",
            words if words.contains("optimizing") || words.contains("JIT") => "With optimizing JITs",
            _ => "As interpreters",
        };
        panels.extend((!lines.is_empty()).then_some(Panel { title, lines }));
    }
    if panels.is_empty() {
        let kernels = KERNELS.map(|(kernel, _)| kernel).join(", ");
        return Err(format!("no table has a column for an engine, and rows for {kernels}"));
    }
    Ok(panels)
}
