//! The report as one page. Scripts' text is only in its data, which its own script shows as text.

use std::fs;
use std::io::Read;
use std::path::Path;

use super::{Findings, json};
use crate::report::cannot_write;

/// Fails with a report.
pub fn write(path: &Path, findings: &Findings) -> Result<(), String> {
    fs::write(path, render(findings)).map_err(|error| cannot_write(path, &error))
}

fn render(findings: &Findings) -> String {
    format!(
        include_str!("page/page.html"),
        style = include_str!("page/page.css"),
        script = include_str!("page/page.js"),
        report = json::render(findings),
        scripts = json::inert(&findings.explanation.sources.iter().collect::<Vec<_>>()),
    )
}

/// Makes sure, before any script runs, that the page has a folder and will replace only another page:
/// `--html a.js b.js` is an easy slip.
pub fn check(path: &Path) -> Result<(), String> {
    const START: &[u8] = b"<!doctype html>";
    let (mut start, fail) = (Vec::new(), |cause: &dyn std::fmt::Display| cannot_write(path, cause));
    if path.is_file() {
        let read =
            fs::File::open(path).and_then(|file| file.take(START.len() as u64).read_to_end(&mut start));
        read.map_err(|error| fail(&error))?;
    }
    let is_script = |extension: &std::ffi::OsStr| {
        ["js", "cjs", "mjs", "json", "hcm"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    };
    if !start.is_empty() && !start.eq_ignore_ascii_case(START) {
        Err(fail(&"it exists, and is no page; --html takes the name of the page"))
    } else if path.extension().is_some_and(is_script) || path == Path::new("-") {
        Err(fail(&"that is the name of a script; --html takes the name of the page"))
    } else {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        folder.map_or(Ok(()), |folder| fs::metadata(folder).map(drop)).map_err(|error| fail(&error))
    }
}
