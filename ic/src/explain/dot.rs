//! The shape tree in Graphviz's language.

use alloc::format;
use alloc::string::String;

use super::{Count, Printable, Report, Step};

/// Graphviz reads entities and backslashes even between quotes.
fn escaped(line: &str) -> String {
    line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

impl Report {
    /// The shape tree for Graphviz. Node `sN` is shape `N`, with its step, its place and its accesses. It is
    /// filled if a slow site has met it.
    pub fn dot(&self) -> String {
        let mut is_slow = alloc::vec![false; self.shapes.len()];
        self.slow_sites().flat_map(|site| &site.shapes).for_each(|&(shape, _)| is_slow[shape] = true);
        let mut dot = String::from("digraph shapes {\n  rankdir=LR;\n");
        dot += "  node [shape=box, fontname=\"monospace\", fillcolor=\"#ffe8a3\"];\n";
        for (index, shape) in self.shapes.iter().enumerate() {
            let mut label = escaped(&format!("{}", shape.step));
            if shape.position.is_some() {
                label = label + "\\n" + &escaped(&format!("{}", Printable(self.place(shape.position))));
            }
            if shape.accesses > 0 {
                label += &format!("\\n{}", Count(shape.accesses, "access"));
            }
            let outline = if matches!(shape.step, Step::Root(_)) { "bold" } else { "rounded" };
            let fill = if is_slow[index] { ",filled" } else { "" };
            dot += &format!("  s{index} [label=\"{label}\", style=\"{outline}{fill}\"];\n");
            if let Some(parent) = shape.parent {
                dot += &format!("  s{parent} -> s{index};\n");
            }
        }
        dot + "}\n"
    }
}
