//! The report as JSON, which the page reads too. `docs/explain.md` describes it.

use std::fmt::Write;

use hidden_class_vm::Location;
use hidden_class_vm::explain::{self, Position, Sources, Step, is_obeyed};
use serde::Serialize;

use super::Findings;

/// It changes when a field goes or changes its meaning, and not when one is added.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    complete: bool,
    error: Option<&'a str>,
    sites: Vec<Site<'a>>,
    shapes: Vec<Shape<'a>>,
    dictionaries: Vec<Dictionaries>,
    functions: Option<Vec<Function<'a>>>,
}

#[derive(Serialize)]
struct Place {
    file: String,
    line: u32,
    column: u32,
    /// Tells apart the scripts that have one name, as those of `eval` do.
    #[serde(skip_serializing_if = "Option::is_none")]
    script: Option<usize>,
}

#[derive(Serialize)]
struct Site<'a> {
    at: Option<Place>,
    source: Option<String>,
    access: String,
    key: Option<&'a str>,
    cost: u64,
    hits: u64,
    misses: u64,
    invalidations: u64,
    dictionary_accesses: u64,
    shapes: Vec<Meeting>,
    causes: Vec<Cause<'a>>,
}

#[derive(Serialize)]
struct Meeting {
    shape: usize,
    accesses: u64,
}

#[derive(Serialize)]
struct Cause<'a> {
    kind: &'a str,
    text: &'a str,
    remedy: &'a str,
    shapes: usize,
    accesses: u64,
    places: Vec<Place>,
}

#[derive(Serialize)]
struct Shape<'a> {
    parent: Option<usize>,
    kind: &'a str,
    name: Option<&'a str>,
    label: String,
    at: Option<Place>,
    accesses: u64,
}

#[derive(Serialize)]
struct Dictionaries {
    at: Option<Place>,
    reason: String,
    count: u64,
}

#[derive(Serialize)]
struct Function<'a> {
    name: &'a str,
    at: Place,
    compiled: u64,
    discarded: u64,
    refusal: Option<&'a str>,
    exits: Vec<Exit<'a>>,
}

#[derive(Serialize)]
struct Exit<'a> {
    at: Place,
    kind: &'a str,
    reason: &'a str,
    count: u64,
}

impl From<&Location> for Place {
    fn from(at: &Location) -> Self {
        Self { file: at.file.clone(), line: at.line, column: at.column, script: None }
    }
}

fn place(sources: &Sources, position: Option<Position>) -> Option<Place> {
    Some(Place { script: Some(sources.number(position?)), ..Place::from(&sources.locate(position?)?) })
}

fn site<'a>(sources: &Sources, site: &'a explain::SiteReport) -> Site<'a> {
    let cause = |cause: &'a explain::Cause| Cause {
        kind: cause.kind.name(),
        text: &cause.text,
        remedy: cause.kind.remedy(),
        shapes: cause.shapes,
        accesses: cause.accesses,
        places: cause.positions.iter().filter_map(|&position| place(sources, Some(position))).collect(),
    };
    Site {
        at: place(sources, site.position),
        source: site.position.and_then(|position| sources.locate(position)).map(|at| at.before + &at.after),
        access: site.access.to_string(),
        key: site.key.as_deref(),
        cost: site.counters.cost(),
        hits: site.counters.hits,
        misses: site.counters.misses,
        invalidations: site.counters.invalidations,
        dictionary_accesses: site.counters.dictionary_accesses,
        shapes: site.shapes.iter().map(|&(shape, accesses)| Meeting { shape, accesses }).collect(),
        causes: site.causes.iter().map(cause).collect(),
    }
}

fn shape<'a>(sources: &Sources, shape: &'a explain::ShapeNode) -> Shape<'a> {
    let (kind, name) = match &shape.step {
        Step::Root(name) => ("root", name.as_deref()),
        Step::Property { key, .. } => ("property", Some(&**key)),
        Step::Closed => ("closed", None),
        Step::Prototype(name) => ("prototype", name.as_deref()),
        Step::Dictionary(_) => ("dictionary", None),
    };
    let (label, at) = (shape.step.to_string(), place(sources, shape.position));
    Shape { parent: shape.parent, kind, name, label, at, accesses: shape.accesses }
}

fn function(departure: &explain::Departure) -> Function<'_> {
    let exit = |it: &explain::Exit| Exit {
        at: (&it.location).into(),
        kind: it.kind,
        reason: it.reason,
        count: it.count,
    };
    Function {
        name: &departure.function,
        at: (&departure.location).into(),
        compiled: departure.compiled,
        discarded: departure.discarded,
        refusal: departure.refusal,
        exits: departure.exits.iter().map(exit).collect(),
    }
}

pub fn render(findings: &Findings) -> String {
    let explain::Explanation { report, sources } = &findings.explanation;
    let dictionaries = |made: &explain::Conversions| Dictionaries {
        at: place(sources, made.position),
        reason: made.reason.to_string(),
        count: made.count,
    };
    inert(&Document {
        version: VERSION,
        complete: report.complete,
        error: findings.error.as_deref(),
        sites: report.sites.iter().map(|it| site(sources, it)).collect(),
        shapes: report.shapes.iter().map(|it| shape(sources, it)).collect(),
        dictionaries: report.dictionaries.iter().map(dictionaries).collect(),
        functions: findings.departures.as_ref().map(|departures| departures.iter().map(function).collect()),
    })
}

/// JSON in which neither a terminal nor a parser of HTML finds anything to obey.
pub fn inert(value: &impl Serialize) -> String {
    let json = serde_json::to_string(value).expect("it is plain data");
    let mut escaped = String::with_capacity(json.len());
    // Compact JSON has these only within strings.
    for character in json.chars() {
        if character == '<' || is_obeyed(character) {
            let _ = write!(escaped, "\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}
