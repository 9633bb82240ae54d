//! The report as one page. Scripts' text is only in its data, which its own script shows as text.

use super::{Findings, json};

pub fn render(findings: &Findings) -> String {
    format!(
        include_str!("page/page.html"),
        style = include_str!("page/page.css"),
        script = include_str!("page/page.js"),
        report = json::render(findings),
        scripts = json::inert(&findings.explanation.sources.iter().collect::<Vec<_>>()),
    )
}
