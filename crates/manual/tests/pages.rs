//! The pages agree with one another, and with the files that they name.

use std::fs;
use std::path::{Path, PathBuf};

use hidden_class_manual::{CHART, FIGURES, TESTED, draw, panels, path};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// The Markdown files in a folder.
fn pages(folder: &str) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(path(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

fn events(page: &Path) -> Vec<Event<'static>> {
    let text = fs::read_to_string(page).unwrap();
    Parser::new_ext(&text, Options::ENABLE_TABLES).map(Event::into_static).collect()
}

fn links(page: &Path) -> Vec<String> {
    let link = |event| match event {
        Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
            Some(dest_url.into_string())
        }
        _ => None,
    };
    events(page).into_iter().filter_map(link).filter(|link| !link.contains("://")).collect()
}

/// What may follow `#` in a link to the page.
fn anchors(page: &Path) -> Vec<String> {
    let (mut anchors, mut text) = (Vec::new(), String::new());
    for event in events(page) {
        match event {
            Event::Start(Tag::Heading { .. }) => text.clear(),
            Event::Text(part) | Event::Code(part) => text += &part.to_lowercase().replace(' ', "-"),
            Event::End(TagEnd::Heading(_)) => {
                anchors.push(text.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect());
            }
            _ => {}
        }
    }
    anchors
}

#[test]
fn every_link_resolves() {
    let mut broken = Vec::new();
    for page in pages("").chain(pages("docs")) {
        for link in links(&page) {
            let (file, anchor) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            if !target.exists()
                || !(anchor.is_empty() || anchors(&target).iter().any(|known| known == anchor))
            {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let listed: Vec<_> = links(&path("README.md")).iter().map(|link| path(link)).collect();
    pages("docs").for_each(|page| assert!(listed.contains(&page), "{}", page.display()));
}

#[test]
fn every_page_with_a_rust_example_is_tested() {
    let is_rust = |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if &**language == "rust");
    // The tutorial's are fragments of a program that has tests of its own.
    let whole = pages("").chain(pages("docs")).filter(|page| !page.ends_with("tutorial.md"));
    for page in whole.filter(|page| events(page).iter().any(is_rust)) {
        assert!(TESTED.iter().any(|name| path(name) == page), "{} is not in src/lib.rs", page.display());
    }
}

#[test]
fn the_tutorial_shows_what_its_program_prints() {
    let [page, printed] = ["docs/tutorial.md", "crates/hidden-class/examples/tutorial/programs/order.out"]
        .map(|name| fs::read_to_string(path(name)).unwrap());
    assert!(page.contains(&printed));
}

#[test]
fn the_chart_shows_the_present_figures() {
    let [page, chart] = [FIGURES, CHART].map(|name| fs::read_to_string(path(name)).unwrap());
    assert!(draw(&panels(&page).unwrap()) == chart.replace("\r\n", "\n"), "run `cargo chart`");
}

#[test]
fn a_table_that_cannot_be_drawn_is_refused() {
    let table = "| Kernel | hcjs |\n|-|-|\n| load-mono | 1 |\n| load-poly4 | 2 |\n| load-mega32 * | 3 |\n";
    assert!(panels(table).unwrap_err().starts_with("no table"));
    let error = panels(&format!("{table}| load-mega1024 | failed |")).unwrap_err();
    assert_eq!(error, "\"failed\" for load-mega1024 is no time");
}
